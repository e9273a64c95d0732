import type { Code } from '../engine/decision.ts';
import type { Amounts, AuditEvent } from '../engine/events.ts';
import type { PolicySource } from '../engine/policy.ts';
import { formatAmount, units } from '../values/amount.ts';
import { Replay } from './replay.ts';

/** Calls of one agent and tool that the new policy decides differently, for one reason. */
export interface Change {
  tenant?: string | undefined;
  agent?: string | undefined;
  tool: string;
  /** What the new policy answers. */
  status: 'denied' | 'challenged' | 'allowed';
  /** The new refusal, or for a call that is now allowed the old one. */
  code?: Code | undefined;
  rule?: string | undefined;
  calls: number;
  cost: Amounts;
  firstAt: number;
  firstId?: string | undefined;
}

/** A rule that could not judge some calls, which were taken to pass it. */
export interface Unjudged {
  rule: string;
  reason: string;
  calls: number;
}

/** What a policy would have made of a recorded audit. */
export interface Simulation {
  /** How many calls that ran were replayed. */
  calls: number;
  /** Calls that ran and would have been denied or held for approval, the most first. */
  blocked: Change[];
  /** Calls that a rule refused and that would have passed. They spend nothing in the replay. */
  allowed: Change[];
  unjudged: Unjudged[];
}

/** The options of `simulate`. */
export interface SimulateOptions {
  /** Calls before this time, in epoch milliseconds, are not judged. They count as they ran, so budgets stand as they did. */
  since?: number | undefined;
}

/** Replays audit events, oldest first, against a policy. Counters start empty, and operators' changes are made again. */
export async function simulate(
  policy: PolicySource,
  events: AsyncIterable<AuditEvent> | Iterable<AuditEvent>,
  { since = -Infinity }: SimulateOptions = {},
): Promise<Simulation> {
  const replay = new Replay(policy);
  const changes = new Map<string, Change>();
  const blind = new Map<string, Unjudged>();
  let calls = 0;

  const record = (
    event: AuditEvent,
    status: Change['status'],
    { code, rule }: Pick<Change, 'code' | 'rule'>,
  ): void => {
    const group = {
      tenant: event.scope?.tenant,
      agent: event.scope?.agent,
      tool: event.tool ?? '',
      status,
      code,
      rule,
    };
    const key = JSON.stringify(group);
    const earlier = changes.get(key) ?? {
      ...group,
      calls: 0,
      cost: {},
      firstAt: event.at,
      firstId: event.id,
    };
    changes.set(key, { ...earlier, calls: earlier.calls + 1, cost: plus(earlier.cost, event.cost) });
  };

  for await (const event of events) {
    // A count of refusals has no cost or arguments to judge.
    if (event.erased || event.count !== undefined) continue;
    if (event.type === 'renew') replay.renew(event);
    if (event.type === 'settle' || event.type === 'resolve') replay.settle(event);
    if (event.type === 'correct' || event.type === 'reopen') replay.correct(event);
    if (event.type === 'adjust') replay.adjust(event);
    if (['override', 'top_up', 'revoke', 'reset'].includes(event.type)) replay.change(event);
    if (!['allow', 'deny', 'challenge', 'replay'].includes(event.type)) continue;
    const { plan, unjudged } = replay.rebuild(event);
    if (event.type !== 'allow') {
      const passes = plan && replay.check(plan, event).status === 'allowed';
      // A challenge that led to an approval shows again as the call that ran.
      if (
        passes &&
        event.at >= since &&
        event.type === 'deny' &&
        event.rule !== undefined &&
        !event.approvalId &&
        unjudged.size === 0
      )
        record(event, 'allowed', event);
      continue;
    }
    if (event.at < since) {
      if (plan) replay.admit(plan, { ...event, offline: true });
      continue;
    }
    calls++;
    for (const [rule, reason] of unjudged)
      blind.set(rule, { rule, reason, calls: (blind.get(rule)?.calls ?? 0) + 1 });
    const admission = plan && replay.admit(plan, event);
    if (admission && 'decision' in admission) record(event, admission.status, admission.decision);
  }

  const ranked = [...changes.values()].sort((a, b) => b.calls - a.calls);
  return {
    calls,
    blocked: ranked.filter(({ status }) => status !== 'allowed'),
    allowed: ranked.filter(({ status }) => status === 'allowed'),
    unjudged: [...blind.values()],
  };
}

function plus(total: Amounts, cost: Amounts = {}): Amounts {
  const sum = { ...total };
  for (const [meter, amount] of Object.entries(cost))
    sum[meter] = formatAmount(units(sum[meter] ?? 0) + units(amount));
  return sum;
}
