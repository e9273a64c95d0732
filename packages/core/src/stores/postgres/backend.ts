import { hashOf } from '../../values/hash.ts';
import type { Backend, Opened } from '../optimistic.ts';
import { isRead, type Item, type Merge, mergeText, type Proposal, versionWanted } from '../proposal.ts';
import { pairsIn, replyIn } from '../reply.ts';
import { FORMAT, type LockHints, StoreBusyError } from '../store.ts';
import { parseStored, type Versioned } from '../versioned.ts';
import { listUnder, NULL, SEPARATOR, SERVER_LIFE, SERVER_TIME } from './fragments.ts';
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
/** A missing schema, procedure or table. */
const SCHEMA_GONE = ['3F000', '42883', '42P01'];

type Rows = { rows: unknown[] };

/** Commits through the schema's one procedure, under transaction-level advisory locks. */
export function postgresBackend(pool: PostgresPool, schemaName: string, create: boolean): Backend {
  const schema = quoteSchema(schemaName);
  const text = `call ${schema}.commit_v2(${Array.from({ length: 14 }, (_, index) => `$${index + 1}`).join()})`;
  let statement: string | undefined = `pawl_${hashOf(text)}`;
  let unswept = SWEEP_EVERY_WRITES;
  const standby = new StandbyWatch(pool);

  async function send(client: PostgresClient, proposal: Proposal, hints: LockHints): Promise<string[]> {
    const items = proposal.items.toSorted((a, b) => (a.key < b.key ? -1 : 1));
    const added = items.filter(({ written, expected }) => written && !expected);
    const changed = items.filter(({ written, expected, merge }) => written && expected && !merge?.always);
    const sweep = added.length > 0 && unswept >= SWEEP_EVERY_WRITES ? Math.min(unswept * 2, MAX_SWEEP) : 0;
    const values = [
      column(items, ({ key }) => key),
      items.map(({ action }) => action[0]).join(''),
      column(items, versionWanted),
      column(added, rowLines),
      column(changed, rowLines),
      column(
        items.filter(({ action }) => action === 'delete'),
        ({ key }) => key,
      ),
      column(
        items.filter(({ merge }) => merge),
        mergeLines,
      ),
      proposal.log,
      proposal.id,
      proposal.now,
      proposal.life,
      sweep,
      hints.maxReadBytes ?? 0,
      mayLetGo(proposal, hints),
    ];
    const answer = listIn(await prepared(client, values));
    // `pg` keeps each query until a full garbage collection.
    values.length = 0;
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

  /** Checks the format and reads the keys in one statement, if the schema is up to date. */
  async function read(client: PostgresClient, keys: readonly string[]): Promise<Opened | undefined> {
    const sql = `select concat_ws(chr(31), coalesce(${formatOf(schema)}, 0), ${SERVER_TIME},
      ${SERVER_LIFE}, ${listUnder(schema, '$1::text[]')}) as answer`;
    try {
      const [format, now, life = '', ...found] = listIn(await client.query(sql, [keys]));
      if (Number(format) !== FORMAT) return undefined;
      const stored = new Map(pairsIn(found));
      return { now: Number(now), life, entries: keys.map((key) => parseStored(stored.get(key) ?? '')) };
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
          (await read(client, keys)) ?? { now: await prepareSchema(client, schemaName, create), life: '' },
      ),

    async propose(proposal, hints) {
      const clearance = isRead(proposal) ? undefined : standby.clearance();
      if (clearance) await clearance;
      const attempt = (): Promise<string[]> =>
        withClient(pool, TIMEOUT_MS, (client) => standby.watch(client, () => send(client, proposal, hints)));
      const answer = await attempt().catch(async (error: unknown) => {
        if (!SCHEMA_GONE.includes((error as { code?: string }).code ?? '')) throw error;
        // Made again, the store has another identity, and can be told what it has lost.
        await withClient(pool, TIMEOUT_MS, (client) => prepareSchema(client, schemaName, create));
        return attempt();
      });
      if (answer[0] === 'busy') throw new StoreBusyError(answer.slice(1));
      return replyIn(answer);
    },
  };
}

/** Others may not see an operator's change before it is durable, since a repeat of it that finds it there reports success. */
function mayLetGo(proposal: Proposal, { urgent }: LockHints): boolean {
  return !urgent && proposal.life !== '' && !isRead(proposal);
}

function column(items: readonly Item[], cell: (item: Item) => string | number | undefined): string {
  let text: string | undefined;
  for (const item of items) text = (text === undefined ? '' : text + SEPARATOR) + (cell(item) ?? NULL);
  return text ?? '';
}

function rowLines({ key, written, text }: Item): string {
  const { version, entry } = written as Versioned;
  return `${key}\n${version}\n${entry.expiresAt ?? ''}\n${entry.list ?? ''}\n${text}`;
}

function mergeLines({ key, merge, written }: Item): string {
  const { expiresAt = '', list = '' } = written?.entry ?? {};
  return `${key}\n${mergeText(merge as Merge)}${expiresAt}\n${list}`;
}

function listIn({ rows }: Rows): string[] {
  return (rows[0] as { answer: string }).answer.split(SEPARATOR);
}
