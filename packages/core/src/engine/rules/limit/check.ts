import { atLeastZero, formatAmount, ONE } from '../../../values/amount.ts';
import type { Action } from '../../action.ts';
import { CALLS } from '../../cost.ts';
import type { Decision } from '../../decision.ts';
import type { LookedUp } from '../../events.ts';
import type { Attempt, Check, Claim, Verdict } from '../../rule.ts';
import type { Txn } from '../../txn.ts';
import type { Group, Per } from '../common/per.ts';
import { alertOnRefusal, alertOnSpend } from './alerts.ts';
import { type Allowance, allowanceFor, isBehind } from './allowance.ts';
import { holdingOf, isLimitClaim, type LimitClaim } from './claim.ts';
import { Counter } from './counter.ts';
import { sumOf } from './credits.ts';
import { pay, roomIn, type Standing, standingIn } from './funding.ts';
import { type Found, lookupFailed, usableAt } from './lookup.ts';
import { isOwnCounter, noteUse, type Use } from './ownership.ts';
import { freesAt, type Span, type Window } from './window.ts';

const RETRY_WHEN_HELD_MS = 1000;

/** What a check needs of its limit. */
export interface CheckedLimit {
  readonly id: string;
  readonly meter: string;
  readonly window: Window;
  readonly per: Per;
  readonly keepMs: number;
  readonly countsAttempts: boolean;
  foundFor(action: Action): Found | undefined;
  read(txn: Txn, key: string, answer?: LookedUp): Counter;
  allowanceOf(counter: Counter, now: number, answer?: LookedUp): Allowance;
  maxFor(counter: Counter, allowance: Allowance, now: number): bigint | undefined;
  spanOf(allowance: Allowance, now: number): Span;
  note(counter: Counter, allowance: Allowance, now: number): void;
  hold(
    txn: Txn,
    group: Group,
    amount: bigint,
    leaseEnd: number,
    answer?: LookedUp,
    startedAt?: number,
  ): LimitClaim;
  refusal(max: bigint, detail: string, remaining: string): Decision;
  sharedRefusal(): Decision;
  verdict(decision: Decision): Verdict;
}

/** One call against one counter of a limit. This is where a budget is decided. */
export class LimitCheck implements Check {
  readonly key: string;
  readonly #limit: CheckedLimit;
  readonly #group: Group;
  readonly #amount: bigint;
  readonly #use: Use;
  readonly #action: Action;
  /** The commit in which it last found the limit used up. */
  #spentIn: Txn | undefined;
  #isHeld = false;

  constructor(limit: CheckedLimit, group: Group, amount: bigint, action: Action) {
    this.#limit = limit;
    this.#group = group;
    this.#amount = amount;
    this.#use = { per: limit.per, group, tenant: action.facts.scope.tenant };
    this.#action = action;
    this.key = group.key;
  }

  judge(txn: Txn, earlier: readonly Claim[]): Verdict | undefined {
    const [limit, amount, { now }] = [this.#limit, this.#amount, txn];
    const found = this.#found(now);
    if (typeof found === 'string') return lookupFailed(limit.id, found);
    const counter = limit.read(txn, this.key, found);
    const allowance = allowanceFor(limit.allowanceOf(counter, now, found), found);
    const max = limit.maxFor(counter, allowance, now);
    if (max === undefined) return undefined;
    const span = limit.spanOf(allowance, now);
    const standing = standingIn(counter, span, now);
    let creditBack = 0n;
    for (const claim of earlier) {
      if (!isLimitClaim(claim) || claim.key !== this.key) continue;
      const { own, draws } = holdingOf(claim);
      if (claim.at >= span.from) standing.held = atLeastZero(standing.held - own);
      creditBack += sumOf(draws.filter(([id]) => counter.credits?.isLive(id)));
    }

    const room = roomIn(standing, max);
    let spare = room - amount;
    if (spare < 0n && counter.credits) {
      const wanted = amount - atLeastZero(room) || 1n;
      spare = counter.credits.spareAfter(wanted - creditBack);
    }
    if (spare < 0n) return this.#refuse(txn, counter, max, standing, span);
    counter.tolerate(spare, span.from);
    return undefined;
  }

  take(txn: Txn, _attempt: string, leaseEnd: number, startedAt: number): LimitClaim | undefined {
    if (this.#limit.countsAttempts) return undefined;
    this.#isHeld = true;
    noteUse(txn.draft(this.key, Counter), this.#use);
    const found = this.#found(startedAt);
    const answer = typeof found === 'string' ? undefined : found;
    return this.#limit.hold(txn, this.#group, this.#amount, leaseEnd, answer, startedAt);
  }

  observe(txn: Txn, attempt: Attempt): string | undefined {
    const [limit, { now }] = [this.#limit, txn];
    const isSpent = this.#spentIn === txn;
    if (attempt === 'allowed' && this.#isHeld && !isSpent) return undefined;
    const counter = txn.draft(this.key, Counter);
    const found = this.#found(now);
    if (typeof found === 'string') return undefined;
    const allowance = limit.allowanceOf(counter, now, found);
    const needsCounter = limit.countsAttempts || found || (isSpent && allowance.alertAt?.includes(100));
    counter.keep(limit.keepMs, needsCounter ? this.#group.scope : undefined);
    if (!counter.exists) return undefined;
    limit.note(counter, allowance, now);
    // Alerts are about the latest period.
    if (isBehind(allowance, found)) return undefined;
    const span = limit.spanOf(allowance, now);
    if (limit.countsAttempts) {
      pay(counter, span, undefined, { time: now, cost: ONE }, now);
      counter.compact(span);
    }
    // A lower maximum reaches a threshold with no spend, and with nothing left to settle.
    if (limit.countsAttempts || isSpent) alertOnSpend(txn, counter, span);
    if (isSpent) alertOnRefusal(txn, counter, span);
    return limit.countsAttempts ? this.key : undefined;
  }

  #found(now: number): Found | undefined {
    return usableAt(this.#limit.foundFor(this.#action), now);
  }

  #refuse(txn: Txn, counter: Counter, max: bigint, standing: Standing, span: Span): Verdict {
    counter.requireCurrent();
    const [limit, amount, { now }] = [this.#limit, this.#amount, txn];
    const [credit, creditHeld = 0n] = [sumOf(counter.credits?.free() ?? []), counter.credits?.held()];
    const room = roomIn(standing, max);
    const remaining = formatAmount(atLeastZero(room) + credit);
    const isOwn = isOwnCounter(counter, this.#use);
    const decision = isOwn
      ? limit.refusal(max, `, and ${remaining} is left${credit > 0n ? ' with credits' : ''}`, remaining)
      : limit.sharedRefusal();
    if (isOwn && remaining !== '0') decision.message += ` This call needs ${formatAmount(amount)}.`;
    const excess = amount - credit - room;
    const time = amount - credit > max ? undefined : counter.timeThatFrees(excess, span.from);
    const freedAt = time === undefined ? undefined : freesAt(limit.window, span, time);
    if (freedAt !== undefined) decision.retryAfterMs = Math.max(1, freedAt - now);

    const unspent = max - standing.spent;
    const withoutHolds = (creditHeld > 0n ? atLeastZero(unspent) : unspent) + credit + creditHeld;
    // A call that has started counts as one, however it ends.
    if (amount <= withoutHolds && limit.meter !== CALLS) {
      decision.heldOnly = true;
      // A hold sits at the end of its lease, so one in the past is of a call that is no longer running.
      const mayPass = amount <= withoutHolds - standing.held + counter.held(Math.max(span.from, now));
      const outlook = mayPass ? 'so a retry may pass' : 'and some are no longer running';
      const held = isOwn ? formatAmount(standing.held - standing.covered + creditHeld) : 'Some';
      decision.message += ` ${held} is held by calls that have not settled, ${outlook}.`;
      if (mayPass) decision.retryAfterMs = Math.min(decision.retryAfterMs ?? Infinity, RETRY_WHEN_HELD_MS);
    } else this.#spentIn = txn;
    return limit.verdict(decision);
  }
}
