import type { Admin, AuditEvent, AuditFilter } from '@pawl/core';
import { EVENT_TYPES } from '@pawl/core/tooling';
import { count } from '@pawl/kit';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { cellsOf, rowOf } from '../shared/events.ts';
import { CliError, EXIT } from '../shared/failure.ts';
import {
  addAuditOptions,
  addPeriodOptions,
  addScopeOptions,
  scopeFrom,
  type ScopeOptions,
  type StoreOptions,
} from '../shared/options.ts';
import { writeRows } from '../shared/output.ts';
import { integer, named } from '../shared/parsers.ts';
import { clearProgress, counted } from '../shared/progress.ts';
import { shutdownSignal } from '../shared/shutdown.ts';
import { sayTable } from '../shared/table.ts';
import { note, say, sayJson } from '../shared/terminal.ts';
import { withAdmin } from '../shared/with-admin.ts';

type FilterOptions = StoreOptions &
  ScopeOptions &
  Pick<AuditFilter, 'type' | 'id' | 'tool' | 'rule' | 'code' | 'shadow' | 'since' | 'until'>;

/** `pawl audit`. */
export function audit(command: Command): void {
  addFilterOptions(command)
    .option('--limit <n>', 'how many of the latest events to show', integer(0, 100_000), 50)
    .addOption(
      new Option('-f, --follow', 'keep printing new events; with --json, one a line').conflicts('until'),
    )
    .action(async (words: string[], options: FilterOptions & { limit: number; follow?: true }) => {
      const filter = filterFrom(words, options);
      if (options.follow) return withAdmin(options, (admin) => follow(admin, filter, options));
      const events = await withAdmin(options, (admin) => latest(admin, { ...filter, limit: options.limit }));
      if (options.json) return sayJson(events);
      if (events.length === 0) return say('No event matches.');
      sayTable(events.map(rowOf));
      if (events.length === options.limit)
        note(`The latest ${events.length}. Use --limit for more, or pawl export for all.`);
    });
}

/** `pawl export`. */
export function exportAudit(command: Command): void {
  addFilterOptions(command)
    .addOption(
      new Option(
        '--format <format>',
        'the default is csv for a .csv file, or else jsonl; pages can be verified',
      )
        .choices(['jsonl', 'csv', 'pages'])
        .conflicts('json'),
    )
    .option('-o, --output <file>', 'a new file to write, in place of standard output')
    .action(async (words: string[], options: FilterOptions & { format?: string; output?: string }) => {
      const { output, format = /\.csv$/i.test(output ?? '') && !options.json ? 'csv' : 'jsonl' } = options;
      const filter = filterFrom(words, options);
      const { search, scope, ...fields } = filter;
      if (format === 'pages' && [search, ...Object.values({ ...scope, ...fields })].some(Boolean))
        throw new CliError(
          'Only the whole audit can be verified, so --format pages takes no filter.',
          EXIT.usage,
        );
      const sheet =
        format === 'csv' ? { columns: Object.keys(cellsOf({ type: 'allow', at: 0 })), cellsOf } : undefined;
      const written = await withAdmin(options, (admin) => {
        if (format === 'pages') return writeRows(admin.exportPages(), undefined, output);
        const isRead = output === undefined && process.stdout.isTTY;
        return writeRows(
          isRead ? admin.audit(filter) : counted(admin.audit(filter), 'Exporting'),
          sheet,
          output,
        );
      });
      if (output !== undefined)
        note(`Wrote ${count(written, format === 'pages' ? 'line' : 'event')} to ${output}.`);
    });
}

function addFilterOptions(command: Command): Command {
  command
    .argument('[words...]', 'whole values to search for, such as an id, an agent or a code')
    .option('--type <types>', 'with commas, such as deny,challenge', eventTypes)
    .option('--id <id>', "a call's or an approval's id", named)
    .option('--tool <name>', 'only this tool', named)
    .option('--rule <id>', 'only this rule', named)
    .option('--shadow [rule]', 'only what a rule in shadow mode would have stopped')
    .option('--code <code>', 'only this code, such as limit_exceeded', named);
  return addAuditOptions(addPeriodOptions(addScopeOptions(command)), 'no policy');
}

function eventTypes(text: string, earlier: string[] = []): string[] {
  const types = text.split(',').map((type) => type.trim().toLowerCase());
  if (!types.every((type) => EVENT_TYPES.some((known) => known === type)))
    throw new InvalidArgumentError(`Use: ${EVENT_TYPES.join(', ')}.`);
  return [...earlier, ...types];
}

function filterFrom(words: readonly string[], options: FilterOptions): AuditFilter {
  const { type, id, tool, rule, code, shadow, since, until } = options;
  const search = words.join(' ');
  return { type, id, tool, rule, code, shadow, since, until, search, scope: scopeFrom(options) };
}

async function latest(admin: Admin, filter: AuditFilter): Promise<AuditEvent[]> {
  return (await Array.fromAsync(admin.audit({ ...filter, reverse: true }))).reverse();
}

async function follow(
  admin: Admin,
  filter: AuditFilter,
  { limit, json }: { limit: number; json?: true },
): Promise<void> {
  const print = (event: AuditEvent): void => {
    const { time: at, event: type = '', ...rest } = rowOf(event);
    say(
      json ? JSON.stringify(event) : [at, type.padEnd(9), ...Object.values(rest)].filter(Boolean).join('  '),
    );
  };
  const cursor = await admin.auditEnd();
  const earlier = await latest(admin, { ...filter, limit, cursor });
  clearProgress();
  const stop = new AbortController();
  void shutdownSignal().then(() => stop.abort());
  earlier.forEach(print);
  for await (const event of admin.follow(filter, { cursor, signal: stop.signal })) print(event);
}
