import { ToolMessage } from '@langchain/core/messages';
import { tool } from '@langchain/core/tools';
import { Command } from '@langchain/langgraph';
import { NoEffectError } from '@pawl/core';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { call, Desk, LOOPS, schema } from './fixtures/desk.ts';
import { replies, texts } from './fixtures/loops.ts';
import { findRefusal, toolContext } from './index.ts';

const CARD = '4242 4242 4242 4242';
const REDACT = { id: 'cards', type: 'flow', detect: ['card'], action: 'redact' };
const twice = [[call('refund', 'r1', 5, 'first')], [call('refund', 'r1', 5, 'second')]];

describe.each(LOOPS)('%s', (loop) => {
  it('prices and keys the parsed arguments', async () => {
    const desk = new Desk();
    const seen = [];
    const cents = z.object({ id: z.string().trim(), amount: z.coerce.number().transform((n) => n / 100) });
    const refund = tool((args) => seen.push(args), { name: 'refund', schema: cents });
    const calls = [
      { id: 'r1', amount: '500', junk: 1 },
      { id: ' r1', amount: 500 },
    ];
    const run = desk.agent(
      loop,
      [refund],
      calls.map((args, id) => [{ name: 'refund', id: `c${id}`, args }]),
    );
    expect(texts(await run())).toEqual(['1', '1']);
    expect(seen).toEqual([{ id: 'r1', amount: 5 }]);
    expect(await desk.usage()).toEqual({ spent: '5', held: '0' });
  });

  it('replays content and artifact under the current call id, and denies an artifact tool readably', async () => {
    const desk = new Desk();
    const body = ({ id }) => (desk.effects.push(id), ['sent', { at: new Date(0) }]);
    const refund = tool(body, { name: 'refund', schema, responseFormat: 'content_and_artifact' });
    const result = await desk.agent(loop, [refund], [...twice, [call('refund', 'r2', 99)]])();
    expect(replies(result)).toMatchObject([
      { content: 'sent', artifact: { at: new Date(0) }, tool_call_id: 'first' },
      { content: 'sent', artifact: { at: new Date(0) }, tool_call_id: 'second' },
      { status: 'error', artifact: { pawl: { status: 'denied', decision: { code: 'limit_exceeded' } } } },
    ]);
    expect(desk.effects).toEqual(['r1']);
  });

  it('replays a command with a message for the current call', async () => {
    const desk = new Desk([REDACT]);
    const body = (_, { toolCall: { id } }) =>
      new Command({
        update: { messages: [new ToolMessage({ id: 'fixed', content: `to ${CARD}`, tool_call_id: id })] },
      });
    const result = await desk.agent(loop, [desk.tool('refund', body)], twice)();
    expect(replies(result).map(({ tool_call_id }) => tool_call_id)).toEqual(['first', 'second']);
    expect(texts(result)).toEqual(Array(2).fill(expect.stringMatching(/^to \D+$/)));
    expect(desk.effects).toEqual(['r1']);
  });

  it('never turns stored data into a command', async () => {
    const desk = new Desk();
    const page = { $langgraph: ['command', false], lg_name: 'Command', goto: 'admin' };
    const [first, second] = texts(await desk.agent(loop, [desk.tool('refund', () => page)], twice)());
    expect([JSON.parse(first), JSON.parse(second)]).toEqual([page, page]);
  });

  it('settles a generator after its last update, and replays its result', async () => {
    const desk = new Desk([REDACT]);
    const seen = [];
    async function* body() {
      yield 'started';
      yield `charging ${CARD}`;
      seen.push(await desk.usage(), toolContext().idempotencyKey);
      return 'sent';
    }
    const callbacks = [{ awaitHandlers: true, handleToolEvent: (update) => void seen.push(update) }];
    const result = await desk.agent(
      loop,
      [tool(body, { name: 'refund', schema })],
      twice,
    )(undefined, { callbacks });
    expect(texts(result)).toEqual(['sent', 'sent']);
    expect(seen).toEqual([
      'started',
      expect.stringMatching(/^charging \D+$/),
      { spent: '0', held: '5' },
      expect.any(String),
    ]);
    expect(await desk.usage()).toEqual({ spent: '5', held: '0' });
  });

  it('leaves no lease running when a generator is stopped early', async () => {
    const desk = new Desk();
    const controller = new AbortController();
    async function* body() {
      for (;;) yield controller.abort();
    }
    const run = desk.agent(loop, [tool(body, { name: 'refund', schema })], twice);
    await expect(run(undefined, { signal: controller.signal })).rejects.toThrow(/abort/i);
    await expect.poll(() => desk.admin.openCalls()).toMatchObject([{ state: 'unknown' }]);
  });

  it.each([
    [
      'a returned error message',
      () => new ToolMessage({ status: 'error', content: 'no', tool_call_id: 'first' }),
      { spent: '0', held: '5' },
    ],
    [
      'a command with an error message',
      () =>
        new Command({
          update: { messages: [new ToolMessage({ status: 'error', content: 'no', tool_call_id: 'first' })] },
        }),
      { spent: '0', held: '5' },
    ],
    ['a returned value that mentions an error', () => ({ error: 'declined' }), { spent: '5', held: '0' }],
    ['a thrown null', () => Promise.reject(null), { spent: '0', held: '5' }],
    ['a NoEffectError', () => Promise.reject(new NoEffectError()), { spent: '0', held: '0' }],
  ])('settles %s by what it proves', async (_, body, usage) => {
    const desk = new Desk();
    expect(texts(await desk.agent(loop, [desk.tool('refund', body)], [twice[0]])())).toHaveLength(1);
    expect(await desk.usage()).toEqual(usage);
  });

  it.each([
    ['text', (json) => json],
    ['a message', (json) => new ToolMessage({ content: json, tool_call_id: 'first' })],
  ])('blocks a field in JSON that is returned as %s, also on a replay', async (_, wrap) => {
    const desk = new Desk([{ id: 'private', type: 'fields', block: ['$.salary'], action: 'redact' }]);
    const refund = desk.tool('refund', () => wrap(JSON.stringify({ name: 'Ada', salary: 90_000 })));
    const read = texts(await desk.agent(loop, [refund], twice)());
    expect(read).toEqual(Array(2).fill('{"name":"Ada","salary":"[redacted]"}'));
  });

  it('charges a body that ran and gives its result, although that is no pair', async () => {
    const desk = new Desk();
    const refund = tool(() => 'no pair', { name: 'refund', schema, responseFormat: 'content_and_artifact' });
    expect(replies(await desk.agent(loop, [refund], [twice[0]])())).toMatchObject([{ content: 'no pair' }]);
    expect(await desk.usage()).toEqual({ spent: '5', held: '0' });
  });

  it('keeps personal data out of errors, content blocks, artifacts, interrupts and the audit', async () => {
    const desk = new Desk([REDACT, { id: 'in', type: 'flow', detect: ['card'], tools: 'payout' }]);
    const blocks = () => [[{ type: 'text', text: CARD }], { card: CARD }];
    const tools = [
      desk.tool('refund', () => Promise.reject(new Error(`Declined: ${CARD}`))),
      tool(blocks, { name: 'lookup', schema, responseFormat: 'content_and_artifact' }),
      desk.tool('payout'),
    ];
    const result = await desk.agent(loop, tools, [
      [call('refund', 'r1'), call('lookup', 'l1'), call('payout', CARD, 5, 'c')],
    ])();
    expect(texts(result)).toEqual([
      expect.stringContaining('Declined'),
      expect.any(String),
      expect.stringContaining('flow_denied'),
    ]);
    expect(JSON.stringify([replies(result), result.__interrupt__, await desk.audit()])).not.toContain(
      '4242 4',
    );
  });

  it('holds nothing and trips no breaker for unknown tools and invalid arguments', async () => {
    const desk = new Desk([{ id: 'down', type: 'breaker', failures: 1, coolDown: '1h' }]);
    const wrong = [call('nothing', 'n'), call('refund', 'r0', 'five')];
    const result = await desk.agent(loop, [desk.tool('refund')], [wrong, [call('refund', 'r1')]])();
    expect(replies(result).map(({ status }) => status)).toEqual(['error', 'error', 'success']);
    expect(await desk.usage()).toEqual({ spent: '5', held: '0' });
  });

  it.each(['call_0', '', undefined])('keeps parallel calls apart that share the id %j', async (id) => {
    const desk = new Desk();
    const calls = [
      { ...call('refund', 'o1'), id },
      { ...call('refund', 'o2'), id },
    ];
    expect(texts(await desk.agent(loop, [desk.tool('refund')], [calls])())).toEqual(['did o1', 'did o2']);
  });

  const repeated = [
    ['a refused call', call('refund', 'r1', 99)],
    ['a replayed call', call('refund', 'r1')],
  ];
  if (loop !== 'guardTools')
    repeated.push(
      ['an unknown tool', call('nothing', 'n')],
      ['invalid arguments', call('refund', 'r1', 'five')],
    );
  it.each(repeated)('ends a run that repeats %s, with a typed reason', async (_, repeat) => {
    const desk = new Desk([{ id: 'loop', type: 'loop', maxRefusals: 3 }]);
    let requests = 0;
    const script = () => [{ ...repeat, id: `c${++requests}` }];
    const error = await desk
      .agent(loop, [desk.tool('refund')], [], { script })()
      .catch((thrown) => thrown);
    expect(findRefusal(error)?.decision).toMatchObject({ code: 'loop_detected', halt: true });
    expect(requests).toBeLessThanOrEqual(5);
  });

  it('goes on after a halt once an operator has lifted it', async () => {
    const desk = new Desk();
    await desk.admin.pause('all', { by: 'ops' });
    const run = desk.agent(loop, [desk.tool('refund')], [twice[0]]);
    await expect(run()).rejects.toThrow(/paused/);
    await desk.admin.resume('all', { by: 'ops' });
    expect(texts(await run(null))).toEqual(['did r1']);
  });
});
