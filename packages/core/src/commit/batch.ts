import type { AsyncResource } from 'node:async_hooks';
import { LateKey, NeedKeys, type Operation, Txn } from '../engine/txn.ts';
import type { Commit, Entry } from '../stores/store.ts';

const MAX_KEYS = 200;
const MAX_TICKETS = 256;
export const MAX_BYTES: number = 4 * 1024 * 1024;

/** An operation on its way to the store. */
export interface Ticket {
  readonly operation: Operation<unknown>;
  /** The asynchronous context of its caller, if anyone listens to events. */
  readonly context: AsyncResource | undefined;
  /** Its keys, which grow if the operation asks for more. */
  keys: readonly string[];
  /** On the monotonic clock, or 0 until the end of the tick in which it was submitted. */
  deadline: number;
  /** Whether it has been decided for a commit, which may then have landed. */
  sent: boolean;
  failures: number;
  /** How many bytes its keys hold, once the store has found a batch too large to read. */
  sizes: ReadonlyMap<string, number> | undefined;
  finished: boolean;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** What an operation threw. */
export class Thrown {
  readonly error: unknown;

  constructor(error: unknown) {
    this.error = error;
  }
}

/** Operations that share one commit. */
export class Batch {
  readonly tickets: Ticket[] = [];
  readonly keys = new Set<string>();

  /** A key that someone else has held for too long, and that every ticket here needs. */
  readonly stuckOn: string | undefined;
  startedAt = 0;
  /** For each event of the latest decision that an operation added, that operation's ticket. */
  owners: Ticket[] = [];
  readonly #maxTickets: number;
  #bytes = 0;

  constructor(stuckOn: string | undefined, maxTickets: number = MAX_TICKETS) {
    this.#maxTickets = Math.min(maxTickets, MAX_TICKETS);
    this.stuckOn = stuckOn;
  }

  get #isFull(): boolean {
    return this.tickets.length >= this.#maxTickets || this.keys.size >= MAX_KEYS || this.#bytes >= MAX_BYTES;
  }

  /** Whether it could be split, should its keys turn out to hold too much. */
  get isUnmeasured(): boolean {
    return this.tickets.length > 1 && this.tickets.some(({ sizes }) => sizes === undefined);
  }

  /** Takes tickets from the front of a queue until it is full, and drops those that are finished or do not `belong`. */
  fillFrom(queue: Ticket[], belongs: (ticket: Ticket) => boolean = () => true): void {
    let taken = 0;
    for (const ticket of queue) {
      if (this.#isFull) break;
      taken++;
      if (!ticket.finished && belongs(ticket)) this.#add(ticket);
    }
    queue.splice(0, taken);
  }

  #add(ticket: Ticket): void {
    this.tickets.push(ticket);
    this.#bytes += ticket.operation.bytes ?? 0;
    for (const key of ticket.keys) {
      if (ticket.sizes && !this.keys.has(key)) this.#bytes += ticket.sizes.get(key) ?? 0;
      this.keys.add(key);
    }
  }

  /** Applies the tickets in order. One that throws leaves no trace, because the others are applied again without it. */
  decide(entries: ReadonlyMap<string, Entry>, now: number): Commit<unknown[]> {
    if (this.tickets.every((ticket) => ticket.finished))
      throw new Error('Every call in the batch has timed out.');
    const results: unknown[] = [];
    for (;;) {
      const txn = new Txn(this.keys, entries, now);
      this.owners = [];
      const clean = this.tickets.every((ticket, index) => {
        if (ticket.finished || results[index] instanceof Thrown || results[index] instanceof NeedKeys)
          return true;
        try {
          results[index] = ticket.operation.apply(txn);
          while (this.owners.length < txn.events.length) this.owners.push(ticket);
          ticket.sent ||= !(results[index] instanceof NeedKeys);
          return true;
        } catch (error) {
          results[index] = error instanceof LateKey ? error.need : new Thrown(error);
          return false;
        }
      });
      if (!clean) continue;
      // An error is a refusal, and what its operation asked of the shared state went with the rest of its work.
      for (const [index, result] of results.entries())
        if (result instanceof Thrown)
          for (const key of this.tickets[index]?.keys ?? []) txn.shared(key).requireCurrent();
      return txn.commit(results);
    }
  }
}
