import { optimisticLock } from '../optimistic.ts';
import {
  durabilityOf,
  type Entry,
  isLive,
  type LogPage,
  type LogRange,
  type ShardedStore,
  type Store,
} from '../store.ts';
import { type Namespace, readEntries, redisBackend } from './backend.ts';
import { connectionTo, type RedisClient } from './connection.ts';
import { openMarker } from './marker.ts';
import { Replicas } from './replicas.ts';
import { readLogScript, replaceLogScript, scanScript, trimLogScript } from './scripts.ts';
import { serverCheck } from './server-checks.ts';

const SHARDS = 16;

/** The options of `redisStore`. */
export interface RedisStoreOptions {
  /** Your connected node-redis or ioredis client, for one server or a cluster. The store never closes it. */
  client: RedisClient;
  /** What all of Pawl's keys start with. The default is `pawl`. */
  prefix?: string | undefined;
  /** `relaxed` accepts a server that may lose writes, waits for no replica, and goes on after a loss. The default is `strict`. */
  durability?: 'strict' | 'relaxed' | undefined;
  /** `tenant` spreads tenants over a cluster's nodes. Every rule that counts must then be per tenant. */
  shardBy?: 'tenant' | undefined;
  /** With false, a prefix that holds no Pawl data is an error and nothing is created. */
  create?: boolean | undefined;
}

/** A store in Redis or Valkey. On first use it refuses a server that could evict its keys or lose its writes. */
export function redisStore(options: RedisStoreOptions & { shardBy?: undefined }): Store;
export function redisStore(options: RedisStoreOptions): Store | ShardedStore;
export function redisStore({
  client,
  prefix = 'pawl',
  durability: wanted,
  shardBy,
  create = true,
}: RedisStoreOptions): Store | ShardedStore {
  if (!/^[\w.:/@-]{1,128}$/.test(prefix))
    throw new TypeError('prefix must be up to 128 letters, digits or _.:/@-');
  const durability = durabilityOf(wanted);
  if (shardBy !== undefined && shardBy !== 'tenant') throw new TypeError(`shardBy must be 'tenant'.`);
  const connection = connectionTo(client);
  const check = serverCheck(connection, durability === 'relaxed');
  const count = shardBy ? SHARDS : 1;
  // The braces are a cluster's hash tag: they keep all the keys of a shard in one slot.
  const roots = Array.from({ length: count }, (_, shard) => `${prefix}:{${prefix}:${shard}}:`);

  // All shards are opened together, so that an upgrade shuts an older process out of them all.
  const openAll = (): Promise<string[]> => {
    const checked = check();
    return Promise.all(roots.map((root) => openMarker(connection, root, { shards: count, create, checked })));
  };
  let markers: Promise<string[]> | undefined;

  const shards = roots.map((root, shard) =>
    namespaceStore({
      connection,
      root,
      replicas: durability === 'strict' ? new Replicas(connection, root) : undefined,
      check,
      open: async () => (await (markers ??= openAll().finally(() => (markers = undefined))))[shard] as string,
    }),
  );
  return shardBy ? { shards } : (shards[0] as Store);
}

function namespaceStore(namespace: Namespace): Store {
  const { connection, root, replicas } = namespace;
  const { withLock, open } = optimisticLock(redisBackend(namespace));
  const logKeys = [`${root}log`, `${root}trimmed`];
  /** The replicas have the pages up to this one. To ask again takes a second if anyone writes with no `WAIT`. */
  let replicatedSeq = 0;

  /** Redis shows a page before its replicas have it, and a ledger that sealed one which is then lost would report tampering. */
  async function readLog(range: LogRange): Promise<LogPage[]> {
    await open();
    const { after = 0, before = Number.MAX_SAFE_INTEGER, reverse, limit } = range;
    const args = [after, before, limit, reverse ? 1 : 0].map(String);
    const [first, texts, end] = (await readLogScript(connection, logKeys, args)) as [
      number,
      string[],
      number,
    ];
    const pages = texts.map((json, index) => ({ seq: Number(first) + index, json }));
    // After a restore, the log is shorter than it was.
    replicatedSeq = Math.min(replicatedSeq, Number(end));
    if (replicas && pages.some(({ seq }) => seq > replicatedSeq)) {
      if (!(await replicas.catchUp())) return readLog(range);
      replicatedSeq = Number(end);
    }
    return reverse ? pages.reverse() : pages;
  }

  return {
    pipelines: true,
    durability: replicas ? 'strict' : 'relaxed',
    withLock,
    readLog,

    async *entries(list) {
      await open();
      // A scan can give a key twice.
      const seen = new Set<string>();
      const scanned = list === undefined ? [root] : [root, `${root}list:${list}`];
      let cursor = '0';
      do {
        const [next = '0', ...found] = (await scanScript(connection, scanned, [cursor])) as string[];
        const keys = found.filter((key) => !seen.has(key) && seen.add(key));
        const { now, entries } = await readEntries(namespace, keys);
        yield keys.flatMap((key, index): [string, Entry][] => {
          const entry = entries[index]?.entry;
          return entry && isLive(entry, now) && (list ?? entry.list) === entry.list ? [[key, entry]] : [];
        });
        cursor = next;
      } while (cursor !== '0');
    },

    async replaceLog(pages) {
      await open();
      await replaceLogScript(
        connection,
        logKeys,
        pages.flatMap(({ seq, json }) => [String(seq), json]),
      );
    },

    async trimLog(seq) {
      await open();
      await trimLogScript(connection, logKeys, [String(seq)]);
    },
  };
}
