import { setTimeout as delay } from 'node:timers/promises';
import { RunnableLambda } from '@langchain/core/runnables';
import { DynamicStructuredTool, StructuredTool, tool } from '@langchain/core/tools';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { call, Desk, LOOPS, schema } from './fixtures/desk.ts';
import { texts } from './fixtures/loops.ts';
import { GuardedToolNode, guardTools, RefusedError } from './index.ts';

const twice = [[call('refund', 'r1', 5, 'first')], [call('refund', 'r1', 5, 'second')]];
const toolCall = (...args) => ({ ...call(...args), type: 'tool_call' });

describe('guardTools', () => {
  class Refund extends StructuredTool {
    name = 'refund';
    description = 'Refunds.';
    schema = schema;
    #body;
    constructor(body) {
      super();
      this.#body = body;
    }
    async _call(args, _, config) {
      return this.#body(args, config);
    }
  }
  const kinds = {
    'tool()': (body) => tool(body, { name: 'refund', schema }),
    'a JSON schema': (body) => tool(body, { name: 'refund', schema: z.toJSONSchema(schema) }),
    'a subclass': (body) => new Refund(body),
    DynamicStructuredTool: (body) =>
      new DynamicStructuredTool({
        name: 'refund',
        description: '',
        schema,
        func: (args, _, config) => body(args, config),
      }),
    'asTool()': (body) => RunnableLambda.from(body).asTool({ name: 'refund', schema }),
  };

  describe.each(Object.entries(kinds))('with %s', (_, create) => {
    it('runs one action once', async () => {
      const desk = new Desk();
      const [refund] = guardTools([create(({ id }) => `run ${desk.effects.push(id)}`)], desk.options);
      for (const id of ['a', 'b'])
        expect(await refund.invoke(toolCall('refund', 'r1', 5, id), desk.config)).toMatchObject({
          content: 'run 1',
          tool_call_id: id,
        });
    });

    it('lets the body see an abort, and keeps the money counted', async () => {
      const desk = new Desk();
      const controller = new AbortController();
      const body = async (_, { signal }) => (
        controller.abort(),
        await delay(5),
        desk.effects.push(signal.aborted)
      );
      const [refund] = guardTools([create(body)], desk.options);
      await refund
        .invoke(toolCall('refund', 'r1'), { ...desk.config, signal: controller.signal })
        .catch(() => {});
      await expect.poll(() => desk.effects).toEqual([true]);
      expect(Object.values(await desk.usage())).toContain('5');
    });
  });

  it('guards a tool that takes one string', async () => {
    const desk = new Desk();
    const options = { ...desk.options, describe: (id) => ({ key: id, cost: { USD: 1 } }) };
    const [refund] = guardTools([tool((id) => `run ${desk.effects.push(id)}`, { name: 'refund' })], options);
    expect([await refund.invoke('r1', desk.config), await refund.invoke('r1', desk.config)]).toEqual([
      'run 1',
      'run 1',
    ]);
  });

  it('throws a refusal at code that invokes the tool itself', async () => {
    const desk = new Desk();
    const [refund] = guardTools([desk.tool('refund')], desk.options);
    await expect(refund.invoke({ id: 'r1', amount: 99 }, desk.config)).rejects.toBeInstanceOf(RefusedError);
  });

  it.each([
    [{ block: ['$.ssn'], action: 'redact' }, /Ann/],
    [{ block: ['$.ssn'], in: 'result' }, /field_denied/],
    [{ allow: ['$.name'], action: 'redact' }, /Ann/],
  ])("applies the paths of %j to an artifact tool's content", async (rule, expected) => {
    const desk = new Desk([{ id: 'fields', type: 'fields', ...rule }]);
    const body = () => [{ name: 'Ann', ssn: 'private' }, { name: 'row' }];
    const refund = tool(body, { name: 'refund', schema, responseFormat: 'content_and_artifact' });
    const read = texts(await desk.agent('guardTools', [refund], [twice[0]])());
    expect(read).toEqual([expect.stringMatching(expected)]);
    expect(read[0]).not.toContain('private');
  });

  it('refuses what it cannot guard, unless it is listed', () => {
    const { options } = new Desk();
    class Shortcut extends Refund {
      async invoke() {}
    }
    const search = { type: 'web_search' };
    expect(() => guardTools([search], options)).toThrow(/unguarded: \["web_search"\]/);
    expect(() => guardTools([{ name: 'client', schema }], options)).toThrow(/"client" cannot be guarded/);
    expect(() => new GuardedToolNode([new Shortcut()], options)).toThrow(/"refund" cannot be guarded/);
    expect(guardTools([search], { ...options, unguarded: ['web_search'] })[0]).toBe(search);
    expect(() => guardTools([], { ...options, unguarded: ['typo'] })).toThrow(/not one of the tools/);
    expect(() => guardTools([], { ...options, unguarded: 'refund' })).toThrow(/must be a list/);
  });

  it.each(LOOPS)('charges once when its tools are given to %s', async (loop) => {
    const desk = new Desk();
    const tools = guardTools([desk.tool('refund')], {
      ...desk.options,
      describe: () => ({ cost: { USD: 7 } }),
    });
    expect(texts(await desk.agent(loop, tools, [twice[0]])())).toEqual(['did r1']);
    expect(await desk.usage()).toEqual({ spent: '7', held: '0' });
  });
});

it("guards a tool's func, which some libraries call themselves", async () => {
  const desk = new Desk();
  const [refund] = guardTools([desk.tool('refund')], { ...desk.options, scope: { tenant: 'acme' } });
  await expect(refund.func({ id: 'r1', amount: 99 })).rejects.toThrow(RefusedError);
  expect([await refund.func({ id: 'r2', amount: 5 }), desk.effects]).toEqual(['did r2', ['r2']]);
});
