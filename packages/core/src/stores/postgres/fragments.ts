/* The pieces of SQL that more than one statement has. */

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

/** A row as `parseStored` reads it. */
export const STORED = `concat(commit_id, ' ', expires_at, ' ', list, ' ', value)`;

/** A query for one list: each key of an array, and then what it holds, or whatever else is asked of its row. */
export function listUnder(schema: string, keys: string, what: string = STORED): string {
  return `(select string_agg(concat(wanted, chr(31), ${what}), chr(31))
      from unnest(${keys}) as wanted left join ${schema}.state on key = wanted)`;
}

/** The items of a list, a row for each. */
export function itemsOf(list: string): string {
  return `unnest(string_to_array(${list}, chr(31), '${NULL}'))`;
}

/** A list whose items have a line for each column. `offset 0` keeps the planner from working a column out again wherever it is used. */
export function tableOf(list: string, columns: readonly string[]): string {
  const lines = columns.map((name, index) => `split_part(one, chr(10), ${index + 1}) as ${name}`);
  return `(select ${lines.join(', ')} from (select ${itemsOf(list)} as one) as items offset 0)`;
}
