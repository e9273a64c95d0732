// Each parser reads the text of one option or argument. `earlier` is what it gave for the same option before.
import { durationMs, PolicyError, readDocument } from '@pawl/core/tooling';
import { ambiguityOf, isTimeZone } from '@pawl/kit';
import { InvalidArgumentError } from 'commander';

const DATE = /^(\d{4}-\d\d-(\d\d))(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d))?$/;

/** A parser for an option that is a whole number in a range, such as a port. */
export function integer(min: number, max: number = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    const range = max === Number.MAX_SAFE_INTEGER ? `${min} or more` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`Give a whole number, ${range}.`);
  };
}

/** A parser that gathers `NAME=VALUE` pairs from a repeated option or argument. */
export function pairs(text: string, earlier: Readonly<Record<string, string>> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`${name} is given twice.`);
  return { ...earlier, [name]: value };
}

/** A parser for a model's price, in USD per million tokens of input and of output. */
export function price(text: string): { input: string; output: string } {
  const [, input, output] = /^(\d+(?:\.\d+)?)\/(\d+(?:\.\d+)?)$/.exec(text) ?? [];
  if (input === undefined || output === undefined) throw new InvalidArgumentError('Write it as 2.50/10.');
  return { input, output };
}

/** A parser for a name. An empty one, as from an unset variable, would widen what a command acts on. */
export function named(text: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError('The option is given twice.');
  if (text.trim() === '') throw new InvalidArgumentError('It is empty.');
  return text;
}

/** A parser for a time: how long ago, a UTC date, or a time with its zone. */
export function instant(text: string): number {
  if (/^\d+[a-z]+$/.test(text)) return Date.now() - duration(text);
  const [, date, day] = DATE.exec(text) ?? [];
  const at = Date.parse(text);
  if (date !== undefined && new Date(date).getUTCDate() === Number(day) && !Number.isNaN(at)) return at;
  throw new InvalidArgumentError(
    'Write how long ago, as 24h or 7d; a UTC date, as 2026-03-02; or a time with its zone, as 2026-03-02T09:00+01:00.',
  );
}

/** A parser for a duration, in milliseconds. */
export function duration(text: string): number {
  try {
    return durationMs(text);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

/** A parser for an amount. */
export function amount(text: string): string {
  const fix = ambiguityOf(text);
  if (fix) throw new InvalidArgumentError(fix);
  return text;
}

/** A parser that gathers `METER=AMOUNT` pairs. */
export function costs(text: string, earlier?: Readonly<Record<string, string>>): Record<string, string> {
  const all = pairs(text, earlier);
  Object.values(all).forEach(amount);
  return all;
}

/** A parser for a value written as JSON or YAML. */
export function data(text: string): { value: unknown } {
  try {
    return { value: readDocument(text).value };
  } catch (error) {
    throw error instanceof PolicyError ? new InvalidArgumentError(`It ${error.issues[0]?.message}.`) : error;
  }
}

/** A parser for a time zone. */
export function zone(name: string): string {
  if (isTimeZone(name)) return name;
  throw new InvalidArgumentError('Use a name such as Europe/Paris.');
}
