import {
  Agent,
  applyPatchTool,
  computerTool,
  hostedMcpTool,
  RunContext,
  shellTool,
  tool,
  toolNamespace,
  webSearchTool,
} from '@openai/agents';
import { describe, expect, test, vi } from 'vitest';
import { agentWith, call, Harness, OPS, play, runner, scope } from './fixtures/harness.ts';
import { findRefusal, guardedTool, guardTools } from './index.ts';

const R1 = { id: 'r1', amount: 5 };
const fail = () => Promise.reject(new Error('socket hang up'));

describe('guardTools', () => {
  test('a tool that has the guard is not guarded twice, also in a namespace', async () => {
    const h = new Harness();
    const inEurope = toolNamespace({
      name: 'eu',
      description: 'Europe',
      tools: [guardedTool(h.refund, h.options)],
    });
    expect(await play(guardTools(inEurope, h.options), [call(R1, 'refund', 'eu')])).toEqual(['refunded r1']);
    expect(await h.usage()).toEqual({ spent: '5', held: '0' });
  });

  test('a finished tool is refused with the fix, also one that has another guard', () => {
    const h = new Harness();
    for (const finished of [tool(h.refund), guardedTool(h.refund, new Harness().options)])
      expect(() => guardTools([finished], h.options)).toThrow(/Build it with guardedTool/);
  });

  test('a halt that has been lifted does not end a later run in the same context', async () => {
    const h = new Harness();
    const context = new RunContext(scope);
    const help = () => {
      const billing = agentWith([guardedTool(h.refund, h.options)], [call(R1)]).agent.asTool({
        toolName: 'billing',
      });
      const tools = guardTools([billing], { ...h.options, unguarded: ['billing'] });
      return runner.run(agentWith(tools, [call({ input: 'Refund.' }, 'billing')]).agent, 'Help.', {
        context,
      });
    };
    await h.admin.pause('all', OPS);
    expect(findRefusal(await help().catch((error) => error)).decision.code).toBe('paused');
    await h.admin.resume('all', OPS);
    expect((await help()).finalOutput).toBe('Done.');
  });

  test('an SDK that makes agents into tools in another way is refused at once', async () => {
    vi.resetModules();
    const fresh = await import('./index.ts');
    const h = new Harness();
    const asTool = vi.spyOn(Agent.prototype, 'asTool').mockReturnValue(tool(h.refund));
    expect(() => fresh.guardTools([tool(h.refund)], h.options)).toThrow(/this version of @openai\/agents/);
    asTool.mockRestore();
  });

  test('an SDK whose inner runs stand apart from their parent is refused at once', () => {
    const { options } = new Harness();
    const fork = vi.spyOn(RunContext.prototype, '_forkWithToolInput').mockReturnValue(new RunContext());
    const billing = agentWith([]).agent.asTool({ toolName: 'billing' });
    expect(() => guardTools([billing], { ...options, unguarded: ['billing'] })).toThrow(
      /inner run in this version/,
    );
    fork.mockRestore();
  });

  test.each([
    webSearchTool(),
    hostedMcpTool({ serverLabel: 'docs', serverUrl: 'http://127.0.0.1/never-called' }),
    shellTool({ shell: { run: fail } }),
    applyPatchTool({ editor: {} }),
    computerTool({ computer: { create: fail } }),
    agentWith([]).agent.asTool({}),
    tool(new Harness().refund),
  ])('$name is refused unless it is listed as unguarded', (unguardable) => {
    const { options } = new Harness();
    expect(() => guardTools([unguardable], options)).toThrow(/list it under unguarded/);
    expect(guardTools([unguardable], { ...options, unguarded: [unguardable.name] })[0]).toBe(unguardable);
  });

  test('a misspelt name under unguarded is refused', () => {
    const h = new Harness();
    expect(() => guardTools([tool(h.refund)], { ...h.options, unguarded: ['refnud'] })).toThrow(/refnud/);
  });
});
