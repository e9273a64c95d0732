import type { SqlDatabase, Statement } from '../stores/sql.ts';
import { signedUnits } from '../values/amount.ts';
import { allOf, fieldOf, joined, raw, sql } from './sql.ts';

/** A longer list of values narrows a query too little to be worth sending. */
const MAX_LISTED = 1000;

/** Which charges to add up, and what tells their groups apart besides the meter. */
export interface Grouping {
  where: Statement;
  bucket: Statement | undefined;
  values: readonly Statement[];
}

/** What one group's charges come to. */
export interface Sum {
  at: number;
  meter: string;
  names: (string | null)[];
  measured: bigint;
  total: bigint;
  calls: number;
  tokens?: Record<string, number>;
}

/** Which of the largest groups to pick. */
interface Paging {
  offset: number;
  limit: number;
  hasOneMeter: boolean;
  /** The length of the period if every charge of a meter in it counts, and otherwise 0. */
  wholeMs: number;
}

type Row = Record<string, string | null>;

/** The exact figures of every group, in no order. */
export async function sumsOf(
  db: SqlDatabase,
  grouping: Grouping,
  classes: readonly string[],
): Promise<Sum[]> {
  // SQLite has no exact decimals, so it lists the amounts.
  const add = raw(db.dialect === 'postgres' ? 'sum(amount)' : 'group_concat(amount)');
  const figures = [
    sql`cast(${add} filter (where estimated = 0) as text) as measured`,
    sql`cast(${add} filter (where estimated = 1) as text) as estimated`,
    raw('count(call_id) as calls'),
    ...classes.map(
      (name, index) =>
        sql`sum(cast(${fieldOf(db, 'tokens', name)} as float8)) filter (where tokens is not null) as ${raw(`tokens${index}`)}`,
    ),
  ];
  const rows = await db.query<Row>(grouped(grouping, figures, true));
  const namesIn = namesReader(grouping);
  const columns = classes.map((name, index) => [name, `tokens${index}`] as const);
  return rows.map((row) => {
    const measured = added(row.measured);
    const sum: Sum = {
      at: Number(row.bucket ?? 0),
      meter: row.meter as string,
      names: namesIn(row),
      measured,
      total: measured + added(row.estimated),
      calls: Number(row.calls),
    };
    for (const [name, column] of columns)
      if (row[column] !== null) (sum.tokens ??= {})[name] = Number(row[column]);
    return sum;
  });
}

/**
 * Picks a page of the largest groups for each bucket and meter, and counts all groups. That is far cheaper than
 * their exact figures. `where` holds for at least the page's charges.
 */
export async function largest(
  db: SqlDatabase,
  grouping: Grouping,
  { offset, limit, hasOneMeter, wholeMs }: Paging,
): Promise<{ total: number; where: Statement; has: (sum: Sum) => boolean }> {
  const isOneList = hasOneMeter && !grouping.bucket && grouping.values.length > 0;
  const order = joined([raw('size desc'), ...grouping.values.map((_, n) => raw(`name${n} nulls first`))]);
  const page = isOneList
    ? sql`select *, 1 as place from sizes order by ${order} limit ${limit} offset ${offset}`
    : sql`select * from (select *, row_number() over (partition by ${raw(grouping.bucket ? 'bucket, meter' : 'meter')}
        order by ${order}) as place from sizes) as ranked where place > ${offset} and place <= ${offset + limit}`;
  const hint = isOneList && (await isQuickerByTenant(db, grouping, wholeMs)) ? 'indexed by @charges_3' : '';
  const found = await db.query<Row>(
    sql`with sizes as materialized (${grouped(grouping, [raw('sum(size) as size')], !isOneList, hint)})
      select * from (select count(*) as total from sizes) as counted left join (${page}) as page on true`,
  );
  const rows = found.filter(({ place }) => place !== null);
  const namesIn = namesReader(grouping);
  const keyOf = (at: number, meter: unknown, names: unknown): string =>
    JSON.stringify([at, isOneList || meter, names]);
  const keys = new Set(rows.map((row) => keyOf(Number(row.bucket ?? 0), row.meter, namesIn(row))));
  const narrowing = grouping.values.map((value, index) => {
    const names = new Set(rows.map((row) => row[`name${index}`] ?? null));
    const orNone = names.delete(null) ? sql`or ${value} is null` : raw('');
    return names.size <= MAX_LISTED && sql`${value} in (${joined([null, ...names])}) ${orNone}`;
  });
  return {
    total: Number(found[0]?.total),
    where: allOf(...narrowing),
    has: ({ at, meter, names }) => keys.has(keyOf(at, meter, names)),
  };
}

/** SQLite groups by sorting. For much of the history, it is quicker to walk the whole index of tenants, which it cannot tell. */
async function isQuickerByTenant(db: SqlDatabase, { values }: Grouping, spanMs: number): Promise<boolean> {
  if (db.dialect !== 'sqlite' || values.length > 1 || values[0]?.text !== 'tenant') return false;
  const [all] = await db.query<{ span: number }>(
    sql`select (select max(at) from @charges) - (select min(at) from @charges) as span`,
  );
  return spanMs * 4 > Number(all?.span);
}

function grouped(
  { where, bucket, values }: Grouping,
  figures: Statement[],
  byMeter: boolean,
  hint: string = '',
): Statement {
  const groups = [
    ...values.map((value, index) => sql`${value} as ${raw(`name${index}`)}`),
    ...(bucket ? [sql`${bucket} as bucket`] : []),
    ...(byMeter ? [raw('meter')] : []),
  ];
  return sql`select ${joined([...groups, ...figures])} from @charges ${raw(hint)} where ${where}
    group by ${joined(groups.map((_, index) => index + 1))}`;
}

function namesReader({ values }: Grouping): (row: Row) => (string | null)[] {
  const columns = values.map((_, index) => `name${index}`);
  return (row) => columns.map((column) => row[column] ?? null);
}

function added(amounts: string | null | undefined): bigint {
  if (!amounts?.includes(',')) return amounts ? signedUnits(amounts) : 0n;
  return amounts.split(',').reduce((sum, amount) => sum + signedUnits(amount), 0n);
}
