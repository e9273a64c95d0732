import { userInfo } from 'node:os';
import type { ListQuery, Signed } from '@pawl/core';
import { firstInstant } from '@pawl/kit';
import { type Command, Option } from 'commander';
import { CliError, EXIT } from './failure.ts';
import { instant, integer, named, pairs, zone } from './parsers.ts';

const SHORT_NAMES = ['tenant', 'agent', 'job'] as const;

/** What `addStoreOptions` parses. */
export interface StoreOptions {
  store: string;
  ledger?: string;
  policy?: string;
  json?: true;
}

/** What `addScopeOptions` parses. */
export type ScopeOptions = Partial<Record<(typeof SHORT_NAMES)[number], string>> & {
  scope?: Record<string, string>;
};

/** What `addSignatureOptions` parses. */
export interface SignatureOptions {
  by?: string;
  reason?: string;
}

/** What `addListOptions` parses. */
export type ListOptions = ScopeOptions & Omit<ListQuery, 'scope'>;

/** `--store URL`, which is required. */
export function storeOption(): Option {
  return new Option('--store <url>', 'postgres://…, redis://… or sqlite:PATH')
    .env('PAWL_STORE')
    .makeOptionMandatory();
}

/** `--ledger URL`. */
export function ledgerOption(): Option {
  return new Option(
    '--ledger <url>',
    "where a Redis store's ledger is kept: postgres://… or sqlite:PATH",
  ).env('PAWL_LEDGER');
}

/** `--policy FILE`, which is required. */
export function policyOption(): Option {
  return new Option('--policy <file>', 'the policy, as YAML or JSON')
    .env('PAWL_POLICY')
    .makeOptionMandatory();
}

/** `--policy FILE`, for a command that can use what the store has recorded. */
export function recordedPolicyOption(): Option {
  return new Option('--policy <file>', "a policy to use in place of the store's own").env('PAWL_POLICY');
}

/** `--json`. */
export function jsonOption(): Option {
  return new Option('--json', 'print JSON for a script');
}

/** Adds `--store`, `--policy` and `--json`. A command that needs no policy takes the option and does not read it. */
export function addStoreOptions(command: Command, policy: 'needs policy' | 'no policy'): Command {
  const option = recordedPolicyOption().hideHelp(policy === 'no policy');
  // A broken policy file must not stand between an operator and the kill switch.
  if (policy === 'no policy')
    command.hook('preAction', () => void command.setOptionValue('policy', undefined));
  return command.addOption(storeOption()).addOption(option).addOption(jsonOption());
}

/** The same with `--ledger`, for a command that reads the audit. A ledger that is down holds up no other. */
export function addAuditOptions(command: Command, policy: 'needs policy' | 'no policy'): Command {
  return addStoreOptions(command, policy).addOption(ledgerOption());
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

/** Adds `--since`, `--until` and `--time-zone`. A date with no time is then of that zone, so that a month is its month. */
export function addZonedPeriodOptions(command: Command): Command {
  const typed = new Map<string, string>();
  for (const name of ['since', 'until'])
    command.on(`option:${name}`, (text: string) => typed.set(name, text));
  return addPeriodOptions(command)
    .option('--time-zone <name>', 'of dates and periods, such as Europe/Paris; the default is UTC', zone)
    .hook('preAction', () => {
      const { timeZone } = command.opts<{ timeZone?: string }>();
      for (const [name, text] of typed)
        if (timeZone && /^\d{4}-\d\d-\d\d$/.test(text))
          command.setOptionValue(name, firstInstant(Date.parse(text), timeZone));
    });
}

/** Adds the options that filter and page a list of requests or calls. */
export function addListOptions(command: Command): Command {
  return addPeriodOptions(addScopeOptions(command))
    .option('--tool <name>', 'only this tool', named)
    .option('--search <words>', 'only rows that hold each word', named)
    .option('--offset <n>', 'skip this many', integer(0))
    .option('--limit <n>', 'show at most this many', integer(1));
}

/** The query that those options name. */
export function queryFrom(options: ListOptions): ListQuery {
  const { tool, search, since, until, offset, limit } = options;
  return { tool, scope: scopeFrom(options), search, since, until, offset, limit };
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
export function signatureFrom({ by = userInfo().username, reason }: SignatureOptions): Signed {
  return { by, reason };
}
