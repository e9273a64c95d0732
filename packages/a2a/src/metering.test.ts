import { request } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { type Task, TaskState } from '@a2a-js/sdk';
import { memoryStore } from '@pawl/core';
import { describe, expect, test } from 'vitest';
import { ask, begin, DIALECTS, drain, gate, params, rpc, startRig, until } from './testing/rig.ts';
import { costs, report, type Run } from './testing/specialist.ts';

/** Completes with 30 bytes of output: with the 6 bytes of input, 12 tokens of the plain model. */
const completes = (cost?: unknown) => (run: Run) => {
  run.start();
  run.artifact('answer', 'x'.repeat(30));
  run.status('COMPLETED', { cost });
};

async function chargeOf(options: Parameters<typeof startRig>[0], message?: object) {
  const rig = await startRig({ max: '1000', ...options });
  await (await rig.client()).sendMessage(ask(message));
  const [event, ...others] = await rig.settled();
  expect(others).toEqual([]);
  return { ...event, ...event?.cost, ...event?.basis, errors: rig.errors } as Record<string, any>;
}

describe('tiers', () => {
  test('a valid report is charged as a measurement, and flagged when it is over the hold', async () => {
    expect(await chargeOf({ script: completes(report(7.25)) })).toMatchObject({
      USD: '7.25',
      TOKENS: '150',
      source: 'self_reported',
      estimated: false,
      overrun: true,
    });
  });

  test('a report of tokens alone is priced', async () => {
    expect(await chargeOf({ script: completes(report(undefined)) })).toMatchObject({
      USD: '0.15',
      source: 'self_reported',
    });
  });

  test("with no report, the provider's tokenizer counts the text", async () => {
    const script = (run: Run) => run.say('Hello <|endoftext|>');
    const charge = await chargeOf({ script, upstream: { model: 'openai:gpt-4o', price: undefined } });
    expect(charge).toMatchObject({
      source: 'provider_tokenizer',
      estimated: true,
      TOKENS: '10',
      USD: '0.000085',
    });
  });

  test('a model with no tokenizer is counted by the fallback, and is not free', async () => {
    expect(await chargeOf({ script: completes() })).toMatchObject({
      USD: '0.012',
      source: 'generic_fallback',
      estimated: true,
    });
  });

  test('a model with no price is refused at start-up', async () => {
    await expect(startRig({ upstream: { price: undefined } })).rejects.toThrow(/price/);
  });

  test.each([
    ['negative', report(-5)],
    ['a string', report('0.001')],
    ['NaN', { cost_usd: 'NaN' }],
    ['zero', { cost_usd: 0, input_tokens: 0, output_tokens: 0 }],
    ['huge', report(1e300)],
    ['of negative tokens', { input_tokens: -9, output_tokens: 1 }],
    ['not an object', 'free'],
  ])('a report that is %s is flagged, and the estimate is charged', async (_name, cost) => {
    const charge = await chargeOf({ script: completes(cost) });
    expect(charge).toMatchObject({ USD: '0.012', estimated: true });
    expect(String(charge.errors)).toContain('not valid');
  });

  test('a later, lower report lowers nothing', async () => {
    const rig = await startRig({
      script(run) {
        run.start();
        run.status('WORKING', { cost: report(0.3) });
        run.status('COMPLETED', { cost: report(0.1) });
      },
    });
    await drain((await rig.client()).sendMessageStream(ask()));
    expect(await rig.usage()).toEqual({ spent: '0.3', held: '0' });
  });

  test("a cost in the caller's own message is never read, nor believed when it is echoed", async () => {
    const cost = report(0.000001);
    expect(await chargeOf({ script: completes() }, { metadata: { cost } })).toMatchObject({ USD: '0.012' });
    expect(await chargeOf({ script: completes(cost) }, { metadata: { cost } })).toMatchObject({
      USD: '0.012',
    });
  });

  test('floors raise a low report', async () => {
    const script = completes(report(0.001));
    expect(await chargeOf({ script, upstream: { floorAtEstimate: true } })).toMatchObject({
      USD: '0.012',
      estimated: true,
    });
    expect(await chargeOf({ script, upstream: { minPerTask: '0.05' } })).toMatchObject({
      USD: '0.05',
      source: 'declared',
    });
  });

  test('data counts as JSON, a text file as its text, and other files at a flat rate without being fetched', async () => {
    const rig = await startRig({ script: (run) => run.say(''), upstream: { tokensPerFile: 100 } });
    const parts = [
      { data: { a: 'bcde' } },
      { raw: btoa('123456'), mediaType: 'text/plain' },
      { raw: btoa('image'), mediaType: 'image/png' },
      { url: `${rig.specialist.url}/file` },
    ];
    await (await rig.client()).sendMessage(ask({ parts }));
    expect(await rig.usage()).toEqual({ spent: '0.206', held: '0' });
    expect(rig.specialist.requests.map(({ url }) => url)).toEqual(['/rpc']);
  });
});

describe.each(DIALECTS)('%s', (dialect) => {
  test('a direct message is charged', async () => {
    const rig = await startRig({ script: (run) => run.say('Yes.', report(0.25)) });
    const client = await rig.client(dialect);
    await client.sendMessage(ask());
    await drain(client.sendMessageStream(ask()));
    expect(await rig.usage()).toEqual({ spent: '0.5', held: '0' });
  });

  test('a task that nobody polls keeps its hold while it works, and is charged once however it is seen', async () => {
    const { wait, open } = gate();
    const rig = await startRig({ script: costs(0.4, wait) });
    const client = await rig.client(dialect);
    const { id } = await begin(client);
    await until(() => expect(rig.specialist.requests.length).toBeGreaterThan(2));
    expect(await rig.usage()).toEqual({ spent: '0', held: '0.002' });
    open();
    await until(async () => expect(await rig.usage()).toEqual({ spent: '0.4', held: '0' }));

    await client.getTask({ id, tenant: '' });
    await rig.post('/rpc', rpc('ListTasks', {}));
    await drain(client.resubscribeTask({ id, tenant: '' })).catch(() => {});
    await client.cancelTask({ id, tenant: '', metadata: {} }).catch(() => {});
    expect([await rig.usage(), (await rig.settled()).length]).toEqual([{ spent: '0.4', held: '0' }, 1]);
  });

  test('each message to a task pays the rise in its report, and one with a stale report pays for its text', async () => {
    const totals = [0.1, 0.25, undefined, 0.4];
    const rig = await startRig({
      async script(run) {
        run.start();
        await delay(run.number === 2 ? 150 : 2);
        const total = totals[run.number - 1];
        run.status(run.number === 4 ? 'COMPLETED' : 'INPUT_REQUIRED', {
          text: 'And then?',
          cost: total && report(total),
        });
      },
    });
    const client = await rig.client(dialect);
    const { id: taskId } = (await client.sendMessage(ask())) as Task;
    expect(await rig.usage()).toEqual({ spent: '0.1', held: '0' });
    // Its reply still shows the first question.
    await begin(client, { taskId });
    await until(async () => expect(await rig.usage()).toEqual({ spent: '0.25', held: '0' }));
    await drain(client.sendMessageStream(ask({ taskId })));
    expect(await rig.usage()).toEqual({ spent: '0.255', held: '0' });
    await client.sendMessage(ask({ taskId }));
    expect(await rig.usage()).toEqual({ spent: '0.4', held: '0' });

    await expect(client.sendMessage(ask({ taskId }))).rejects.toThrow('terminal');
    expect(await rig.usage()).toEqual({ spent: '0.4', held: '0' });
  });

  test('chunks, the snapshot that repeats them and the echoed input are counted once', async () => {
    const rig = await startRig({
      script(run) {
        run.start();
        if (run.number === 1) {
          run.artifact('draft', 'd'.repeat(300));
          run.artifact('draft', 'e'.repeat(30));
          for (const append of [false, true, true]) run.artifact('long', 'x'.repeat(10), append);
        } else {
          run.artifact('long', 'y'.repeat(9), true);
          run.artifact('draft', 'f'.repeat(30));
        }
        run.status(run.number === 1 ? 'INPUT_REQUIRED' : 'COMPLETED');
      },
    });
    const client = await rig.client(dialect);
    const [first] = await drain(client.sendMessageStream(ask()));
    expect(await rig.usage()).toEqual({ spent: '0.022', held: '0' });
    await client.sendMessage(ask({ taskId: (first!.payload!.value as Task).id }));
    expect(await rig.usage()).toEqual({ spent: '0.037', held: '0' });
  });
});

test.each(['SendMessage', 'SendStreamingMessage'])(
  'a caller that hangs up on %s is charged in full',
  async (method) => {
    const { wait, open } = gate();
    const rig = await startRig({ script: costs(0.4, wait) });
    const caller = new AbortController();
    const reply = rig
      .post('/rpc', rpc(method), { signal: caller.signal })
      .then((response) => response.text());
    await until(() => expect(rig.specialist.runs).toBe(1));
    caller.abort();
    await expect(reply).rejects.toThrow();
    await delay(50);
    open();
    await until(async () => expect(await rig.usage()).toEqual({ spent: '0.4', held: '0' }));
    expect(rig.specialist.requests).toHaveLength(1);
  },
);

test('a caller that never reads its stream does not stall the charge', async () => {
  const rig = await startRig({
    max: '100000',
    gateway: { limits: { slowReaderMs: 50 } },
    script(run) {
      run.start();
      for (let index = 0; index < 8; index++) run.artifact('big', 'x'.repeat(3_000_000), index > 0);
      run.status('COMPLETED');
    },
  });
  const headers = { 'content-type': 'application/json', 'a2a-version': '1.0' };
  const stalled = request(`${rig.gateway.url}/rest/message:stream`, { method: 'POST', headers }, (response) =>
    response.pause(),
  );
  stalled.on('error', () => {}).end(JSON.stringify(params()));
  await until(async () => expect(await rig.usage()).toEqual({ spent: '8000.002', held: '0' }));
  stalled.destroy();
});

test('events are relayed as they come', async () => {
  const { wait, open } = gate();
  const rig = await startRig({ script: costs(0.4, wait) });
  const events = (await rig.client()).sendMessageStream(ask());
  expect((await events.next()).value?.payload?.$case).toBe('task');
  open();
  expect(await drain(events)).toHaveLength(3);
});

test('a task that waits for authorization keeps its hold, and is charged when it resumes alone', async () => {
  const { wait, open } = gate();
  const rig = await startRig({
    async script(run) {
      run.start();
      run.status('AUTH_REQUIRED');
      await wait();
      run.status('COMPLETED', { cost: report(0.4) });
    },
  });
  const client = await rig.client();
  const request = ask();
  const task = (await client.sendMessage(request)) as Task;
  expect([task.status?.state, await rig.usage()]).toEqual([
    TaskState.TASK_STATE_AUTH_REQUIRED,
    { spent: '0', held: '0.002' },
  ]);
  expect(await client.sendMessage(request)).toMatchObject({ id: task.id });
  open();
  await until(async () => expect(await rig.usage()).toEqual({ spent: '0.4', held: '0' }));
});

test('one message joins a working task with a hold of its own, the next waits, and the task is charged once', async () => {
  const { wait, open } = gate();
  const rig = await startRig({
    script: (run) => (run.number === 1 ? costs(0.4, wait)(run) : (run.start(), wait())),
  });
  const client = await rig.client();
  const { id: taskId } = await begin(client);
  await begin(client, { taskId });
  const third = begin(client, { taskId }).catch((error) => error.message);
  await delay(100);
  expect([rig.specialist.runs, await rig.usage()]).toEqual([2, { spent: '0', held: '0.004' }]);
  open();
  expect(await third).toContain('terminal');
  await until(async () => expect(await rig.usage()).toEqual({ spent: '0.4', held: '0' }));
});

test("a task is polled under its tenant and its caller's credentials, which are never stored", async () => {
  const store = memoryStore();
  const { wait, open } = gate();
  const rig = await startRig({ store, script: costs(0.4, wait) });
  const body = params({}, { configuration: { returnImmediately: true } });
  await rig.post('/rest/acme/message:send?key=hush', body, { headers: { authorization: 'Bearer hush' } });
  await until(() => expect(rig.specialist.requests.length).toBeGreaterThan(1));
  expect(rig.specialist.requests[1]).toMatchObject({
    url: expect.stringMatching(/^\/rest\/acme\/tasks\/.+key=hush$/),
    headers: { authorization: 'Bearer hush' },
  });
  const stored = JSON.stringify(await drain(store.entries()));
  expect([stored.includes('a2a:job:'), /hush|Hello/.test(stored)]).toEqual([true, false]);
  open();
  await until(async () => expect(await rig.usage()).toEqual({ spent: '0.4', held: '0' }));
  await until(async () => expect((await drain(store.entries('a2a-jobs'))).flat()).toEqual([]));
});
