import { HOUR_MS } from '../../values/duration.ts';
import { AdminError } from '../admin-error.ts';
import type { CallRecord } from '../call-record.ts';
import type { Decision } from '../decision.ts';
import type { CallFacts, Signed } from '../events.ts';
import { callKey, NOTICES_KEY } from '../keys.ts';
import { keyOfTarget, type Target } from '../pause-targets.ts';
import { type Pause, pausedDecision, pauseOn, pausesOf, savePause, shapesIn } from '../pauses.ts';
import type { Rulebook } from '../rulebook.ts';
import { NeedKeys, type Operation } from '../txn.ts';

/** How long past its lease a hold may still stand for work that is going on. */
const WATCH_LAPSED_MS = HOUR_MS;

/** What a change to one shard's kill switches needs to know. */
export interface PauseSetting {
  audited: boolean;
  rulebook: Rulebook;
  secret: string;
}

/** Sets a kill switch, and says whether anything changed. One that is set can be made to abort. */
export function setPause(
  target: Target,
  { by, reason, abort, erasing }: Signed & Pick<Pause, 'abort' | 'erasing'>,
  { audited, rulebook, secret }: PauseSetting,
): Operation<boolean> {
  const { tool } = target;
  const was =
    tool === undefined ? [] : rulebook.earlierTools(tool).map((earlier) => [earlier, tool] as const);
  return {
    keys: [NOTICES_KEY, keyOfTarget(target)],
    apply(txn) {
      const before = pauseOn(txn, target);
      if (before && (before.abort || !abort)) return false;
      const pause = {
        ...target,
        abort,
        erasing,
        by,
        reason: reason ?? before?.reason,
        at: before?.at ?? txn.now,
      };
      savePause(txn, target, pause, { was, secret });
      if (audited) txn.events.push({ type: 'pause', at: txn.now, ...target, abort, by, reason });
      return true;
    },
  };
}

/** Clears a kill switch, and says whether there was one. It refuses to clear one that was set after `pausedAt`. */
export function liftPause(
  target: Target,
  { pausedAt = Infinity, ...signed }: Signed & { pausedAt?: number | undefined },
  { audited, rulebook, secret }: PauseSetting,
): Operation<boolean> {
  // A pause on a tool stops it under all of its names, so any of them lifts it.
  const aliases = target.tool === undefined ? [undefined] : rulebook.names.aliases(target.tool);
  const targets = aliases.map((tool) => ({ ...target, tool }));
  return {
    keys: [NOTICES_KEY, ...targets.map(keyOfTarget)],
    apply(txn) {
      let isLifted = false;
      for (const one of targets) {
        const pause = pauseOn(txn, one);
        if (pause === undefined) continue;
        if (pause.at > pausedAt)
          throw new AdminError('conflict', `${pause.by} has paused these calls anew. Nothing was resumed.`);
        savePause(txn, one, undefined, { secret });
        if (audited) txn.events.push({ type: 'resume', at: txn.now, ...one, ...signed });
        isLifted = true;
      }
      return isLifted;
    },
  };
}

/** Whether any pause aborts running calls. */
export const anyPauseAborts: Operation<boolean> = {
  keys: [NOTICES_KEY],
  repeatable: true,
  apply: (txn) => shapesIn(txn)?.some(({ aborting }) => aborting > 0) ?? false,
};

/** Why a running call is to be aborted, if it is. A hold is known by its record alone, which says when it has `ended`. */
export function abortOf(
  rulebook: Rulebook,
  { slot, attempt, facts }: { slot: string; attempt: string; facts?: CallFacts | undefined },
): Operation<Decision | 'ended' | undefined> {
  return {
    keys: facts ? [NOTICES_KEY] : [NOTICES_KEY, callKey(slot)],
    repeatable: true,
    apply(txn) {
      const known = facts ?? factsIfOpen(txn.get<CallRecord>(callKey(slot)), attempt, txn.now);
      if (known === undefined) return 'ended';
      const pauses = pausesOf(txn, known, rulebook);
      return pauses instanceof NeedKeys ? pauses : pausedDecision(pauses.filter(({ abort }) => abort));
    },
  };
}

function factsIfOpen(record: CallRecord | undefined, attempt: string, now: number): CallFacts | undefined {
  if (record?.attempt !== attempt || record.state === 'done' || record.state === 'released') return undefined;
  return now < record.leaseEnd + WATCH_LAPSED_MS ? record.facts : undefined;
}
