import { fileURLToPath } from 'node:url';
import { getAllMcpTools, MCPServerStdio, tool } from '@openai/agents';
import { NoEffectError } from '@pawl/core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { agentWith, ASK, call, Harness, OPS, play, runner } from './fixtures/harness.ts';
import { findRefusal, guardTools, toolGuardrails } from './index.ts';

const refund = (id, amount = 5) => [call({ id, amount }, 'do_refund')];

async function connect(options) {
  const args = [fileURLToPath(new URL('fixtures/mcp-server.ts', import.meta.url))];
  const server = new MCPServerStdio({
    command: process.execPath,
    args,
    clientSessionTimeoutSeconds: 50,
    ...options,
  });
  await server.connect();
  onTestFinished(() => server.close());
  return server;
}

const guarded = async (h, server) =>
  guardTools(await getAllMcpTools([server]), { ...h.options, mcpServers: [server] });

test.each([false, true])(
  "a server's tools are budgeted and run once, and isError is no success (structured: %s)",
  async (useStructuredContent) => {
    const h = new Harness();
    const tools = await guarded(h, await connect({ useStructuredContent }));
    const { agent, model } = agentWith(
      tools,
      refund('r1'),
      refund('r1'),
      refund('r2', 99),
      refund('broken'),
      refund('broken'),
    );
    await runner.run(agent, 'Help.');
    const texts = ['run 1 for r1', 'run 1 for r1', 'limit_exceeded', 'run 2 for broken', 'outcome_unknown'];
    expect(model.read).toEqual(texts.map((text) => expect.stringContaining(text)));
    expect(await h.usage()).toEqual({ spent: '5', held: '5' });
  },
);

test("a server's tools in guardTools pause for approval, and isError is no success", async () => {
  const h = new Harness([ASK]);
  const server = await connect();
  const tools = guardTools(await getAllMcpTools([server]), { ...h.options, mcpServers: [server] });
  const { agent, model } = agentWith(tools, refund('r1', 20), refund('broken'));
  const { state, interruptions } = await runner.run(agent, 'Help.');
  expect(interruptions).toHaveLength(1);
  await h.approveAll();
  await runner.run(agent, state);
  expect(model.read[0]).toContain('run 1 for r1');
  expect(await h.usage()).toEqual({ spent: '20', held: '5' });
});

test("a server's tools are refused where its failures could not be seen", async () => {
  const h = new Harness();
  const server = await connect();
  const tools = await getAllMcpTools([server]);
  expect(() => guardTools(tools, h.options)).toThrow(/Pass mcpServers/);
  const other = { ...h.options, mcpServers: [{ callTool() {} }] };
  expect(() => guardTools([...tools, ...tools], other)).toThrow(/shares its name/);
  await play(guardTools(tools, other), refund('broken'));
  expect(await h.usage()).toEqual({ spent: '0', held: '5' });
});

test("NoEffectError, noEffect and the policy's timeout apply to a server's tools", async () => {
  const do_refund = {
    effect: 'pay',
    cost: { USD: '$.amount' },
    key: '$.id',
    noEffect: ['isError'],
    timeout: '50ms',
  };
  const rules = [{ id: 'budget', type: 'limit', meter: 'USD', max: '50', window: '24h' }];
  const h = new Harness([], { policy: { version: 1, tools: { do_refund }, rules } });
  const aborts = [];
  const server = {
    name: 'payments',
    listTools: async () => [{ name: 'do_refund', inputSchema: { type: 'object' } }],
    async callTool(_name, { id }, _meta, { signal }) {
      if (id === 'declined') throw new NoEffectError();
      if (id === 'broken')
        return Object.assign([{ type: 'text', text: 'No such order.' }], { isError: true });
      return new Promise(() => signal.addEventListener('abort', () => aborts.push(id)));
    },
  };
  const read = await play(await guarded(h, server), refund('declined'), refund('broken'), refund('slow', 7));
  expect(read).toEqual(
    ['An error occurred', 'No such order', 'An error occurred'].map((text) => expect.stringContaining(text)),
  );
  expect(aborts).toEqual(['slow']);
  expect(await h.usage()).toEqual({ spent: '0', held: '7' });
});

test("a call that fails into the server's own errorFunction is unknown", async () => {
  const h = new Harness();
  const server = await connect({ errorFunction: () => 'Oops' });
  const tools = guardTools(await getAllMcpTools([server]), { ...h.options, mcpServers: [server] });
  await server.close();
  const { agent, model } = agentWith(tools, refund('r1'), refund('r1'));
  await runner.run(agent, 'Help.');
  expect(model.read).toEqual(['Oops', expect.stringContaining('outcome_unknown')]);
});

describe('toolGuardrails', () => {
  const connectGuarded = (h) => {
    const { inputGuardrails, outputGuardrails } = toolGuardrails(h.options);
    return connect({ toolInputGuardrails: inputGuardrails, toolOutputGuardrails: outputGuardrails });
  };

  test("guard a server of the agent's own, tell the model of a challenge, and end the run at a halt", async () => {
    const h = new Harness([ASK]);
    const mcpServers = [await connectGuarded(h)];
    const malformed = [{ ...refund('r0')[0], arguments: '{' }];
    const turns = [
      refund('r1'),
      refund('r1'),
      refund('r2', 20),
      refund('broken'),
      refund('broken'),
      malformed,
    ];
    const { agent, model } = agentWith([], ...turns);
    await runner.run(agent.clone({ mcpServers }), 'Help.');
    const texts = ['run 1 for r1', 'run 1 for r1', 'approval_required', 'run 2', 'outcome_unknown', 'JSON'];
    expect(model.read).toEqual(texts.map((text) => expect.stringContaining(text)));
    expect(await h.usage()).toEqual({ spent: '5', held: '5' });

    await h.admin.pause('all', OPS);
    const halted = runner.run(agentWith([], refund('r3')).agent.clone({ mcpServers }), 'Help.');
    expect(findRefusal(await halted.catch((error) => error)).decision.code).toBe('paused');
  });

  test("charge once with guardTools, and without it refuse a server that is not the agent's", async () => {
    const h = new Harness();
    const server = await connectGuarded(h);
    await expect(play(await getAllMcpTools([server]), refund('r1'))).rejects.toThrow(/to guardTools/);
    expect(await play(await guarded(h, server), refund('r1'))).toEqual([expect.stringContaining('run 1')]);
    expect(await h.usage()).toEqual({ spent: '5', held: '0' });
  });

  test('refuse any other tool before the model is asked', async () => {
    const h = new Harness();
    const { agent, model } = agentWith([tool({ ...h.refund, ...toolGuardrails(h.options) })]);
    await expect(runner.run(agent, 'Help.')).rejects.toThrow(/with guardedTool/);
    expect(model.requests).toBe(0);
  });

  test('run nothing if the runner finds the tools in another way', async () => {
    const h = new Harness();
    const mcpServers = [await connectGuarded(h)];
    const agent = agentWith([], refund('r1')).agent.clone({ mcpServers });
    agent.getAllTools = agent.getMcpTools.bind(agent);
    await expect(runner.run(agent, 'Help.')).rejects.toThrow(/has toolGuardrails/);
    expect(await mcpServers[0].callTool('do-refund', { id: 'r1', amount: 5 })).toMatchObject([
      { text: 'run 1 for r1' },
    ]);
  });
});
