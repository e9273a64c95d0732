import { describeKey } from '../keys.ts';
import type { Rulebook } from '../rulebook.ts';
import type { StoredCounter } from '../rules/limit/stored-counter.ts';
import { type Usage, usageOf } from '../rules/limit/usage.ts';
import type { Txn } from '../txn.ts';

/** Where a stored counter stands, and when time alone may next change that. */
export interface Standing {
  usage: Usage;
  changesAt: number;
}

/** Undefined for a counter that is gone, or that another version of the policy keeps. */
export function standingOf(txn: Txn, rulebook: Rulebook, key: string): Standing | undefined {
  const { value, expiresAt } = txn.shared<StoredCounter>(key);
  const limit = rulebook.limits.get(describeKey(key).rule);
  if (value === undefined || limit === undefined) return undefined;
  const { tool } = value.scope;
  const group = limit.per.named(tool ? { ...value.scope, tool: rulebook.currentTool(tool) } : value.scope);
  if ('code' in group || group.key !== key) return undefined;
  const usage = usageOf(txn, limit, group);
  const isIdle = usage.spent === '0' && usage.held === '0';
  const ends = [usage.overrideEndsAt, usage.credits[0]?.expiresAt].map((at) => at ?? Infinity);
  return {
    usage,
    changesAt: Math.min(expiresAt, (isIdle ? undefined : usage.resetsAt) ?? Infinity, ...ends),
  };
}
