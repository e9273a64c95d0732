import type { Shard } from '../commit/shards.ts';
import { type CallRecord, type KnownCall, stateOf } from '../engine/call-record.ts';
import { joinId, LISTS, slotOf } from '../engine/keys.ts';
import { askDueAt, lapsedInSilence, noteLapse, onUnknown, takeAsking } from '../engine/operations/unknown.ts';
import { reconcileCall } from '../guard/reconcile.ts';
import type { Runtime } from '../guard/runtime.ts';
import { inParallel } from '../values/parallel.ts';
import { type Duty, pagesOf, type DutyPass } from './duty.ts';
import { guardFor } from './guards.ts';

const AT_ONCE = 25;

/** Records lapsed leases, asks the `reconcile` hooks, and applies `onUnknown`. */
export function unknownCalls(shard: Shard): Duty {
  return {
    restMs: 400,
    async run(pass) {
      let againInMs = Infinity;
      for await (const { page, now, guards } of pagesOf<CallRecord>(shard, LISTS.openCalls, pass)) {
        await inParallel(page, AT_ONCE, async ([key, record]) => {
          if (pass.signal.aborted) return;
          const call = { slot: slotOf(key), attempt: record.attempt, record };
          const dueAt =
            stateOf(record, now) === 'unknown'
              ? await attend(shard, call, now, guardFor(guards, record.facts.tool), pass)
              : record.leaseEnd;
          againInMs = Math.min(againInMs, dueAt - now);
        });
      }
      return againInMs;
    },
  };
}

/** Does what is due for one unknown call, and gives the time when more is. */
async function attend(
  { committer }: Shard,
  call: KnownCall,
  now: number,
  runtime: Runtime | undefined,
  { thorough, done }: DutyPass,
): Promise<number> {
  const { slot, attempt, record } = call;
  if (lapsedInSilence(record, now)) await committer.submit(noteLapse(slot));
  if (runtime === undefined) return Infinity;
  const hasHook = runtime.hooksFor(runtime.rulebook.currentTool(record.facts.tool))?.reconcile !== undefined;
  const { dueAt = Infinity, settle } = onUnknown(runtime.rulebook, call, hasHook) ?? {};

  // The provider's word comes before the policy's guess.
  const asks = hasHook && (thorough || Math.min(askDueAt(record), dueAt) <= now);
  if (asks && !(await committer.submit(takeAsking(call)))) return now;
  const found = asks && (await reconcileCall(runtime, joinId(slot, attempt)));
  if (found || (settle && dueAt <= now && (await committer.submit(settle)) === 'settled')) {
    done.resolved++;
    return Infinity;
  }
  return hasHook ? Math.min(dueAt, askDueAt(asks ? { ...record, askedAt: now } : record)) : dueAt;
}
