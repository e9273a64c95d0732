import { EARLIEST_LANDING_MS, LATEST_LANDING_MS } from '../store.ts';
import { itemsOf, listUnder, SERVER_LIFE, SERVER_TIME, tableOf } from './fragments.ts';
import { mergeStatement } from './merge-statement.ts';

/** Plans are made once and by the indexes, however small the tables were then. */
const SETTINGS = {
  lock_timeout: '250ms',
  plan_cache_mode: 'force_generic_plan',
  enable_seqscan: 'off',
  enable_bitmapscan: 'off',
  enable_hashjoin: 'off',
  enable_mergejoin: 'off',
};

/** The lines of a row to write. */
const ROW_LINES = ['key', 'version', 'new_expiry', 'new_list', 'value'];
const ROW = `version, nullif(new_expiry, '')::bigint, nullif(new_list, ''), item.value`;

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
      ${mergeStatement(schema)};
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
