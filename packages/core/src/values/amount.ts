/** An amount as callers write it: a decimal string, a bigint or a finite number. */
export type AmountInput = string | number | bigint;

const PLACES = 18;
const MAX_TEXT_LENGTH = 400;
const DECIMAL = /^(\d+)(?:\.(\d+))?(?:e([+-]\d+))?$/;

/** One whole unit. Amounts are bigints with 18 decimal places. */
export const ONE: bigint = 10n ** BigInt(PLACES);

const TOO_LARGE = ONE * 10n ** 60n;

/** A call's amount is spelt and read back several times in a row, and both are slow. */
let latest = { units: ONE, text: '1' };

/**
 * Reads an amount, rounding up past 18 places. Text is exact. `decimals` is 2 for an amount in cents.
 * Gives undefined for anything that is not a decimal from 0 up to 10^60.
 */
export function parseAmount(input: unknown, decimals: number = 0): bigint | undefined {
  if (typeof input !== 'string' && typeof input !== 'number' && typeof input !== 'bigint') return undefined;
  // Only JavaScript's own spelling of a number may have an exponent.
  if (typeof input === 'string' && (input.length > MAX_TEXT_LENGTH || input.includes('e'))) return undefined;
  if (typeof input === 'bigint' && (input < 0n || input >= TOO_LARGE * powerOfTen(decimals)))
    return undefined;
  const amount = scaled(input, decimals);
  return amount !== undefined && amount < TOO_LARGE ? amount : undefined;
}

/** Reads an amount that has already been validated, or that Pawl wrote. */
export function units(amount: AmountInput): bigint {
  if (amount === '0') return 0n;
  if (amount === latest.text) return latest.units;
  const parsed = scaled(amount, 0);
  if (parsed === undefined) throw new TypeError(`Not an amount: ${amount}`);
  return parsed;
}

/** The same for text that may have a minus sign. */
export function signedUnits(amount: string): bigint {
  return amount.startsWith('-') ? -units(amount.slice(1)) : units(amount);
}

function scaled(input: AmountInput, decimals: number): bigint | undefined {
  const short = typeof input === 'string' && input.length < 16 && /^\d+$/.test(input) ? Number(input) : input;
  if (Number.isSafeInteger(short) && (short as number) >= 0 && decimals === 0) return BigInt(short) * ONE;
  const match = DECIMAL.exec(String(typeof input === 'number' ? withoutNoise(input) : input));
  if (match === null) return undefined;
  const fraction = match[2] ?? '';
  const digits = BigInt(match[1] + fraction);
  const shift = PLACES - decimals - fraction.length + Number(match[3] ?? 0);
  if (shift >= 0) return digits * powerOfTen(shift);
  const divisor = powerOfTen(-shift);
  return (digits + divisor - 1n) / divisor;
}

/**
 * The decimal that binary arithmetic was aiming at: 14505 for `145.05 * 100`, which gives 14505.000000000002.
 * A number of up to 15 digits is what someone wrote, and is left alone.
 */
export function withoutNoise(number: number): number {
  if (Number.isInteger(number) || String(number).length <= 16) return number;
  const nearest = Number(number.toPrecision(15));
  if (nearest === number) return number;
  const size = Math.abs(number);
  // A difference, such as 1000.1 - 1000, keeps the noise of its larger terms.
  const short = Number(number.toPrecision(9));
  if (Math.abs(short - number) <= Math.min(size * 1e-11, 1e-9)) return short;
  return Math.abs(nearest - number) <= Math.min(size * 4 * Number.EPSILON, 1e-3) ? nearest : number;
}

/** The fix for an amount that a person may have typed for another: much of the world writes a thousand as `1.000`. */
export function ambiguityOf(typed: string): string | undefined {
  return /^[1-9]\d{0,2}\.\d{3}$/.test(typed)
    ? `${typed} is ambiguous. Write ${typed.replace('.', '')} or ${typed}0.`
    : undefined;
}

/** The shortest decimal string for an amount. */
export function formatAmount(amount: bigint): string {
  if (amount === 0n) return '0';
  if (amount < 0n) return `-${formatAmount(-amount)}`;
  if (amount !== latest.units) latest = { units: amount, text: spell(amount) };
  return latest.text;
}

function spell(amount: bigint): string {
  const digits = amount.toString().padStart(PLACES + 1, '0');
  const point = digits.length - PLACES;
  let end = digits.length;
  while (end > point && digits[end - 1] === '0') end--;
  return end === point ? digits.slice(0, point) : `${digits.slice(0, point)}.${digits.slice(point, end)}`;
}

/** `amount`, or zero when it is negative. */
export function atLeastZero(amount: bigint): bigint {
  return amount < 0n ? 0n : amount;
}

export function least(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}

const powers: bigint[] = [];

function powerOfTen(exponent: number): bigint {
  return (powers[exponent] ??= 10n ** BigInt(exponent));
}
