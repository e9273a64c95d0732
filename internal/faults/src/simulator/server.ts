import { type AuditEvent, type Commit, type Decide, type Entry, memoryStore, type Store } from '@pawl/core';
import { eventsInText } from '../../../../packages/core/src/stores/compact/page.ts';
import { valueIn } from '../../../../packages/core/src/stores/compact/value.ts';
import { optimisticLock } from '../../../../packages/core/src/stores/optimistic.ts';
import type { Reply } from '../../../../packages/core/src/stores/reply.ts';
import { type Item, type Proposal, versionWanted } from '../../../../packages/core/src/stores/proposal.ts';
import { EARLIEST_LANDING_MS, LATEST_LANDING_MS } from '../../../../packages/core/src/stores/store.ts';
import { runAfter, runOf, versionOf } from '../../../../packages/core/src/stores/versioned.ts';
import { type Link, LOST, type Network } from './network.ts';
import type { VirtualTime } from './virtual-time.ts';

type Appended = { on: string; steps: unknown[] };

const TIMEOUT_MS = 4000;

/** Told of each commit as it lands, and of how many events had landed when its process began to make it. */
export type OnCommit = (events: readonly AuditEvent[], isAwaited: boolean, begunAfter: number) => void;

/** The data, and the two ways in which stores reach theirs. */
export class Server {
  readonly #time: Pick<VirtualTime, 'now'>;
  readonly #network: Pick<Network, 'send'>;
  readonly #data: Store;
  readonly #count: (what: string) => void;
  readonly #versions = new WeakMap<Entry, string>();
  /** Each change that has been appended to an entry, with the version that it was made on. */
  readonly #appended = new WeakMap<Entry, Appended[]>();
  /** The proposals that have landed, since the network may deliver one again. */
  readonly #landed = new WeakSet<Proposal>();
  #unversioned = 0;
  #events = 0;

  constructor(time: Pick<VirtualTime, 'now'>, network: Pick<Network, 'send'>, count: (what: string) => void) {
    this.#count = count;
    this.#time = time;
    this.#network = network;
    this.#data = memoryStore({ now: () => time.now });
  }

  /** A store that decides under the lock, as SQLite's does. */
  locking(link: Link, onCommit: OnCommit): Store {
    const withLock: Store['withLock'] = (keys, decide) =>
      this.#network.send(link, (isAwaited) =>
        isAwaited
          ? this.#commit(keys, decide, (events) => onCommit(events, true, this.#events))
          : Promise.reject(LOST),
      );
    return { ...this.#data, withLock };
  }

  /** A store that decides on what it remembers, with the code that the Postgres and Redis stores share. */
  optimistic(link: Link, onCommit: OnCommit): Store {
    let deciding = 0;
    const propose = (proposal: Proposal): Promise<Reply> =>
      new Promise((resolve, reject) => {
        const begunAfter = deciding;
        const timer = setTimeout(() => reject(LOST), TIMEOUT_MS);
        const keys = proposal.items.map(({ key }) => key);
        const decide: Decide<Reply> = (entries, now) => this.#compareAndWrite(proposal, entries, now);
        void this.#network
          .send(link, (isAwaited) =>
            this.#commit(keys, decide, (events) => onCommit(events, isAwaited, begunAfter)),
          )
          .then(resolve, reject)
          .finally(() => clearTimeout(timer));
      });
    const lock = optimisticLock({ open: async () => ({ now: this.#time.now, life: '' }), propose });
    const withLock: Store['withLock'] = (keys, decide) => {
      const begunAfter = this.#events;
      return lock.withLock(keys, (entries, now) => ((deciding = begunAfter), decide(entries, now)));
    };
    return { ...this.#data, withLock };
  }

  #commit<T>(keys: readonly string[], decide: Decide<T>, landed: (events: AuditEvent[]) => void): Promise<T> {
    return this.#data.withLock(keys, (entries, now) => {
      const commit = decide(entries, now);
      landed(commit.events as AuditEvent[]);
      this.#events += commit.events.length;
      return commit;
    });
  }

  #compareAndWrite(proposal: Proposal, entries: ReadonlyMap<string, Entry>, now: number): Commit<Reply> {
    const stale = proposal.items.filter((item) => {
      const entry = entries.get(item.key);
      return (entry && this.#versionOf(entry)) !== versionWanted(item);
    });
    const lag = now - proposal.now;
    const isRepeat = this.#landed.has(proposal);
    const lands =
      !isRepeat &&
      lag >= -EARLIEST_LANDING_MS &&
      lag <= LATEST_LANDING_MS &&
      stale.every(({ key, merge }) => {
        const entry = entries.get(key);
        const run = entry && runOf(this.#versionOf(entry));
        return merge && run?.id === merge.run && run.weight <= merge.ceiling;
      });
    if (lands) this.#landed.add(proposal);
    else if (stale.some(({ merge }) => merge)) this.#count('change not tolerated');

    const writes = new Map<string, Entry | undefined>();
    for (const item of lands ? proposal.items : []) {
      if (item.action === 'read') continue;
      const entry = stale.includes(item) && item.written ? entries.get(item.key) : undefined;
      writes.set(item.key, entry ? this.#append(entry, item, proposal.id) : this.#write(item));
    }
    const fresh = stale.map(({ key, merge }): Reply['fresh'][number] => {
      const entry = (writes.has(key) ? writes : entries).get(key);
      if (entry === undefined) return [key, undefined];
      const told = writes.has(key) && merge ? this.#unseenPart(entry, merge.seen) : entry;
      return [key, { version: this.#versionOf(entry), entry: structuredClone(told), bytes: 1 }];
    });
    const events = lands ? eventsInText(proposal.log || '[]') : [];
    return { writes, events, result: { committed: lands || isRepeat, now, life: '', fresh } };
  }

  #write({ written, text }: Item): Entry | undefined {
    const entry = written && { ...written.entry, value: valueIn(text) };
    if (entry) this.#versions.set(entry, written.version);
    return entry;
  }

  #append(entry: Entry, { merge, written }: Item, commit: string): Entry {
    const { seen, weight, steps: json, folded } = merge as NonNullable<Item['merge']>;
    const run = runOf(this.#versionOf(entry));
    const added = { on: this.#versionOf(entry), steps: JSON.parse(json) as unknown[] };
    const changes = [...(this.#appended.get(entry) ?? []), added];
    const folds = folded === '' ? -1 : changes.findIndex(({ on }) => on === seen);
    const kept = changes.slice(Math.max(0, folds));
    const expiresAt = Math.max(entry.expiresAt ?? Infinity, written?.entry.expiresAt ?? Infinity);
    const next: Entry = {
      value: folds >= 0 ? JSON.parse(folded) : entry.value,
      steps: kept.flatMap(({ steps }) => steps),
      expiresAt: expiresAt === Infinity ? undefined : expiresAt,
      list: written?.entry.list,
    };
    this.#count(folds > 0 ? 'change appended with a fold' : 'change appended');
    this.#versions.set(next, versionOf(runAfter(run, weight, commit), commit));
    this.#appended.set(next, kept);
    return next;
  }

  /** Only the changes after those that a process has seen, if the entry still has them all. */
  #unseenPart(entry: Entry, seen: string): Entry {
    const changes = this.#appended.get(entry) ?? [];
    const first = changes.findIndex(({ on }) => on === seen);
    if (first < 0) return entry;
    return { ...entry, value: undefined, steps: changes.slice(first).flatMap(({ steps }) => steps) };
  }

  #versionOf(entry: Entry): string {
    if (!this.#versions.has(entry)) this.#versions.set(entry, `locked ${this.#unversioned++}`);
    return this.#versions.get(entry) ?? '';
  }
}
