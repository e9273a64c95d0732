import type { Finding, OpenCall } from '@pawl/core';
import { count } from '@pawl/kit';
import { type Command, Option } from 'commander';
import { CliError, EXIT } from '../shared/failure.ts';
import { costText, relative, scopeText } from '../shared/format.ts';
import {
  addListOptions,
  addSignatureOptions,
  addStoreOptions,
  type ListOptions,
  queryFrom,
  signatureFrom,
  type SignatureOptions,
  type StoreOptions,
} from '../shared/options.ts';
import { costs, data } from '../shared/parsers.ts';
import { sayTable } from '../shared/table.ts';
import { note, say, sayJson } from '../shared/terminal.ts';
import { withAdmin } from '../shared/with-admin.ts';

interface ResolveOptions extends StoreOptions, SignatureOptions {
  happened?: true;
  didNotHappen?: true;
  cost?: Record<string, string>;
  value?: { value: unknown };
}

/** `pawl calls`. */
export function calls(command: Command): void {
  addStoreOptions(addListOptions(command), 'no policy').action(
    async (options: StoreOptions & ListOptions) => {
      const query = { ...queryFrom(options), state: ['running', 'suspended'] } as const;
      const found = await withAdmin(options, (admin) => admin.openCalls(query));
      if (options.json) return sayJson(found);
      return found.length === 0 ? say('No call is running.') : sayTable(found.map(rowOf));
    },
  );
}

/** `pawl unknown`. */
export function unknown(command: Command): void {
  addStoreOptions(addListOptions(command), 'no policy')
    .option('--all', 'list running and suspended calls too')
    .action(async (options: StoreOptions & ListOptions & { all?: true }) => {
      const query = queryFrom(options);
      const found = await withAdmin(options, (admin) =>
        options.all ? admin.openCalls(query) : admin.unknown(query),
      );
      if (options.json) return sayJson(found);
      if (found.length === 0) return say(options.all ? 'No call is open.' : 'No outcome is unknown.');
      sayTable(found.map((call) => ({ ...rowOf(call), 'look for': call.reference ?? call.idempotencyKey })));
      note('Check with the provider, then: pawl resolve ID --happened, or --did-not-happen.');
    });
}

/** `pawl resolve`. */
export function resolve(command: Command): void {
  command
    .argument('<ids...>', 'the call, or many')
    .option('--happened', 'it had its effect: charge it, and never run it again')
    .addOption(
      new Option('--did-not-happen', 'it had none: free its hold, and let it run again').conflicts([
        'happened',
        'cost',
        'value',
      ]),
    )
    .option('--cost <meter=amount>', 'what it really cost, such as USD=12.30', costs)
    .option('--value <json>', 'the result to give a repeat of the call', data);
  addStoreOptions(addSignatureOptions(command), 'needs policy').action(
    async (ids: [string, ...string[]], options: ResolveOptions) => {
      if (!options.happened && !options.didNotHappen)
        throw new CliError('Say what became of the call: --happened or --did-not-happen.', EXIT.usage);
      if (ids.length > 1) return resolveMany(ids, options);
      const [id] = ids;
      const finding: Finding = options.happened
        ? { happened: true, cost: options.cost, ...options.value }
        : { happened: false };
      await withAdmin(options, (admin) => admin.resolve(id, { ...finding, ...signatureFrom(options) }));
      if (options.json) sayJson({ id, happened: finding.happened });
      else if (finding.happened) say('Resolved: it happened. It is charged, and will not run again.');
      else say('Resolved: it did not happen. Its hold is free, and it may run again.');
    },
  );
}

async function resolveMany(ids: readonly string[], options: ResolveOptions): Promise<void> {
  if (options.cost || options.value)
    throw new CliError('--cost and --value are for one call at a time.', EXIT.usage);
  const happened = options.happened === true;
  const result = await withAdmin(options, (admin) =>
    admin.resolveAll(ids, { happened, ...signatureFrom(options) }),
  );
  if (result.refused.length > 0) process.exitCode = EXIT.refused;
  if (options.json) return sayJson(result);
  say(
    `Resolved ${count(result.resolved.length, 'call')} that ${happened ? 'happened' : 'did not happen'}.`,
    result.refused.map(({ id, message }) => `${id}: ${message}`),
  );
}

function rowOf(call: OpenCall): Record<string, string | undefined> {
  return {
    id: call.id,
    tool: call.tool,
    held: costText(call.cost),
    scope: scopeText(call.scope),
    resource: call.resource,
    state: call.lapsed ? 'unknown (its process went silent)' : call.state,
    error: call.error && Object.values(call.error).join(' '),
    started: relative(call.startedAt),
  };
}
