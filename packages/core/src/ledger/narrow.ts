import type { SqlDatabase, Statement } from '../stores/sql.ts';
import type { Stretch } from '../commit/log.ts';
import type { Position } from './position.ts';
import { allOf, joined, sql } from './sql.ts';
import { PAGES_PER_PART, partOf, termOf } from './terms.ts';

const MAX_PARTS_AT_ONCE = 64;
const ENOUGH_RUNS = 200;

/** Values that one event must have: one from each list. */
export type Needs = readonly (readonly string[])[];

/** The pages that can hold events from `since` and before `until`. The log is in order of time, but for its `disorder`. */
export async function pagesBetween(
  db: SqlDatabase,
  { shard, seq, disorder }: Position,
  since: number,
  until: number,
): Promise<Stretch> {
  const nearest = async (time: number, condition: (at: number) => Statement): Promise<number | undefined> => {
    if (!Number.isFinite(time)) return undefined;
    const [row] = await db.query<{ seq: number }>(
      sql`select seq from @events where shard = ${shard} and ${condition(Math.ceil(time))} limit 1`,
    );
    return row?.seq;
  };
  const first = await nearest(since - disorder, (at) => sql`at < ${at} order by at desc`);
  const last = await nearest(until + disorder, (at) => sql`at >= ${at} order by at`);
  return { after: (first ?? 1) - 1, last: last ?? seq };
}

/** The runs of pages in a stretch that meet the needs, some parts of the log at a time and in the order of reading. */
export async function* runsWith(
  db: SqlDatabase,
  shard: number,
  needs: Needs,
  { after, last }: Stretch,
  reverse: boolean,
): AsyncGenerator<{ runs: Stretch[]; covered: Stretch }> {
  const [low, high] = [partOf(after + 1), partOf(last)];
  const parts = Array.from({ length: high - low + 1 }, (_, index) => (reverse ? high - index : low + index));
  const lists = needs.map((values) => sql`term in (${joined(values.map(termOf))})`);

  for (let width = 1; parts.length > 0;) {
    const some = parts.splice(0, width);
    const within = sql`shard = ${shard} and part in (${joined(some)}) and last_seq > ${after} and first_seq <= ${last}`;
    const [leading, ...others] = await rarestFirst(db, within, lists);
    // As a value and not as a join, so that the planner keeps to this order.
    const hasToo = others.map(
      (list) => sql`(select 1 from @terms where shard = run.shard and part = run.part and ${list}
        and last_seq = run.last_seq and (places & run.places) <> 0 limit 1) is not null`,
    );
    const rows = await db.query<{ first_seq: number; last_seq: number }>(
      sql`select distinct first_seq, last_seq from @terms as run where ${allOf(within, leading, ...hasToo)}`,
    );
    const runs = rows
      .map((row) => ({
        after: Math.max(after, row.first_seq - 1),
        last: Math.min(last, row.last_seq),
      }))
      .sort((a, b) => (reverse ? b.last - a.last : a.last - b.last));
    const covered = {
      after: Math.max(after, Math.min(...some) * PAGES_PER_PART - 1),
      last: Math.min(last, (Math.max(...some) + 1) * PAGES_PER_PART - 1),
    };
    yield { runs, covered };
    if (runs.length < ENOUGH_RUNS / 4) width = Math.min(width * 4, MAX_PARTS_AT_ONCE);
  }
}

async function rarestFirst(
  db: SqlDatabase,
  within: Statement,
  lists: readonly Statement[],
): Promise<Statement[]> {
  if (lists.length < 2) return [...lists];
  const counts = lists.map(
    (list, place) => sql`select ${place} as place, count(*) as runs
      from (select 1 from @terms where ${within} and ${list} limit ${ENOUGH_RUNS}) as found`,
  );
  const rows = await db.query<{ place: number }>(sql`${joined(counts, ' union all ')} order by runs, place`);
  return rows.map(({ place }) => lists[place] as Statement);
}
