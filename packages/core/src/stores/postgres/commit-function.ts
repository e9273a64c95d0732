import { EARLIEST_LANDING_MS, LATEST_LANDING_MS } from '../store.ts';

/** Separates the items of a list in one parameter. JSON text never holds it. */
export const SEPARATOR = '\x1f';

/** Stands for null in such a list. No key, version, listing or JSON value is spelled this way. */
export const NULL = '?';

/** The server's time, in epoch milliseconds. */
export const SERVER_TIME = `floor(date_part('epoch', clock_timestamp()) * 1000)::bigint`;

/** A query for the rows under an array of keys. A key with no row has nulls. */
export function rowsUnder(schema: string, keys: string): string {
  return `(select wanted as key, commit_id, expires_at, list, value
      from unnest(${keys}) as wanted left join ${schema}.state on key = wanted)`;
}

/** Gives the stale row `found_row` its change, or ends the function if it has none that can stand. See `Merge`. */
const MERGE = `
      place := array_position(key_list, found_row.key);
      merging := string_to_array(merge_list[place], chr(10));
      run := string_to_array(found_row.commit_id || '/0/0', '/');
      if (run[1] = merging[1] and run[3]::float8 <= merging[2]::float8) is not true then
        return json_build_array('stale', time_now, found_rows)::text;
      end if;
      if get_byte(modes, place - 1) = ascii('d') then
        found_row.commit_id := null;
      elsif merging[5] <> '' then
        weight := merging[4];
        total := run[3]::float8 + weight;
        if weight = 'Infinity' then
          run[1] := commit_version;
          total := 0;
        elsif total - run[3]::float8 < weight or total - weight < run[3]::float8 then
          total := total + abs(total) * ${Number.EPSILON}::float8;
        end if;
        appended := found_row.value || chr(10) || found_row.commit_id || merging[5];
        news := substr(appended, nullif(strpos(appended, chr(10) || merging[3] || '['), 0));
        found_row := row(found_row.key, concat_ws('/', run[1], run[2]::bigint + 1, total, commit_version),
          case when found_row.expires_at is not null and merging[7] <> '' then greatest(found_row.expires_at, merging[7]::bigint) end,
          nullif(merging[8], ''), coalesce(nullif(merging[6], '') || news, appended));
        merged_rows := merged_rows || found_row;
        found_row.value := coalesce(news, found_row.value);
      end if;
      fresh_rows := fresh_rows || found_row;`;

/**
 * Locks keys, compares their versions and writes, in one statement. Keys come in the order of locking, and
 * `modes` has a letter for each: `r` to read, which shares the lock, `w` to write and `d` to delete. No lock is taken later
 * or made stronger, so commits cannot deadlock. New and changed rows each come as four lists: keys, expiries, listings
 * and values. `merges` has an item for each key, with a line each for the run, the ceiling, the version seen, the
 * weight, the steps, the folded value, the expiry and the listing. It answers with JSON: the status, the time, and the
 * rows that were not as expected, or their sizes if those are over `max_read`, or the key that stayed locked.
 */
export function commitFunction(schema: string): string {
  const list = (name: string): string => `unnest(string_to_array(${name}, chr(31), '${NULL}'))`;
  const rows = (kind: string, more: string = ''): string =>
    `(select ${list(`${kind}_keys`)} as key, ${list(`${kind}_expiries`)} as expires_at,
      ${list(`${kind}_lists`)} as list, ${list(`${kind}_values`)} as value${more})`;
  const staleRows = `array(select row(item.*)::${schema}.found_row from ${rowsUnder(schema, 'stale')} as item)`;
  return `
create type ${schema}.found_row as (key text collate "C", commit_id text, expires_at bigint, list text, value text);
create or replace function ${schema}.commit_v2(
  keys text, modes bytea, versions text,
  new_keys text, new_expiries text, new_lists text, new_values text,
  changed_keys text, changed_expiries text, changed_lists text, changed_values text, changed_versions text,
  removed_keys text, merges text, commit_version text, page text, decided_at bigint, sweep int, max_read int
) returns text language plpgsql
  set lock_timeout = '250ms' set plan_cache_mode = force_generic_plan set jit = off
  set enable_seqscan = off set enable_bitmapscan = off set enable_hashjoin = off set enable_mergejoin = off
as $body$
declare
  key_list text[] := string_to_array(keys, chr(31));
  seed bigint := '${schema}.state'::regclass::oid::bigint;
  one text;
  place int := 0;
  is_shared boolean;
  time_now bigint;
  stale text[];
  expired text[];
  found_rows ${schema}.found_row[];
  found_row ${schema}.found_row;
  merged_rows ${schema}.found_row[];
  fresh_rows ${schema}.found_row[];
  merge_list text[];
  merging text[];
  run text[];
  weight float8;
  total float8;
  appended text;
  news text;
  ignored text;
begin
  -- At a stricter level this statement's snapshot would be older than its locks.
  if current_setting('transaction_isolation') <> 'read committed' then return '["isolation"]'; end if;
  if current_setting('synchronous_commit') in ('off', 'local') then perform set_config('synchronous_commit', 'on', true); end if;
  -- A warning is all that says that a commit did not reach its standby.
  if current_setting('client_min_messages') = 'error' then perform set_config('client_min_messages', 'warning', true); end if;

  foreach one in array key_list loop
    place := place + 1;
    is_shared := get_byte(modes, place - 1) = ascii('r');
    continue when (case when is_shared then pg_try_advisory_xact_lock_shared(hashtextextended(one, seed))
      else pg_try_advisory_xact_lock(hashtextextended(one, seed)) end);
    begin
      -- An assignment is much quicker than perform.
      if is_shared then ignored := pg_advisory_xact_lock_shared(hashtextextended(one, seed));
      else ignored := pg_advisory_xact_lock(hashtextextended(one, seed)); end if;
    exception when lock_not_available then
      return json_build_array('busy', 0, one)::text;
    end;
  end loop;

  stale := array(
    select wanted.key from (select unnest(key_list) as key, ${list('versions')} as version) as wanted
    where wanted.version is distinct from (select commit_id from ${schema}.state where state.key = wanted.key));
  if max_read > 0 and cardinality(stale) > 4 then
    if (select sum(octet_length(value)) from ${schema}.state where key = any (stale)) > max_read then
      return json_build_array('large', 0, array(
        select json_build_array(key, octet_length(value)) from ${schema}.state where key = any (stale)))::text;
    end if;
  end if;
  time_now := ${SERVER_TIME};
  if time_now not between decided_at - ${EARLIEST_LANDING_MS} and decided_at + ${LATEST_LANDING_MS} then
    return json_build_array('stale', time_now, ${staleRows})::text;
  end if;
  if stale <> '{}' then
    found_rows := ${staleRows};
    merge_list := string_to_array(merges, chr(31));
    -- With fewer digits, a weight would be rounded on its way into a version.
    ignored := set_config('extra_float_digits', '1', true);
    foreach found_row in array found_rows loop${MERGE}
    end loop;
    foreach found_row in array coalesce(merged_rows, '{}') loop
      update ${schema}.state set commit_id = found_row.commit_id, expires_at = found_row.expires_at,
        list = found_row.list, value = found_row.value where key = found_row.key;
    end loop;
  end if;

  if new_keys <> '' then
    insert into ${schema}.state (key, commit_id, expires_at, list, value)
    select key, commit_version, expires_at::bigint, list, value from ${rows('new')} as item;
  end if;
  if changed_keys <> '' then
    update ${schema}.state set commit_id = item.version, expires_at = item.expires_at::bigint, list = item.list, value = item.value
    from ${rows('changed', `, ${list('changed_versions')} as version`)} as item where state.key = item.key and item.key <> all (stale);
  end if;
  if removed_keys <> '' then
    delete from ${schema}.state where key = any (string_to_array(removed_keys, chr(31)));
  end if;
  if page <> '' then
    insert into ${schema}.audit (events) values (page);
  end if;
  if sweep > 0 then
    expired := array(select key from ${schema}.state where expires_at <= time_now order by expires_at limit sweep);
    if expired <> '{}' then
      expired := array(select key from unnest(expired) as key where pg_try_advisory_xact_lock(hashtextextended(key, seed)));
      delete from ${schema}.state where key = any (expired) and expires_at <= time_now;
    end if;
  end if;
  return '["committed",' || ${SERVER_TIME} || ',' || coalesce(to_json(fresh_rows)::text, '[]') || ']';
end
$body$;`;
}
