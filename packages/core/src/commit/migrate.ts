import { randomUUID } from 'node:crypto';
import { type Header, HEADER_KEY } from '../engine/header.ts';
import type { EntryStep, HistoryStep, LogStep, Step } from '../engine/migration/step.ts';
import { STEPS } from '../engine/migration/steps.ts';
import { read } from '../engine/operations/read.ts';
import type { Operation } from '../engine/txn.ts';
import { pageText } from '../stores/compact/page.ts';
import {
  type Entry,
  FORMAT,
  type LogPage,
  newerFormat,
  type ShardedStore,
  type Store,
} from '../stores/store.ts';
import { Committer } from './committer.ts';
import { eventsIn } from './log.ts';

const TIMEOUT_MS = 60_000;
const PAGES_AT_ONCE = 200;

/** A store of format 1 that has been used has a page in its log, or one of these. */
const UNLOGGED_KEYS = ['controls', 'pruned'];

/** Another process has finished the step that this one is on. */
class Overtaken extends Error {}

/**
 * Makes a new store ready, or brings what an earlier release stored up to date, as the first call would. It is
 * safe to interrupt, and to run from many processes at once.
 */
export async function migrateStore(store: Store | ShardedStore): Promise<void> {
  await Promise.all(('shards' in store ? store.shards : [store]).map((one) => new Migration(one).run()));
}

/** One process's way through the steps. The store's header says how far anyone has come. */
export class Migration {
  readonly #store: Store;
  readonly #steps: readonly Step[];
  readonly #committer: Committer;

  constructor(store: Store, steps: readonly Step[] = STEPS) {
    this.#store = store;
    this.#steps = steps;
    this.#committer = new Committer(store, { timeoutMs: TIMEOUT_MS, onError() {} });
  }

  async run(): Promise<void> {
    for (let header = await this.#begin(); header.format !== FORMAT; header = await this.#begin()) {
      if (header.format > FORMAT) throw newerFormat(header.format, FORMAT);
      const { steps: index = 0, seq = 0 } = header.progress ?? {};
      const step = this.#steps[index];
      try {
        if (step && 'from' in step) await this.#convertEntries(index, step);
        else if (step && 'follow' in step) await this.#followLog(index, step);
        else if (step) await this.#convertLog(index, step, seq);
        await this.#note(index, step ? { progress: { steps: index + 1, seq: 0 } } : { format: FORMAT });
      } catch (error) {
        if (!(error instanceof Overtaken)) throw error;
      }
    }
  }

  /** Gives the header. A store that has none is either new or of format 1. */
  async #begin(): Promise<Header> {
    const id = randomUUID();
    const isLogged = (await this.#store.readLog({ limit: 1 })).length > 0;
    return this.#committer.submit({
      keys: [HEADER_KEY, ...UNLOGGED_KEYS],
      repeatable: true,
      apply(txn) {
        const isUsed = isLogged || UNLOGGED_KEYS.some((key) => txn.entry(key));
        if (!txn.entry(HEADER_KEY)) txn.put(HEADER_KEY, { id, format: isUsed ? 1 : FORMAT });
        return txn.get(HEADER_KEY) as Header;
      },
    });
  }

  async #convertEntries(index: number, step: EntryStep): Promise<void> {
    const convert = async ([key, entry]: [string, Entry]): Promise<void> => {
      for (const operation of step.convert(key, entry)) await this.#during(index, operation);
    };
    for await (const page of this.#entriesOf(step)) await Promise.all(page.map(convert));
  }

  async *#entriesOf({ from }: EntryStep): AsyncIterable<[string, Entry][]> {
    if (from === 'all') return yield* this.#store.entries();
    if ('list' in from) return yield* this.#store.entries(from.list);
    const { key } = from;
    const entry = await this.#committer.submit({ ...read(key), apply: (txn) => txn.entry(key) });
    if (entry) yield [[key, entry]];
  }

  async #followLog(index: number, step: HistoryStep): Promise<void> {
    const wanted = new Map<string, Entry>();
    for await (const page of this.#store.entries(step.list))
      for (const [key, entry] of page) if (step.wants(key)) wanted.set(key, entry);
    if (wanted.size === 0) return;
    const seen = new Set<string>();
    const commitOnce = async (operation: Operation<unknown>): Promise<void> => {
      const name = operation.keys.join();
      if (seen.has(name)) return;
      seen.add(name);
      await this.#during(index, operation);
    };
    for (let after: number | undefined = 0; after !== undefined;) {
      const pages: LogPage[] = await this.#store.readLog({ after, limit: PAGES_AT_ONCE });
      const events = pages.flatMap(eventsIn);
      const operations = events.flatMap((event) => [...step.follow(event, wanted)]);
      await Promise.all(operations.map(commitOnce));
      after = pages.at(-1)?.seq;
    }
  }

  async #convertLog(index: number, step: LogStep, from: number): Promise<void> {
    for (let after = from; ;) {
      const pages = await this.#store.readLog({ after, limit: PAGES_AT_ONCE });
      // What lies before these pages is done. This also stops a process that has been overtaken.
      await this.#note(index, { progress: { steps: index, seq: after } });
      if (pages.length === 0) return;
      const changed = pages.flatMap((page) => {
        const events = step.convertPage(eventsIn(page));
        return events ? { seq: page.seq, json: pageText(events) } : [];
      });
      if (changed.length > 0) await this.#store.replaceLog(changed);
      after = pages.at(-1)?.seq ?? after;
    }
  }

  #note(index: number, change: Partial<Header>): Promise<unknown> {
    return this.#during(index, {
      keys: [],
      apply: (txn) => txn.put(HEADER_KEY, { ...txn.get<Header>(HEADER_KEY), progress: undefined, ...change }),
    });
  }

  /** Commits only while the store is at this step, so that a slow process cannot undo later work. */
  #during(index: number, operation: Operation<unknown>): Promise<unknown> {
    return this.#committer.submit({
      keys: [HEADER_KEY, ...operation.keys],
      repeatable: true,
      bytes: operation.bytes ?? 0,
      apply(txn) {
        const header = txn.get<Header>(HEADER_KEY);
        if (header?.format !== 1 || (header.progress?.steps ?? 0) !== index) throw new Overtaken();
        return operation.apply(txn);
      },
    });
  }
}
