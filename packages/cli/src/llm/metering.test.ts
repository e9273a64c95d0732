import { once } from 'node:events';
import { connect } from 'node:net';
import { gzipSync } from 'node:zlib';
import { memoryStore } from '@pawl/core';
import { listen } from '@pawl/kit/http';
import { REQUEST_ID } from '@pawl/providers/mock';
import { TABLE } from '@pawl/providers/table';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HELLO, openRig } from './rig.fixture.ts';

const NOTHING = { spent: '0', held: '0' };
const chat = {
  model: 'gpt-4o',
  usage: { prompt_tokens: 10_000, completion_tokens: 1000, total_tokens: 11_000 },
};
const claude = {
  model: 'claude-sonnet-4-6',
  usage: { input_tokens: 100, output_tokens: 900, cache_read_input_tokens: 0 },
};
const STALLS = { pieces: Array(50).fill('It is paid. '), stopAfter: 10 };

const ASK = {
  'OpenAI Chat': async ({ openai }, model, stream) => {
    if (!stream)
      return (await openai.chat.completions.create({ model, messages: HELLO })).choices[0].message.content;
    let text = '';
    // A client that did not ask for the usage counts on a choice in every chunk.
    for await (const chunk of await openai.chat.completions.create({ model, messages: HELLO, stream }))
      text += chunk.choices[0].delta.content ?? '';
    return text;
  },
  'OpenAI Responses': async ({ openai: { responses } }, model, stream) => {
    const request = { model, input: HELLO };
    return (await (stream ? responses.stream(request).finalResponse() : responses.create(request)))
      .output_text;
  },
  Anthropic: async ({ anthropic: { messages } }, model, stream) => {
    const request = { model, messages: HELLO, max_tokens: 1000 };
    return (await (stream ? messages.stream(request).finalMessage() : messages.create(request))).content[0]
      .text;
  },
};

test.each(TABLE.filter(({ route }) => route in ASK))('$route is charged its bill: $title', async (row) => {
  const rig = await openRig(row.route === 'Anthropic' ? 'anthropic' : 'openai');
  rig.mock.script = { ...row, model: row.served ?? row.model };
  for (const stream of [false, true])
    expect(await ASK[row.route](rig, row.model, stream)).toBe('It is paid.');
  const charge = { cost: { USD: row.usd }, basis: { requestId: REQUEST_ID } };
  expect(await rig.settlements()).toMatchObject([charge, charge]);
});

const PAID = { role: 'assistant', content: 'It is paid.' };
const event = (fields: object) => `data: ${JSON.stringify({ model: chat.model, ...fields })}`;
test.each([
  ['a byte order mark', false, `\uFEFF${JSON.stringify({ ...chat, choices: [{ message: PAID }] })}`],
  [
    'no blank line after its text',
    true,
    event({ ...chat, choices: [{ delta: PAID, finish_reason: 'stop' }] }),
  ],
  [
    'no blank line after its usage',
    true,
    `${event({ choices: [{ delta: PAID }] })}\r\n\r\n${event({ ...chat, choices: [] })}`,
  ],
])('a reply with %s is read as the client reads it', async (_title, stream, body) => {
  const headers = { 'content-type': stream ? 'text/event-stream' : 'application/json' };
  const server = await listen((_request, response) => response.writeHead(200, headers).end(body));
  onTestFinished(() => server.close());
  const rig = await openRig('openai', { upstream: server.url });
  expect(await ASK['OpenAI Chat'](rig, chat.model, stream)).toBe('It is paid.');
  expect(await rig.used()).toEqual({ spent: '0.035', held: '0' });
});

test('embeddings are charged their input', async () => {
  const { mock, openai, used } = await openRig('openai');
  const usage = { prompt_tokens: 10_000, total_tokens: 10_000 };
  mock.script = { body: { object: 'list', data: [{ embedding: [0.5] }], usage } };
  const request = { model: 'text-embedding-3-small', input: ['a'], encoding_format: 'float' };
  expect((await openai.embeddings.create(request)).data[0].embedding).toEqual([0.5]);
  expect([mock.requests, await used()]).toEqual([[request], { spent: '0.0002', held: '0' }]);
});

test.each([
  ['openai', '/v1/chat/completions', chat, { stream: true, stream_options: { include_usage: true } }],
  ['openai', '/v1/chat/completions', chat, {}],
  ['anthropic', '/v1/messages', claude, { stream: true }],
  ['anthropic', '/v1/messages', { status: 529 }, { model: claude.model }],
])('%s: %s passes through unchanged (%#)', async (provider, path, script, more) => {
  const { mock, post } = await openRig(provider);
  mock.script = script;
  const body = { model: script.model, max_tokens: 10, ...more };
  const seen = async (reply) => [reply.status, reply.headers.get('request-id'), await reply.text()];
  const direct = await fetch(mock.url + path, { method: 'POST', body: JSON.stringify(body) });
  expect(await seen(await post(path, body))).toEqual(await seen(direct));
  expect(mock.requests).toEqual([body, body]);
});

test('a request with no bound is sent the one that is held, for each of its answers', async () => {
  const { mock, openai, used } = await openRig('openai');
  mock.script = { ...chat, ...STALLS };
  await openai.chat.completions.create({ model: 'gpt-4o', messages: HELLO, n: 3, stream: true });
  expect(mock.requests).toMatchObject([
    { max_completion_tokens: 1000, stream_options: { include_usage: true } },
  ]);
  expect(Number((await used()).held)).toBeCloseTo(0.03, 3);
});

test('a request that continues a response holds its history, at any gateway', async () => {
  const options = { max: '0.4', store: memoryStore() };
  const [{ mock, openai }, other] = [await openRig('openai', options), await openRig('openai', options)];
  mock.script = {
    model: 'gpt-4o',
    usage: { input_tokens: 99_000, output_tokens: 1000, total_tokens: 100_000 },
  };
  const { id } = await openai.responses.create({ model: 'gpt-4o', input: 'a' });
  const next = other.openai.responses.create({ model: 'gpt-4o', input: 'b', previous_response_id: id });
  await expect(next).rejects.toMatchObject({ code: 'limit_exceeded' });
});

test('other servers are priced by their own rates, or by those that are given', async () => {
  const prices = new Map([['local', { input: 1, output: 10 }]]);
  const rig = await openRig('openai', { billedBy: 'groq', prices });
  for (const model of ['llama-3.3-70b-versatile', 'local']) {
    rig.mock.script = { ...chat, model };
    await ASK['OpenAI Chat'](rig, model, false);
  }
  expect(await rig.used()).toEqual({ spent: '0.02669', held: '0' });
});

describe.each([
  ['openai', 'OpenAI Chat', chat],
  ['openai', 'OpenAI Responses', chat],
  ['anthropic', 'Anthropic', claude],
])('%s: %s', (provider, route, answer) => {
  const expectEstimate = async (rig) => {
    await expect.poll(async () => (await rig.used()).held).toBe('0');
    const [{ basis }] = await rig.settlements();
    expect(basis).toMatchObject({ estimated: true, tokens: { output: expect.closeTo(40, -1) } });
  };

  test('a client that leaves a stream is charged what it got, and the provider is cut off', async () => {
    const rig = await openRig(provider);
    rig.mock.script = { ...answer, ...STALLS };
    const api = { 'OpenAI Chat': rig.openai.chat.completions, 'OpenAI Responses': rig.openai.responses }[
      route
    ];
    let pieces = 0;
    for await (const event of await (api ?? rig.anthropic.messages).create({
      model: answer.model,
      stream: true,
      max_tokens: 99,
    }))
      if (JSON.stringify(event).includes('It is paid') && ++pieces === 10) break;
    await expectEstimate(rig);
    await expect.poll(() => rig.mock.open).toBe(0);
  });

  test('a stream that the provider cuts fails in the client', async () => {
    const rig = await openRig(provider);
    rig.mock.script = { ...answer, ...STALLS, cut: true };
    await expect(ASK[route](rig, answer.model, true)).rejects.toThrow('The connection to the server broke');
    await expectEstimate(rig);
  });

  test("an operator's abort ends a stream", async () => {
    const rig = await openRig(provider);
    rig.mock.script = { ...answer, ...STALLS };
    const asked = ASK[route](rig, answer.model, true).catch((error) => error);
    await expect.poll(() => rig.statuses).toEqual([200]);
    await rig.admin.pause({ tenant: 'acme' }, { by: 'ops', abort: true, force: true });
    expect((await asked).message).toMatch(/paused/i);
    await expectEstimate(rig);
    await expect.poll(() => rig.mock.open).toBe(0);
  });
});

test('an error status, a redirect and a provider that is down cost nothing', async () => {
  const { mock, post, used, errors } = await openRig('anthropic');
  const statusOf = async () => (await post('/v1/messages', { model: claude.model })).status;
  mock.script = { status: 529 };
  expect(await statusOf()).toBe(529);
  mock.script = { status: 308 };
  expect([await statusOf(), await used()]).toEqual([502, NOTHING]);

  await mock.close();
  const down = await openRig('anthropic', { upstream: mock.url });
  expect((await down.post('/v1/messages', { model: claude.model })).status).toBe(502);
  expect([await down.used(), down.errors.length, errors]).toEqual([NOTHING, 1, []]);
});

test.each(['application/json', 'text/event-stream'])(
  'compressed %s is an error, and not free',
  async (type) => {
    const upstream = await listen((_request, response) =>
      response.writeHead(200, { 'content-type': type, 'content-encoding': 'gzip' }).end(gzipSync('{}')),
    );
    onTestFinished(() => upstream.close());
    const { post, settlements } = await openRig('openai', { upstream: upstream.url });
    const reply = await post('/v1/chat/completions', { model: 'gpt-4o', messages: HELLO });
    expect([reply.status, (await reply.json()).error.code]).toEqual([502, 'upstream_compressed']);
    expect(await settlements()).toMatchObject([{ outcome: 'done', basis: { estimated: true } }]);
  },
);

test.each([
  ['compressed', (response) => response.setHeader('content-encoding', 'gzip').end(gzipSync('{}'))],
  ['cut short', (response) => response.write('{', () => response.destroy())],
])('a whole answer that comes %s is charged its bound', async (_how, answer) => {
  const { ask, responses, settlements } = await byHand();
  const asked = ask({}, undefined, 0);
  await expect.poll(() => responses.length).toBe(1);
  answer(responses[0]);
  expect((await asked).status).toBe(502);
  expect(await settlements()).toMatchObject([{ basis: { estimated: true, tokens: { output: 1000 } } }]);
});

const WORDS = 'It is paid. '.repeat(10);
test.each([
  { function_call: { arguments: WORDS } },
  { tool_calls: [{ custom: { input: WORDS } }] },
  { refusal: WORDS },
  { audio: { transcript: WORDS } },
  { content: [{ type: 'text', text: WORDS }] },
])('a stream that ends with no usage is charged for %j', async (delta) => {
  expect(await chargeFor({ choices: [{ delta }] })).toMatchObject({
    tokens: { output: expect.closeTo(41, -1) },
  });
});

test.each([{ reasoning_content: WORDS }, { tool_calls: [{ function: { arguments: WORDS } }] }])(
  'a running count beside %j is an estimate',
  async (delta) => {
    expect(await chargeFor({ ...chat, choices: [{ delta }] })).toMatchObject({ estimated: true });
  },
);

async function chargeFor(chunk) {
  const server = await listen((_request, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(event(chunk)),
  );
  onTestFinished(() => server.close());
  const { post, settlements } = await openRig('openai', { upstream: server.url });
  await (await post('/v1/chat/completions', { model: chat.model, stream: true })).text();
  return (await settlements())[0].basis;
}

test('a stop cuts the streams that outlast it, and settles them', async () => {
  const rig = await openRig('anthropic');
  rig.mock.script = { ...claude, ...STALLS };
  const asked = ASK.Anthropic(rig, claude.model, true).catch(() => 'cut');
  await expect.poll(() => rig.statuses).toEqual([200]);
  await rig.gateway.close({ timeoutMs: 10 });
  expect([await asked, (await rig.used()).held, await rig.admin.unknown()]).toEqual(['cut', '0', []]);
});

/** A provider that the test answers by hand. */
async function byHand(options) {
  const responses = [];
  const provider = await listen((_request, response) => responses.push(response));
  onTestFinished(() => provider.close({ timeoutMs: 0 }));
  const rig = await openRig('anthropic', { upstream: provider.url, ...options });
  const ask = (more, signal, maxRetries) =>
    rig.anthropic.messages
      .create({ model: claude.model, messages: HELLO, max_tokens: 1000, ...more }, { signal, maxRetries })
      .catch((error) => error);
  return { ...rig, responses, ask };
}

function postByHand({ port }) {
  const body = JSON.stringify({ model: claude.model });
  const socket = connect(port, '127.0.0.1').resume();
  socket.write(
    `POST /v1/messages HTTP/1.1\r\nhost: 127.0.0.1\r\ncontent-length: ${body.length}\r\n\r\n${body}`,
  );
  return socket;
}

test.each(['leaves', 'is aborted'])(
  'a stream whose client %s before any reply is charged its input',
  async (how) => {
    const { ask, responses, admin, settlements, statuses } = await byHand();
    const leaving = new AbortController();
    const asked = ask({ stream: true }, leaving.signal);
    await expect.poll(() => responses.length).toBe(1);
    const cutOff = once(responses[0], 'close');
    if (how === 'leaves') leaving.abort();
    else await admin.pause({ tenant: 'acme' }, { by: 'ops', abort: true, force: true });
    await Promise.all([asked, cutOff]);
    await expect.poll(settlements).toMatchObject([{ basis: { estimated: true } }]);
    expect(Object.keys((await settlements())[0].basis.tokens)).toEqual(['input']);
    expect(statuses).toEqual(how === 'leaves' ? [] : [403]);
  },
);

test.each([
  ['comes', { cost: { USD: '0.0138' } }],
  ['is cut by a stop', { basis: { estimated: true } }],
])('a whole reply whose client has left is charged when it %s', async (how, charge) => {
  const { responses, settlements, gateway } = await byHand();
  const socket = postByHand(gateway);
  await expect.poll(() => responses.length).toBe(1);
  await once(socket.end(), 'close');
  if (how === 'comes') responses[0].end(JSON.stringify(claude));
  else await gateway.close();
  await expect.poll(settlements).toMatchObject([charge]);
});

const QUOTES_KEY = '{"error":{"message":"No such key: provider-key."}}';
test.each([
  [401, {}, QUOTES_KEY, 'No such key: [redacted].'],
  [200, {}, QUOTES_KEY, 'No such key: [redacted].'],
  [401, { 'content-encoding': 'gzip' }, gzipSync(QUOTES_KEY), expect.stringContaining('compressed')],
])("an error under %i %j does not show the gateway's key", async (status, headers, body, message) => {
  const { post, responses } = await byHand();
  const asked = post('/v1/messages', { model: claude.model });
  await expect.poll(() => responses.length).toBe(1);
  responses[0].writeHead(status, headers).end(body);
  const reply = await asked;
  expect([reply.status, await reply.json()]).toMatchObject([status, { error: { message } }]);
});

const LONG_KEY = 'provider-key-0123456789';
test.each([
  ...[0, 1, 22, 23].map((at) => [LONG_KEY, at, '[redacted]', null]),
  ['placeholder', 3, 'placeholder', 'placeholder'],
])('a stream that quotes the key %s, cut %i bytes into it, shows %s', async (apiKey, at, shown, header) => {
  const { post, responses } = await byHand({ apiKey });
  const asked = post('/v1/messages', { model: claude.model, stream: true });
  await expect.poll(() => responses.length).toBe(1);
  const events = `event: error\ndata: {"type":"error","error":{"message":"Clé ${apiKey}?"}}\n\n: unfinished`;
  const cut = events.indexOf(apiKey) + at;
  responses[0]
    .writeHead(200, { 'content-type': 'text/event-stream', 'x-echo': apiKey })
    .write(events.slice(0, cut));
  const reply = await asked;
  responses[0].end(events.slice(cut));
  expect([await reply.text(), reply.headers.get('x-echo')]).toEqual([events.replace(apiKey, shown), header]);
});

test('a stream that is turned down in its first event costs nothing', async () => {
  const { ask, responses, used } = await byHand();
  const asked = ask({ stream: true });
  await expect.poll(() => responses.length).toBe(1);
  const data = JSON.stringify({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } });
  responses[0].writeHead(200, { 'content-type': 'text/event-stream' }).end(`event: error\ndata: ${data}\n\n`);
  await expect((await asked)[Symbol.asyncIterator]().next()).rejects.toThrow('Overloaded');
  await expect.poll(used).toEqual(NOTHING);
});

test('a request whose client left while it waited for a slot is never sent', async () => {
  const rules = [{ id: 'one', type: 'concurrency', max: 1, wait: '30s' }];
  const { ask, responses, settlements, gateway } = await byHand({ rules });
  const first = ask();
  await expect.poll(() => responses.length).toBe(1);
  await once(postByHand(gateway).end(), 'close');
  responses[0].writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(claude));
  await first;
  await expect.poll(settlements).toMatchObject([{ outcome: 'done' }, { outcome: 'no_effect' }]);
  expect(responses).toHaveLength(1);
});
