import type { DatabaseSync } from 'node:sqlite';
import { createTables, LedgerDeniedError, type SqlDatabase, type Statement, TABLES, views } from '../sql.ts';
import { resultCode } from './faults.ts';

const PREFIX = 'pawl_ledger_';
const SQLITE_READONLY = 8;

/** SQLite has no exact decimals, so an amount is text. */
const TYPES: Record<string, string> = { numeric: 'text', jsonb: 'text' };

/** The statements that make the ledger. A table of the user's that has a view's name stays. */
export function ledgerSchema(): string {
  const time = `strftime('%Y-%m-%dT%H:%M:%fZ', at / 1000.0, 'unixepoch')`;
  const created = views(PREFIX, time, 'event', 'estimated').map(
    ([name, query]) => `create view if not exists ${name} as ${query};`,
  );
  return [createTables(PREFIX, (type) => TYPES[type] ?? type, ' without rowid'), ...created].join('\n');
}

/** The ledger's tables in a file. `use` runs work on its connection, and rolls back what fails. */
export function sqliteLedger(use: <T>(work: (connection: DatabaseSync) => T) => Promise<T>): SqlDatabase {
  const ready = new WeakSet<DatabaseSync>();
  const prepare = (connection: DatabaseSync, text: string): ReturnType<DatabaseSync['prepare']> => {
    if (!ready.has(connection)) connection.exec('pragma cache_size = -32000');
    ready.add(connection);
    return connection.prepare(text.replaceAll('@', PREFIX));
  };
  return {
    dialect: 'sqlite',
    query: <Row>({ text, values }: Statement) =>
      use((connection) => prepare(connection, text).all(...values) as Row[]),
    write: (condition, changes) =>
      use((connection) => {
        const run = ({ text, values }: Statement): number =>
          Number(prepare(connection, text).run(...values).changes);
        connection.exec('begin immediate');
        const holds = run(condition) > 0;
        for (const change of holds ? changes : []) {
          if (!('into' in change)) run(change);
          else if (change.rows.length > 0) {
            const cells = Object.keys(TABLES[change.into].columns).map(() => '?');
            const conflict = change.onConflict ? `on conflict ${change.onConflict}` : '';
            const insert = prepare(
              connection,
              `insert into @${change.into} as old values (${cells.join()}) ${conflict}`,
            );
            for (const row of change.rows) insert.run(...row);
          }
        }
        connection.exec('commit');
        return holds;
      }).catch((error: Error) => {
        const isDenied = [error, error.cause].some((one) => resultCode(one) === SQLITE_READONLY);
        throw isDenied ? new LedgerDeniedError(error) : error;
      }),
  };
}

/** A ledger in a file that only this process can reach, and that goes with it. SQLite is loaded only now. */
export function temporaryLedger(): SqlDatabase {
  const connection = new (process.getBuiltinModule('node:sqlite').DatabaseSync)('');
  connection.exec(`pragma synchronous = off; ${ledgerSchema()}`);
  return sqliteLedger(async (work) => {
    try {
      return work(connection);
    } finally {
      if (connection.isTransaction) connection.exec('rollback');
    }
  });
}
