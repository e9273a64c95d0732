import { once } from 'node:events';
import { request } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { startGateway } from '@pawl/a2a';
import { createGuard, memoryStore } from '@pawl/core';
import { listen } from '@pawl/kit/http';
import { proxyHttp } from '@pawl/mcp';
import { expect, onTestFinished, test } from 'vitest';
import { startModelGateway } from './llm/gateway.ts';

const STREAMS = 20;
const TEXT = Buffer.from('word '.repeat(100_000));
const MODEL = 'claude-sonnet-4-6';
const tools = { model: { effect: 'read' }, read: { effect: 'read' }, 'a2a.send': { effect: 'pay' } };
const rules = [{ id: 'all', type: 'limit', meter: 'USD', max: 'unlimited', window: '24h' }];
const guarded = () => ({ store: memoryStore(), policy: { version: 1, tools, rules }, onError() {} });
const rpc = (method, params) => ({ jsonrpc: '2.0', id: 1, method, params });

async function bytesAlive() {
  setFlagsFromString('--expose-gc');
  for (let turn = 0; turn < 3; turn++) await setImmediate(runInNewContext('gc')());
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

// The meter keeps a prompt's text for an estimate, and the guard a running tool's arguments in two forms.
test.each([
  [
    'the model gateway',
    1,
    (upstream) =>
      startModelGateway({
        guard: guarded(),
        callers: {},
        provider: 'anthropic',
        upstream,
        maxOutputTokens: 9,
      }),
    '/v1/messages',
    () => ({ model: MODEL, stream: true, messages: [{ role: 'user', content: '§' }] }),
  ],
  [
    'the A2A gateway',
    0,
    (url) =>
      startGateway({
        ...guarded(),
        upstreams: { one: { url, model: `anthropic:${MODEL}`, holdPerTask: 1 } },
      }),
    '/',
    () => rpc('message/stream', { message: { messageId: crypto.randomUUID(), parts: [{ text: '§' }] } }),
  ],
  [
    'the MCP proxy',
    2,
    (upstream) => proxyHttp({ guard: createGuard(guarded()), scope: {}, upstream }),
    '/mcp',
    () => rpc('tools/call', { name: 'read', arguments: { text: '§' } }),
  ],
])(
  'an open stream of %s keeps at most %i copies of its request',
  async (_name, copies, start, path, body) => {
    const upstream = await listen(async (incoming, response) => {
      let size = 0;
      for await (const chunk of incoming) size += chunk.length;
      if (size < TEXT.length || size !== Number(incoming.headers['content-length']))
        response.writeHead(404).end();
      else response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    });
    const gateway = await start(upstream.url);
    onTestFinished(async () => {
      await upstream.close({ timeoutMs: 0 });
      await gateway.close({ timeoutMs: 0 });
    });
    const open = async () => {
      const [head, tail] = JSON.stringify(body()).split('§');
      const headers = { 'content-type': 'application/json' };
      const sending = request(new URL(path, gateway.url), { method: 'POST', headers }).on('error', () => {});
      for (const part of [head, TEXT, tail]) sending.write(part);
      const [reply] = await once(sending.end(), 'response');
      expect(reply.on('error', () => {}).headers['content-type']).toBe('text/event-stream');
    };
    await open();
    const before = await bytesAlive();
    for (let count = 0; count < STREAMS; count++) await open();
    expect(((await bytesAlive()) - before) / STREAMS / TEXT.length).toBeLessThan(copies + 0.5);
  },
);
