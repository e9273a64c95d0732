import { LRUCache } from 'lru-cache';
import { type Header, HEADER_KEY } from '../engine/header.ts';
import { type Mark, shortfall } from '../engine/losses.ts';
import { recordLoss, spreadLoss } from '../engine/operations/loss.ts';
import {
  type Commit,
  type Decide,
  type Entry,
  FORMAT,
  type Store,
  StoreSetupError,
} from '../stores/store.ts';
import { hashOf } from '../values/hash.ts';
import { within } from '../values/waiting.ts';
import { type BatchHints, Committer, type CommitterOptions } from './committer.ts';
import { StoreUnavailableError } from './errors.ts';
import { Migration } from './migrate.ts';
import { type Visit, Witness } from './witness.ts';

const NOTHING = { writes: new Map(), events: [] } as const;

/** A store that is full still takes an admin's commits, if it can. */
export type Role = 'guard' | 'admin';

export interface CheckOptions extends CommitterOptions {
  role: Role;
  /** The checks of all the store's shards, this one among them. */
  siblings: readonly StoreChecks[];
  /** Called when the process takes a store that has lost data as it now stands. */
  onAccepted: () => void;
}

/** A store may decide on entries that it has not checked yet, so what is wrong is answered and not thrown. */
type Checked<T> = { fault: 'format' | 'loss' } | { fault?: never; result: T; confirm?: () => void };

/** Keeps a process from deciding on a store that is in another format, or has lost what the process knew. */
export class StoreChecks {
  readonly #store: Store;
  readonly #options: CheckOptions;
  readonly #unchecked: Committer;
  readonly #witness = new Witness();
  /** Hashes of the reads that a mark vouches for. */
  readonly #vouched = new LRUCache<string, true>({ max: 1000 });
  /** The loss that this process has last recorded. */
  #lossId = '';
  #isMet = false;
  #isReady = false;
  #migrating: Promise<unknown> | undefined;
  #testifying: Promise<void> | undefined;

  constructor(store: Store, options: CheckOptions) {
    this.#store = store;
    this.#options = options;
    this.#unchecked = new Committer(store, options);
  }

  /** The store as guards and admins use it. */
  wrap(): Store {
    if (this.#store.durability === 'none') return this.#store;
    const urgent = this.#options.role === 'admin';
    return {
      ...this.#store,
      withLock: (keys, decide, hints) => this.#withLock(keys, decide, urgent ? { ...hints, urgent } : hints),
      entries: (list) => this.#entries(list),
      readLog: (range) => this.#use((store) => store.readLog(range)),
      replaceLog: (pages) => this.#use((store) => store.replaceLog(pages)),
      trimLog: (seq) => this.#use((store) => store.trimLog(seq)),
    };
  }

  async #withLock<T>(keys: readonly string[], decide: Decide<T>, hints: BatchHints = {}): Promise<T> {
    if (!this.#isMet)
      return (await Promise.all([this.#meetOthers(), this.#withLock(keys, decide, hints)]))[1];
    for (;;) {
      const visit = this.#witness.begin();
      let checked: Checked<T>;
      try {
        const locked = [...keys, ...visit.keys];
        if (!keys.includes(HEADER_KEY)) locked.push(HEADER_KEY);
        checked = await this.#store.withLock(
          locked,
          (entries, now) => this.#check(visit, hints.informs ? keys : [], decide, entries, now),
          hints,
        );
      } finally {
        this.#witness.end(visit);
      }
      this.#isReady = checked.fault !== 'format';
      if (checked.fault === undefined) {
        checked.confirm?.();
        return checked.result;
      }
      if (checked.fault === 'format') await this.#migrate();
      else await (this.#testifying ??= this.#testify().finally(() => (this.#testifying = undefined)));
    }
  }

  #check<T>(
    visit: Visit,
    told: readonly string[],
    decide: Decide<T>,
    entries: ReadonlyMap<string, Entry>,
    now: number,
  ): Commit<Checked<T>> {
    const header = entries.get(HEADER_KEY)?.value as Header | undefined;
    if (header?.format !== FORMAT) return { ...NOTHING, result: { fault: 'format' } };
    const isShort =
      visit.reached && shortfall(visit.reached, { header, now, valueOf: (key) => entries.get(key)?.value });
    if (isShort && !header.stop?.losses.includes(this.#lossId))
      return { ...NOTHING, result: { fault: 'loss' } };

    const { writes, changes, events, result } = decide(entries, now);
    // The process keeps what it knew while calls are stopped, so that it can go on if the data comes back.
    if (isShort) return { writes, changes, events, result: { result } };

    const isRead = writes.size === 0 && events.length === 0;
    // A process that has never written may have no right to.
    const news = isRead && visit.reached?.marks.length ? this.#newsIn(told, entries) : undefined;
    const mark = isRead && news === undefined ? undefined : this.#witness.markFor(visit, now);
    const confirm = (): void => {
      this.#witness.confirm(visit, header, now, mark, events);
      if (news) this.#vouched.set(news, true);
    };
    return { writes: withMark(writes, mark), changes, events, result: { result, confirm } };
  }

  /** A hash of the entries that a caller is told about, unless a mark vouches for them. */
  #newsIn(keys: readonly string[], entries: ReadonlyMap<string, Entry>): string | undefined {
    const found = keys.filter((key) => entries.has(key));
    const hash =
      found.length === 0 ? undefined : hashOf(JSON.stringify(found.map((key) => [key, entries.get(key)])));
    return hash && this.#vouched.get(hash) ? undefined : hash;
  }

  /** Learns the identity of every shard at once, so that one which is wiped before its first use here is noticed too. */
  async #meetOthers(): Promise<void> {
    const all = this.#options.siblings;
    for (const one of all) one.#isMet = true;
    await Promise.allSettled(all.filter((one) => one !== this).map((one) => one.#ready()));
  }

  async #migrate(): Promise<void> {
    this.#migrating ??= new Migration(this.#store).run().finally(() => (this.#migrating = undefined));
    // This gives up just before the caller would, so that the caller learns why. The work goes on.
    if (
      !(await within(
        this.#options.timeoutMs * 0.9,
        this.#migrating.then(() => true),
      ))
    )
      throw new StoreSetupError('The store is still being set up or upgraded. Try again soon.');
  }

  async #testify(): Promise<void> {
    const testimony = this.#witness.testify(this.#store.durability === 'relaxed');
    const recorded = testimony && (await this.#unchecked.submit(recordLoss(testimony)));
    if (!recorded) return;
    const { loss, isNew, stop } = recorded;
    if (isNew) this.#options.onError(new StoreSetupError(loss.message));
    if (stop)
      await Promise.allSettled(
        this.#options.siblings.map((one) => one.#unchecked.submit(spreadLoss(loss, stop))),
      );
    else {
      this.#witness.forget();
      this.#options.onAccepted();
    }
    this.#lossId = loss.id;
    this.#vouched.clear();
  }

  async *#entries(list: string | undefined): AsyncIterable<[string, Entry][]> {
    try {
      yield* (await this.#ready()).entries(list);
    } catch (error) {
      unavailable(error);
    }
  }

  #use<T>(work: (store: Store) => Promise<T>): Promise<T> {
    return this.#ready().then(work).catch(unavailable);
  }

  async #ready(): Promise<Store> {
    const check = (): Promise<boolean> => this.#withLock([], () => ({ ...NOTHING, result: true }));
    if (this.#isReady || (await within(this.#options.timeoutMs, check()))) return this.#store;
    throw new StoreUnavailableError('store_unavailable', false);
  }
}

/** A client's own error may name an address or a user, and is nothing that a caller can test for. */
function unavailable(error: unknown): never {
  const isNamed = error instanceof StoreSetupError || error instanceof StoreUnavailableError;
  throw isNamed ? error : new StoreUnavailableError('store_unavailable', true, error);
}

function withMark(writes: Commit<unknown>['writes'], mark: Mark | undefined): Commit<unknown>['writes'] {
  return mark ? new Map(writes).set(mark.key, { value: mark.count, expiresAt: mark.expiresAt }) : writes;
}
