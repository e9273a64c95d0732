/*
 * The limit of any way to share keys between processes: Pawl with none. Each process decides on entries in its own
 * memory, with counters of its own, and writes Pawl's rows by one plain statement. Nothing is locked, read back,
 * compared or merged, so it would overspend.
 */
import { createGuard, type Entry, memoryStore, type Store } from '@pawl/core';
import { postgresMigrationSql } from '@pawl/core/postgres';
import pg from 'pg';
import { createClient } from 'redis';
import { pageText } from '../../../../packages/core/src/stores/compact/page.ts';
import { valueText } from '../../../../packages/core/src/stores/compact/value.ts';
import { PLAIN_PLANS } from './bare.ts';
import { type Contender, type Manner, type Place, poolFor } from './contender.ts';
import { guardedRefund, POLICY } from './pawl.ts';

const SEPARATOR = '\x1f';

interface Row {
  key: string;
  text: string;
  entry: Entry;
  old: Entry | undefined;
}

/** A server that takes a commit's rows and its page of the log in one round trip. */
interface RowServer extends Pick<Contender, 'prepare' | 'total' | 'close'> {
  pipelines: boolean;
  send: (rows: Row[], page: string) => Promise<unknown>;
}

export function unchecked(server: RowServer, { defers }: Manner): Contender {
  const state = new Map<string, Entry>();
  const store: Store = {
    ...memoryStore(),
    durability: 'strict',
    pipelines: server.pipelines,
    async withLock(keys, decide) {
      const entries = new Map<string, Entry>();
      for (const key of keys) if (state.has(key)) entries.set(key, state.get(key) as Entry);
      const { writes, events, result } = decide(entries, Date.now());
      const rows: Row[] = [];
      for (const [key, entry] of writes) {
        const isCall = key.startsWith('call:');
        if (entry === undefined || (isCall && entry.list === undefined)) state.delete(key);
        else state.set(key, entry);
        if (entry === undefined) continue;
        const text = valueText(key, entry.value);
        rows.push({ key: isCall ? key : `${key}@${process.pid}`, text, entry, old: entries.get(key) });
      }
      await server.send(rows, pageText(events));
      return result;
    },
  };
  let deferred: Promise<unknown> | undefined;
  const waitUntil = defers ? (settled: Promise<unknown>): void => void (deferred = settled) : undefined;
  const guard = createGuard({ store, policy: POLICY, waitUntil });
  return {
    ...server,
    call: (agent, id) => guardedRefund(guard, { agent }, id),
    finish: async () => deferred,
    close: () => guard.close().then(server.close),
  };
}

export function postgresRows({ postgresUrl, name: schema }: Place): RowServer {
  const pool = new pg.Pool({ ...poolFor(postgresUrl), options: PLAIN_PLANS });
  const list = (place: number): string => `unnest(string_to_array($${place}, chr(31), ''))`;
  const rowsFrom = (first: number): string =>
    `(select ${list(first)} as key, ${list(first + 1)}::bigint as expires_at, ${list(first + 2)} as list, ${list(first + 3)} as value) as item`;
  const text = `with added as (insert into ${schema}.state (key, expires_at, list, value, commit_id) select *, '' from ${rowsFrom(1)}),
    changed as (update ${schema}.state set expires_at = item.expires_at, list = item.list, value = item.value
      from ${rowsFrom(5)} where state.key = item.key)
    insert into ${schema}.audit (events) values ($9)`;
  const columns = (rows: Row[]): string[] => [
    rows.map(({ key }) => key).join(SEPARATOR),
    rows.map(({ entry }) => entry.expiresAt).join(SEPARATOR),
    rows.map(({ entry }) => entry.list).join(SEPARATOR),
    rows.map((row) => row.text).join(SEPARATOR),
  ];
  const finished = `select count(*) from ${schema}.state where key like 'call:%' and list is null`;
  return {
    pipelines: false,
    async send(rows, page) {
      const values = [
        ...columns(rows.filter(({ old }) => !old)),
        ...columns(rows.filter(({ old }) => old)),
        page,
      ];
      await pool.query({ name: schema, text, values });
      values.length = 0;
    },
    prepare: () => pool.query(postgresMigrationSql(schema)),
    total: async () => Number((await pool.query(finished)).rows[0].count),
    close: () => pool.end(),
  };
}

/** ARGV: commands, each as the number of its words and then those. */
const SCRIPT = `local at = 1
while at < #ARGV do redis.call(unpack(ARGV, at + 1, at + ARGV[at])) at = at + ARGV[at] + 1 end`;

export async function redisRows({ redisUrl, name }: Place): Promise<RowServer> {
  const client = await createClient({ url: redisUrl }).connect();
  const sha = await client.scriptLoad(SCRIPT);
  const root = `${name}:{${name}:0}:`;
  function send(rows: Row[], page: string): Promise<unknown> {
    const [lasting, opened, closed] = [['MSET'], ['ZADD', `${root}open`], ['ZREM', `${root}open`]];
    const commands = [lasting, opened, closed, ['RPUSH', `${root}log`, page]];
    for (const { key, text, entry, old } of rows) {
      if (entry.expiresAt === undefined) lasting.push(`${root}s:${key}`, text);
      else commands.push(['SET', `${root}s:${key}`, text, 'PXAT', String(entry.expiresAt)]);
      if (key.startsWith('call:') && old) closed.push(key);
      else if (key.startsWith('call:')) opened.push('0', key);
    }
    const args = ['EVALSHA', sha, '0'];
    for (const words of commands) if (words.length > 2) args.push(String(words.length), ...words);
    return client.sendCommand(args);
  }
  async function total(): Promise<number> {
    let count = -(await client.zCard(`${root}open`));
    for await (const keys of client.scanIterator({ MATCH: `${root}s:call:*`, COUNT: 10_000 }))
      count += keys.length;
    return count;
  }
  return { pipelines: true, send, prepare: async () => {}, total, close: () => client.close() };
}
