import type { Action } from './action.ts';
import { isListed } from './error-facts.ts';
import type { SettleRequest } from './operations/settle.ts';
import { keysOfChecks, type Plan } from './plan.ts';
import type { Rulebook } from './rulebook.ts';
import type { Tool } from './tool.ts';
import { Txn } from './txn.ts';

/** Whether a trial lets a call run with no word from the store. A key has no shadow mode, so its tool has to say so. */
export function runsOnTrust({ isTrial }: Rulebook, { slot, tool }: Action): boolean {
  return isTrial && (slot === undefined || tool?.runsOffline === true);
}

/**
 * Whether a call may run while the store is down. Its rules are asked as if nothing had been spent. A flow rule is
 * never taken on trust.
 */
export function mayRunOffline(rulebook: Rulebook, { action, refusal, checks }: Plan, now: number): boolean {
  const { tool } = action;
  if (refusal) return false;
  if (runsOnTrust(rulebook, action)) return true;
  if (!tool?.runsOffline) return false;
  if (tool.reads.length && rulebook.rules.some(({ rule, shadow }) => rule.readsLabels && !shadow))
    return false;
  const keys = keysOfChecks(checks);
  const nothingStored = new Txn(new Set(keys), new Map(), now);
  return checks.every(
    ({ check, listed }) =>
      listed === undefined || listed.shadow || !(listed.rule.readsLabels || check.judge?.(nothingStored, [])),
  );
}

/** What is still to be done for a call that has run: to count it, and note what it read. It lets go of the arguments. */
export function afterwards(plan: Plan): Plan {
  Object.assign(plan.action, { args: undefined, argsText: '', overrides: undefined });
  const checks = plan.checks.filter(({ listed }) => listed === undefined || listed.written.type === 'limit');
  return { ...plan, checks, mayChallenge: false };
}

/** The plan of a call that has run, and finds another attempt in its slot. If it has a key, it was a duplicate. */
export function besideAnother(plan: Plan): Plan {
  if (plan.action.slot === undefined) return plan;
  return { ...plan, action: { ...plan.action, slot: undefined, businessKey: false }, waived: 'already_done' };
}

/** Whether an action may be tried again after an attempt has ended in this way. */
export function mayBeRepeated(tool: Tool | undefined, { outcome, error }: SettleRequest): boolean {
  if (outcome !== 'threw' && outcome !== 'unknown') return outcome !== 'done';
  return tool !== undefined && (tool.retrySafeMs > 0 || isListed(tool.noEffect, error));
}
