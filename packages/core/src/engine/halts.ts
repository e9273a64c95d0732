import { ONE, units } from '../values/amount.ts';
import type { Action } from './action.ts';
import { CALLS } from './cost.ts';
import type { Decision } from './decision.ts';
import type { CallFacts, Scope } from './events.ts';
import { LISTS, stateKey } from './keys.ts';
import type { Retention } from './rule.ts';
import type { Rulebook } from './rulebook.ts';
import { Limit } from './rules/limit/limit.ts';
import { usableAt } from './rules/limit/lookup.ts';
import { unspentOf, type Usage, usageOf } from './rules/limit/usage.ts';
import type { NeedKeys, Txn } from './txn.ts';

/** A job that a rule has stopped. */
export interface HaltedJob {
  scope: Scope;
  rule: string;
  message: string;
  at: number;
  /** The call that a limit had no room for. */
  refused?: CallFacts | undefined;
}

/** A halt that still stands. */
export interface Halt {
  /** By its id in the policy. */
  rule: string;
  message: string;
  /** The limit that still has no room for the refused call. */
  full?: Usage | undefined;
}

/** Where the halt of a scope's job is kept, if it has a job. */
export function haltKey({ tenant = '', job }: Scope): string | undefined {
  return job === undefined ? undefined : stateKey('halt', [tenant, job]);
}

/** A job's halt. It is `lifted` once its limit has room again, or its rule has been put in shadow mode. */
export function haltOf(
  txn: Txn,
  key: string,
  rulebook: Rulebook,
  action?: Action,
): Halt | 'lifted' | NeedKeys | undefined {
  const halted = txn.get<HaltedJob>(key);
  if (halted === undefined) return undefined;
  const { refused, message } = halted;
  const id = rulebook.currentRule(halted.rule);
  const { rule: limit, shadow } = rulebook.findRule(id) ?? {};
  if (shadow) return 'lifted';
  if (rulebook.isTrial) return undefined;
  if (!(limit instanceof Limit) || limit.perCall || refused === undefined) return { rule: id, message };

  const groups = limit.per.of(refused, rulebook.findTool(refused.tool)?.vendor);
  if (!Array.isArray(groups)) return { rule: id, message };
  const lacking = txn.lacks(groups.map((group) => group.key));
  if (lacking) return lacking;
  const found = action && usableAt(limit.foundFor(action), txn.now);
  const answer = typeof found === 'string' ? undefined : found;
  const full = groups
    .map((group) => usageOf(txn, limit, group, txn.now, answer))
    .find((usage) => !hasRoomFor(refused, usage));
  return full ? { rule: id, message, full } : 'lifted';
}

/** Money that is only held may yet be released, so it keeps no job halted. A call that has started counts. */
export function hasRoomFor({ cost }: CallFacts, usage: Usage): boolean {
  const { meter, remaining } = usage;
  const left = unspentOf(usage);
  if (left === undefined) return true;
  return meter === CALLS ? units(remaining) >= ONE : left > 0n && left >= units(cost[meter] ?? 0);
}

export function haltedDecision({ rule, message }: Halt): Decision {
  return { code: 'job_halted', rule, message: `This job is halted. ${message}`, halt: true };
}

/** Halts a job, or keeps a halted job that is still calling from expiring. */
export function haltJob(
  txn: Txn,
  key: string,
  facts: CallFacts,
  { rule = '', code, message }: Decision,
  retention: Retention,
): void {
  const { scope } = facts;
  const halted = txn.get<HaltedJob>(key);
  const refused = code === 'limit_exceeded' ? facts : undefined;
  const expiresAt = txn.keepFor(retention.jobsMs);
  if (txn.entry(key)?.expiresAt !== expiresAt)
    txn.put(key, halted ?? { scope, rule, message, at: txn.now, refused }, expiresAt, LISTS.haltedJobs);
  if (halted === undefined) txn.events.push({ type: 'halt', at: txn.now, scope, rule, code });
}

/** Forgets a halt that has been lifted. */
export function clearHalt(txn: Txn, key: string): void {
  const { scope, rule } = txn.get<HaltedJob>(key) ?? {};
  txn.delete(key);
  txn.events.push({ type: 'reset', at: txn.now, rule, scope, reason: 'The rule no longer stops the job.' });
}
