import type { Story } from '@pawl/core';
import type { Command } from 'commander';
import { rowOf } from '../shared/events.ts';
import { CliError, EXIT } from '../shared/failure.ts';
import { costText, scopeText } from '../shared/format.ts';
import {
  addAuditOptions,
  addScopeOptions,
  addSignatureOptions,
  scopeFrom,
  type ScopeOptions,
  signatureFrom,
  type SignatureOptions,
  type StoreOptions,
} from '../shared/options.ts';
import { costs, instant, named } from '../shared/parsers.ts';
import { sayFields, sayTable } from '../shared/table.ts';
import { jsonLines, say, sayJson } from '../shared/terminal.ts';
import { withAdmin } from '../shared/with-admin.ts';

type Signing = StoreOptions & SignatureOptions;
type Costed = Signing & { cost: Record<string, string> };

/** `pawl call`. */
export function call(command: Command): void {
  command
    .argument('[id]', "a call's id, or an approval's")
    .option('--tool <name>', 'with --key, in place of an id', named)
    .option('--key <value>', 'the business key; repeat it for each part', (part, parts?: string[]) => [
      ...(parts ?? []),
      part,
    ])
    .option('--tenant <name>', "the call's tenant, if it had one", named);
  addAuditOptions(command, 'needs policy').action(
    async (
      id: string | undefined,
      options: StoreOptions & { tool?: string; key?: string[]; tenant?: string },
    ) => {
      const { tool, key, tenant } = options;
      const name = id ?? (tool && key && { tool, key, tenant });
      if (!name || (id && (tool ?? key ?? tenant)))
        throw new CliError('Give an id, or else --tool and --key.', EXIT.usage);
      const story = await withAdmin(options, (admin) => admin.call(name));
      if (story === undefined)
        throw new CliError('Nothing is known of that action. Its tool, key and tenant have to be exact.');
      return options.json ? sayJson(story) : showStory(story);
    },
  );
}

/** `pawl correct`. */
export function correct(command: Command): void {
  command
    .argument('<id>', 'the call')
    .requiredOption('--cost <meter=amount>', 'what it really cost, such as USD=12.30', costs);
  addAuditOptions(addSignatureOptions(command), 'needs policy').action(
    async (id: string, options: Costed) => {
      const { cost } = options;
      await withAdmin(options, (admin) => admin.correct(id, { cost, ...signatureFrom(options) }));
      return options.json ? sayJson({ id, cost }) : say(`Corrected to ${costText(cost)}.`);
    },
  );
}

/** `pawl reopen`. */
export function reopen(command: Command): void {
  addAuditOptions(addSignatureOptions(command.argument('<id>', 'the call')), 'needs policy').action(
    async (id: string, options: Signing) => {
      await withAdmin(options, (admin) => admin.reopen(id, signatureFrom(options)));
      if (options.json) return sayJson({ id });
      say('Reopened: it did not happen. Its charge is gone, and it may run again.');
    },
  );
}

/** `pawl adjust`. */
export function adjust(command: Command): void {
  addScopeOptions(command)
    .requiredOption('--cost <meter=amount>', 'such as USD=12.30, or USD=-12.30 for a rebate', costs)
    .option('--tool <name>', 'the tool that it belongs to', named)
    .option('--at <time>', 'when it belongs; the default is now', instant)
    .option('--id <id>', 'such as an invoice line; a repeat with this id adds nothing', named);
  addAuditOptions(addSignatureOptions(command), 'needs policy').action(
    async (options: Costed & ScopeOptions & { tool?: string; at?: number; id?: string }) => {
      const { cost, tool, at, id } = options;
      const adjustment = { cost, tool, at, id, scope: scopeFrom(options), ...signatureFrom(options) };
      const added = await withAdmin(options, (admin) => admin.adjust(adjustment));
      if (options.json) return sayJson({ added, cost });
      say(added ? `Adjusted by ${costText(cost)}.` : 'That adjustment was made before. Nothing was added.');
    },
  );
}

function showStory({ id, tool, scope, state, cost, idempotencyKey, result, events }: Story): void {
  sayFields({
    Call: id,
    Tool: tool,
    Scope: scopeText(scope),
    State: state.replace('_', ' '),
    Cost: costText(cost),
    "Provider's key": idempotencyKey,
    Result: result === undefined ? undefined : jsonLines(result, 0).join(''),
  });
  say('');
  if (events.length > 0)
    sayTable(events.map((event) => ({ ...rowOf(event), tool: undefined, scope: undefined })));
}
