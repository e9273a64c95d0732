import { setTimeout as delay } from 'node:timers/promises';
import { type Task, TaskState } from '@a2a-js/sdk';
import { describe, expect, test } from 'vitest';
import { bearerTokens } from './index.ts';
import {
  ask,
  begin,
  DIALECTS,
  drain,
  gate,
  params,
  PLAIN_MODEL,
  rpc,
  startRig,
  until,
} from './testing/rig.ts';
import { costs, startSpecialist } from './testing/specialist.ts';

const slowly = () => delay(30);
const fulfilled = (results: PromiseSettledResult<unknown>[]) =>
  results.filter(({ status }) => status === 'fulfilled').length;

describe.each(DIALECTS)('%s', (dialect) => {
  test('a send and a stream are each charged, and both are refused by rule once the budget is spent', async () => {
    const rig = await startRig({ max: '0.8' });
    const client = await rig.client(dialect);
    const task = (await client.sendMessage(ask())) as Task;
    expect(task.status?.state).toBe(TaskState.TASK_STATE_COMPLETED);
    expect(await rig.usage()).toEqual({ spent: '0.4', held: '0' });
    const events = await drain(client.sendMessageStream(ask()));
    expect(events.map(({ payload }) => payload?.$case)).toEqual([
      'task',
      'statusUpdate',
      'artifactUpdate',
      'statusUpdate',
    ]);
    expect(await rig.usage()).toEqual({ spent: '0.8', held: '0' });

    await expect(client.sendMessage(ask())).rejects.toThrow('Limit "budget"');
    await expect(drain(client.sendMessageStream(ask()))).rejects.toThrow('Limit "budget"');
    expect(rig.specialist.runs).toBe(2);
    expect(rig.errors).toEqual([]);
  });

  test('get, subscribe and cancel work when the budget is spent', async () => {
    const rig = await startRig({ upstream: { holdPerTask: '1' }, script: costs(1, gate().wait) });
    const client = await rig.client(dialect);
    const { id } = await begin(client);
    await expect(client.sendMessage(ask())).rejects.toThrow('Limit "budget"');

    expect((await client.getTask({ id, tenant: '' })).id).toBe(id);
    const events = client.resubscribeTask({ id, tenant: '' });
    expect((await events.next()).value?.payload?.$case).toBe('task');
    const canceled = await client.cancelTask({ id, tenant: '', metadata: {} });
    expect(canceled.status?.state).toBe(TaskState.TASK_STATE_CANCELED);
    await drain(events);
    await until(async () => expect(await rig.usage()).toEqual({ spent: '0.002', held: '0' }));
  });
});

test.each([
  ['0.4', 1, '0.4'],
  ['0.01', 1, '0.4'],
  ['0.79', 1, '0.4'],
  ['1', 2, '0.8'],
])('five tasks at once against a budget of %s end as five in a row do', async (max, runs, spent) => {
  for (const together of [true, false]) {
    const rig = await startRig({ max, script: costs(0.4, slowly) });
    const clients = [
      await rig.client(),
      await rig.client('JSONRPC 1.0', undefined, (await rig.another()).url),
    ];
    const sends = [];
    for (let index = 0; index < 5; index++) {
      sends.push(
        clients[index % 2]!.sendMessage(ask()).then(
          () => 'ran',
          (error) => error.data[0].reason,
        ),
      );
      if (!together) await sends.at(-1);
    }
    expect((await Promise.all<string>(sends)).sort()).toEqual([
      ...Array(5 - runs).fill('BUDGET_EXCEEDED'),
      ...Array(runs).fill('ran'),
    ]);
    expect([rig.specialist.runs, await rig.usage()]).toEqual([runs, { spent, held: '0' }]);
  }
});

test('tasks that return at once still run one at a time', async () => {
  const rig = await startRig({ max: '0.4', script: costs(0.4, slowly) });
  const client = await rig.client();
  expect(fulfilled(await Promise.allSettled([1, 2, 3, 4, 5].map(() => begin(client))))).toBe(1);
  expect(await rig.usage()).toEqual({ spent: '0.4', held: '0' });
});

test('with a hold per task, three children at 0.40 under a cap of 1.00 leave two running together', async () => {
  const { wait, open } = gate();
  const rig = await startRig({ upstream: { holdPerTask: '0.40' }, script: costs(0.4, wait) });
  const client = await rig.client();
  expect(fulfilled(await Promise.allSettled([1, 2, 3].map(() => begin(client))))).toBe(2);
  expect([rig.specialist.runs, await rig.usage()]).toEqual([2, { spent: '0', held: '0.8' }]);
  open();
  await until(async () => expect(await rig.usage()).toEqual({ spent: '0.8', held: '0' }));
});

test('an empty message to a free model still holds something', async () => {
  const rig = await startRig({ max: '0.4', upstream: { price: { input: 0, output: 0 } } });
  const client = await rig.client();
  await client.sendMessage(ask({ parts: [{ text: '' }] }));
  await expect(client.sendMessage(ask({ parts: [{ text: '' }] }))).rejects.toThrow('Limit "budget"');
});

test('callers with budgets of their own do not wait for each other', async () => {
  const identify = bearerTokens({ ann: 'a', bob: 'b' });
  const rig = await startRig({ per: ['caller'], script: costs(0.4, gate().wait), gateway: { identify } });
  await begin(await rig.client('JSONRPC 1.0', 'a'));
  await begin(await rig.client('JSONRPC 1.0', 'b'));
  expect(await rig.usage({ caller: 'bob' })).toEqual({ spent: '0', held: '0.002' });
});

test('two agents on one budget run one at a time', async () => {
  const [one, two] = [
    await startSpecialist({ script: costs(1, slowly) }),
    await startSpecialist({ script: costs(1, slowly) }),
  ];
  const upstreams = { one: { url: one.url, ...PLAIN_MODEL }, two: { url: two.url, ...PLAIN_MODEL } };
  const rig = await startRig({ per: [], gateway: { upstreams } });
  const clients = await Promise.all(
    ['one', 'two'].map((name) => rig.client('HTTP+JSON 1.0', '', `${rig.gateway.url}/agents/${name}`)),
  );
  await Promise.allSettled([...clients, ...clients].map((client) => client.sendMessage(ask())));
  expect([one.runs + two.runs, await rig.usage({})]).toEqual([1, { spent: '1', held: '0' }]);
  expect((await rig.post('/rpc', rpc('SendMessage'))).headers.get('pawl-reason')).toBeNull();
  await Promise.all([one.close(), two.close()]);
});

test('the queue is bounded in length and in time', async () => {
  const rig = await startRig({
    script: costs(0.1, gate().wait),
    gateway: { limits: { maxQueue: 2, queueTimeoutMs: 1500 } },
  });
  const client = await rig.client();
  await begin(client);
  const messages = await Promise.all([1, 2, 3, 4].map(() => begin(client).catch((error) => error.message)));
  expect(messages.filter((text) => /budget "budget".*waited too long/.test(text))).toHaveLength(2);
  expect(messages.filter((text) => /budget "budget".*Too many/.test(text))).toHaveLength(2);
  expect(rig.specialist.runs).toBe(1);
});

test('a caller that leaves the queue starts no work', async () => {
  const { wait, open } = gate();
  const rig = await startRig({ script: costs(0.1, wait) });
  const client = await rig.client();
  await begin(client);
  await expect(rig.post('/rpc', rpc('SendMessage'), { signal: AbortSignal.timeout(200) })).rejects.toThrow();
  await delay(100);
  open();
  await client.sendMessage(ask());
  expect([rig.specialist.runs, await rig.usage()]).toEqual([2, { spent: '0.2', held: '0' }]);
});

test('a tenant, a context or a prefix in the path reaches no other budget', async () => {
  const rig = await startRig({ max: '0.4' });
  await rig.post('/rest/first/message:send', params());
  expect(rig.specialist.requests.at(-1)?.url).toBe('/rest/first/message:send');
  const replies = await Promise.all([
    rig.post('/rest/second/message:send', params()),
    rig.post('/rest/second/message:stream', params()),
    rig.post('/rest/v1/message:send', params()),
    rig.post('/rpc', rpc('SendMessage', params({ contextId: 'new' }, { tenant: 'third' }))),
    rig.post('/', rpc('SendMessage')),
  ]);
  expect(replies.map(({ headers }) => headers.get('pawl-rule'))).toEqual(Array(5).fill('budget'));
  expect(rig.specialist.runs).toBe(1);
});

test('a refusal has its own code on JSON-RPC, and is a 429 with Retry-After on REST', async () => {
  const hourly = { id: 'hourly', type: 'limit', meter: 'calls', max: 1, window: '1h' };
  const rig = await startRig({ rules: [hourly] });
  await rig.post('/rpc', rpc('SendMessage'));
  const info = {
    reason: 'BUDGET_EXCEEDED',
    metadata: { code: 'limit_exceeded', rule: 'hourly', remaining: '0' },
  };

  const overRpc = await rig.post('/rpc', rpc('SendMessage'));
  expect([overRpc.status, await overRpc.json()]).toMatchObject([
    200,
    { id: 7, error: { code: -31001, data: [info] } },
  ]);
  const overRest = await rig.post('/rest/message:send', params());
  expect([overRest.status, await overRest.json()]).toMatchObject([
    429,
    { error: { status: 'RESOURCE_EXHAUSTED', details: [info] } },
  ]);
  expect(Number(overRest.headers.get('retry-after'))).toBeGreaterThan(3000);

  const older = await startRig({ max: '0', gateway: { refusalCode: -32010 } });
  await expect((await older.client()).sendMessage(ask())).rejects.toMatchObject({ envelopeCode: -32010 });
});

test('a send that needs an approval passes once it has one', async () => {
  const rig = await startRig({ rules: [{ id: 'ask', type: 'approval' }] });
  const request = rpc('SendMessage');
  const approvalId = (await rig.post('/rpc', request)).headers.get('pawl-approval-id');
  expect(rig.specialist.runs).toBe(0);
  await rig.admin.approve(approvalId!, { by: 'ops' });
  expect(await (await rig.post('/rpc', request)).json()).toHaveProperty('result.task');
});

test('rules on arguments see the message', async () => {
  const rig = await startRig({ rules: [{ id: 'cards', type: 'flow', detect: ['card'], tools: 'a2a.send' }] });
  const client = await rig.client();
  await expect(client.sendMessage(ask({ parts: [{ text: 'Use 4242 4242 4242 4242' }] }))).rejects.toThrow(
    '"cards"',
  );
  expect(rig.specialist.runs).toBe(0);
});

test('a gateway whose queue is never empty does not starve another', async () => {
  const rig = await startRig({ max: '1000', script: costs(0.01, () => delay(330)) });
  const [busy, quiet] = [
    await rig.client(),
    await rig.client('JSONRPC 1.0', undefined, (await rig.another()).url),
  ];
  let served = false;
  const load = Array.from({ length: 3 }, async () => {
    while (!served) await busy.sendMessage(ask());
  });
  await until(() => expect(rig.specialist.runs).toBeGreaterThan(1));
  expect(await quiet.sendMessage(ask()).finally(() => (served = true))).toHaveProperty('id');
  // The busy line pauses after a second, which is at most four tasks.
  expect(rig.specialist.runs).toBeLessThan(10);
  await Promise.all(load);
});
