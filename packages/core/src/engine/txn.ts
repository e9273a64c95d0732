import type { Change, Commit, Entry } from '../stores/store.ts';
import { DAY_MS } from '../values/duration.ts';
import type { AuditEvent } from './events.ts';
import { type Header, HEADER_KEY, type Stop } from './header.ts';
import { SharedState } from './shared-state.ts';

const UNREAD: Change = new SharedState(undefined, () => {});

/** State that is costly to read and write, so that the calls of one commit share a working copy. */
export interface Draft {
  /** Writes the working copy, if it changed. */
  flush(): void;
}

/** An operation's answer when it needs more keys locked. It must have changed nothing yet. */
export class NeedKeys {
  readonly keys: readonly string[];

  constructor(keys: readonly string[]) {
    this.keys = keys;
  }
}

/** Ends an operation that finds, part of the way through, that it needs another key. It is applied afresh with that key. */
export class LateKey extends Error {
  readonly need: NeedKeys;

  constructor(key: string) {
    super(`The key ${key} is not locked.`);
    this.need = new NeedKeys([key]);
  }
}

/** One step of the engine: a pure function of the state under its keys and the time. */
export interface Operation<T> {
  /** The keys that it may read or write. */
  readonly keys: readonly string[];
  /** Whether applying it again, after a commit whose reply was lost, is harmless. */
  readonly repeatable?: boolean;
  /** Whether a caller may act on its answer though it writes nothing. The process then notices a loss of what it read. */
  readonly informs?: boolean;
  /** About how many bytes it writes, when that may be many. */
  readonly bytes?: number;
  apply(txn: Txn): T | NeedKeys;
}

/** The state that one commit sees, and the changes that its operations have made so far. */
export class Txn {
  readonly now: number;
  readonly events: AuditEvent[] = [];
  readonly #locked: ReadonlySet<string>;
  readonly #entries: ReadonlyMap<string, Entry>;
  readonly #writes = new Map<string, Entry | undefined>();
  readonly #drafts = new Map<string, Draft>();
  readonly #shared = new Map<string, SharedState>();
  /** The keys that have to be exactly as they were read when the commit lands. */
  readonly #exact = new Set<string>();

  constructor(locked: ReadonlySet<string>, entries: ReadonlyMap<string, Entry>, now: number) {
    this.#locked = locked;
    this.#entries = entries;
    this.now = now;
  }

  /** Why no call may be admitted, after a loss of data. Every commit is given the header that says so. */
  get stop(): Stop | undefined {
    return (this.#entries.get(HEADER_KEY)?.value as Header | undefined)?.stop;
  }

  /** What an operation returns if any of `keys` is not locked. */
  lacks(keys: readonly string[]): NeedKeys | undefined {
    return keys.every((key) => this.#locked.has(key)) ? undefined : new NeedKeys(keys);
  }

  /** Reads a key, which nobody else may then change before the commit lands. */
  entry(key: string): Entry | undefined {
    this.#exact.add(key);
    return this.#current(key);
  }

  get<T>(key: string): T | undefined {
    return this.entry(key)?.value as T | undefined;
  }

  /** Reads a key that is seldom needed, and so is not among an operation's keys. */
  getLate<T>(key: string): T | undefined {
    if (!this.#locked.has(key)) throw new LateKey(key);
    return this.get(key);
  }

  put(key: string, value: unknown, expiresAt?: number, list?: string): void {
    this.#replace(key, { value, expiresAt, list });
  }

  delete(key: string): void {
    if (this.entry(key) !== undefined) this.#replace(key, undefined);
    this.#drafts.delete(key);
  }

  /** Writes a key back as it is, even if absent. What was read may not be durable yet, and a write is answered only once it is. */
  confirm(key: string): void {
    this.#replace(key, this.#current(key));
  }

  /** Reads and changes a key that other processes may be changing too. */
  shared<Value, Step = never>(key: string): SharedState<Value, Step> {
    let shared = this.#shared.get(key);
    if (shared === undefined) {
      shared = new SharedState(this.#current(key), (entry) => this.#writes.set(key, entry));
      this.#shared.set(key, shared);
    }
    return shared as SharedState<Value, Step>;
  }

  /** An expiry at least `ms` away. It falls on a day's end, so that most writes leave it, and its index, alone. */
  keepFor(ms: number): number {
    const step = ms >= DAY_MS ? DAY_MS : 1;
    return Math.ceil((this.now + ms) / step) * step;
  }

  draft<D extends Draft>(key: string, Kind: new (txn: Txn, key: string) => D): D {
    let draft = this.#drafts.get(key) as D | undefined;
    if (draft === undefined) this.#drafts.set(key, (draft = new Kind(this, key)));
    return draft;
  }

  commit<T>(result: T): Commit<T> {
    for (const draft of this.#drafts.values()) draft.flush();
    const changes = new Map<string, Change>();
    for (const key of this.#entries.keys()) {
      if (this.#locked.has(key) && !this.#exact.has(key)) changes.set(key, this.#shared.get(key) ?? UNREAD);
    }
    return { writes: this.#writes, changes, events: this.events, result };
  }

  #current(key: string): Entry | undefined {
    this.#assertLocked(key);
    return this.#writes.has(key) ? this.#writes.get(key) : this.#entries.get(key);
  }

  #replace(key: string, entry: Entry | undefined): void {
    this.#assertLocked(key);
    this.#exact.add(key);
    this.#shared.delete(key);
    this.#writes.set(key, entry);
  }

  #assertLocked(key: string): void {
    if (!this.#locked.has(key)) throw new Error(`The key ${key} is not locked.`);
  }
}
