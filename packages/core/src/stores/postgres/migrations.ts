import { FORMAT, newerFormat, StoreSetupError } from '../store.ts';
import { commitProcedure } from './commit-procedure.ts';
import type { PostgresClient } from './connection.ts';
import { SERVER_TIME } from './fragments.ts';
import { ledgerSchema } from './ledger.ts';

const INSUFFICIENT_PRIVILEGE = '42501';
const UNDEFINED_TABLE = '42P01';
const DUPLICATE_TABLE = '42P07';

const MIGRATIONS: ((schema: string) => string)[] = [
  (schema) => `
create table ${schema}.state (
  key text collate "C" primary key,
  version text not null,
  expires_at bigint,
  list text collate "C",
  value text not null
) with (fillfactor = 80, toast_tuple_target = 8160);
create index state_list on ${schema}.state (list, key) where list is not null;
create index state_expiry on ${schema}.state (expires_at) where expires_at is not null;
create table ${schema}.audit (seq bigint generated always as identity primary key, events text not null);
-- The default compression is slow enough to show in every commit.
begin
  alter table ${schema}.audit alter events set compression lz4;
  alter table ${schema}.state alter value set compression lz4;
exception when feature_not_supported then
  alter table ${schema}.audit alter events set storage external;
  alter table ${schema}.state alter value set storage external;
end;`,
  // A process of format 1 loses its function, and one that is inside it already loses a column that it needs.
  (schema) => `
drop function if exists ${schema}.commit_v1;
alter table ${schema}.state rename version to commit_id;
${ledgerSchema(schema)}
${commitProcedure(schema)}`,
];

/** A schema's name as an identifier. Only plain names are taken, so that it is safe in any part of a statement. */
export function quoteSchema(name: string): string {
  if (typeof name === 'string' && /^\w[\w-]{0,62}$/.test(name)) return `"${name}"`;
  throw new TypeError('schema must be up to 63 letters, digits, dashes or underscores.');
}

/** A query for the schema's format. A schema whose state has been emptied has none. */
export function formatOf(schema: string): string {
  return `(select max(version) from ${schema}.pawl_migrations where version > ${FORMAT} or exists (select from ${schema}.state))`;
}

/** The SQL that creates or upgrades Pawl's schema. It is safe to run again, and from many processes at once. */
export function postgresMigrationSql(schemaName: string = 'pawl'): string {
  const schema = quoteSchema(schemaName);
  const steps = MIGRATIONS.map(
    (
      migration,
      index,
    ) => `if not exists (select from ${schema}.pawl_migrations where version = ${index + 1}) then
${migration(schema).trim()}
insert into ${schema}.pawl_migrations (version) values (${index + 1});
end if;`,
  );
  return `begin isolation level read committed;
select pg_advisory_xact_lock(hashtextextended('pawl migrations ${schema}', 0));
do $migrate$ begin
if not exists (select from pg_namespace where nspname = '${schemaName}') then create schema ${schema}; end if;
create table if not exists ${schema}.pawl_migrations (version int primary key, applied_at timestamptz not null default now());
-- A schema whose tables were all truncated has only lost these rows.
if to_regproc('${schema}.commit_v2') is not null then insert into ${schema}.pawl_migrations (version) values (1), (2) on conflict do nothing; end if;
${steps.join('\n')}
-- No listing shows this row. It tells a new table from one that has been emptied.
insert into ${schema}.state (key, commit_id, value) values ('', '', 'null') on conflict do nothing;
end $migrate$;
commit;
`;
}

/**
 * Checks the schema and, if allowed, brings it up to date. It gives the server's time. An up-to-date schema
 * costs one statement, and needs no right to create.
 */
export async function prepareSchema(
  client: PostgresClient,
  schemaName: string,
  create: boolean,
): Promise<number> {
  const ask = async (columns: string): Promise<Record<string, unknown>> =>
    (await client.query(`select ${columns}, ${SERVER_TIME} as now`)).rows[0] as Record<string, unknown>;
  const newest = `${formatOf(quoteSchema(schemaName))} as version`;
  const found = await ask(newest).catch((error: unknown) => {
    if ((error as { code?: string }).code !== UNDEFINED_TABLE) throw error;
  });
  const version = Number(found?.version ?? 0);
  if (version > FORMAT) throw newerFormat(version, FORMAT);
  if (version === FORMAT) return Number(found?.now);

  const { encoding, now } = await ask(`current_setting('server_encoding') as encoding`);
  if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII')
    throw new StoreSetupError('The database cannot hold all text. Use one whose encoding is UTF8.');
  const missing = `The schema "${schemaName}" holds no Pawl data in this release's format`;
  if (!create)
    throw new StoreSetupError(`${missing}. Check the database and the schema, or run pawl migrate.`);
  try {
    await client.query(postgresMigrationSql(schemaName));
    return Number(now);
  } catch (cause) {
    const { code } = cause as { code?: string };
    if (code === DUPLICATE_TABLE) {
      throw new StoreSetupError(
        `The schema "${schemaName}" has tables that are not Pawl's. Use a schema of its own.`,
        { cause },
      );
    }
    if (code !== INSUFFICIENT_PRIVILEGE) throw cause;
    throw new StoreSetupError(
      `${missing}, and this role cannot create it. Run pawl migrate as a role that can.`,
      { cause },
    );
  }
}
