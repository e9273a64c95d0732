import type { OpenBreaker, Pause, PauseTarget } from '@pawl/core';
import { type Command, Option } from 'commander';
import { CliError, EXIT } from '../shared/failure.ts';
import { relative, scopeText } from '../shared/format.ts';
import {
  addScopeOptions,
  addSignatureOptions,
  addStoreOptions,
  scopeFrom,
  type ScopeOptions,
  signatureFrom,
  type SignatureOptions,
  type StoreOptions,
} from '../shared/options.ts';
import { named } from '../shared/parsers.ts';
import { sayTable } from '../shared/table.ts';
import { note, say, sayJson } from '../shared/terminal.ts';
import { withAdmin } from '../shared/with-admin.ts';

type Options = StoreOptions & ScopeOptions & SignatureOptions;
type TargetOptions = Options & { all?: true } & Partial<Record<keyof typeof ABOUT_THE_CALL, string>>;

const ABOUT_THE_CALL = {
  tool: 'one tool; * is a wildcard',
  vendor: 'the tools of one vendor',
  model: 'one model, such as gpt-4o',
  resource: 'the calls on one resource',
  category: 'the calls in one category',
  recipient: 'the calls to one recipient',
};

/** `pawl pause`. */
export function pause(command: Command): void {
  addTargetOptions(command)
    .option('--abort', 'also abort the calls that are running')
    .option('--force', 'accept a target that matches nothing yet')
    .action(async (options: TargetOptions & { abort?: true; force?: true }) => {
      const target = targetFrom(options);
      const { abort, force } = options;
      const { changed, matches } = await withAdmin(options, async (admin) => ({
        changed: await admin.pause(target, { ...signatureFrom(options), abort, force }),
        // The pause is set by now, so a failure to describe it is not the command's.
        matches: await admin.matches(target).catch(() => undefined),
      }));
      if (options.json) return sayJson({ target, changed, matches });
      const running = abort ? 'are being aborted' : 'will finish, unless you add --abort';
      if (changed) say(`Paused ${targetText(target)}. Calls that are running ${running}.`);
      else say(`Already paused: ${targetText(target)}.`);
      if (matches) say(matches.summary);
    });
}

/** `pawl resume`. */
export function resume(command: Command): void {
  addTargetOptions(command).action(async (options: TargetOptions) => {
    const target = targetFrom(options);
    const left = await withAdmin(options, async (admin) => {
      if (await admin.resume(target, signatureFrom(options))) return admin.pauses();
      throw new CliError(`There is no pause on exactly ${targetText(target)}. pawl pauses lists them.`);
    });
    if (options.json) return sayJson({ target, pauses: left });
    say(`Resumed ${targetText(target)}.`);
    if (left.length > 0) note(`Other pauses are still set (${left.length}). pawl pauses lists them.`);
  });
}

/** `pawl pauses`. */
export function pauses(command: Command): void {
  const row = ({ scope, tool, abort, by, at, reason }: Pause): Record<string, string | undefined> => ({
    paused: scopeText({ ...scope, ...(tool && { tool }) }) || 'all calls',
    running: abort && 'aborted',
    by,
    since: relative(at),
    reason,
  });
  addStoreOptions(command, 'no policy').action(async (options: StoreOptions) => {
    const all = await withAdmin(options, (admin) => admin.pauses());
    if (options.json) return sayJson(all);
    return all.length === 0 ? say('Nothing is paused.') : sayTable(all.map(row));
  });
}

/** `pawl breakers`. */
export function breakers(command: Command): void {
  const nextProbe = (at: number): string => (at > Date.now() ? relative(at) : 'the next call');
  const row = ({
    kind,
    rule,
    scope,
    openUntil,
    message,
  }: OpenBreaker): Record<string, string | undefined> => ({
    kind: kind === 'job' ? 'halted job' : kind,
    rule,
    scope: scopeText(scope),
    'next probe': openUntil === undefined ? undefined : nextProbe(openUntil),
    why: message,
  });
  addStoreOptions(addScopeOptions(command), 'no policy').action(
    async (options: StoreOptions & ScopeOptions) => {
      const scope = scopeFrom(options);
      const open = await withAdmin(options, (admin) => admin.breakers({ scope }));
      if (options.json) return sayJson(open);
      if (open.length > 0) return sayTable(open.map(row));
      const among = scopeText(scope);
      say(`No breaker is open, and no job is halted${among && `, with ${among}`}.`);
    },
  );
}

/** `pawl reset`. */
export function reset(command: Command): void {
  command.argument('<rule>', 'the rule that opened or halted');
  command.option('--force', 'let a job go on although its limit has no room');
  addStoreOptions(addSignatureOptions(addScopeOptions(command)), 'needs policy').action(
    async (rule: string, options: Options & { force?: true }) => {
      const scope = scopeFrom(options);
      const how = { ...signatureFrom(options), force: options.force };
      await withAdmin(options, (admin) => admin.reset(rule, scope, how));
      if (options.json) return sayJson({ rule, scope });
      say(`Reset ${rule} for ${scopeText(scope) || 'everyone'}.`);
    },
  );
}

function addTargetOptions(command: Command): Command {
  addScopeOptions(command);
  for (const [name, help] of Object.entries(ABOUT_THE_CALL)) command.option(`--${name} <name>`, help, named);
  const narrower = [...Object.keys(ABOUT_THE_CALL), 'tenant', 'agent', 'job', 'scope'];
  command.addOption(new Option('--all', 'every call').conflicts(narrower));
  return addStoreOptions(addSignatureOptions(command), 'no policy');
}

function targetFrom(options: TargetOptions): PauseTarget {
  const given = Object.entries(options).filter(([name]) => Object.hasOwn(ABOUT_THE_CALL, name));
  const target = { ...scopeFrom(options), ...Object.fromEntries(given) };
  if (Object.keys(target).length > 0) return target;
  if (options.all) return 'all';
  throw new CliError('Name a target, such as --agent NAME or --tool NAME, or pass --all.', EXIT.usage);
}

function targetText(target: PauseTarget): string {
  return target === 'all' ? 'all calls' : scopeText(target as Record<string, string>);
}
