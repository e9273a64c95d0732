import { describe, expect, it } from 'vitest';
import { type Call, createAdmin, createGuard } from '../../index.ts';
import { at, POLICY, refund, SCOPE, THEN } from './history.fixture.ts';
import { load } from './load.fixture.ts';

describe.each(['1', '2'])('data in format %s', (format) => {
  it.each(Object.keys(load))('opens whole on %s, and still enforces', async (kind) => {
    const options = { store: at(THEN + 60_000, (await load[kind](format)).open()), policy: POLICY };
    const [guard, admin] = [createGuard(options), createAdmin(options)];
    const answer = async (call: Call) => {
      const outcome = await guard.run(call, () => 'ran');
      return 'decision' in outcome ? outcome.decision.code : outcome.value;
    };

    expect(await admin.usage('daily', SCOPE)).toMatchObject({ spent: '12.5', held: '20', remaining: '67.5' });
    expect(await admin.usage('monthly', SCOPE)).toMatchObject({ spent: '24.5', held: '20' });
    expect(await admin.usage('daily', { agent: 'premium' })).toMatchObject({ max: '500' });
    expect(await admin.approvals()).toMatchObject([{ args: { id: 'pending', amount: '26' } }]);
    const settled = [];
    for await (const event of admin.audit({ type: 'settle', tool: 'refund' })) settled.push(event.outcome);
    expect(settled).toEqual(['done', 'unknown', ...Array(12).fill('done')]);

    expect(await answer(refund('done', '12.5'))).toEqual({ receipt: 're_1', on: new Date(0) });
    expect(await answer(refund('done', '13'))).toBe('key_conflict');
    expect(await answer(refund('lost', '20'))).toBe('outcome_unknown');
    expect(await answer(refund('approved', '30'))).toBe('ran');
    expect(await answer(refund('pending', '26'))).toBe('approval_required');
    expect(await answer(refund('new', '37.51'))).toBe('limit_exceeded');
    expect(await answer({ tool: 'email', args: {}, scope: SCOPE })).toBe('flow_denied');
    expect(await answer(refund('new', '1', { agent: 'rogue', job: 'other' }))).toBe('paused');
    expect(await answer(refund('new', '1', { job: 'looping' }))).toBe('job_halted');

    const [lost] = await admin.unknown();
    await admin.resolve(lost!.id, { happened: false, by: 'ops' });
    expect(await answer(refund('lost', '20'))).toBe('ran');
    expect(await admin.usage('daily', SCOPE)).toMatchObject({ spent: '62.5', held: '0' });
    expect((await admin.verify()).differences).toEqual([]);
  });
});
