import { userInfo } from 'node:os';
import { ambiguityOf } from '@pawl/kit';
import { durationMs, PolicyError, readDocument } from '@pawl/core/tooling';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { CliError, EXIT } from './failure.ts';
import { pairs } from './options.ts';

const SHORT_NAMES = ['tenant', 'agent', 'job'] as const;
const DATE = /^(\d{4}-\d\d-(\d\d))(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d))?$/;

/** What `addScopeOptions` parses. */
export type ScopeOptions = Partial<Record<(typeof SHORT_NAMES)[number], string>> & {
  scope?: Record<string, string>;
};

/** What `addSignatureOptions` parses. */
export interface SignatureOptions {
  by?: string;
  reason?: string;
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

/** Adds `--tenant`, `--agent`, `--job` and `--scope`. */
export function addScopeOptions(command: Command): Command {
  for (const name of SHORT_NAMES) command.option(`--${name} <name>`, `short for --scope ${name}=NAME`, named);
  return command.option('--scope <name=value>', 'a scope value; can be repeated', pairs);
}

/** The scope that those options name. */
export function scopeFrom(options: ScopeOptions): Record<string, string> {
  const scope = { ...options.scope };
  for (const name of SHORT_NAMES) {
    const value = options[name];
    if (value === undefined) continue;
    if (name in scope) throw new CliError(`The ${name} is given twice.`, EXIT.usage);
    scope[name] = value;
  }
  return scope;
}

/** Adds `--since` and `--until`. */
export function addPeriodOptions(command: Command): Command {
  return command
    .option('--since <time>', 'from this time: 24h, 2026-03-02 or 2026-03-02T09:00Z', instant)
    .option('--until <time>', 'before this time', instant);
}

/** `--by NAME`. */
export function byOption(): Option {
  return new Option('--by <name>', 'who does this, for the audit; the default is your login name').env(
    'PAWL_OPERATOR',
  );
}

/** Adds `--by` and `--reason`. */
export function addSignatureOptions(command: Command): Command {
  return command.addOption(byOption()).option('--reason <text>', 'why, for the audit');
}

/** Who acts, and why. */
export function signatureFrom({ by = userInfo().username, reason }: SignatureOptions): {
  by: string;
  reason: string | undefined;
} {
  return { by, reason };
}
