import { AsyncResource } from 'node:async_hooks';
import { performance } from 'node:perf_hooks';
import { clearInterval, setImmediate, setInterval } from 'node:timers';
import type { AuditEvent } from '../engine/events.ts';
import { NeedKeys, type Operation } from '../engine/txn.ts';
import {
  type Commit,
  type Entry,
  type LockHints,
  type Store,
  StoreBusyError,
  StoreSetupError,
  TooMuchToRead,
} from '../stores/store.ts';
import { sleep, within } from '../values/waiting.ts';
import { type Batch, MAX_BYTES, type Ticket, Thrown } from './batch.ts';
import { StoreUnavailableError } from './errors.ts';
import { LostReplies } from './lost-reply.ts';
import { RepeatedRefusals } from './repeated-refusals.ts';
import { WaitingRoom } from './waiting-room.ts';

/** A commit that takes longer than this no longer keeps the next one waiting. */
const STALL_MS = 250;
/** Below this many operations, a second commit costs more than overlapping it saves. */
const MIN_TO_SPLIT = 24;
/** How long a commit waits for more operations, unless its store could take a second commit meanwhile. */
const MAX_EXTRA_TICKS = 4;
const MAX_FAILURES = 3;
const DEADLINE_CHECK_MS = 25;

/** The context in which this module was loaded, which is no caller's. */
export const OUTSIDE: AsyncResource = new AsyncResource('Pawl');

/** An event that has been committed. One commit serves many callers, so it comes with the context of its own. */
export interface Committed {
  event: AuditEvent;
  context: AsyncResource;
}

/** A batch's decision. */
interface Sent {
  results: readonly unknown[];
  events: readonly object[];
  owners: readonly Ticket[];
  /** Those of the events that went into the log. */
  logged: readonly object[];
}

/** What a committer says of a batch. */
export interface BatchHints extends LockHints {
  /** Whether someone is told what it read, even if it writes nothing. */
  readonly informs?: boolean | undefined;
}

export interface CommitterOptions {
  timeoutMs: number;
  /** Gives an event the form in which it is logged. */
  toAudit?: (event: object) => object;
  onEvents?: ((events: readonly Committed[]) => void) | undefined;
  onError: (error: unknown) => void;
}

/**
 * Group commit for one store: operations that arrive while a commit is in flight share the next one.
 * On a store that pipelines, a crowd goes as two commits, so that one is decided while the server works on the other.
 * Nothing waits on a timer: the only one enforces deadlines.
 */
export class Committer {
  readonly #store: Store;
  readonly #options: CommitterOptions;
  readonly #lostReplies: LostReplies;
  /** Not a set: one that lives long and keeps changing holds on to old members until a full garbage collection. */
  #inFlight: Batch[] = [];
  readonly #waiting = new WaitingRoom();
  readonly #refusals = new RepeatedRefusals((counts) =>
    this.submit({ keys: [], apply: (txn) => txn.events.push(...counts) }),
  );
  #pending = 0;
  #scheduled = false;
  #timer: NodeJS.Timeout | undefined;
  #answeredAt = -Infinity;

  constructor(store: Store, options: CommitterOptions) {
    this.#store = store;
    this.#options = options;
    this.#lostReplies = new LostReplies(store);
  }

  /** How many operations have not been answered. */
  get pending(): number {
    return this.#pending;
  }

  /** Commits an operation. Rejects with what it threw, or with `StoreUnavailableError` by the deadline. */
  submit<T>(operation: Operation<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#waiting.add({
        operation,
        context: this.#options.onEvents && new AsyncResource('Pawl'),
        keys: operation.keys,
        deadline: 0,
        sent: false,
        failures: 0,
        sizes: undefined,
        finished: false,
        resolve,
        reject,
      });
      this.#pending++;
      this.#timer ??= setInterval(() => this.#expire(), DEADLINE_CHECK_MS);
      this.#schedule();
    });
  }

  /** Stores the counts of repeated refusals now. It never rejects. */
  flush(): Promise<void> {
    return this.#refusals.flush();
  }

  /** Waits for the end of this tick of the event loop, so that calls made together are committed together. */
  #schedule(): void {
    if (this.#scheduled || !this.#waiting.hasQueued) return;
    this.#scheduled = true;
    this.#gather(1, this.#store.pipelines ? 0 : MAX_EXTRA_TICKS);
  }

  /** A server's requests come over several ticks, so this waits on while each tick adds to the `known` operations. */
  #gather(known: number, ticksLeft: number): void {
    setImmediate(() => {
      if (this.#pending > known && ticksLeft > 0) return this.#gather(this.#pending, ticksLeft - 1);
      this.#scheduled = false;
      this.#dispatch();
    });
  }

  /** Starts a commit if there is room for one. A second waits for the next tick, so that the first is on its way. */
  #dispatch(): void {
    const now = performance.now();
    this.#waiting.startDeadlines(now + this.#options.timeoutMs);
    const splits = this.#store.pipelines && this.#pending >= MIN_TO_SPLIT;
    let free = splits ? 2 : 1;
    for (const { stuckOn, startedAt } of this.#inFlight)
      if (stuckOn === undefined && now - startedAt < STALL_MS) free--;
    if (free <= 0) return;

    const batch = this.#waiting.nextBatch(splits ? Math.ceil(this.#pending / 2) : Infinity);
    if (batch.tickets.length > 0) void this.#commit(batch);
    if (free > 1) this.#schedule();
  }

  async #commit(batch: Batch): Promise<void> {
    batch.startedAt = performance.now();
    this.#inFlight.push(batch);
    let again: Ticket[];
    let busy: readonly string[] = [];
    let sent: Sent | undefined;
    const decide = (entries: ReadonlyMap<string, Entry>, time: number): Commit<Sent> => {
      sent = undefined;
      const { writes, changes, events: plain, result: results } = batch.decide(entries, time);
      const { toAudit } = this.#options;
      const events = toAudit ? plain.map(toAudit) : plain;
      sent = { results, events, owners: batch.owners, logged: this.#refusals.toStore(events) };
      return { writes, changes, events: sent.logged, result: sent };
    };
    try {
      const hints: BatchHints = {
        maxReadBytes: batch.isUnmeasured ? MAX_BYTES : undefined,
        informs: batch.tickets.some(({ operation }) => operation.informs),
      };
      again = this.#deliver(batch, await this.#store.withLock([...batch.keys], decide, hints));
    } catch (error) {
      if (error instanceof StoreBusyError) [again, busy] = [batch.tickets, error.keys];
      else if (error instanceof TooMuchToRead) again = this.#waiting.weigh(batch.tickets, error.sizes);
      else again = await this.#recover(batch, sent, error);
    }
    this.#retire(batch, again, busy);
  }

  /** Answers a batch's tickets, and returns those that have to go again. */
  #deliver(batch: Batch, sent: Sent): Ticket[] {
    const { results, events, logged } = sent;
    this.#answeredAt = performance.now();
    this.#announce(sent);
    this.#refusals.note(events, logged);
    this.#lostReplies.noteLanded(logged);
    return batch.tickets.filter((ticket, index) => {
      const result = results[index];
      if (result instanceof NeedKeys) {
        ticket.keys = [...ticket.keys, ...result.keys];
        return true;
      }
      if (!this.#finish(ticket)) return false;
      if (result instanceof Thrown) ticket.reject(result.error);
      else ticket.resolve(result);
      return false;
    });
  }

  #announce({ events, owners }: Sent): void {
    this.#options.onEvents?.(
      (events as AuditEvent[])
        .map((event, index) => ({ event, context: owners[index]?.context ?? OUTSIDE }))
        // Sinks have had each refusal that a count stands for.
        .filter(({ event }) => event.count === undefined),
    );
  }

  /** `sent` is the decision that the store may have committed before it failed. */
  async #recover(batch: Batch, sent: Sent | undefined, error: unknown): Promise<Ticket[]> {
    this.#options.onError(error);
    let isFinal = error instanceof StoreSetupError;
    if (!isFinal && sent !== undefined && sent.logged.length > 0) {
      const landed = await this.#lostReplies.hasLanded([...batch.keys], sent.logged);
      if (landed) return this.#deliver(batch, sent);
      isFinal = landed === undefined;
      if (isFinal) this.#lostReplies.askLater(sent.logged, () => this.#announce(sent));
    }
    return batch.tickets.filter((ticket) => {
      const mayRetry = (ticket.operation.repeatable || !ticket.sent) && !isFinal;
      if (mayRetry && ++ticket.failures < MAX_FAILURES) return true;
      if (this.#finish(ticket))
        ticket.reject(new StoreUnavailableError('store_unavailable', ticket.sent, error ?? null));
      return false;
    });
  }

  #retire(batch: Batch, again: readonly Ticket[], busy: readonly string[]): void {
    if (!this.#inFlight.includes(batch)) return;
    this.#inFlight = this.#inFlight.filter((other) => other !== batch);
    for (const key of this.#waiting.putBack(batch, again, busy)) void this.#retryStuck(key);
    this.#schedule();
  }

  /** Waits for the key by itself, since a waiting batch would keep others from the counters that it shares. */
  async #retryStuck(key: string): Promise<void> {
    const isBusy = (): Promise<boolean> =>
      this.#store
        .withLock([key], () => ({ writes: new Map(), events: [], result: false }))
        .catch((error: unknown) => error instanceof StoreBusyError);
    while (this.#waiting.isWaitedFor(key) && (await within(this.#options.timeoutMs, isBusy())))
      await sleep(1);

    const batch = this.#waiting.batchFor(key);
    if (batch.tickets.length > 0) setImmediate(() => void this.#commit(batch));
  }

  #finish(ticket: Ticket): boolean {
    if (ticket.finished) return false;
    ticket.finished = true;
    this.#pending--;
    return true;
  }

  #expire(): void {
    const now = performance.now();
    const expire = (tickets: readonly Ticket[], code: StoreUnavailableError['code']): void => {
      for (const ticket of tickets) {
        if (ticket.deadline !== 0 && ticket.deadline <= now && this.#finish(ticket)) {
          ticket.reject(new StoreUnavailableError(ticket.sent ? 'store_unavailable' : code, ticket.sent));
        }
      }
    };
    expire(this.#waiting.queued(), now - this.#answeredAt < STALL_MS ? 'overloaded' : 'store_unavailable');
    expire(this.#waiting.stuck(), 'store_unavailable');
    for (const batch of this.#inFlight) {
      expire(batch.tickets, 'store_unavailable');
      if (batch.tickets.every((ticket) => ticket.finished)) this.#retire(batch, [], []);
    }
    this.#schedule();
    if (this.#pending > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
