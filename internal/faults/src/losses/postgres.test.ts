import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { postgresStore } from '@pawl/core/postgres';
import {
  postgresProgram,
  postgresQuery,
  postgresUrl,
  startPostgres,
  startProxy,
  startStandby,
  uniqueName,
} from '@pawl/test-servers';
import { payments } from '@pawl/test-servers/payments';
import { Pool } from 'pg';
import { afterAll, afterEach, describe, expect, it, onTestFinished } from 'vitest';
import { Fleet, PATIENCE, STOPPED } from './fleet.ts';
import { waitForStandbys, withSetting } from './settings.ts';

const primary = await startPostgres();
afterAll(() => primary.stop());
const sql = (text: string) => postgresQuery(primary.url, text);

async function paidFleet(url = primary.url, create?: boolean) {
  const schema = uniqueName();
  const fleet = new Fleet(schema, { client: 'pg', url });
  await (await fleet.start()).pay('a');
  const old = await fleet.start({ create });
  await old.pay('b');
  return { schema, fleet, old };
}

it.each([
  'drop schema % cascade',
  'truncate %.state, %.audit',
  'truncate %.state, %.audit, %.pawl_migrations',
])('stops everyone after: %s', async (statement) => {
  const { schema, fleet, old } = await paidFleet();
  await sql(statement.replaceAll('%', schema));
  expect(await (await fleet.start({ create: false })).pay('b')).toMatch(/^store_unavailable.*no Pawl data/);
  await fleet.expectStop(old, 'b');
});

it('creates nothing after a drop with create: false, and is not fooled by a process that does', async () => {
  const { schema, fleet, old } = await paidFleet(primary.url, false);
  await sql(`drop schema ${schema} cascade`);
  expect(await old.pay('b')).toMatch(/^store_unavailable.*no Pawl data/);
  expect(await sql(`select from pg_namespace where nspname = '${schema}'`)).toEqual([]);
  await (await fleet.start()).pay('c');
  await fleet.expectStop(old, 'b');
});

it('denies while its address leads to another database, and goes on when it leads back', async () => {
  const address = await startProxy(primary.url);
  onTestFinished(() => address.stop());
  const { fleet, old } = await paidFleet(address.url);
  await (await fleet.start({ url: postgresUrl() })).pay('elsewhere');
  address.leadTo(postgresUrl());
  await expect.poll(() => old.pay('b'), PATIENCE).toMatch(/leads to another/);
  address.leadTo(primary.url);
  await expect.poll(() => old.pay('b'), PATIENCE).toBe('replayed');
  expect(fleet.effects).toEqual(['a', 'b', 'elsewhere']);
});

it('notices a restored dump, however much new processes have written since', async () => {
  const { schema, fleet, old } = await paidFleet();
  const dump = execFileSync(postgresProgram('pg_dump'), ['--clean', '--schema', schema, primary.url]);
  await old.pay('c', 3);
  execFileSync(postgresProgram('psql'), ['--single-transaction', '--quiet', primary.url], { input: dump });
  const fresh = await fleet.start();
  for (let n = 0; n < 20; n++) expect(await fresh.pay('x', 1, `tenant${n}`)).toBe('executed');
  await fleet.expectStop(old, 'c');
  expect(await old.admin.losses()).toMatchObject([{ kind: 'behind', calls: 1, cost: { USD: '3' } }]);
});

it('spends each credit of a restored dump once, and lists what it takes to redo the changes since', async () => {
  const { schema, fleet, old } = await paidFleet();
  const [{ admin }, scope, by] = [old, { tenant: 'acme' }, 'billing'];
  const topUp = (id: string, ttl?: string) => admin.topUp('budget', scope, { id, amount: 2, ttl, by });
  // All but the first wait in the counter's reserve.
  for (const id of ['one', 'two', 'three', 'four']) await topUp(id);
  await old.pay('c', 9);
  const saved = await admin.usage('budget', scope);
  const dump = execFileSync(postgresProgram('pg_dump'), ['--clean', '--schema', schema, primary.url]);
  expect(await old.pay('d', 4)).toBe('executed');
  await topUp('five', '30d');
  await admin.revokeTopUp('budget', scope, 'four', { by });
  execFileSync(postgresProgram('psql'), ['--single-transaction', '--quiet', primary.url], { input: dump });

  expect(await old.pay('d', 4)).toMatch(STOPPED);
  await admin.recover({ by });
  expect(await admin.usage('budget', scope)).toEqual(saved);
  expect(await Array.fromAsync(admin.audit({ type: 'lost' }))).toMatchObject([
    { was: 'allow', cost: { USD: '4' } },
    { was: 'top_up', credit: 'five', amount: '2', expiresAt: expect.any(Number) },
    { was: 'revoke', credit: 'four' },
  ]);
  for (const id of ['four', 'five']) await topUp(id);
  expect([await old.pay('e', 5), await (await fleet.start()).pay('f', 4)]).toEqual(['executed', 'executed']);
  expect(await old.pay('g')).toMatch(/^limit_exceeded/);
  expect((await admin.verify()).differences).toEqual([]);
});

it.each([
  ['stops everyone when a standby that lags is promoted', true],
  ['goes on when a standby that has everything is promoted', false],
])('%s', async (_title, lags) => {
  const [address, link] = [await startProxy(primary.url), await startProxy(primary.url)];
  const { fleet, old } = await paidFleet(address.url);
  const standby = await startStandby(link.url);
  onTestFinished(async () => {
    await Promise.all([address.stop(), link.stop(), standby.stop()]);
  });
  if (lags) link.silence();
  await old.pay('c');
  const [{ lsn }] = await sql('select pg_current_wal_flush_lsn() as lsn');
  const replayed = () =>
    postgresQuery(standby.url, `select pg_last_wal_replay_lsn() >= '${String(lsn)}' as all`);
  await expect.poll(replayed, PATIENCE).toEqual([{ all: !lags }]);
  await postgresQuery(standby.url, 'select pg_promote()');
  address.leadTo(standby.url);
  if (lags) return fleet.expectStop(old, 'c');
  await expect.poll(() => old.pay('c'), PATIENCE).toBe('replayed');
  expect(await old.admin.losses()).toEqual([]);
});

describe('while a synchronous standby is away', () => {
  const waitFor = (names: string) => waitForStandbys(primary.url, names);
  afterEach(() => waitFor(''));

  it.each([
    ['pg_cancel_backend', 'client_min_messages=error'],
    ['pg_terminate_backend', 'synchronous_commit=local'],
  ])('admits nothing when an operator uses %s, under %s', async (end, setting) => {
    const { fleet, old } = await paidFleet(withSetting(primary.url, setting));
    await waitFor('away');
    let outcome: string | undefined;
    void old.pay('c').then((answer) => (outcome = answer));
    const endWaits = () => sql(`select ${end}(pid) from pg_stat_activity where wait_event = 'SyncRep'`);
    await expect.poll(() => endWaits().then(() => outcome), PATIENCE).toMatch(/^store_unavailable/);
    expect(fleet.effects).toEqual(['a', 'b']);
    await waitFor('');
    await expect.poll(() => old.pay('c'), PATIENCE).toBe('executed');
  });

  it('keeps no more backends than its pool holds, says why, and recovers', async () => {
    const name = uniqueName();
    const pool = new Pool({ connectionString: primary.url, application_name: name, max: 4 });
    onTestFinished(() => pool.end());
    const { pay, paid } = payments(postgresStore({ pool, schema: name }));
    await pay('a');
    await waitFor('away');
    const calls: Promise<string>[] = [];
    // This outlasts the time after which the store gives up a connection.
    for (let n = 0; n < 50; n++) {
      calls.push(pay('b', 1, `tenant${n}`));
      await setTimeout(100);
    }
    const backends = await sql(`select from pg_stat_activity where application_name = '${name}'`);
    expect(backends.length).toBeLessThanOrEqual(4);
    expect(await calls[20]).toMatch(/^store_unavailable.*synchronous standby/);
    expect(paid).toEqual(['a']);
    await waitFor('');
    await Promise.all(calls);
    await expect.poll(() => pay('c'), PATIENCE).toBe('executed');
  });
});
