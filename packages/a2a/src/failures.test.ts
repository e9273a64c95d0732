import { memoryStore, type Store } from '@pawl/core';
import type { RequestHandler } from 'express';
import { expect, test } from 'vitest';
import { bearerTokens } from './index.ts';
import { ask, begin, drain, gate, params, type Rig, rpc, startRig, until } from './testing/rig.ts';
import { costs, report } from './testing/specialist.ts';

const upstream = { holdPerTask: '0.25' };
const error =
  (code: number): RequestHandler =>
  (_request, response) =>
    response.json({ jsonrpc: '2.0', id: 7, error: { code, message: 'No.' } });
const status =
  (code: number): RequestHandler =>
  (_request, response) =>
    response.status(code).send('<html>');
const unknowns = async (rig: Rig) => (await rig.admin.unknown()).length;
const eventually = (rig: Rig, spent: string, held = '0') =>
  until(async () => expect(await rig.usage()).toEqual({ spent, held }));

test.each<[string, RequestHandler, string, string]>([
  ['method not found', error(-32601), '0', '0'],
  ['version not supported', error(-32009), '0', '0'],
  ['a 401', status(401), '0', '0'],
  ['a 413', status(413), '0', '0'],
  ['an internal error', error(-32603), '0.25', '0'],
  ['invalid params', error(-32602), '0.25', '0'],
  ["a load balancer's 504", status(504), '0', '0.25'],
  ['a 200 that is not JSON', status(200), '0', '0.25'],
  ['a cut connection', (request) => request.socket.destroy(), '0', '0.25'],
  ['silence', () => {}, '0', '0.25'],
  ['half a reply', (_request, response) => void response.write('{'), '0', '0.25'],
  ['an empty stream', (_request, response) => response.type('text/event-stream').end(), '0', '0.25'],
])('after %s the hold is freed only if no work can have started', async (_name, before, spent, held) => {
  const rig = await startRig({ before, upstream, gateway: { limits: { upstreamTimeoutMs: 700 } } });
  await (await rig.post('/rpc', rpc('SendMessage'))).text();
  expect([await rig.usage(), await unknowns(rig)]).toEqual([{ spent, held }, held === '0' ? 0 : 1]);
});

test.each<[string, RequestHandler, object[]]>([
  ['a 503', status(503), []],
  ['invalid params', error(-32602), []],
  ['a 504, which it does not list,', status(504), [{ error: { status: 504 } }]],
])("the policy's noEffect decides whether %s frees the hold", async (_name, before, unknown) => {
  const rig = await startRig({ before, upstream, noEffect: [503, -32602] });
  await (await rig.post('/rpc', rpc('SendMessage'))).text();
  expect(await rig.admin.unknown()).toMatchObject(unknown);
  expect(await rig.usage()).toEqual({ spent: '0', held: unknown.length > 0 ? '0.25' : '0' });
});

test.each(['application/json', 'text/event-stream'])(
  'noEffect frees no hold once a reply in %s has begun',
  async (type) => {
    const before: RequestHandler = (request, response) =>
      void response.type(type).write('\n', () => request.socket.destroy());
    const rig = await startRig({ before, upstream, noEffect: ['UND_ERR_SOCKET'] });
    await (await rig.post('/rpc', rpc('SendMessage'))).text().catch(() => {});
    expect([await rig.usage(), await unknowns(rig)]).toEqual([{ spent: '0', held: '0.25' }, 1]);
  },
);

test('an agent that runs and then answers "invalid params" is charged', async () => {
  const rig = await startRig({ script: () => {}, upstream });
  await expect(begin(await rig.client())).rejects.toThrow('finished before');
  expect([rig.specialist.runs, await rig.usage()]).toEqual([1, { spent: '0.25', held: '0' }]);
});

test('a failed task is charged for its text', async () => {
  const rig = await startRig({ script: (run) => (run.start(), run.status('FAILED', { text: 'Broken' })) });
  await (await rig.client()).sendMessage(ask());
  expect(await rig.usage()).toEqual({ spent: '0.004', held: '0' });
});

test('an upstream that refuses connections costs nothing, and is not named', async () => {
  const rig = await startRig({ upstream });
  await rig.client();
  await rig.specialist.close();
  // The first requests may go out on connections that the gateway has not yet seen close.
  await until(async () =>
    expect(await (await rig.post('/rpc', rpc('GetTask', { id: 't' }))).text()).toContain('cannot be reached'),
  );
  const reply = await rig.post('/rpc', rpc('SendMessage'));
  expect([reply.status, await reply.text()]).toEqual([502, expect.not.stringContaining('127.0.0.1')]);
  expect([await rig.usage(), (await rig.settled())[0]?.outcome]).toEqual([
    { spent: '0', held: '0' },
    'no_effect',
  ]);
});

test('a send whose reply was lost is never sent again, by the gateway or by a repeat', async () => {
  const rig = await startRig({
    max: '0.002',
    retrySafe: true,
    before: (request) => request.socket.destroy(),
  });
  const body = params();
  expect((await rig.post('/rest/message:send', body)).status).toBe(502);
  expect((await rig.post('/rest/message:send', body)).headers.get('pawl-reason')).toBe('OUTCOME_UNKNOWN');
  // Money that is held for an unknown outcome is nothing to wait for.
  expect((await rig.post('/rest/message:send', params())).headers.get('pawl-reason')).toBe('BUDGET_EXCEEDED');
  expect(rig.specialist.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
});

test.each(['SendMessage', 'SendStreamingMessage'])(
  'a task that outlasts the timeout of its %s is found and charged',
  async (method) => {
    const { wait, open } = gate();
    const rig = await startRig({ script: costs(0.4, wait), gateway: { limits: { upstreamTimeoutMs: 700 } } });
    const text = await (await rig.post('/rpc', rpc(method))).text().catch(() => 'cut');
    expect(text).toMatch(/^cut$|did not answer in time/);
    expect(await rig.usage()).toEqual({ spent: '0', held: '0.002' });
    open();
    await eventually(rig, '0.4');
  },
);

test.each(['SendMessage', 'SendStreamingMessage'])(
  'a reply to %s that is past the limit is not free',
  async (method) => {
    const rig = await startRig({
      script: (run) => run.say('x'.repeat(300_000)),
      gateway: { limits: { maxReplyBytes: 30_000 } },
    });
    await (await rig.post('/rpc', rpc(method))).text();
    expect(Number((await rig.usage()).held)).toBeGreaterThan(10);
  },
);

test('a task past its timeout gives up its place as unknown, and is still charged when it ends', async () => {
  const { wait, open } = gate();
  const rig = await startRig({
    script: costs(0.4, wait),
    gateway: { limits: { taskTimeoutMs: 1, takeOverMs: 900 } },
  });
  const client = await rig.client();
  await begin(client);
  await begin(client);
  expect(await unknowns(rig)).toBeGreaterThan(0);
  open();
  await eventually(rig, '0.8');
  expect(await unknowns(rig)).toBe(0);
});

test('a task that the agent has forgotten stays held, as unknown', async () => {
  let forgotten = false;
  const rig = await startRig({
    script: costs(0.4, gate().wait),
    upstream,
    before: (request, response, next) => (forgotten ? error(-32001)(request, response, next) : next()),
  });
  await begin(await rig.client());
  forgotten = true;
  await until(async () => expect(await unknowns(rig)).toBe(1));
  expect(await rig.usage()).toEqual({ spent: '0', held: '0.25' });
});

test('shutting down finishes open sends and refuses waiting ones', async () => {
  const { wait, open } = gate();
  const rig = await startRig({ script: costs(0.4, wait), gateway: { limits: { maxQueue: 1 } } });
  const client = await rig.client();
  const running = client.sendMessage(ask());
  await until(() => expect(rig.specialist.runs).toBe(1));
  const waiting = [1, 2].map(() => client.sendMessage(ask()).catch(({ message }) => message));
  await Promise.race(waiting);
  const closed = rig.gateway.close();
  expect(String(await Promise.all(waiting))).toContain('shutting down');
  open();
  await Promise.all([running, closed]);
  expect([rig.specialist.runs, await rig.usage()]).toEqual([1, { spent: '0.4', held: '0' }]);
});

test.each(['at once', 'blocking', 'streaming'])(
  'the next gateway charges a %s send that the last one left running',
  async (how) => {
    const { wait, open } = gate();
    const identify = bearerTokens({ ann: 'a' });
    const rig = await startRig({ max: '0.4', script: costs(0.4, wait), gateway: { identify } });
    const client = await rig.client('HTTP+JSON 1.0', 'a');
    const sending =
      how === 'at once'
        ? begin(client)
        : how === 'blocking'
          ? client.sendMessage(ask())
          : drain(client.sendMessageStream(ask()));
    const ended = sending.catch(() => {});
    await (how === 'at once' ? sending : until(() => expect(rig.specialist.runs).toBe(1)));
    await rig.gateway.close({ timeoutMs: 1 });
    await ended;

    const next = await rig.client('HTTP+JSON 1.0', 'a', (await rig.another()).url);
    const refused = expect(next.sendMessage(ask())).rejects.toThrow('Limit "budget"');
    open();
    await refused;
    expect([rig.specialist.runs, await rig.usage()]).toEqual([1, { spent: '0.4', held: '0' }]);
  },
);

test("after a restart, a task that needs its caller's credentials is charged when the caller asks for it", async () => {
  const { wait, open } = gate();
  const rig = await startRig({
    script: costs(0.4, wait),
    before: (request, response, next) => (request.headers.authorization ? next() : response.sendStatus(401)),
  });
  const { id } = await begin(await rig.client('JSONRPC 1.0', 'own'));
  await rig.gateway.close();
  open();
  const next = await rig.client('JSONRPC 1.0', 'own', (await rig.another()).url);
  expect(await rig.usage()).toEqual({ spent: '0', held: '0.002' });
  await next.getTask({ id, tenant: '' });
  await eventually(rig, '0.4');
});

test.each(['COMPLETED', 'INPUT_REQUIRED'])(
  'while the store is down nothing starts, and a task that ends %s is relayed and charged later',
  async (state) => {
    const inner = memoryStore();
    let isDown = false;
    const store: Store = {
      ...inner,
      withLock: (...args) => (isDown ? Promise.reject(new Error('down')) : inner.withLock(...args)),
    };
    const rig = await startRig({
      store,
      script(run) {
        isDown = true;
        run.start();
        run.status(state, { cost: report(0.4) });
      },
    });
    const health = async () => (await fetch(`${rig.gateway.url}/health`)).status;
    expect(await health()).toBe(200);
    expect(await (await rig.client()).sendMessage(ask())).toHaveProperty('id');
    expect([
      (await rig.post('/rest/message:send', params())).status,
      await health(),
      rig.specialist.runs,
    ]).toEqual([503, 503, 1]);
    isDown = false;
    await eventually(rig, '0.4');
  },
);

test('a blocking 0.3 send whose reply is lost is found through an agent that also speaks 1.0', async () => {
  const { wait, open } = gate();
  const rig = await startRig({ script: costs(0.4, wait), gateway: { limits: { upstreamTimeoutMs: 700 } } });
  await expect((await rig.client('JSONRPC 0.3')).sendMessage(ask())).rejects.toThrow('in time');
  open();
  await eventually(rig, '0.4');
});
