import { AdminError, type Scope, type SpendReport, type SpendRow } from '@pawl/core';
import { CHARGE_FACTS } from '@pawl/core/tooling';
import { formatAmount, signedUnits } from '@pawl/kit';
import { asCsv, CSV_START } from '@pawl/kit/csv';
import * as v from 'valibot';
import type { Reach } from '../access/confine.ts';
import { endpoint, optionalText, textRecord, wholeNumber } from './endpoint.ts';
import { pageFrom, paging } from './page-of.ts';

const FACTS = [...CHARGE_FACTS, 'job'];
const FIGURES = ['meter', 'calls', 'measured', 'estimated', 'total'] as const;

/** `where` has exact values, of the scope or of a charge's own facts. */
const question = {
  since: wholeNumber,
  until: wholeNumber,
  where: v.optional(textRecord, {}),
  by: v.string(),
};

export const spend = endpoint(
  {
    ...question,
    ...paging,
    period: v.picklist(['hour', 'day', 'month']),
    timeZone: v.string(),
    meter: optionalText,
  },
  async ({ admin }, { since, until, where: typed, by, period, timeZone, meter: asked, ...paged }) => {
    const overTime = (where: Scope): Promise<SpendReport> =>
      admin.spend({ ...filterOf(where), since, until, period, timeZone });
    const [where, { rows: all }] = await asSpelled(admin, typed, overTime);
    const meters = [...new Set(all.map((row) => row.meter))].sort((a, b) => a.length - b.length);
    const meter = meters.find((one) => one === asked) ?? meters[0];
    if (meter === undefined) return { where, meters };

    const series = all.filter((row) => row.meter === meter);
    const filter = { ...filterOf(where), since, until, meter, by: [by] };
    const groups = await pageFrom({ ...filter, ...paged }, (query) => admin.spend(query));
    return { where, meters, sum: sumOf(series, meter), series, groups };
  },
);

/** Every row of every meter, as a file. */
export const spendCsv = endpoint(question, async ({ admin }, { where, by, ...period }) => {
  const { rows } = await admin.spend({ ...filterOf(where), ...period, by: [by] });
  const cells = rows.map((row) => [
    row[by] as string | undefined,
    ...FIGURES.map((name) => String(row[name])),
  ]);
  return { text: CSV_START + asCsv([[by, ...FIGURES], ...cells]) };
});

/** Adding up a chart's columns spares the database a third pass over the charges. */
function sumOf(rows: readonly SpendRow[], meter: string): SpendRow {
  const sum = (name: 'measured' | 'estimated' | 'total'): string =>
    formatAmount(rows.reduce((total, row) => total + signedUnits(row[name]), 0n));
  const calls = rows.reduce((total, row) => total + row.calls, 0);
  return { meter, calls, measured: sum('measured'), estimated: sum('estimated'), total: sum('total') };
}

function filterOf(where: Scope): { scope: Scope } {
  const { facts = [], scope = [] } = Object.groupBy(Object.entries(where), ([name]) =>
    FACTS.includes(name) ? 'facts' : 'scope',
  );
  return { ...Object.fromEntries(facts), scope: Object.fromEntries(scope) };
}

/** Reads with the values as typed or, if that finds nothing, in the letter case that the audit has. */
async function asSpelled(
  admin: Reach,
  typed: Scope,
  read: (where: Scope) => Promise<SpendReport>,
): Promise<[Scope, SpendReport]> {
  const first = read(typed);
  const isEmpty = await first.then(
    ({ total }) => total === 0,
    (error) => error instanceof AdminError,
  );
  if (!isEmpty) return [typed, await first];
  const spelled = await Promise.all(
    Object.entries(typed).map(async ([name, value]) => {
      const { events } = await admin.auditPage({ search: value, reverse: true });
      const seen = events.map(({ scope, tool }) => (name === 'tool' ? tool : scope?.[name]));
      const other = seen.includes(value)
        ? undefined
        : seen.find((one) => one?.toLowerCase() === value.toLowerCase());
      return [name, other ?? value] as const;
    }),
  );
  const where = Object.fromEntries(spelled);
  return spelled.every(([name, value]) => typed[name] === value)
    ? [typed, await first]
    : [where, await read(where)];
}
