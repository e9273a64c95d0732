import { AdminError } from '../engine/admin-error.ts';
import { formatAmount } from '../values/amount.ts';
import { type Bucketing, bucketOf } from './buckets.ts';
import {
  type ChargeFact,
  type ChargeFilter,
  chargesWhere,
  isWhole,
  namesIn,
  valueNamed,
} from './charge-filter.ts';
import { boundsOf, wholeNumber } from '../engine/admin-input.ts';
import type { Ledger } from './ledger.ts';
import { allOf } from './sql.ts';
import { largest, type Sum, sumsOf } from './sums.ts';

/** The names of a row's own figures. */
const RESERVED = ['at', 'measured', 'estimated', 'total', 'calls', 'tokens'];

type KnownName = ChargeFact | 'agent' | 'tenant' | 'job' | 'rootJob' | 'user';

/** What spend can be grouped by: a fact of the charge, or any name in the scope. */
export type SpendDimension = KnownName | (string & {});

/** Which spend to add up, and how. */
export interface SpendQuery extends ChargeFilter, Bucketing {
  by?: readonly SpendDimension[] | undefined;
  /** How many of the largest rows to skip, and how many to keep, for each meter and bucket. */
  offset?: number | undefined;
  limit?: number | undefined;
}

/** What one group's finished calls cost in one meter. A name is absent for calls that had none. */
export interface SpendRow extends Partial<Record<KnownName, string>> {
  /** The start of the bucket. */
  at?: number;
  meter: string;
  /** What providers, or someone who asked them, reported. */
  measured: string;
  /** What was declared or estimated. */
  estimated: string;
  total: string;
  /** An adjustment is no call. */
  calls: number;
  /** By class, if any call reported them. */
  tokens?: Record<string, number>;
  [scopeName: string]: unknown;
}

/** Rows by time, then meter, then largest total. `total` counts them before `offset` and `limit`. */
export interface SpendReport {
  rows: SpendRow[];
  total: number;
}

/** A name that no call has had is an error, unless `hidesNames`: which names there are tells of other scopes' calls. */
export async function spend(
  ledger: Ledger,
  query: SpendQuery = {},
  { hidesNames = false }: { hidesNames?: boolean } = {},
): Promise<SpendReport> {
  if (
    !Array.isArray(query.by ?? []) ||
    query.by?.some((name) => typeof name !== 'string' || RESERVED.includes(name))
  )
    throw new AdminError('invalid_input', `by must be a list of names, and none of: ${RESERVED.join(', ')}.`);
  const by = [...new Set(query.by)].filter((name) => name !== 'meter');
  const offset = wholeNumber('offset', query.offset ?? 0, 0);
  const limit = wholeNumber('limit', query.limit ?? Number.MAX_SAFE_INTEGER - offset, 1);

  const { since, until } = boundsOf(query);

  return ledger.current(query, async (db) => {
    const names = await namesIn(db);
    const scopeNames = hidesNames ? [...by, ...Object.keys(query.scope ?? {})] : names('scope');
    const values = by.map((name) => valueNamed(db, name, scopeNames));
    const where = await chargesWhere(ledger, db, query, scopeNames);
    const bucket = await bucketOf(db, where, query);
    const hasOneMeter = query.meter !== undefined || names('meter').length === 1;
    const grouping = { bucket, values, where };
    const page =
      offset > 0 || query.limit !== undefined
        ? await largest(db, grouping, {
            offset,
            limit,
            hasOneMeter,
            wholeMs: isWhole(query) ? until - since : 0,
          })
        : undefined;
    const sums = await sumsOf(db, { ...grouping, where: allOf(where, page?.where) }, names('tokens'));
    const rows = (page ? sums.filter(page.has) : sums).sort(inOrder).map((sum) => {
      const row = (bucket ? { at: sum.at } : {}) as SpendRow;
      for (const [index, name] of by.entries()) if (sum.names[index]) row[name] = sum.names[index];
      row.meter = sum.meter;
      row.measured = formatAmount(sum.measured);
      row.estimated = formatAmount(sum.total - sum.measured);
      row.total = formatAmount(sum.total);
      row.calls = sum.calls;
      if (sum.tokens) row.tokens = sum.tokens;
      return row;
    });
    return { rows, total: page?.total ?? rows.length };
  });
}

function inOrder(a: Sum, b: Sum): number {
  if (a.at !== b.at) return a.at - b.at;
  if (a.meter !== b.meter) return a.meter < b.meter ? -1 : 1;
  if (a.total !== b.total) return a.total > b.total ? -1 : 1;
  const index = a.names.findIndex((name, at) => name !== b.names[at]);
  return (a.names[index] ?? '') < (b.names[index] ?? '') ? -1 : 1;
}
