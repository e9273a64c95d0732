import { HOUR_MS } from '../../values/duration.ts';
import { DECLARED, UNRESOLVED } from '../basis.ts';
import { type CallRecord, type KnownCall, saveCall, stateOf } from '../call-record.ts';
import { callKey, joinId } from '../keys.ts';
import type { Rulebook } from '../rulebook.ts';
import { isLimitClaim } from '../rules/limit/claim.ts';
import type { Operation } from '../txn.ts';
import { Settle, type SettleRequest } from './settle.ts';

const FIRST_ASK_AGAIN_MS = 1000;

/** Whether a call's lease has lapsed and the audit does not say so yet. */
export function lapsedInSilence(record: CallRecord, now: number): boolean {
  return stateOf(record, now) !== record.state && record.lapseNoted !== record.leaseEnd;
}

/** Records a lapsed lease in the audit, once. The call stays as it is, since its process may only be frozen. */
export function noteLapse(slot: string): Operation<boolean> {
  return {
    keys: [callKey(slot)],
    repeatable: true,
    apply(txn) {
      const record = txn.get<CallRecord>(callKey(slot));
      if (record === undefined || !lapsedInSilence(record, txn.now)) return false;
      saveCall(txn, callKey(slot), { ...record, lapseNoted: record.leaseEnd });
      txn.events.push({
        type: 'settle',
        at: txn.now,
        id: joinId(slot, record.attempt),
        ...record.facts,
        cost: record.cost ?? record.facts.cost,
        outcome: 'unknown',
        reason: 'lease_lapsed',
        basis: record.basis ?? DECLARED,
        startedAt: record.startedAt,
        counters: record.claims.filter(isLimitClaim).map(({ key }) => key),
      });
      return true;
    },
  };
}

/** When a call's outcome became unknown. */
export function unknownSince({ unknownAt, leaseEnd }: CallRecord): number {
  return unknownAt ?? leaseEnd;
}

/** When to ask the provider about an unknown call: at once, and then after as long again as it has been unknown. */
export function askDueAt(record: CallRecord): number {
  const { askedAt } = record;
  if (askedAt === undefined) return 0;
  return askedAt + Math.min(Math.max(askedAt - unknownSince(record), FIRST_ASK_AGAIN_MS), HOUR_MS);
}

/** Takes the right to ask the provider, so that many workers ask no more often than one. False if another has. */
export function takeAsking({ slot, attempt, record: seen }: KnownCall): Operation<boolean> {
  return {
    keys: [callKey(slot)],
    apply(txn) {
      const record = txn.get<CallRecord>(callKey(slot));
      if (record?.attempt !== attempt || record.askedAt !== seen.askedAt) return false;
      saveCall(txn, callKey(slot), { ...record, askedAt: txn.now });
      return true;
    },
  };
}

/** Whether a call has no key and no cost. */
export function isFree({ keyed, cost, facts }: CallRecord): boolean {
  return !keyed && Object.keys(cost ?? facts.cost).length === 0;
}

/** How the policy ends a tool's unknown outcomes, and after how long. */
export function endingOf(
  rulebook: Rulebook,
  name: string,
  isFreeCall: boolean,
  hasReconcileHook: boolean,
): { ending: 'charge' | 'release' | 'keep'; afterMs: number } {
  const tool = rulebook.findTool(rulebook.currentTool(name));
  const drains = (tool?.effect === 'read' || (tool?.effect === 'write' && isFreeCall)) && !hasReconcileHook;
  const { afterMs = 0, ending = drains ? 'charge' : 'keep' } = tool?.onUnknown ?? {};
  return { ending, afterMs };
}

/** When the policy ends an unknown outcome, and the operation that does. Undefined if it waits for someone who knows. */
export function onUnknown(
  rulebook: Rulebook,
  { slot, attempt, record }: KnownCall,
  hasReconcileHook: boolean,
): { dueAt: number; settle: Settle } | undefined {
  const { ending, afterMs } = endingOf(rulebook, record.facts.tool, isFree(record), hasReconcileHook);
  if (ending === 'keep') return undefined;
  const cost = record.cost ?? record.facts.cost;
  const request: SettleRequest =
    ending === 'release'
      ? { outcome: 'no_effect', by: UNRESOLVED.source }
      : { outcome: 'done', charge: { cost, basis: UNRESOLVED }, by: UNRESOLVED.source };
  const dueAt = afterMs === 0 ? 0 : unknownSince(record) + afterMs;
  return { dueAt, settle: new Settle(rulebook, slot, attempt, record, request) };
}
