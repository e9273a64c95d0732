import { tool } from '@langchain/core/tools';
import { Command, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ChatOpenAI } from '@langchain/openai';
import { createAdmin, createGuard, memoryStore } from '@pawl/core';
import { createAgent, modelRetryMiddleware } from 'langchain';
import { expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { startProvider } from './fixtures/provider.ts';
import { ScriptedModel, turns } from './fixtures/scripted-model.ts';
import { findRefusal, guardTools } from './index.ts';
import { meterModel } from './model.ts';

const policy = `version: 1
tools: { model: { effect: read }, research: { effect: read }, send: { effect: write, key: none } }
rules: [{ id: soft, type: limit, meter: USD, max: "0.001", action: challenge }]`;
const THREAD = { configurable: { thread_id: 't1' } };
const HI = { messages: ['Hi'] };

async function setup(options = {}) {
  const provider = await startProvider();
  onTestFinished(() => provider.close());
  const store = memoryStore();
  const [guard, admin] = [createGuard({ store, policy }), createAdmin({ store, policy })];
  const chat = new ChatOpenAI({ model: 'gpt-4o', apiKey: 'none', configuration: { baseURL: provider.url } });
  const model = meterModel(chat, { guard, scope: {}, maxOutputTokens: 500, ...options });
  const topUp = () => admin.topUp('soft', {}, { amount: '1', ttl: '1d', by: 'ops' });
  return { guard, admin, model, topUp, requests: provider.requests };
}
const graphOf = (node: any, checkpointer?: MemorySaver) =>
  new StateGraph(MessagesAnnotation).addNode('node', node).addEdge(START, 'node').compile({ checkpointer });
const asking =
  (model: any) =>
  async ({ messages }: any) => ({ messages: [await model.invoke(messages)] });

function lead(model: any, wrap: (tools: any[]) => any[]) {
  const helper = createAgent({ model });
  const research = tool(async () => (await helper.invoke(HI)).messages.at(-1)!.text, {
    name: 'research',
    schema: z.object({}),
  });
  const script = new ScriptedModel(turns([{ id: 'c1', name: 'research', args: {} }]));
  return createAgent({ model: script, tools: wrap([research]), checkpointer: new MemorySaver() });
}

const shapes: Record<string, (parts: { model: any; guard: any }) => any> = {
  'a node': ({ model }) => graphOf(asking(model), new MemorySaver()),
  'a subgraph': ({ model }) => graphOf(graphOf(asking(model)), new MemorySaver()),
  'an agent that retries': ({ model }) =>
    createAgent({
      model,
      middleware: [modelRetryMiddleware({ onFailure: 'error' })],
      checkpointer: new MemorySaver(),
    }),
  'a sub-agent in a tool': ({ model }) => lead(model, (tools) => tools),
  'a sub-agent in a guarded tool': ({ model, guard }) =>
    lead(model, (tools) => guardTools(tools, { guard, scope: {} })),
};

it.for(
  Object.keys(shapes).flatMap(
    (shape) =>
      [
        [shape, 'values'],
        [shape, 'messages'],
      ] as const,
  ),
)('a challenge pauses %s that streams %s, until a top-up', async ([shape, streamMode]) => {
  const parts = await setup();
  const made = shapes[shape]!(parts);
  const play = async (input: unknown) => {
    await Array.fromAsync(await made.stream(input, { ...THREAD, streamMode }));
    const { tasks, values } = await (made.graph ?? made).getState(THREAD);
    return { asked: tasks.flatMap((task: any) => task.interrupts.map(({ value }: any) => value)), values };
  };
  const { asked } = await play(HI);
  const [{ id }] = await parts.admin.approvals();
  expect(asked).toMatchObject([{ type: 'tool_approval', name: 'model', approvalId: id }]);
  expect([(await play(new Command({ resume: true }))).asked, parts.requests]).toEqual([asked, []]);

  await parts.topUp();
  const done = await play(streamMode === 'values' ? new Command({ resume: true }) : null);
  expect([done.asked, parts.requests.length]).toEqual([[], 1]);
  expect(done.values.messages.map(({ text }: any) => text)).toContain('{"answer":"yes"}');
});

it("gives the resume value to none of the node's own questions", async () => {
  const { model, topUp } = await setup();
  const graph = graphOf(
    async () => ({ messages: [await model.invoke('Hi'), String(interrupt('Send it?'))] }),
    new MemorySaver(),
  );
  await graph.invoke(HI, THREAD);
  await topUp();
  expect(await graph.invoke(new Command({ resume: 'go on' }), THREAD)).toMatchObject({
    __interrupt__: [{ value: 'Send it?' }],
  });
  expect((await graph.invoke(new Command({ resume: 'send' }), THREAD)).messages.at(-1)!.text).toBe('send');
});

it.for([
  [{}, undefined],
  [{ pauseForApproval: false }, new MemorySaver()],
] as const)(
  'throws the challenge where it cannot pause, or is not to: %j',
  async ([options, checkpointer]) => {
    const graph = graphOf(asking((await setup(options)).model), checkpointer);
    expect(findRefusal(await graph.invoke(HI, THREAD).catch((error) => error))?.status).toBe('challenged');
  },
);

it.for(['itself', 'through a sub-agent'])(
  'does not restart a guarded tool with an effect that asks a model %s',
  async (how) => {
    const { guard, model, topUp } = await setup();
    let sent = 0;
    const ask = () => (how === 'itself' ? model.invoke('Hi') : createAgent({ model }).invoke(HI));
    const send = tool(async () => (sent++, await ask(), 'Sent.'), { name: 'send', schema: z.object({}) });
    const agent = createAgent({
      model: new ScriptedModel(turns([{ id: 'c1', name: 'send', args: {} }])),
      tools: guardTools([send], { guard, scope: {} }),
      checkpointer: new MemorySaver(),
    });
    const { messages } = await agent.invoke(HI, THREAD);
    await topUp();
    await agent.invoke(new Command({ resume: true }), THREAD);
    expect([sent, messages[2]?.text]).toEqual([1, expect.stringContaining('approval_required')]);
  },
);
