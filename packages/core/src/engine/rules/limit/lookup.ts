import { formatAmount, parseAmount } from '../../../values/amount.ts';
import { isObject } from '../../../values/path.ts';
import type { LookedUp } from '../../events.ts';
import type { Verdict } from '../../rule.ts';

const RETRY_LOOKUP_MS = 1000;
/** The last that a Date can hold. */
const LATEST_TIME = 8.64e15;
/** How far the host's clock may be ahead of the store's. */
const CLOCK_SKEW_MS = 60_000;

/** An amount as `formatAmount` spells it. */
const SHORTEST = /^(?:0|[1-9]\d{0,20})(?:\.\d{0,17}[1-9])?$/;

/** A lookup's answer or, as the end of the sentence "The lookup …", why there is none. */
export type Found = LookedUp | string;

/** Reads the parts of a host's answer that a rule looks up. */
export function readLookedUp(answer: unknown, needsMax: boolean, needsPeriod: boolean): Found {
  if (!isObject(answer)) return 'gave no answer';
  const found: LookedUp = {};
  if (needsMax) {
    found.max = maxOf(answer.max);
    if (found.max === undefined) return 'gave no max, which is an amount or unlimited';
  }
  if (needsPeriod) {
    const { start, end } = isObject(answer.period) ? answer.period : {};
    found.period = { start: timeOf(start), end: timeOf(end) };
    if (!(found.period.start >= 0 && found.period.start < found.period.end))
      return 'gave no period with a start before its end, as Dates or epoch milliseconds';
  }
  return found;
}

function maxOf(value: unknown): string | undefined {
  const text = Number.isSafeInteger(value) ? String(value) : value;
  if (typeof text === 'string' && (SHORTEST.test(text) || text === 'unlimited')) return text;
  const amount = parseAmount(value);
  return amount === undefined ? undefined : formatAmount(amount);
}

function timeOf(value: unknown): number {
  const time = value instanceof Date ? value.getTime() : value;
  return typeof time === 'number' && time <= LATEST_TIME ? Math.trunc(time) : NaN;
}

/** What was found, unless its period is not the present one. */
export function usableAt(found: Found | undefined, now: number): Found | undefined {
  if (typeof found !== 'object' || found.period === undefined) return found;
  const { start, end } = found.period;
  if (end <= now) return `gave a period that ended at ${new Date(end).toISOString()}`;
  return start > now + CLOCK_SKEW_MS
    ? `gave a period that begins at ${new Date(start).toISOString()}`
    : found;
}

/** No approval overcomes it, and it halts no job. */
export function lookupFailed(rule: string, why: string): Verdict {
  const message = `Limit "${rule}" is not known: its lookup ${why}.`;
  return { decision: { code: 'lookup_failed', rule, message, retryAfterMs: RETRY_LOOKUP_MS } };
}
