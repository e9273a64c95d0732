import { atLeastZero, formatAmount, units } from '../../../values/amount.ts';
import type { LookedUp, Scope } from '../../events.ts';
import type { Txn } from '../../txn.ts';
import type { Group } from '../common/per.ts';
import { allowanceAt, overrideAt, readMax } from './allowance.ts';
import { isLive } from './credit-list.ts';
import { sumOf } from './credits.ts';
import { roomIn, standingIn } from './funding.ts';
import type { Limit } from './limit.ts';
import { freesAt } from './window.ts';

/** What has become of an amount. */
export interface Balance {
  spent: string;
  /** What calls that are running, or whose outcome is unknown, may have spent. */
  held: string;
  remaining: string;
}

/** A top-up that has something left. Its figures are for its whole life. */
export interface Credit extends Balance {
  id: string;
  amount: string;
  expiresAt?: number | undefined;
}

/** Where one limit stands for one scope, with allowance and credits together. Amounts are decimal strings. */
export interface Usage extends Balance {
  rule: string;
  meter: string;
  scope: Scope;
  /**
   * The allowance of a window, with any override. It may be `unlimited`, and then so is `remaining`. Of a lookup it is
   * the last answer, or `unknown` before the first.
   */
  max: string;
  /** When a period ends, or the oldest spend leaves a rolling window. */
  resetsAt?: number | undefined;
  override?: string | undefined;
  overrideEndsAt?: number | undefined;
  /** The limit is in shadow mode, so it refuses nothing. */
  shadow?: true | undefined;
  allowance: Balance;
  /** In the order in which they will be spent. */
  credits: Credit[];
}

/** Where a limit stands for a group, now or in the period around `at`. `answer` is a lookup's, if one is at hand. */
export function usageOf(
  txn: Txn,
  limit: Limit,
  { key, scope }: Group,
  at: number = txn.now,
  answer?: LookedUp,
): Usage {
  const { now } = txn;
  const counter = limit.read(txn, key, answer);
  counter.requireCurrent();
  const allowance = allowanceAt(limit.allowanceOf(counter, now, answer), at);
  const span = limit.spanOf(allowance, at);
  const standing = standingIn(counter, span, now);
  const override = overrideAt(counter.extras, now);
  const max = override ?? allowance.max;
  const most = max === undefined ? 0n : readMax(max);
  const room = most === undefined ? undefined : atLeastZero(roomIn(standing, most));

  const all = counter.credits?.current() ?? [];
  const live = all.filter((credit) => isLive(credit, now) && credit.left !== '0');
  const free = new Map(counter.credits?.free());
  const isOver = (span.until ?? now) < now;
  const heldOnCredits = isOver ? standing.covered : all.reduce((sum, { held }) => sum + units(held), 0n);
  const held = atLeastZero(standing.held - standing.covered);
  const oldest = span.until ?? counter.timeThatFrees(1n, span.from);
  const endsAt = counter.extras?.timedOverride?.expiresAt ?? 0;
  return {
    rule: limit.id,
    meter: limit.meter,
    scope: { ...scope },
    max: max ?? 'unknown',
    spent: formatAmount(
      standing.spent + (counter.credits?.spent(span.from, isOver ? span.until : undefined) ?? 0n),
    ),
    held: formatAmount(held + heldOnCredits),
    remaining: room === undefined ? 'unlimited' : formatAmount(room + sumOf([...free])),
    resetsAt: oldest === undefined ? undefined : freesAt(limit.window, span, oldest),
    override,
    overrideEndsAt: endsAt > now ? endsAt : undefined,
    ...(limit.shadow && { shadow: true }),
    allowance: {
      spent: formatAmount(standing.spent),
      held: formatAmount(held),
      remaining: room === undefined ? 'unlimited' : formatAmount(room),
    },
    credits: live.map(({ id, amount, left, expiresAt }) => ({
      id,
      amount,
      spent: formatAmount(units(amount) - units(left)),
      held: formatAmount(units(left) - (free.get(id) ?? 0n)),
      remaining: formatAmount(free.get(id) ?? 0n),
      expiresAt,
    })),
  };
}

/** What would be left if every hold were released; undefined for no limit. */
export function unspentOf({ max, allowance, credits }: Usage): bigint | undefined {
  if (max === 'unlimited') return undefined;
  const unspent = max === 'unknown' ? 0n : atLeastZero(units(max) - units(allowance.spent));
  return credits.reduce((sum, { amount, spent }) => sum + units(amount) - units(spent), unspent);
}
