import { performance } from 'node:perf_hooks';
import { sleep } from '../../values/waiting.ts';
import { StoreSetupError } from '../store.ts';
import { type Notice, type PostgresClient, type PostgresPool, withClient } from './connection.ts';

const STALLED_MS = 200;
const POLL_MS = 100;
const PATIENCE_MS = 3000;

const WAITING = `select 1 from pg_stat_activity
  where wait_event = 'SyncRep' and query_start < clock_timestamp() - $1 * interval '1 ms' limit 1`;

/**
 * Deals with a synchronous standby that is away. A backend that waits for one has no timeout, and outlives its
 * connection, so commits that kept coming would use up the server's connections.
 */
export class StandbyWatch {
  readonly #pool: PostgresPool;
  /** The commits that have had no answer, oldest first. Those that failed may still have a backend. */
  #unanswered: { sentAt: number; hasFailed: boolean }[] = [];
  #waiting: Promise<void> | undefined;

  constructor(pool: PostgresPool) {
    this.#pool = pool;
  }

  /** If an earlier commit has stalled, gives a promise to wait for before sending another. */
  clearance(): Promise<void> | undefined {
    if (this.#longestMs() < STALLED_MS) return undefined;
    return (this.#waiting ??= this.#wait().finally(() => (this.#waiting = undefined)));
  }

  /** Runs a commit. If an operator cancels its wait, Postgres warns and reports success, which is no acknowledgement. */
  async watch<T>(client: PostgresClient, commit: () => Promise<T>): Promise<T> {
    const sent = { sentAt: performance.now(), hasFailed: false };
    let isCancelled = false;
    const listen = ({ routine }: Notice): void => void (isCancelled ||= routine === 'SyncRepWaitForLSN');
    this.#unanswered.push(sent);
    client.on('notice', listen);
    try {
      const answer = await commit();
      this.#unanswered = this.#unanswered.filter((other) => other !== sent);
      if (isCancelled) throw new Error('Postgres committed without its synchronous standby.');
      return answer;
    } finally {
      sent.hasFailed = true;
      client.off('notice', listen);
    }
  }

  async #wait(): Promise<void> {
    for (
      const deadline = performance.now() + PATIENCE_MS;
      this.#longestMs() >= STALLED_MS;
      await sleep(POLL_MS)
    ) {
      // A healthy standby has backends waiting for it too, but none for so long.
      const { rows } = await withClient(this.#pool, PATIENCE_MS, (client) =>
        client.query(WAITING, [this.#longestMs() / 2]),
      );
      if (rows.length === 0) break;
      if (performance.now() > deadline) {
        throw new StoreSetupError(
          'Postgres is waiting for a synchronous standby that does not answer. Bring it back, or take it out of synchronous_standby_names.',
        );
      }
    }
    this.#unanswered = this.#unanswered.filter(({ hasFailed }) => !hasFailed);
  }

  #longestMs(): number {
    const [oldest] = this.#unanswered;
    return oldest ? performance.now() - oldest.sentAt : 0;
  }
}
