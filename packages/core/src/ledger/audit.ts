import { performance } from 'node:perf_hooks';
import { shownEvent } from '../engine/audit-hashes.ts';
import type { AuditEvent } from '../engine/events.ts';
import { AdminError } from '../engine/admin-error.ts';
import { wholeNumber } from '../engine/admin-input.ts';
import type { Ledger } from './ledger.ts';
import { END, lastSeq } from '../commit/log.ts';
import { type Place, search, type Step } from './search.ts';
import { type AuditFilter, sieveFor } from './sieve.ts';

export const MAX_PAGE_EVENTS = 10_000;

/** Which page of the audit to read. */
export interface AuditQuery extends AuditFilter {
  /** About how long to search before giving what has been found. The default is 500. */
  timeoutMs?: number | undefined;
}

/** A page of the audit. It can be short, or empty, and still have more after it. */
export interface AuditPage {
  events: AuditEvent[];
  /** Where to go on. At the end it is where new events will appear. */
  cursor: string;
  more: boolean;
}

/** One shard's search, with the matches that it has found and not given yet. */
interface ShardSearch extends Step {
  steps: AsyncGenerator<Step, void>;
  hasEnded: boolean;
}

/** The matches of every shard, in order of time. */
class Search {
  readonly #shards: ShardSearch[];
  readonly #sign: number;

  constructor(ledger: Ledger, filter: AuditFilter) {
    const { shards } = ledger;
    const { cursor, reverse = false } = filter;
    const sieve = sieveFor(filter);
    const places = cursor === undefined ? [] : placesIn(cursor, shards.all.length);
    this.#sign = reverse ? -1 : 1;
    this.#shards = shards.all.map((shard) => {
      const reached = places[shard.index] ?? [reverse ? END : 1, 0];
      return { steps: search(ledger, shard, sieve, reverse, reached), hits: [], reached, hasEnded: false };
    });
  }

  get cursor(): string {
    return cursorAt(this.#shards.map(({ hits, reached }) => hits.at(-1)?.place ?? reached));
  }

  /** Whether every shard knows what comes next: a match, or the end. */
  get isReady(): boolean {
    return this.#shards.every(({ hits, hasEnded }) => hasEnded || hits.length > 0);
  }

  get hasEnded(): boolean {
    return this.#shards.every(({ hasEnded }) => hasEnded);
  }

  /** Searches one step further in each shard that has no match at hand. */
  async fill(): Promise<void> {
    const fill = async (shard: ShardSearch): Promise<void> => {
      const { value } = await shard.steps.next();
      Object.assign(shard, value ? { ...value, hits: value.hits.reverse() } : { hasEnded: true });
    };
    await Promise.all(this.#shards.filter(({ hits }) => hits.length === 0).map(fill));
  }

  /** The next match, if every shard knows its own. */
  take(): AuditEvent | undefined {
    const orderOf = ({ hits }: ShardSearch): number => {
      const at = hits.at(-1)?.event.at;
      return at === undefined ? Infinity : this.#sign * at;
    };
    const first = this.#shards.reduce((best, shard) => (orderOf(shard) < orderOf(best) ? shard : best));
    const event = this.isReady ? first.hits.pop()?.event : undefined;
    return event && shownEvent(event);
  }
}

export async function* audit(ledger: Ledger, filter: AuditFilter = {}): AsyncGenerator<AuditEvent> {
  const found = new Search(ledger, filter);
  for (let left = filter.limit ?? Infinity; left > 0 && !found.hasEnded;) {
    const event = found.take();
    if (event === undefined) await found.fill();
    else {
      left--;
      yield event;
    }
  }
}

export async function auditPage(ledger: Ledger, query: AuditQuery = {}): Promise<AuditPage> {
  const limit = wholeNumber('limit', query.limit ?? 100, 1, MAX_PAGE_EVENTS);
  const deadline = performance.now() + wholeNumber('timeoutMs', query.timeoutMs ?? 500, 0);
  const found = new Search(ledger, query);
  const start = found.cursor;
  const events: AuditEvent[] = [];
  // However little time there is, a page gets somewhere.
  while (!found.isReady && (performance.now() < deadline || found.cursor === start)) {
    await found.fill();
    for (let event; events.length < limit && (event = found.take());) events.push(event);
  }
  return { events, cursor: found.cursor, more: !found.hasEnded };
}

export async function auditEnd({ shards }: Ledger): Promise<string> {
  return cursorAt(
    await Promise.all(shards.all.map(async ({ store }): Promise<Place> => [(await lastSeq(store)) + 1, 0])),
  );
}

export function cursorAt(places: readonly Place[]): string {
  return places.map((place) => place.join('.')).join('_');
}

export function placesIn(cursor: string, shards: number): Place[] {
  const places = String(cursor)
    .split('_')
    .map((place) => place.split('.').map(Number));
  const isPlace = (place: number[]): boolean =>
    place.length === 2 && place.every((part) => Number.isInteger(part) && part >= 0 && part <= END);
  if (places.length !== shards || !places.every(isPlace))
    throw new AdminError('invalid_input', 'That cursor did not come from this audit.');
  return places as unknown as Place[];
}
