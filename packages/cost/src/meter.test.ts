import { createAdmin, createGuard, memoryStore } from '@pawl/core';
import { RefusedError } from '@pawl/core/adapter';
import { expect, test, vi } from 'vitest';
import { createModelMeter } from './index.ts';

/** A cent a token, so the 30 bytes of input and the bound of 90 hold one dollar. */
const price = { input: 10_000, output: 10_000 };
const REQUEST = { input: 'x'.repeat(30) };
const USAGE = { inputTokens: 10, outputTokens: 15 };
const NOTHING = { spent: '0', held: '0' };
const same = (reply) => reply;

function setUp({
  rules = [],
  tool = { effect: 'read' },
  max = '100',
  sink = () => {},
  hooks,
  ...options
} = {}) {
  const policy = {
    version: 1,
    tools: { model: tool },
    rules: [{ id: 'budget', type: 'limit', meter: 'USD', max }, ...rules],
  };
  const store = memoryStore();
  const events = [];
  const guard = createGuard({ store, policy, hooks, sinks: [(event) => events.push(event), sink] });
  const admin = createAdmin({ store, policy });
  const meter = createModelMeter({
    guard,
    scope: { job: 'j1' },
    model: 'acme:large',
    price,
    maxOutputTokens: 90,
    ...options,
  });
  const usage = async () => {
    const { spent, held } = await admin.usage('budget', {});
    return { spent, held };
  };
  const settled = () => events.findLast(({ type }) => type === 'settle');
  return {
    meter,
    admin,
    events,
    usage,
    settled,
    reply: (value, request = REQUEST) => meter.generate(request, async () => value, same),
  };
}

async function* chunks(...values) {
  for (const value of values) {
    if (value instanceof Error) throw value;
    yield value;
  }
}

test('the input and the bound are held, and the reported usage is charged', async () => {
  const { meter, usage, settled } = setUp();
  const call = await meter.begin(REQUEST);
  expect([call.maxOutputTokens, await usage()]).toEqual([90, { spent: '0', held: '1' }]);
  call.observe({ usage: USAGE });
  await call.finish();
  await call.cancel();
  expect(await usage()).toEqual({ spent: '0.25', held: '0' });
  expect(settled()).toMatchObject({
    id: call.id,
    resource: 'acme:large',
    cost: { USD: '0.25', TOKENS: '25' },
    basis: { source: 'self_reported', estimated: false, priceVersion: expect.stringContaining('override') },
  });
});

test('requests with no bound of their own do not starve each other', async () => {
  const { meter, usage } = setUp();
  const calls = await Promise.all(Array.from({ length: 20 }, () => meter.begin(REQUEST)));
  expect(await usage()).toEqual({ spent: '0', held: '20' });
  await Promise.all(calls.map((call) => call.finish()));
});

test('a refusal that only holds cause says so, and a retry passes', async () => {
  const { meter, reply } = setUp({ max: '1.5' });
  const first = await meter.begin(REQUEST);
  await expect(reply({})).rejects.toMatchObject({
    decision: { code: 'limit_exceeded', heldOnly: true, retryAfterMs: expect.any(Number) },
  });
  await first.finish();
  await expect(reply({ usage: USAGE })).resolves.toEqual({ usage: USAGE });
});

test('usage past the hold is recorded, and flagged', async () => {
  const { reply, usage, settled } = setUp();
  await reply({ usage: { inputTokens: 250, outputTokens: 50 } });
  expect([await usage(), settled().overrun]).toEqual([{ spent: '3', held: '0' }, true]);
});

test('a limit on tokens refuses before anything is sent', async () => {
  const { meter } = setUp({ rules: [{ id: 'tokens', type: 'limit', meter: 'tokens', max: 99 }] });
  const send = vi.fn();
  await expect(meter.generate(REQUEST, send, same)).rejects.toMatchObject({ decision: { rule: 'tokens' } });
  await expect(meter.stream(REQUEST, send, same).next()).rejects.toThrow(RefusedError);
  expect(send).not.toHaveBeenCalled();
});

test.each([undefined, { inputTokens: 0, outputTokens: 0 }, { inputTokens: 10, outputTokens: 0 }])(
  'with usage %j the text is counted, as an estimate',
  async (usage) => {
    const { meter, settled } = setUp();
    await Array.fromAsync(
      meter.stream(REQUEST, () => chunks({ output: 'abc' }, { output: 'def', usage }), same),
    );
    expect(settled()).toMatchObject({
      outcome: 'done',
      cost: { USD: '0.12' },
      basis: { source: 'generic_fallback', estimated: true },
    });
  },
);

test('a stream that its reader leaves is charged its input and its output so far, as an estimate, which can be corrected', async () => {
  const { meter, admin, usage, settled } = setUp();
  let read = 0;
  for await (const _ of meter.stream(REQUEST, () => chunks(...Array(9).fill({ output: 'abc' })), same))
    if (++read === 3) break;
  expect([await usage(), settled().basis.estimated]).toEqual([{ spent: '0.13', held: '0' }, true]);
  await admin.correct(settled().id, { cost: { USD: '0.2' }, by: 'ops' });
  expect(await usage()).toEqual({ spent: '0.2', held: '0' });
});

test('an abort settles a stream that no one reads any more', async () => {
  const { meter, usage } = setUp();
  const controller = new AbortController();
  await meter
    .stream({ ...REQUEST, signal: controller.signal }, () => chunks({ output: 'abc' }, {}), same)
    .next();
  controller.abort();
  await expect.poll(usage).toEqual({ spent: '0.11', held: '0' });
});

test('a reader that leaves after the usage came is charged the usage', async () => {
  const { meter, usage } = setUp();
  for await (const _ of meter.stream(REQUEST, () => chunks({ usage: USAGE }, {}), same)) break;
  expect(await usage()).toEqual({ spent: '0.25', held: '0' });
});

test.each(['before the call', 'while it is admitted'])('an abort %s costs nothing', async (when) => {
  const controller = new AbortController();
  const abort = () => controller.abort(new Error('left'));
  const { meter, usage } = setUp({ sink: abort });
  if (when === 'before the call') abort();
  const send = vi.fn();
  await expect(meter.generate({ ...REQUEST, signal: controller.signal }, send, same)).rejects.toThrow('left');
  expect([send.mock.calls, await usage()]).toEqual([[], NOTHING]);
});

test.each([
  [{ status: 429 }, '0'],
  [{ statusCode: 400 }, '0'],
  [{ statusCode: 500 }, '0'],
  [{ status: 529 }, '0'],
  [{ $metadata: { httpStatusCode: 429 } }, '0'],
  [{ error: { type: 'error', error: { type: 'overloaded_error' } } }, '0'],
  [{ cause: { cause: { code: 'ECONNREFUSED' } } }, '0'],
  [{ status: 408 }, '0.1'],
  [{ status: 504 }, '0.1'],
  [{ statusCode: 200, cause: { status: 400 } }, '0.1'],
  [{ code: 'ECONNRESET' }, '0.1'],
])('the error %j is rethrown, costs %s and leaves nothing open', async (fields, spent) => {
  const { meter, admin, usage } = setUp();
  const error = Object.assign(new Error('failed'), fields);
  await expect(meter.generate(REQUEST, () => Promise.reject(error), same)).rejects.toBe(error);
  expect([await usage(), await admin.unknown()]).toEqual([{ spent, held: '0' }, []]);
});

test('no error proves a stream free once output has come', async () => {
  const { meter, settled } = setUp();
  const error = Object.assign(new Error('failed'), { status: 429 });
  await expect(
    Array.fromAsync(meter.stream(REQUEST, () => chunks({ output: 'abc' }, error), same)),
  ).rejects.toBe(error);
  expect(settled()).toMatchObject({
    outcome: 'done',
    cost: { USD: '0.11' },
    basis: { source: 'generic_fallback', estimated: true },
  });
});

test.each([
  ['acme:large', undefined, '0.11'],
  ['acme:large', { reasoning_effort: 'high' }, '1'],
  ['acme:large', { anthropic: { thinking: { type: 'enabled' } } }, '1'],
  ['acme:o3', undefined, '1'],
  ['acme:gpt-5', { reasoning: { effort: 'none' } }, '0.11'],
  ['acme:gemini-2.5-flash', undefined, '1'],
  ['acme:gemini-2.5-flash', { thinkingConfig: { thinkingBudget: 0 } }, '0.11'],
  ['acme:deepseek-reasoner', { thinking: { type: 'enabled' } }, '0.11'],
])(
  '%s with %j, stopped early, is charged its bound only if it may have reasoned unseen',
  async (model, settings, spent) => {
    const { meter, usage } = setUp({ model });
    const call = await meter.begin({ ...REQUEST, settings });
    call.observe({ output: 'abc' });
    await call.cancel();
    expect(await usage()).toEqual({ spent, held: '0' });
  },
);

test("a stream that began to reason is charged its bound, and a gateway's timeout only its input", async () => {
  const { meter, settled } = setUp();
  const call = await meter.begin(REQUEST);
  call.observe({ raw: { type: 'response.output_item.added', item: { type: 'reasoning' } } });
  await call.fail({ status: 500 });
  expect(settled().cost.USD).toBe('1');
  await (await meter.begin({ ...REQUEST, settings: { reasoning_effort: 'high' } })).fail({ status: 504 });
  expect(settled().cost.USD).toBe('0.1');
});

test("Gemini's running count has its thoughts, so a stream that is cut is charged that", async () => {
  const { meter, settled } = setUp({ model: 'google:gemini-2.5-pro' });
  const call = await meter.begin(REQUEST);
  const usageMetadata = { promptTokenCount: 7, candidatesTokenCount: 2, thoughtsTokenCount: 20 };
  call.observe({ raw: { candidates: [{}], usageMetadata }, output: 'abcdef' });
  await call.finish();
  expect(settled()).toMatchObject({ cost: { USD: '0.29' }, basis: { estimated: true } });
});

test("an estimate from bytes follows the model's own recent counts, within limits, and the hold does not", async () => {
  const request = { input: 'x'.repeat(3000) };
  for (const [reported, estimated] of [
    [750, 750],
    [1, 500],
    [90_000, 2000],
  ]) {
    const { meter, reply, settled } = setUp({ max: 'unlimited' });
    await reply({ usage: { inputTokens: reported, outputTokens: 1 } }, request);
    await (await meter.begin(request)).cancel();
    expect([settled().cost.TOKENS, settled().previous.TOKENS]).toEqual([`${estimated}`, '1090']);
  }
});

test('reasoning that only the provider’s events show is in the estimate', async () => {
  const { meter, settled } = setUp();
  const call = await meter.begin(REQUEST);
  call.observe({ raw: { choices: [{ delta: { reasoning_content: 'x'.repeat(57) } }] } });
  call.observe({ raw: { choices: [{ delta: { content: 'abc' } }] }, output: 'abc' });
  await call.cancel();
  expect(settled().basis.tokens).toEqual({ input: 10, output: 20 });
});

test('unseen reasoning fills the bound until ten calls have shown what is usual', async () => {
  const { meter, reply, settled } = setUp({ model: 'acme:o3' });
  const usage = { input_tokens: 10, output_tokens: 35, output_tokens_details: { reasoning_tokens: 30 } };
  const outputs = [];
  for (const calls of [9, 1]) {
    for (let made = 0; made < calls; made++) await reply({ usage });
    const call = await meter.begin(REQUEST);
    call.observe({ output: 'abc' });
    await call.cancel();
    outputs.push(settled().basis.tokens.output);
  }
  expect(outputs).toEqual([90, 31]);
});

test("the guard's noEffect hook can release more errors", async () => {
  const { meter, usage } = setUp({ hooks: { model: { noEffect: (error) => error.status === 504 } } });
  await expect(meter.generate(REQUEST, () => Promise.reject({ status: 504 }), same)).rejects.toEqual({
    status: 504,
  });
  expect(await usage()).toEqual(NOTHING);
});

test.each([529, 504])('failures with status %i count in a breaker', async (status) => {
  const { meter, reply } = setUp({ rules: [{ id: 'down', type: 'breaker', failures: 2, coolDown: '1m' }] });
  for (let failed = 0; failed < 2; failed++) await (await meter.begin(REQUEST)).fail({ status });
  await expect(reply({})).rejects.toMatchObject({ decision: { rule: 'down' } });
});

test("the policy's timeout aborts the request, which then ends with an estimate", async () => {
  const { meter, admin, usage } = setUp({ tool: { effect: 'read', timeout: '20ms' } });
  await meter.begin(REQUEST);
  await expect.poll(usage).toEqual({ spent: '0.1', held: '0' });
  expect(await admin.unknown()).toEqual([]);
});

test('an unknown model is refused and audited, and one that is priced at zero runs', async () => {
  const { reply, events } = setUp({ price: undefined });
  await expect(reply({})).rejects.toThrow(/acme:large.*price: \{ input, output \}/);
  expect(events).toMatchObject([{ type: 'deny', code: 'invalid_cost' }]);
  const free = setUp({ price: { input: 0, output: 0 } });
  await free.reply({ usage: USAGE });
  expect(free.settled().cost).toEqual({ USD: '0', TOKENS: '25' });
});

test('a missing scope is refused', async () => {
  await expect(setUp({ scope: () => undefined }).reply({})).rejects.toMatchObject({
    decision: { code: 'missing_scope' },
  });
});

test('a policy that would replay a model call is an error that names the fix', async () => {
  const { reply } = setUp({ tool: { effect: 'pay', key: 'args' } });
  await reply({});
  await expect(reply({})).rejects.toThrow(/effect: read/);
});

test.each([undefined, 0, -1, 1.5, Infinity, '100'])('%s is no output bound', (maxOutputTokens) => {
  expect(() => setUp({ maxOutputTokens })).toThrow(/maxOutputTokens/);
});

test('attachments are held at a flat count, and long text in full', async () => {
  const heldTokens = async (input) => {
    const { reply, events } = setUp({ max: 'unlimited' });
    await reply({}, { input });
    return Number(events[0].cost.TOKENS);
  };
  const base64 = 'QUJD'.repeat(100_000);
  for (const part of [
    { type: 'file', data: new Uint8Array(400_000) },
    { type: 'file', data: base64 },
    { type: 'image_url', image_url: { url: `data:image/png;base64,${base64}` } },
  ])
    expect(await heldTokens([part])).toSatisfy((tokens) => tokens > 2090 && tokens < 2120);
  expect(await heldTokens([{ type: 'text', text: base64 }])).toBeGreaterThan(133_000);
});

test('a cyclic prompt is counted, and one that is nested too deep is refused', async () => {
  const { reply, events } = setUp();
  const cyclic = { text: 'a secret' };
  cyclic.self = cyclic;
  await reply({ output: 'a secret' }, { input: cyclic });
  expect(JSON.stringify(events)).not.toContain('secret');
  await expect(reply({}, { input: JSON.parse('['.repeat(200) + ']'.repeat(200)) })).rejects.toThrow(/nested/);
});

test('a policy that is all in shadow mode runs a model that has no price, and notes that', async () => {
  const rules = [{ id: 'budget', type: 'limit', meter: 'USD', max: 1, mode: 'shadow' }];
  const policy = { version: 1, tools: { model: { effect: 'read' } }, rules };
  const events = [];
  const guard = createGuard({ store: memoryStore(), policy, sinks: [(event) => events.push(event)] });
  const meter = createModelMeter({ guard, scope: {}, model: 'acme:large', maxOutputTokens: 90 });
  expect(await meter.generate(REQUEST, async () => ({ text: 'hi' }), same)).toEqual({ text: 'hi' });
  expect(events.slice(-2)).toMatchObject([{ shadow: [{ code: 'invalid_cost' }] }, { outcome: 'done' }]);
});
