import { units } from '../../../values/amount.ts';
import type { LookedUp, Period } from '../../events.ts';
import type { Cells } from './history.ts';
import type { Followed } from './period.ts';

/**
 * What a counter's rule allowed when it was last used. Only a counter with credits, alerts or a lookup keeps it:
 * a report has no call to look up, and a settlement no policy.
 */
export interface Allowance extends Followed {
  rule: string;
  /** An amount, or `unlimited`. Absent until a lookup has given one. */
  max?: string | undefined;
  /** The length of a rolling window. */
  windowMs?: number | undefined;
  alertAt?: readonly number[] | undefined;
  /** The period before the one that counts, with its last maximum. */
  previous?: (Period & { max?: string | undefined }) | undefined;
}

/** When an alert was given, at what maximum and spend of the allowance, and how many its window had had before. */
export type Alert = readonly [at: number, max: string, spent: string, earlier: number];

/** What operators and alerts have added to a counter. A change of these fails every decision that did not see it. */
export interface CounterExtras {
  /** A maximum that replaces the rule's, or `unlimited`. */
  override?: string | undefined;
  /** A maximum that replaces both for a while. */
  timedOverride?: { max: string; expiresAt: number } | undefined;
  allowance?: Allowance | undefined;
  /** For each percentage, the time before which it is not announced again, or in a looked-up period just after it was. */
  alerted?: Readonly<Record<number, number>> | undefined;
  /** For each percentage, its latest alert. */
  alerts?: Readonly<Record<number, Alert>> | undefined;
  /** On a counter that is not per tenant: the hash of the one tenant that has used it, or `*` for several. */
  usedBy?: string | undefined;
}

/** The times whose spend counts together. */
export interface Stretch {
  from: number;
  until?: number | undefined;
}

/** The allowance to store in place of `stored`, which is returned if nothing has changed. */
export function revised(stored: Allowance | undefined, next: Allowance): Allowance {
  if (stored === undefined) return next;
  const { period } = stored;
  const isSame =
    stored.max === next.max &&
    stored.rule === next.rule &&
    stored.windowMs === next.windowMs &&
    period?.start === next.period?.start &&
    period?.end === next.period?.end &&
    stored.moved === next.moved &&
    (stored.alertAt === next.alertAt || stored.alertAt?.join() === next.alertAt?.join());
  if (isSame) return stored;
  const start = next.period?.start ?? 0;
  if (period && start > period.start)
    return { ...next, previous: { start: period.start, end: Math.min(period.end, start), max: stored.max } };
  return { ...next, previous: (stored.previous?.start ?? start) < start ? stored.previous : undefined };
}

/** Whether an answer is of a period that is over before the counter's begins, as from a host with a slower clock. */
export function isBehind(allowance: Allowance | undefined, answer: LookedUp | undefined): boolean {
  return (answer?.period?.end ?? Infinity) <= (allowance?.period?.start ?? 0);
}

/** The allowance with such an answer as its previous period. */
export function withPrevious(stored: Allowance, previous: NonNullable<Allowance['previous']>): Allowance {
  const { start, end, max } = stored.previous ?? {};
  const isSame = start === previous.start && end === previous.end && max === previous.max;
  return isSame ? stored : { ...stored, previous };
}

/** The allowance of the period that an answer gave. */
export function allowanceFor(allowance: Allowance, answer: LookedUp | undefined): Allowance {
  return isBehind(allowance, answer) ? allowanceAt(allowance, answer?.period?.start ?? 0) : allowance;
}

/** The allowance of the period that a past time is in. */
export function allowanceAt(allowance: Allowance, at: number): Allowance {
  const { previous } = allowance;
  return previous && at < previous.end ? { ...allowance, max: previous.max, period: previous } : allowance;
}

/** The present or, if the latest period begins a little ahead of the store's clock, its start. */
export function timeInForce(allowance: Allowance | undefined, now: number): number {
  return Math.max(now, allowance?.period?.start ?? 0);
}

/** The maximum that an operator has set, if one is in force. */
export function overrideAt(extras: CounterExtras | undefined, time: number): string | undefined {
  const timed = extras?.timedOverride;
  return timed && timed.expiresAt > time ? timed.max : extras?.override;
}

/** Where a claim's spend goes. It has its own maximum if that was looked up and credits may have to pay. */
export interface Place extends Cells {
  max?: string | undefined;
}

/** The maximum for a claim's spend. In a period that the counter does not have, it is the one that admitted the call. */
export function maxAt(extras: CounterExtras, place: Place, time: number, now: number): string | undefined {
  const { max, period, previous } = extras.allowance ?? {};
  const isUnknown = period
    ? time < (previous ?? period).start || time >= period.end
    : (place.until ?? now) < now;
  const known = previous && time < previous.end ? previous.max : max;
  return overrideAt(extras, Math.min(time, now)) ?? (isUnknown ? place.max : undefined) ?? known;
}

/** Narrows cells to the periods that have been looked up, so that no bucket carries older spend into one. */
export function cellsAt(allowance: Allowance | undefined, cells: Cells, time: number): Cells {
  if (allowance?.period === undefined) return cells;
  const { from, until = cells.until } = stretchOf(allowance, cells, time);
  // A process whose lookup is behind has put back an earlier period.
  const latest = allowance.moved?.latest.start ?? 0;
  return {
    cellMs: cells.cellMs,
    from: Math.max(from, cells.from ?? 0, latest <= time ? latest : 0),
    until: until && Math.min(until, cells.until ?? until, latest > time ? latest - 1 : until),
    fine: true,
  };
}

/** A maximum as a number, or undefined for none. */
export function readMax(max: string | undefined): bigint | undefined {
  return max === undefined || max === 'unlimited' ? undefined : units(max);
}

/** The stretch that a claim's spend at some time counts in. */
export function stretchOf(
  { windowMs, period, previous }: Allowance,
  { from, until }: Cells,
  time: number,
): Stretch {
  // A period that the counter has yet to hear of needs an end too, or it would take the covers of the last for its own.
  if (period && time >= period.end) return { from: period.end, until: until ?? Number.MAX_SAFE_INTEGER };
  if (period && time >= period.start) return { from: period.start, until: period.end - 1 };
  if (previous && time >= previous.start && time < previous.end)
    return { from: previous.start, until: previous.end - 1 };
  if (until !== undefined) return { from: from ?? 0, until };
  if (period) return { from: previous && time >= previous.end ? previous.end : 0, until: period.start - 1 };
  return { from: windowMs === undefined ? 0 : time - windowMs + 1 };
}
