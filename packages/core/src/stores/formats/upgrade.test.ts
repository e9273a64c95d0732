import { DatabaseSync } from 'node:sqlite';
import { postgresQuery, postgresUrl, redisCommand, redisUrl } from '@pawl/test-servers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { type Call, createAdmin, createGuard, migrateStore, type Store } from '../../index.ts';
import { postgresMigrationSql } from '../postgres/index.ts';
import { BUSY_POLICY, call } from './busy.fixture.ts';
import { at, THEN } from './history.fixture.ts';
import { load, toldIn } from './load.fixture.ts';

const ACME = { tenant: 'acme' };

function on(store: Store) {
  const options = { store: at(THEN + 60_000, store), policy: BUSY_POLICY, storeTimeoutMs: 30_000 };
  const [guard, admin] = [createGuard(options), createAdmin(options)];
  const answer = async (one: Call) => {
    const outcome = await guard.run(one, ({ idempotencyKey }) => idempotencyKey);
    return 'decision' in outcome ? outcome.decision.code : outcome.value;
  };
  return { guard, admin, answer };
}

async function expectWhole(store: Store, kind: string, fixture = '1-busy') {
  const told = toldIn(fixture, kind);
  const { guard, admin, answer } = on(store);
  expect(await admin.usage('pool')).toMatchObject({ spent: '21', held: '35' });
  expect(await admin.usage('plan', { tenant: 'globex' })).toMatchObject({ remaining: '150' });
  expect(await admin.verify()).toMatchObject({ differences: [] });
  expect(await admin.openCalls()).toHaveLength(6);
  expect(await admin.approvals()).toMatchObject([{ id: told.pending.id }]);
  expect(await admin.approvals({ status: 'approved' })).toMatchObject([{ id: told.approved.id }]);
  expect(await admin.pauses()).toHaveLength(2);

  expect(await answer(call('pay', 'pruned', '7'))).toBe('receipt');
  expect(await answer(call('pay', 'new', '44.01'))).toBe('limit_exceeded');
  expect(await answer(call('pay', 'new', '1', 'initech'))).toBe('paused');
  expect(await answer(call('mail.send', 'new'))).toBe('paused');
  expect(await answer(call('export', 'new'))).toBe('concurrency_exceeded');
  expect(await answer(call('flaky', 'new'))).toBe('circuit_open');
  expect(await answer(call('pay', 'rejected', '60', 'globex'))).toBe('approval_rejected');
  expect(await answer(call('pay', 'approved', '60', 'globex'))).toMatch(/^pawl_/);
  expect(await answer(call('transfer', 'unanswered', '5'))).toBe(told.unanswered.idempotencyKey);

  expect(await guard.settle(told['open-0'].id, { happened: true, cost: { USD: '9' } })).toBe(true);
  expect(await guard.settle(told['open-1'].id, { happened: false })).toBe(true);
  expect(await guard.settle(told.exporting.id, { happened: true })).toBe(true);
  await admin.correct(told['done-10'].id, { cost: { USD: '2' }, by: 'ops' });
  expect(await answer(call('export', 'new'))).toMatch(/^pawl_/);
  expect(await admin.usage('plan', ACME)).toMatchObject({ spent: '36', held: '0' });
  expect(await admin.usage('pool')).toMatchObject({ spent: '96', held: '0' });
  expect(await admin.verify()).toMatchObject({ differences: [] });
}

it.each(Object.keys(load))('opens a busy store of format 2 whole, on %s', async (kind) => {
  await expectWhole((await load[kind]('2-busy')).open(false), kind, '2-busy');
});

describe.each(Object.keys(load))('a busy store of format 1, on %s', (kind) => {
  it('opens whole when several processes upgrade it at once', async () => {
    const { open } = await load[kind]('1-busy');
    const usages = await Promise.all([1, 2, 3, 4].map(() => on(open()).admin.usage('pool')));
    expect(usages).toMatchObject(usages.map(() => ({ spent: '21', held: '35' })));
    await expectWhole(open(), kind);
  });

  it('opens whole after an upgrade that was cut off again and again', async () => {
    const { open } = await load[kind]('1-busy');
    for (let allowed = 1, isDone = false; !isDone; allowed++) {
      const store = open();
      let commits = 0;
      const dying: Store = {
        ...store,
        async withLock(keys, decide) {
          if (++commits > allowed) throw new Error('The process is dead.');
          const result = await store.withLock(keys, decide);
          if (commits === allowed) throw new Error('The process died before it heard.');
          return result;
        },
      };
      isDone = await migrateStore(dying).then(
        () => true,
        () => false,
      );
    }
    await expectWhole(open(), kind);
  });
});

it.each(['sqlite', 'postgres', 'redis'])('with create: false, %s waits for pawl migrate', async (kind) => {
  const { open } = await load[kind]('1-busy');
  const { guard, answer } = on(open(false));
  expect(await guard.check(call('pay', 'new'))).toMatchObject({
    decision: { code: 'store_unavailable', message: expect.stringContaining('pawl migrate') },
  });
  await migrateStore(open());
  expect(await answer(call('pay', 'pruned', '7'))).toBe('receipt');
});

it('converts the data on first use, where the SQL was applied by hand', async () => {
  const { name, open } = await load.postgres('1-busy');
  await postgresQuery(postgresUrl(), postgresMigrationSql(name));
  await expectWhole(open(false), 'postgres');
});

describe('a process of format 1 that is still running', () => {
  it('loses its function on Postgres, and the column that the function compares', async () => {
    const { name, open } = await load.postgres('1-busy');
    const commit = `select ${name}.commit_v1('controls', 'r', '?', ${"'', ".repeat(11)} 0, 0)`;
    await postgresQuery(postgresUrl(), commit);
    await migrateStore(open());
    await expect(postgresQuery(postgresUrl(), commit)).rejects.toThrow(/does not exist/);
    await expect(postgresQuery(postgresUrl(), `select version from ${name}.state`)).rejects.toThrow();
  });

  it('loses the marker that its script compares on Redis', async () => {
    const { name, open } = await load.redis('1-busy');
    const marker = () => redisCommand(redisUrl(), 'GET', `${name}:{${name}:0}:`);
    expect(await marker()).toMatch(/^1 /);
    await migrateStore(open());
    expect(await marker()).toMatch(/^2 /);
  });

  it('loses its prepared statements on SQLite', async () => {
    const { name, open } = await load.sqlite('1-busy');
    const connection = new DatabaseSync(name);
    onTestFinished(() => connection.close());
    const get = connection.prepare('select value, expires_at, list from pawl_state where key = ?');
    expect(get.get('controls')).toBeDefined();
    await migrateStore(open());
    expect(() => get.get('controls')).toThrow(/no such column/);
  });
});

it('holds the rejection of a request from format 1 for its key', async () => {
  const { admin, answer } = on((await load.sqlite('1-busy')).open());
  await admin.reject(toldIn('1-busy', 'sqlite').pending.id, { by: 'ops' });
  expect(await answer(call('pay', 'pending', '10', 'globex'))).toBe('approval_required');
  expect(await admin.approvals()).toMatchObject([{ earlierRejection: { by: 'ops' } }]);
});
