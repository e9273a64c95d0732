import type { ChargeFilter, ChargeRow, SpendQuery, SpendRow } from '@pawl/core';
import { CHARGE_FACTS } from '@pawl/core/tooling';
import { count } from '@pawl/kit';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { time } from '../shared/format.ts';
import {
  addAuditOptions,
  addScopeOptions,
  addZonedPeriodOptions,
  scopeFrom,
  type ScopeOptions,
  type StoreOptions,
} from '../shared/options.ts';
import { type Cells, writeRows } from '../shared/output.ts';
import { duration, integer, named } from '../shared/parsers.ts';
import { progress } from '../shared/progress.ts';
import { sayTable } from '../shared/table.ts';
import { note, say, sayJson } from '../shared/terminal.ts';
import { withAdmin } from '../shared/with-admin.ts';

const FACTS = [...CHARGE_FACTS, 'meter'] as const;
const KNOWN_NAMES = [...FACTS, 'agent', 'tenant', 'job', 'rootJob', 'user'];
const PERIODS = ['hour', 'day', 'week', 'month', 'year'] as const;
const FIGURES = ['calls', 'measured', 'estimated', 'total', 'meter'] as const;
const ROWS_SHOWN = 50;

interface FilterOptions
  extends StoreOptions, ScopeOptions, Pick<ChargeFilter, (typeof FACTS)[number] | 'since' | 'until'> {
  timeZone?: string;
  csv?: true;
  output?: string;
}

interface SpendOptions extends FilterOptions, Pick<SpendQuery, 'by' | 'limit'> {
  every?: Pick<SpendQuery, 'period' | 'intervalMs'>;
}

/** `pawl spend`. */
export function spend(command: Command): void {
  addFilterOptions(command)
    .option(
      '--by <names>',
      `scope names, or ${CHARGE_FACTS.join(', ')}, with commas; the default is agent`,
      dimensions,
    )
    .option(
      '--every <period>',
      `split by ${PERIODS.join(', ')}, or by a duration counted from --since`,
      bucketing,
    )
    .option(
      '--limit <n>',
      `how many of the largest for each meter; the default is ${ROWS_SHOWN}, or all in CSV`,
      integer(1),
    )
    .action(reportSpend);
}

async function reportSpend(options: SpendOptions): Promise<void> {
  const isFile = options.csv ?? options.output !== undefined;
  const { every, timeZone, by = every ? [] : ['agent'], limit = isFile ? undefined : ROWS_SHOWN } = options;
  const query = { ...filterFrom(options), ...every, by, limit, ...(every?.period && { timeZone }) };
  const { rows, total } = await withAdmin(options, (admin) => admin.spend(query));

  const tokenColumns = rows.flatMap((row) => Object.keys(tokenCells(row)));
  const columns = [...new Set([...(every ? ['from'] : []), ...by, ...FIGURES, ...tokenColumns])];
  const cellsOf = (row: SpendRow, none?: string): Cells => ({
    from: row.at === undefined ? undefined : time(row.at, timeZone),
    ...Object.fromEntries(by.map((name) => [name, (row[name] as string | undefined) ?? none])),
    ...Object.fromEntries(FIGURES.map((name) => [name, String(row[name])])),
    ...tokenCells(row),
  });
  if (isFile) {
    const sheet = { columns, cellsOf: (row: SpendRow) => cellsOf(row) };
    await writeRows(rows, options.json ? undefined : sheet, options.output);
    return;
  }
  if (options.json) return sayJson({ rows, total });
  if (total === 0) return say('No finished call with a cost matches.');
  const inColumns = (cells: Cells): Cells => Object.fromEntries(columns.map((name) => [name, cells[name]]));
  sayTable(rows.map((row) => inColumns(cellsOf(row, '(none)'))));
  if (total > rows.length)
    note(`The largest ${rows.length} of ${count(total, 'row')}. Use --limit for more.`);
}

/** `pawl charges`. */
export function charges(command: Command): void {
  addFilterOptions(command).action(async (options: FilterOptions) => {
    const written = await withAdmin(options, async (admin) => {
      const { scopeNames, tokenClasses } = await admin.names();
      const scoped = (name: string): string => (name in chargeCells({ at: 0 }) ? `scope_${name}` : name);
      const sheet = {
        columns: [
          ...Object.keys(chargeCells({ at: 0 })),
          ...scopeNames.map(scoped),
          ...tokenClasses.map(tokenColumn),
        ],
        cellsOf: (row: ChargeRow): Cells => ({
          ...Object.fromEntries(Object.entries(row.scope).map(([name, value]) => [scoped(name), value])),
          ...chargeCells(row),
          ...tokenCells(row),
        }),
      };
      return writeRows(admin.charges(filterFrom(options)), options.json ? undefined : sheet, options.output);
    });
    if (options.output !== undefined) note(`Wrote ${count(written, 'charge')} to ${options.output}.`);
  });
}

function addFilterOptions(command: Command): Command {
  for (const name of FACTS) {
    const words = name.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`);
    command.option(`--${words.replace(' ', '-')} <name>`, `only this ${words}`, named);
  }
  return addAuditOptions(addZonedPeriodOptions(addScopeOptions(command)), 'no policy')
    .addOption(new Option('--csv', 'print CSV for a spreadsheet').conflicts('json'))
    .option('-o, --output <file>', 'a new file to write, in place of standard output');
}

/** `--job` takes in the job's sub-agents, which `--scope job=NAME` does not. */
function filterFrom(options: FilterOptions): ChargeFilter {
  const { job, ...others } = options;
  const { since, until } = options;
  const facts = Object.fromEntries(FACTS.map((name) => [name, options[name]]));
  const scope = scopeFrom(others);
  return { ...facts, scope, job, since, until, onProgress: progress('Indexing the audit') };
}

function chargeCells(row: Partial<ChargeRow> & { at: number }): Cells {
  return {
    time: new Date(row.at).toISOString(),
    call_id: row.id,
    tool: row.tool,
    resource: row.resource,
    category: row.category,
    amount: row.amount,
    meter: row.meter,
    estimated: String(row.estimated),
    tier: row.tier,
    provider: row.provider,
    model: row.model,
    service_tier: row.serviceTier,
    request_id: row.requestId,
    price_version: row.priceVersion,
  };
}

function tokenColumn(name: string): string {
  return `tokens_${name}`;
}

function tokenCells({ tokens = {} }: Pick<ChargeRow, 'tokens'>): Cells {
  return Object.fromEntries(
    Object.entries(tokens).map(([name, number]) => [tokenColumn(name), String(number)]),
  );
}

/** Pawl's own names may be typed in any letter case. The host's are taken as they are. */
function dimensions(text: string, earlier: readonly string[] = []): string[] {
  const names = text.split(',').map((name) => name.trim());
  if (names.includes('')) throw new InvalidArgumentError('A name is empty.');
  const spelled = names.map(
    (name) => KNOWN_NAMES.find((one) => one.toLowerCase() === name.toLowerCase()) ?? name,
  );
  return [...new Set([...earlier, ...spelled])];
}

function bucketing(text: string): SpendOptions['every'] {
  const period = PERIODS.find((name) => name === text.toLowerCase());
  return period ? { period } : { intervalMs: duration(text) };
}
