import type { Gate } from '../approval-gate.ts';
import { saveApproval } from '../approvals.ts';
import { takeApproval } from '../approved-call.ts';
import { type CallRecord, DEFAULT_LEASE_MS, firstSentAt, saveCall } from '../call-record.ts';
import type { AuditEvent } from '../events.ts';
import { callKey, joinId } from '../keys.ts';
import { renew } from '../operations/renew.ts';
import { endForTakeOver } from '../operations/settle.ts';
import { filtersOf } from '../results.ts';
import type { Claim } from '../rule.ts';
import { holdAtLeast, isLimitClaim } from '../rules/limit/claim.ts';
import { NeedKeys } from '../txn.ts';
import type { Hearing } from './hearing.ts';
import type { Admission } from './request.ts';

/** Admits a call: holds what it needs, uses up its approval and claims its key. `earlier` is an attempt that it takes over. */
export function take(
  hearing: Hearing,
  { next: approval, closed }: Gate,
  earlier: CallRecord | undefined,
  follows: CallRecord['follows'],
): Admission {
  const { txn, plan, request, rulebook } = hearing;
  const { facts, slot: keyedSlot, businessKey, reader, marks } = plan.action;
  const { slot, attempt, leaseMs, errand, offline } = request;
  const startedAt = txn.now - (offline?.ageMs ?? 0);
  const key = callKey(slot);
  // What a worker runs is always kept for the agent's repeat.
  const keyed = keyedSlot !== undefined || errand !== undefined;
  const { retention } = rulebook;
  const event: AuditEvent = { type: 'allow', at: txn.now, id: joinId(slot, attempt), ...facts };

  const claims: Claim[] = [];
  if (earlier) {
    const { handedOn, attempts } = endForTakeOver(txn, earlier);
    claims.push(...handedOn);
    event.attempts = attempts;
    event.replaces = joinId(slot, earlier.attempt);
  }
  const leaseEnd = txn.now + leaseMs;
  if (closed) saveApproval(txn, closed);
  if (approval) {
    claims.push(takeApproval(txn, approval, plan.action, leaseEnd, errand !== undefined));
    event.approvalId = approval.id;
  }

  for (const { check } of plan.checks) {
    const claim = check.take?.(txn, attempt, leaseEnd, startedAt);
    if (claim)
      claims.push(earlier?.cost && isLimitClaim(claim) ? holdAtLeast(txn, claim, earlier.cost) : claim);
  }
  if (earlier?.cost) event.cost = earlier.cost;
  if (offline) Object.assign(event, { startedAt, offline: true });
  const { keyNumber, keyIsSpent, rejection } = txn.get<CallRecord>(key) ?? {};
  const record: CallRecord = {
    state: 'running',
    attempt,
    facts,
    reader,
    startedAt,
    leaseEnd,
    keepMs: businessKey ? retention.keysMs : retention.jobsMs,
    keyed,
    requestHash: request.requestHash,
    rejection,
    claims,
    cost: earlier?.cost,
    basis: earlier?.basis && { ...earlier.basis, estimated: true },
    follows: earlier?.follows === 'unknown' ? 'unknown' : follows,
    firstAt: earlier && firstSentAt(earlier),
    keyNumber: keyIsSpent ? (keyNumber ?? 0) + 1 : keyNumber,
    marks,
    filters: !keyed ? undefined : filtersOf(rulebook, facts, plan.resultRules),
  };
  saveCall(txn, key, record);
  event.counters = claims.filter(isLimitClaim).map(({ key }) => key);
  hearing.record('allowed', event);
  if (leaseMs !== DEFAULT_LEASE_MS) event.leaseMs = leaseMs;
  return { status: 'admitted', record, leaseLeftMs: leaseMs };
}

/** Gives a request whose reply was lost the hold that it took, with a whole lease. */
export function giveAgain(
  { txn, request: { slot, leaseMs } }: Hearing,
  { attempt }: CallRecord,
): Admission | NeedKeys {
  const renewed = renew(slot, attempt, [], leaseMs).apply(txn);
  if (renewed instanceof NeedKeys) return renewed;
  const record: CallRecord = { ...(txn.get<CallRecord>(callKey(slot)) as CallRecord), givenAgain: true };
  saveCall(txn, callKey(slot), record);
  return { status: 'admitted', record, leaseLeftMs: record.leaseEnd - txn.now };
}
