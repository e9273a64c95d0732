import { createAdmin, createGuard, memoryStore, type Store } from '@pawl/core';
import { postgresUrl, redisUrl, uniqueName } from '@pawl/test-servers';
import { connectTo } from '@pawl/test-servers/shared-keys';
import { afterAll, describe, expect, it } from 'vitest';
import { Random } from './simulator/random.ts';

const [MINUTE, HOUR] = [60_000, 3_600_000];
/** So far ahead that no server removes an entry by itself. */
const START = Date.UTC(2100, 0, 1);
const scope = { agent: 'a', job: 'j' };
const OPS = { by: 'ops' };
const per = ['agent'];
const budget = (window) => ({
  id: 'rule',
  type: 'limit',
  meter: 'USD',
  max: 300,
  window,
  per,
  alertAt: [50, 80],
});
const OPEN = { id: 'open', type: 'limit', meter: 'USD', max: 'unlimited', per };

const RULES = {
  'a rolling budget': budget('1h'),
  'a calendar budget': budget({ calendar: 'hour' }),
  'a budget with many credits': { ...budget({ calendar: 'hour' }), max: 20, alertAt: [80, 100] },
  'a loop cap': { id: 'rule', type: 'limit', meter: 'calls', max: 15, per: ['job'] },
  'a concurrency cap': { id: 'rule', type: 'concurrency', max: 4, per },
  'a loop rule': { id: 'rule', type: 'loop', maxRepeats: 3, maxRefusals: 4, maxRetries: 6 },
  'a breaker': { id: 'rule', type: 'breaker', failures: 3, coolDown: '10m', per },
};

/** A guard and an admin on each store, under one clock. */
function deploy(stores: Store[], rule, lookups?) {
  let now = START;
  const options = stores.map((store) => ({
    policy: {
      version: 1,
      tools: { buy: { effect: 'pay', cost: { USD: '$.amount' }, key: 'none' } },
      rules: [rule, OPEN],
    },
    storeTimeoutMs: 30_000,
    store: {
      ...store,
      withLock: (keys, decide) =>
        store.withLock(keys, (entries) =>
          decide(new Map([...entries].filter(([, { expiresAt = Infinity }]) => expiresAt > now)), now),
        ),
    },
  })) as any[];
  const guards = options.map((one) => createGuard({ ...one, lookups }));
  return { guards, admins: options.map(createAdmin), advance: (ms) => (now += ms) };
}

/** Plays one seeded history, a step at a time and each on any of the stores, and gives all that anyone was told. */
async function play(stores: Store[], rule, seed: number) {
  const random = new Random(seed);
  const { guards, admins, advance } = deploy(stores, rule);
  const [told, open, done] = [[], [], []];
  let credits = 0;
  const failure = ({ code }) => code;

  for (let step = 0; step < 150; step++) {
    const who = random.below(4) % stores.length;
    const [guard, admin] = [guards[who], admins[who]];
    const amount = random.pick([1, 2.5, 20, 60]);
    const cost = { USD: random.pick([0.1, amount, 70]) };
    const end = async (settlement) => {
      const [id] = open.splice(random.below(open.length), 1);
      if (id && settlement.happened === true) done.push(id);
      return id && guard.settle(id, settlement);
    };
    const begin = async () => {
      const answer = await guard.begin({ tool: 'buy', args: { amount }, scope }, { leaseMs: 10 * MINUTE });
      return answer.status === 'held' ? open.push(answer.id) : answer;
    };
    const topUp = async () => {
      for (let n = 0; n < 12; n++) {
        const credit = {
          id: `${credits++}`,
          amount: random.pick([1, 3, 20]),
          ttl: `${1 + random.below(200)}m`,
        };
        told.push(await admin.topUp('rule', scope, { ...credit, ...OPS }));
      }
      return admin.revokeTopUp('rule', scope, `${random.below(credits)}`, OPS);
    };
    const move = random.weighted<() => unknown>([
      [40, begin],
      [rule.max === 20 ? 7 : 0, topUp],
      [15, () => end({ happened: true, cost, value: 'same' })],
      [10, () => end({ happened: false, outage: true })],
      [5, () => end({ happened: 'unknown', cost })],
      [4, () => guard.renew(random.pick(open) ?? '', { leaseMs: HOUR })],
      [3, () => admin.correct(random.pick(done) ?? '', { cost, ...OPS }).then(() => true, failure)],
      [8, () => advance(random.pick([1000, 6 * MINUTE, 50 * MINUTE]))],
      [5, () => admin.reset('rule', scope, OPS).then(() => true, failure)],
      [1, () => admin.override('rule', scope, { max: 5 * amount, ...OPS }).catch(failure)],
    ]);
    told.push(await move?.());
  }
  expect((await admins[0].verify()).differences).toEqual([]);
  const events = await Array.fromAsync(admins[0].audit());
  return { told, events: events.map(({ type, at, code, amount }) => [type, at, code, amount]) };
}

describe.each([
  ['Postgres', postgresUrl()],
  ['Redis', redisUrl()],
])('on %s, four guards that each remember an old state', async (_name, url) => {
  const { newStore, close } = await connectTo(url);
  afterAll(close);

  it.each(Object.entries(RULES))('decide %s as one guard with a lock would', async (_title, rule) => {
    for (const seed of [1, 2]) {
      const name = uniqueName();
      const many = await play(
        [1, 2, 3, 4].map(() => newStore(name)),
        rule,
        seed,
      );
      expect(many).toEqual(await play([memoryStore()], rule, seed));
    }
  });

  it.each([2, 5])('keep a counter short and exact while %i of them take turns', async (count) => {
    const name = uniqueName();
    const stores = Array.from({ length: count }, () => newStore(name));
    const { guards, admins } = deploy(stores, { ...OPEN, id: 'rule', max: 120 });
    const call = { tool: 'buy', args: { amount: 1 }, scope };
    const unfolded: number[] = [];
    let ran = 0;
    for (let turn = 0; turn < 130; turn++) {
      await guards[turn % count].run(call, () => ran++);
      for await (const page of stores[0].entries('counters'))
        unfolded.push(...page.map(([, { steps }]) => steps?.length ?? 0));
    }
    expect(ran).toBe(120);
    expect(Math.max(...unfolded)).toBeLessThan(40);
    expect(await admins[0].usage('open', scope)).toMatchObject({ spent: '120', held: '0' });
  });

  it.each([
    [0, 1, 2],
    [2, 1, 0],
    [1, 0, 2],
  ])('count the answers of identical calls that overlapped (%i, %i, %i)', async (...order) => {
    const name = uniqueName();
    const stores = [1, 2, 3, 4].map(() => newStore(name));
    const { guards } = deploy(stores, { id: 'rule', type: 'loop', maxRepeats: 3 });
    const begin = (guard, amount) => guard.begin({ tool: 'buy', args: { amount }, scope });
    for (const [index, guard] of guards.entries()) await begin(guard, 10 + index);
    const ids = [];
    for (const guard of guards.slice(0, 3)) ids.push((await begin(guard, 1)).id);
    const settle = (who) => guards[who].settle(ids[who], { happened: true, value: 'same' });
    await settle(order[0]);
    await begin(guards[3], 20);
    for (const who of order.slice(1)) await settle(who);
    expect(await begin(guards[3], 1)).toMatchObject({ decision: { code: 'loop_detected' } });
  });

  it('let a job go on once a correction that they had not seen has made room', async () => {
    const name = uniqueName();
    const rule = { ...OPEN, id: 'rule', max: 10, action: 'halt' };
    const { guards, admins } = deploy([newStore(name), newStore(name)], rule);
    const call = { tool: 'buy', args: { amount: 8 }, scope };
    const { id } = (await guards[0].begin(call)) as any;
    await guards[0].settle(id, { happened: true });
    await guards[0].begin(call);
    await expect(admins[1].reset('rule', scope, OPS)).rejects.toMatchObject({ code: 'still_enforcing' });
    await admins[0].correct(id, { cost: { USD: 1 }, ...OPS });
    await admins[1].reset('rule', scope, OPS);
    expect(await guards[1].begin(call)).toMatchObject({ status: 'held' });
  });

  describe('and a budget with a credit,', () => {
    async function credited(max, amount) {
      const name = uniqueName();
      const { guards, admins } = deploy([newStore(name), newStore(name)], { ...OPEN, id: 'rule', max });
      await admins[0].topUp('rule', scope, { amount, ...OPS });
      const begin = (who, cost) => guards[who].begin({ tool: 'buy', args: { amount: cost }, scope }) as any;
      const end = (who, { id }, USD) => guards[who].settle(id, { happened: true, cost: { USD } });
      return { guards, begin, end, usage: () => admins[0].usage('rule', scope) };
    }

    it('spend it for the last of the calls that an overrun has displaced', async () => {
      const { begin, end, usage } = await credited(10, 5);
      const [first, second, third] = [await begin(0, 2), await begin(0, 4), await begin(0, 4)];
      await end(0, first, 5);
      await end(1, second, 4);
      await end(0, third, 4);
      expect(await usage()).toMatchObject({ held: '0', remaining: '2', allowance: { spent: '10' } });
    });

    it('spend it for an overrun once another has released it', async () => {
      const { guards, begin, end, usage } = await credited(0, 10);
      const [first, second] = [await begin(0, 5), await begin(0, 5)];
      await guards[1].settle(first.id, { happened: false });
      await end(0, second, 8);
      expect(await usage()).toMatchObject({ remaining: '2', allowance: { spent: '0' } });
    });
  });

  it('count the retries of a failure that none of them had seen', async () => {
    const name = uniqueName();
    const stores = [1, 2, 3, 4].map(() => newStore(name));
    const { guards } = deploy(stores, { id: 'rule', type: 'loop', maxRetries: 2 });
    const begin = (guard, amount) => guard.begin({ tool: 'buy', args: { amount }, scope });
    for (const [index, guard] of guards.entries()) await begin(guard, 10 + index);
    await guards[0].settle((await begin(guards[0], 1)).id, { happened: false, outage: true });
    const answers = [];
    for (const guard of guards.slice(1)) answers.push(await begin(guard, 1));
    expect(answers.map(({ status, decision }) => decision?.code ?? status)).toEqual([
      'held',
      'held',
      'loop_detected',
    ]);
  });

  it.each([
    ['limit_exceeded', { ...OPEN, id: 'rule', max: 300, window: '1h' }],
    ['concurrency_exceeded', { ...RULES['a concurrency cap'], max: 1 }],
  ])(
    'say %s when the hold that one remembers has aged out, and was released for another',
    async (code, rule) => {
      const name = uniqueName();
      const { guards, advance } = deploy([newStore(name), newStore(name)], rule);
      const begin = (who, leaseMs) =>
        guards[who].begin({ tool: 'buy', args: { amount: 200 }, scope }, { leaseMs }) as any;
      // A long lease keeps the entry itself from expiring.
      await guards[1].settle((await begin(1, 24 * HOUR)).id, { happened: false });
      const { id } = await begin(0, MINUTE);
      expect(await begin(1, MINUTE)).toMatchObject({ decision: { code } });
      await guards[1].settle(id, { happened: false });
      advance(2 * HOUR);
      expect(await begin(1, MINUTE)).toMatchObject({ status: 'held' });
      expect(await begin(0, MINUTE)).toMatchObject({ decision: { code } });
    },
  );

  describe('and hosts of which only some have begun the next period,', () => {
    const turn = START + 50_000;
    const periods = { last: { start: START - HOUR, end: turn }, next: { start: turn, end: turn + HOUR } };

    function billed(maxima) {
      const name = uniqueName();
      const rule = { ...OPEN, id: 'rule', max: 'lookup', window: 'lookup' };
      const lookup = ({ args: { period } }) => ({ max: maxima[period], period: periods[period] });
      const { guards, admins, advance } = deploy([newStore(name), newStore(name)], rule, { rule: lookup });
      const begin = (who, period, amount) =>
        guards[who].begin({ tool: 'buy', args: { period, amount }, scope }, { leaseMs: MINUTE }) as any;
      const end = (who, { id }, happened = true, USD?) =>
        guards[who].settle(id, { happened, cost: USD && { USD } });
      return { admin: admins[0], begin, end, advance };
    }

    it.each([
      ['last', 'next'],
      ['next', 'last'],
    ])('make no room by a release in the %s period for a call in the %s', async (other, period) => {
      const { begin, end } = billed({ last: 10, next: 10 });
      const running = await begin(1, other, 6);
      await end(1, await begin(1, period, 1));
      expect(await begin(0, period, 1)).toMatchObject({ status: 'held' });
      await end(1, running, false);
      expect(await begin(1, period, 6)).toMatchObject({ status: 'held' });
      expect(await begin(0, period, 6)).toMatchObject({ decision: { code: 'limit_exceeded' } });
    });

    it('charge a call by the maximum of its own period', async () => {
      const { admin, begin, end } = billed({ last: 100, next: 5 });
      await admin.topUp('rule', scope, { amount: 3, ...OPS });
      const running = await begin(0, 'next', 8);
      await end(1, await begin(1, 'last', 1));
      await end(0, running);
      expect(await begin(0, 'next', 3)).toMatchObject({ decision: { code: 'limit_exceeded' } });
    });

    it('charge a call by that maximum if the first credit comes while it runs', async () => {
      const { admin, begin, end } = billed({ last: 0, next: 10 });
      const running = await begin(0, 'next', 4);
      await begin(1, 'last', 1);
      await admin.topUp('rule', scope, { amount: 3, ...OPS });
      await end(0, running, true, 9);
      expect(await admin.usage('rule', scope)).toMatchObject({ credits: [{ remaining: '3' }] });
    });

    it('charge a call by an override that ends before its period begins', async () => {
      const { admin, begin, end } = billed({ next: 1 });
      await admin.topUp('rule', scope, { amount: 3, ...OPS });
      await admin.override('rule', scope, { max: 10, ttl: '10s', ...OPS });
      await end(0, await begin(0, 'next', 8));
      expect(await admin.usage('rule', scope)).toMatchObject({ credits: [{ remaining: '3' }] });
    });

    it('leave the last period its allowance, and the credit that covers its calls', async () => {
      const { admin, begin, end } = billed({ last: 10, next: 10 });
      await admin.topUp('rule', scope, { amount: 4, ...OPS });
      const running = await begin(0, 'next', 6);
      expect(await begin(1, 'last', 10)).toMatchObject({ status: 'held' });
      expect(await admin.usage('rule', scope)).toMatchObject({ credits: [{ remaining: '4' }] });
      await end(1, await begin(1, 'last', 4));
      await end(0, running);
      expect(await begin(0, 'next', 5)).toMatchObject({ decision: { code: 'limit_exceeded' } });
    });

    it('keep that credit held through an adjustment in a period that none has looked up', async () => {
      const { admin, begin, end, advance } = billed({ last: 10 });
      await admin.topUp('rule', scope, { amount: 4, ...OPS });
      const running = await begin(0, 'last', 10);
      await end(1, await begin(1, 'last', 4));
      advance(MINUTE);
      await admin.adjust({ scope, cost: { USD: 1 }, ...OPS });
      await end(0, running);
      expect(await admin.usage('rule', scope)).toMatchObject({ spent: '1', credits: [] });
    });
  });
});
