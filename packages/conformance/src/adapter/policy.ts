import type { Policy, ToolPolicy } from '@pawl/core';

/** What the paying tools have in common. */
export const payment: ToolPolicy = { effect: 'pay', cost: { USD: '$.amount' }, key: '$.id' };

/** How long a request for approval lives. */
export const APPROVAL_TTL_MS: number = 15 * 60_000;

/** How many refusals in a row a job of the `looping` agent gets before it is halted. */
export const MAX_REFUSALS = 3;

/** The policy of every scenario. Each scenario has a tenant of its own. */
export const policy: Policy = {
  version: 1,
  tools: {
    refund: payment,
    payout: payment,
    slow_refund: { ...payment, timeout: '250ms' },
    lookup: { effect: 'read' },
  },
  rules: [
    { id: 'budget', type: 'limit', meter: 'USD', max: '50', window: '24h', per: ['tenant'] },
    {
      id: 'plan',
      type: 'limit',
      meter: 'USD',
      max: 'lookup',
      window: 'lookup',
      per: ['tenant'],
      when: { 'scope.agent': 'billed' },
    },
    { id: 'ask', type: 'approval', tools: 'payout', ttl: '15m' },
    { id: 'loop', type: 'loop', maxRefusals: MAX_REFUSALS, when: { 'scope.agent': 'looping' } },
    { id: 'cards', type: 'flow', detect: ['card'], action: 'redact' },
  ],
};

/** The names of the policy's tools. */
export const TOOLS = ['refund', 'payout', 'slow_refund', 'lookup'] as const;
