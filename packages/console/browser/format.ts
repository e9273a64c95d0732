import type { Amounts, ErrorFacts } from '@pawl/core';
import { formatAmount, units } from '../../core/src/values/amount.ts';

export { count } from '../../core/src/values/words.ts';

const DURATION_UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

const isCurrency = (meter: string): boolean => /^[A-Z]{3,4}$/.test(meter);

/** A meter's name as people write it. */
export function unit(meter: string): string {
  return isCurrency(meter) ? meter : meter.toLowerCase();
}

/** A decimal string with its thousands marked. No digit is rounded away. */
export function decimal(amount: string, meter: string): string {
  const [whole = '', fraction = ''] = amount.split('.');
  const places = /^[A-Z]{3}$/.test(meter)
    ? new Intl.NumberFormat('en', { style: 'currency', currency: meter }).resolvedOptions()
        .minimumFractionDigits
    : 0;
  const digits = fraction.padEnd(places ?? 0, '0');
  return !/\d/.test(amount) ? amount : whole.replace(/\B(?=(\d{3})+$)/g, ',') + (digits && `.${digits}`);
}

export function money(amount: string, meter: string): string {
  return `${decimal(amount, meter)} ${unit(meter)}`;
}

export function amounts(cost: Readonly<Record<string, string>> = {}): string {
  return Object.entries(cost)
    .map(([meter, amount]) => money(amount, meter))
    .join(' + ');
}

/** A length of time in its two largest units, such as `14 min 5 s`. */
export function duration(ms: number): string {
  const first = DURATION_UNITS.findIndex(([, size]) => ms >= size);
  if (first < 0) return '0 s';
  return DURATION_UNITS.slice(first, first + 2)
    .map(([name, size], index) => ({
      name,
      count: Math.floor((index ? ms % (DURATION_UNITS[first]?.[1] ?? 1) : ms) / size),
    }))
    .filter(({ count }) => count > 0)
    .map(({ name, count }) => `${count} ${name}`)
    .join(' ');
}

export function dateTime(at: number): string {
  return new Date(at).toLocaleString(undefined, {
    dateStyle: 'medium',
    timeStyle: 'medium',
    hourCycle: 'h23',
  });
}

export function thousands(value: number): string {
  return value.toLocaleString('en');
}

/** What some calls cost together. */
export function total(calls: readonly { cost: Amounts }[]): Amounts {
  const sums = new Map<string, bigint>();
  for (const [meter, amount] of calls.flatMap(({ cost }) => Object.entries(cost)))
    sums.set(meter, (sums.get(meter) ?? 0n) + units(amount));
  return Object.fromEntries([...sums].map(([meter, sum]) => [meter, formatAmount(sum)]));
}

export function errorInWords({ name, status, code }: ErrorFacts = {}): string {
  return [name, status && `HTTP ${status}`, code].filter(Boolean).join(', ');
}
