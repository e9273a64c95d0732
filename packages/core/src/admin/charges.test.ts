import { expect, it } from 'vitest';
import { BY, POLICY, SHARED_POLICY, World } from './world.fixture.ts';

const DAY_MS = 86_400_000;
const SCOPE = { tenant: 'acme', agent: 'support', job: 'j1' };
const refund = (amount: number) => ({ tool: 'refund', args: { id: 'return-7', amount }, scope: SCOPE });
const BY_KEY = { tool: 'refund', key: 'return-7', tenant: 'acme' };

it("tells an action's whole story by its key, or by any of its ids", async () => {
  const world = new World();
  const { admin, guard } = world;
  expect(await admin.call(BY_KEY)).toBeUndefined();
  await admin.pause('all', BY);
  await guard.run(refund(600), () => 1);
  await admin.resume('all', BY);
  const { approvalId } = (await guard.run(refund(600), () => 1)).decision;
  expect(await admin.call(BY_KEY)).toMatchObject({
    state: 'not_run',
    events: [{ code: 'paused' }, { approvalId }],
  });
  await admin.approve(approvalId, BY);
  await world.call(1);
  await admin.index();
  await guard.run(refund(600), () => ({ receipt: 're_1' }));
  await guard.run(refund(600), () => 1);
  const { id } = await admin.call(BY_KEY);
  await admin.correct(id, { cost: { USD: 590 }, ...BY });

  const story = await admin.call(BY_KEY);
  expect(story).toMatchObject({ id, state: 'done', cost: { USD: '590' }, result: { receipt: 're_1' } });
  expect(story.events.map(({ type }) => type).join(' ')).toBe(
    'deny challenge approve allow settle replay correct',
  );
  for (const name of [id, { id }, approvalId]) expect(await admin.call(name)).toEqual(story);
  expect(await admin.call(`${id}x`)).toBeUndefined();
  expect(JSON.stringify(story.events)).not.toContain('return-7');

  world.now += 100 * DAY_MS;
  expect(await admin.call(BY_KEY)).toMatchObject({ id, state: 'done', cost: { USD: '590' } });
  await expect(admin.call({ ...BY_KEY, tool: 'refnd' })).rejects.toMatchObject({ code: 'invalid_input' });
});

it('corrects a charge for as long as the audit has it, one correction after another', async () => {
  const world = new World(SHARED_POLICY);
  const { admin } = world;
  const start = world.now;
  const id = await world.call(10, {}, { tool: 'search' });
  world.now += 45 * DAY_MS;
  await world.call(3);
  await Promise.all([8, 6].map((USD) => admin.correct(id, { cost: { USD }, ...BY })));
  expect((await world.events({ type: 'correct' })).map(({ previous }) => previous.USD)).toEqual(['10', '8']);
  world.now += 45 * DAY_MS;
  await world.call(4);
  await admin.correct(id, { cost: { USD: 7, tokens: 50 }, ...BY });

  expect((await admin.spend({ until: start + 1, meter: 'USD' })).rows).toMatchObject([
    { measured: '7', calls: 1 },
  ]);
  expect(await admin.usage('everyone')).toMatchObject({ spent: '14' });
  expect(await admin.usage('daily', SCOPE)).toMatchObject({ spent: '4' });
  expect((await admin.verify()).differences).toEqual([]);
  await admin.prune({ before: start + 1, ...BY });
  world.now += 45 * DAY_MS;
  await expect(admin.correct(id, { cost: { USD: 1 }, ...BY })).rejects.toMatchObject({ code: 'not_found' });
});

it.each(['', ', window: 30d', ', window: { calendar: month }'])(
  "gives a credit back what it paid, after the call's record has expired (%s)",
  async (window) => {
    const world = new World(
      `${POLICY}  - { id: plan, type: limit, meter: USD, max: 10, per: [tenant]${window} }\n`,
    );
    const { admin } = world;
    const tenant = { tenant: 'acme' };
    const left = async () => (await admin.usage('plan', tenant)).credits?.[0]?.remaining;
    await admin.topUp('plan', tenant, { amount: 20, id: 'bought', ...BY });
    const [first, second] = await Promise.all([world.call(25), world.call(5)]);
    world.now += 100 * DAY_MS;
    await admin.correct(first, { cost: { USD: 21 }, ...BY });
    expect(await left()).toBe('4');
    world.now += 100 * DAY_MS;
    await admin.reopen(first, BY);
    expect(await left()).toBe('15');
    await admin.reopen(second, BY);
    expect(await left()).toBe('20');
    expect((await admin.verify()).differences).toEqual([]);
  },
);

it("corrects an earlier attempt whose key has been used again, and leaves the later one's record", async () => {
  const world = new World(POLICY);
  const first = await world.call(10, {}, { key: 'k' });
  world.now += 100 * DAY_MS;
  await world.call(10, {}, { key: 'k' });
  await world.admin.reopen(first, BY);
  expect((await world.admin.spend()).rows).toMatchObject([{ total: '10', calls: 1 }]);
  expect(await world.call(10, {}, { key: 'k' })).toBe('');
});

it.each([0, 100])(
  'reopens a call after %i days: its money is back, and it runs again under a new provider key',
  async (days) => {
    const world = new World();
    const { admin, guard } = world;
    const run = async () =>
      (await guard.run(refund(40), ({ id, idempotencyKey }) => ({ id, idempotencyKey }))).value;
    const first = await run();
    world.now += days * DAY_MS;
    await admin.reopen(first.id, BY);
    expect(await admin.usage('daily', SCOPE)).toMatchObject({ spent: '0' });
    expect(await admin.call(first.id)).toMatchObject({ state: 'released', cost: {} });
    expect((await admin.spend()).rows).toEqual([]);
    await expect(admin.reopen(first.id, BY)).rejects.toMatchObject({ code: 'not_settled' });
    expect(await guard.settle(first.id, { happened: true })).toBe(false);

    const second = await run();
    expect(second.idempotencyKey).not.toBe(first.idempotencyKey);
    await expect(admin.reopen(first.id, BY)).rejects.toMatchObject({ code: 'not_settled' });
    expect(await run()).toEqual(second);
    expect((await admin.spend()).rows).toMatchObject([{ total: '40', calls: 1 }]);
    expect((await admin.verify()).differences).toEqual([]);
  },
);

it('adjusts with no call: once for an id, at its time, and against the limits that it falls under', async () => {
  const world = new World();
  const { admin } = world;
  const fee = { cost: { usd: '2.5' }, scope: SCOPE, id: 'invoice-1', ...BY };
  expect([await admin.adjust(fee), await admin.adjust(fee)]).toEqual([true, false]);
  await admin.adjust({ cost: { USD: 4 }, scope: SCOPE, at: world.now - 2 * DAY_MS, ...BY });
  await admin.adjust({ cost: { USD: -1 }, scope: SCOPE, ...BY });

  expect((await admin.spend({ period: 'day' })).rows).toMatchObject([
    { measured: '4' },
    { measured: '1.5', calls: 0 },
  ]);
  expect(await admin.usage('daily', SCOPE)).toMatchObject({ spent: '2.5' });
  expect(await admin.usage('everyone')).toMatchObject({ spent: '6.5' });
  expect((await admin.verify()).differences).toEqual([]);
  world.now += 400 * DAY_MS;
  expect(await admin.adjust(fee)).toBe(false);
  for (const change of [
    { cost: { USD: 3 } },
    { cost: { UDS: 1 } },
    { cost: { USD: '--1' } },
    { cost: {} },
    { at: world.now + 1 },
  ])
    await expect(admin.adjust({ ...fee, ...change })).rejects.toThrow();
});

it('finds what a rule in shadow mode would have done', async () => {
  const world = new World(`${POLICY}  - { id: trial, type: limit, meter: USD, max: 5, mode: shadow }\n`);
  const [, id] = [await world.call(1), await world.call(9)];
  await world.admin.index();
  for (const shadow of ['trial', true]) expect(await world.events({ shadow })).toMatchObject([{ id }]);
});

it("keeps a corrected charge's model and request, and finds an old name in another letter case", async () => {
  const { guard, admin } = new World();
  const call = {
    tool: 'search',
    args: { amount: 1 },
    scope: { ...SCOPE, tenant: 'Acme' },
    resource: 'local:big',
  };
  const { value: id } = await guard.run(call, ({ id, charge }) => {
    charge({ USD: 2 }, { model: 'big', requestId: 'r1' });
    return id;
  });
  await admin.correct(id, { cost: { USD: 3 }, ...BY });
  await admin.adjust({ cost: { USD: '-1' }, ...BY });
  expect((await admin.spend({ by: ['model'] })).rows).toMatchObject([
    { model: 'big', total: '3' },
    { total: '-1' },
  ]);
  await expect(admin.adjust({ cost: { USD: '-1,000' }, ...BY })).rejects.toThrow('no separators');

  for (let calls = 0; calls < 15; calls++)
    await guard.run({ tool: 'search', args: { amount: 1 }, scope: { ...SCOPE, tenant: 'b' } }, () => 1);
  await expect(admin.spend({ tenant: 'acme' })).rejects.toThrow('Did you mean Acme?');
  await expect(admin.spend({ resource: 'Local:big' })).rejects.toThrow('Did you mean local:big?');
});
