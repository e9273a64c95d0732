import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Txn } from '../engine/txn.ts';
import { LATEST_LANDING_MS, type Store } from '../stores/store.ts';
import { eventsIn } from './log.ts';

const PAGES_PER_READ = 100;
const MAX_READS = 100;
const MAX_TRIES = 3;
const MAX_IN_DOUBT = 16;
const BARRIER_KEEP_MS = 1000;

type Events = readonly { at?: number }[];

/** Finds out from the log whether a commit whose reply was lost has landed. A commit that is answered costs nothing. */
export class LostReplies {
  readonly #store: Store;
  /** Commits that the store was too unwell to answer for. */
  readonly #inDoubt: { events: Events; onLanded: () => void }[] = [];
  /** The commits that are known to have landed at the latest time. Their pages may look like a lost one's. */
  #latest: Events[] = [];

  constructor(store: Store) {
    this.#store = store;
  }

  /** Notes a commit that has landed. The store is back, so it is asked about those in doubt. */
  noteLanded(events: Events): void {
    for (const doubted of this.#inDoubt.splice(0)) {
      void this.hasLanded([], doubted.events).then((landed) => {
        if (landed) doubted.onLanded();
        else if (landed === undefined) this.askLater(doubted.events, doubted.onLanded);
      });
    }
    if (events.length === 0) return;
    if (events[0]?.at === this.#latest[0]?.[0]?.at && this.#latest.length < PAGES_PER_READ)
      this.#latest.push(events);
    else this.#latest = [events];
  }

  /** Undefined if the store cannot say. It never rejects. */
  async hasLanded(keys: readonly string[], events: Events): Promise<boolean | undefined> {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      try {
        await this.#barrier(keys);
        return await this.#isInLog(events);
      } catch {
        // The failure that lost the reply has been reported.
      }
    }
    return undefined;
  }

  /** Keeps a commit that the store could not answer for, until the store is back. */
  askLater(events: Events, onLanded: () => void): void {
    if (this.#inDoubt.length < MAX_IN_DOUBT) this.#inDoubt.push({ events, onLanded });
  }

  async #isInLog(events: Events): Promise<boolean> {
    const page: Events = JSON.parse(JSON.stringify(events));
    const isSame = (other: Events): boolean => isDeepStrictEqual(other, page);
    let twins = this.#latest.filter((other) => isSame(JSON.parse(JSON.stringify(other)))).length;
    const earliest = (page[0]?.at ?? 0) - LATEST_LANDING_MS;
    let before: number | undefined;
    for (let reads = 0; reads < MAX_READS; reads++) {
      const pages = await this.#store.readLog({ before, reverse: true, limit: PAGES_PER_READ });
      for (const stored of pages) {
        const other: Events = eventsIn(stored);
        if (isSame(other) && twins-- === 0) return true;
        if ((other[0]?.at ?? Infinity) < earliest) return false;
      }
      if (pages.length < PAGES_PER_READ) break;
      before = pages.at(-1)?.seq;
    }
    return false;
  }

  /**
   * Locking the commit's keys waits for it, if the server is still at it, and the mark that this leaves shuts it out
   * if it has not arrived. Once this is acknowledged, that commit is as durable as if it had been acknowledged itself.
   */
  #barrier(keys: readonly string[]): Promise<void> {
    const key = `barrier:${randomUUID()}`;
    const locked = [...keys, key];
    return this.#store.withLock(locked, (entries, now) => {
      const txn = new Txn(new Set(locked), entries, now);
      txn.put(key, 0, now + BARRIER_KEEP_MS);
      return txn.commit(undefined);
    });
  }
}
