import { CALLS } from '../engine/cost.ts';
import type { Amounts, AuditEvent } from '../engine/events.ts';
import { attemptOf, describeKey } from '../engine/keys.ts';
import type { Rulebook } from '../engine/rulebook.ts';
import type { Limit } from '../engine/rules/limit/limit.ts';
import { atLeastZero, least, ONE, units } from '../values/amount.ts';
import { type Unspent, unspentAfter } from './credit-tally.ts';

const METER_IN_KEY = /^limit:[^:]*:([^:]*)/;

/** What the audit says of one counter. */
export interface Account {
  spent: bigint;
  held: bigint;
  credits?: Unspent | undefined;
  /** Until this time the counter cannot have expired. */
  aliveUntil: number;
  /** The time of the latest event on it. */
  lastAt: number;
  /** It has been idle for so long that it may have expired and begun again. */
  hadGap?: true;
}

/** What a call that has not settled holds. */
export interface Holding {
  cost: Amounts;
  counters: readonly string[];
}

/** What a cost takes from a counter. */
function shareOf(key: string, cost: Amounts = {}): bigint {
  const meter = METER_IN_KEY.exec(key)?.[1] ?? '';
  return meter === CALLS ? ONE : units(cost[meter] ?? 0);
}

/** Recomputes counters from events alone, without the engine's buckets, as a check on them. */
export class Tally {
  readonly accounts: Map<string, Account> = new Map();
  /** By attempt. */
  readonly open: Map<string, Holding> = new Map();
  readonly #limits: ReadonlyMap<string, Limit>;
  readonly #jobsMs: number;
  readonly #createdAt: (key: string) => number | undefined;

  /** `createdAt` says when the counter that the store now has under a key began. */
  constructor(rulebook: Rulebook, createdAt: (key: string) => number | undefined) {
    this.#limits = rulebook.limits;
    this.#jobsMs = rulebook.retention.jobsMs;
    this.#createdAt = createdAt;
  }

  apply(event: AuditEvent): void {
    const { type, at, outcome, counters = [], cost = {} } = event;
    if (event.credit !== undefined) return this.#noteCredit(event);
    if (type === 'merge') return this.#merge(counters, units(event.amount ?? 0), at);
    if (type === 'copy') return this.#copy(counters, at);
    for (const key of event.attempts ?? []) {
      // A reset empties a counter, and does not put off its expiry.
      const account = type === 'reset' ? this.accounts.get(key) : this.#touch(key, at, true);
      if (account) account.spent = type === 'reset' ? 0n : account.spent + ONE;
    }
    if (outcome === 'stale' || event.counters === undefined) return;

    const attempt = attemptOf(event.id);
    const isChange = type === 'correct' || type === 'reopen' || type === 'adjust';
    if (!isChange) this.#release(type === 'allow' ? attemptOf(event.replaces) : attempt);
    const holds = type === 'allow' || outcome === 'unknown' || outcome === 'suspended';
    for (const key of counters) {
      const account = this.#touch(key, at, type === 'allow' || type === 'adjust');
      const share = shareOf(key, cost);
      if (holds) account.held += share;
      else if (outcome === 'done') account.spent += share;
      else if (isChange) account.spent = atLeastZero(account.spent + share - shareOf(key, event.previous));
    }
    if (holds && counters.length > 0) this.open.set(attempt, { cost, counters });
  }

  /** The account of the counter that the store now has, which may have begun after an earlier one expired. */
  current(key: string): Account | undefined {
    const account = this.accounts.get(key);
    return account && this.#hasExpired(key, account)
      ? { ...account, spent: 0n, held: 0n, credits: undefined }
      : account;
  }

  #hasExpired(key: string, { lastAt, aliveUntil }: Account): boolean {
    const createdAt = this.#createdAt(key) ?? -Infinity;
    return lastAt < createdAt && aliveUntil <= createdAt;
  }

  /** What open calls held on a counter went with it. */
  #forget(key: string): void {
    this.accounts.delete(key);
    this.#moveHolds(key, []);
  }

  /** Has the open calls that hold something on one counter hold it on others, and gives what they hold. */
  #moveHolds(from: string, to: readonly string[]): Amounts[] {
    const moved = [...this.open].filter(([, { counters }]) => counters.includes(from));
    for (const [attempt, { cost, counters }] of moved)
      this.open.set(attempt, { cost, counters: counters.flatMap((key) => (key === from ? to : key)) });
    return moved.map(([, { cost }]) => cost);
  }

  #noteCredit(event: AuditEvent): void {
    for (const key of event.counters ?? []) {
      const account = this.#touch(key, event.at, event.type === 'top_up');
      account.credits = unspentAfter(account.credits, event);
      if (event.type !== 'draw')
        account.aliveUntil = Math.max(account.aliveUntil, event.expiresAt ?? Number.MAX_SAFE_INTEGER);
    }
  }

  #copy([key = '', copy]: readonly string[], at: number): void {
    const account = this.current(key);
    if (account === undefined || copy === undefined) return;
    this.accounts.set(copy, { ...account, lastAt: at });
    this.#moveHolds(key, [key, copy]);
  }

  #merge([part = '', key = '']: readonly string[], claimed: bigint, at: number): void {
    const account = this.#touch(key, at, false);
    const { spent = 0n, hadGap } = this.accounts.get(part) ?? {};
    // The part is gone, and only the event knows how much it had after beginning again.
    account.spent += hadGap ? least(claimed, spent) : spent;
    this.accounts.delete(part);
    for (const cost of this.#moveHolds(part, [key])) account.held += shareOf(key, cost);
  }

  #release(attempt: string): void {
    const holding = this.open.get(attempt);
    this.open.delete(attempt);
    for (const key of holding?.counters ?? []) {
      const account = this.accounts.get(key);
      if (account) account.held -= shareOf(key, holding?.cost);
    }
  }

  /** Only an admission or an attempt is sure to create a counter. Any other event keeps one that is there. */
  #touch(key: string, at: number, creates: boolean): Account {
    const earlier = this.accounts.get(key);
    if (earlier && at >= (this.#createdAt(key) ?? Infinity) && this.#hasExpired(key, earlier))
      this.#forget(key);
    const account = this.accounts.get(key) ?? { spent: 0n, held: 0n, aliveUntil: 0, lastAt: 0 };
    if (account.lastAt > 0 && account.aliveUntil <= at) account.hadGap = true;
    if ((creates || account.aliveUntil > at) && account.aliveUntil < at + this.#jobsMs) {
      const keepMs =
        this.#limits.get(describeKey(key).rule)?.keepMs === Infinity
          ? Number.MAX_SAFE_INTEGER - at
          : this.#jobsMs;
      account.aliveUntil = Math.max(account.aliveUntil, at + keepMs);
    }
    account.lastAt = Math.max(account.lastAt, at);
    this.accounts.set(key, account);
    return account;
  }
}
