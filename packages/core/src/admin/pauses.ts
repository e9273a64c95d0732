import { END } from '../commit/log.ts';
import { AdminError } from '../engine/admin-error.ts';
import { scopeOf, validated } from '../engine/admin-input.ts';
import type { CallFacts, Signed } from '../engine/events.ts';
import { LISTS } from '../engine/keys.ts';
import { changePause } from '../engine/operations/pause.ts';
import { covers, storedTarget, type Target } from '../engine/pause-targets.ts';
import type { Pause, StoredPause } from '../engine/pauses.ts';
import { encodeCanonical } from '../values/codec.ts';
import { hashOf } from '../values/hash.ts';
import { isObject } from '../values/path.ts';
import { few } from '../values/similar.ts';
import { count, joined } from '../values/words.ts';
import { type AdminContext, collect, signature } from './context.ts';
import { type CheckingContext, requireMatchable, toolsOf, wasSeen } from './doubts.ts';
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

/** Sets or clears a kill switch on every shard, unchecked, and says whether anything changed. */
export async function setPause(
  { shards, rulebook }: AdminContext,
  type: 'pause' | 'resume',
  input: PauseTarget,
  options: PauseOptions,
  mode: 'audited' | 'unaudited' = 'audited',
): Promise<boolean> {
  const given = {
    ...signature(options),
    abort: options.abort ? (true as const) : undefined,
    erasing: mode === 'unaudited' || undefined,
  };
  const target = readTarget(input);
  const changed = await Promise.all(
    shards.all.map(({ committer }, shard) =>
      committer.submit(
        changePause(type, target, given, {
          audited: shard === 0 && mode === 'audited',
          rulebook,
          secret: shards.secret,
        }),
      ),
    ),
  );
  return changed.includes(true);
}

export async function pause(
  context: CheckingContext,
  input: PauseTarget,
  options: PauseOptions,
): Promise<boolean> {
  if (input !== 'all' && !options?.force)
    await requireMatchable(
      context,
      readTarget(input),
      'Nothing was paused. With force, it is taken as written.',
    );
  return setPause(context, 'pause', input, options);
}

export async function resume(context: CheckingContext, input: PauseTarget, signed: Signed): Promise<boolean> {
  if (await setPause(context, 'resume', input, signed)) return true;
  await requireMatchable(context, readTarget(input), 'Nothing was resumed.');
  return false;
}

export async function pauses(context: AdminContext): Promise<Pause[]> {
  const all = await collect(
    context,
    LISTS.pauses,
    (key, stored: StoredPause) => [key, stored.pause] as const,
  );
  return structuredClone([...new Map(all).values()]).sort((a, b) => a.at - b.at);
}

export async function matches(context: CheckingContext, input: PauseTarget): Promise<Matches> {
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
