import type { Scope, SpendRow } from '@pawl/core';
import type { ComponentChildren, VNode } from 'preact';
import { columnsOf, type Span } from '../calendar.ts';
import { decimal, money, thousands, unit } from '../format.ts';
import { linkWith, type Params } from '../state/route.ts';
import { deadline, query, type QueryInput } from '../state/server.ts';
import { useLive } from '../state/use-live.ts';
import { Chart } from './chart.tsx';
import { say } from './dialog.tsx';
import { ScopeTags } from './facts.tsx';
import { Loaded, Pager, pagingOf } from './page.tsx';
import { Text } from './text.tsx';

interface ReportProps {
  params: Params;
  /** Called at each reading, since today changes. */
  span: () => Span;
  where: Scope;
  by: string;
  /** Where a row's name leads. */
  linkTo: (value: string) => string;
}

/** Spend in one meter: over time, and by one name. */
export function SpendReport({ params, span, where, by, linkTo }: ReportProps): VNode {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  const asked = { ...pagingOf(params, 'spendOffset'), meter: params.meter, where, by, timeZone };
  const live = useLive({ asked, params }, async (_, signal) => {
    const now = span();
    return { span: now, ...(await query('spend', { ...asked, ...now }, signal)) };
  });
  return (
    <Loaded live={live}>
      {({ span: shown, where: spelled, meters, sum, series = [], groups }) => {
        if (!sum || !groups) return <p class="empty">Nothing was spent in this period.</p>;
        const { meter } = sum;
        const buckets = columnsOf(shown).map(({ at, label }) => ({
          label,
          row: series.find((row) => row.at === at),
        }));
        const name = (value: unknown): ComponentChildren =>
          typeof value === 'string' ? (
            <a href={linkTo(value)}>
              <Text value={value} />
            </a>
          ) : (
            <span class="quiet">none</span>
          );
        return (
          <div class="card">
            {Object.keys(where).some((one) => where[one] !== spelled[one]) && (
              <p class="notice">
                Nothing matches as typed. This is for <ScopeTags scope={spelled} />
              </p>
            )}
            <div class="ends">
              <h2 class="amount">
                <Text value={money(sum.total, meter)} />
              </h2>
              <p class="legend">
                <span class="key solid">{decimal(sum.measured, meter)} measured</span>
                <span class="key estimated">{decimal(sum.estimated, meter)} estimated</span>
              </p>
            </div>
            <Chart buckets={buckets} meter={meter} />
            <Table
              heading={`By ${by}, largest first`}
              rows={groups.rows.map((row) => [name(row[by]), row])}
            />
            <Pager page={groups} param="spendOffset" />
            <details>
              <summary>The chart as a table</summary>
              <Table heading="Time" rows={buckets.flatMap(({ label, row }) => (row ? [[label, row]] : []))} />
            </details>
            <div class="actions">
              <span class="lead">
                {meters
                  .filter((other) => other !== meter)
                  .map((other) => (
                    <a key={other} href={linkWith({ meter: other })}>
                      Also spent: <Text value={unit(other)} />
                    </a>
                  ))}
              </span>
              <button
                onClick={() =>
                  download({ since: shown.since, until: shown.until, where: spelled, by }).catch(
                    (error: Error) => say(error.message),
                  )
                }
              >
                Download CSV
              </button>
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

async function download(input: QueryInput<'spendCsv'>): Promise<void> {
  const { text } = await query('spendCsv', input, deadline());
  const href = URL.createObjectURL(new Blob([text], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download: `spend-by-${input.by}.csv` }).click();
  URL.revokeObjectURL(href);
}

function Table({ heading, rows }: { heading: string; rows: [ComponentChildren, SpendRow][] }): VNode {
  return (
    <table>
      <thead>
        <tr>
          <th>{heading}</th>
          <th class="wide">Calls</th>
          <th>Measured</th>
          <th>Estimated</th>
          <th class="wide">Total</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, { calls, measured, estimated, total, meter }]) => (
          <tr>
            <td>{name}</td>
            <td class="wide">{thousands(calls)}</td>
            <td>{decimal(measured, meter)}</td>
            <td class="estimate">{estimated === '0' ? '–' : `≈ ${decimal(estimated, meter)}`}</td>
            <td class="wide">{decimal(total, meter)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
