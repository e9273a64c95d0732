import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DAILY, DAY, HOUR, OPS, refund, Rig, SCOPE, spend, times } from '../../../rig.fixture.ts';

const PLAN = { ...DAILY, max: '10', window: { calendar: 'day' } };

async function withCredits(credits, rule = PLAN) {
  const rig = new Rig([rule]);
  for (const [id, amount, ttl] of credits) await rig.admin.topUp('daily', SCOPE, { id, amount, ttl, ...OPS });
  return rig;
}

/** What is left of the allowance and of each credit, once `verify` has agreed. */
async function left(rig) {
  expect((await rig.admin.verify()).differences).toEqual([]);
  const { allowance, credits } = await rig.admin.usage('daily', SCOPE);
  return {
    allowance: allowance.remaining,
    ...Object.fromEntries(credits.map((one) => [one.id, one.remaining])),
  };
}

describe('a credit', () => {
  test.each([{ calendar: 'day' }, '24h'])('is spent once, after the allowance of %j', async (window) => {
    const rig = await withCredits([['a', 10]], { ...PLAN, window });
    expect(await rig.codes(spend(21), spend(14))).toEqual(['limit_exceeded', 'executed']);
    expect(await rig.admin.usage('daily', SCOPE)).toMatchObject({
      max: '10',
      spent: '14',
      remaining: '6',
      allowance: { spent: '10', held: '0', remaining: '0' },
      credits: [{ id: 'a', amount: '10', spent: '4', held: '0', remaining: '6' }],
    });
    rig.advance(500 * DAY);
    expect(await rig.refusal(spend(17))).toMatchObject({ remaining: '16' });
    expect(await rig.code(spend(16))).toBe('executed');
    rig.advance(DAY);
    expect(await rig.codes(spend(11), spend(10))).toEqual(['limit_exceeded', 'executed']);
    expect(await left(rig)).toEqual({ allowance: '0' });
  });

  test('that expires soonest goes first, and takes only what is left of it along', async () => {
    const rig = await withCredits([
      ['never', 5],
      ['late', 5, '9h'],
      ['soon', 5, '1h'],
    ]);
    await rig.run(spend(17));
    expect(await left(rig)).toEqual({ allowance: '0', late: '3', never: '5' });
    rig.advance(9 * HOUR);
    expect(await rig.codes(spend(6), spend(5))).toEqual(['limit_exceeded', 'executed']);
  });

  test('is given once for its id, also long after it has been spent or revoked', async () => {
    const rig = await withCredits([
      ['a', 5],
      ['b', 5],
    ]);
    await rig.run(spend(15));
    await rig.admin.revokeTopUp('daily', SCOPE, 'b', OPS);
    rig.advance(400 * DAY);
    await rig.admin.topUp('daily', SCOPE, { id: 'c', amount: 1, ...OPS });
    const before = await rig.dump();
    for (const id of ['a', 'b', 'c'])
      await rig.admin.topUp('daily', SCOPE, { id, amount: id === 'c' ? 1 : '5.0', ...OPS });
    await rig.admin.revokeTopUp('daily', SCOPE, 'b', OPS);
    await expect(rig.admin.topUp('daily', SCOPE, { id: 'a', amount: 6, ...OPS })).rejects.toMatchObject({
      code: 'conflict',
    });
    await expect(rig.admin.revokeTopUp('daily', SCOPE, 'z', OPS)).rejects.toMatchObject({
      code: 'not_found',
    });
    expect(await rig.dump()).toBe(before);
    expect(await left(rig)).toEqual({ allowance: '10', c: '1' });
  });

  test('stays held into the next period, and gets back what its call did not cost', async () => {
    const rig = await withCredits([['a', 10]]);
    const [first, second] = [await rig.begin(spend(14)), await rig.begin(spend(3))];
    rig.advance(DAY);
    expect(await left(rig)).toEqual({ allowance: '10', a: '3' });
    await rig.guard.settle(first.id, { happened: true, cost: { USD: 11 } });
    await rig.guard.settle(second.id, { happened: false });
    expect(await left(rig)).toEqual({ allowance: '10', a: '9' });
  });

  test('that is revoked still pays for the call that holds it, and for no other', async () => {
    const rig = await withCredits([
      ['a', 10],
      ['b', 5],
    ]);
    await rig.run(spend(10));
    const [kept, freed] = [await rig.begin(spend(4)), await rig.begin(spend(4))];
    await rig.admin.revokeTopUp('daily', SCOPE, 'a', OPS);
    await rig.guard.settle(freed.id, { happened: false });
    await rig.guard.settle(kept.id, { happened: true, cost: { USD: 5 } });
    expect(await left(rig)).toEqual({ allowance: '0', b: '4' });
  });

  test('that is revoked still pays for a hold that was displaced onto it', async () => {
    const rig = await withCredits([
      ['soon', 5, '1h'],
      ['late', 5],
    ]);
    await rig.run(spend(10));
    const [first, second] = [await rig.begin(spend(5)), await rig.begin(spend(5))];
    await rig.guard.settle(second.id, { happened: true });
    await rig.admin.revokeTopUp('daily', SCOPE, 'late', OPS);
    await rig.guard.settle(first.id, { happened: true });
    expect(await rig.admin.usage('daily', SCOPE)).toMatchObject({ spent: '20', allowance: { spent: '10' } });
  });

  test('never leaves the allowance overspent, in any order of holds, revocations and expiries', async () => {
    const step = fc.tuple(
      fc.constantFrom('begin', 'begin', 'begin', 'settle', 'settle', 'topUp', 'revoke', 'wait'),
      fc.nat(7),
      fc.nat(9),
    );
    const property = fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 40 }), async (steps) => {
      const rig = await withCredits([['0', 8]]);
      const open = [];
      let [credits, spent] = [1, 0];
      const settle = async ({ id, amount }, most) => {
        spent += Math.min(amount, most);
        await rig.guard.settle(id, { happened: true, cost: { USD: Math.min(amount, most) } });
      };
      for (const [kind, a, b] of steps) {
        if (kind === 'begin') {
          const { id } = await rig.guard.begin(spend(a + 1), { leaseMs: HOUR });
          if (id) open.push({ id, amount: a + 1 });
        } else if (kind === 'settle' && open.length > 0) await settle(open.splice(a % open.length, 1)[0], b);
        else if (kind === 'topUp')
          await rig.admin.topUp('daily', SCOPE, {
            id: `${credits++}`,
            amount: a + 1,
            ttl: `${b + 1}m`,
            ...OPS,
          });
        else if (kind === 'revoke') await rig.admin.revokeTopUp('daily', SCOPE, `${a % credits}`, OPS);
        else if (kind === 'wait') rig.advance(a * 30_000);
      }
      for (const call of open) await settle(call, Infinity);
      const usage = await rig.admin.usage('daily', SCOPE);
      expect(usage).toMatchObject({ spent: `${spent}`, held: '0' });
      expect(Number(usage.allowance.spent)).toBe(Math.min(spent, 10));
    });
    const displaced =
      'topUp 0 2,topUp 1 2,begin 0 0,begin 0 0,settle 0 1,begin 4 0,begin 4 0,settle 2 5,begin 5 0,settle 2 6,revoke 0 0,settle 1 5'
        .split(',')
        .map((one) => one.split(' ').map((word, place) => (place === 0 ? word : Number(word))));
    await fc.assert(property, { seed: 15, numRuns: 100, examples: [[displaced]] });
  });

  test('is not spent while the allowance is only held', async () => {
    const rig = await withCredits([['a', 100]]);
    const holds = await Promise.all(times(20, () => rig.begin(spend(5))));
    for (const { id } of holds.toReversed())
      await rig.guard.settle(id, { happened: true, cost: { USD: '0.1' } });
    expect(await left(rig)).toEqual({ allowance: '8', a: '100' });
  });

  test('is not spent while one that expires sooner is only held', async () => {
    const rig = await withCredits([
      ['soon', 5, '1h'],
      ['late', 5],
    ]);
    await rig.run(spend(10));
    const [first, second] = [await rig.begin(spend(5)), await rig.begin(spend(4))];
    await rig.guard.settle(second.id, { happened: true, cost: { USD: 3 } });
    expect(await left(rig)).toEqual({ allowance: '0', soon: '0', late: '2' });
    rig.advance(HOUR);
    expect(await rig.code(spend(3))).toBe('limit_exceeded');
    await rig.guard.settle(first.id, { happened: true, cost: { USD: 3 } });
    expect(await left(rig)).toEqual({ allowance: '0', late: '4' });
  });

  test('covers a hold whose allowance another call has spent, in the next period too', async () => {
    const rig = await withCredits([['a', 5]]);
    const [first, second] = [await rig.begin(spend(10)), await rig.begin(spend(5))];
    await rig.guard.settle(second.id, { happened: true });
    rig.advance(DAY);
    expect(await rig.code(spend(11))).toBe('limit_exceeded');
    await rig.guard.settle(first.id, { happened: true, cost: { USD: 8 } });
    expect(await left(rig)).toEqual({ allowance: '10', a: '2' });
  });

  test('pays an overrun as far as it goes, and a correction gives back in reverse', async () => {
    const rig = await withCredits([['a', 5]]);
    const { value: id } = await rig.run(
      refund('r', 1),
      (context) => (context.charge({ USD: 20 }), context.id),
    );
    await rig.admin.topUp('daily', SCOPE, { id: 'b', amount: 1, ttl: '1h', ...OPS });
    for (const [USD, expected] of [
      [16, { allowance: '0', b: '1' }],
      [12, { allowance: '0', a: '3', b: '1' }],
      [4, { allowance: '6', a: '5', b: '1' }],
      [13, { allowance: '0', a: '3' }],
    ]) {
      await rig.admin.correct(id, { cost: { USD }, ...OPS });
      expect(await left(rig)).toEqual(expected);
    }
  });

  test('owes nothing for an allowance that was overspent before it', async () => {
    const rig = new Rig([PLAN]);
    await rig.run(spend(1), ({ charge }) => charge({ USD: 30 }));
    await rig.admin.topUp('daily', SCOPE, { amount: 5, ...OPS });
    expect(await rig.codes(spend(5), spend(1))).toEqual(['executed', 'limit_exceeded']);
  });

  test('goes with its rule through a rename', async () => {
    const rig = await withCredits([['a', 5]]);
    await rig.run(spend(12));
    const next = rig.deploy([{ ...PLAN, id: 'plan', was: ['daily'] }]);
    expect(await next.codes(spend(4), spend(1))).toEqual(['limit_exceeded', 'executed']);
    expect(await next.admin.topUp('plan', SCOPE, { id: 'a', amount: 5, ...OPS })).toMatchObject({
      remaining: '2',
    });
  });

  test('that was changed in the store is found by verify, also after a prune', async () => {
    const rig = await withCredits([['a', 5]]);
    await rig.run(spend(12));
    rig.advance(2 * HOUR);
    await rig.admin.prune({ before: rig.clock.now - HOUR, force: true, ...OPS });
    expect(await left(rig)).toEqual({ allowance: '0', a: '3' });
    const [[[key, entry]]] = await Array.fromAsync(rig.store.entries('counters'));
    const forged = JSON.parse(JSON.stringify(entry).replace('"left":"3"', '"left":"5"'));
    await rig.store.withLock([key], () => ({ writes: new Map([[key, forged]]), events: [], result: 0 }));
    expect((await rig.admin.verify()).differences).toMatchObject([
      { field: 'credit', credit: 'a', stored: '5', audited: '3' },
    ]);
  });
});

describe('an override', () => {
  test('with a ttl gives way to the one before it', async () => {
    const rig = new Rig([PLAN]);
    await rig.admin.override('daily', SCOPE, { max: 20, ...OPS });
    const raised = await rig.admin.override('daily', SCOPE, { max: 50, ttl: '1h', ...OPS });
    expect(raised).toMatchObject({ max: '50', overrideEndsAt: rig.clock.now + HOUR });
    expect(await rig.code(spend(30))).toBe('executed');
    rig.advance(HOUR);
    expect(await rig.code(spend(1))).toBe('limit_exceeded');
    expect(await rig.admin.usage('daily', SCOPE)).toMatchObject({ max: '20', overrideEndsAt: undefined });
  });

  test('that changes nothing writes nothing', async () => {
    const rig = new Rig([PLAN]);
    await rig.admin.override('daily', SCOPE, { max: 20, ...OPS });
    const before = await rig.dump();
    rig.advance(3 * DAY);
    await rig.admin.override('daily', SCOPE, { max: '20.00', ...OPS });
    await rig.admin.override('daily', { agent: 'other' }, { max: null, ...OPS });
    expect(await rig.dump()).toBe(before);
  });
});

describe('an alert', () => {
  const ALERTING = { ...PLAN, alertAt: [50, 80, 100] };
  const alerts = async (rig) =>
    (await rig.events({ type: 'threshold' })).map(({ percent, amount }) => [percent, amount]);

  test('follows settled spend, and 100% the first refusal that holds did not cause', async () => {
    const rig = new Rig([ALERTING]);
    const holds = await Promise.all(times(10, () => rig.begin(spend(1))));
    expect((await rig.refusal(spend(1))).heldOnly).toBe(true);
    for (const { id } of holds) await rig.guard.settle(id, { happened: true, cost: { USD: '0.01' } });
    expect(await alerts(rig)).toEqual([]);
    await rig.codes(spend(5), spend('4.5'), spend(1), spend(1));
    expect(await alerts(rig)).toEqual([
      [50, '5.1'],
      [80, '9.6'],
      [100, '9.6'],
    ]);
  });

  const LOOKED_UP = { ...ALERTING, max: 'lookup', alertAt: [80, 100] };
  const ones = (rig, count) => rig.codes(...times(count, () => spend(1)));

  test.each(['lookup', 'override'])('comes again after an upgrade by %s', async (way) => {
    let max = 5;
    const rig = new Rig([LOOKED_UP], { lookups: { daily: () => ({ max }) } });
    const upgrade = (to) =>
      way === 'lookup' ? (max = to) : rig.admin.override('daily', SCOPE, { max: to, ...OPS });
    await ones(rig, 6);
    await upgrade(50);
    await ones(rig, 46);
    // It stays above 80% of this one.
    await upgrade(52);
    await ones(rig, 3);
    expect((await alerts(rig)).join(' ')).toBe('80,4 100,5 80,40 100,50 100,52');
  });

  test('comes again for each share that one call passes after an upgrade', async () => {
    const rig = new Rig([ALERTING]);
    await rig.run(spend(9));
    await rig.admin.override('daily', SCOPE, { max: 100, ...OPS });
    await rig.run(spend(81));
    expect((await alerts(rig)).join(' ')).toBe('50,9 80,9 50,90 80,90');
  });

  test('at 100% comes again when a top-up has run out, and not for its redelivery', async () => {
    const rig = new Rig([{ ...ALERTING, alertAt: [80, 100] }]);
    await ones(rig, 11);
    for (const id of ['a', 'a', 'b', 'c', 'd', 'e']) {
      await rig.admin.topUp('daily', SCOPE, { id, amount: 2, ...OPS });
      await ones(rig, 3);
    }
    expect((await alerts(rig)).join(' ')).toBe('80,8 100,10 100,12 100,14 100,16 100,18 100,20');
  });

  test.each([
    ['goes to and fro', (n) => (n % 2 ? 5 : 20), [2, 2]],
    ['is always just enough', (n) => n, [4, 4]],
    ['creeps up', (n) => 5 + n / 1000, [1, 4]],
  ])('is no storm under a maximum that %s', async (_name, maxAt, most) => {
    let calls = 0;
    const rig = new Rig([LOOKED_UP], { lookups: { daily: () => ({ max: maxAt(++calls) }) } });
    await ones(rig, 100);
    const given = await alerts(rig);
    expect([80, 100].map((share) => given.filter(([percent]) => percent === share).length)).toEqual(most);
  });

  test('at 100% waits for the credits', async () => {
    const rig = await withCredits([['a', 5]], ALERTING);
    await rig.codes(spend(10), spend(4), spend(1));
    expect(await alerts(rig)).toEqual([
      [50, '10'],
      [80, '10'],
      [100, '15'],
    ]);
  });
});

test.each([1, -1])('a call writes no more with 200 credits than with two (order %i)', async (order) => {
  const written = async (count) => {
    const credits = times(count, (n) => [`purchase-${n}`, 3, `${500 + order * n}d`]);
    const rig = await withCredits(credits, { ...PLAN, max: '0' });
    await rig.guard.settle((await rig.begin(spend(3 * count))).id, { happened: false });
    await rig.codes(...times(count / 2, () => spend(3)), spend(1));
    const withLock = rig.store.withLock.bind(rig.store);
    let bytes = 0;
    rig.store.withLock = (keys, decide) =>
      withLock(keys, (entries, now) => {
        const commit = decide(entries, now);
        bytes += JSON.stringify([...entries, ...commit.writes]).length;
        return commit;
      });
    expect(await rig.code(spend(1))).toBe('executed');
    rig.store.withLock = withLock;
    expect(Object.keys(await left(rig))).toHaveLength(1 + count / 2);
    expect(await rig.admin.allUsage()).toEqual([await rig.admin.usage('daily', SCOPE)]);
    expect((await rig.admin.usagePage({})).rows).toMatchObject([{ remaining: `${1.5 * count - 2}` }]);
    return bytes;
  };
  expect(await written(200)).toBeLessThan((await written(2)) + 100);
});

test('a crashed call that holds a credit makes no other call read the rest, or fail other commits', async () => {
  const rig = await withCredits(
    times(200, (n) => [`purchase-${n}`, 3, `${500 + n}d`]),
    { ...PLAN, max: '0' },
  );
  const crashed = await rig.begin(spend(2));
  await rig.codes(...times(100, () => spend(3)), spend('0.1'), spend('0.1'));
  const withLock = rig.store.withLock.bind(rig.store);
  const [read, weights] = [[], []];
  rig.store.withLock = (keys, decide) =>
    withLock(keys, (entries, now) => {
      const commit = decide(entries, now);
      read.push(...entries);
      weights.push(...[...commit.changes.values()].map(({ weight }) => weight));
      return commit;
    });
  expect(await rig.code(spend('0.1'))).toBe('executed');
  rig.store.withLock = withLock;
  expect(new Set(JSON.stringify(read).match(/purchase-\d+/g))).toEqual(
    new Set(['purchase-0', 'purchase-100']),
  );
  expect(weights).not.toContain(Infinity);
  await rig.guard.settle(crashed.id, { happened: true });
  expect(await left(rig)).toMatchObject({ 'purchase-100': '0.7', 'purchase-101': '3' });
});

test('spends credits in order whatever their ids', async () => {
  const ids = ['a b', 'c,d', '%2C', '"é😀', ...times(96, (n) => `purchase-${n}`)];
  const rig = await withCredits(
    ids.map((id, n) => [id, '2.5', n < 99 ? `${n + 1}d` : undefined]),
    { ...PLAN, max: '0' },
  );
  await rig.admin.revokeTopUp('daily', SCOPE, 'purchase-0', OPS);
  const first = await rig.begin(spend(3));
  await rig.codes(...times(4, () => spend(2)));
  await rig.guard.settle(first.id, { happened: true });
  rig.advance(6 * DAY);
  await rig.run(spend(1));
  expect(Object.entries(await left(rig)).slice(1)).toEqual(
    ids.slice(6).map((id, n) => [id, n ? '2.5' : '1.5']),
  );
  expect(await rig.codes(spend('234.1'), spend(234))).toEqual(['limit_exceeded', 'executed']);
});

test('credits that are not in use lift a halt, and go with their tenant', async () => {
  const rig = new Rig([{ ...PLAN, max: '0', per: ['tenant'], action: 'halt' }]);
  const tenant = { tenant: 'acme' };
  expect(await rig.codes(spend(5, tenant), spend(5, tenant))).toEqual(['limit_exceeded', 'job_halted']);
  for (const n of [1, 2, 3]) await rig.admin.topUp('daily', tenant, { id: `paid-${n}`, amount: 2, ...OPS });
  expect(await rig.codes(spend(5, tenant), spend(1, tenant))).toEqual(['executed', 'executed']);
  await rig.admin.erase('acme', { force: true, ...OPS });
  expect(await rig.dump()).not.toMatch(/acme|paid-/);
});
