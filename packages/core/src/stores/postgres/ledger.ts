import {
  createTables,
  type Insert,
  LedgerDeniedError,
  type SqlDatabase,
  type Statement,
  TABLES,
  views,
} from '../sql.ts';
import { type PostgresClient, type PostgresPool, withClient } from './connection.ts';

const TIMEOUT_MS = 300_000;
/** The id of the type. */
const BIGINT = 20;
/** A role without the right, or a server that takes no writes. */
const DENIED = ['42501', '25006'];

// The server ends a transaction whose client has frozen. Compiling a query would take longer than running it.
const BEGIN = `begin isolation level read committed; set local idle_in_transaction_session_timeout = '60s';
  set local jit = off`;
/** Pages may leave their store once they are here. */
const DURABLE = `select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off'`;
/** Enough to group a month by a few hundred thousand tenants without sorting on disk. */
const ROOM_TO_GROUP = `set local work_mem = '128MB'`;

/** The part of the schema's migration that makes the ledger. A table of the user's that has a view's name stays. */
export function ledgerSchema(schema: string): string {
  const prefix = `${schema}.ledger_`;
  const created = views(prefix, 'to_timestamp(at / 1000.0)', 'event::jsonb', 'estimated = 1').map(
    ([name, query]) =>
      `if to_regclass('${schema}.${name}') is null then create view ${schema}.${name} as ${query}; end if;`,
  );
  return [createTables(prefix, (type) => (type === 'text' ? 'text collate "C"' : type)), ...created].join(
    '\n',
  );
}

/** The ledger's tables in a store's schema. */
export function postgresLedger(
  pool: PostgresPool,
  schema: string,
  open: () => Promise<unknown>,
): SqlDatabase {
  async function use<T>(work: (client: PostgresClient) => Promise<T>): Promise<T> {
    await open();
    return withClient(pool, TIMEOUT_MS, work).catch((error: Error) => {
      const { code = '' } = (error.cause ?? error) as { code?: string };
      throw DENIED.includes(code) ? new LedgerDeniedError(error) : error;
    });
  }

  async function run(client: PostgresClient, { text, values }: Statement): Promise<unknown[]> {
    let count = 0;
    const numbered = text.replaceAll('@', `${schema}.ledger_`).replaceAll('?', () => `$${++count}`);
    const { rows, fields } = await client.query(numbered, [...values]);
    // `pg` gives a bigint as text.
    for (const { name } of fields.filter(({ dataTypeID }) => dataTypeID === BIGINT))
      for (const row of rows as Record<string, unknown>[])
        if (row[name] !== null) row[name] = Number(row[name]);
    return rows;
  }

  return {
    dialect: 'postgres',
    query: <Row>(statement: Statement) =>
      use(async (client) => {
        if (!statement.text.includes('group by')) return (await run(client, statement)) as Row[];
        await client.query(`${BEGIN}; ${ROOM_TO_GROUP}`);
        const rows = await run(client, statement);
        await client.query('commit');
        return rows as Row[];
      }),
    write: (condition, changes) =>
      use(async (client) => {
        await client.query(`${BEGIN}; ${DURABLE}`);
        const holds = (await run(client, { ...condition, text: `${condition.text} returning 1` })).length > 0;
        for (const statement of holds ? inFewTrips(changes) : []) await run(client, statement);
        await client.query('commit');
        return holds;
      }),
  };
}

/** Inserts that follow one another go together, so that the server need not wait for a busy process between them. */
function* inFewTrips(changes: readonly (Statement | Insert)[]): Generator<Statement> {
  let inserts: Statement[] = [];
  for (const change of [...changes, undefined]) {
    if (change && 'into' in change) {
      if (change.rows.length > 0) inserts.push(inserting(change));
      continue;
    }
    const parts = inserts.map(({ text }, index) => `part${index} as (${text})`);
    if (parts.length > 0)
      yield { text: `with ${parts.join()} select`, values: inserts.flatMap(({ values }) => values) };
    if (change) yield change;
    inserts = [];
  }
}

/** Each column travels as one text, which needs no escaping: the ledger keeps these two characters out of its cells. */
function inserting({ into, rows, onConflict }: Insert): Statement {
  const types = Object.values(TABLES[into].columns);
  const columns = types.map((type) => `unnest(string_to_array(?, chr(31), chr(30)))::${type}`);
  return {
    text: `insert into @${into} as old select ${columns.join()} ${onConflict ? `on conflict ${onConflict}` : ''}`,
    values: types.map((_, index) => rows.map((row) => row[index] ?? '\x1e').join('\x1f')),
  };
}
