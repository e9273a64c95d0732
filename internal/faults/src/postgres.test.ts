import { storeSuite } from '@pawl/conformance';
import { postgresMigrationSql, postgresStore } from '@pawl/core/postgres';
import { postgresQuery, startPgBouncer, startPostgres, startProxy, uniqueName } from '@pawl/test-servers';
import { payment, payments } from '@pawl/test-servers/payments';
import openStore, { driver } from '@pawl/test-servers/stores';
import { Client, Pool } from 'pg';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { startLoad } from './load/load.ts';
import { callFor, policy as loadPolicy } from './load/plan.ts';
import { withSetting } from './losses/settings.ts';

const PATIENCE = { timeout: 45_000 };

// A commit that does not wait for the disk stays in memory long enough for a crash to lose it.
const server = await startPostgres({ wal_writer_delay: '10s' });
const bouncer = await startPgBouncer(server);
afterAll(() => bouncer.stop().then(() => server.stop()));

const sql = (text: string) => postgresQuery(server.url, text);

async function open(url: string, name = uniqueName(), options = {}) {
  const { store, close } = await openStore(name, { client: 'pg', url });
  const opened = payments(store, options);
  onTestFinished(() => opened.guard.close({ timeoutMs: 1 }).then(close));
  return { ...opened, store };
}

describe('behind PgBouncer in transaction mode', () => {
  storeSuite('the store suite', { driver, settings: { client: 'pg', url: bouncer.url } });

  it('keeps its promises when a worker is killed, and leaves no lock or setting behind', async () => {
    const load = await startLoad({ client: 'pg', url: bouncer.url });
    await load.killOne();
    await load.finish();
    expect(await sql(`select * from pg_locks where locktype = 'advisory'`)).toEqual([]);
    for (let connection = 0; connection < 3; connection++)
      expect(
        await postgresQuery(
          bouncer.url,
          `select name from pg_settings where source = 'session' and name <> all (array['application_name', 'client_encoding'])`,
        ),
      ).toEqual([]);
  }, 120_000);
});

it.each(['read uncommitted', 'read committed', 'repeatable read', 'serializable'])(
  'keeps its promises under load when the default isolation level is %s',
  async (level) => {
    const url = withSetting(server.url, `default_transaction_isolation=${level.replace(' ', '\\ ')}`);
    expect(await postgresQuery(url, 'show transaction_isolation')).toEqual([
      { transaction_isolation: level },
    ]);
    await (await startLoad({ client: 'pg', url })).finish();
  },
  120_000,
);

it('works as a role that cannot create tables, once the migrations have been applied', async () => {
  const [schema, role] = [uniqueName(), uniqueName()];
  const url = server.url.replace('postgres@', `${role}@`);
  await sql(`create role ${role} login`);
  const { guard } = await open(url, schema, { policy: loadPolicy });
  const pay = () => guard.run(callFor({ key: 'a', agent: 'late', amount: 1 }), () => 1);
  expect((await pay()).decision.message).toMatch(/this role cannot create it/);

  await sql(`${postgresMigrationSql(schema)}
    grant usage on schema ${schema} to ${role};
    grant select, insert, update, delete on all tables in schema ${schema} to ${role};
    revoke update, delete on ${schema}.audit from ${role}`);
  await expect(postgresQuery(url, `create table ${schema}.mine ()`)).rejects.toThrow(/permission denied/);
  await (await startLoad({ client: 'pg', url }, { name: schema })).finish();
  expect(await pay()).toMatchObject({ status: 'executed' });
}, 120_000);

it('checks calls and reads the books as a role that can only read', async () => {
  const [schema, role] = [uniqueName(), uniqueName()];
  await (await open(server.url, schema)).pay('a', 9);
  await sql(`create role ${role} login; grant usage on schema ${schema} to ${role};
    grant select on all tables in schema ${schema} to ${role}`);
  const { guard, admin } = await open(server.url.replace('postgres@', `${role}@`), schema);
  expect(await guard.check(payment('b', 1))).toMatchObject({ status: 'allowed' });
  expect(await guard.check(payment('b', 2))).toMatchObject({ decision: { code: 'limit_exceeded' } });
  expect(await admin.verify()).toMatchObject({ events: 2, differences: [] });
});

it('serves other tenants while a transaction holds the lock of one, though they share a limit', async () => {
  const schema = uniqueName();
  const policy = `version: 1
tools: { pay: { effect: pay, cost: { USD: $.amount }, key: [$.id] } }
rules:
  - { id: all, type: limit, meter: USD, max: 100, per: [] }
  - { id: budget, type: limit, meter: USD, max: 10, per: [tenant] }`;
  const { pay, store, admin } = await open(server.url, schema, { policy });
  await pay('a', 1, 'stuck');
  const [key, entry] = (await Array.fromAsync(store.entries()))
    .flat()
    .find(([name]) => name.endsWith(':stuck'))!;

  // A commit inside a transaction that stays open keeps its locks.
  const holder = await new Client({ connectionString: server.url }).connect();
  onTestFinished(() => holder.end());
  await holder.query('begin');
  const pool = { connect: async () => Object.assign(holder, { release() {} }), on() {} };
  await postgresStore({ pool, schema }).withLock([key], () => ({
    writes: new Map([[key, entry]]),
    events: [],
    result: 0,
  }));

  let waited: string | undefined;
  const waiting = pay('b', 1, 'stuck').then((outcome) => (waited = outcome));
  for (let n = 0; n < 3; n++) expect(await pay('a', 1, `tenant${n}`)).toBe('executed');
  expect(waited).toBeUndefined();
  await holder.query('rollback');
  expect(await waiting).toBe('executed');
  expect(await admin.usage('all')).toMatchObject({ spent: '5', held: '0' });
});

it('recovers when its only connection went silent for good as it opened', async () => {
  const proxy = await startProxy(server.url);
  onTestFinished(() => proxy.stop());
  const pool = new Pool({ connectionString: proxy.url, max: 1 });
  const { pay } = payments(postgresStore({ pool, schema: uniqueName() }), { storeTimeoutMs: 500 });
  proxy.silence();
  expect(await pay('a')).toMatch(/^store_unavailable/);
  proxy.abandon();
  await expect.poll(() => pay('a'), PATIENCE).toBe('executed');
  await pool.end();
});

it('keeps an acknowledged commit through a crash, even if synchronous_commit is off', async () => {
  const schema = uniqueName();
  await sql(postgresMigrationSql(schema));
  expect(await (await open(withSetting(server.url, 'synchronous_commit=off'), schema)).pay('a', 10)).toBe(
    'executed',
  );
  await server.restart();
  expect(await (await open(server.url, schema)).pay('a', 10)).toBe('replayed');
});
