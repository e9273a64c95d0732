import type { Admin, ChargeFilter, ChargeRow, SpendQuery, SpendReport, SpendRow } from '@pawl/core';
import { count } from '@pawl/kit';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { time } from '../shared/format.ts';
import { addScopeOptions, duration, named, scopeFrom, type ScopeOptions } from '../shared/inputs.ts';
import { addAuditOptions, operate, progress, type StoreOptions, withAdmin } from '../shared/operate.ts';
import { integer } from '../shared/options.ts';
import { type Cells, writeRows } from '../shared/output.ts';
import { sayTable } from '../shared/table.ts';
import { note, say } from '../shared/terminal.ts';
import { addZonedPeriodOptions, clockIn } from '../shared/time-zone.ts';

const FACTS = [
  'tool',
  'resource',
  'category',
  'provider',
  'model',
  'serviceTier',
  'tier',
  'priceVersion',
  'meter',
] as const;
const KNOWN_NAMES = [...FACTS, 'agent', 'tenant', 'job', 'rootJob', 'user'];
const PERIODS = ['hour', 'day', 'week', 'month', 'year'] as const;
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
      `scope names, or ${FACTS.slice(0, -1).join(', ')}, with commas; the default is agent`,
      dimensions,
    )
    .option(
      '--every <period>',
      `split by ${PERIODS.join(', ')}, or by a duration counted from --since`,
      every,
    )
    .option(
      '--limit <n>',
      `how many of the largest for each meter; the default is ${ROWS_SHOWN}, or all in CSV`,
      integer(1),
    )
    .action(async (options: SpendOptions) => {
      const isCsv = options.csv ?? options.output !== undefined;
      const {
        timeZone,
        by = options.every ? [] : ['agent'],
        limit = isCsv ? undefined : ROWS_SHOWN,
      } = options;
      const report = (admin: Admin): Promise<SpendReport> =>
        admin.spend({
          ...filterFrom(options),
          ...options.every,
          by,
          limit,
          ...(options.every?.period && { timeZone }),
        });
      const cellsOf = (row: SpendRow, none?: string): Cells => ({
        from: row.at === undefined ? undefined : timeIn(row.at, timeZone),
        ...Object.fromEntries(by.map((name) => [name, (row[name] as string | undefined) ?? none])),
        calls: String(row.calls),
        measured: row.measured,
        estimated: row.estimated,
        total: row.total,
        meter: row.meter,
        ...tokenCells(row),
      });
      const own = [
        ...(options.every ? ['from'] : []),
        ...by,
        'calls',
        'measured',
        'estimated',
        'total',
        'meter',
      ];
      const columnsOf = (rows: SpendRow[]): string[] => [
        ...new Set([...own, ...rows.flatMap((row) => Object.keys(tokenCells(row)))]),
      ];
      if (isCsv) {
        const { rows } = await withAdmin(options, report);
        await writeRows(rows, { columns: columnsOf(rows), cellsOf: (row) => cellsOf(row) }, options.output);
        return;
      }
      await operate(options, report, ({ rows, total }) => {
        if (total === 0) return say('No finished call with a cost matches.');
        const columns = columnsOf(rows);
        const inColumns = (cells: Cells): Cells =>
          Object.fromEntries(columns.map((name) => [name, cells[name]]));
        sayTable(rows.map((row) => inColumns(cellsOf(row, '(none)'))));
        if (total > rows.length)
          note(`The largest ${rows.length} of ${count(total, 'row')}. Use --limit for more.`);
      });
    });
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

function timeIn(at: number, timeZone: string | undefined): string {
  return timeZone === undefined ? time(at) : clockIn(at, timeZone);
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

function every(text: string): SpendOptions['every'] {
  const period = PERIODS.find((name) => name === text.toLowerCase());
  return period ? { period } : { intervalMs: duration(text) };
}
