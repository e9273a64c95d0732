import { formatAmount } from '../../../values/amount.ts';
import { DISORDER_MS } from '../../shared-state.ts';
import type { Txn } from '../../txn.ts';
import { type Allowance, readMax, storedMax, type Stretch, stretchOf } from './allowance.ts';
import type { Counter } from './counter.ts';
import { sumOf } from './credits.ts';
import type { Cells } from './history.ts';

/** Announces the thresholds that settled spend has reached. 100% waits for the credits to be spent too. */
export function alertOnSpend(txn: Txn, counter: Counter, cells: Cells): void {
  const allowance = counter.extras?.allowance;
  if (allowance?.alertAt === undefined || (cells.until ?? Infinity) < txn.now) return;
  const max = readMax(storedMax(counter.extras, txn.now));
  if (max === undefined) return;
  const stretch = stretchOf(allowance, cells, txn.now);
  const spent = counter.spent(stretch.from);
  // The hold of a call that is no longer running weighs as much as any spend when it settles.
  const running = counter.held(Math.max(stretch.from, txn.now - DISORDER_MS));
  for (const percent of allowance.alertAt) {
    if (wasAnnounced(txn, counter, allowance, percent)) continue;
    let short = (max * BigInt(percent) + 99n) / 100n - spent;
    let held = running;
    if (percent === 100 && short <= 0n && counter.credits) {
      held = counter.credits.held();
      short = held + sumOf(counter.credits.free(held + 1n));
    }
    if (short <= 0n) announce(txn, counter, allowance, stretch, percent);
    else if (short > held) counter.tolerate(short - held - 1n, stretch.from);
    // Other processes may have turned holds into spend, which weighs nothing.
    else counter.requireExact();
  }
}

/** Announces 100%, for a refusal that waiting for holds cannot cure. */
export function alertOnRefusal(txn: Txn, counter: Counter, cells: Cells): void {
  const allowance = counter.extras?.allowance;
  if (allowance?.alertAt?.includes(100) && !wasAnnounced(txn, counter, allowance, 100))
    announce(txn, counter, allowance, stretchOf(allowance, cells, txn.now), 100);
}

function wasAnnounced({ now }: Txn, { extras }: Counter, { period }: Allowance, percent: number): boolean {
  return (extras?.alerted?.[percent] ?? 0) > (period?.start ?? now);
}

function announce(
  txn: Txn,
  counter: Counter,
  allowance: Allowance,
  { from, until }: Stretch,
  percent: number,
): void {
  const { rule, period, moved, windowMs } = allowance;
  const { now } = txn;
  const windowEnd = until === undefined ? windowMs && now + windowMs : until + 1;
  // An alert in a period that has been put back does not silence the later one.
  const laterStart = period && moved && moved.latest.start > period.start ? moved.latest.start : Infinity;
  const quietUntil = period
    ? Math.min(Math.max(now, period.start) + 1, laterStart)
    : (windowEnd ?? Number.MAX_SAFE_INTEGER);
  counter.requireCurrent();
  counter.setExtras({ alerted: { ...counter.extras?.alerted, [percent]: quietUntil } });
  const amount = formatAmount(counter.spent(from) + (counter.credits?.spent(from) ?? 0n));
  txn.events.push({ type: 'threshold', at: now, rule, scope: counter.scope, percent, amount });
}
