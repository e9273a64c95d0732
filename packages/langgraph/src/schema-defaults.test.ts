import { randomUUID } from 'node:crypto';
import { tool } from '@langchain/core/tools';
import { Command, interrupt } from '@langchain/langgraph';
import { NoEffectError } from '@pawl/core';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { call, Desk, LOOPS, schema as plain } from './fixtures/desk.ts';
import { texts } from './fixtures/loops.ts';
import { guardTools } from './index.ts';

let now = 0;
const schema = plain
  .extend({
    requestId: z.string().default(() => randomUUID()),
    lines: z.array(z.object({ lineId: z.string().default(() => randomUUID()) })).optional(),
  })
  .transform((args) => ({ ...args, at: new Date(++now) }));
const wake = () => new Command({ resume: true });

describe.each(LOOPS)('defaults that change, in %s', (loop) => {
  it('make one request for each call, which runs with what the approver saw', async () => {
    const desk = new Desk();
    const seen = [];
    const payout = tool((args) => seen.push(args), { name: 'payout', schema });
    const withLines = { ...call('payout', 'p2'), args: { id: 'p2', amount: 5, lines: [{}, {}] } };
    const run = desk.agent(loop, [payout], [[call('payout', 'p1'), withLines]]);
    await run();
    await run(wake());
    const requests = await desk.admin.approvals();
    expect(requests).toHaveLength(2);
    for (const id of ['p1', 'p2']) await desk.decide('approve', id);
    expect((await run(wake())).__interrupt__).toBeUndefined();
    expect(new Set(seen)).toEqual(new Set(requests.map(({ args }) => args)));
    expect(seen[0].requestId).not.toBe(seen[1].requestId);
  });

  it("are not taken from the arguments that one tool's code gives another", async () => {
    const desk = new Desk();
    const [refund] = guardTools([desk.tool('refund')], desk.options);
    let id = 'before';
    const body = async (_, config) => (await refund.invoke({ id, amount: 5 }, config), interrupt('Again?'));
    const ask = tool(body, { name: 'ask', schema: z.object({}) });
    const run = desk.agent(loop, [ask], [[{ name: 'ask', id: 'c1', args: {} }]]);
    await run();
    id = 'after';
    await run(wake());
    expect(desk.effects).toEqual(['before', 'after']);
  });

  it('let a finished sibling be replayed, and a paused body take up its hold', async () => {
    const desk = new Desk();
    const body = ({ id }) => (id === 'r2' && interrupt('Sure?'), desk.effects.push(id), `did ${id}`);
    const refund = tool(body, { name: 'refund', schema });
    const run = desk.agent(loop, [refund], [[call('refund', 'r1'), call('refund', 'r2')]]);
    await run();
    expect(texts(await run(wake()))).toEqual(['did r1', 'did r2']);
    expect(desk.effects).toEqual(['r1', 'r2']);
    expect(await desk.usage()).toEqual({ spent: '10', held: '0' });
  });
});

it('keeps the defaults of an approved call when its node is retried', async () => {
  const desk = new Desk();
  const seen = [];
  const body = (args) => (seen.push(args) === 1 ? Promise.reject(new NoEffectError()) : 'paid');
  const run = desk.agent(
    'GuardedToolNode',
    [tool(body, { name: 'payout', schema })],
    [[call('payout', 'p1')]],
    {
      options: { ...desk.options, handleToolErrors: false },
      nodePolicy: { retryPolicy: { initialInterval: 1, jitter: false, logWarning: false } },
    },
  );
  await run();
  await desk.decide('approve', 'p1');
  expect(texts(await run(wake()))).toEqual(['paid']);
  expect(seen[1]).toEqual(seen[0]);
});
