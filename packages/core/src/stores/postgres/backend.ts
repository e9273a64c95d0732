import { randomUUID } from 'node:crypto';
import { hashOf } from '../../values/hash.ts';
import type { Backend, Opened } from '../optimistic.ts';
import { isRead, type Item, type Merge, mergeText, type Proposal, versionWanted } from '../proposal.ts';
import { pairsIn, type Reply, replyIn } from '../reply.ts';
import { FORMAT, StoreBusyError } from '../store.ts';
import { parseStored } from '../versioned.ts';
import { listUnder, NULL, SEPARATOR, SERVER_TIME } from './commit-function.ts';
import { type PostgresClient, type PostgresPool, withClient } from './connection.ts';
import { formatOf, prepareSchema, quoteSchema } from './migrations.ts';
import { StandbyWatch } from './standby-watch.ts';

const TIMEOUT_MS = 4000;
const SWEEP_EVERY_WRITES = 64;
const MAX_SWEEP = 400;

/** What a pooler answers when it does not carry a prepared statement from one server connection to the next. */
const NOT_PREPARED = ['26000', '42P05'];
/** A missing table, or a missing column. */
const OTHER_FORMAT = ['42P01', '42703'];
/** A missing schema, function or table. */
const SCHEMA_GONE = ['3F000', '42883', '42P01'];

type Rows = { rows: unknown[] };

/** Commits through the schema's one function, under transaction-level advisory locks. */
export function postgresBackend(pool: PostgresPool, schemaName: string, create: boolean): Backend {
  const schema = quoteSchema(schemaName);
  const text = `select ${schema}.commit_v2(${Array.from({ length: 19 }, (_, index) => `$${index + 1}`).join()}) as answer`;
  let statement: string | undefined = `pawl_${hashOf(text)}`;
  let unswept = SWEEP_EVERY_WRITES;
  /** Whether the connections' default isolation level is not the one that the function needs. */
  let needsTransaction = false;
  const standby = new StandbyWatch(pool);

  async function send(client: PostgresClient, proposal: Proposal, maxReadBytes: number): Promise<string[]> {
    const items = proposal.items.toSorted((a, b) => (a.key < b.key ? -1 : 1));
    const added = items.filter(({ written, expected }) => written && !expected);
    const changed = items.filter(({ written, expected, merge }) => written && expected && !merge?.always);
    const sweep = added.length > 0 && unswept >= SWEEP_EVERY_WRITES ? Math.min(unswept * 2, MAX_SWEEP) : 0;
    const values = [
      column(items, ({ key }) => key),
      items.map(({ action }) => action[0]).join(''),
      column(items, versionWanted),
      ...rowsOf(added),
      ...rowsOf(changed),
      column(changed, ({ written }) => written?.version),
      column(
        items.filter(({ action }) => action === 'delete'),
        ({ key }) => key,
      ),
      column(
        items.filter(({ merge }) => merge),
        mergeLines,
      ),
      proposal.id,
      proposal.log,
      proposal.now,
      sweep,
      maxReadBytes,
    ];
    const wasTransaction = needsTransaction;
    const answer = listIn(await (wasTransaction ? inTransaction(client, values) : prepared(client, values)));
    // `pg` keeps each query until a full garbage collection.
    values.length = 0;
    if (answer[0] === 'isolation' && !wasTransaction) {
      needsTransaction = true;
      return send(client, proposal, maxReadBytes);
    }
    if (answer[0] === 'committed') unswept = (sweep > 0 ? 0 : unswept) + added.length;
    return answer;
  }

  async function prepared(client: PostgresClient, values: unknown[]): Promise<Rows> {
    try {
      return await client.query({ name: statement, text, values });
    } catch (error) {
      if (!NOT_PREPARED.includes((error as { code?: string }).code ?? '')) throw error;
      statement = undefined;
      return client.query({ text, values });
    }
  }

  /** Sends the whole transaction as one message, which can have no parameters, so that no lock waits on the network. */
  async function inTransaction(client: PostgresClient, values: (string | number)[]): Promise<Rows> {
    const call = text.replace(/\$(\d+)/g, (_parameter, place: string) =>
      literalOf(values[Number(place) - 1] ?? ''),
    );
    const results = await client.query(`begin isolation level read committed; ${call}; commit`);
    return (results as unknown as Rows[])[1] as Rows;
  }

  /** Checks the format and reads the keys in one statement, if the schema is up to date. */
  async function read(client: PostgresClient, keys: readonly string[]): Promise<Opened | undefined> {
    const sql = `select concat_ws(chr(31), coalesce(${formatOf(schema)}, 0), ${SERVER_TIME},
      current_setting('transaction_isolation'), ${listUnder(schema, '$1::text[]')}) as answer`;
    try {
      const [format, now, isolation, ...found] = listIn(await client.query(sql, [keys]));
      needsTransaction = isolation !== 'read committed';
      if (Number(format) !== FORMAT) return undefined;
      const stored = new Map(pairsIn(found));
      return { now: Number(now), entries: keys.map((key) => parseStored(stored.get(key) ?? '')) };
    } catch (error) {
      if (OTHER_FORMAT.includes((error as { code?: string }).code ?? '')) return undefined;
      throw error;
    }
  }

  return {
    open: (keys) =>
      withClient(
        pool,
        TIMEOUT_MS,
        async (client) =>
          (await read(client, keys)) ?? { now: await prepareSchema(client, schemaName, create) },
      ),

    async propose(proposal, { maxReadBytes = 0 }) {
      const clearance = isRead(proposal) ? undefined : standby.clearance();
      if (clearance) await clearance;
      const attempt = (): Promise<string[]> =>
        withClient(pool, TIMEOUT_MS, (client) =>
          standby.watch(client, () => send(client, proposal, maxReadBytes)),
        );
      const answer = await attempt().catch(async (error: unknown) => {
        if (!SCHEMA_GONE.includes((error as { code?: string }).code ?? '')) throw error;
        // Made again, the store has another identity, and can be told what it has lost.
        await withClient(pool, TIMEOUT_MS, (client) => prepareSchema(client, schemaName, create));
        return attempt();
      });
      return toReply(answer);
    },
  };
}

/** A value in dollar quotes with a tag that no one can guess. No setting changes how those are read. */
function literalOf(value: string | number): string {
  const quote = `$q${randomUUID().replaceAll('-', '')}$`;
  return quote + value + quote;
}

function column(items: readonly Item[], cell: (item: Item) => string | number | undefined): string {
  let text: string | undefined;
  for (const item of items) text = (text === undefined ? '' : text + SEPARATOR) + (cell(item) ?? NULL);
  return text ?? '';
}

function rowsOf(items: readonly Item[]): string[] {
  return [
    column(items, ({ key }) => key),
    column(items, ({ written }) => written?.entry.expiresAt),
    column(items, ({ written }) => written?.entry.list),
    column(items, ({ text }) => text),
  ];
}

function mergeLines({ key, merge, written }: Item): string {
  const { expiresAt = '', list = '' } = written?.entry ?? {};
  return `${key}\n${mergeText(merge as Merge)}${expiresAt}\n${list}`;
}

function listIn({ rows }: Rows): string[] {
  return (rows[0] as { answer: string }).answer.split(SEPARATOR);
}

function toReply(answer: readonly string[]): Reply {
  if (answer[0] === 'isolation')
    throw new Error('Postgres did not use the isolation level that was asked for.');
  if (answer[0] === 'busy') throw new StoreBusyError(answer.slice(1));
  return replyIn(answer);
}
