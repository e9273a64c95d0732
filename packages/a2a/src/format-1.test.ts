import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { sqliteStore } from '@pawl/core/sqlite';
import { listen } from '@pawl/kit/http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { params, rpc, startRig, until } from './testing/rig.ts';

/** When the first release wrote the file: ann's tasks `one` and `two` had cost 0.40 each, and bob's `open` was working. */
const WRITTEN_AT = 1_798_898_195_187;

function openCopy(name: string) {
  vi.useFakeTimers({ toFake: ['Date'], now: WRITTEN_AT + 5000 });
  const folder = mkdtempSync(join(tmpdir(), 'pawl-a2a-'));
  copyFileSync(new URL(`testing/${name}`, import.meta.url), join(folder, 'pawl.db'));
  const store = sqliteStore({ path: join(folder, 'pawl.db') });
  onTestFinished(() => (vi.useRealTimers(), store.close(), rmSync(folder, { recursive: true })));
  return store;
}

test('the message `one` of a caller with no name does not run again, and another under its id runs once', async () => {
  const rig = await startRig({ store: openCopy('format-1-anonymous.db') });
  const runs = [];
  for (const text of ['Hello.', 'Other.', 'Other.']) {
    await rig.post('/rpc', rpc('SendMessage', params({ messageId: 'one', parts: [{ text }] })));
    runs.push(rig.specialist.runs);
  }
  expect(runs).toEqual([0, 1, 1]);
});

test('replies, owners, recent costs and running tasks in format 1 carry on', async () => {
  const store = openCopy('format-1.db');
  const task = { status: { state: 'TASK_STATE_WORKING' }, metadata: { cost: { cost_usd: 0.25 } } };
  const agent = await listen(async (request, response) => {
    const id = request.method === 'POST' && ((await json(request)) as any).params.id;
    response.writeHead(id ? 200 : 404).end(JSON.stringify({ result: { ...task, id } }));
  });
  onTestFinished(() => agent.close());
  const gateway = {
    callers: { ann: { token: 'ann' }, bob: { token: 'bob' } },
    limits: { queueTimeoutMs: 1 },
  };
  const rig = await startRig({ store, per: ['caller'], upstream: { url: agent.url }, gateway });
  const ask = async (who: string, method: string, given?: object) => {
    const reply = await rig.post('/', rpc(method, given), { headers: { authorization: `Bearer ${who}` } });
    const { result, error } = (await reply.json()) as any;
    return error?.data[0].reason ?? (result.task ?? result).id;
  };

  expect(await ask('ann', 'SendMessage', params({ messageId: 'one' }))).toBe('one');
  expect([await ask('ann', 'GetTask', { id: 'two' }), await ask('bob', 'GetTask', { id: 'two' })]).toEqual([
    'two',
    'TASK_NOT_FOUND',
  ]);
  expect([await ask('ann', 'SendMessage'), await ask('bob', 'SendMessage')]).toEqual([
    'BUDGET_EXCEEDED',
    'CONCURRENCY_EXCEEDED',
  ]);
  task.status.state = 'TASK_STATE_COMPLETED';
  await until(async () => expect(await rig.usage({ caller: 'bob' })).toEqual({ spent: '0.25', held: '0' }));
  expect(rig.errors).toEqual([]);
});

test("an erase removes a tenant's tasks and contexts of format 1, and their owners reach the others", async () => {
  // ann used the agent of the tenant acme, bob that of globex, and cy both.
  const store = openCopy('format-1-tenants.db');
  const gateway = { callers: { ann: { token: 'ann' } } };
  const rig = await startRig({ store, upstream: { scope: { tenant: 'acme' } }, gateway });
  const left = async () =>
    (await Array.fromAsync(store.entries()))
      .flat()
      .filter(([key]) => key.startsWith('a2a:'))
      .map(([key, { value }]: any) => `${key.split(':')[1]} ${value.owner}`)
      .sort();
  expect(await left()).toHaveLength(8);
  await rig.admin.erase('globex', { by: 'ops', force: true });
  expect(await left()).toEqual(['context ann', 'context cy', 'context cy', 'task ann', 'task cy']);

  const send = rpc('SendMessage', params({ contextId: 'of-ann-expert', referenceTaskIds: ['ann-expert'] }));
  await rig.post('/rpc', send, { headers: { authorization: 'Bearer ann' } });
  expect(rig.specialist.runs).toBe(1);
  await rig.admin.erase('acme', { by: 'ops', force: true });
  expect(await left()).toEqual(['context cy', 'context cy']);
});
