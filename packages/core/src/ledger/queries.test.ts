import { describe, expect, it } from 'vitest';
import { BY, gather, POLICY, World } from '../admin/world.fixture.ts';
import { createAdmin } from '../index.ts';
import { at } from '../stores/formats/history.fixture.ts';
import { PLACES } from './stores.fixture.ts';

const DAY_MS = 86_400_000;
const GPT = { source: 'usage', provider: 'openai', model: 'gpt', priceVersion: 'v1' };

function ask(world: World, scope, cost, basis) {
  const call = {
    tool: 'search',
    args: { amount: 1 },
    scope: { tenant: 'acme', agent: 'a', job: 'j', ...scope },
  };
  return world.guard.run({ ...call, resource: 'openai:gpt' }, ({ charge }) => charge(cost, basis));
}

describe.each(Object.keys(PLACES))('on %s', (kind) => {
  it('groups and filters by any name, exactly, with tokens by class', async () => {
    const world = new World(POLICY, PLACES[kind]().open());
    const { admin } = world;
    const tokens = { input: 100, output: 5 };
    const child = { job: 'child', rootJob: 'root', user: 'u1', 'cost "centre"': 'x' };
    await ask(world, child, { USD: '900000.000000000000000001' }, { ...GPT, requestId: 'r1', tokens });
    await ask(
      world,
      child,
      { USD: '0.000000000000000002' },
      { ...GPT, tokens: { ...tokens, cache_read: 40 } },
    );
    await world.call('0.1', { job: 'root', user: 'u2', agent: 'b' });
    await world.call(7, { job: 'other' });

    expect(
      (await admin.spend({ by: ['user', 'resource', 'model'], scope: { rootJob: 'root' } })).rows,
    ).toEqual([
      {
        user: 'u1',
        resource: 'openai:gpt',
        model: 'gpt',
        meter: 'USD',
        measured: '900000.000000000000000003',
        estimated: '0',
        total: '900000.000000000000000003',
        calls: 2,
        tokens: { input: 200, output: 10, cache_read: 40 },
      },
    ]);
    const totals = async (query) => (await admin.spend(query)).rows.map(({ total }) => total);
    expect(await totals({ job: 'root' })).toEqual(['900000.100000000000000003']);
    expect(await totals({ by: ['cost "centre"'], tier: 'declared' })).toEqual(['7.1']);
    expect(await totals({ scope: { 'cost "centre"': 'x' }, provider: 'openai' })).toHaveLength(1);
    expect(await admin.spend({ by: ['job'], offset: 1, limit: 1 })).toMatchObject({
      rows: [{ job: 'other' }],
      total: 3,
    });
    expect(await gather(admin.charges({ model: 'gpt' }))).toContainEqual(
      expect.objectContaining({ requestId: 'r1', priceVersion: 'v1', estimated: false, tokens }),
    );
    expect(await world.events({ job: 'root' })).toHaveLength(6);
    expect(await world.events({ search: 'GPT U1' })).toHaveLength(2);
    expect(await admin.names()).toMatchObject({ tools: ['refund', 'retried', 'search'], models: ['gpt'] });
    await expect(gather(admin.charges({ model: 'GPT' }))).rejects.toThrow('Did you mean gpt?');
    expect(await totals({ model: 'gpt', priceVersion: 'v1', job: 'other' })).toEqual([]);
    for (const query of [{ user: 'u1' }, { scope: { usr: 'u1' } }, { by: ['total'] }, { timeZone: 'UTC' }])
      await expect(admin.spend(query)).rejects.toMatchObject({ code: 'invalid_input' });
  });

  it('gives pages that add up to the whole, with ties, absent names, rebates and several meters', async () => {
    const world = new World(POLICY, PLACES[kind]().open());
    const amounts = ['0.1', '0.2', '0.3', '0.000000000001', '0.000000000002', '7'];
    const calls = Array.from({ length: 40 }, (_, index) => {
      const scope = { tenant: `t${index % 7}`, user: index % 4 ? `u${index % 3}` : undefined };
      return ask(world, scope, { USD: amounts[index % 6], ...(index % 5 === 0 && { EUR: '1' }) }, GPT);
    });
    await Promise.all(calls);
    await world.admin.adjust({ cost: { USD: '-30' }, ...BY });
    for (const query of [{ meter: 'USD' }, {}, { period: 'year' }]) {
      const read = (part?) => world.admin.spend({ by: ['tenant', 'user'], ...query, ...part });
      const whole = await read();
      const pages = await Promise.all([0, 7, 14, 21, 28, 35].map((offset) => read({ offset, limit: 7 })));
      expect(pages.map(({ total }) => total)).toEqual(pages.map(() => whole.rows.length));
      const paged = pages.flatMap(({ rows }) => rows).sort((a, b) => a.meter.localeCompare(b.meter));
      expect(paged).toEqual(whole.rows);
    }
  });

  it("splits by a time zone's calendar, also where its clocks change", async () => {
    const place = PLACES[kind]();
    const times = ['2126-02-28T22:59Z', '2126-02-28T23:00Z', '2126-03-31T21:59Z', '2126-03-31T22:00Z'];
    for (const time of times)
      await new World(POLICY, at(Date.parse(time), place.open())).call(1, {}, { key: time });
    const { rows } = await createAdmin({ store: place.open() }).spend({
      period: 'month',
      timeZone: 'Europe/Paris',
    });
    expect(rows.map(({ at, calls }) => [new Date(at).toISOString().slice(0, 13), calls])).toEqual([
      ['2126-01-31T23', 1],
      ['2126-02-28T23', 2],
      ['2126-03-31T22', 1],
    ]);
  });

  it('is not stopped by text that the database cannot hold', async () => {
    const world = new World(POLICY, PLACES[kind]().open());
    const names = ['a\0b', 'c\x1fd\x1e', 'e\ud800', '\\u0000', "'; ? @ %_"];
    for (const tenant of names) await world.call(1, { tenant, user: tenant });
    for (const tenant of names) {
      expect((await world.admin.spend({ tenant, scope: { user: tenant } })).rows).toMatchObject([
        { calls: 1 },
      ]);
      expect((await world.admin.usagePage({ rule: 'daily', scope: { tenant } })).total).toBe(1);
    }
  });

  it('lists usage as calls, operators and an edited policy change it', async () => {
    const store = PLACES[kind]().open();
    const world = new World(POLICY, store);
    const agents = async (admin = world.admin) =>
      (await admin.usagePage({ rule: 'daily' })).rows.map(({ scope }) => scope.agent);
    await world.call(300, { agent: 'Émile' });
    await world.call(200, { agent: 'b' });
    expect(await agents()).toEqual(['Émile', 'b']);
    await world.call(200, { agent: 'b' });
    expect(await agents()).toEqual(['b', 'Émile']);
    await world.admin.override('daily', { tenant: 'acme', agent: 'Émile' }, { max: 300, ...BY });
    expect(await agents()).toEqual(['Émile', 'b']);
    expect(await world.admin.usagePage({ search: 'éMI' })).toMatchObject({
      total: 1,
      rows: [{ remaining: '0' }],
    });
    expect(await agents(createAdmin({ store, policy: POLICY.replace('"1000000"', '"10"') }))).toEqual([
      'b',
      'Émile',
    ]);
  });
});

it('orders usage again as spend ages out, and drops counters that have expired', async () => {
  const world = new World(POLICY);
  const agents = async () =>
    (await world.admin.usagePage({ rule: 'daily' })).rows.map(({ scope }) => scope.agent);
  await world.call(300, { agent: 'early' });
  world.now += DAY_MS / 2;
  await world.call(100, { agent: 'late' });
  expect(await agents()).toEqual(['early', 'late']);
  world.now += DAY_MS * 0.75;
  expect(await agents()).toEqual(['late', 'early']);
  world.now += 40 * DAY_MS;
  expect(await world.admin.usagePage({ rule: 'daily' })).toEqual({ rows: [], total: 0 });
});

it('finds events by time although the clock has gone back', async () => {
  const world = new World(POLICY);
  const start = world.now;
  for (const hours of [0, 5, 1, 6, 2, 7]) {
    world.now = start + hours * 3_600_000;
    await world.call(hours);
  }
  await world.admin.index();
  const found = await world.events({ type: 'allow', since: start + 3_600_000, until: start + 6 * 3_600_000 });
  expect(found.map(({ cost }) => cost.USD)).toEqual(['5', '1', '2']);
});
