import { Agent, ModelBehaviorError, Runner, ToolCallError, Usage } from '@openai/agents';
import { functionCall, ScriptedModel, assistantMessage } from '@openai/agents/testing';
import { NoEffectError } from '@pawl/core';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { agentWith, call, CARD, Harness, play, runner } from './fixtures/harness.ts';
import { findRefusal, guardedTool, guardTools, toolContext } from './index.ts';

const R1 = { id: 'r1', amount: 5 };
const LOOP = { id: 'loop', type: 'loop', maxRefusals: 2 };
const fail = (error) => () => {
  throw error;
};

test('a tool is known to the policy by its name as written, though the SDK rewrites it', async () => {
  const h = new Harness();
  const read = await play(
    [guardedTool({ ...h.refund, name: 'stripe.refund' }, h.options)],
    [call(R1, 'stripe_refund')],
  );
  expect(read).toEqual(['refunded r1']);
  expect(h.events[0]).toMatchObject({ type: 'allow', tool: 'stripe.refund' });
});

test('the body gets its idempotency key and can report the real cost', async () => {
  const h = new Harness();
  const execute = () => {
    toolContext().charge({ USD: '3' });
    return toolContext().idempotencyKey;
  };
  expect(await play([guardedTool({ ...h.refund, execute }, h.options)], [call(R1)])).toEqual([
    expect.stringMatching(/^\S{16,}$/),
  ]);
  expect(await h.usage()).toEqual({ spent: '3', held: '0' });
});

test('arguments that fail the schema hold nothing, and leave the key free', async () => {
  const h = new Harness();
  const read = await play([guardedTool(h.refund, h.options)], [call({ id: 'r1', amount: '5' })], [call(R1)]);
  expect(read[1]).toBe('refunded r1');
  expect(await h.usage()).toEqual({ spent: '5', held: '0' });
});

test('a guardrail that rejects the input costs nothing', async () => {
  const h = new Harness();
  const run = async () => ({ behavior: { type: 'rejectContent', message: 'No.' } });
  const read = await play(
    [guardedTool({ ...h.refund, inputGuardrails: [{ name: 'own', run }] }, h.options)],
    [call(R1)],
  );
  expect(read).toEqual(['No.']);
  expect(await h.usage()).toEqual({ spent: '0', held: '0' });
});

test("a replay keeps its type, and passes through the tool's own output guardrails", async () => {
  const h = new Harness();
  const seen = [];
  const run = async ({ output }) => (
    seen.push(output),
    { behavior: { type: 'rejectContent', message: 'hidden' } }
  );
  const refund = { ...h.refund, execute: () => ({ receipt: 7 }), outputGuardrails: [{ name: 'own', run }] };
  expect(await play([guardedTool(refund, h.options)], [call(R1)], [call(R1)])).toEqual(['hidden', 'hidden']);
  expect(seen).toEqual([{ receipt: 7 }, { receipt: 7 }]);
  expect(await h.usage()).toEqual({ spent: '5', held: '0' });
});

test('an error that errorFunction turns into text is no success, and its personal data is hidden', async () => {
  const h = new Harness([
    { id: 'codes', type: 'flow', patterns: { code: 'ZX-\\d+' }, in: 'result', action: 'redact' },
  ]);
  const execute = fail(new Error(`${CARD} failed with ZX-99`));
  const refund = { ...h.refund, execute, errorFunction: (_, error) => `Sorry: ${error.message}` };
  const read = await play([guardedTool(refund, h.options)], [call(R1)], [call(R1)]);
  expect(read).toEqual([
    expect.stringMatching(/^Sorry: .* failed with/),
    expect.stringContaining('outcome_unknown'),
  ]);
  expect(read[0]).not.toMatch(/4242|ZX-99/);
});

test("with errorFunction: null the tool's own error fails the run, and a denial does not", async () => {
  const h = new Harness();
  const error = new Error('socket hang up');
  const tools = [guardedTool({ ...h.refund, execute: fail(error), errorFunction: null }, h.options)];
  await expect(play(tools, [call(R1)])).rejects.toMatchObject({ error });
  expect(await play(tools, [call(R1)])).toEqual([expect.stringContaining('outcome_unknown')]);
});

test('a NoEffectError releases the hold', async () => {
  const h = new Harness();
  await play([guardedTool({ ...h.refund, execute: fail(new NoEffectError()) }, h.options)], [call(R1)]);
  expect(await h.usage()).toEqual({ spent: '0', held: '0' });
});

test("after the SDK's timeout a retry does not run, and the late result is charged", async () => {
  const h = new Harness();
  const provider = Promise.withResolvers();
  const execute = (args) => (h.runs.push(args), provider.promise);
  const tools = [guardedTool({ ...h.refund, execute, timeoutMs: 200 }, h.options)];
  expect(await play(tools, [call(R1)], [call(R1)])).toEqual([
    expect.stringContaining('timed out'),
    expect.stringContaining('in_flight'),
  ]);
  provider.resolve('late');
  await expect.poll(() => h.usage()).toEqual({ spent: '5', held: '0' });
  expect(await play(tools, [call(R1)])).toEqual(['late']);
  expect(h.runs).toHaveLength(1);
});

test("the policy's timeout aborts the signal in the SDK's details", async () => {
  const policy = { version: 1, tools: { refund: { effect: 'read', timeout: '20ms' } }, rules: [] };
  const h = new Harness([], { policy });
  let signal;
  const execute = (_args, _context, details) => ((signal = details.signal), new Promise(() => {}));
  await play([guardedTool({ ...h.refund, execute }, h.options)], [call(R1)]);
  expect(signal.aborted).toBe(true);
});

test('a call that finishes after its sibling has failed the run is charged', async () => {
  const h = new Harness();
  const started = Promise.withResolvers();
  const execute = (_args, _context, { signal }) =>
    new Promise((resolve) => {
      signal.addEventListener('abort', () => resolve('paid'));
      started.resolve();
    });
  const lookup = {
    ...h.refund,
    name: 'lookup',
    errorFunction: null,
    execute: () => started.promise.then(fail(new Error('fatal'))),
  };
  const tools = [guardedTool({ ...h.refund, execute }, h.options), guardedTool(lookup, h.options)];
  await expect(play(tools, [call(R1), call(R1, 'lookup')])).rejects.toThrow('fatal');
  expect(await h.usage()).toEqual({ spent: '5', held: '0' });
});

test('a tool with an outputSchema needs onRefused, which fits the refusal to it', async () => {
  const h = new Harness();
  const refund = {
    ...h.refund,
    outputSchema: z.object({ status: z.string() }),
    execute: () => ({ status: 'paid' }),
  };
  expect(() => guardedTool(refund, h.options)).toThrow(/onRefused/);
  const tools = [
    guardedTool(refund, { ...h.options, onRefused: ({ decision }) => ({ status: decision.code }) }),
  ];
  const read = await play(tools, [call(R1), call({ id: 'r2', amount: 99 })]);
  expect(read).toEqual(['{"status":"paid"}', '{"status":"limit_exceeded"}']);
});

test('an output that fails its schema after the effect is charged, and not run again', async () => {
  const h = new Harness();
  const refund = { ...h.refund, outputSchema: z.object({ status: z.string() }) };
  const tools = [guardedTool(refund, { ...h.options, onRefused: ({ text }) => ({ status: text }) })];
  for (let tries = 0; tries < 2; tries++)
    await expect(play(tools, [call(R1)])).rejects.toThrow(/Invalid output/);
  expect(h.runs).toHaveLength(1);
  expect(await h.usage()).toEqual({ spent: '5', held: '0' });
});

test("a halt gets past the tool's own errorFunction, and findRefusal finds it in the SDK's wrapper", async () => {
  const h = new Harness([LOOP]);
  const turns = Array.from({ length: 9 }, () => [call({ id: 'r1', amount: 99 })]);
  const { agent, model } = agentWith(
    [guardedTool({ ...h.refund, errorFunction: () => 'Try again.' }, h.options)],
    ...turns,
  );
  const error = await runner.run(agent, 'Help.').catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ToolCallError);
  expect(findRefusal(error).decision).toMatchObject({ code: 'loop_detected', halt: true });
  expect(model.requests).toBe(3);
});

test.each([undefined, z.object({ order: z.string() })])(
  'a halt inside an agent used as a tool ends its parent',
  async (parameters) => {
    const h = new Harness([LOOP]);
    const inner = agentWith(
      [guardedTool(h.refund, h.options)],
      ...Array.from({ length: 9 }, () => [call({ id: 'r1', amount: 99 })]),
    );
    const tools = guardTools([inner.agent.asTool({ toolName: 'billing', parameters })], {
      ...h.options,
      unguarded: ['billing'],
    });
    const { agent, model } = agentWith(tools, [
      call(parameters ? { order: 'o1' } : { input: 'Refund.' }, 'billing'),
    ]);
    const error = await runner.run(agent, 'Help.').catch((thrown) => thrown);
    expect(findRefusal(error)?.decision.code).toBe('loop_detected');
    expect(model.requests).toBe(1);
  },
);

test("a handoff's target is guarded under the run's scope", async () => {
  const h = new Harness();
  const refund = guardedTool(h.refund, { guard: h.guard, scope: ({ context }) => context });
  const billing = agentWith([refund], [call(R1)]).agent;
  const triage = agentWith([], [call({}, 'transfer_to_support')]).agent.clone({
    name: 'triage',
    handoffs: [billing],
  });
  await runner.run(triage, 'Help.', { context: { tenant: 'globex' } });
  expect(h.events[0]).toMatchObject({ type: 'allow', scope: { tenant: 'globex' } });
});

test.each([false, true])(
  'refusals count once for each response, also if its calls run one by one (streamed: %s)',
  async (stream) => {
    const h = new Harness([LOOP]);
    const burst = (turn) => Array.from({ length: 6 }, (_, id) => call({ id: `r${turn}${id}`, amount: 99 }));
    const model = new ScriptedModel(
      [0, 1, 2, 3].map((turn) => ({ output: burst(turn), usage: new Usage({ requests: 1 }) })),
    );
    const agent = new Agent({ name: 'support', model, tools: [guardedTool(h.refund, h.options)] });
    const error = await runner
      .run(agent, 'Help.', { stream, toolExecution: { maxFunctionToolConcurrency: 1 } })
      .then((result) => Array.fromAsync(result))
      .catch((thrown) => thrown);
    expect(findRefusal(error).decision.code).toBe('loop_detected');
    expect(model.calls).toHaveLength(3);
  },
);

test('the refusals of a model that reports no usage count too, and parallel ones once', async () => {
  const h = new Harness([LOOP]);
  const burst = (turn) => Array.from({ length: 10 }, (_, id) => call({ id: `r${turn}${id}`, amount: 99 }));
  const { agent, model } = agentWith([guardedTool(h.refund, h.options)], ...[0, 1, 2, 3].map(burst));
  const error = await runner.run(agent, 'Help.').catch((thrown) => thrown);
  expect([findRefusal(error).decision.code, model.requests]).toEqual(['loop_detected', 3]);
});

test("an agent that a tool invokes keeps the runner's settings", async () => {
  const h = new Harness();
  const inner = new ScriptedModel([[assistantMessage('Looked.')]]);
  const helper = new Agent({ name: 'helper', model: inner }).asTool({});
  const execute = (_, context, details) => helper.invoke(context, '{"input":"Look."}', details);
  const { agent } = agentWith([guardedTool({ ...h.refund, execute }, h.options)], [call(R1)]);
  await new Runner({ tracingDisabled: true, modelSettings: { temperature: 0.25 } }).run(agent, 'Help.');
  expect(inner.calls[0].request.modelSettings.temperature).toBe(0.25);
});

test('a streamed run is guarded too', async () => {
  const h = new Harness();
  const model = new ScriptedModel([[call(R1), call({ id: 'r2', amount: 99 })], [assistantMessage('Done.')]]);
  const result = await runner.run(
    new Agent({ name: 'support', model, tools: [guardedTool(h.refund, h.options)] }),
    'Help.',
    { stream: true },
  );
  await Array.fromAsync(result);
  expect(result.finalOutput).toBe('Done.');
  expect(h.runs).toEqual([R1]);
});

test.each([
  ['is empty', ['']],
  ['repeats with other arguments', ['call_0', 'call_0']],
])('a call whose id %s fails in the SDK, and holds nothing', async (_, ids) => {
  const h = new Harness();
  const turns = ids.map((callId, index) => [
    functionCall('refund', { id: `r${index}`, amount: 5 }, { callId }),
  ]);
  await expect(play([guardedTool(h.refund, h.options)], ...turns)).rejects.toThrow(ModelBehaviorError);
  expect(h.runs).toHaveLength(ids.length - 1);
  expect((await h.usage()).held).toBe('0');
});

test('a missing guard or a finished tool is refused with the fix', () => {
  const h = new Harness();
  expect(() => guardedTool(h.refund, { scope: {} })).toThrow(/createGuard/);
  expect(() => guardedTool(guardedTool(h.refund, h.options), h.options)).toThrow(/no finished tool/);
});
