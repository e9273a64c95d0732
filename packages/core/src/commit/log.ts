import { setImmediate } from 'node:timers/promises';
import type { Cursor } from '../engine/cursor.ts';
import type { AuditEvent } from '../engine/events.ts';
import { LISTS } from '../engine/keys.ts';
import { type Cut, CUT_KEY, UNCUT } from '../engine/operations/prune.ts';
import { eventsInText } from '../stores/compact/page.ts';
import type { LogPage, Store } from '../stores/store.ts';

const BYTES_PER_READ = 1024 * 1024;
const FIRST_READ_PAGES = 64;
const MAX_READ_PAGES = 2000;
const PAGES_PER_TRIM = 500;

/** A place after every page that will ever be written. */
export const END: number = Number.MAX_SAFE_INTEGER - 1;

/** The pages after `after`, up to and including `last`. */
export interface Stretch {
  after: number;
  last: number;
}

/** How far some long work has come. */
export interface Progress {
  /** How many events it has read. */
  events: number;
  /** From 0 to 1. */
  fraction: number;
}

/** The option of work that reads much of the audit. */
export interface Watched {
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** Reads a stretch of the log, about a megabyte at a time. */
export async function* readPages(
  store: Store,
  { after, last }: Stretch,
  reverse: boolean = false,
): AsyncGenerator<LogPage[], void> {
  const range = { after, before: last + 1, reverse, limit: FIRST_READ_PAGES };
  while (range.after + 1 < range.before) {
    const pages = await store.readLog({ ...range });
    if (pages.length > 0) yield pages;
    if (pages.length < range.limit) return;
    range[reverse ? 'before' : 'after'] = pages.at(-1)?.seq ?? 0;
    const bytes = pages.reduce((sum, { json }) => sum + json.length, 1);
    range.limit = Math.min(
      Math.ceil((pages.length * BYTES_PER_READ) / bytes),
      pages.length * 4,
      MAX_READ_PAGES,
    );
    // A store in this process answers at once, and a guard beside it needs its turn.
    await setImmediate();
  }
}

/** The events of a page. */
export function eventsIn({ json }: LogPage): AuditEvent[] {
  return eventsInText(json) as AuditEvent[];
}

/** The number of the newest page, or 0. Every commit that has been answered is at or before it. */
export async function lastSeq(store: Store): Promise<number> {
  return (await store.readLog({ reverse: true, limit: 1 }))[0]?.seq ?? 0;
}

/** Where a log begins. Reading that takes no lock. */
export async function readCut(store: Store): Promise<Cut> {
  for await (const [first] of store.entries(CUT_KEY)) if (first) return first[1].value as Cut;
  return UNCUT;
}

/** The cursors of the sinks that are fed from a log. */
export async function cursorsIn(store: Store): Promise<Cursor[]> {
  const pages = await Array.fromAsync(store.entries(LISTS.cursors));
  return pages.flat().map(([, { value }]) => value as Cursor);
}

/** Removes the pages up to and including `last`, a few at a time, so that no statement holds up the guard's commits. */
export async function trimPages(store: Store, last: number): Promise<void> {
  const [oldest] = await store.readLog({ limit: 1 });
  for (let seq = (oldest?.seq ?? Infinity) - 1; seq < last;)
    await store.trimLog((seq = Math.min(seq + PAGES_PER_TRIM, last)));
}

/** Reports one shard's way through a stretch: `count` more events, up to the page `seq`. */
export type Advance = (count: number, seq: number, stretch: Stretch) => void;

/** Turns the advances of shards that are read one after another into one progress. */
export function progressOver(shards: number, { onProgress }: Watched): (shard: number) => Advance {
  let events = 0;
  return (shard) =>
    (count, seq, { after, last }) => {
      events += count;
      onProgress?.({ events, fraction: (shard + Math.min(1, (seq - after) / (last - after))) / shards });
    };
}
