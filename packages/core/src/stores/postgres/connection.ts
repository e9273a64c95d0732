import { clearTimeout, setTimeout } from 'node:timers';
import { StoreSetupError } from '../store.ts';

/** The causes of failures that waiting will not end, by SQLSTATE. */
const CAUSES: Record<string, string> = {
  25006: 'This Postgres is a standby, or the role is read-only. Use the primary.',
  '28P01': 'Postgres does not accept the user and the password. Check them.',
  42501:
    "The Postgres role may not use Pawl's schema. Grant it usage, execute on the routines, and select, insert, update and delete on the tables.",
  53100: 'The disk under Postgres is full. Free some space.',
};

/** A message that the server sends beside an answer. */
export interface Notice {
  routine?: string | undefined;
}

/** The part of a `pg` client that the store uses. */
export interface PostgresClient {
  query(
    query: string | { name?: string | undefined; text: string; values: unknown[] },
    values?: unknown[],
  ): Promise<{ rows: unknown[]; fields: { name: string; dataTypeID: number }[] }>;
  release(destroy?: boolean): void;
  on(event: 'error', listener: () => void): unknown;
  on(event: 'notice', listener: (notice: Notice) => void): unknown;
  off(event: 'error' | 'notice', listener: (notice: Notice) => void): unknown;
}

/** The part of a `pg.Pool` that the store uses. */
export interface PostgresPool {
  connect(): Promise<PostgresClient>;
  readonly idleCount?: number;
  readonly options?: { connectionTimeoutMillis?: number | undefined };
  on(event: 'error', listener: () => void): unknown;
}

const watched = new WeakSet<PostgresPool>();

/** A lost connection fails its query too. Without a listener, the event would also end the process. */
function ignore(): void {}

/** Checks that this is a pool, and keeps a server's restart from crashing the process through it. */
export function adoptPool(pool: PostgresPool): void {
  if (
    typeof pool?.connect !== 'function' ||
    typeof pool.on !== 'function' ||
    'connectionParameters' in pool
  ) {
    throw new StoreSetupError(
      'postgresStore needs a pg.Pool. A single client, or an HTTP driver with no transactions, cannot hold its locks.',
    );
  }
  if (!watched.has(pool)) pool.on('error', ignore);
  watched.add(pool);
}

/**
 * A pool waits for ever, by default, on a server that accepts a connection and then says nothing, and each such
 * attempt keeps one of its slots. It reads this option as `connect` is called, so the application's own calls keep theirs.
 */
function connect(pool: PostgresPool, timeoutMs: number): Promise<PostgresClient> {
  const { options } = pool;
  if (options === undefined || options.connectionTimeoutMillis || pool.idleCount) return pool.connect();
  const original = options.connectionTimeoutMillis;
  options.connectionTimeoutMillis = timeoutMs;
  try {
    return pool.connect();
  } finally {
    options.connectionTimeoutMillis = original;
  }
}

/** Runs `work` on one connection. One that fails or stays silent is destroyed, which ends its transaction. */
export function withClient<T>(
  pool: PostgresPool,
  timeoutMs: number,
  work: (client: PostgresClient) => Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    let held: PostgresClient | undefined;
    let ended = false;
    const end = (failed: boolean): void => {
      ended = true;
      clearTimeout(timer);
      if (!failed) held?.off('error', ignore);
      held?.release(failed);
      held = undefined;
    };
    const fail = (error: unknown): void => {
      end(true);
      const cause = CAUSES[(error as { code?: string } | null)?.code ?? ''];
      reject(cause === undefined ? error : new StoreSetupError(cause, { cause: error }));
    };
    const timer = setTimeout(() => fail(new Error('Postgres did not answer in time.')), timeoutMs).unref();
    connect(pool, timeoutMs)
      .then(async (client) => {
        if (ended) return client.release();
        (held = client).on('error', ignore);
        const result = await work(client);
        end(false);
        resolve(result);
      })
      .catch(fail);
  });
}
