import { setTimeout as delay } from 'node:timers/promises';
import { tool } from '@langchain/core/tools';
import { Command, interrupt, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { createWorker, memoryStore } from '@pawl/core';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { call, Desk, LOOPS } from './fixtures/desk.ts';
import { texts } from './fixtures/loops.ts';

const wake = (resume = true) => new Command({ resume });
const asked = (result) => result.__interrupt__?.map(({ value }) => value);
const answer = ({ __interrupt__: [{ id }] }, value) => wake({ [id]: value });
const confirms = ({ id }) => `${id}: ${JSON.stringify(interrupt(`Confirm ${id}?`))}`;

describe.each(LOOPS)('%s', (loop) => {
  it('shows the parsed call in an interrupt that extends tool_approval', async () => {
    const desk = new Desk();
    const schema = z.object({ id: z.string().transform(BigInt), amount: z.string().transform(Number) });
    const seen = [];
    const payout = tool((args) => seen.push(args), { name: 'payout', schema });
    const run = desk.agent(
      loop,
      [payout],
      [[{ name: 'payout', id: 'c1', args: { id: '7', amount: '12.50', junk: 1 } }]],
    );

    const paused = await run();
    const [{ id: approvalId, expiresAt, args }] = await desk.admin.approvals();
    const request = {
      tool_call_id: 'c1',
      name: 'payout',
      args: { id: '7', amount: 12.5 },
      approvalId,
      expiresAt,
    };
    expect(asked(paused)).toMatchObject([{ type: 'tool_approval', ...request, requests: [request] }]);

    await desk.admin.approve(approvalId, { by: 'ops' });
    await run(wake());
    expect(seen).toEqual([args]);
    expect(await desk.usage()).toEqual({ spent: '12.5', held: '0' });
  });

  it('gives each decision to its own call, in whatever order they come', async () => {
    const desk = new Desk([{ id: 'down', type: 'breaker', failures: 1, coolDown: '1h' }]);
    const run = desk.agent(
      loop,
      [desk.tool('payout')],
      [[call('payout', 'p1', 5), call('payout', 'p2', 40)]],
    );
    await run();
    await desk.decide('reject', 'p2');
    expect(asked(await run(wake()))).toMatchObject([{ args: { id: 'p1' } }]);
    await desk.decide('approve', 'p1');

    expect(texts(await run(wake({ approved: false })))).toEqual([
      'did p1',
      expect.stringContaining('approval_rejected'),
    ]);
    expect(desk.effects).toEqual(['p1']);
    expect(await desk.admin.openCalls()).toEqual([]);
    expect(await desk.admin.breakers()).toEqual([]);
  });

  it('approves nothing on any resume value, however often it comes', async () => {
    const desk = new Desk();
    const run = desk.agent(loop, [desk.tool('payout')], [[call('payout', 'p1'), call('payout', 'p2')]]);
    let paused = await run();
    for (const input of [() => wake('yes'), () => answer(paused, { type: 'approve' }), () => null]) {
      paused = await run(input());
      expect(asked(paused)).toContainEqual(expect.objectContaining({ type: 'tool_approval' }));
    }
    expect(desk.effects).toEqual([]);
    expect(await desk.admin.approvals()).toHaveLength(2);
  });

  it.each([
    ['bare', (_, value) => wake(value)],
    ['by id', answer],
  ])("keeps wake-ups from the tool's own interrupt, when resumed %s", async (_, resume) => {
    const desk = new Desk();
    const run = desk.agent(loop, [desk.tool('tip', confirms)], [[call('tip', 't1')]]);
    let paused = await run(resume(await run(), 'too early'));
    await desk.decide('approve', 't1');
    paused = await run(resume(paused, 'wake up'));
    expect(asked(paused)).toEqual(['Confirm t1?']);

    expect(texts(await run(resume(paused, 'blue')))).toEqual(['t1: "blue"']);
    expect(await desk.usage()).toEqual({ spent: '5', held: '0' });
    expect(await desk.admin.approvals()).toEqual([]);
  });

  it('does not take a repeated wake-up for the answer to a later interrupt', async () => {
    const desk = new Desk();
    const run = desk.agent(loop, [desk.tool('payout', confirms)], [[call('payout', 'p1')]]);
    const first = await run();
    await desk.decide('approve', 'p1');
    await run(answer(first, 'wake up'));
    expect(asked(await run(answer(first, 'wake up')))).toEqual(['Confirm p1?']);
  });

  it('keeps one hold while a body waits, and no breaker counts the pause', async () => {
    const desk = new Desk([{ id: 'down', type: 'breaker', failures: 1, coolDown: '1h' }]);
    const twice = () => [interrupt('First?'), interrupt('Second?')].join();
    const run = desk.agent(loop, [desk.tool('refund', twice)], [[call('refund', 'r1', 40)]]);
    await run();
    expect(asked(await run(wake('a')))).toEqual(['Second?']);
    expect(await desk.admin.openCalls()).toMatchObject([{ state: 'suspended' }]);
    expect(await desk.usage()).toEqual({ spent: '0', held: '40' });

    expect(texts(await run(wake('b')))).toEqual(['a,b']);
    expect(await desk.usage()).toEqual({ spent: '40', held: '0' });
  });

  it('does not pass the answer of a replayed call to its sibling', async () => {
    const desk = new Desk();
    const run = desk.agent(
      loop,
      [desk.tool('refund', confirms)],
      [[call('refund', 'r1'), call('refund', 'r2')]],
    );
    let result = await run();
    for (let pass = 0; pass < 2; pass++) result = await run(answer(result, `to ${asked(result)[0]}`));
    expect(texts(result)).toEqual(['r1: "to Confirm r1?"', 'r2: "to Confirm r2?"']);
    expect(desk.effects.toSorted()).toEqual(['r1', 'r2']);
  });

  it('resumes a subgraph that pauses inside an approved tool', async () => {
    const desk = new Desk();
    const inner = new StateGraph(MessagesAnnotation)
      .addNode('ask', () => ({ messages: [interrupt('Inner?')] }))
      .addEdge(START, 'ask')
      .compile();
    const body = async () =>
      `${interrupt('Outer?')} ${(await inner.invoke({ messages: [] })).messages[0].text}`;
    const run = desk.agent(loop, [desk.tool('payout', body)], [[call('payout', 'p1')]]);
    await run();
    await desk.decide('approve', 'p1');
    expect(asked(await run(wake()))).toEqual(['Outer?']);
    expect(asked(await run(wake('a')))).toEqual(['Inner?']);
    expect(texts(await run(wake('b')))).toEqual(['a b']);
    expect(await desk.usage()).toEqual({ spent: '5', held: '0' });
  });

  it('runs a keyed sibling once, also if it was in flight at the pause', async () => {
    const desk = new Desk();
    const tools = [desk.tool('refund', () => delay(30, 'sent')), desk.tool('ask', confirms)];
    const run = desk.agent(loop, tools, [[call('refund', 'r1'), call('ask', 'q')]]);
    await run();
    expect(texts(await run(wake('ok')))).toEqual(['sent', 'q: "ok"']);
    expect(desk.effects.toSorted()).toEqual(['q', 'r1']);
    expect(await desk.usage()).toEqual({ spent: '5', held: '0' });
  });

  it('spends one approval once when two resumes race, also without a key', async () => {
    const desk = new Desk();
    const run = desk.agent(loop, [desk.tool('tip', () => delay(30, 'tipped'))], [[call('tip', 't1')]]);
    await run();
    await desk.decide('approve', 't1');
    await Promise.all([run(wake()), run(wake())]);
    expect(desk.effects).toEqual(['t1']);
  });

  it('denies a resume that has lost its context', async () => {
    const desk = new Desk();
    const run = desk.agent(loop, [desk.tool('payout')], [[call('payout', 'p1')]]);
    await run();
    await desk.decide('approve', 'p1');
    expect(texts(await run(wake(), { context: undefined }))).toEqual([
      expect.stringContaining('missing_scope'),
    ]);
    expect(desk.effects).toEqual([]);
  });

  it('tells the model of the request when there is no checkpointer, and a later run can use it', async () => {
    const desk = new Desk();
    const run = desk.agent(loop, [desk.tool('payout')], [[call('payout', 'p1')]], {
      checkpointer: undefined,
    });
    expect(texts(await run())).toEqual([expect.stringMatching(/^Approval pending/)]);
    await desk.decide('approve', 'p1');
    expect(texts(await run())).toEqual(['did p1']);
  });

  it.each([{ pauseForApproval: false }, { waitForApprovalMs: 1 }])(
    'tells the model of a challenge with %j',
    async (given) => {
      const desk = new Desk();
      const options = { ...desk.options, ...given };
      const result = await desk.agent(
        loop,
        [desk.tool('payout')],
        [[call('payout', 'p1'), call('payout', 'p2')]],
        { options },
      )();
      expect(texts(result)).toEqual(Array(2).fill(expect.stringContaining('approval_required')));
      expect(desk.effects).toEqual([]);
    },
  );

  it.each([{}, { pauseForApproval: true, waitForApprovalMs: 1 }])(
    'tells onPause of each request with %j',
    async (given) => {
      const desk = new Desk();
      const told = {};
      const onPause = ({ approvalId }, { toolCall }) => {
        told[toolCall.args.id] = approvalId;
        throw new Error('An observer cannot interfere.');
      };
      const options = { ...desk.options, ...given, onPause };
      const run = desk.agent(loop, [desk.tool('payout')], [[call('payout', 'p1'), call('payout', 'p2')]], {
        options,
      });
      expect(asked(await run())).toBeDefined();
      await expect.poll(() => Object.keys(told)).toHaveLength(2);
      await desk.admin.approve(told.p1, { by: 'ops' });
      await desk.admin.reject(told.p2, { by: 'ops' });
      expect(texts(await run(wake()))).toEqual(['did p1', expect.stringContaining('approval_rejected')]);
    },
  );

  it('waits in place of pausing, if it is told to', async () => {
    const desk = new Desk();
    const options = { ...desk.options, waitForApprovalMs: 30_000 };
    const tools = [desk.tool('payout'), desk.tool('lookup')];
    const running = desk.agent(loop, tools, [[call('payout', 'p1'), call('lookup', 'l1')]], { options })();
    await expect.poll(() => desk.admin.approvals()).toHaveLength(1);
    await desk.decide('approve', 'p1');
    expect(texts(await running)).toEqual(['did p1', 'did l1']);
  });
});

describe('a batch in GuardedToolNode', () => {
  it('lists every request in one interrupt, and starts nothing before they are decided', async () => {
    const desk = new Desk();
    const tools = ['payout', 'status', 'free'].map((name) => desk.tool(name));
    const calls = [call('status', 's'), call('free', 'f'), call('payout', 'p1'), call('payout', 'p2')];
    const invalid = { name: 'payout', id: 'bad', args: {} };
    const options = { ...desk.options, unguarded: ['free'] };
    const run = desk.agent('GuardedToolNode', tools, [[...calls, invalid, call('nothing', 'n')]], {
      options,
    });

    expect(asked(await run())).toMatchObject([
      { requests: [{ args: { id: 'p1' } }, { args: { id: 'p2' } }] },
    ]);
    await desk.decide('approve', 'p1');
    await run(wake());
    expect(desk.effects).toEqual([]);
    await desk.decide('approve', 'p2');
    await run(wake());
    expect(desk.effects.toSorted()).toEqual(['f', 'p1', 'p2', 's']);
  });

  it('pauses only once every sibling has ended', async () => {
    const desk = new Desk();
    const tools = [desk.tool('refund', () => delay(50, 'sent')), desk.tool('ask', confirms)];
    await desk.agent('GuardedToolNode', tools, [[call('ask', 'q'), call('refund', 'r1')]])();
    expect(await desk.usage()).toEqual({ spent: '5', held: '0' });
  });

  it('pauses for a challenge that arises only from the calls together', async () => {
    const desk = new Desk([
      { id: 'soft', type: 'limit', meter: 'USD', max: '30', action: 'challenge', per: [] },
    ]);
    const run = desk.agent(
      'GuardedToolNode',
      [desk.tool('refund')],
      [[call('refund', 'r1', 20), call('refund', 'r2', 20)]],
    );
    expect(asked(await run())).toMatchObject([{ args: { id: 'r2' } }]);
    await desk.decide('approve', 'r2');
    expect(texts(await run(wake()))).toEqual(['did r1', 'did r2']);
    expect(desk.effects).toEqual(['r1', 'r2']);
  });

  it('asks no second approval for a call without a key whose body has paused', async () => {
    const desk = new Desk();
    const tools = [desk.tool('tip', confirms), desk.tool('refund')];
    const run = desk.agent('GuardedToolNode', tools, [[call('tip', 't1'), call('refund', 'r1')]]);
    await run();
    await desk.decide('approve', 't1');
    await run(wake());
    expect(texts(await run(wake('ok')))).toEqual(['t1: "ok"', 'did r1']);
    expect(await desk.admin.approvals()).toEqual([]);
  });

  it('keeps answers apart when the timing changes between passes, for unguarded tools too', async () => {
    const desk = new Desk();
    let slow = 'b';
    const body = async (args) => (args.id === slow && (await delay(30)), confirms(args));
    const options = { ...desk.options, unguarded: ['free'] };
    const tools = [desk.tool('ask', body), desk.tool('free', body)];
    const run = desk.agent('GuardedToolNode', tools, [[call('ask', 'a'), call('free', 'b')]], { options });
    expect(asked(await run())).toEqual(['Confirm a?']);
    slow = 'a';
    expect(asked(await run(wake('for a')))).toEqual(['Confirm b?']);
    expect(texts(await run(wake('for b')))).toEqual(['a: "for a"', 'b: "for b"']);
  });
});

describe.each(LOOPS)('a call that a worker ran first, in %s', (loop) => {
  it.each([
    ['payout', 'content'],
    ['tip', 'content'],
    ['payout', 'content_and_artifact'],
  ])("gives %s, which returns %s, the worker's result", async (name, responseFormat) => {
    const store = memoryStore();
    const desk = new Desk([], store);
    const run = desk.agent(loop, [Object.assign(desk.tool(name), { responseFormat })], [[call(name, 'p1')]]);
    await run();
    await desk.decide('approve', 'p1');
    await createWorker({ store, tools: { [name]: () => 'paid by the worker' } }).runOnce();
    expect(texts(await run(wake()))).toEqual(['paid by the worker']);
    expect([desk.effects, await desk.usage()]).toEqual([[], { spent: '5', held: '0' }]);
  });
});
