import { formatAmount, units } from '../../../values/amount.ts';
import { DAY_MS } from '../../../values/duration.ts';
import { DISORDER_MS } from '../../shared-state.ts';
import type { Txn } from '../../txn.ts';
import { type Alert, type Allowance, overrideAt, type Stretch, stretchOf, timeInForce } from './allowance.ts';
import type { Counter } from './counter.ts';
import { sumOf } from './credits.ts';
import type { Cells } from './history.ts';

/** A maximum that keeps rising repeats an alert this often in a window, and after that once a day. */
const PROMPT_REPEATS = 3;

/** Announces the thresholds that settled spend has reached. 100% waits for the credits to be spent too. */
export function alertOnSpend(txn: Txn, counter: Counter, cells: Cells): void {
  const allowance = counter.extras?.allowance;
  if (allowance?.alertAt === undefined) return;
  const max = maxInForce(txn, counter);
  const time = timeInForce(allowance, txn.now);
  if (max === undefined || (cells.until ?? Infinity) < time) return;
  const stretch = stretchOf(allowance, cells, time);
  const spent = counter.spent(stretch.from);
  // The hold of a call that is no longer running weighs as much as any spend when it settles.
  const running = counter.held(Math.max(stretch.from, txn.now - DISORDER_MS));
  for (const percent of allowance.alertAt.filter((one) => isDue(txn, counter, one, max))) {
    let short = shareOf(max, percent) - spent;
    let held = running;
    if (percent === 100 && short <= 0n && counter.credits) {
      held = counter.credits.held();
      short = held + sumOf(counter.credits.free(held + 1n));
    }
    if (short <= 0n) announce(txn, counter, allowance, stretch, percent, max);
    else if (short > held) counter.tolerate(short - held - 1n, stretch.from);
    // Other processes may have turned holds into spend, which weighs nothing.
    else counter.requireExact();
  }
}

/** Announces 100%, for a refusal that waiting for holds cannot cure. */
export function alertOnRefusal(txn: Txn, counter: Counter, cells: Cells): void {
  const allowance = counter.extras?.allowance;
  if (!allowance?.alertAt?.includes(100)) return;
  const max = maxInForce(txn, counter) ?? 0n;
  if (isDue(txn, counter, 100, max))
    announce(txn, counter, allowance, stretchOf(allowance, cells, timeInForce(allowance, txn.now)), 100, max);
}

/** Has 100% announced again, since there is more to spend. */
export function alertAfterTopUp(counter: Counter): void {
  const { 100: announced, ...others } = counter.extras?.alerted ?? {};
  if (announced) counter.setExtras({ alerted: others });
}

function maxInForce({ now }: Txn, counter: Counter): bigint | undefined {
  return counter.readMax(overrideAt(counter.extras, now) ?? counter.extras?.allowance?.max);
}

function shareOf(max: bigint, percent: number): bigint {
  return (max * BigInt(percent) + 99n) / 100n;
}

/** An alert is repeated only under a higher maximum, and not for a share that was passed before the latest alert. */
function isDue(txn: Txn, counter: Counter, percent: number, max: bigint): boolean {
  if (!wasAnnounced(txn, counter, percent)) return true;
  const { alerts = {} } = counter.extras ?? {};
  if (alerts[percent] === undefined) return false;
  const [at, lastMax, , earlier] = alerts[percent];
  if (max <= units(lastMax) || (earlier >= PROMPT_REPEATS && txn.now < at + DAY_MS)) return false;
  const passed = Object.values(alerts).filter(([time]) => time >= at);
  return percent === 100 || passed.every(([, , spent]) => shareOf(max, percent) > units(spent));
}

function wasAnnounced({ now }: Txn, { extras }: Counter, percent: number): boolean {
  return (extras?.alerted?.[percent] ?? 0) > (extras?.allowance?.period?.start ?? now);
}

function announce(
  txn: Txn,
  counter: Counter,
  allowance: Allowance,
  { from, until }: Stretch,
  percent: number,
  max: bigint,
): void {
  const { rule, period, moved, windowMs } = allowance;
  const { now } = txn;
  const windowEnd = until === undefined ? windowMs && now + windowMs : until + 1;
  // An alert in a period that has been put back does not silence the later one.
  const laterStart = period && moved && moved.latest.start > period.start ? moved.latest.start : Infinity;
  const quietUntil = period
    ? Math.min(timeInForce(allowance, now) + 1, laterStart)
    : (windowEnd ?? Number.MAX_SAFE_INTEGER);
  counter.requireCurrent();
  const { extras } = counter;
  const earlier = wasAnnounced(txn, counter, percent) ? (extras?.alerts?.[percent]?.[3] ?? 0) + 1 : 0;
  const alert: Alert = [now, formatAmount(max), formatAmount(counter.spent(from)), earlier];
  counter.setExtras({
    alerted: { ...extras?.alerted, [percent]: quietUntil },
    alerts: { ...extras?.alerts, [percent]: alert },
  });
  const amount = formatAmount(counter.spent(from) + (counter.credits?.spent(from) ?? 0n));
  txn.events.push({ type: 'threshold', at: now, rule, scope: counter.scope, percent, amount });
}
