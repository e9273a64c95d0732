import { hashOf } from '../../values/hash.ts';
import { AdminError } from '../admin-error.ts';
import type { Charge } from '../basis.ts';
import { sameAmounts } from '../cost.ts';
import type { Amounts, CallFacts, Signed } from '../events.ts';
import { describeKey } from '../keys.ts';
import { pastClaim } from '../recalled-call.ts';
import { keysOf } from '../rule.ts';
import type { Rulebook } from '../rulebook.ts';
import { correctLimitClaim } from '../rules/limit/claim.ts';
import { lateLimits } from '../rules/limit/late-limits.ts';
import type { Operation } from '../txn.ts';
import { requireKnownMeters } from './correct.ts';

/** An amount that belongs to no call. Its `cost` may be negative. */
export interface AdjustRequest extends Charge, Pick<CallFacts, 'scope' | 'resource' | 'category'> {
  id: string;
  tool: string | undefined;
  at: number | undefined;
}

/** Adds a charge that has no call. What is positive also counts against the limits that it falls under. False for a repeat. */
export function adjust(rulebook: Rulebook, request: AdjustRequest, signed: Signed): Operation<boolean> {
  const { tool, scope, resource, category, cost, basis } = request;
  const call = { facts: { tool: tool ?? '', scope, resource, category, argsHash: '', cost: {} } };
  requireKnownMeters(rulebook, call, request);
  const raised = Object.fromEntries(Object.entries(cost).filter(([, amount]) => !amount.startsWith('-')));
  const lacks = tool === undefined ? ['args', 'tool'] : ['args'];
  const limits = lateLimits(rulebook, call, raised).filter(
    ({ key }) => !describeKey(key).per.some((name) => lacks.includes(name)),
  );
  const id = hashOf(JSON.stringify([scope.tenant, request.id]));
  const key = adjustmentKey(id);
  return {
    keys: [key, ...keysOf(limits)],
    apply(txn) {
      const { at: startedAt = txn.now } = request;
      if (startedAt > txn.now) throw new AdminError('invalid_input', 'at must be a time in the past.');
      const earlier = txn.get<{ cost: Amounts }>(key);
      if (earlier && sameAmounts(earlier.cost, cost)) return false;
      if (earlier) throw new AdminError('conflict', 'An adjustment of another amount has that id.');

      for (const limit of limits) {
        limit.claim(txn);
        const claim = pastClaim(rulebook, limit.key, startedAt, startedAt);
        if (claim) correctLimitClaim(txn, claim, {}, raised);
      }
      // For good, since an invoice may be imported again at any time.
      txn.put(key, { scope, cost });
      const counters = limits.map((limit) => limit.key);
      const facts = { id, tool, scope, resource, category, cost, basis, startedAt, counters };
      txn.events.push({ type: 'adjust', at: txn.now, ...facts, ...signed });
      return true;
    },
  };
}

/** What remembers that an adjustment has been made. */
export function adjustmentKey(id: string): string {
  return `adjustment:${id}`;
}
