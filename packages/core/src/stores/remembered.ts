import { LRUCache } from 'lru-cache';
import type { Item } from './proposal.ts';
import { HEADER_KEY } from './store.ts';
import type { Versioned } from './versioned.ts';

const MAX_BYTES = 16 * 1024 * 1024;
const MAX_ENTRIES = 50_000;
const BYTES_AN_ENTRY = 64;

/** A bounded memory of what a server holds. It may be wrong, since the server checks whatever is built on it. */
export class Remembered {
  readonly #entries = new LRUCache<string, Versioned>({
    maxSize: MAX_BYTES,
    // A least size bounds the count. The option `max` would too, but it sets aside room for all of them at once.
    sizeCalculation: ({ bytes }) => Math.max(bytes + BYTES_AN_ENTRY, Math.ceil(MAX_BYTES / MAX_ENTRIES)),
  });

  #life = '';

  /**
   * Names the server from one start or failover to the next. It may tell of a change that is not durable yet, and lose that
   * with its life. The run then goes on with other changes, and its version does not show it.
   */
  get life(): string {
    return this.#life;
  }

  enter(life: string): void {
    if (life !== this.#life) this.#entries.clear();
    this.#life = life;
  }

  get(key: string): Versioned | undefined {
    return this.#entries.get(key);
  }

  set(key: string, current: Versioned | undefined): void {
    // A loss of data, which rewrites the header, does the same to a run as the end of a life.
    if (key === HEADER_KEY && (this.get(key) ?? current)?.version !== current?.version) this.#entries.clear();
    this.#entries.set(key, current);
  }

  /** Remembers what a commit wrote. */
  keep(item: Item): void {
    if (item.action !== 'read') this.set(item.key, isFinished(item) ? undefined : item.written);
  }
}

/** A record that leaves its listing is seldom read again, and would crowd out the entries that are. */
function isFinished({ expected, written, merge }: Item): boolean {
  return expected?.entry.list !== undefined && written?.entry.list === undefined && merge === undefined;
}
