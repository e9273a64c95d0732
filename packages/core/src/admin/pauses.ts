import { END } from '../commit/log.ts';
import { AdminError } from '../engine/admin-error.ts';
import { scopeOf, validated, wholeNumber } from '../engine/admin-input.ts';
import type { CallFacts, Signed } from '../engine/events.ts';
import { LISTS } from '../engine/keys.ts';
import { liftPause, type PauseSetting, setPause } from '../engine/operations/pause.ts';
import { covers, storedTarget, type Target } from '../engine/pause-targets.ts';
import type { Pause, StoredPause } from '../engine/pauses.ts';
import type { Operation } from '../engine/txn.ts';
import { encodeCanonical } from '../values/codec.ts';
import { hashOf } from '../values/hash.ts';
import { isObject } from '../values/path.ts';
import { few } from '../values/similar.ts';
import { count, joined } from '../values/words.ts';
import { type AdminContext, collect, signature } from './context.ts';
import { requireMatchable, toolsOf, wasSeen } from './slips.ts';
import { openCallPage } from './open-calls.ts';

/**
 * What a kill switch stops: `'all'`, or the calls with all of these values. A name is one from the scope, or `tool`
 * (which may have a wildcard), `vendor`, `resource`, `category`, `recipient`, `model` or `args` (whole, or their hash in the audit).
 */
export type PauseTarget = 'all' | Readonly<Record<string, string | number | object | undefined>>;

/** How to pause. */
export interface PauseOptions extends Signed {
  /** Also aborts the signal of the calls that are running. */
  abort?: boolean | undefined;
  /** Accepts a target that matches nothing yet, such as a tool of the next deploy. */
  force?: boolean | undefined;
}

/** How to resume. */
export interface ResumeOptions extends Signed {
  /** The `at` of the pause that the operator has seen. One that was set since is not lifted. */
  pausedAt?: number | undefined;
}

/** What a target matches. */
export interface Matches {
  /** The policies' tools that it can stop. */
  tools: string[];
  /** How many calls that it covers are running. */
  running: number;
  /** Whether it covers a call near the end of the audit. */
  seenLately: boolean;
  /** The same in words. */
  summary: string;
}

function readTarget(input: PauseTarget): Target {
  if (input === 'all') return { scope: {} };
  const args = isObject(input?.args) && validated(() => hashOf(encodeCanonical(input.args, Infinity)));
  const values = scopeOf((args ? { ...input, args } : input) as Record<string, string>);
  const size = Object.keys(values).length;
  // A name whose value went missing would widen the target, and not narrow it.
  if (size === 0 || size !== Object.keys(input).length) {
    throw new AdminError(
      'invalid_input',
      `A target is 'all', or names with values, such as { agent: 'support' }.`,
    );
  }
  const { tool, ...scope } = values;
  return storedTarget({ scope, tool });
}

/** Makes a change to the kill switches of every shard, and says whether any has changed. The first shard audits it. */
export async function onEveryShard(
  { shards, rulebook }: AdminContext,
  change: (shard: PauseSetting) => Operation<boolean>,
): Promise<boolean> {
  const changed = shards.all.map(({ index, committer }) =>
    committer.submit(change({ audited: index === 0, rulebook, secret: shards.secret })),
  );
  return (await Promise.all(changed)).includes(true);
}

export async function pause(
  context: AdminContext,
  input: PauseTarget,
  options: PauseOptions,
): Promise<boolean> {
  const target = readTarget(input);
  if (input !== 'all' && !options?.force)
    await requireMatchable(context, target, 'Nothing was paused. With force, it is taken as written.');
  const given = { ...signature(options), abort: options.abort || undefined };
  return onEveryShard(context, (shard) => setPause(target, given, shard));
}

export async function resume(
  context: AdminContext,
  input: PauseTarget,
  options: ResumeOptions,
): Promise<boolean> {
  const given = { ...signature(options), pausedAt: options.pausedAt };
  if (given.pausedAt !== undefined) wholeNumber('pausedAt', given.pausedAt, 0);
  const target = readTarget(input);
  if (await onEveryShard(context, (shard) => liftPause(target, given, shard))) return true;
  await requireMatchable(context, target, 'Nothing was resumed.');
  return false;
}

export async function pauses(context: AdminContext): Promise<Pause[]> {
  const all = await collect(context, LISTS.pauses, (key, { pause }: StoredPause) => [key, pause] as const);
  // Each shard has set a pause by its own clock. The latest time stands for all, so that `pausedAt` lifts it on all.
  const latest = new Map(all.toSorted(([, a], [, b]) => a.at - b.at));
  return structuredClone([...latest.values()]).sort((a, b) => a.at - b.at);
}

export async function matches(context: AdminContext, input: PauseTarget): Promise<Matches> {
  const target = readTarget(input);
  const isCovered = (call: CallFacts): boolean =>
    covers(target, call, context.rulebook, context.shards.secret);
  const tools = toolsOf(context, target);
  const [{ rows }, seenLately] = await Promise.all([
    openCallPage(context.ledger, { state: ['running'], limit: END }),
    wasSeen(context, target),
  ]);
  const running = rows.filter(isCovered).length;
  const namesTools = (target.tool ?? target.scope.vendor) !== undefined && tools.length > 0;
  const summary = joined(
    namesTools && `It covers ${few(tools, 'and')}.`,
    running > 0 && `It matches ${count(running, 'running call')}.`,
    running === 0 &&
      (seenLately ? 'It matches recent calls, and none is running.' : 'No recent call matches it.'),
  );
  return { tools, running, seenLately, summary };
}
