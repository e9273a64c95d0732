import { InMemoryTaskStore } from '@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js';
import { InMemoryTransport } from '@modelcontextprotocol/server';
import { NoEffectError } from '@pawl/core';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { guardServer, refusalOf, toolContext } from './index.ts';
import { connect } from './testing/doors.fixture.ts';
import { rig } from './testing/rig.fixture.ts';
import { CARD, replayOf, text } from './testing/shop.fixture.ts';

async function start(sdk: 'v1' | 'v2', serverOptions = {}) {
  const all = rig();
  all.shop.serverOptions = serverOptions;
  const server = guardServer(all.shop.build(sdk), all);
  const [near, far] = InMemoryTransport.createLinkedPair();
  await server.connect(far);
  const opened = await connect('legacy', near);
  onTestFinished(opened.close);
  return { ...all, ...opened, server, near };
}

describe.each(['v1', 'v2'] as const)('on SDK %s', (sdk) => {
  it('guards a tool with no schema that is registered, replaced and renamed later', async () => {
    const { server, call, usage } = await start(sdk);
    const tool = server.registerTool('later', {}, (context: any) =>
      text(`first ${(context.mcpReq ?? context).signal.aborted}`),
    );
    expect(await call('later')).toMatchObject(text('first false'));
    tool.update({ callback: () => text('second') });
    expect(await call('later')).toMatchObject(text('second'));
    tool.update({ name: 'other' });
    expect(refusalOf(await call('other'))?.decision.code).toBe('undeclared_tool');
    expect(await usage()).toEqual({ spent: '2', held: '0' });
  });

  it('lets a handler release its hold, report its cost and read its key', async () => {
    const { shop, call, usage } = await start(sdk);
    const keys = new Set<string>();
    shop.handle = () => {
      keys.add(toolContext().idempotencyKey);
      if (shop.entered.length === 1) throw new NoEffectError('Declined for ann@example.com.');
      toolContext().charge({ USD: '7' });
      return text('paid');
    };
    expect(await call('refund', { id: 'r1', amount: 10 })).toMatchObject({
      ...text('Declined for [redacted:email].'),
      isError: true,
    });
    expect(await call('refund', { id: 'r1', amount: 10 })).toMatchObject(text('paid'));
    expect(keys.size).toBe(2);
    expect(await usage()).toEqual({ spent: '7', held: '0' });
  });

  it('replays a result only to the token that fetched it, unless the scope names a user', async () => {
    const { call, near, scope } = await start(sdk);
    const send = near.send.bind(near);
    const refund = (id: string, token: string) => {
      near.send = (message) => send(message, { authInfo: { token, clientId: 'app', scopes: [] } });
      return call('refund', { id, amount: 10 });
    };
    await refund('r1', 'ann');
    expect(refusalOf(await refund('r1', 'bob'))?.decision.code).toBe('already_done');
    expect(await refund('r1', 'ann')).toMatchObject(replayOf('refunded r1'));
    Object.assign(scope, { user: 'ann' });
    await refund('r2', 'ann');
    expect(await refund('r2', 'refreshed')).toMatchObject(replayOf('refunded r2'));
  });

  it('refuses to guard a server twice, or one whose tools it cannot reach', async () => {
    const { server, guard, scope } = await start(sdk);
    expect(() => guardServer(server, { guard, scope })).toThrow('guarded already');
    expect(() => guardServer(server.server, { guard, scope })).toThrow('behind the proxy');
  });
});

it("redacts a handler's log", async () => {
  const { shop, client, call } = await start('v2');
  const logged = Promise.withResolvers<any>();
  client.setNotificationHandler('notifications/message', logged.resolve);
  shop.handle = (_args, { mcpReq }) => mcpReq.log('error', { card: CARD }).then(() => text('ok'));
  await call('lookup');
  expect((await logged.promise).params.data).toEqual({ card: '[redacted:card]' });
});

it('does not run a tool that is a task, whether or not the client asks for one', async () => {
  const capabilities = { tasks: { requests: { tools: { call: {} } } } };
  const { server, call } = await start('v1', { capabilities, taskStore: new InMemoryTaskStore() });
  const createTask = vi.fn();
  server.experimental.tasks.registerToolTask(
    'later',
    { execution: { taskSupport: 'optional' } },
    { createTask },
  );
  expect(await call('later')).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('as a task') }],
  });
  await expect(call('later', {}, {}, { task: { ttl: 1000 } })).rejects.toThrow(/task/i);
  expect(createTask).not.toHaveBeenCalled();
});
