import type { AuditEvent } from '@pawl/core';
import { type Change, simulate, type Simulation } from '@pawl/core/tooling';
import { count } from '@pawl/kit';
import type { Command } from 'commander';
import { CliError, EXIT } from '../shared/failure.ts';
import { readPolicy } from '../shared/files.ts';
import { costText, time } from '../shared/format.ts';
import { jsonLinesIn } from '../shared/json-lines.ts';
import { addPeriodOptions, jsonOption, ledgerOption, storeOption } from '../shared/options.ts';
import { integer } from '../shared/parsers.ts';
import { clearProgress, counted } from '../shared/progress.ts';
import { sayTable } from '../shared/table.ts';
import { note, say, sayJson } from '../shared/terminal.ts';
import { withAdmin } from '../shared/with-admin.ts';

interface Options {
  store?: string;
  ledger?: string;
  from?: string;
  since?: number;
  until?: number;
  limit: number;
  strict?: true;
  json?: true;
}

/** `pawl simulate`. */
export function define(command: Command): void {
  command
    .argument('<policy>', 'the new policy')
    .addOption(storeOption().makeOptionMandatory(false))
    .addOption(ledgerOption())
    .option('--from <file>', 'events that pawl export wrote as JSON Lines, in place of a store');
  addPeriodOptions(command)
    .option('--limit <n>', 'how many rows to show in each table', integer(1), 50)
    .option('--strict', 'fail if any call would have been blocked')
    .addOption(jsonOption())
    .action(async (path: string, options: Options) => {
      const policy = readPolicy(path);
      const { store, ledger, from, since, until } = options;
      const replay = (events: AsyncIterable<AuditEvent>): Promise<Simulation> =>
        simulate(policy, counted(events, 'Replaying'), { since });
      let result: Simulation;
      if (from !== undefined) result = await replay(eventsIn(from, options)).finally(clearProgress);
      else if (store !== undefined)
        result = await withAdmin({ store, ...(ledger && { ledger }) }, (admin) =>
          replay(admin.audit({ until })),
        );
      else throw new CliError('Say which events to replay, with --store or --from.', EXIT.usage);

      if (result.calls === 0)
        throw new CliError('No call ran in those events, so there is nothing to replay.');
      if (options.strict && result.blocked.length > 0) process.exitCode = EXIT.refused;
      if (options.json) sayJson(result);
      else show(result, options.limit);
    });
}

async function* eventsIn(path: string, { until = Infinity }: Options): AsyncGenerator<AuditEvent> {
  for await (const { value, line } of jsonLinesIn(path)) {
    const event = value as AuditEvent | undefined;
    if (typeof event?.type !== 'string' || !Number.isFinite(event.at))
      throw new CliError(
        `${path}:${line}: error: This is not an audit event. Use UTF-8 JSON Lines, as pawl export writes.`,
      );
    if (event.at < until) yield event;
  }
}

function show({ calls, blocked, allowed, unjudged }: Simulation, limit: number): void {
  const total = (changes: readonly Change[]): number =>
    changes.reduce((sum, change) => sum + change.calls, 0);
  const table = (changes: readonly Change[]): void => {
    sayTable(
      changes
        .slice(0, limit)
        .map(({ tenant, agent, tool, status, code, rule, calls: number, cost, firstAt }) => ({
          tenant,
          agent,
          tool,
          'would be': status,
          rule,
          code,
          calls: number,
          cost: costText(cost),
          first: time(firstAt),
        })),
    );
    if (changes.length > limit)
      note(`The first ${limit} of ${count(changes.length, 'row')}. Use --limit for more.`);
  };
  const judged = unjudged.length > 0 ? ' by the rules that could be judged' : '';
  say(`Of ${count(calls, 'call')} that ran, ${total(blocked) || 'none'} would have been blocked${judged}.`);
  if (blocked.length > 0) table(blocked);
  if (allowed.length > 0) {
    say(
      '',
      `${count(total(allowed), 'denied call')} would have passed, each judged as if the others had not run.`,
    );
    table(allowed);
  }
  if (unjudged.length === 0) return;
  say('', 'The audit holds no arguments or results, so these could not be judged and were taken to pass:');
  sayTable(unjudged.map(({ rule, calls: number, reason }) => ({ rule, calls: number, why: reason })));
}
