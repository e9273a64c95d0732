import { EARLIEST_LANDING_MS, LATEST_LANDING_MS } from '../store.ts';

/** Separates the items of a list in one parameter, and those of an answer. No stored text holds it. */
export const SEPARATOR = '\x1f';

/** Stands for null in such a list. No key, version, listing or JSON value is spelled this way. */
export const NULL = '?';

/** The server's time, in epoch milliseconds. */
export const SERVER_TIME = `floor(date_part('epoch', clock_timestamp()) * 1000)::bigint`;

/**
 * Differs after a restart, a crash or a failover. Recovery from a backend's crash shows only in the statistics that it
 * resets. Postgres 14 is slow to read those, so it has no life, and lets go of no lock early.
 */
export const SERVER_LIFE = `case when current_setting('server_version_num')::int < 150000 then '' else concat_ws('/',
      extract(epoch from pg_postmaster_start_time()), extract(epoch from pg_stat_get_bgwriter_stat_reset_time())) end`;

/** Plans are made once and by the indexes, however small the tables were then. */
const SETTINGS = {
  lock_timeout: '250ms',
  plan_cache_mode: 'force_generic_plan',
  enable_seqscan: 'off',
  enable_bitmapscan: 'off',
  enable_hashjoin: 'off',
  enable_mergejoin: 'off',
};

/** A row as `parseStored` reads it. */
const STORED = `concat(commit_id, ' ', expires_at, ' ', list, ' ', value)`;

/** A query for one list: each key of an array, and then what it holds, or whatever else is asked of its row. */
export function listUnder(schema: string, keys: string, what: string = STORED): string {
  return `(select string_agg(concat(wanted, chr(31), ${what}), chr(31))
      from unnest(${keys}) as wanted left join ${schema}.state on key = wanted)`;
}

function itemsOf(list: string): string {
  return `unnest(string_to_array(${list}, chr(31), '${NULL}'))`;
}

/** A list whose items have a line for each column. `offset 0` keeps the planner from working a column out again wherever it is used. */
function tableOf(list: string, columns: readonly string[]): string {
  const lines = columns.map((name, index) => `split_part(one, chr(10), ${index + 1}) as ${name}`);
  return `(select ${lines.join(', ')} from (select ${itemsOf(list)} as one) as items offset 0)`;
}

/** The lines of a row to write. */
const ROW_LINES = ['key', 'version', 'new_expiry', 'new_list', 'value'];
const ROW = `version, nullif(new_expiry, '')::bigint, nullif(new_list, ''), item.value`;

/** The lines of `mergeText`, and then those that only Postgres needs. */
const MERGE_LINES = ['key', 'run', 'ceiling', 'seen', 'weight', 'steps', 'folded', 'new_expiry', 'new_list'];

/** Gives each stale row its change, if every one has a change that can stand. See `Merge`. */
function merge(schema: string): string {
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

/** Gives settings a value until the transaction ends. An assignment is much quicker than `perform`. */
function set(settings: Record<string, string>): string {
  const calls = Object.entries(settings).map(([name, value]) => `set_config('${name}', '${value}', true)`);
  return `ignored := ${calls.join(' || ')}`;
}

/**
 * Locks keys, compares their versions and writes, in one statement. Keys come in the order of locking, and
 * `modes` has a letter for each: `r` to read, which shares the lock, `w` to write and `d` to delete. No lock is taken later
 * or made stronger, so commits cannot deadlock. Each row that is added or changed has the `ROW_LINES`, and
 * each item of `merges` the `MERGE_LINES`. It answers with a list that `replyIn` reads, or with `busy` and the
 * key that stayed locked.
 *
 * Processes that share a key would take turns at the disk, and at the standby, if each kept its lock while it waited for
 * them. So a commit that has merged a change, and `may_let_go`, does that first and then waits in a second transaction.
 * That one writes to `flushes`, since Postgres waits only after a write. Postgres flushes in order, so a write that has
 * been answered is durable with all that it read.
 */
export function commitProcedure(schema: string): string {
  return `
create sequence ${schema}.flushes;
grant update on sequence ${schema}.flushes to public;
create procedure ${schema}.commit_v2(
  keys text, modes bytea, versions text, added text, changed text, removed text, merges text, page text,
  commit_version text, decided_at bigint, seen_life text, sweep int, max_read int, may_let_go boolean,
  inout answer text default null
) language plpgsql as $body$
declare
  key_list text[] := string_to_array(keys, chr(31));
  seed bigint := '${schema}.state'::regclass::oid::bigint;
  one_key text;
  place int := 0;
  time_now bigint;
  life text := seen_life;
  stale text[];
  fits boolean;
  fresh text;
  expired text[];
  ignored text;
begin
  -- At a stricter level the snapshot would be older than the locks.
  if current_setting('transaction_isolation') <> 'read committed' then
    commit;
    set transaction isolation level read committed;
  end if;
  ${set(SETTINGS)};

  foreach one_key in array key_list loop
    place := place + 1;
    continue when (case when get_byte(modes, place - 1) = ascii('r') then pg_try_advisory_xact_lock_shared(hashtextextended(one_key, seed))
      else pg_try_advisory_xact_lock(hashtextextended(one_key, seed)) end);
    begin
      if get_byte(modes, place - 1) = ascii('r') then ignored := pg_advisory_xact_lock_shared(hashtextextended(one_key, seed));
      else ignored := pg_advisory_xact_lock(hashtextextended(one_key, seed)); end if;
    exception when lock_not_available then
      answer := 'busy' || chr(31) || one_key;
      return;
    end;
  end loop;

  stale := array(
    select wanted.key from (select unnest(key_list) as key, ${itemsOf('versions')} as version) as wanted
    where wanted.version is distinct from (select commit_id from ${schema}.state where state.key = wanted.key));
  time_now := ${SERVER_TIME};
  fits := time_now between decided_at - ${EARLIEST_LANDING_MS} and decided_at + ${LATEST_LANDING_MS};
  if stale <> '{}' then
    life := ${SERVER_LIFE};
    fits := fits and life = seen_life;
    if fits then
      ${set({ extra_float_digits: '1' })};
      ${merge(schema)};
    end if;
  end if;
  if not fits then
    if max_read > 0 and cardinality(stale) > 4 then
      if (select sum(octet_length(value)) from ${schema}.state where key = any (stale)) > max_read then
        answer := concat_ws(chr(31), 'large', time_now, life, ${listUnder(schema, 'stale', 'octet_length(value)')});
        return;
      end if;
    end if;
    answer := concat_ws(chr(31), 'stale', time_now, life, ${listUnder(schema, 'stale')});
    return;
  end if;

  if added <> '' then
    insert into ${schema}.state (key, commit_id, expires_at, list, value)
    select key, ${ROW} from ${tableOf('added', ROW_LINES)} as item;
  end if;
  if changed <> '' then
    update ${schema}.state set (commit_id, expires_at, list, value) = (${ROW})
    from ${tableOf('changed', ROW_LINES)} as item where state.key = item.key and item.key <> all (stale);
  end if;
  if removed <> '' then
    delete from ${schema}.state where key = any (string_to_array(removed, chr(31)));
  end if;
  if page <> '' then
    insert into ${schema}.audit (events) values (page);
  end if;
  if sweep > 0 then
    ${set({ jit: 'off' })};
    expired := array(select key from ${schema}.state where expires_at <= time_now order by expires_at limit sweep);
    if expired <> '{}' then
      expired := array(select key from unnest(expired) as key where pg_try_advisory_xact_lock(hashtextextended(key, seed)));
      delete from ${schema}.state where key = any (expired) and expires_at <= time_now;
    end if;
  end if;
  answer := concat_ws(chr(31), 'committed', ${SERVER_TIME}, life, fresh);

  if may_let_go and fresh is not null and has_sequence_privilege('${schema}.flushes'::regclass, 'update') then
    ${set({ synchronous_commit: 'off' })};
    commit;
    ignored := setval('${schema}.flushes', 1)::text;
  end if;
  -- A warning is all that says that a commit did not reach its standby.
  ignored := case when current_setting('client_min_messages') = 'error' then set_config('client_min_messages', 'warning', true) end
    || case when current_setting('synchronous_commit') in ('off', 'local') then set_config('synchronous_commit', 'on', true) end;
end
$body$;`;
}
