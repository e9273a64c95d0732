import { setTimeout as delay } from 'node:timers/promises';
import { memoryStore } from '@pawl/core';
import { listen, readBody } from '@pawl/kit/http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { params, PLAIN_MODEL, type RigOptions, rpc, startRig, until } from './testing/rig.ts';

interface Plain extends RigOptions {
  legacy?: boolean;
  card?: object;
  /** What differs from a task that completes at 0.40. Null breaks the connection. */
  task?: (run: number) => Promise<object | null> | object | null;
}

const costing = (cost_usd: number) => ({ metadata: { cost: { cost_usd } } });

/** A gateway in front of an agent that is written without the SDK, and can only be sent to. */
async function startPlain({ legacy, card, task = () => ({}), ...options }: Plain = {}) {
  let runs = 0;
  const agent = await listen(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(card ? 200 : 404).end(JSON.stringify(card));
    const { id, method } = JSON.parse(String(await readBody(request, 1e6)));
    const answer = (body: object) => response.end(JSON.stringify({ jsonrpc: '2.0', id, ...body }));
    if (!/send/i.test(method)) return answer({ error: { code: -32601, message: 'No such method.' } });
    const run = ++runs;
    const change = await task(run);
    if (change === null) return response.destroy();
    const done = {
      id: `task-${run}`,
      status: { state: legacy ? 'completed' : 'TASK_STATE_COMPLETED' },
      artifacts: [{ artifactId: 'answer', parts: [{ text: 'x'.repeat(1194) }] }],
      ...costing(0.4),
      ...change,
    };
    return answer({ result: legacy ? { kind: 'task', ...done } : { task: done } });
  });
  onTestFinished(() => agent.close({ timeoutMs: 1 }));
  const upstream = { url: agent.url, ...PLAIN_MODEL, ...options.upstream };
  const rig = await startRig({ ...options, upstream });
  /** Gives "ran", or the reason of the error. */
  const send = async (message?: object, url = rig.gateway.url): Promise<string> => {
    const reply = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(!legacy && { 'a2a-version': '1.0' }) },
      body: JSON.stringify(rpc(legacy ? 'message/send' : 'SendMessage', params(message))),
    });
    const { error } = (await reply.json()) as any;
    return error ? [error.data].flat()[0].reason : 'ran';
  };
  return { ...rig, send, runs: () => runs };
}

describe.each([
  ['1.0 with a report', {}],
  ['0.3 with a report', { legacy: true }],
  ['1.0 with no report', { task: () => ({ metadata: {} }) }],
  ['0.3 with no report', { legacy: true, task: () => ({ metadata: {} }) }],
])('%s', (_name, agent) => {
  test.each([
    ['0.3', 1, '0.4'],
    ['0.4', 1, '0.4'],
    ['0.5', 1, '0.4'],
    ['0.8', 2, '0.8'],
    ['1', 2, '0.8'],
  ])('of five tasks at 0.40 through two gateways, a budget of %s runs %i', async (max, runs, spent) => {
    const rig = await startPlain({ ...agent, max });
    const urls = [rig.gateway.url, (await rig.another()).url];
    const results = await Promise.all([0, 1, 0, 1, 0].map((index) => rig.send({}, urls[index])));
    expect(results.filter((result) => result !== 'ran')).toEqual(Array(5 - runs).fill('BUDGET_EXCEEDED'));
    expect([rig.runs(), await rig.usage()]).toEqual([runs, { spent, held: '0' }]);
  });
});

test('a task that would not fit is denied in the audit, and a repeat of an earlier one is still answered', async () => {
  const rig = await startPlain({ max: '0.5' });
  const results = [await rig.send({ messageId: 'm' }), await rig.send(), await rig.send({ messageId: 'm' })];
  expect([results, rig.runs()]).toEqual([['ran', 'BUDGET_EXCEEDED', 'ran'], 1]);
  const types = (await Array.fromAsync(rig.admin.audit())).map(({ type }) => type);
  expect(types).toEqual(['allow', 'settle', 'deny', 'replay']);
});

test('one dear task among cheap ones does not close the budget', async () => {
  const rig = await startPlain({ task: (run) => costing(run === 2 ? 0.8 : 0.05) });
  expect([await rig.send(), await rig.send(), await rig.send()]).toEqual(['ran', 'ran', 'ran']);
});

test('a short message is not judged by the price of a long one', async () => {
  const rig = await startPlain({ max: '1.5', task: () => ({ metadata: {} }) });
  expect([await rig.send({ parts: [{ text: 'x'.repeat(1800) }] }), await rig.send()]).toEqual(['ran', 'ran']);
});

test('a task dearer than a whole window, or than a cap on one call, does not close the next window', async () => {
  let now = Date.now();
  const rules = [
    { id: 'hourly', type: 'limit', meter: 'USD', max: '0.3', window: '1h' },
    { id: 'each', type: 'limit', meter: 'USD', max: '0.1', per: ['call'] },
  ];
  const rig = await startPlain({ max: '100', rules, store: memoryStore({ now: () => now }) });
  expect([await rig.send(), await rig.send()]).toEqual(['ran', 'BUDGET_EXCEEDED']);
  now += 2 * 3_600_000;
  expect(await rig.send()).toBe('ran');
});

test('a task whose reply is lost holds what tasks have been costing', async () => {
  const rig = await startPlain({ task: (run) => (run === 1 ? {} : null) });
  const results = [await rig.send(), await rig.send(), await rig.send()];
  expect(results).toEqual(['ran', 'UPSTREAM_UNAVAILABLE', 'BUDGET_EXCEEDED']);
  await until(async () => expect(await rig.usage()).toEqual({ spent: '0.4', held: '0.4' }));
});

test.each([
  ['gives every task the same id', {}, () => delay(150, { id: 'same' })],
  ['starts a new task for a message that names an old one', { taskId: 'old' }, () => ({})],
  ['runs a finished task again', { taskId: 'old' }, () => ({ id: 'old' })],
])('an agent that %s is charged for each', async (_name, message, task) => {
  const rig = await startPlain({ max: '10', task });
  for (let count = 0; count < 3; count++) await rig.send(message);
  expect(await rig.usage()).toEqual({ spent: '1.2', held: '0' });
});

test('an agent whose card names no address is reached at its URL', async () => {
  const rig = await startPlain({ card: { name: 'Plain' } });
  expect(await rig.send()).toBe('ran');
});

test('a working task keeps its place although its agent cannot be asked about it', async () => {
  const task = () => ({ status: { state: 'TASK_STATE_WORKING' }, metadata: {} });
  const rig = await startPlain({ task, gateway: { limits: { queueTimeoutMs: 2000 } } });
  expect([await rig.send(), await rig.send()]).toEqual(['ran', 'CONCURRENCY_EXCEEDED']);
});

test('a 429 is passed on, and neither charged nor kept', async () => {
  const agent = await listen((request, response) =>
    response
      .writeHead(request.method === 'POST' ? 429 : 404, { 'retry-after': String(++asked) })
      .end('{"error":{"code":-32603}}'),
  );
  let asked = 0;
  onTestFinished(() => agent.close());
  const rig = await startRig({ upstream: { url: agent.url } });
  const request = rpc('SendMessage');
  for (const _ of [1, 2]) {
    const { status, headers } = await rig.post('/', request);
    expect([status, headers.get('retry-after'), headers.get('pawl-replayed')]).toEqual([
      429,
      String(asked),
      null,
    ]);
  }
  expect(await rig.usage()).toEqual({ spent: '0', held: '0' });
});
