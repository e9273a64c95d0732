import type { Amounts, Loss } from '@pawl/core';

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
  ['s', 1000],
] as const;

/** A time to the second: in UTC, or as a zone's clocks show it. */
export function time(at: number, timeZone?: string): string {
  // Sweden writes dates as ISO 8601 does.
  if (timeZone !== undefined) return new Date(at).toLocaleString('sv-SE', { timeZone });
  return `${new Date(at).toISOString().slice(0, 19)}Z`;
}

/** A length of time in its two largest units, such as `3h 20m`. */
export function span(ms: number): string {
  const first = UNITS.findIndex(([, unitMs]) => ms >= unitMs);
  const [large, small] = first < 0 ? [] : UNITS.slice(first);
  if (large === undefined) return '0s';
  const rest = small ? Math.floor((ms % large[1]) / small[1]) : 0;
  return `${Math.floor(ms / large[1])}${large[0]}${rest > 0 ? ` ${rest}${small?.[0]}` : ''}`;
}

/** A time as seen from now, such as `in 14m 3s` or `2h ago`. */
export function relative(at: number): string {
  const ms = at - Date.now();
  return ms > 0 ? `in ${span(ms)}` : `${span(-ms)} ago`;
}

/** A scope as the command line takes it. */
export function scopeText(scope: Readonly<Record<string, string | number>> = {}): string {
  const word = (text: string): string => (/[\s="]/.test(text) ? JSON.stringify(text) : text);
  return Object.entries(scope)
    .map(([name, value]) => `${word(name)}=${word(String(value))}`)
    .join(' ');
}

/** A cost, such as `12.3 USD`. */
export function costText(cost: Amounts = {}): string {
  return Object.entries(cost)
    .map(([meter, amount]) => `${amount} ${meter}`)
    .join(', ');
}

/** A loss of data in one line. */
export function lossText({ at, message, cost }: Loss): string {
  const held = costText(cost);
  return `${time(at)}: ${message}${held && ` They held ${held}.`}`;
}
