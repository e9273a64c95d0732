import { units } from '../../values/amount.ts';
import { DAY_MS } from '../../values/duration.ts';
import { isApprovalClaim } from '../approved-call.ts';
import { basisAfter, type Charge, DECLARED, UNRESOLVED } from '../basis.ts';
import { type CallRecord, saveCall, stateOf } from '../call-record.ts';
import { CALLS } from '../cost.ts';
import { isListed } from '../error-facts.ts';
import type { Amounts, AuditEvent } from '../events.ts';
import { callKey, joinId } from '../keys.ts';
import { atLeastExpected } from '../open-ended/recent-costs.ts';
import { filterReported } from '../results.ts';
import { kindOf } from '../rule-types.ts';
import { type Claim, type Ending, keysOf } from '../rule.ts';
import type { Rulebook } from '../rulebook.ts';
import { countAttempt, countsCalls, isLimitClaim } from '../rules/limit/claim.ts';
import { type LateLimit, lateLimits } from '../rules/limit/late-limits.ts';
import { noteUndeclared, type UndeclaredCharge, undeclaredCharge } from '../rules/limit/undeclared.ts';
import type { Tool } from '../tool.ts';
import type { NeedKeys, Operation, Txn } from '../txn.ts';
import { auditedDraws } from '../recalled-call.ts';
import { correctCharge } from './correct.ts';

const SUSPENDED_LEASE_MS = DAY_MS;
const LATE_REPORT = { by: 'tool', reason: 'Its report came after onUnknown had charged an estimate.' };

/** What someone says became of an attempt. */
export interface SettleRequest extends Pick<
  AuditEvent,
  'filtered' | 'shadow' | 'invalidCharge' | 'reason' | 'error'
> {
  /** `cancelled` says that the tool's body never started, and `threw` that its error does not say what happened. */
  outcome: Ending['outcome'] | 'cancelled' | 'threw';
  /** The encoded result, if it is to be replayed. */
  result?: string | undefined;
  /** The rules on results have yet to see it. */
  isUnfiltered?: true | undefined;
  resultHash?: string | undefined;
  /** The real cost. Meters that it leaves out settle at what was held. */
  charge?: Charge | undefined;
  health?: Ending['health'];
  stillRunning?: Ending['stillRunning'];
  resumeToken?: string | undefined;
  /** Set when the report is not the worker's own. Such a report settles only an unknown outcome. */
  by?: string | undefined;
}

/** Whether the report changed the call. If not, the state that the call is in, or `superseded`. */
export type Settled = 'settled' | 'superseded' | CallRecord['state'];

/** Ends an attempt: charges or releases its holds, and keeps what a duplicate will need. */
export class Settle implements Operation<Settled> {
  readonly keys: string[];
  readonly repeatable: boolean;
  readonly bytes: number;
  readonly #key: string;
  readonly #known: CallRecord | undefined;
  readonly #slot: string;
  readonly #attempt: string;
  readonly #request: SettleRequest;
  readonly #rulebook: Rulebook;
  readonly #tool: Tool | undefined;
  readonly #late: readonly LateLimit[];
  readonly #undeclared: UndeclaredCharge | undefined;

  /** `known` is the record as the caller last saw it, which tells the keys to lock. */
  constructor(
    rulebook: Rulebook,
    slot: string,
    attempt: string,
    known: CallRecord | undefined,
    request: SettleRequest,
  ) {
    this.#known = known;
    this.#slot = slot;
    this.#attempt = attempt;
    this.#rulebook = rulebook;
    this.#tool = known && rulebook.findTool(known.facts.tool);
    const { isUnfiltered, result } = request;
    this.#request =
      known && isUnfiltered && result
        ? { ...request, ...filterReported(rulebook, known, result) }
        : underPolicy(request, this.#tool);
    this.#late = known && request.charge ? lateLimits(rulebook, known, request.charge.cost) : [];
    this.#undeclared =
      known && request.charge && undeclaredCharge(known.facts, request.charge.cost, rulebook.names);
    this.#key = callKey(slot);
    this.keys = keysOf(known?.claims ?? []);
    this.keys.push(this.#key);
    for (const { key } of this.#late) this.keys.push(key);
    if (this.#undeclared) this.keys.push(this.#undeclared.key);
    this.repeatable = request.by === undefined;
    this.bytes = request.result?.length ?? 0;
  }

  apply(txn: Txn): Settled | NeedKeys {
    const request = this.#request;
    const record = txn.get<CallRecord>(this.#key);
    // A body that outlived its call has ended now, whatever has become of the record.
    if ((record?.attempt !== this.#attempt || record.state !== 'running') && !request.stillRunning)
      for (const claim of this.#known?.claims ?? [])
        kindOf(claim).linger?.(txn, claim, this.#attempt, undefined);
    if (record === undefined) {
      // An earlier try may have deleted it. A cancellation mostly follows a store that refuses every write.
      if (request.by === undefined && request.outcome !== 'cancelled') txn.confirm(this.#key);
      return 'superseded';
    }
    const state = record.attempt === this.#attempt ? stateOf(record, txn.now) : 'superseded';
    if (state !== 'superseded' && accepts(record, state, request)) {
      return (
        (record === this.#known ? undefined : txn.lacks(keysOf(record.claims))) ?? this.#settle(txn, record)
      );
    }
    // The policy's estimate gives way to the real cost, if the tool reports one after all.
    if (
      state === 'done' &&
      record.basis?.source === UNRESOLVED.source &&
      request.outcome === 'done' &&
      request.charge &&
      request.by === undefined
    ) {
      const call = { slot: this.#slot, attempt: this.#attempt, record };
      const correction = correctCharge(this.#rulebook, call, request.charge, LATE_REPORT);
      return txn.lacks(correction.keys) ?? correction.apply(txn) ?? 'settled';
    }
    // A repeat of the report that settled the call is silent. A report that was overtaken is worth knowing of.
    if (
      request.by === undefined &&
      request.outcome !== 'cancelled' &&
      (state === 'superseded' || record.resolved)
    ) {
      const id = joinId(this.#slot, this.#attempt);
      txn.events.push({
        type: 'settle',
        at: txn.now,
        id,
        ...record.facts,
        outcome: 'stale',
        reason: request.outcome === 'threw' ? 'unknown' : request.outcome,
      });
    } else if (request.by === undefined && state !== 'superseded') {
      txn.confirm(this.#key);
    }
    return state;
  }

  #settle(txn: Txn, record: CallRecord): Settled {
    const request = this.#request;
    const previous = record.cost ?? record.facts.cost;
    // A read that costs nothing leaves an operator nothing to find out.
    const costsNothing = Object.keys(previous).length === 0 && !request.charge && !request.invalidCharge;
    const failed =
      request.outcome === 'threw' && this.#tool?.effect === 'read' && costsNothing ? true : undefined;
    const outcome = failed ? 'done' : outcomeOf(record, request);
    const charge = outcome === 'unknown' ? atLeastExpected(record.claims, request.charge) : request.charge;
    const cost = costOf(previous, charge, outcome);
    const basis = basisAfter(cost, charge, record.basis);
    const at = request.by === undefined ? txn.now : Math.min(txn.now, record.leaseEnd);
    const ending: Ending = {
      outcome,
      attempt: record.attempt,
      at,
      cost,
      health: request.health,
      resultHash: request.resultHash,
      stillRunning: request.stillRunning,
      failed,
      resolved: request.by !== undefined,
    };

    // No effect frees what the call cost, but the attempt was made.
    const wasInVain = outcome === 'no_effect' && request.outcome !== 'cancelled';
    const held = record.claims.filter((claim) => !(wasInVain && countsCalls(claim)));
    if (this.#undeclared && outcome !== 'no_effect') noteUndeclared(txn, this.#undeclared);
    for (const late of this.#late) if (!held.some(({ key }) => key === late.key)) held.push(late.claim(txn));
    const event: AuditEvent = {
      type: request.by === undefined ? 'settle' : 'resolve',
      at: txn.now,
      id: joinId(this.#slot, record.attempt),
      ...record.facts,
      cost: outcome === 'no_effect' ? {} : cost,
      outcome,
      basis: outcome === 'no_effect' ? undefined : basis,
      startedAt: record.startedAt,
      counters: held.filter(isLimitClaim).map(({ key }) => key),
    };
    if (cost !== previous || outcome === 'no_effect') event.previous = previous;
    if (cost !== previous && Object.keys(cost).some((meter) => exceeds(cost, previous, meter)))
      event.overrun = true;
    if (failed) event.failed = true;
    if (outcome === 'no_effect') event.approvalId = held.find(isApprovalClaim)?.id;
    if (wasInVain) event.attempts = countAttempt(txn, record.claims, ending);
    for (const field of OPTIONAL_FIELDS)
      if (request[field] !== undefined) Object.assign(event, { [field]: request[field] });
    txn.events.push(event);

    const claims: Claim[] = [];
    for (const claim of held) {
      const kept = kindOf(claim).settle(txn, claim, ending);
      if (kept) claims.push(kept);
    }
    const draws = outcome === 'done' && auditedDraws(claims);
    if (draws) event.draws = draws;
    // With no key, no cost and no one else's word on it, nobody will ask about the call again.
    const settled = outcome === 'done' || outcome === 'no_effect';
    const isFree = Object.keys(cost).length === 0;
    if (settled && !record.keyed && request.by === undefined && (isFree || outcome === 'no_effect')) {
      txn.delete(this.#key);
      return 'settled';
    }
    saveCall(txn, this.#key, {
      ...record,
      state: outcome === 'no_effect' ? 'released' : outcome,
      leaseEnd: outcome === 'suspended' ? txn.now + SUSPENDED_LEASE_MS : record.leaseEnd,
      claims,
      cost: cost === record.facts.cost ? undefined : cost,
      result: outcome === 'done' ? request.result : undefined,
      basis: basis === DECLARED ? undefined : basis,
      resumeToken: request.resumeToken,
      keyIsSpent: wasInVain && request.by === undefined ? true : undefined,
      filters: outcome === 'done' ? undefined : record.filters,
      unknownAt: outcome === 'unknown' ? txn.now : undefined,
      error: outcome === 'unknown' ? request.error : undefined,
      resolved: request.by === undefined ? undefined : true,
    });
    return 'settled';
  }
}

const OPTIONAL_FIELDS = ['by', 'reason', 'filtered', 'shadow', 'invalidCharge', 'error'] as const;

/** A report as the tool's `noEffect` reads it. */
function underPolicy(request: SettleRequest, tool: Tool | undefined): SettleRequest {
  const isOpen = request.outcome === 'threw' || request.outcome === 'unknown';
  return isOpen && tool && isListed(tool.noEffect, request.error)
    ? { ...request, outcome: 'no_effect' }
    : request;
}

function accepts(record: CallRecord, state: CallRecord['state'], { by, outcome }: SettleRequest): boolean {
  if (by !== undefined) return state === 'unknown';
  if (record.state === 'running') return outcome !== 'cancelled' || !record.givenAgain;
  if (record.reopened) return false;
  // A late success is believed even after a release: the money has moved.
  if (outcome === 'done') return record.state !== 'done';
  // A retry's own failure says nothing about the attempt before it.
  return outcome === 'no_effect' && record.state === 'unknown' && record.follows !== 'unknown';
}

function outcomeOf({ follows }: CallRecord, { outcome, by }: SettleRequest): Ending['outcome'] {
  if (outcome === 'threw') return 'unknown';
  if (outcome === 'cancelled') return follows ? 'unknown' : 'no_effect';
  return outcome === 'no_effect' && follows === 'unknown' && by === undefined ? 'unknown' : outcome;
}

/** While the outcome is not known, a charge can raise what is held but never lower it. */
function costOf(held: Amounts, charge: Charge | undefined, outcome: Ending['outcome']): Amounts {
  if (charge === undefined || outcome === 'no_effect') return held;
  const cost = { ...held };
  for (const [meter, amount] of Object.entries(charge.cost)) {
    if (outcome === 'done' || exceeds(charge.cost, held, meter)) cost[meter] = amount;
  }
  return cost;
}

function exceeds(cost: Amounts, held: Amounts, meter: string): boolean {
  return units(cost[meter] ?? 0) > units(held[meter] ?? 0);
}

/** What an attempt gives back to the one that takes over. Only a suspended call goes on as the same call. */
export function givenBack(earlier: CallRecord, now: number): Claim[] {
  const goesOn = stateOf(earlier, now) === 'suspended';
  return earlier.claims.filter((claim) =>
    countsCalls(claim) ? goesOn : !isUndeclared(claim, earlier) && !isApprovalClaim(claim),
  );
}

function isUndeclared(claim: Claim, { facts }: CallRecord): boolean {
  return isLimitClaim(claim) && claim.meter !== CALLS && facts.cost[claim.meter] === undefined;
}

/** Ends an attempt that another takes over. Its approval and its holds on undeclared meters are handed on. */
export function endForTakeOver(
  txn: Txn,
  earlier: CallRecord,
): { handedOn: Claim[]; attempts: string[] | undefined } {
  const { claims, attempt, leaseEnd } = earlier;
  const ending: Ending = {
    outcome: 'no_effect',
    attempt,
    at: Math.min(txn.now, leaseEnd),
    cost: {},
    health: undefined,
    resultHash: undefined,
  };
  const released = givenBack(earlier, txn.now);
  for (const claim of released) kindOf(claim).settle(txn, claim, ending);
  const rest = claims.filter((claim) => !released.includes(claim));
  return { handedOn: rest.filter((claim) => !countsCalls(claim)), attempts: countAttempt(txn, rest, ending) };
}
