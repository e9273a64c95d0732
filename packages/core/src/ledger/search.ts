import type { Shard } from '../commit/shards.ts';
import type { AuditEvent } from '../engine/events.ts';
import { LedgerDeniedError } from '../stores/sql.ts';
import type { LogPage, Store } from '../stores/store.ts';
import type { Ledger } from './ledger.ts';
import { END, eventsIn, readPages, type Stretch } from '../commit/log.ts';
import { pagesBetween, runsWith } from './narrow.ts';
import { readPosition } from './position.ts';
import type { Sieve } from './sieve.ts';

const READS_AT_ONCE = 8;
const MAX_PAGES_PER_READ = 64;

/** A place between two events: after the first `count` events of the page `seq`. */
export type Place = readonly [seq: number, count: number];

/** Some matches, each with the place from which a search finds it first, and how far the log has been searched. */
export interface Step {
  hits: { event: AuditEvent; place: Place }[];
  reached: Place;
}

/**
 * Finds one shard's matching events, from a place and in one direction. They are read from the log itself: the
 * index says where to look as far as it has got, and the rest is scanned. So a search writes nothing.
 */
export async function* search(
  ledger: Ledger,
  shard: Shard,
  sieve: Sieve,
  reverse: boolean,
  [seq, count]: Place,
): AsyncGenerator<Step, void> {
  const ahead = reverse
    ? { after: 0, last: count > 0 ? seq : seq - 1 }
    : { after: Math.max(0, seq - 1), last: END };
  for await (const [pages, covered] of candidates(ledger, shard, sieve, reverse, ahead)) {
    const hits = pages.flatMap((page) => {
      const inPage = eventsIn(page).flatMap((event, index) => {
        const isAhead = page.seq !== seq || (reverse ? index < count : index >= count);
        const place: Place = [page.seq, reverse ? index + 1 : index];
        return isAhead && sieve.matches(event) ? { event, place } : [];
      });
      return reverse ? inPage.reverse() : inPage;
    });
    yield { hits, reached: [(reverse ? covered.after : covered.last) + 1, 0] };
  }
}

/** Every match in one shard, oldest first. */
export async function findAll(ledger: Ledger, shard: Shard, sieve: Sieve): Promise<AuditEvent[]> {
  const events: AuditEvent[] = [];
  for await (const { hits } of search(ledger, shard, sieve, false, [1, 0]))
    for (const { event } of hits) events.push(event);
  return events;
}

type Candidates = AsyncGenerator<[pages: LogPage[], covered: Stretch], void>;

async function* candidates(
  ledger: Ledger,
  shard: Shard,
  sieve: Sieve,
  reverse: boolean,
  ahead: Stretch,
): Candidates {
  const { index, store } = shard;
  const { needs, since, until } = sieve;
  await ledger.requireWhole(store);
  const db = needs.length > 0 || since > -Infinity || until < Infinity ? ledger.existing : undefined;
  const position = await (db && readPosition(db, index).catch(unlessDenied));
  if (db === undefined || position === undefined || position.seq <= ahead.after)
    return yield* scan(store, ahead, reverse);

  const rest = { after: position.seq, last: ahead.last };
  if (reverse) yield* scan(store, rest, reverse);
  const inTime = await pagesBetween(db, position, since, until);
  const indexed = {
    after: Math.max(ahead.after, inTime.after),
    last: Math.min(ahead.last, inTime.last, position.seq),
  };
  if (needs.length === 0 || indexed.after >= indexed.last) yield* scan(store, indexed, reverse);
  else
    for await (const { runs, covered } of runsWith(db, index, needs, indexed, reverse)) {
      yield* readRuns(store, runs, reverse);
      yield [[], covered];
    }
  if (!reverse) {
    yield [[], { after: ahead.after, last: position.seq }];
    yield* scan(store, rest, reverse);
  }
}

async function* scan(store: Store, stretch: Stretch, reverse: boolean): Candidates {
  for await (const pages of readPages(store, stretch, reverse)) {
    const { seq } = pages.at(-1) as LogPage;
    yield [pages, { after: seq - 1, last: seq }];
  }
}

/** Reads several runs at once, and neighbours as one. */
async function* readRuns(store: Store, runs: readonly Stretch[], reverse: boolean): Candidates {
  const reads: Stretch[] = [];
  for (const run of runs) {
    const earlier = reads.at(-1);
    const both = earlier && {
      after: Math.min(earlier.after, run.after),
      last: Math.max(earlier.last, run.last),
    };
    const touches = earlier && (earlier.last === run.after || earlier.after === run.last);
    if (both && touches && both.last - both.after <= Math.min(MAX_PAGES_PER_READ, reads.length))
      reads.splice(-1, 1, both);
    else reads.push(run);
  }
  while (reads.length > 0) {
    const some = reads.splice(0, READS_AT_ONCE);
    const pages = await Promise.all(
      some.map(({ after, last }) => store.readLog({ after, before: last + 1, reverse, limit: last - after })),
    );
    yield [pages.flat(), some.at(-1) as Stretch];
  }
}

function unlessDenied(error: unknown): undefined {
  if (!(error instanceof LedgerDeniedError)) throw error;
}
