// On Postgres, a change to a shared key shows before it is durable.
import { setTimeout as delay } from 'node:timers/promises';
import type { Store } from '@pawl/core';
import {
  postgresQuery,
  type Server,
  startPostgres,
  startProxy,
  startStandby,
  uniqueName,
} from '@pawl/test-servers';
import { payment } from '@pawl/test-servers/payments';
import openStore from '@pawl/test-servers/stores';
import { afterAll, afterEach, expect, it, onTestFinished } from 'vitest';
import { Fleet, PATIENCE } from './fleet.ts';
import { waitForStandbys, withSetting } from './settings.ts';

// A commit that does not wait for the disk stays in memory long enough for a crash to lose it.
const primary = await startPostgres({ wal_writer_delay: '10s' });
afterAll(() => primary.stop());
const sql = (text: string) => postgresQuery(primary.url, text);
const waitingForStandby = async () =>
  (await sql(`select from pg_stat_activity where wait_event = 'SyncRep'`)).length;

const waitFor = (names: string) => waitForStandbys(primary.url, names);
afterEach(() => waitFor(''));

/** Three guards. The last has changed the counter since the other two saw it. */
async function sharing(url = primary.url, schema = uniqueName()) {
  const fleet = new Fleet(schema, { client: 'pg', url });
  const guards = [await fleet.start(), await fleet.start(), await fleet.start()] as const;
  for (const round of ['a', 'b']) for (const [n, { pay }] of guards.entries()) await pay(round + n);
  return { fleet, guards };
}

it('has guards that share a counter wait for the standby together, and admits nothing until it answers', async () => {
  const { fleet, guards } = await sharing();
  const before = fleet.effects;
  await waitFor('away');
  const calls = Promise.all([guards[0].pay('c0'), guards[1].pay('c1')]);
  await expect.poll(waitingForStandby, { timeout: 3000, interval: 10 }).toBe(2);
  expect(await sql(`select from pg_locks where locktype = 'advisory'`)).toEqual([]);
  expect(fleet.effects).toEqual(before);
  await waitFor('');
  expect(await calls).toEqual(['executed', 'executed']);
  expect(await guards[2].admin.usage('budget', { tenant: 'acme' })).toMatchObject({ spent: '8', held: '0' });
});

it.each(['synchronous_commit=off', 'default_transaction_isolation=serializable'])(
  'keeps an admission on a shared counter through a crash, under %s',
  async (setting) => {
    const { fleet, guards } = await sharing(withSetting(primary.url, setting));
    expect(await guards[0].guard.begin(payment('held', 4))).toMatchObject({ status: 'held' });
    await primary.restart();
    expect(await (await fleet.start()).pay('over')).toMatch(/^limit_exceeded/);
  },
);

it.each([
  ['pg_cancel_backend', 'client_min_messages=error'],
  ['pg_terminate_backend', 'synchronous_commit=local'],
])('admits nothing on a shared counter when an operator uses %s, under %s', async (end, setting) => {
  const { fleet, guards } = await sharing(withSetting(primary.url, setting));
  const before = fleet.effects;
  await waitFor('away');
  let outcome: string | undefined;
  void guards[0].pay('c').then((answer) => (outcome = answer));
  const endWaits = () => sql(`select ${end}(pid) from pg_stat_activity where wait_event = 'SyncRep'`);
  await expect.poll(() => endWaits().then(() => outcome), PATIENCE).toMatch(/^store_unavailable/);
  expect(fleet.effects).toEqual(before);
  await waitFor('');
  await expect.poll(() => guards[0].pay('c'), PATIENCE).toBe('executed');
});

it("shows an operator's change to a shared counter only once it is durable", async () => {
  const schema = uniqueName();
  const { guards } = await sharing(primary.url, schema);
  const { id } = await guards[0].guard.begin(payment('open'));
  await guards[0].guard.settle(id, { happened: 'unknown' });
  await guards[1].pay('c');
  await waitFor('away');
  const resolving = guards[0].admin.resolve(id, { happened: true, by: 'an operator' });
  await expect.poll(waitingForStandby, PATIENCE).toBe(1);
  expect(await sql(`select from ${schema}.audit where events like '%an operator%'`)).toEqual([]);
  await waitFor('');
  await resolving;
  expect(await sql(`select from ${schema}.audit where events like '%an operator%'`)).toHaveLength(1);
});

it('shares a counter as a role that may not write to the sequence', async () => {
  const [schema, role] = [uniqueName(), uniqueName()];
  await (await new Fleet(schema, { client: 'pg', url: primary.url }).start()).pay('first');
  await sql(`create role ${role} login; grant usage on schema ${schema} to ${role};
    grant select, insert, update, delete on all tables in schema ${schema} to ${role};
    revoke all on sequence ${schema}.flushes from public`);
  const { fleet } = await sharing(primary.url.replace('postgres@', `${role}@`), schema);
  expect(fleet.effects).toHaveLength(6);
});

/** An address of the primary, and the ways to have its standby stop listening and then take its place. */
async function withStandby() {
  const [address, link] = [await startProxy(primary.url), await startProxy(primary.url)];
  let standby: Server | undefined;
  onTestFinished(async () => {
    await Promise.all([address.stop(), link.stop(), standby?.stop()]);
  });
  const stall = async () => {
    standby = await startStandby(link.url);
    link.silence();
    await waitFor('away');
  };
  const failOver = async (meanwhile?: (url: string) => Promise<unknown>) => {
    await postgresQuery(standby!.url, 'select pg_promote()');
    await meanwhile?.(standby!.url);
    address.leadTo(standby!.url);
  };
  return { url: address.url, stall, failOver };
}

/** The same, with guards that share a counter. */
async function beforeFailover(schema = uniqueName()) {
  const servers = await withStandby();
  return { ...servers, ...(await sharing(servers.url, schema)) };
}

it("puts no page into a reader's checkpoint that a failover then loses", async () => {
  const [schema, role] = [uniqueName(), uniqueName()];
  const { url, fleet, guards, stall, failOver } = await beforeFailover(schema);
  await sql(`create role ${role} login; grant usage on schema ${schema} to ${role};
    grant select on all tables in schema ${schema} to ${role}`);
  const { admin } = await fleet.start({ url: url.replace('postgres@', `${role}@`) });
  await admin.checkpoint();
  await stall();
  const lost = guards[0].pay('c');
  await expect.poll(waitingForStandby, PATIENCE).toBe(1);
  const early = admin.checkpoint().catch(() => admin.checkpoint());
  await Promise.race([early, delay(1000)]);
  await failOver();
  await lost;
  expect(await guards[1].admin.verify({ checkpoint: await early })).not.toHaveProperty('tampered');
});

it('skips no page that takes the number of a lost one', async () => {
  const schema = uniqueName();
  const { url, guards, stall, failOver } = await beforeFailover(schema);
  const { store, close } = await openStore(schema, { client: 'pg', url });
  onTestFinished(close);
  const [{ seq: after }] = await store.readLog({ reverse: true, limit: 1 });
  await stall();
  const lost = Promise.all([guards[0].pay('c0'), guards[1].pay('c1')]);
  await expect.poll(waitingForStandby, PATIENCE).toBe(2);
  const readOn = () => store.readLog({ after, limit: 2 });
  const reading = readOn().catch(readOn);
  const insert = (page: string) => `insert into ${schema}.audit (events) values ('${page}')`;
  let slow: Promise<unknown> | undefined;
  await failOver(async (promoted) => {
    slow = postgresQuery(promoted, `${insert('[]')}; select pg_sleep(1)`);
    const asleep = `select from pg_stat_activity where wait_event = 'PgSleep'`;
    await expect.poll(() => postgresQuery(promoted, asleep), PATIENCE).toHaveLength(1);
    await postgresQuery(promoted, insert('[ ]'));
  });
  expect((await reading).map(({ json }) => json)).toEqual(['[]', '[ ]']);
  await Promise.all([slow, lost]);
});

it('keeps trying a settlement that it has only seen, so a failover does not lose it', async () => {
  const { guards, stall, failOver } = await beforeFailover();
  const { guard, admin } = guards[0];
  const { id } = await guard.begin(payment('dear'));
  await guards[1].pay('c');
  await stall();
  await expect(guard.settle(id, { happened: true, cost: { USD: 3 } })).rejects.toThrow('store');
  await delay(1500);
  await failOver();
  await expect
    .poll(() => admin.usage('budget', { tenant: 'acme' }), { timeout: 8000 })
    .toMatchObject({ spent: '10', held: '0' });
});

it('keeps trying a release that has deleted its record, so a failover does not lose it', async () => {
  const { fleet, guards, stall, failOver } = await beforeFailover();
  const policy = `version: 1
tools:
  search: { effect: read, cost: { USD: 3 } }
rules:
  - { id: budget, type: limit, meter: USD, max: 10, per: [tenant] }`;
  const { guard, admin } = await fleet.start({}, { policy });
  const { id } = await guard.begin({ tool: 'search', args: {}, scope: { tenant: 'acme' } });
  await guards[1].pay('c');
  await stall();
  await expect(guard.settle(id, { happened: false })).rejects.toThrow('store');
  await delay(1500);
  await failOver();
  await expect
    .poll(() => admin.usage('budget', { tenant: 'acme' }), { timeout: 8000 })
    .toMatchObject({ spent: '7', held: '0' });
});

const NOTHING = { writes: new Map(), events: [], result: undefined };
const read = (store: Store, keys: string[]) => store.withLock(keys, (result) => ({ ...NOTHING, result }));

/** Adds to a sum of at most 10, and gives each value that it decided on. */
async function add(store: Store, amount: number, weight = amount) {
  const seen: number[] = [];
  await store.withLock(['sum'], (entries) => {
    const { value = 0, steps = [] } = entries.get('sum') ?? {};
    const before = [value, ...steps].reduce((sum: number, one) => sum + Number(one), 0);
    seen.push(before);
    const tolerance = 10 - before - amount;
    return {
      ...NOTHING,
      writes: new Map(tolerance < 0 ? [] : [['sum', { value: before + amount }]]),
      changes: new Map([['sum', { steps: [amount], weight, tolerance, toleranceFromMemory: 10, before }]]),
    };
  });
  return seen;
}

async function storesOnOneSum(url: string) {
  const name = uniqueName();
  const open = async () => {
    const { store, close } = await openStore(name, { client: 'pg', url });
    onTestFinished(close);
    await add(store, 0);
    return store;
  };
  const stores = [await open(), await open(), await open()] as const;
  for (const store of stores) await add(store, 0);
  return stores;
}

it.each([
  ['at once', []],
  ['after it has read another key', ['elsewhere']],
])('builds on no unanswered change that a failover has lost, %s', async (_when, keys) => {
  const { url, stall, failOver } = await withStandby();
  const [writer, reader, other] = await storesOnOneSum(url);
  await stall();
  const lost = add(writer, 1, 5).catch(() => 'lost');
  await expect.poll(waitingForStandby, PATIENCE).toBe(1);
  expect((await read(reader, ['sum'])).get('sum')?.steps).toContain(1);

  await failOver();
  expect(await lost).toBe('lost');
  await expect.poll(() => read(other, []), PATIENCE).toBeDefined();
  await add(other, 6);
  await other.withLock(['elsewhere'], () => ({ ...NOTHING, writes: new Map([['elsewhere', { value: 1 }]]) }));
  await expect.poll(() => read(reader, keys), PATIENCE).toBeDefined();
  expect((await add(reader, 6)).at(-1)).toBe(6);
});

it('builds on nothing that it saw before a backend crashed', async () => {
  const [one, other] = await storesOnOneSum(primary.url);
  await add(other, 1);
  expect(await add(one, 1)).toEqual([0]);
  await add(other, 1);
  const [{ pid }] = await sql(`select pid from pg_stat_activity where backend_type = 'walwriter'`);
  process.kill(Number(pid), 'SIGKILL');
  const others = `select from pg_stat_activity where backend_type = 'walwriter' and pid <> ${Number(pid)}`;
  await expect.poll(() => sql(others), PATIENCE).toHaveLength(1);
  expect(await add(one, 1)).toEqual([2, 3]);
});
