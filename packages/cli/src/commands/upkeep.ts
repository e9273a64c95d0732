import type { Erased, EraseOptions, Pruned } from '@pawl/core';
import { count } from '@pawl/kit';
import { type Command, InvalidArgumentError } from 'commander';
import { EXIT } from '../shared/failure.ts';
import { time } from '../shared/format.ts';
import {
  addAuditOptions,
  addSignatureOptions,
  signatureFrom,
  type SignatureOptions,
  type StoreOptions,
} from '../shared/options.ts';
import { instant, named } from '../shared/parsers.ts';
import { progress } from '../shared/progress.ts';
import { note, say, sayJson } from '../shared/terminal.ts';
import { withAdmin } from '../shared/with-admin.ts';

interface Removal extends StoreOptions, SignatureOptions {
  yes?: true;
  dryRun?: true;
}

/** `pawl index`. */
export function index(command: Command): void {
  command
    .option('--rebuild', 'fill the tables again from the log')
    .option('--reseal', 'rebuild, and accept the log as it now is')
    .option('--offload', 'then move the sealed pages from the store into --ledger');
  addAuditOptions(command, 'no policy').action(
    async (options: StoreOptions & Partial<Record<'rebuild' | 'reseal' | 'offload', true>>) => {
      const { rebuild, reseal, offload } = options;
      const how = { rebuild, reseal, offload, onProgress: progress('Indexing the audit') };
      await withAdmin(options, (admin) => admin.index(how));
      if (options.json) sayJson({ indexed: true });
      else say('The index is up to date.');
      if (options.ledger === undefined && options.store.startsWith('redis'))
        note('It ends with this command, since Redis cannot hold it. Give --ledger to keep it.');
    },
  );
}

/** `pawl prune`. */
export function prune(command: Command): void {
  command
    .requiredOption('--before <time>', 'remove events before this: 90d or 2026-03-02', cutOff)
    .option('--force', 'remove events that a sink has yet to get, too');
  addRemovalOptions(command).action(async (options: Removal & { before: number; force?: true }) => {
    const { before, force } = options;
    const how = { ...removalFrom(options), before, force };
    const pruned = { ...(await withAdmin(options, (admin) => admin.prune(how))), dryRun: how.dryRun };
    if (options.json) sayJson(pruned);
    else showPruned(before, pruned);
    remindOfYes(options);
  });
}

/** `pawl erase`. */
export function erase(command: Command): void {
  addRemovalOptions(command.requiredOption('--tenant <name>', 'the tenant', named)).action(
    async (options: Removal & { tenant: string }) => {
      const { tenant, yes } = options;
      const how = { ...removalFrom(options), force: yes };
      const erased = {
        ...(await withAdmin(options, (admin) => admin.erase(tenant, how))),
        dryRun: how.dryRun,
      };
      if (options.json) sayJson(erased);
      else showErased(tenant, erased);
      remindOfYes(options);
    },
  );
}

/** Someone who means six months by `6m` would lose all but the last six minutes, for good. */
function cutOff(text: string): number {
  if (/^\d+m$/.test(text))
    throw new InvalidArgumentError('m is minutes, not months. Write days, such as 180d, or a date.');
  return instant(text);
}

function addRemovalOptions(command: Command): Command {
  command
    .option('--yes', 'do it; this cannot be undone')
    .addOption(command.createOption('--dry-run', 'only say what would go').conflicts('yes'));
  return addAuditOptions(addSignatureOptions(command), 'needs policy');
}

function removalFrom(options: Removal): EraseOptions & { dryRun: boolean } {
  return { ...signatureFrom(options), dryRun: !options.yes, onProgress: progress('Reading the audit') };
}

/** A scheduled job that lacks `--yes` has to fail, or nobody would notice that it removes nothing. */
function remindOfYes({ yes, dryRun }: Removal): void {
  if (yes || dryRun) return;
  note('Nothing was removed. Add --yes to do it.');
  process.exitCode = EXIT.usage;
}

function showPruned(
  before: number,
  { events, keptFor, missedBy, dryRun }: Pruned & { dryRun: boolean },
): void {
  say(
    `${dryRun ? 'Would remove' : 'Removed'} ${count(events, 'event')} from before ${time(before)}. Budgets, keys and approvals stay as they are.`,
  );
  if (keptFor) say(`The rest are kept until ${keptFor.join(', ')} has had them. --force removes them too.`);
  if (missedBy) say(`Some of them never reached ${missedBy.join(', ')}.`);
}

function showErased(tenant: string, erased: Erased & { dryRun: boolean }): void {
  const { events, counters, calls, approvals, other, openCalls, sharedCounters, dryRun } = erased;
  const lines = [
    [events, `${count(events, 'audit event')}: their money stays in the totals, with no name`],
    [counters, `${count(counters, 'counter')}: those budgets start again, with no override or top-up`],
    [calls, `${count(calls, 'finished call')}: a repeat will run again`],
    [approvals, count(approvals, 'request for approval', 'requests for approval')],
    [other, `${count(other, 'record')} of halts, loops, labels and breakers`],
  ] as const;
  const found = lines.filter(([number]) => number > 0).map(([, text]) => `  ${text}`);
  if (found.length === 0) say(`The store has nothing of the tenant ${tenant}. Names are matched exactly.`);
  else say(`${dryRun ? 'Would erase' : 'Erased'}, of the tenant ${tenant}:`, found);
  if (sharedCounters > 0)
    say(
      `Not counted per tenant, and so kept with any agent, job or user names: ${count(sharedCounters, 'counter')}.`,
    );
  if (openCalls > 0)
    say(`First resolve or wait for ${count(openCalls, 'open call')}: pawl unknown --all --tenant ${tenant}`);
}
