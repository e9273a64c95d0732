import type { Shard } from '../commit/shards.ts';
import type { ScopeInput } from '../engine/action.ts';
import { boundsOf, scopeOf, wholeNumber } from '../engine/admin-input.ts';
import type { SqlDatabase, Statement } from '../stores/sql.ts';
import { fold } from '../values/wildcard.ts';
import type { Ledger } from './ledger.ts';
import { type Listed, type Listing, readListed } from './listing.ts';
import { refresh, ROWS_PER_WRITE } from './refresh.ts';
import { allOf, fieldOf, joined, raw, sql } from './sql.ts';
import { formsOfWords } from './words.ts';

/** Which rows to give. Every condition has to hold. */
export interface ScopeQuery {
  /** Exact values for some of the scope's names. */
  scope?: ScopeInput | undefined;
  /** Words that each occur, in any letter case, in some value of the row. */
  search?: string | undefined;
}

/** Which part of a list of calls to give. */
export interface ListQuery extends ScopeQuery {
  tool?: string | undefined;
  /** When the call was made, in epoch milliseconds. `until` is exclusive. */
  since?: number | undefined;
  until?: number | undefined;
  /** How many matches to skip, and how many to give. The default is 100 for a page, and otherwise all. */
  offset?: number | undefined;
  limit?: number | undefined;
}

/** Some rows of a list, and how many match in all. */
export interface ListPage<Row> {
  rows: Row[];
  total: number;
}

/** The table picks and orders the entries, and what is shown of them comes from the store. */
export async function listPage<Row>(
  ledger: Ledger,
  db: SqlDatabase,
  listing: Listing<Row>,
  query: ListQuery,
  kinds: readonly string[] | undefined,
): Promise<ListPage<Row>> {
  const table = raw(`@${listing.table}`);
  const picking = pick(db, table, query, kinds);
  for (let isRepeat = false; ; isRepeat = true) {
    await refresh(ledger, db, listing);
    const picked = await db.query<{ key: string | null; shard: number; total: number }>(picking);
    const listed = picked.filter((row): row is typeof row & { key: string } => row.key !== null);
    const found = new Map<string, Listed<Row>>();
    for (const [shard, rows] of Map.groupBy(listed, (row) => row.shard)) {
      const keys = rows.map(({ key }) => key);
      for (const [key, one] of await readListed(ledger.shards.all[shard] as Shard, listing, keys))
        if (one && (kinds?.includes(one.kind) ?? true)) found.set(key, one);
    }
    // An entry may have left the list since, or with no event that names it.
    const left = listed.flatMap(({ key }) => (found.has(key) ? [] : key));
    if (left.length === 0 || isRepeat)
      return {
        rows: listed.flatMap(({ key }) => found.get(key)?.row() ?? []),
        total: (picked[0]?.total ?? 0) - left.length,
      };
    await db.write(sql`update @followed set seq = seq where name = ${listing.table}`, [
      sql`update ${table} set stale_at = 0 where key in (${joined(left.slice(0, ROWS_PER_WRITE))})`,
    ]);
  }
}

function pick(
  db: SqlDatabase,
  table: Statement,
  query: ListQuery,
  kinds: readonly string[] | undefined,
): Statement {
  const offset = wholeNumber('offset', query.offset ?? 0, 0);
  const limit = wholeNumber('limit', query.limit ?? 100, 1);
  const { since, until } = boundsOf(query);
  const contains = (text: string): Statement =>
    sql`${raw(db.dialect === 'postgres' ? 'strpos' : 'instr')}(words, ${text}) > 0`;
  const tests = [
    ...formsOfWords(query.search).map((forms) => joined(forms.map(contains), ' or ')),
    ...(query.tool === undefined ? [] : [sql`tool = ${query.tool}`]),
    ...Object.entries(scopeOf(query.scope)).map(([name, value]) =>
      name === 'tenant'
        ? sql`tenant = ${value}`
        : // Looking for the text first spares most rows the reading of their JSON.
          sql`case when ${contains(fold(value))} then ${fieldOf(db, 'scope', name)} = ${value} end`,
    ),
  ];
  // With tests, one pass over the table serves both the count and the page. The `||` keeps it from the index of kinds.
  const isOnePass = tests.length > 0;
  const where = allOf(
    kinds && sql`${raw(isOnePass ? "kind || ''" : 'kind')} in (${joined(kinds)})`,
    since > -Infinity && sql`rank >= ${since}`,
    until < Infinity && sql`rank < ${until}`,
    ...tests,
  );
  return sql`with found as ${raw(isOnePass ? '' : 'not')} materialized (select key, shard, rank from ${table} where ${where})
    select * from (select count(*) as total from found) as counted
      left join (select * from found order by rank, key limit ${limit} offset ${offset}) as page on true order by rank, key`;
}
