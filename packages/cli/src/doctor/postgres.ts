import type { Pool } from 'pg';
import { fail, ok, type Results, warn } from './result.ts';

const SQL = `select
  current_setting('server_version_num')::int / 10000 as version,
  current_setting('fsync')::bool as fsync,
  current_setting('full_page_writes')::bool as full_pages,
  current_setting('autovacuum')::bool as autovacuum,
  pg_is_in_recovery() or current_setting('default_transaction_read_only')::bool as read_only,
  current_setting('synchronous_standby_names') <> '' as waits,
  (select count(*)::int from pg_stat_replication) as replicas,
  exists (select from pg_class join pg_namespace on pg_namespace.oid = relnamespace where nspname = $1 and relpersistence = 'u') as unlogged`;

type Row = Record<'version' | 'replicas', number> &
  Record<'fsync' | 'full_pages' | 'autovacuum' | 'read_only' | 'waits' | 'unlogged', boolean>;

/** The settings of a Postgres server that Pawl's promises rest on. */
export async function checkPostgres(pool: Pool, schema: string = 'pawl'): Promise<Results> {
  const row = (await pool.query<Row>(SQL, [schema])).rows[0] as Row;
  return {
    version:
      row.version < 14
        ? fail(`Postgres ${row.version} is too old. Use 14 or later.`)
        : ok(`Postgres ${row.version}.`),
    writable: row.read_only
      ? fail('This server or role is read-only, so every call is denied. Use the primary.')
      : ok('The server takes writes.'),
    fsync: row.fsync
      ? ok('Commits reach the disk.')
      : fail('fsync is off, so a power cut can forget spend and keys. Set fsync = on.'),
    tables: row.unlogged
      ? fail("Some of Pawl's tables are unlogged, so a crash empties them. Run ALTER TABLE … SET LOGGED.")
      : ok('No table is unlogged.'),
    'full pages': row.full_pages
      ? ok('Pages survive a crash.')
      : warn(
          'full_page_writes is off, so a crash can corrupt data unless the disk writes pages whole. Turn it on.',
        ),
    failover:
      row.replicas > 0 && !row.waits
        ? warn(
            'Replicas are asynchronous, so a failover can forget recent spend and keys. Set synchronous_standby_names.',
          )
        : ok(row.replicas > 0 ? 'Commits wait for a replica.' : 'No replica is connected.'),
    vacuum: row.autovacuum
      ? ok('autovacuum is on.')
      : warn('autovacuum is off, so busy counters will slow down until calls time out. Turn it on.'),
  };
}
