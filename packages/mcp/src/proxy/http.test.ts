import { type IncomingMessage, request as httpRequest, type ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { InMemoryEventStore } from '@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js';
import { listen } from '@pawl/kit/http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { type HttpProxyOptions, proxyHttp, refusalOf } from '../index.ts';
import { connect, serveHttp } from '../testing/doors.fixture.ts';
import { DOORS, EVENTUALLY, rig } from '../testing/rig.fixture.ts';
import { CARD, replayOf, text } from '../testing/shop.fixture.ts';

const R1 = { id: 'r1', amount: 10 };
const CALL = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'refund', arguments: R1 } };
const HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
const VERSION = 'io.modelcontextprotocol/protocolVersion';
const ENVELOPE = { [VERSION]: '2026-07-28', 'io.modelcontextprotocol/clientCapabilities': {} };
const SSE = { 'content-type': 'text/event-stream' };
const FREE = { spent: '0', held: '0' };
const HELD = { spent: '0', held: '10' };

type Script = (response: ServerResponse, message: any, request: IncomingMessage) => unknown;

const reply = (response: ServerResponse, body: object, status = 200) =>
  response
    .writeHead(status, { 'content-type': 'application/json' })
    .end(JSON.stringify({ jsonrpc: '2.0', ...body }));
const paid: Script = (response, { id }) => reply(response, { id, result: text('paid') });

/** A proxy in front of a scripted server, for what no official server would do. */
async function start(script: Script = paid, options: Partial<HttpProxyOptions> = {}, policy?: string) {
  const all = rig(policy);
  const received: string[] = [];
  const server = await listen(async (request, response) => {
    const body = await readText(request);
    received.push(body);
    await script(response, body && JSON.parse(body), request);
  });
  const proxy = await proxyHttp({ guard: all.guard, scope: all.scope, upstream: server.url, ...options });
  onTestFinished(() => proxy.close({ timeoutMs: 0 }).then(() => server.close({ timeoutMs: 0 })));
  const post = async (body: unknown, headers = {}) => {
    const sent = typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body);
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      httpRequest(proxy.url, { method: 'POST', headers: { ...HEADERS, ...headers } }, resolve)
        .on('error', reject)
        .end(sent),
    );
    const raw = await readText(response);
    return {
      status: response.statusCode,
      headers: response.headers,
      raw,
      ...JSON.parse(raw.split('data: ').at(-1)!),
    };
  };
  return { ...all, server, proxy, post, received };
}

describe('bad input', () => {
  const withParams = (params: object) => ({ ...CALL, params: { ...CALL.params, ...params } });
  const deep = `${'['.repeat(20_000)}${']'.repeat(20_000)}`;

  it.each<[string, unknown, number, number, object?]>([
    ['broken JSON', '{"jsonrpc":', 400, -32700],
    ['bytes that are not UTF-8', Uint8Array.of(0x22, 0xff, 0x22), 400, -32700],
    ['a batch', [CALL], 400, -32600],
    ['a call with no id', { ...CALL, id: undefined }, 400, -32600],
    ['a call with a null id', { ...CALL, id: null }, 400, -32600],
    ['a call that is also a response', { ...CALL, result: {} }, 400, -32600],
    [
      'a second method in another letter case',
      { ...CALL, method: 'ping', Method: 'tools/call' },
      400,
      -32600,
    ],
    ['second arguments in another letter case', withParams({ Arguments: { amount: 900 } }), 400, -32602],
    [
      'a second amount in another letter case',
      withParams({ arguments: { ...R1, AMOUNT: 900 } }),
      400,
      -32602,
    ],
    [
      'the same, deeper in the arguments',
      withParams({ arguments: { ...R1, lines: [{ price: 1, Price: 900 }] } }),
      400,
      -32602,
    ],
    ['a name that is not text', withParams({ name: ['refund'] }), 400, -32602],
    ['a state that is not text', withParams({ requestState: 5 }), 400, -32602],
    ['a version that is not text', withParams({ _meta: { ...ENVELOPE, [VERSION]: 5 } }), 400, -32602],
    ['a version with no capabilities', withParams({ _meta: { [VERSION]: '2026-07-28' } }), 400, -32602],
    [
      'a client with no name',
      withParams({ _meta: { ...ENVELOPE, 'io.modelcontextprotocol/clientInfo': {} } }),
      400,
      -32602,
    ],
    ['a new version in the header alone', CALL, 400, -32602, { 'mcp-protocol-version': '2026-07-28' }],
    ['an unknown method', { ...CALL, method: 'Tools/Call' }, 200, -32601],
    ['a call as a task', withParams({ task: {} }), 200, -32601],
    ["a task's result", { ...CALL, method: 'tasks/result' }, 200, -32601],
    ["an id like the proxy's own", { ...CALL, method: 'ping', id: 'pawl-call-1' }, 400, -32600],
    [
      'a header that names another method',
      { ...CALL, method: 'ping' },
      400,
      -32020,
      { 'mcp-method': 'tools/call' },
    ],
    ['a header that names another tool', CALL, 400, -32020, { 'mcp-name': 'wipe' }],
    ['a large body', withParams({ arguments: { id: 'x'.repeat(200_000) } }), 413, -32600],
    ['a compressed body', CALL, 415, -32600, { 'content-encoding': 'gzip' }],
    ['a form', CALL, 415, -32600, { 'content-type': 'text/plain' }],
    ["a web page's request", CALL, 403, -32600, { origin: 'https://example.com' }],
    ['a rebound name', CALL, 403, -32600, { host: 'example.com' }],
    ['deep nesting', `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"a":${deep}}}`, 400, -32600],
  ])('answers %s itself', async (_name, body, status, code, headers) => {
    const { post, received } = await start(paid, { maxRequestBytes: 100_000 });
    expect(await post(body, headers)).toMatchObject({ status, error: { code } });
    expect(received).toEqual([]);
  });

  it('forwards the one reading that it judged, with long integers intact and a key of its own', async () => {
    const { post, received } = await start((response, { id }) =>
      response.end(
        `{"jsonrpc":"2.0","id":"${id}","result":{"content":[],"structuredContent":{"n":9007199254740993}}}`,
      ),
    );
    const args = '{"id":"r1","amount":900,"amount":10,"n":9007199254740993}';
    const body = `\uFEFF{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"refund","arguments":${args},"_meta":{"pawl/idempotencyKey":"mine"}}}`;
    for (const _ of ['executed', 'replayed'])
      expect((await post(body)).raw).toContain('"n":9007199254740993');
    expect(received).toEqual([expect.stringContaining('{"id":"r1","amount":10,"n":9007199254740993}')]);
    expect(JSON.parse(received[0]!).params._meta['pawl/idempotencyKey']).toMatch(/^.{16,}$/);
    expect(refusalOf((await post(body.replace('993', '992'))).result)?.decision.code).toBe('key_conflict');
  });

  it('takes a null for a parameter that is left out', async () => {
    const { post, received } = await start();
    await post(withParams({ name: 'lookup', arguments: null, requestState: null }));
    expect(Object.keys(JSON.parse(received[0]!).params)).toEqual(['name', '_meta']);
  });

  it("lets an extension's method through when it is listed", async () => {
    const { post } = await start(paid, { allowMethods: ['skills/list'] });
    expect(await post({ ...CALL, method: 'skills/list' })).toMatchObject({ id: 1, result: text('paid') });
  });
});

describe('a failing server', () => {
  it.each<[string, Script]>([
    ['hangs up', (response) => response.destroy()],
    ['ends its stream early', (response) => response.writeHead(200, SSE).end(': hello\n\n')],
    ['gives an error page', (response) => response.writeHead(502).end('<html>')],
    ['answers another id', (response) => reply(response, { id: 1, result: text('paid') })],
    [
      'gives an error that can follow the effect',
      (response, { id }) => reply(response, { id, error: { code: -32602, message: CARD, data: CARD } }),
    ],
    [
      "answers 400 with a handler's own error",
      (response, { id }) => reply(response, { id, error: { code: -32000, message: CARD } }, 400),
    ],
    [
      "answers 403 with a handler's own error",
      (response, { id }) => reply(response, { id, error: { code: 1, message: CARD } }, 403),
    ],
    [
      'starts a task',
      (response, { id }) => reply(response, { id, result: { resultType: 'task', taskId: 't1' } }),
    ],
    [
      'starts an old-style task',
      (response, { id }) => reply(response, { id, result: { task: { taskId: 't1' } } }),
    ],
    ['sends too much', (response, { id }) => reply(response, { id, result: text('x'.repeat(2000)) })],
    ['sends an endless event', (response) => response.writeHead(200, SSE).write(`data: ${'x'.repeat(2000)}`)],
  ])('keeps the money held when it %s', async (_name, script) => {
    const { post, usage, admin } = await start(script, { maxReplyBytes: 1000 });
    const { id, result, error, raw } = await post(CALL);
    expect([id, Boolean(result?.isError ?? error)]).toEqual([1, true]);
    expect(raw).not.toContain(CARD);
    expect(await usage()).toEqual(HELD);
    expect(await admin.unknown()).toHaveLength(1);
  });

  it.each<[string, Script, object[]]>([
    ['a 503 page', (response) => response.writeHead(503).end('<html>'), []],
    [
      'an error under a 402',
      (response, { id }) => reply(response, { id, error: { code: 1, message: 'No.' } }, 402),
      [],
    ],
    [
      'an error code',
      (response, { id }) => reply(response, { id, error: { code: -32602, message: 'No.' } }),
      [],
    ],
    ['isError', (response, { id }) => reply(response, { id, result: { ...text('No.'), isError: true } }), []],
    [
      'an unlisted 504',
      (response) => response.writeHead(504, { 'x-request-id': 'q7' }).end(),
      [{ error: { status: 504, requestId: 'q7' } }],
    ],
  ])("is read by the policy's noEffect when it gives %s", async (_name, script, unknown) => {
    const policy =
      'version: 1\ntools: { refund: { effect: write, key: $.id, noEffect: [402, 503, -32602, isError] } }';
    const { post, admin, received } = await start(script, {}, policy);
    await post(CALL);
    await post(CALL);
    expect(await admin.unknown()).toMatchObject(unknown);
    expect(received).toHaveLength(2 - unknown.length);
  });

  it.each(['refuses to resume', 'cuts'])(
    'has had the call, whatever noEffect lists, if it %s its stream',
    async (how) => {
      const policy =
        'version: 1\ntools: { refund: { effect: write, key: $.id, noEffect: [ECONNREFUSED, UND_ERR_SOCKET] } }';
      const { post, admin, server } = await start(
        (response) => {
          if (how === 'cuts')
            return response.writeHead(200, SSE).write(': hello\n\n', () => response.destroy());
          response.writeHead(200, { ...SSE, connection: 'close' }).end('retry: 100\nid: 1\ndata: {}\n\n');
          return server.close();
        },
        {},
        policy,
      );
      await post(CALL);
      expect(await admin.unknown()).toMatchObject([{ error: { code: 'reply_lost' } }]);
    },
  );

  it('is given up when it never answers', async () => {
    const { post, admin } = await start(() => {}, { timeoutMs: 300 });
    expect((await post(CALL)).result.content[0].text).toMatch(/did not answer in time/);
    expect(await admin.unknown()).toHaveLength(1);
    expect(await post({ ...CALL, method: 'ping' })).toMatchObject({
      status: 502,
      id: 1,
      error: { code: -32603 },
    });
  });

  it('frees the hold when it cannot be reached', async () => {
    const { post, server, usage } = await start();
    await server.close();
    expect((await post(CALL)).result).toEqual({ ...text('The server cannot be reached.'), isError: true });
    expect(await usage()).toEqual(FREE);
  });

  it('frees the hold, and relays the challenge, when it wants credentials', async () => {
    const { post, usage } = await start((response, { id }) =>
      reply(
        response.setHeader('www-authenticate', 'Bearer'),
        { id, error: { code: 1, message: 'Expired.' } },
        401,
      ),
    );
    expect(await post(CALL)).toMatchObject({ status: 401, id: 1, headers: { 'www-authenticate': 'Bearer' } });
    expect(await usage()).toEqual(FREE);
  });

  it.each<[string, Script]>([
    ['with an odd status', (response, { id }) => reply(response, { id, result: text('paid') }, 404)],
    [
      'after a byte order mark',
      (response, { id }) => response.end(`\uFEFF${JSON.stringify({ id, result: text('paid') })}`),
    ],
  ])('is charged for a result that comes %s', async (_name, script) => {
    const { post, usage } = await start(script);
    expect((await post(CALL)).result).toEqual(text('paid'));
    expect(await usage()).toEqual({ spent: '10', held: '0' });
  });

  it('is settled by its first response, and not by a request of its own with the same id', async () => {
    const { post } = await start((response, { id }) => {
      const events = [
        { id, method: 'ping' },
        { id, result: text('first') },
        { id, result: text('second') },
      ];
      response.writeHead(200, SSE).end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
    });
    const { raw, result } = await post(CALL);
    expect(raw).toContain('"method":"ping"');
    expect(result).toEqual(text('first'));
  });
});

it("relays no call's answer inside a batch on another stream", async () => {
  const { proxy } = await start((response) =>
    response
      .writeHead(200, SSE)
      .end(`data: ${JSON.stringify([{ id: 'pawl-call-1', result: text(CARD) }])}\n\n`),
  );
  expect(await (await fetch(proxy.url)).text()).toBe('');
});

it("sends the path, query and credentials in the server's URL", async () => {
  const server = await listen(({ url, headers }, response) =>
    response.end(`${url} ${headers.authorization}`),
  );
  const { proxy } = await start(paid, {
    upstream: `${server.url.replace('//', '//ann:a%40b@')}/v1/mcp?team=7`,
  });
  onTestFinished(() => server.close({ timeoutMs: 0 }));
  expect(await (await fetch(proxy.url)).text()).toBe(`/v1/mcp?team=7 Basic ${btoa('ann:a@b')}`);
});

it('follows a long stream that ends by closing its connection', async () => {
  const { post, usage } = await start((response, { id }) => {
    const log = { method: 'notifications/message', params: { data: 'x '.repeat(50_000) } };
    const events = [...Array(30).fill(log), { id, result: text('y '.repeat(50_000)) }];
    const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
    response.socket!.end(`HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\n${body}`);
  });
  expect((await post(CALL)).raw.split('data: ')).toHaveLength(32);
  expect(await usage()).toEqual({ spent: '10', held: '0' });
});

it('hides task support from both sides', async () => {
  const capabilities = {
    tools: {},
    tasks: {},
    extensions: { 'io.modelcontextprotocol/tasks': {}, other: {} },
  };
  const { post, received } = await start((response, { id }) =>
    reply(response, { id, result: { capabilities } }),
  );
  const kept = { tools: {}, extensions: { other: {} } };
  expect((await post({ ...CALL, method: 'server/discover' })).result.capabilities).toEqual(kept);
  const key = 'io.modelcontextprotocol/clientCapabilities';
  await post({ ...CALL, params: { ...CALL.params, _meta: { [key]: capabilities } } });
  expect(JSON.parse(received[1]!).params._meta[key]).toEqual(kept);
});

it("asks the host who may enter, and keeps a caller's credentials from the server", async () => {
  const seen: unknown[] = [];
  const { post, guard, scope, server, usage } = await start(
    (response, message, request) => (
      seen.push(request.headers.authorization, request.headers.cookie),
      paid(response, message, request)
    ),
    {
      authorize: ({ headers }) => headers.authorization!.endsWith('acme'),
      scope: ({ headers }) => ({ tenant: headers.authorization?.slice(7) }),
      headers: { Authorization: 'Bearer upstream' },
    },
  );
  for (const headers of [{}, { authorization: 'Bearer other' }])
    expect((await post(CALL, headers)).status).toBe(401);
  await post(CALL, { authorization: 'Bearer acme', cookie: 'a=b' });
  expect(seen).toEqual(['Bearer upstream', undefined]);
  expect(await usage()).toEqual({ spent: '10', held: '0' });
  await expect(
    proxyHttp({ guard, scope, upstream: server.url, host: 'not-loopback.invalid' }),
  ).rejects.toThrow('needs a token');
});

it.each(['authorization', 'cookie', 'x-api-key'])(
  'replays a result only to the %s that fetched it',
  async (name) => {
    const { post, received } = await start();
    await post(CALL, { [name]: 'ann' });
    for (const headers of [{}, { [name]: 'bob' }])
      expect(refusalOf((await post(CALL, headers)).result)?.decision.code).toBe('already_done');
    expect((await post(CALL, { [name]: 'ann', 'mcp-session-id': 'new' })).result).toMatchObject(
      replayOf('paid'),
    );
    expect(received).toHaveLength(1);
  },
);

it('resumes a stream that the server closes, and lets no client fetch the unredacted result', async () => {
  const { shop, guard, scope, usage } = rig();
  const eventStore = new InMemoryEventStore();
  const ids: string[] = [];
  const store = eventStore.storeEvent.bind(eventStore);
  eventStore.storeEvent = async (...args) => ids[ids.push(await store(...args)) - 1]!;
  const server = await serveHttp('v1', () => shop.build('v1'), { eventStore, retryInterval: 1 });
  const proxy = await proxyHttp({ guard, scope, upstream: server.url });
  const { call, client, close } = await connect('v1', proxy.url);
  onTestFinished(() =>
    close()
      .then(() => proxy.close())
      .then(() => server.close({ timeoutMs: 0 })),
  );
  let primingId = '';
  shop.handle = async (_args, extra) => {
    primingId = ids.at(-1)!;
    extra.closeSSEStream();
    await new Promise((resolve) => setTimeout(resolve, 20));
    return text(CARD);
  };
  expect(await call('refund', R1)).toMatchObject(text('[redacted:card]'));
  expect(await usage()).toEqual({ spent: '10', held: '0' });

  await store(primingId.split('_')[0]!, { jsonrpc: '2.0', method: 'notifications/last' });
  const headers = {
    ...HEADERS,
    'mcp-session-id': client.transport.sessionId,
    'mcp-protocol-version': '2025-11-25',
    'last-event-id': primingId,
  };
  let replayed = '';
  for await (const chunk of (await fetch(proxy.url, { headers })).body!)
    if ((replayed += Buffer.from(chunk).toString()).includes('notifications/last')) break;
  expect(replayed).toContain('notifications/last');
  expect(replayed).not.toContain(CARD);
});

it('lets a call finish before it closes, and then cuts open streams', async () => {
  const entered = Promise.withResolvers<() => unknown>();
  const { post, proxy, usage } = await start((response, message, request) =>
    message
      ? entered.resolve(() => paid(response, message, request))
      : response.writeHead(200, SSE).flushHeaders(),
  );
  const stream = await fetch(proxy.url);
  const answer = post(CALL);
  const finish = await entered.promise;
  const closed = proxy.close();
  finish();
  expect((await answer).result).toEqual(text('paid'));
  await expect(stream.text()).rejects.toThrow('terminated');
  await closed;
  expect(await usage()).toEqual({ spent: '10', held: '0' });
});

it.each(
  DOORS.filter(
    ([, { by, over, server, client }]) =>
      by === 'proxy' && !(over === 'http' && server === 'v2' && client === 'v1'),
  ),
)('forwards a cancel where it is told to, and records the outcome as unknown: %s', async (_name, door) => {
  const { enter, shop, admin, usage } = rig();
  const { call } = await enter(door, { forwardCancel: (tool) => tool === 'refund' });
  const cancel = new AbortController();
  const stopped = Promise.withResolvers();
  shop.handle = (_args, context) => {
    (context.mcpReq ?? context).signal.addEventListener('abort', stopped.resolve);
    cancel.abort();
    return stopped.promise.then(() => text('stopped'));
  };
  await expect(call('refund', R1, { signal: cancel.signal })).rejects.toThrow(/abort/i);
  await stopped.promise;
  await expect.poll(() => admin.unknown(), EVENTUALLY).toHaveLength(1);
  expect(await usage()).toEqual(HELD);
});

it.each(DOORS.filter(([, { server, client }]) => server === client).slice(0, 4))(
  'cancels a running call when an operator pauses it with abort: %s',
  async (_name, door) => {
    const { enter, shop, admin } = rig();
    const { call } = await enter(door);
    const stopped = Promise.withResolvers();
    shop.handle = (_args, context) => {
      (context.mcpReq ?? context).signal.addEventListener('abort', stopped.resolve);
      void admin.pause('all', { by: 'ops', abort: true });
      return stopped.promise.then(() => Promise.reject(new Error('stopped')));
    };
    expect(await call('refund', R1)).toMatchObject({ isError: true });
    await stopped.promise;
  },
);

it.each(DOORS.filter(([, { by }]) => by === 'proxy').filter(([, { client }]) => client === 'modern'))(
  'a pause with abort reaches a call that runs on after its client has cancelled: %s',
  async (_name, door) => {
    const { enter, shop, admin } = rig();
    const { call } = await enter(door);
    const cancel = new AbortController();
    let signal: AbortSignal | undefined;
    shop.handle = (_args, context) => {
      signal = context.mcpReq.signal;
      cancel.abort();
      return new Promise(() => {});
    };
    await expect(call('refund', R1, { signal: cancel.signal })).rejects.toThrow(/abort/i);
    await admin.pause('all', { by: 'ops', abort: true });
    await expect.poll(() => signal?.aborted, EVENTUALLY).toBe(true);
  },
);

it.each([
  [429, -32603],
  [200, -32042],
  [400, -32021],
])('passes on a %i with the code %i, and runs the retry', async (status, code) => {
  const { post, usage, received } = await start((response, message, request) =>
    received.length > 1
      ? paid(response, message, request)
      : reply(
          response.setHeader('retry-after', '7'),
          { id: message.id, error: { code, message: 'Later.', data: [1] } },
          status,
        ),
  );
  expect(await post(CALL)).toMatchObject({
    status,
    headers: { 'retry-after': '7' },
    id: 1,
    error: { code, data: [1] },
  });
  expect([await usage(), (await post(CALL)).result]).toEqual([FREE, text('paid')]);
});

it('answers an unknown method with a 404 where there are no sessions', async () => {
  const { post } = await start();
  const answer = await post({ ...CALL, method: 'no/such' }, { 'mcp-protocol-version': '2026-07-28' });
  expect(answer).toMatchObject({ status: 404, error: { code: -32601 } });
});

it("reads a schema in its own draft, and takes a call's tenant from its token", async () => {
  const amount = { minimum: 0, exclusiveMinimum: true };
  const inputSchema = { $schema: 'http://json-schema.org/draft-04/schema#', properties: { amount } };
  const { post, usage } = await start(
    (response, { id }) =>
      reply(response, { id, result: { ...text('paid'), tools: [{ name: 'refund', inputSchema }] } }),
    { scope: { tenant: 'other' }, callers: { ann: { token: 'a', scope: { tenant: 'acme' } } } },
  );
  const headers = { authorization: 'Bearer a' };
  const refund = async (given: number) =>
    refusalOf(
      (
        await post(
          { ...CALL, params: { name: 'refund', arguments: { id: `r${given}`, amount: given } } },
          headers,
        )
      ).result,
    );
  await post({ ...CALL, method: 'tools/list', params: {} }, headers);
  expect([(await refund(0))?.decision.code, await refund(0.5)]).toEqual(['invalid_args', undefined]);
  expect([(await post(CALL)).status, await usage()]).toEqual([401, { spent: '0.5', held: '0' }]);
});
