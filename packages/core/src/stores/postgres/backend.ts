import { randomUUID } from 'node:crypto';
import { hashOf } from '../../values/hash.ts';
import type { Backend, Opened, Reply } from '../optimistic.ts';
import { isRead, type Item, type Proposal, versionWanted } from '../proposal.ts';
import { FORMAT, StoreBusyError, TooMuchToRead } from '../store.ts';
import { parseEntry, type Versioned } from '../versioned.ts';
import { NULL, rowsUnder, SEPARATOR, SERVER_TIME } from './commit-function.ts';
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
type FreshRow = {
  key: string;
  commit_id: string | null;
  expires_at: number | null;
  list: string | null;
  value: string;
};
type Answer =
  | ['committed' | 'stale', number, FreshRow[]]
  | ['busy', number, string]
  | ['large', number, [key: string, bytes: number][]]
  | ['isolation'];

/** Commits through the schema's one function, under transaction-level advisory locks. */
export function postgresBackend(pool: PostgresPool, schemaName: string, create: boolean): Backend {
  const schema = quoteSchema(schemaName);
  const text = `select ${schema}.commit_v2(${Array.from({ length: 19 }, (_, index) => `$${index + 1}`).join()}) as answer`;
  let statement: string | undefined = `pawl_${hashOf(text)}`;
  let unswept = SWEEP_EVERY_WRITES;
  /** Whether the connections' default isolation level is not the one that the function needs. */
  let needsTransaction = false;
  const standby = new StandbyWatch(pool);

  async function send(client: PostgresClient, proposal: Proposal, maxReadBytes: number): Promise<Answer> {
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
      column(items, mergeText),
      proposal.id,
      proposal.log,
      proposal.now,
      sweep,
      maxReadBytes,
    ];
    const wasTransaction = needsTransaction;
    const { rows } = await (wasTransaction ? inTransaction(client, values) : prepared(client, values));
    const answer = JSON.parse((rows[0] as { answer: string }).answer) as Answer;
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
    const sql = `select json_build_array(${formatOf(schema)}, ${SERVER_TIME},
      current_setting('transaction_isolation'), array(select to_json(item) from ${rowsUnder(schema, '$1::text[]')} as item))::text as answer`;
    try {
      const { rows } = await client.query(sql, [keys]);
      const [format, now, isolation, found] = JSON.parse((rows[0] as { answer: string }).answer) as [
        number,
        number,
        string,
        FreshRow[],
      ];
      needsTransaction = isolation !== 'read committed';
      const entries = new Map(found.map(fromRow));
      return format === FORMAT ? { now, entries: keys.map((key) => entries.get(key)) } : undefined;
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
      const attempt = (): Promise<Answer> =>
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

function mergeText({ merge, written }: Item): string {
  if (merge === undefined) return '';
  const { run, ceiling, seen, weight, steps, folded } = merge;
  const { expiresAt = '', list = '' } = written?.entry ?? {};
  return `${run}\n${ceiling}\n${seen}\n${weight}\n${steps}\n${folded}\n${expiresAt}\n${list}`;
}

function toReply(answer: Answer): Reply {
  if (answer[0] === 'isolation')
    throw new Error('Postgres did not use the isolation level that was asked for.');
  if (answer[0] === 'busy') throw new StoreBusyError([answer[2]]);
  if (answer[0] === 'large') throw new TooMuchToRead(answer[2]);
  const [status, now, rows] = answer;
  return { committed: status === 'committed', now, fresh: rows.map(fromRow) };
}

function fromRow({ key, commit_id, expires_at, list, value }: FreshRow): [string, Versioned | undefined] {
  if (commit_id === null) return [key, undefined];
  return [key, { version: commit_id, entry: parseEntry(value, expires_at, list), bytes: value.length }];
}
