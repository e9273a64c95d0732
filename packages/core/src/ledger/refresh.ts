import { eventsIn, lastSeq, readCut, readPages } from '../commit/log.ts';
import { type Shard, timeOf } from '../commit/shards.ts';
import { type Cell, type SqlDatabase, type Statement, TABLES } from '../stores/sql.ts';
import { fold } from '../values/wildcard.ts';
import type { Ledger } from './ledger.ts';
import { type Found, listAll, type Listed, type Listing, readListed } from './listing.ts';
import { joined, jsonCell, raw, sql, textCell } from './sql.ts';

export const ROWS_PER_WRITE = 2000;
/** Past this much of the log, listing every entry is quicker than finding those that changed. */
const MAX_EVENTS_TO_FOLLOW = 200_000;

const RENEWED = Object.keys(TABLES.calls.columns).map((name) => `${name} = excluded.${name}`);
/** A process that read an entry earlier in the log must not undo what a later one wrote. */
const KEEP_LATER = `(key) do update set ${RENEWED.slice(1).join()} where excluded.seen >= old.seen`;

/** Brings a table up to date: it reads again the entries that an event has named, or that time has changed. */
export async function refresh<Row>(ledger: Ledger, db: SqlDatabase, listing: Listing<Row>): Promise<void> {
  for (const shard of ledger.shards.all)
    while (!(await ledger.serially(listing.table, () => refreshShard(ledger, db, listing, shard))));
}

/** False if another process refreshed it meanwhile. */
async function refreshShard<Row>(
  ledger: Ledger,
  db: SqlDatabase,
  listing: Listing<Row>,
  shard: Shard,
): Promise<boolean> {
  const { table: name, version = '', fewRows = 0 } = listing;
  const table = raw(`@${name}`);
  const ours = sql`name = ${name} and shard = ${shard.index}`;
  const [known] = await db.query<{ seq: number; version: string }>(
    sql`select * from @followed where ${ours}`,
  );
  if (known === undefined) {
    await db.write(
      sql`insert into @followed values (${name}, ${shard.index}, -1, '') on conflict do nothing`,
      [],
    );
    return false;
  }
  const [after, last] = [known.seq, await lastSeq(shard.store)];
  const moving = (seq: number, to: string): Statement =>
    sql`update @followed set seq = ${seq}, version = ${to} where ${ours} and seq = ${after} and version = ${known.version}`;
  const remove = (where: Statement): Statement =>
    sql`delete from ${table} where shard = ${shard.index} and ${where}`;
  // The store has been set back.
  if (after > last) return db.write(moving(-1, ''), [remove(raw('true'))]).then(() => false);

  const rowOf = (key: string, { staleAt, rank, since, kind, tool, scope, text }: Listed<Row>): Cell[] => {
    const words = `\n${fold([text(db !== ledger.lasting), ...Object.values(scope)].join('\n'))}\n`;
    const names = [kind, tool, scope.tenant, words].map(textCell);
    const stale = Math.min(staleAt, Number.MAX_SAFE_INTEGER);
    return [key, shard.index, last, stale, rank, since ?? null, ...names, jsonCell(scope)];
  };
  const save = async (found: Found<Row>): Promise<boolean> => {
    const rows = found.flatMap(([key, listed]) => (listed ? [rowOf(key, listed)] : []));
    const gone = found.flatMap(([key, listed]) => (listed ? [] : key));
    const removals = gone.length > 0 ? [remove(sql`key in (${joined(gone)}) and seen <= ${last}`)] : [];
    const changes = [{ into: name, rows, onConflict: KEEP_LATER }, ...removals];
    return found.length === 0 || db.write(moving(after, known.version), changes);
  };
  const isLonger = async (count: number): Promise<boolean> =>
    (await db.query(sql`select 1 from ${table} limit 1 offset ${count}`)).length > 0;

  const canFollow =
    known.version === version &&
    after >= 0 &&
    (after === last || (await isLonger(Math.max(fewRows, last - after))));
  const changed = canFollow ? await changedSince(shard, listing, after, last) : undefined;
  if (changed === undefined) {
    for await (const page of listAll(shard, listing)) if (!(await save(page))) return false;
    return db.write(moving(last, version), [remove(sql`seen < ${last}`)]);
  }
  const now = await timeOf(shard);
  const stale = sql`select key from ${table} where shard = ${shard.index} and stale_at <= ${now}`;
  for (const { key } of await db.query<{ key: string }>(stale)) changed.add(key);
  for (const keys = [...changed]; keys.length > 0;)
    if (!(await save(await readListed(shard, listing, keys.splice(-ROWS_PER_WRITE))))) return false;
  // Whoever moved on meanwhile has seen at least to where they moved.
  return after === last || db.write(moving(last, version), []);
}

/** The keys that some pages speak of, or undefined if those do not tell all that changed. */
async function changedSince<Row>(
  { store }: Shard,
  listing: Listing<Row>,
  after: number,
  last: number,
): Promise<Set<string> | undefined> {
  const keys = new Set<string>();
  if (after === last) return keys;
  const note = listing.noting(keys);
  let count = 0;
  for await (const pages of readPages(store, { after, last })) {
    for (const event of pages.flatMap(eventsIn)) {
      if (['erase', 'loss', 'recover'].includes(event.type) || ++count > MAX_EVENTS_TO_FOLLOW)
        return undefined;
      note(event);
    }
  }
  const { through, offloaded = 0 } = await readCut(store);
  return Math.max(through, offloaded) > after ? undefined : keys;
}
