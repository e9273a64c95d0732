import { describe, expect, it } from 'vitest';
import { BY, POLICY, World } from '../admin/world.fixture.ts';
import { createAdmin, NoEffectError, type Store } from '../index.ts';
import { PLACES } from './stores.fixture.ts';

const MANY = 260;
const SCOPE = { tenant: 'acme', agent: 'support', job: 'j1' };
const large = (id, tenant = 'acme') => ({
  tool: 'refund',
  args: { id, amount: 600 },
  scope: { ...SCOPE, tenant },
});
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));
const idsOf = (rows) => rows.map(({ id }) => id);

/** An admin that may no longer read a whole listing of requests or calls. */
async function following(store: Store, policy = POLICY) {
  await createAdmin({ store, policy }).index();
  const entries = (list) => {
    if (['approvals', 'approved', 'open'].includes(list)) throw new Error(`It listed ${list}.`);
    return store.entries(list);
  };
  return createAdmin({ store: { ...store, entries }, policy });
}

describe.each(Object.keys(PLACES))('on %s', (kind) => {
  it('keeps a long list of requests current, without reading it', async () => {
    const place = PLACES[kind]();
    const store = place.open();
    const world = new World(POLICY, store);
    const { guard, admin: writer } = world;
    await times(MANY, (index) => guard.request(large(`order-${index}`, `t${index % 2}`)));
    await times(MANY, () => world.call(1, {}, { error: new Error('lost') }));
    const admin = await following(store);
    const all = await admin.approvals();
    expect(all.map(({ createdAt }) => createdAt)).toEqual(
      all.map(({ createdAt }) => createdAt).sort((a, b) => a - b),
    );
    expect(await admin.approvalPage({ offset: 250, limit: 25 })).toEqual({
      rows: all.slice(250),
      total: MANY,
    });
    expect(await admin.approvalPage({ offset: 900, scope: { tenant: 't1', agent: 'support' } })).toEqual({
      rows: [],
      total: MANY / 2,
    });

    const [first, second] = all;
    const late = await guard.request(large('late'));
    await writer.approve(first.id, BY);
    await writer.reject(second.id, BY);
    expect(await admin.approvalPage({ offset: MANY - 2 })).toMatchObject({
      total: MANY - 1,
      rows: [{ id: late.decision.approvalId }],
    });
    expect(await admin.backlog()).toMatchObject({ approved: 1, unservedTools: ['refund'] });

    const approved = async () => idsOf(await admin.approvals({ status: 'approved' }));
    const refused = guard.run({ tool: first.tool, args: first.args, scope: first.scope }, async () => {
      expect(await approved()).toEqual([]);
      throw new NoEffectError('Declined.');
    });
    await expect(refused).rejects.toThrow('Declined');
    expect(await approved()).toEqual([first.id]);

    expect(
      (await writer.approvals({ search: 'ORDER-17 600.00', scope: { tenant: 't0' } })).length,
    ).toBeGreaterThan(3);
    expect(JSON.stringify(await place.query('select * from @ledger_approvals'))).not.toContain('order-');
  });

  it('keeps a long list of unknown calls current, and counts those that the policy would end', async () => {
    const policy = POLICY.replace('retrySafe: true', 'onUnknown: { after: 1h, then: release }');
    const store = PLACES[kind]().open();
    const world = new World(policy, store);
    const error = Object.assign(new Error('lost'), { code: 'ECONNRESET' });
    const ids = await times(MANY, () => world.call(1, {}, { error }));
    await times(MANY, (index) => world.guard.request(large(`order-${index}`)));
    const admin = await following(store, policy);

    await world.admin.resolve(ids[0], { happened: false, ...BY });
    await world.call(1, {}, { key: 'r0' });
    await world.call(1);
    const read = await world.call(2, { tenant: 'other' }, { tool: 'search', error });
    await world.call(3, {}, { tool: 'retried', error });
    expect((await admin.openCallPage({ limit: 1 })).total).toBe(MANY + 1);
    expect(idsOf(await admin.unknown({ search: 'econnreset OTHER', tool: 'search' }))).toEqual([read]);
    expect((await admin.backlog()).unknown).toBe(1);
    await world.guard.run({ tool: 'search', args: { amount: 1 }, scope: SCOPE }, async ({ id }) => {
      expect(idsOf(await admin.openCalls({ state: ['running'] }))).toEqual([id]);
    });
    expect(await admin.openCallPage({ state: ['running'] })).toEqual({ rows: [], total: 0 });
  });
});

it('drops from a long list a request that was closed with no event of its own, and those that expire', async () => {
  const world = new World(POLICY);
  await times(MANY, (index) => world.guard.request(large(`order-${index}`)));
  const [first] = await world.admin.approvals();
  await world.admin.approve(first.id, BY);
  const lenient = new World(POLICY.replace('"500"', '"700"'), world.store as Store);
  for (const { guard } of [lenient, world]) {
    expect((await world.admin.approvalPage({ status: 'approved' })).total).toBe(1);
    await guard.run({ tool: 'refund', args: first.args, scope: first.scope }, () => 1);
  }
  expect(await world.admin.approvals({ status: 'approved' })).toEqual([]);
  expect((await world.admin.backlog()).approved).toBe(0);
  world.now = first.expiresAt;
  expect((await world.admin.approvalPage()).total).toBe(0);
  expect((await world.admin.backlog()).expired).toBe(MANY - 1);
});

it("leaves the counters listed as they are when another application's worker indexes", async () => {
  const store = PLACES.sqlite().open();
  const other = `version: 1
tools: { mail: { effect: read, cost: { USD: $.amount } } }
rules: [{ id: post, type: limit, meter: USD, max: "9", per: [tenant] }]`;
  const [world, second] = [new World(POLICY, store), new World(other, store)];
  await world.call(1);
  await second.call(1, {}, { tool: 'mail' });
  expect(await world.admin.policies()).toHaveLength(2);
  await world.admin.index();
  const listed = () => store.sql.query({ text: 'select key from @counters', values: [] });
  const before = await listed();
  await second.admin.index();
  expect(await listed()).toEqual(before);
  await second.admin.erase('acme', { force: true, ...BY });
  expect(await listed()).toEqual([]);
});
