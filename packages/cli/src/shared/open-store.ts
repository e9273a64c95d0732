import type { ShardedStore, Store } from '@pawl/core';
import type { Cluster, Redis } from 'ioredis';
import type { Pool } from 'pg';
import { CliError, EXIT } from './failure.ts';
import { parseStoreUrl, type StoreAddress } from './store-url.ts';

const CONNECT_TIMEOUT_MS = 5000;

/** A store with its own connection. */
export interface OpenStore {
  store: Store | ShardedStore;
  /** Names the store, and holds no secret. */
  label: string;
  close: () => Promise<void>;
}

/** A store that has not been checked, and the driver under it. */
export type Connected = Omit<OpenStore, 'label'> &
  (
    | { kind: 'sqlite'; path: string }
    | { kind: 'postgres'; pool: Pool; schema: string | undefined }
    | { kind: 'redis'; client: Redis | Cluster; durability: Address<'redis'>['durability'] }
  );

type Address<K> = Extract<StoreAddress, { kind: K }>;

/** Connects to a store and checks that it can be used. Without `create`, one that holds no Pawl data is an error. */
export async function openStore(url: string, { create }: { create: boolean }): Promise<OpenStore> {
  const address = parseStoreUrl(url);
  const { store, close } = await connect(address, create);
  try {
    await touch(store);
    return { store, close, label: address.label };
  } catch (error) {
    await close();
    throw unusable(address, error);
  }
}

/** Runs `work` on a store, and then disconnects. */
export async function withStore<T>(
  url: string,
  how: { create: boolean },
  work: (opened: OpenStore) => Promise<T>,
): Promise<T> {
  const opened = await openStore(url, how);
  try {
    return await work(opened);
  } finally {
    await opened.close();
  }
}

/** The same for a command that can do without a store. */
export function withOptionalStore<T>(
  url: string | undefined,
  work: (opened?: OpenStore) => Promise<T>,
): Promise<T> {
  return url === undefined ? work() : withStore(url, { create: false }, work);
}

/** The same for the store that keeps a Redis store's ledger, which is created if need be. */
export function withLedger<T>(url: string | undefined, work: (ledger?: Store) => Promise<T>): Promise<T> {
  if (url === undefined) return work();
  if (parseStoreUrl(url).kind === 'redis')
    throw new CliError('A ledger is postgres://… or sqlite:PATH.', EXIT.usage);
  return withStore(url, { create: true }, ({ store }) => work(store as Store));
}

/** Loads a store's driver and makes its client. */
export async function connect(address: StoreAddress, create: boolean): Promise<Connected> {
  try {
    if (address.kind === 'sqlite') return await sqlite(address, create);
    return await (address.kind === 'postgres' ? postgres(address, create) : redis(address, create));
  } catch (error) {
    throw unusable(address, error);
  }
}

/** A store checks its server and its schema when it is first used. */
export async function touch(store: Store | ShardedStore): Promise<void> {
  await ('shards' in store ? store.shards[0] : store)?.readLog({ before: 1, limit: 1 });
}

/** The failure for a store that cannot be reached or is not set up. */
export function unusable({ label }: StoreAddress, error: unknown): CliError {
  const { message, code } = error as NodeJS.ErrnoException;
  const reason = (message || String(code)).replace(
    "pass durability: 'relaxed'",
    'add ?durability=relaxed to the URL',
  );
  return new CliError(`Cannot use ${label}: ${reason}`, EXIT.store);
}

async function sqlite({ path }: Address<'sqlite'>, create: boolean): Promise<Connected> {
  const store = (await import('@pawl/core/sqlite')).sqliteStore({ path, create });
  return { kind: 'sqlite', path, store, close: async () => store.close() };
}

async function postgres(
  { url, schema, durability }: Address<'postgres'>,
  create: boolean,
): Promise<Connected> {
  const [{ Pool }, { postgresStore }] = await Promise.all([import('pg'), import('@pawl/core/postgres')]);
  const pool = new Pool({ connectionString: url, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  return {
    kind: 'postgres',
    pool,
    schema,
    store: postgresStore({ pool, schema, create, durability }),
    close: () => pool.end(),
  };
}

async function redis(
  { url, cluster, prefix, durability, shardBy }: Address<'redis'>,
  create: boolean,
): Promise<Connected> {
  const [{ Cluster, Redis }, { redisStore }] = await Promise.all([
    import('ioredis'),
    import('@pawl/core/redis'),
  ]);
  const { username, password, protocol } = new URL(url);
  const redisOptions = { connectTimeout: CONNECT_TIMEOUT_MS, disconnectTimeout: 0 };
  const client = cluster
    ? new Cluster([url], {
        lazyConnect: true,
        redisOptions: {
          ...redisOptions,
          username: decodeURIComponent(username),
          password: decodeURIComponent(password),
          ...(protocol === 'rediss:' && { tls: {} }),
        },
      })
    : new Redis(url, { ...redisOptions, lazyConnect: true });
  const store = redisStore({ client, prefix, durability, shardBy, create });
  const close = async (): Promise<void> => client.disconnect();
  // The reason comes as an event. The promise would say only that the connection is closed.
  await new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error('Redis did not answer in time.')), CONNECT_TIMEOUT_MS).unref();
    client.once('error', reject);
    client.connect().then(resolve, reject);
  }).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return { kind: 'redis', client, durability, store, close };
}
