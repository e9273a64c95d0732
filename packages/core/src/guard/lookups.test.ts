import { describe, expect, test } from 'vitest';
import { createWorker } from '../index.ts';
import { call, DAY, HOUR, MINUTE, OPS, refund, Rig, SCOPE, spend } from '../rig.fixture.ts';

const PLAN = { id: 'plan', type: 'limit', meter: 'USD', max: 'lookup', window: 'lookup', per: ['tenant'] };
const NOW = Date.parse('2027-01-04T12:00:00Z');
const days = (start, end) => ({ start: new Date(NOW + start * DAY), end: NOW + end * DAY });

function billed(rule = {}, options = {}) {
  const billing = { max: '10', period: days(-5, 25), asked: 0 };
  const plan = async () => (billing.asked++, billing);
  return { billing, rig: new Rig([{ ...PLAN, ...rule }], { lookups: { plan }, ...options }) };
}

describe('a lookup', () => {
  test('applies an upgrade at once, keeps what was spent, and is what reports show', async () => {
    const { rig, billing } = billed();
    expect(await rig.admin.usage('plan', SCOPE)).toMatchObject({ max: 'unknown' });
    await rig.run(spend(8));
    expect(await rig.refusal(spend(3))).toMatchObject({ code: 'limit_exceeded', retryAfterMs: 25 * DAY });
    billing.max = 20;
    expect(await rig.codes(spend(13), spend(4))).toEqual(['limit_exceeded', 'executed']);
    billing.max = '5';
    expect(await rig.code(spend(1))).toBe('limit_exceeded');
    expect(await rig.admin.usage('plan', SCOPE)).toMatchObject({
      max: '5',
      spent: '12',
      resetsAt: NOW + 25 * DAY,
    });
    rig.advance(26 * DAY);
    expect(await rig.admin.usage('plan', SCOPE)).toMatchObject({ spent: '0', remaining: '5' });
    Object.assign(billing, { max: '7', period: days(25, 55) });
    expect(await rig.code(spend(7))).toBe('executed');
    expect(await rig.admin.usage('plan', SCOPE, { at: NOW })).toMatchObject({ max: '5', spent: '12' });
  });

  test('frees no spend twice when its period moves back and forth', async () => {
    const { rig, billing } = billed();
    await rig.run(spend(10));
    rig.advance(2 * HOUR);
    const moved = { start: NOW + HOUR, end: NOW + 30 * DAY };
    const codes = [];
    for (const period of [days(-5, 26), days(-1, 26), moved, days(-5, 25), moved]) {
      billing.period = period;
      codes.push(await rig.code(spend(10)));
    }
    expect(codes.map((code) => code === 'executed')).toEqual([false, false, true, false, false]);
  });

  test('frees spend once, and never again, when its start keeps moving', async () => {
    const { rig, billing } = billed();
    const ranOn = [];
    for (let day = 0; day < 100; day++, rig.advance(DAY)) {
      billing.period = days(day, day + 30);
      if ((await rig.code(spend(10))) === 'executed') ranOn.push(day);
    }
    expect(ranOn).toEqual([0, 1, 30, 60, 90]);
    expect(await rig.admin.usage('plan', SCOPE)).toMatchObject({ spent: '10', resetsAt: NOW + 120 * DAY });
    expect((await rig.admin.verify()).differences).toEqual([]);
  });

  test.each([
    ['follow each other', (day) => days(day - (day % 30), day - (day % 30) + 30), [0, 30, 60, 90]],
    ['overlap by days of grace', (day) => days(day - (day % 30), day - (day % 30) + 33), [0, 30, 60, 90]],
    ['roll', (day) => days(day - 29, day + 1), [0, 30, 60, 90]],
    [
      'are reset twice',
      (day) =>
        days(
          ...[
            [42, 100],
            [12, 42],
            [10, 40],
            [0, 30],
          ].find(([at]) => at <= day),
        ),
      [0, 10, 40, 42],
    ],
    [
      'go from a year to months',
      (day) => (day < 10 ? days(0, 365) : days(day - ((day - 10) % 30), day - ((day - 10) % 30) + 30)),
      [0, 10, 40, 70],
    ],
    ['two processes disagree about', (day) => days(day % 2 ? day : 0, 100 + day), [0, 1]],
  ])('gives periods that %s their allowance once', async (_name, periodOn, expected) => {
    const { rig, billing } = billed();
    const ranOn = [];
    for (let day = 0; day < 100; day++, rig.advance(DAY)) {
      billing.period = periodOn(day);
      if ((await rig.code(spend(10))) === 'executed') ranOn.push(day);
    }
    expect(ranOn).toEqual(expected);
  });

  test.each([1, 10, 300])(
    'gives a period its whole allowance when it is first heard of %i minutes after it began',
    async (late) => {
      const { rig, billing } = billed();
      billing.max = '2000';
      await rig.admin.topUp('plan', SCOPE, { id: 'a', amount: 5000, ...OPS });
      await rig.run(spend(2500));
      rig.advance((2 * late + 1) * MINUTE);
      const start = rig.clock.now;
      for (let minute = 0; minute < late; minute++, rig.advance(MINUTE)) await rig.run(spend(1));
      billing.period = { start, end: start + 30 * DAY };
      await rig.run(spend(0.5));
      expect(await rig.admin.usage('plan', SCOPE)).toMatchObject({
        spent: `${late}.5`,
        allowance: { remaining: '1999.5' },
      });
    },
  );

  test('leaves no credit held for calls that ran into a period that began early', async () => {
    const { rig, billing } = billed();
    await rig.admin.topUp('plan', SCOPE, { id: 'a', amount: 20, ...OPS });
    const running = await rig.begin(spend(10));
    await rig.run(spend(4));
    rig.advance(1000);
    billing.period = { start: NOW + 500, end: NOW + 30 * DAY };
    await rig.code(spend(99));
    await rig.guard.settle(running.id, { happened: true });
    expect(await rig.admin.usage('plan', SCOPE)).toMatchObject({ held: '0', credits: [{ remaining: '20' }] });
  });

  test('keeps a busy counter short', async () => {
    const { rig, billing } = billed();
    billing.max = 'unlimited';
    for (let calls = 0; calls < 1000; calls++, rig.advance(7 * MINUTE)) await rig.run(spend(1));
    const [[, { value }]] = (await Array.fromAsync(rig.store.entries('counters'))).flat();
    expect(value.times.length).toBeLessThan(24);
    expect(await rig.used('plan')).toEqual({ spent: '1000', held: '0' });
  });

  test('that is behind in one process takes neither allowance nor alerts from the new period', async () => {
    const rule = { ...PLAN, alertAt: [100] };
    const { rig: stale } = billed(rule);
    const plan = () => ({ max: '50', period: { start: NOW + 1000, end: NOW + 30 * DAY } });
    const fresh = new Rig([rule], { store: stale.store, clock: stale.clock, lookups: { plan } });
    await stale.run(spend(8));
    stale.advance(2000);
    const running = await fresh.begin(spend(1));
    expect(await stale.codes(spend(1), spend(5))).toEqual(['executed', 'limit_exceeded']);
    await fresh.guard.settle(running.id, { happened: true });
    expect(await fresh.codes(spend(48), spend(1))).toEqual(['executed', 'limit_exceeded']);
    expect((await fresh.events({ type: 'threshold' })).map(({ amount }) => amount)).toEqual(['9', '50']);
  });

  test('alerts for no refusal in the last period once the next has begun a moment ahead', async () => {
    const { rig, billing } = billed({ alertAt: [100] });
    const turn = NOW + 30_000;
    billing.period = { start: turn, end: NOW + DAY };
    await rig.run(spend(1));
    billing.period = { start: NOW - DAY, end: turn };
    expect(await rig.codes(spend(10), spend(1))).toEqual(['executed', 'limit_exceeded']);
    expect(await rig.events({ type: 'threshold' })).toEqual([]);
  });

  test('keeps an adjustment in a period that no call looked up apart from the one before', async () => {
    const { rig, billing } = billed();
    await rig.admin.topUp('plan', SCOPE, { id: 'a', amount: 5, ...OPS });
    billing.period = { start: NOW - DAY, end: NOW + DAY };
    await rig.run(spend(10));
    rig.advance(2 * DAY - 1000);
    billing.period = { start: NOW + 2 * DAY, end: NOW + 3 * DAY };
    await rig.run(spend(1));
    await rig.admin.adjust({ scope: SCOPE, cost: { USD: 2 }, ...OPS });
    expect(await rig.admin.usage('plan', SCOPE)).toMatchObject({ credits: [{ remaining: '5' }] });
  });

  test('carries no spend into a new period with an adjustment, or a call that was running', async () => {
    const { rig, billing } = billed();
    await rig.run(spend(6));
    const running = await rig.begin(spend(1));
    rig.advance(1000);
    billing.period = { start: NOW + 500, end: NOW + 30 * DAY };
    await rig.code(spend(99));
    await rig.admin.adjust({ scope: SCOPE, cost: { USD: 2 }, ...OPS });
    await rig.admin.adjust({ scope: SCOPE, cost: { USD: 4 }, at: NOW + 100, ...OPS });
    await rig.guard.settle(running.id, { happened: true });
    expect(await rig.used('plan')).toEqual({ spent: '3', held: '0' });
  });

  test.each(['lookup', { calendar: 'day' }])(
    'charges a call that settles two periods of %j late by its own maximum',
    async (window) => {
      const { rig, billing } = billed({ window });
      await rig.admin.topUp('plan', SCOPE, { id: 'a', amount: 20, ...OPS });
      billing.period = days(0, 1);
      const late = await rig.begin(spend(15));
      for (const day of [1, 2]) {
        rig.advance(DAY);
        Object.assign(billing, { max: 100, period: days(day, day + 1) });
        await rig.run(spend(1));
      }
      await rig.guard.settle(late.id, { happened: true });
      expect(await rig.admin.usage('plan', SCOPE)).toMatchObject({
        spent: '1',
        credits: [{ remaining: '15' }],
      });
    },
  );

  test('counts a period that begins a moment ahead of the store', async () => {
    const { rig, billing } = billed();
    billing.period = { start: NOW + 40_000, end: NOW + 50_000 };
    await rig.begin(spend(6));
    expect(await rig.codes(spend(4), spend(1))).toEqual(['executed', 'limit_exceeded']);
  });

  test.each(['100', 'unlimited'])(
    'goes by the maximum of a period that begins a moment ahead, and not by %s',
    async (before) => {
      const { rig, billing } = billed({ alertAt: [80, 100] });
      Object.assign(billing, { max: before, period: { start: NOW - DAY, end: NOW + 30_000 } });
      await rig.admin.topUp('plan', SCOPE, { id: 'a', amount: 3, ...OPS });
      await rig.run(spend(80));
      const running = await rig.begin(spend(1));
      Object.assign(billing, { max: '5', period: { start: NOW + 30_000, end: NOW + DAY } });
      expect(await rig.code(spend(9))).toBe('limit_exceeded');
      await rig.guard.settle(running.id, { happened: true });
      expect(await rig.codes(spend(4), spend(3), spend(2))).toEqual([
        'executed',
        'executed',
        'limit_exceeded',
      ]);
      rig.advance(MINUTE);
      expect(await rig.code(spend(1))).toBe('executed');
      expect(await rig.admin.usage('plan', SCOPE)).toMatchObject({ allowance: { spent: '5' }, credits: [] });
      const alerts = (await rig.events({ type: 'threshold' })).map(({ percent, amount }) => [
        percent,
        amount,
      ]);
      expect(alerts.join(' ')).toBe(`${before === '100' ? '80,80 ' : ''}100,0 80,4`);
    },
  );

  test('charges a call to its own allowance while the next period has begun a moment ahead', async () => {
    const { rig, billing } = billed();
    await rig.admin.topUp('plan', SCOPE, { id: 'a', amount: 5, ...OPS });
    const running = await rig.begin(spend(1), 1000);
    billing.period = { start: NOW + 59_000, end: NOW + 30 * DAY };
    await rig.run(spend(9));
    await rig.guard.settle(running.id, { happened: true, cost: { USD: 4 } });
    expect(await rig.admin.usage('plan', SCOPE)).toMatchObject({ credits: [{ remaining: '5' }] });
  });

  test.each([
    [
      'throws',
      () => {
        throw new Error('password hunter2');
      },
    ],
    ['rejects', () => Promise.reject(new Error('password hunter2'))],
    ['hangs', () => new Promise(() => {})],
    ['gives nothing', () => undefined],
    ['gives no max', () => ({ period: days(-1, 1) })],
    ['gives a negative max', () => ({ max: -1, period: days(-1, 1) })],
    ['gives no period', () => ({ max: 5 })],
    ['gives an invalid date', () => ({ max: 5, period: { start: new Date('x'), end: NOW + DAY } })],
    ['gives seconds', () => ({ max: 5, period: { start: NOW / 1000, end: NOW / 1000 + 86_400 } })],
    ['gives a period that is over', () => ({ max: 5, period: days(-1, 0) })],
    ['gives a later period', () => ({ max: 5, period: days(1, 2) })],
    ['is missing', undefined],
  ])(
    'that %s is a denial that no approval overcomes, and only a note in shadow mode',
    async (_name, plan) => {
      const options = { lookups: plan ? { plan } : {}, lookupTimeoutMs: 20 };
      const rig = new Rig([{ ...PLAN, action: 'challenge' }], options);
      const decision = await rig.refusal(spend(1));
      expect(decision).toMatchObject({ code: 'lookup_failed', rule: 'plan' });
      expect(decision.message).not.toContain('hunter2');
      expect(await rig.events({ type: 'deny' })).toHaveLength(1);
      const trial = new Rig([{ ...PLAN, mode: 'shadow' }], options);
      expect(await trial.code(spend(1))).toBe('executed');
      expect((await trial.events({ type: 'allow' }))[0].shadow).toEqual([
        { rule: 'plan', code: 'lookup_failed' },
      ]);
    },
  );

  test('that fails still lets a duplicate have its result', async () => {
    const { rig, billing } = billed();
    await rig.run(refund('r', 1));
    billing.max = undefined;
    expect(await rig.code(refund('r', 1))).toBe('replayed');
  });

  test("keeps refunds within an order's total, or each call within it", async () => {
    const tools = { spend: { effect: 'pay', cost: { USD: '$.amount' }, key: 'none', resource: '$.order' } };
    const lookups = { plan: ({ args }) => ({ max: { a: '30', b: '5' }[args.order] }) };
    const calls = [
      ['a', 20],
      ['a', 11],
      ['b', 6],
      ['c', 1],
    ].map(([order, amount]) => call('spend', { order, amount }));
    const codes = (per) => new Rig([{ ...PLAN, window: undefined, per }], { tools, lookups }).codes(...calls);
    expect(await codes(['resource'])).toEqual([
      'executed',
      'limit_exceeded',
      'limit_exceeded',
      'lookup_failed',
    ]);
    expect(await codes(['call'])).toEqual(['executed', 'executed', 'limit_exceeded', 'lookup_failed']);
  });

  test('is not asked about a free tool until that has charged', async () => {
    const { rig, billing } = billed();
    await rig.run(call('search'), ({ charge }) => charge({ USD: 6 }));
    expect(billing.asked).toBe(0);
    await rig.run(call('search'), ({ charge }) => charge({ USD: 6 }));
    expect(await rig.code(call('search'))).toBe('limit_exceeded');
    expect((await rig.events({ type: 'deny' })).map(({ code }) => code)).toEqual(['limit_exceeded']);
  });

  test('lifts a halt with an upgrade, and gives way to an override', async () => {
    const { rig, billing } = billed({ action: 'halt' });
    expect(await rig.codes(spend(11), spend(1))).toEqual(['limit_exceeded', 'job_halted']);
    billing.max = '11';
    expect(await rig.code(spend(11))).toBe('executed');
    await rig.admin.override('plan', SCOPE, { max: 12, ...OPS });
    expect(await rig.code(spend(1))).toBe('executed');
  });

  test('alerts once in each period', async () => {
    const { rig, billing } = billed({ alertAt: [50] });
    await rig.codes(spend(6), spend(1));
    rig.advance(DAY);
    billing.period = days(1, 31);
    await rig.codes(spend(6), spend(1));
    expect(await rig.events({ type: 'threshold' })).toHaveLength(2);
  });

  test('serves a worker that has no policy of its own', async () => {
    const { rig, billing } = billed({ action: 'challenge' });
    await rig.admin.approve((await rig.refusal(refund('r', 11))).approvalId, OPS);
    const worker = createWorker({
      store: rig.store,
      lookups: { plan: () => billing },
      tools: { refund: () => 'ok' },
    });
    expect(await worker.runOnce()).toMatchObject({ ran: 1 });
    await worker.close();
    expect(await rig.used('plan')).toEqual({ spent: '11', held: '0' });
  });

  test('with a mistyped name is an error', () => {
    expect(() => new Rig([PLAN], { lookups: { plna: () => ({}) } })).toThrow(/"plna"/);
  });
});

test('check gives the cost', async () => {
  const { guard } = new Rig();
  expect(await guard.check(spend('1.50'))).toEqual({ status: 'allowed', cost: { USD: '1.5' } });
  expect(await guard.check(spend(101))).toMatchObject({ status: 'denied', cost: { USD: '101' } });
});
