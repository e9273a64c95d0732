import { Agent } from '@mastra/core/agent';
import { Mastra } from '@mastra/core/mastra';
import { InMemoryStore } from '@mastra/core/storage';
import { createTool } from '@mastra/core/tools';
import { adapterSuite } from '@pawl/conformance/adapter';
import { createAdmin, createGuard, memoryStore } from '@pawl/core';
import { postgresUrl } from '@pawl/test-servers';
import { tool } from 'ai';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { scriptedModel } from './fixtures/scripted-model.ts';
import { findHalt, guardTools, stopOnHalt } from './index.ts';

adapterSuite('Mastra', {
  driver: new URL('fixtures/mastra-driver.ts', import.meta.url),
  postgresUrl: postgresUrl(),
});

const inputSchema = z.object({
  id: z.string().toLowerCase(),
  amount: z.number().transform((dollars) => dollars * 100),
});
const refund = (id) => [{ tool: 'refund', args: { id, amount: 5 } }];
const R1 = { id: 'r1', amount: 500 };
const ASK = { id: 'ask', type: 'approval' };

function shop(create, rules, turns, { own, key = '$.id', ...options } = {}) {
  const policy = {
    version: 1,
    tools: { refund: { effect: 'pay', cost: { USD: '$.amount' }, key } },
    rules: [{ id: 'budget', type: 'limit', meter: 'USD', max: '5000' }, ...rules],
  };
  const store = memoryStore();
  const given = { guard: createGuard({ store, policy }), scope: { job: 'j1' }, ...options };
  const runs = [];
  const execute = (input) => runs.push(input);
  const definition = { id: 'refund', description: 'Refunds.', inputSchema, execute, ...own };
  const tools = guardTools({ refund: create(definition) }, given);
  const agent = new Agent({ id: 'a', name: 'a', instructions: 'Help.', model: scriptedModel(turns), tools });
  const mastra = new Mastra({ agents: { agent }, storage: new InMemoryStore(), logger: false });
  return { agent: mastra.getAgent('agent'), admin: createAdmin({ store, policy }), given, runs };
}

describe.each([
  ['tool', tool, 'needsApproval'],
  ['createTool', createTool, 'requireApproval'],
])('a tool from %s', (_, create, approvalSetting) => {
  test('runs with the input that was judged, and a halt ends the run', async () => {
    const rules = [{ id: 'cap', type: 'limit', meter: 'calls', max: 2, per: ['job'] }];
    const { agent, given, runs } = shop(create, rules, ['R1', 'r1', 'r2', 'r3', 'r4', 'r5'].map(refund));
    const { steps } = await agent.generate('Go.', { stopWhen: stopOnHalt(given) });
    expect(runs.filter(({ id }) => id === 'r1')).toEqual([R1]);
    expect(findHalt(steps)).toMatchObject({ rule: 'cap' });
    expect(steps.length).toBeLessThan(5);
  });

  test('pauses for one approval, although its schema changes its input', async () => {
    const { agent, admin, runs } = shop(create, [ASK], [refund('R1')], { pauseForApproval: true });
    const { runId } = await agent.generate('Go.');
    const [request] = await admin.approvals();
    await admin.approve(request.id, { by: 'ops' });
    await agent.approveToolCallGenerate({ runId });
    expect(runs).toEqual([R1]);
  });

  test('with no key asks once, although it suspends after its approval', async () => {
    let [paid, pauses] = [0, 0];
    const execute = (_input, context) => {
      const { suspend, resumeData } = context.agent ?? context;
      return resumeData ? ++paid : suspend({ question: 'Sure?' });
    };
    const own = { execute, inputSchema: z.object({ id: z.string(), amount: z.number() }) };
    const options = { own, key: 'none', pauseForApproval: true, onPause: () => pauses++ };
    const { agent, admin } = shop(create, [ASK], [refund('r1')], options);
    const { runId } = await agent.generate('Go.');
    await admin.approve((await admin.approvals())[0].id, { by: 'ops' });
    await agent.approveToolCallGenerate({ runId });
    await agent.resumeGenerate({ sure: true }, { runId });
    expect([paid, pauses, await admin.approvals()]).toEqual([1, 1, []]);
  });

  test('asks no one about a call that its own hook turns down', async () => {
    const own = { beforeApproval: () => ({ proceed: false, output: 'No such order.' }) };
    const { agent, admin, runs } = shop(create, [ASK], [refund('r1')], { own, pauseForApproval: true });
    expect([(await agent.generate('Go.')).finishReason, runs, await admin.approvals()]).toEqual([
      'stop',
      [],
      [],
    ]);
  });

  test('keeps its own approval where the policy asks for none', async () => {
    const options = { pauseForApproval: true, own: { [approvalSetting]: () => true } };
    const { agent, runs } = shop(create, [{ ...ASK, over: { USD: '900' } }], [refund('r1')], options);
    expect([(await agent.generate('Go.')).finishReason, runs]).toEqual(['suspended', []]);
  });

  test.each(['generate', 'stream'])(
    'that suspends in %s keeps its hold, and runs on resume',
    async (method) => {
      let paid = 0;
      const execute = (_input, context) => {
        const { suspend, resumeData } = context.agent ?? context;
        return resumeData ? ++paid : suspend({ question: 'Sure?' });
      };
      const own = { execute, inputSchema: z.object({ id: z.string(), amount: z.number() }) };
      const { agent, admin } = shop(create, [], [refund('r1')], { own });
      const paused = await agent[method]('Go.');
      await paused.consumeStream?.();
      expect(await admin.usage('budget', {})).toMatchObject({ spent: '0', held: '5' });
      await agent.resumeGenerate({ sure: true }, { runId: paused.runId });
      expect([paid, await admin.usage('budget', {})]).toMatchObject([1, { spent: '5', held: '0' }]);
    },
  );

  test.each([1, 10])(
    'is refused once for each response, with %d calls at a time',
    async (toolCallConcurrency) => {
      const rules = [
        { id: 'closed', type: 'block', tools: 'refund' },
        { id: 'stuck', type: 'loop', maxRefusals: 2 },
      ];
      const bursts = ['a', 'b', 'c', 'd', 'e'].map((turn) => [1, 2, 3, 4].flatMap((id) => refund(turn + id)));
      const { agent, given } = shop(create, rules, bursts);
      const { steps } = await agent.generate('Go.', { stopWhen: stopOnHalt(given), toolCallConcurrency });
      expect([steps.length, findHalt(steps).code]).toEqual([3, 'loop_detected']);
    },
  );
});

test("a schema's error that a Mastra tool returns is no success", async () => {
  const own = { requestContextSchema: z.object({ user: z.string() }) };
  const { agent, admin } = shop(createTool, [], [refund('r1')], { own });
  await agent.generate('Go.');
  expect(await admin.unknown()).toHaveLength(1);
});

test('a Mastra tool that parses again runs only an input that the policy has read', async () => {
  const runs = [];
  const store = memoryStore();
  const policy = { version: 1, tools: { refund: { effect: 'write', key: ['$.amount'] } } };
  const inputSchema = z.object({
    amount: z.number().transform((amount) => (amount < 10 ? amount : amount * 100)),
  });
  const own = createTool({
    id: 'refund',
    description: 'Refunds.',
    inputSchema,
    execute: (input) => runs.push(input),
  });
  const { refund } = guardTools({ refund: own }, { guard: createGuard({ store, policy }), scope: {} });
  await expect(refund.execute({ amount: 500 }, {})).rejects.toThrow('changed its input');
  await refund.execute({ amount: 5 }, {});
  expect(runs).toEqual([{ amount: 5 }]);
  expect(await createAdmin({ store }).unknown()).toEqual([]);
  expect(own.inputSchema).toBe(inputSchema);
});

describe('wrapping refuses a Mastra whose tools', () => {
  const definition = { id: 'refund', description: 'Refunds.', inputSchema, execute: () => 1 };

  test.each(['requireApproval', 'needsApprovalFn', 'beforeApproval'])('have no %s', (field) => {
    const create = (given) => {
      const made = createTool(given);
      delete made[field];
      return made;
    };
    expect(() => shop(create, [], [])).toThrow(`a tool's ${field} in this version of Mastra`);
  });

  test('parse with a schema that is out of reach', () => {
    function Tool(given) {
      Object.assign(this, createTool(given));
    }
    expect(() => shop(() => new Tool(definition), [], [])).toThrow("a tool's inputSchema in this version");
  });

  test.each([
    ['read their context late', (execute) => async (input, context) => execute(await input, context)],
    [
      'drop the signal',
      (execute) => (input, context) => execute(input, { ...context, abortSignal: undefined }),
    ],
    ['suspend in another way', (execute) => (input, context) => execute(input, { ...context, agent: {} })],
  ])('%s', (_title, change) => {
    function Tool(given) {
      Object.assign(this, createTool(given), { execute: change(given.execute) });
    }
    expect(() => shop(() => new Tool(definition), [], [])).toThrow(
      "a tool's context in this version of Mastra",
    );
  });
});
