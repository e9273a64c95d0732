import type { AuditEvent } from '../engine/events.ts';
import { overrideLimit, revokeCredit, topUpLimit } from '../engine/operations/change-limit.ts';
import { resetRule } from '../engine/operations/reset.ts';
import type { Rulebook } from '../engine/rulebook.ts';
import { Limit } from '../engine/rules/limit/limit.ts';
import type { Operation } from '../engine/txn.ts';

/** What an operator did to a rule, as an operation on this policy, if the policy has that rule. */
export function changeIn(
  rulebook: Rulebook,
  event: AuditEvent,
  newId: string,
): Operation<unknown> | undefined {
  const { type, at, scope = {}, amount, expiresAt, credit = newId, by } = event;
  const id = rulebook.currentRule(event.rule ?? '');
  const limit = rulebook.findRule(id)?.rule;
  if (by === undefined || limit === undefined) return undefined;
  if (type === 'reset') return resetRule(rulebook, id, scope, { by, force: true });
  if (!(limit instanceof Limit) || limit.perCall) return undefined;
  const group = limit.per.named(scope.tool ? { ...scope, tool: rulebook.currentTool(scope.tool) } : scope);
  if ('code' in group) return undefined;
  const ttlMs = expiresAt && expiresAt - at;
  if (type === 'override') return overrideLimit(limit, group, { amount, ttlMs }, { by });
  if (type === 'revoke') return revokeCredit(limit, group, credit, { by });
  return amount === undefined ? undefined : topUpLimit(limit, group, { id: credit, amount, ttlMs }, { by });
}
