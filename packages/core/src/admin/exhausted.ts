import { plainScope } from '../engine/audit-hashes.ts';
import type { Amounts, AuditEvent, CallFacts } from '../engine/events.ts';
import { hasRoomFor } from '../engine/halts.ts';
import type { Group } from '../engine/rules/common/per.ts';
import { Limit } from '../engine/rules/limit/limit.ts';
import { type Usage, usageOf } from '../engine/rules/limit/usage.ts';
import { usagePage } from '../ledger/usage.ts';
import { auditPage } from '../ledger/audit.ts';
import type { ScopeQuery } from '../ledger/list-page.ts';
import { mentioning } from '../ledger/words.ts';
import { DAY_MS } from '../values/duration.ts';
import type { AdminContext } from './context.ts';

const MAX_REFUSALS = 1000;

/** A limit that has refused a call, and still has no room for it. */
export interface Exhausted extends Usage {
  /** The latest call that it refused. */
  refused: { at: number; tool: string; cost: Amounts };
  /** It caps a job's attempts, so `reset` starts its count again. */
  canReset: boolean;
}

type Refusal = AuditEvent & CallFacts;

/** It goes by the audit, since a scope that is refused on its first call has no counter. */
export async function exhausted(
  context: AdminContext,
  { scope, search }: ScopeQuery = {},
): Promise<Exhausted[]> {
  const { rulebook, shards } = context;
  const lately = { since: Date.now() - DAY_MS, reverse: true, limit: MAX_REFUSALS };
  const { events } = await auditPage(context.ledger, {
    ...lately,
    type: 'deny',
    code: 'limit_exceeded',
    scope,
  });
  const latest = new Map<string, [Limit, Group, Refusal]>();
  for (const event of events.filter((one): one is Refusal => one.cost !== undefined)) {
    const limit = rulebook.findRule(event.rule ?? '')?.rule;
    if (!(limit instanceof Limit) || limit.perCall) continue;
    const groups = limit.per.of(event, rulebook.findTool(event.tool)?.vendor);
    for (const { scope: audited } of Array.isArray(groups) ? groups : []) {
      const group = limit.per.named(plainScope(audited, shards.secret)) as Group;
      if (!latest.has(group.key)) latest.set(group.key, [limit, group, event]);
    }
  }
  const rows = await Promise.all(
    [...latest.values()].map(async ([limit, group, event]): Promise<Exhausted[]> => {
      const usage = await usageNow(context, limit, group);
      if (usage === undefined || hasRoomFor(event, usage)) return [];
      const { at, tool, cost } = event;
      return [{ ...usage, refused: { at, tool, cost }, canReset: limit.countsAttempts }];
    }),
  );
  return rows.flat().filter(mentioning(search));
}

async function usageNow(
  { shards, ledger, rulebook }: AdminContext,
  limit: Limit,
  group: Group,
): Promise<Usage | undefined> {
  const { args, ...scope } = group.scope;
  // The audit's hash of arguments leads to no counter, so the fullest of that tool's stands for it.
  if (args !== undefined)
    return (await usagePage(ledger, rulebook, { rule: limit.id, scope, limit: 1 })).rows[0];
  return shards
    .forScope(scope)
    .committer.submit({ keys: [group.key], repeatable: true, apply: (txn) => usageOf(txn, limit, group) });
}
