import { STORED, tableOf } from './fragments.ts';

/** The lines of `mergeText`, and then those that only Postgres needs. */
const MERGE_LINES = ['key', 'run', 'ceiling', 'seen', 'weight', 'steps', 'folded', 'new_expiry', 'new_list'];

/** Part of the commit procedure: gives each `stale` row its change, if every one has a change that can stand. See `Merge`. */
export function mergeStatement(schema: string): string {
  const sinceSeen = (text: string): string => `seen_line || nullif(split_part(${text}, seen_line, 2), '')`;
  const fitting = `with fitting as (
      select * from (
        select state.*, run, ceiling::float8, weight::float8, steps, folded, new_expiry, new_list,
          split_part(commit_id || '/0', '/', 2)::bigint + 1 as count, split_part(commit_id || '/0/0', '/', 3)::float8 as total,
          chr(10) || seen || '[' as seen_line, value || chr(10) || commit_id || steps as appended
        from ${tableOf('merges', MERGE_LINES)} as change
        join ${schema}.state using (key) where key = any (stale) offset 0
      ) as found where split_part(commit_id, '/', 1) = run and total <= ceiling
    )`;
  const answer = `select count(*) = cardinality(stale), string_agg(key || chr(31) || ${STORED}, chr(31)) into fits, fresh`;
  return `-- A role that may only read cannot run an update, even one of no rows.
    if position('w' in modes) = 0 then ${fitting} ${answer} from fitting;
    else ${fitting}, updated as (
      update ${schema}.state set list = nullif(new_list, ''),
        expires_at = case when state.expires_at is not null and new_expiry <> '' then greatest(state.expires_at, new_expiry::bigint) end,
        value = coalesce(nullif(folded, '') || ${sinceSeen('appended')}, appended),
        commit_id = case when weight = 'Infinity' then concat_ws('/', commit_version, count, 0, commit_version)
          else concat_ws('/', run, count, ${sumUp('total', 'weight')}, commit_version) end
      from fitting where state.key = fitting.key and steps <> '' and (select count(*) from fitting) = cardinality(stale)
      returning state.key, state.commit_id, state.expires_at, state.list, coalesce(${sinceSeen('appended')}, appended) as value
    )
    ${answer} from (table updated union all select key, commit_id, expires_at, list, value from fitting where steps = '') as told;
    end if`;
}

/** The sum that `runAfter` makes. */
function sumUp(a: string, b: string): string {
  const sum = `(${a} + ${b})`;
  return `case when ${sum} - ${a} < ${b} or ${sum} - ${b} < ${a} then ${sum} + abs${sum} * ${Number.EPSILON}::float8 else ${sum} end`;
}
