import type { Cut } from '../engine/operations/prune.ts';
import type { LedgerTable, SqlDatabase, Statement } from '../stores/sql.ts';
import type { Store } from '../stores/store.ts';
import { eventsIn } from '../commit/log.ts';
import { moving, type Position } from './position.ts';
import { chargeKey, Rows } from './rows.ts';
import { joined, raw, sql } from './sql.ts';
import { ANY_TERM, partOf } from './terms.ts';

const ROWS_PER_REMOVAL = 20_000;

/** Empties one shard's tables, for a rebuild. Its seals stay. */
export async function emptyTables(db: SqlDatabase, position: Position): Promise<void> {
  const end = Number.MAX_SAFE_INTEGER;
  for (const [table, column] of [
    ['events', 'seq'],
    ['charges', 'seq'],
    ['terms', 'part'],
  ] as const)
    if (!(await removeThrough(db, position, table, column, end))) return;
  await db.write(moving(position, { seq: 0, chain: '', tip: '', latest: 0, disorder: 0, pruned: 0 }), []);
}

/** Takes out what a prune has taken from the log. A ledger that had not got that far goes on from the cut. */
export async function removePruned(db: SqlDatabase, position: Position, cut: Cut): Promise<void> {
  const { through, before, chain = '', generation: pruned } = cut;
  for (const [table, column, last] of [
    ['events', 'seq', through],
    ['seals', 'seq', through],
    ['charges', 'at', before - 1],
    ['terms', 'part', partOf(through + 1) - 1],
  ] as const)
    if (!(await removeThrough(db, position, table, column, last))) return;
  await db.write(
    moving(position, position.seq < through ? { pruned, seq: through, chain, tip: '' } : { pruned }),
    [],
  );
}

/** Projects again the runs that hold pages which an erase has rewritten. False if another process has moved on. */
export async function projectAgain(
  { db, store }: { db: SqlDatabase; store: Store },
  position: Position,
  cut: Cut,
  rewritten: readonly number[],
): Promise<boolean> {
  const { shard } = position;
  for (const [part, seqs] of Map.groupBy(rewritten, partOf)) {
    const inPart = sql`shard = ${shard} and part = ${part}`;
    const found = await db.query<{ first: number; last: number }>(
      sql`select first_seq as first, last_seq as last from @terms where ${inPart} and term = ${ANY_TERM} order by last_seq`,
    );
    const runs = found.filter(({ first, last }) => seqs.some((seq) => seq >= first && seq <= last));
    if (runs.length === 0) continue;

    const changes = [];
    for (const { first, last } of runs) {
      const rows = new Rows(shard, cut.before);
      // Only a charge that stands is made again. A later page may have corrected or reopened another.
      const charged = await db.query<{ charge: string }>(
        sql`select seq || ' ' || at || ' ' || attempt as charge from @charges
          where shard = ${shard} and seq between ${first} and ${last}`,
      );
      const standing = new Set(charged.map(({ charge }) => charge));
      for (const page of await store.readLog({ after: first - 1, before: last + 1, limit: last - first + 1 }))
        rows.add(
          { seq: page.seq, events: eventsIn(page) },
          (event) => event.erased === true && standing.has(`${page.seq} ${chargeKey(event)}`),
        );
      changes.push(
        sql`delete from @events where shard = ${shard} and seq between ${first} and ${last}`,
        ...rows.changes(),
      );
    }
    const forget = sql`delete from @terms where ${inPart} and last_seq in (${joined(runs.map(({ last }) => last))})`;
    if (!(await db.write(moving(position), [forget, ...changes]))) return false;
  }
  return true;
}

/** Removes a shard's rows up to a value of an indexed column, in transactions of bounded size. */
async function removeThrough(
  db: SqlDatabase,
  position: Position,
  table: LedgerTable,
  name: string,
  last: number,
): Promise<boolean> {
  const column = raw(name);
  const upTo = (value: number): Statement =>
    sql`from ${raw(`@${table}`)} where shard = ${position.shard} and ${column} <= ${value}`;
  for (let isLast = false; !isLast;) {
    const [row] = await db.query<{ value: number }>(
      sql`select ${column} as value ${upTo(last)} order by ${column} limit 1 offset ${ROWS_PER_REMOVAL}`,
    );
    isLast = row === undefined;
    if (!(await db.write(moving(position), [sql`delete ${upTo(row?.value ?? last)}`]))) return false;
  }
  return true;
}
