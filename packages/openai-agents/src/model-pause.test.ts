import { Agent, type ModelRequest, RunState, Usage } from '@openai/agents';
import { assistantMessage } from '@openai/agents/testing';
import { describe, expect, test, vi } from 'vitest';
import { call, Harness, OPS, runner } from './fixtures/harness.ts';
import { findRefusal, guardedTool } from './index.ts';
import { meterModel } from './model.ts';

const SOFT = {
  id: 'soft',
  type: 'limit',
  meter: 'USD',
  max: '0.001',
  tools: ['model'],
  action: 'challenge',
} as const;

/** A metered model that makes these calls until it has read a result, and then says its name. */
function metered(h: Harness, name: string, calls: object[] = [], options: object = {}) {
  const requests: ModelRequest[] = [];
  const answer = (request: ModelRequest): any => {
    requests.push(request);
    const hasResult = JSON.stringify(request.input).includes('function_call_result');
    const usage = new Usage({ inputTokens: 10, outputTokens: 10, totalTokens: 20 });
    return { id: 'r1', usage, output: calls.length > 0 && !hasResult ? calls : [assistantMessage(name)] };
  };
  const provider = {
    getResponse: async (request: ModelRequest) => answer(request),
    async *getStreamedResponse(request: ModelRequest) {
      yield { type: 'response_done' as const, response: answer(request) };
    },
  };
  const model = meterModel(provider, {
    ...h.options,
    model: 'openai:gpt-4o',
    maxOutputTokens: 1000,
    ...options,
  });
  return { model, requests };
}
const topUp = (h: Harness) => h.admin.topUp('soft', {}, { amount: '1', ttl: '1d', ...OPS });

describe.each([false, true])('with stream: %s', (stream) => {
  const play = async (agent: Agent, input: any) => {
    const result: any = await runner.run(agent, input, { stream, maxTurns: 4 } as any);
    await result.completed;
    return result;
  };
  const resume = async (agent: Agent, paused: any) =>
    play(agent, await RunState.fromString(agent, paused.state.toString()));

  test('a challenge pauses the run, however often it resumes, until a top-up', async () => {
    const h = new Harness([SOFT]);
    const onPause = vi.fn();
    const { model, requests } = metered(h, 'Hello', [call({ id: 'r1', amount: 1 })], { onPause });
    const agent = new Agent({ name: 'support', model, tools: [guardedTool(h.refund, h.options)] });
    let result = await play(agent, 'Hi');
    for (let early = 0; early < 5; early++) result = await resume(agent, result);
    const [{ id }] = await h.admin.approvals();
    expect(result.interruptions.map((one: any) => JSON.parse(one.arguments).approvalId)).toEqual([id]);
    expect([requests, onPause.mock.calls]).toMatchObject([[], [[{ approvalId: id }]]]);

    await topUp(h);
    expect((await resume(agent, result)).finalOutput).toBe('Hello');
    expect([h.runs.length, requests.length, await h.admin.approvals()]).toEqual([1, 2, []]);
    expect(JSON.stringify(requests)).not.toContain('pawl_');
  });

  test("a sub-agent's challenge pauses its parent, whose own turn is not paid again", async () => {
    const h = new Harness([{ ...SOFT, per: ['job'] }]);
    await h.admin.override('soft', h.options.scope, { max: '1', ...OPS });
    const scope = { tenant: 'acme', job: 'inner' };
    const inner = metered(h, 'Found it', [], { scope });
    const outer = metered(h, 'Done', [call({ input: 'Look' }, 'research')]);
    const research = new Agent({ name: 'research', model: inner.model }).asTool({
      toolName: 'research',
      toolDescription: 'Looks.',
    });
    const agent = new Agent({ name: 'lead', model: outer.model, tools: [research] });
    const paused = await play(agent, 'Hi');
    expect(paused.interruptions).toMatchObject([{ agent: { name: 'research' } }]);

    await h.admin.topUp('soft', scope, { amount: '1', ttl: '1d', ...OPS });
    paused.state.approve(paused.interruptions[0]);
    expect((await resume(agent, paused)).finalOutput).toBe('Done');
    expect([inner.requests.length, outer.requests.length]).toEqual([1, 2]);
    expect(JSON.stringify(outer.requests[1]!.input)).toContain('Found it');
  });
});

test("only the store's answer counts, an expired request is filed again, and a rejection ends the run", async () => {
  const h = new Harness([SOFT]);
  const { model, requests } = metered(h, 'Hello');
  const agent = new Agent({ name: 'support', model });
  let result = await runner.run(agent, 'Hi');
  result.state.approve(result.interruptions[0]!);
  result = await runner.run(agent, result.state);
  h.aheadMs = 3_600_000;
  result = await runner.run(agent, result.state);
  expect([result.interruptions.length, requests.length]).toEqual([1, 0]);
  await h.approveAll();
  expect((await runner.run(agent, result.state)).finalOutput).toBe('Hello');

  const next = await runner.run(agent, 'Again');
  await h.admin.reject((await h.admin.approvals())[0]!.id, OPS);
  expect(findRefusal(await runner.run(agent, next.state).catch((error) => error))?.decision.code).toBe(
    'approval_rejected',
  );
});

test.for([
  [{ pauseForApproval: false }, {}, {}],
  [{}, { toolUseBehavior: 'stop_on_first_tool' }, {}],
  [{}, {}, { previousResponseId: 'r0' }],
] as const)('a run that cannot pause ends with the challenge: %j', async ([options, ofAgent, ofRun]) => {
  const h = new Harness([SOFT]);
  const agent = new Agent({ name: 'support', model: metered(h, 'Hello', [], options).model, ...ofAgent });
  expect(findRefusal(await runner.run(agent, 'Hi', ofRun).catch((error) => error))?.status).toBe(
    'challenged',
  );
});

test('a request that was paused still forces its tool, and the next one does not', async () => {
  const h = new Harness([SOFT]);
  const { model, requests } = metered(h, 'Hello', [call({ id: 'r1', amount: 1 })]);
  const tools = [guardedTool(h.refund, h.options)];
  const agent = new Agent({ name: 'support', model, tools, modelSettings: { toolChoice: 'refund' } });
  let result = await runner.run(agent, 'Hi');
  result.state.approve(result.interruptions[0]!);
  result = await runner.run(agent, result.state);
  await topUp(h);
  await runner.run(agent, result.state);
  expect(requests.map(({ modelSettings }) => modelSettings.toolChoice)).toEqual(['refund', undefined]);
});
