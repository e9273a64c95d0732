import type { LookupRequest } from '@pawl/core';
import { expect } from 'vitest';
import { receipt } from '../play.ts';
import { call, type Scenarios, type Stage } from '../stage.ts';

const DAY_MS = 86_400_000;

/** Puts the scenario's tenant on a plan, which the scenario may then change. */
function subscribe(stage: Stage, max: string): { max: string; asked: LookupRequest[] } {
  const plan = { max, asked: [] as LookupRequest[] };
  const period = { start: Date.now() - DAY_MS, end: Date.now() + DAY_MS };
  Object.assign(stage.scope, { agent: 'billed' });
  stage.lookup = async (asked) => {
    plan.asked.push(asked);
    return { max: plan.max, period };
  };
  return plan;
}

/** Limits that the host looks up, and a policy that is only being tried. */
export const planScenarios: Scenarios = {
  async 'keeps to the maximum that a lookup gives, and to an upgrade at once'(stage) {
    const plan = subscribe(stage, '12');
    const burst = Array.from({ length: 4 }, (_, index) => call('refund', `r${index}`, 5));
    const read = await stage.finish({ turns: [burst] });
    expect(read.filter((text) => text.includes('allows 12 USD'))).toHaveLength(2);
    plan.max = '16';
    await stage.finish({ turns: [[call('refund', 'a', 7)], [call('refund', 'b', 6)]] });
    expect(stage.effects.map(({ amount }) => amount)).toEqual([5, 5, 6]);
    const args = { id: 'b', amount: 6 };
    expect(plan.asked.at(-1)).toMatchObject({ tool: 'refund', args, scope: stage.scope, cost: { USD: '6' } });
    expect(await stage.admin.usage('plan', stage.scope)).toMatchObject({ max: '16', spent: '16' });
  },

  async "denies a call whose lookup fails, asks no person, and keeps the host's error from the model"(stage) {
    subscribe(stage, '50');
    stage.lookup = () => Promise.reject(new Error('password hunter2'));
    const read = await stage.finish({ turns: [[call('refund', 'r1', 5), call('payout', 'p1', 5)]] });
    expect(read).toEqual([
      expect.stringContaining('lookup_failed'),
      expect.stringContaining('lookup_failed'),
    ]);
    expect(read.join()).not.toContain('hunter2');
    expect([stage.effects, await stage.approvals()]).toEqual([[], []]);
  },

  async 'looks the maximum up again when an approved call resumes'(stage) {
    const plan = subscribe(stage, '20');
    const { state, approvalId } = await stage.pause(call('payout', 'p1', 20));
    await stage.admin.approve(approvalId, { by: 'ops' });
    plan.max = '19';
    const read = await stage.finish({ resumption: { state, approved: true } });
    expect(read).toEqual([expect.stringContaining('allows 19 USD')]);
    expect(stage.effects).toEqual([]);
  },

  async 'runs a call of a trial with no scope or no store'(stage) {
    await stage.startTrial();
    const [unscoped, offline] = [call('payout', 'p1', 60), call('payout', 'p2', 70)];
    const read = [...(await stage.finish({ scope: undefined, turns: [[unscoped]] }))];
    stage.storeIsDown = true;
    read.push(...(await stage.finish({ turns: [[offline]] })));
    stage.storeIsDown = false;
    expect(read).toEqual([unscoped, offline].map(({ args }) => expect.stringContaining(receipt(args))));
    await expect.poll(() => stage.usage(), { timeout: 30_000 }).toEqual({ spent: '70', held: '0' });
  },

  async 'keeps a key enforced in a trial, unless its tool may run unchecked'(stage) {
    await stage.startTrial();
    const turns = [[call('refund', 'r1', 60)]];
    const read = [...(await stage.finish({ scope: undefined, turns }))];
    stage.storeIsDown = true;
    read.push(...(await stage.finish({ turns })));
    stage.storeIsDown = false;
    expect(read).toEqual(['missing_scope', 'store_unavailable'].map((code) => expect.stringContaining(code)));
    expect(stage.effects).toEqual([]);
  },
};
