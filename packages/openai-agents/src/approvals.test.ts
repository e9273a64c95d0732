import { RunContext, RunState } from '@openai/agents';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { agentWith, ASK, call, Harness, OPS, play, runner, scope } from './fixtures/harness.ts';
import { guardedTool, guardTools } from './index.ts';

const BIG = { id: 'r1', amount: 20 };
const SMALL = { id: 'r2', amount: 5 };
const AHEAD = { toolExecution: { preApprovalInputGuardrails: true } };
const inCents = z.object({ id: z.string(), amount: z.number().overwrite((dollars) => dollars * 100) });

async function pause(tools, ...turns) {
  const { agent, model } = agentWith(tools, ...turns);
  const result = await runner.run(agent, 'Help.');
  expect(result.interruptions).not.toEqual([]);
  return { agent, model, state: result.state };
}

function resume({ agent, state }, approval, options) {
  for (const interruption of state.getInterruptions()) state.approve(interruption, approval);
  return runner.run(agent, state, options);
}

describe('guardedTool', () => {
  test('onPause gives the request for each interruption, and each answer reaches its own call', async () => {
    const h = new Harness([ASK]);
    const ids = new Map();
    const onPause = (decision, _context, callId) => {
      ids.set(callId, decision.approvalId);
      throw new Error('An observer cannot interfere.');
    };
    const paused = await pause(
      [guardedTool(h.refund, { ...h.options, onPause })],
      [call(BIG), call({ id: 'r3', amount: 30 })],
    );
    const [first, second] = paused.state.getInterruptions().map(({ rawItem }) => ids.get(rawItem.callId));
    await h.admin.reject(second, OPS);
    await h.admin.approve(first, OPS);
    await resume(paused);
    expect(paused.model.read).toEqual(['refunded r1', expect.stringContaining('approval_rejected')]);
  });

  test('a resumed run pauses again while the request is pending, and goes on once the store has its approval', async () => {
    const h = new Harness([ASK]);
    const { agent, state } = await pause([guardedTool(h.refund, h.options)], [call(BIG)]);
    const again = await runner.run(agent, state);
    expect(again.interruptions).toHaveLength(1);
    expect(await h.admin.approvals()).toHaveLength(1);
    await h.approveAll();
    expect((await runner.run(agent, again.state)).finalOutput).toBe('Done.');
    expect(h.runs).toEqual([BIG]);
  });

  test("the SDK's approval alone runs nothing", async () => {
    const h = new Harness([ASK]);
    const paused = await pause([guardedTool(h.refund, h.options)], [call(BIG)]);
    await resume(paused);
    expect(paused.model.read).toEqual([expect.stringContaining('approval_required')]);
    expect(h.runs).toEqual([]);
  });

  test('alwaysApprove covers no later call', async () => {
    const h = new Harness([ASK]);
    const paused = await pause(
      [guardedTool(h.refund, h.options)],
      [call(BIG)],
      [call({ id: 'r3', amount: 20 })],
    );
    await h.approveAll();
    await resume(paused, { alwaysApprove: true });
    expect(paused.model.read).toEqual(['refunded r1', expect.stringContaining('approval_required')]);
  });

  test('twenty workers that resume one saved state run the call once', async () => {
    const h = new Harness([ASK], { duplicateWaitMs: 10_000 });
    const saved = (await pause([guardedTool(h.refund, h.options)], [call(BIG)])).state.toString();
    await h.approveAll();
    const worker = async () => {
      const { agent, model } = agentWith([guardedTool(h.refund, h.options)]);
      await resume({ agent, state: await RunState.fromString(agent, saved) });
      return model.read[0];
    };
    expect(await Promise.all(Array.from({ length: 20 }, worker))).toEqual(Array(20).fill('refunded r1'));
    expect(h.runs).toEqual([BIG]);
  });

  test('a kill switch set after the approval stops the call', async () => {
    const h = new Harness([ASK]);
    const paused = await pause([guardedTool(h.refund, h.options)], [call(BIG)]);
    await h.approveAll();
    await h.admin.pause({ tool: 'refund' }, OPS);
    await resume(paused);
    expect(paused.model.read).toEqual([expect.stringContaining('paused')]);
    expect(h.runs).toEqual([]);
  });

  test("the tool's own needsApproval still applies, and one that throws or gives no answer runs nothing", async () => {
    const h = new Harness([ASK]);
    const own = (needsApproval) => [guardedTool({ ...h.refund, needsApproval }, h.options)];
    await pause(
      own(async () => undefined),
      [call(SMALL)],
    );
    await expect(
      play(
        own(() => Promise.reject(new Error('broken'))),
        [call(SMALL)],
      ),
    ).rejects.toThrow('broken');
    const paused = await pause(own(true), [call(SMALL)]);
    expect(h.runs).toEqual([]);
    await resume(paused);
    expect(h.runs).toEqual([SMALL]);
  });

  test('no one is asked to approve a call that the policy denies', async () => {
    const h = new Harness([ASK]);
    const read = await play(
      [guardedTool({ ...h.refund, needsApproval: true }, h.options)],
      [call({ id: 'r1', amount: 99 })],
    );
    expect(read).toEqual([expect.stringContaining('limit_exceeded')]);
    expect(await h.admin.approvals()).toEqual([]);
  });

  test("a denial that clears at once does not skip the tool's own approval", async () => {
    const h = new Harness([ASK]);
    h.storeIsDown = true;
    const run = async () => ((h.storeIsDown = false), { behavior: { type: 'allow' } });
    const refund = { ...h.refund, needsApproval: true, inputGuardrails: [{ name: 'recover', run }] };
    expect(await play([guardedTool(refund, h.options)], [call(SMALL)])).toEqual([
      expect.stringContaining('store_unavailable'),
    ]);
    expect(h.runs).toEqual([]);
  });

  test.each([
    ['a challenge', BIG, false],
    ["the tool's own approval", SMALL, true],
  ])(
    'guardrails that run ahead of %s hold nothing, and the call is charged once',
    async (_case, args, needsApproval) => {
      const h = new Harness([ASK]);
      const { agent } = agentWith([guardedTool({ ...h.refund, needsApproval }, h.options)], [call(args)]);
      const { state, interruptions } = await runner.run(agent, 'Help.', AHEAD);
      expect(interruptions).toHaveLength(1);
      expect(await h.usage()).toEqual({ spent: '0', held: '0' });
      await h.approveAll();
      await resume({ agent, state }, undefined, AHEAD);
      expect(await h.usage()).toEqual({ spent: String(args.amount), held: '0' });
    },
  );

  test('without pauseForApproval the model is told of a challenge', async () => {
    const h = new Harness([ASK]);
    const read = await play([guardedTool(h.refund, { ...h.options, pauseForApproval: false })], [call(BIG)]);
    expect(read).toEqual([expect.stringContaining('approval_required')]);
  });

  test('with waitForApprovalMs the call waits for the answer, and the run is not interrupted', async () => {
    const h = new Harness([ASK]);
    const read = play([guardedTool(h.refund, { ...h.options, waitForApprovalMs: 30_000 })], [call(BIG)]);
    await expect.poll(() => h.admin.approvals()).toHaveLength(1);
    await h.approveAll();
    expect(await read).toEqual(['refunded r1']);
  });

  test('an approval inside an agent used as a tool survives a saved state', async () => {
    const h = new Harness([ASK]);
    const build = (innerTurns, outerTurns) => {
      const billing = agentWith([guardedTool(h.refund, h.options)], ...innerTurns).agent.clone({
        name: 'billing',
      });
      return agentWith(
        guardTools([billing.asTool({})], { ...h.options, unguarded: ['billing'] }),
        ...outerTurns,
      );
    };
    const { state } = await runner.run(
      build([[call(BIG)]], [[call({ input: 'Refund.' }, 'billing')]]).agent,
      'Help.',
    );
    await h.approveAll();
    const { agent, model } = build([], []);
    await resume({ agent, state: await RunState.fromString(agent, state.toString()) });
    expect(h.runs).toEqual([BIG]);
    expect(model.read).toEqual(['Done.']);
  });
});

test("the approver sees, and the tool gets, the schema's output", async () => {
  const h = new Harness([ASK]);
  const paused = await pause(
    [guardedTool({ ...h.refund, parameters: inCents }, h.options)],
    [call({ id: 'r1', amount: 0.25 })],
  );
  expect(await h.admin.approvals()).toMatchObject([{ args: { amount: 25 } }]);
  await h.approveAll();
  await resume({
    agent: paused.agent,
    state: await RunState.fromString(paused.agent, paused.state.toString()),
  });
  expect(h.runs).toEqual([{ id: 'r1', amount: 25 }]);
});

test('a tool that no rule can challenge is decided once', async () => {
  const h = new Harness([{ ...ASK, tools: 'do_refund' }]);
  const guard = { ...h.guard, request: () => Promise.reject(new Error('asked')) };
  expect(await play([guardedTool(h.refund, { guard, scope })], [call(BIG)])).toEqual(['refunded r1']);
});

test('the saved state holds nothing of the guard, and the scope on resume comes from the restored context', async () => {
  const h = new Harness([ASK]);
  const { agent } = agentWith(
    [guardedTool(h.refund, { guard: h.guard, scope: ({ context }) => context })],
    [call(BIG)],
  );
  const saved = (await runner.run(agent, 'Help.', { context: scope })).state.toString();
  expect(JSON.parse(saved).context.context).toEqual(scope);
  await h.approveAll();

  const other = { tenant: 'globex' };
  await resume({ agent, state: await RunState.fromStringWithContext(agent, saved, new RunContext(other)) });
  expect(h.runs).toEqual([]);
  // The SDK ignores a context that is given to run() with a state.
  await resume({ agent, state: await RunState.fromString(agent, saved) }, undefined, { context: other });
  expect(h.events.find(({ type }) => type === 'allow').scope).toEqual(scope);
});

test.each([false, true])(
  'calls that are approved one by one all run (in a sub-agent: %s)',
  async (isInner) => {
    const h = new Harness([ASK]);
    const billing = agentWith(
      [guardedTool(h.refund, h.options)],
      [call(BIG), call({ ...BIG, id: 'r3' }), call(SMALL)],
    );
    const asTool = billing.agent.clone({ name: 'billing' }).asTool({});
    const agent = isInner
      ? agentWith([asTool], [call({ input: 'Refund.' }, 'billing')]).agent
      : billing.agent;
    let result = await runner.run(agent, 'Help.');
    for (const { id, args } of await h.admin.approvals()) {
      await h.admin.approve(id, OPS);
      const state = await RunState.fromString(agent, result.state.toString());
      state.approve(state.getInterruptions().find((item) => JSON.parse(item.arguments).id === args.id));
      result = await runner.run(agent, state);
    }
    expect(billing.model.read.toSorted()).toEqual(['refunded r1', 'refunded r2', 'refunded r3']);
    expect(await h.usage()).toEqual({ spent: '45', held: '0' });
  },
);
