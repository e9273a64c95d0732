import { formatAmount, ONE, units } from '../../../values/amount.ts';
import type { Action } from '../../action.ts';
import { CALLS, type Cost } from '../../cost.ts';
import type { Decision } from '../../decision.ts';
import type { LookedUp, Scope } from '../../events.ts';
import { StoredNames } from '../../recorded/names.ts';
import {
  type Check,
  missingScope,
  type Reset,
  type Retention,
  type Rule,
  type Terms,
  type Verdict,
} from '../../rule.ts';
import type { Txn } from '../../txn.ts';
import { type Group, Per } from '../common/per.ts';
import { termsOf } from '../common/terms.ts';
import {
  type Allowance,
  allowanceAt,
  allowanceFor,
  isBehind,
  overrideAt,
  readMax,
  revised,
  withPrevious,
} from './allowance.ts';
import { type CheckedLimit, LimitCheck } from './check.ts';
import { holdTime, type LimitClaim, storedDraws } from './claim.ts';
import { Counter } from './counter.ts';
import { hold, payOwed } from './funding.ts';
import { type Found, lookupFailed, readLookedUp } from './lookup.ts';
import { follow, type Followed } from './period.ts';
import type { LimitPolicy } from './schema.ts';
import { ifToolCharges } from './undeclared.ts';
import { compileWindow, type Span, type Window } from './window.ts';

/** The smallest amount that there is. */
const ANYTHING = 1n;
/** More attempts than any counter has, with those that this process has not seen. */
const EVERYTHING = ONE * BigInt(Number.MAX_SAFE_INTEGER);

/** A maximum on a meter: a budget, a per-call cap, a rate limit or a loop cap. */
export class Limit implements Rule, CheckedLimit {
  readonly id: string;
  readonly meter: string;
  readonly window: Window;
  readonly per: Per;
  readonly perCall: boolean;
  /** How long a counter is kept after its last use. */
  readonly keepMs: number;
  /** Calls per job with no window is a loop cap, which counts attempts and not admissions. */
  readonly countsAttempts: boolean;
  readonly stopsJobs: boolean;
  readonly shadow: boolean;
  /** Whether the host gives its maximum, its period or both. */
  readonly looksUp: boolean;
  /** What the policy itself says. */
  readonly written: Allowance;
  readonly #max: bigint | undefined;
  readonly #terms: Terms | undefined;

  constructor(rule: LimitPolicy, retention: Retention, names: StoredNames = new StoredNames()) {
    const per = rule.per ?? [];
    const perJob = per.includes('job') || per.includes('rootJob');
    this.id = rule.id;
    this.meter = rule.meter.toUpperCase();
    this.window = compileWindow(rule.window);
    this.per = new Per(rule.id, `limit:${names.rule(rule.id)}:${this.meter}`, per, names);
    this.perCall = per.includes('call');
    this.keepMs =
      this.window.kind === 'lifetime' && !perJob ? Infinity : 2 * this.window.lengthMs + retention.jobsMs;
    this.looksUp = rule.max === 'lookup' || rule.window === 'lookup';
    this.written = {
      rule: rule.id,
      max:
        rule.max === 'lookup'
          ? undefined
          : rule.max === 'unlimited'
            ? rule.max
            : formatAmount(units(rule.max)),
      windowMs: this.window.kind === 'rolling' ? this.window.lengthMs : undefined,
      alertAt: rule.alertAt,
    };
    this.#max = readMax(this.written.max);
    this.#terms = termsOf(rule);
    this.countsAttempts = this.meter === CALLS && perJob && this.window.kind === 'lifetime' && !this.#terms;
    this.stopsJobs = rule.action === 'halt';
    this.shadow = rule.mode === 'shadow';
  }

  /** Whether a call with this cost takes anything from the limit. */
  counts(cost: Cost): boolean {
    return this.meter === CALLS || cost.units.has(this.meter);
  }

  bind(action: Action): Verdict | Check[] | undefined {
    const { cost } = action;
    const amount = this.meter === CALLS ? ONE : cost.units.get(this.meter);
    const declared = amount === undefined ? undefined : this.#bindAmount(action, amount);
    if (amount || this.perCall || (declared && !Array.isArray(declared))) return declared;
    return [...(declared ?? []), ifToolCharges(action, this.meter, () => this.#bindAmount(action, ANYTHING))];
  }

  #bindAmount(action: Action, amount: bigint): Verdict | Check[] | undefined {
    const { facts, tool } = action;
    if (this.stopsJobs && facts.scope.job === undefined) return { decision: missingScope(this.id, 'job') };
    if (this.perCall) {
      const fits = !this.looksUp && (this.#max === undefined || amount <= this.#max);
      return fits ? undefined : [{ judge: () => this.#judgeAlone(amount, this.foundFor(action)) }];
    }
    const groups = this.per.of(facts, tool?.vendor);
    return Array.isArray(groups)
      ? groups.map((group) => new LimitCheck(this, group, amount, action))
      : { decision: groups };
  }

  /** Reads a host's answer. */
  readLookedUp(answer: unknown): Found {
    return readLookedUp(answer, this.written.max === undefined, this.window.kind === 'lookup');
  }

  /** What was looked up for a call, if this limit looks anything up. */
  foundFor({ lookups }: Action): Found | undefined {
    return this.looksUp ? (lookups?.get(this.id) ?? 'has not been asked') : undefined;
  }

  /** What the rule allows a counter. What has not just been looked up is as it last was. */
  allowanceOf(counter: Counter, now: number, answer?: LookedUp): Allowance {
    const { written } = this;
    const stored = counter.extras?.allowance;
    if (!this.looksUp) return revised(stored, written);
    const { windowMs, alertAt } = written;
    const max = written.max ?? answer?.max ?? stored?.max;
    if (stored && answer?.period && isBehind(stored, answer))
      return withPrevious(stored, { ...answer.period, max });
    const known = (this.window.kind === 'lookup' && stored) || {};
    const { period, moved }: Followed =
      this.window.kind === 'lookup' && answer?.period ? follow(known, answer.period, now, counter) : known;
    return revised(stored, { rule: this.id, max, windowMs, alertAt, period, moved });
  }

  /** A counter's maximum, with its override; undefined for no limit. Credits are apart from it. */
  maxFor(counter: Counter, { max }: Allowance, now: number): bigint | undefined {
    const text = overrideAt(counter.extras, now) ?? max;
    return text === this.written.max ? this.#max : counter.readMax(text);
  }

  spanOf({ period, previous }: Allowance, now: number): Span {
    return this.window.spanAt(now, period, previous);
  }

  /** Has a counter keep its allowance, if it needs to. */
  note(counter: Counter, allowance: Allowance, now: number): void {
    const stored = counter.extras?.allowance;
    if (stored !== allowance && (stored || this.looksUp || allowance.alertAt || counter.credits))
      counter.setExtras({ allowance });
    if (counter.credits?.isOwed) payOwed(counter, this.spanOf(allowance, now), now);
  }

  /** A counter to read, which has to be left as it is. */
  read(txn: Txn, key: string, answer?: LookedUp): Counter {
    const counter = txn.draft(key, Counter);
    if (!counter.credits?.isOwed) return counter;
    const copy = new Counter(txn, key);
    this.note(copy, this.allowanceOf(copy, txn.now, answer), txn.now);
    return copy;
  }

  /** Holds an amount on a group's counter, in the period in which its call started. */
  hold(
    txn: Txn,
    group: Group,
    amount: bigint,
    leaseEnd: number,
    answer?: LookedUp,
    startedAt: number = txn.now,
  ): LimitClaim {
    const counter = txn.draft(group.key, Counter);
    const isLate = startedAt < txn.now;
    const isOutdated =
      isLate && (counter.extras?.allowance?.period?.start ?? 0) > (answer?.period?.start ?? Infinity);
    const allowance = this.allowanceOf(counter, startedAt, isOutdated ? undefined : answer);
    const current = this.spanOf(allowanceFor(allowance, isLate ? undefined : answer), txn.now);
    const span = isLate ? this.spanOf(allowanceAt(allowance, startedAt), startedAt) : current;
    const at = holdTime(leaseEnd, span);
    // A period that is looked up may be of any length.
    counter.keep(this.keepMs + Math.max(leaseEnd, allowance.period?.end ?? 0) - txn.now, group.scope);
    this.note(counter, allowance, txn.now);
    const draws = hold(counter, span, at, amount, txn.now);
    counter.compact(current);
    return {
      kind: 'limit',
      key: group.key,
      meter: this.meter,
      held: formatAmount(amount),
      draws: storedDraws(draws),
      at,
      cellMs: span.cellMs,
      from: span.until === undefined ? undefined : span.from,
      until: span.until,
      max: counter.credits && span.until !== undefined ? answer?.max : undefined,
      keepMs: this.keepMs === Infinity ? undefined : this.keepMs,
    };
  }

  /** Money that was spent stays spent. Only a count of attempts starts again. */
  reset(scope: Scope): Reset | Decision | undefined {
    if (!this.countsAttempts) return undefined;
    const group = this.per.named(scope);
    if ('code' in group) return group;
    return {
      key: group.key,
      apply(txn) {
        const counter = txn.draft(group.key, Counter);
        counter.unspend(0, EVERYTHING);
        counter.credits?.spends.remove(0, EVERYTHING);
      },
    };
  }

  /** A refusal that says what the limit allows. */
  refusal(max: bigint, detail: string, remaining: string): Decision {
    const unit = /^[A-Z]{3,4}$/.test(this.meter) ? this.meter : this.meter.toLowerCase();
    const message = `Limit "${this.id}" allows ${formatAmount(max)} ${unit}${detail}.`;
    return { code: 'limit_exceeded', rule: this.id, message, remaining };
  }

  /** A refusal for a tenant that shares the limit with others, and so may not learn its figures. */
  sharedRefusal(): Decision {
    const message = `Limit "${this.id}" is shared, and has no room for this call.`;
    return { code: 'limit_exceeded', rule: this.id, message };
  }

  verdict(decision: Decision): Verdict {
    // Holds may yet be released, so they alone never stop a job.
    const stopsJob = this.stopsJobs && !decision.heldOnly;
    if (stopsJob || this.countsAttempts) decision.halt = true;
    return { decision, terms: this.#terms, stopsJob };
  }

  #judgeAlone(amount: bigint, found: Found | undefined): Verdict | undefined {
    if (typeof found === 'string') return lookupFailed(this.id, found);
    const max = found ? readMax(found.max) : this.#max;
    if (max === undefined || amount <= max) return undefined;
    return this.verdict(this.refusal(max, ' in one call', formatAmount(max)));
  }
}
