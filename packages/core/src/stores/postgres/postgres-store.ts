import { backoffMs, sleep } from '../../values/waiting.ts';
import { optimisticLock } from '../optimistic.ts';
import { durabilityOf, type Entry, type Store } from '../store.ts';
import { parseEntry } from '../versioned.ts';
import { postgresBackend } from './backend.ts';
import { SERVER_LIFE, SERVER_TIME } from './fragments.ts';
import { adoptPool, type PostgresPool, withClient } from './connection.ts';
import { postgresLedger } from './ledger.ts';
import { quoteSchema } from './migrations.ts';

const PAGE_SIZE = 1000;
const LISTING_TIMEOUT_MS = 30_000;

/** The options of `postgresStore`. */
export interface PostgresStoreOptions {
  /** Your `pg.Pool`. The store borrows connections from it, and never ends it. */
  pool: PostgresPool;
  /** The schema that holds Pawl's tables. The default is `pawl`. */
  schema?: string | undefined;
  /** With false, a schema that is missing or out of date is an error and nothing is created. */
  create?: boolean | undefined;
  /** After a loss of data, `relaxed` records it and goes on. The default, `strict`, stops all calls. */
  durability?: 'strict' | 'relaxed' | undefined;
}

type Row = { key: string; value: string; expires_at: unknown; list: string | null };
type Look = { seq: unknown; life: string; writers: string[] };

/** A store in Postgres 14 or later. It works behind PgBouncer in transaction mode, at any default isolation level. */
export function postgresStore({
  pool,
  schema: schemaName = 'pawl',
  create = true,
  durability,
}: PostgresStoreOptions): Store {
  adoptPool(pool);
  const schema = quoteSchema(schemaName);
  const { withLock, open } = optimisticLock(postgresBackend(pool, schemaName, create));
  let settledSeq = 0;

  async function query<R>(sql: string, values: unknown[] = []): Promise<R[]> {
    await open();
    return (await withClient(pool, LISTING_TIMEOUT_MS, (client) => client.query(sql, values))).rows as R[];
  }

  /** Waits for the transactions that are now writing to a table or a sequence. Gives its first look and its last. */
  async function outlastWriters(relation: string): Promise<[first: Look, last: Look]> {
    const sql = `select (select max(seq) from ${schema}.audit) as seq, ${SERVER_LIFE} as life, array(
      select virtualtransaction from pg_locks where relation = '${schema}.${relation}'::regclass
      and database = (select oid from pg_database where datname = current_database()) and mode = 'RowExclusiveLock') as writers`;
    const look = async (): Promise<Look> => (await query<Look>(sql))[0] as Look;
    const first = await look();
    let last = first;
    for (let tries = 0; last.writers.some((writer) => first.writers.includes(writer)); tries++) {
      await sleep(backoffMs(tries, 100));
      last = await look();
    }
    return [first, last];
  }

  /**
   * Pages get their numbers before they commit, so a lower one can become visible after a higher one. This
   * takes the highest visible number, and waits for the writers that were at work then. A page may also show
   * before it is durable, so it then waits for the commits that are flushing.
   */
  async function settleLog(): Promise<number> {
    const [head] = await outlastWriters('audit');
    const seq = Number(head.seq ?? 0);
    if (seq === settledSeq) return seq;
    const [, end] = await outlastWriters('flushes');
    // A failover may have given the numbers of lost pages to others. After a restore, the number is lower than it was.
    return end.life === head.life ? (settledSeq = seq) : settleLog();
  }

  return {
    durability: durabilityOf(durability),
    withLock,
    sql: postgresLedger(pool, schema, open),

    async *entries(list) {
      const sql = `select key, value, expires_at, list from ${schema}.state
        where key > $1 ${list === undefined ? '' : 'and list = $2'} and (expires_at is null or expires_at > (select ${SERVER_TIME}))
        order by key limit ${PAGE_SIZE}`;
      for (let after: string | undefined = ''; after !== undefined;) {
        const rows: Row[] = await query<Row>(sql, list === undefined ? [after] : [after, list]);
        yield rows.map((row): [string, Entry] => [row.key, parseEntry(row.value, row.expires_at, row.list)]);
        after = rows[PAGE_SIZE - 1]?.key;
      }
    },

    async readLog({ after = 0, before = Infinity, reverse, limit }) {
      const settled = before > settledSeq + 1 ? await settleLog() : settledSeq;
      const rows = await query<{ seq: unknown; events: string }>(
        `select seq, events from ${schema}.audit where seq > $1 and seq < $2 order by seq ${reverse ? 'desc' : ''} limit $3`,
        [after, Math.min(before, settled + 1), limit],
      );
      return rows.map(({ seq, events }) => ({ seq: Number(seq), json: events }));
    },

    async replaceLog(pages) {
      await query(
        `update ${schema}.audit set events = page.events from unnest($1::bigint[], $2::text[]) as page (seq, events) where audit.seq = page.seq`,
        [pages.map(({ seq }) => seq), pages.map(({ json }) => json)],
      );
    },

    async trimLog(seq) {
      await query(`delete from ${schema}.audit where seq <= $1`, [seq]);
    },
  };
}
