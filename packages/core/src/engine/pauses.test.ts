import { describe, expect, test } from 'vitest';
import { createAdmin, memoryStore, type Store } from '../index.ts';
import { call, DAILY, DAY, HOUR, OPS, refund, Rig, SCOPE, spend, times } from '../rig.fixture.ts';
import { keyOfTarget } from './pause-targets.ts';

describe('a kill switch', () => {
  const others = [
    call('set', {}, { tenant: 'b', agent: 'b', job: 'b' }),
    call('set'),
    call('crm.get', {}, { agent: 'b', job: 'b' }),
  ];

  test.each([
    ['all', ['paused', 'paused', 'paused'], true],
    [{ tenant: 'acme' }, ['executed', 'paused', 'paused'], true],
    [{ agent: 'support' }, ['executed', 'paused', 'executed'], true],
    [{ job: 'j1' }, ['executed', 'paused', 'executed'], true],
    [{ tool: 'CRM.*' }, ['executed', 'executed', 'paused'], undefined],
    [{ tenant: 'acme', tool: 'crm.get' }, ['executed', 'executed', 'paused'], undefined],
  ])('on %j stops its calls in every process until it is cleared', async (target, codes, halt) => {
    const rig = new Rig();
    const { admin } = rig.deploy([]);
    await rig.run(call('set'));
    expect([await admin.pause(target, OPS), await admin.pause(target, OPS)]).toEqual([true, false]);
    expect((await rig.refusal(call('crm.get'))).halt).toBe(halt);
    expect(await rig.codes(...others)).toEqual(codes);
    expect([await admin.resume(target, OPS), await admin.resume(target, OPS)]).toEqual([true, false]);
    expect(await rig.code(call('crm.get'))).toBe('executed');
    expect(await rig.events({ type: ['pause', 'resume'] })).toMatchObject([{ by: 'ops' }, { by: 'ops' }]);
  });

  test('does not expire, is cleared only by its own target, and lets running calls settle', async () => {
    const rig = new Rig();
    const { id } = await rig.begin(spend(5));
    for (const target of [{ tool: 'spend' }, { agent: 'support' }, { agent: 'b' }])
      await rig.admin.pause(target, OPS);
    expect(await rig.guard.settle(id, { happened: true })).toBe(true);
    await rig.admin.resume('all', OPS);
    rig.advance(1000 * DAY);
    expect(await rig.refusal(spend(1))).toMatchObject({ code: 'paused', halt: true });
    expect(await rig.admin.pauses()).toHaveLength(3);
  });

  test.each([{}, { tenant: 'acme', agent: undefined }, undefined])(
    'refuses the target %j, which would stop more than was meant',
    async (target) => {
      await expect(new Rig().admin.pause(target, OPS)).rejects.toMatchObject({ code: 'invalid_input' });
    },
  );
});

describe("an operator's change to a limit", () => {
  test('an override gives one scope its own maximum, for good, until it is cleared', async () => {
    const rig = new Rig();
    await rig.admin.override('daily', { agent: 'support' }, { max: '500', ...OPS });
    rig.advance(1000 * DAY);
    expect(await rig.codes(spend(500), spend(1), spend(101, { agent: 'b' }))).toEqual([
      'executed',
      'limit_exceeded',
      'limit_exceeded',
    ]);
    await rig.admin.override('daily', SCOPE, { max: 'unlimited', ...OPS });
    expect(await rig.code(spend(1))).toBe('executed');
    expect(await rig.admin.override('daily', SCOPE, { max: null, ...OPS })).toMatchObject({
      max: '100',
      spent: '501',
      remaining: '0',
    });
    expect((await rig.events({ type: 'override' })).map(({ amount }) => amount)).toEqual([
      '500',
      'unlimited',
      undefined,
    ]);
  });

  test('a correction changes a charge in the window where it was made', async () => {
    const rig = new Rig();
    const { value: id } = await rig.run(refund('r1', 40), (context) => context.id);
    rig.advance(12 * HOUR);
    await rig.run(spend(1));
    for (const [USD, spent] of [
      [90, '91'],
      [10, '11'],
    ]) {
      await rig.admin.correct(id, { cost: { USD }, ...OPS });
      expect((await rig.used()).spent).toBe(spent);
    }
    expect((await rig.events({ type: 'correct' })).at(-1)).toMatchObject({
      id,
      cost: { USD: '10' },
      previous: { USD: '90' },
      by: 'ops',
    });
    expect(await rig.code(refund('r1', 40))).toBe('replayed');
    rig.advance(12 * HOUR);
    expect((await rig.used()).spent).toBe('1');
  });

  test('that makes no sense is refused with a code, and changes nothing', async () => {
    const rig = new Rig([DAILY, { ...DAILY, id: 'each', per: ['call'], window: undefined }]);
    const { admin } = rig;
    const { id } = await rig.begin(spend(1));
    const before = await rig.dump();
    const answers = await Promise.allSettled([
      admin.usage('nope', SCOPE),
      admin.correct(id, { cost: { USD: 2 }, ...OPS }),
      admin.usage('daily', {}),
      admin.usage('each', SCOPE),
      admin.override('daily', SCOPE, { max: -1, ...OPS }),
      admin.override('daily', SCOPE, { ...OPS }),
      admin.override('daily', SCOPE, { max: 5 }),
      admin.topUp('daily', SCOPE, { amount: 5, ttl: 'soon', ...OPS }),
    ]);
    expect(answers.map(({ reason }) => reason?.code)).toEqual([
      'not_found',
      'not_settled',
      ...times(6, () => 'invalid_input'),
    ]);
    expect(await rig.dump()).toBe(before);
  });
});

test.each(['24h', { calendar: 'day' }])(
  'a threshold is announced once in each window of %j, across processes',
  async (window) => {
    const rules = [{ ...DAILY, window, alertAt: [50, 100] }];
    const rig = new Rig(rules);
    for (let day = 0; day < 2; day++, rig.advance(DAY))
      await Promise.all(times(12, () => rig.deploy(rules).run(spend(10))));
    const alerts = (await rig.events({ type: 'threshold' })).map(({ percent, amount, scope }) => [
      percent,
      amount,
      scope,
    ]);
    expect(alerts).toEqual(
      times(4, (n) => (n % 2 ? [100, '100', { agent: 'support' }] : [50, '50', { agent: 'support' }])),
    );
  },
);

describe('a resume of the pause that was seen', () => {
  test('leaves one that is set just before its commit', async () => {
    const rig = new Rig();
    await rig.admin.pause('all', OPS);
    const [seen] = await rig.admin.pauses();
    const racing: Store = {
      ...rig.store,
      async withLock(keys, decide) {
        if (keys.includes(keyOfTarget(seen!))) {
          await rig.admin.resume('all', OPS);
          rig.advance(1);
          await rig.admin.pause('all', { by: 'ben' });
        }
        return rig.store.withLock(keys, decide);
      },
    };
    const resuming = createAdmin({ store: racing }).resume('all', { ...OPS, pausedAt: seen!.at });
    await expect(resuming).rejects.toMatchObject({
      code: 'conflict',
      message: expect.stringMatching(/^ben/),
    });
    expect(await rig.code(call('search'))).toBe('paused');
  });

  test('lifts it on shards whose clocks differ', async () => {
    const shards = [0, 9, 4].map((ahead) => memoryStore({ now: () => DAY + ahead }));
    const admin = createAdmin({ store: { shards } });
    await admin.pause('all', OPS);
    const [seen] = await admin.pauses();
    expect(await admin.resume('all', { ...OPS, pausedAt: seen!.at })).toBe(true);
    expect(await admin.pauses()).toEqual([]);
  });
});
