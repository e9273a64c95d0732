import { setImmediate } from 'node:timers/promises';
import { AdminError } from '../engine/admin-error.ts';
import type { Cut } from '../engine/operations/prune.ts';
import type { Cell, SqlDatabase } from '../stores/sql.ts';
import type { Store } from '../stores/store.ts';
import { hashOfPage, linkAfter } from './chain.ts';
import { type Advance, eventsIn, lastSeq, readCut, readPages } from '../commit/log.ts';
import { createPosition, moving, type Position, readPosition, UNBUILT } from './position.ts';
import { emptyTables, projectAgain, removePruned } from './remove.ts';
import { Rows } from './rows.ts';

/** A transaction on SQLite keeps the guards out of the file, so it is short. */
const EVENTS_PER_WRITE = { postgres: 4000, sqlite: 1000 };
const PAGES_PER_YIELD = 8;

/** One shard's log, and the database that it is projected into. */
export interface Projection {
  db: SqlDatabase;
  shard: number;
  store: Store;
}

/** The log no longer ends as it did when it was projected. */
export class DivergedError extends AdminError {
  constructor(seq: number) {
    super(
      'conflict',
      `Page ${seq} of the audit is not what the ledger sealed: the store has lost or changed data, or is another store. Run pawl verify, and then pawl index --reseal to accept the audit as it is.`,
    );
  }
}

/** Projects the log as it now is, and gives its last page. Any number of processes may: one of them adds each batch. */
export async function project(
  projection: Projection,
  advance: Advance,
  signal?: AbortSignal,
): Promise<number> {
  const { db, shard, store } = projection;
  const last = await lastSeq(store);
  for (let first: number | undefined; ;) {
    signal?.throwIfAborted();
    const position = await readPosition(db, shard);
    const cut = await readCut(store);
    if (position === undefined) await createPosition(db, shard);
    else if (position.seq === UNBUILT) await emptyTables(db, position);
    else if (position.pruned < cut.generation) await removePruned(db, position, cut);
    else if (!(await endsAsSealed(store, position))) throw new DivergedError(position.seq);
    else if (position.seq >= last) return last;
    else {
      const stretch = { after: (first ??= position.seq), last };
      const isDone = await addPages(projection, position, cut, last, (count, seq) => {
        advance(count, seq, stretch);
        signal?.throwIfAborted();
      });
      if (isDone) return last;
    }
  }
}

async function endsAsSealed(store: Store, { seq, tip }: Position): Promise<boolean> {
  if (tip === '') return true;
  const [page] = await store.readLog({ after: seq - 1, before: seq + 1, limit: 1 });
  return page ? hashOfPage({ seq, events: eventsIn(page) }) === tip : (await readCut(store)).through >= seq;
}

/** False if another process got there first. Each batch is prepared while the one before is being written. */
async function addPages(
  projection: Projection,
  start: Position,
  cut: Cut,
  last: number,
  added: (count: number, seq: number) => void,
): Promise<boolean> {
  const { db, shard, store } = projection;
  const next = { ...start };
  let written = start;
  let rows = new Rows(shard, cut.before);
  let seals: Cell[][] = [];
  let writing = Promise.resolve(true);

  async function flush(): Promise<boolean> {
    const changes = [...rows.changes(), { into: 'seals', rows: seals, onConflict: 'do nothing' } as const];
    // A prune may have taken pages from under the reading.
    const [isAhead, { generation }] = await Promise.all([writing, readCut(store)]);
    if (!isAhead || generation !== cut.generation) return false;
    if (seals.length === 0) return true;
    added(rows.size, next.seq);
    writing = db.write(moving(written, next), changes);
    writing.catch(() => {});
    [written, rows, seals] = [{ ...next, round: written.round + 1 }, new Rows(shard, cut.before), []];
    return true;
  }

  const writeAll = async (): Promise<boolean> => (await flush()) && writing;

  try {
    for await (const pages of readPages(store, { after: start.seq, last })) {
      for (const stored of pages) {
        const page = { seq: stored.seq, events: eventsIn(stored) };
        for (const { type, at, pages: rewritten = [] } of page.events) {
          if (type === 'rewrite') {
            // The pages that it names may be among those that are still on their way to the tables.
            if (!(await writeAll())) return false;
            if (!(await projectAgain(projection, written, cut, rewritten))) return false;
          }
          next.latest = Math.max(next.latest, at);
          next.disorder = Math.max(next.disorder, next.latest - at);
        }
        next.tip = hashOfPage(page, rows.add(page));
        next.chain = linkAfter(next.chain, next.tip);
        next.seq = page.seq;
        seals.push([shard, next.seq, next.chain]);
        if (rows.size >= EVENTS_PER_WRITE[db.dialect] && !(await flush())) return false;
        // The write before needs turns of the event loop, or it would only begin when this batch is ready.
        if (seals.length % PAGES_PER_YIELD === 0) await setImmediate();
      }
    }
    return await writeAll();
  } finally {
    await writing.catch(() => {});
  }
}
