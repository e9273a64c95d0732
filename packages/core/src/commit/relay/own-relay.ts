import { performance } from 'node:perf_hooks';
import { type Committer, OUTSIDE } from '../committer.ts';
import type { DurableSink } from '../sinks.ts';
import type { AuditEvent } from '../../engine/events.ts';
import type { Store } from '../../stores/store.ts';
import { within } from '../../values/waiting.ts';
import { Relay } from './relay.ts';

const FIRST_LOOK_MS = 1000;
const LOOK_EVERY_MS = 5000;

/**
 * The relay of a durable sink that was given to a guard or an admin. It runs when its process starts or commits,
 * and while something is undelivered. It never polls, since that would keep a pool, and so a script, alive.
 */
export class OwnRelay {
  readonly #relay: Relay;
  readonly #sink: DurableSink;
  readonly #onError: (error: unknown) => void;
  readonly #stop = new AbortController();
  #timer: NodeJS.Timeout | undefined;
  #running: Promise<void> | undefined;
  #isWanted = false;
  #isClosing = false;
  #lookedAt = -Infinity;
  #nextLookAt = Infinity;

  constructor(
    shard: { store: Store; committer: Committer },
    sink: DurableSink,
    onError: (error: unknown) => void,
  ) {
    this.#relay = new Relay(shard, sink, sink.durable.id, onError);
    this.#sink = sink;
    this.#onError = onError;
    this.#lookIn(FIRST_LOOK_MS);
  }

  /** Hears of this process's commits, and gives the pass that sends any of them. Others lead to a look now and then. */
  notice(events: readonly AuditEvent[]): Promise<void> | undefined {
    if (events.some((event) => this.#sink.durable.wants(event))) return this.#look();
    if (events.length > 0) this.#lookIn(this.#lookedAt + LOOK_EVERY_MS - performance.now());
    return undefined;
  }

  /** Makes one last pass, for no longer than `timeoutMs`. */
  async close(timeoutMs: number): Promise<void> {
    this.#isClosing = true;
    clearTimeout(this.#timer);
    const finish = async (): Promise<boolean> => {
      await this.#running;
      return (await this.#relay.pass({ thorough: true, signal: this.#stop.signal })).isCaughtUp;
    };
    if (!(await within(timeoutMs, finish().catch(this.#onError))))
      this.#onError(
        new Error(`Events are still waiting for ${this.#sink.durable.id}. A later process will send them.`),
      );
    this.#stop.abort();
  }

  #look(): Promise<void> | undefined {
    this.#isWanted = !this.#isClosing;
    // A pass sends everyone's events, so the trace or tenant of the caller who set it off must not go with them.
    if (this.#isWanted) this.#running ??= OUTSIDE.runInAsyncScope(() => this.#run());
    return this.#running;
  }

  async #run(): Promise<void> {
    while (this.#isWanted && !this.#isClosing) {
      [this.#isWanted, this.#lookedAt, this.#nextLookAt] = [false, performance.now(), Infinity];
      clearTimeout(this.#timer);
      const relayed = await this.#relay
        .pass({ thorough: false, signal: this.#stop.signal })
        .catch(this.#onError);
      if (relayed && !relayed.isCaughtUp) this.#lookIn(relayed.againInMs);
    }
    this.#running = undefined;
  }

  #lookIn(ms: number): void {
    const at = performance.now() + Math.max(ms, 0);
    if (at >= this.#nextLookAt || this.#isClosing) return;
    clearTimeout(this.#timer);
    this.#nextLookAt = at;
    this.#timer = setTimeout(() => void this.#look(), Math.max(ms, 0)).unref();
  }
}
