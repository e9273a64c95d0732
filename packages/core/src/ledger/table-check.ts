import { END, eventsIn, readPages } from '../commit/log.ts';
import type { Shard } from '../commit/shards.ts';
import { REWRITING_KEY } from '../engine/operations/erase.ts';
import type { Cut } from '../engine/operations/prune.ts';
import { read } from '../engine/operations/read.ts';
import { type Cell, type SqlDatabase, TABLES } from '../stores/sql.ts';
import type { Tampering } from './chain-check.ts';
import type { Ledger } from './ledger.ts';
import { readPosition } from './position.ts';
import { chargeKey, isCorrection, Rows } from './rows.ts';
import { joined, raw, sql } from './sql.ts';

/** More than live traffic can explain. It bounds the memory that an emptied table takes. */
const MAX_SUSPECTS = 100_000;

/** What a cell is compared by, for the types that each database spells in its own way. */
const FORMS: Record<string, (cell: Cell) => Cell> = {
  jsonb: inOrder,
  float8: (cell) => Math.fround(Number(cell)),
};

type Table = 'events' | 'charges';

/** A row that the table or the log has, and the other lacks. */
interface Suspect {
  page: number;
  charge?: string | undefined;
}

/** Holds the rows behind the views `events` and `charges` to one shard's log. */
export async function checkTables(ledger: Ledger, shard: Shard, cut: Cut): Promise<Tampering | undefined> {
  const db = ledger.lasting;
  if (db === undefined || (await firstFault(db, shard, cut)) === undefined) return undefined;
  // A rebuild may have been emptying the tables. This finishes it.
  await ledger.catchUp(db, {}).catch(ledger.shards.onError);
  const page = await firstFault(db, shard, cut);
  return page === undefined ? undefined : { shard: shard.index, page, how: 'tables' };
}

async function firstFault(
  db: SqlDatabase,
  { index: shard, store, committer }: Shard,
  cut: Cut,
): Promise<number | undefined> {
  const position = await readPosition(db, shard);
  if (position === undefined || position.pruned < cut.generation) return undefined;
  let suspects = await strays(db, shard, cut);

  // Newest first, so that a charge's corrections are known before it is met.
  const corrected = new Set<string>();
  let last = position.seq;
  for await (const pages of readPages(store, { after: cut.through, last }, true)) {
    const rows = new Rows(shard, cut.before);
    const ordered = pages.toReversed().map((page) => ({ seq: page.seq, events: eventsIn(page) }));
    for (const page of ordered) rows.add(page);
    const charges = [...rows.charges].flatMap(([key, cells]) => (corrected.has(key) ? [] : cells));
    for (const event of ordered.flatMap(({ events }) => events))
      if (isCorrection(event)) corrected.add(chargeKey(event));
    const first = ordered[0]?.seq ?? 0;
    suspects = suspects.concat(
      await differing(db, 'events', rows.events, [shard, first, last]),
      await differing(db, 'charges', charges, [shard, first, last]),
    );
    last = first - 1;
    if (suspects.length > MAX_SUSPECTS) break;
  }

  // Meanwhile, an erase may have rewritten pages, and a correction may have replaced rows.
  const rewritten = new Set((await committer.submit(read<number[]>(REWRITING_KEY))).value);
  const replaced = new Set<string | undefined>();
  for await (const pages of readPages(store, { after: Math.max(0, position.seq), last: END })) {
    for (const event of pages.flatMap(eventsIn)) {
      for (const page of event.pages ?? []) rewritten.add(page);
      if (isCorrection(event)) replaced.add(chargeKey(event));
    }
  }
  const faults = suspects.filter(({ page, charge }) => !rewritten.has(page) && !replaced.has(charge));
  return faults.map(({ page }) => page).sort((a, b) => a - b)[0];
}

/** Rows that belong to no page which has been projected. */
async function strays(db: SqlDatabase, shard: number, { through }: Cut): Promise<Suspect[]> {
  const found = (['events', 'charges'] as const).map((table) =>
    db.query<Suspect>(sql`select seq as page from ${raw(`@${table}`)} as found where not exists (
      select 1 from @shards as known where known.shard = found.shard and found.seq <= known.seq
        and (known.shard <> ${shard} or found.seq > ${through})) limit 1`),
  );
  return (await Promise.all(found)).flat();
}

async function differing(
  db: SqlDatabase,
  table: Table,
  expected: readonly Cell[][],
  [shard, first, last]: readonly [number, number, number],
): Promise<Suspect[]> {
  const columns = Object.entries(TABLES[table].columns);
  const names = columns.map(([name]) => name);
  const stored = await db.query<Record<string, Cell>>(
    sql`select ${joined(names.map((name) => raw(`cast(${name} as text) as ${name}`)))} from ${raw(`@${table}`)}
      where shard = ${shard} and seq between ${first} and ${last}`,
  );
  const textOf = (cells: readonly Cell[]): string =>
    cells.map((cell, index) => FORMS[columns[index]?.[1] ?? '']?.(cell) ?? cell).join('\x1f');

  const unmatched = new Map(expected.map((cells) => [textOf(cells), cells]));
  const extra = stored.map((row) => Object.values(row)).filter((cells) => !unmatched.delete(textOf(cells)));
  return [...extra, ...unmatched.values()].map((cells) => {
    const [seq, at, attempt] = ['seq', 'at', 'attempt'].map((name) => cells[names.indexOf(name)]);
    return { page: Number(seq), charge: table === 'charges' ? `${at} ${attempt}` : undefined };
  });
}

/** A flat object's JSON, whatever the order and spacing that the database keeps. */
function inOrder(json: Cell): Cell {
  try {
    const value = JSON.parse(String(json)) as object;
    return JSON.stringify(value, Object.keys(value).sort());
  } catch {
    return json;
  }
}
