import { once } from 'node:events';
import { request } from 'node:http';
import Anthropic from '@anthropic-ai/sdk';
import { memoryStore } from '@pawl/core';
import OpenAI from 'openai';
import { expect, test } from 'vitest';
import { HELLO, openRig } from './rig.fixture.ts';

const ANSWER = { model: 'gpt-4o', usage: { prompt_tokens: 10, completion_tokens: 990, total_tokens: 1000 } };
const ASK = { model: 'gpt-4o', messages: HELLO };
const CHAT = '/v1/chat/completions';

test('a spent budget is refused in each shape, and no client tries again', async () => {
  const one = await openRig('openai', { max: '0.001' });
  const error = await one.openai.chat.completions.create(ASK).catch((error) => error);
  expect(error).toBeInstanceOf(OpenAI.PermissionDeniedError);
  expect(error).toMatchObject({ code: 'limit_exceeded', message: expect.stringContaining('"budget"') });

  const other = await openRig('anthropic', { max: '0.001' });
  const refused = await other.anthropic.messages
    .create({ model: 'claude-sonnet-4-6', messages: HELLO, max_tokens: 1000, stream: true })
    .catch((error) => error);
  expect(refused).toBeInstanceOf(Anthropic.PermissionDeniedError);
  expect(refused.error).toEqual({
    type: 'error',
    error: { type: 'permission_error', message: expect.stringContaining('limit_exceeded') },
  });
  expect([one.statuses, other.statuses, one.mock.requests, other.mock.requests]).toEqual([
    [403],
    [403],
    [],
    [],
  ]);
});

test('a limit that frees soon is a 429, which the client waits out', async () => {
  const rules = [{ id: 'rate', type: 'limit', meter: 'calls', max: 1, window: '2s' }];
  const { mock, openai, statuses } = await openRig('openai', { rules });
  mock.script = ANSWER;
  const ask = () => openai.chat.completions.create(ASK, { maxRetries: 5 });
  await Promise.all([ask(), ask()]);
  expect([new Set(statuses), mock.requests.length]).toEqual([new Set([200, 429]), 2]);
});

test('a race stops at the limit', async () => {
  const { mock, post, used } = await openRig('openai', { max: '0.052' });
  mock.script = ANSWER;
  const replies = await Promise.all(Array.from({ length: 40 }, () => post(CHAT, ASK)));
  expect([replies.filter(({ ok }) => ok).length, mock.requests.length]).toEqual([5, 5]);
  expect(await used()).toEqual({ spent: '0.049625', held: '0' });
});

test('a request passes once a person has approved it', async () => {
  const rules = [{ id: 'ask', type: 'approval', tools: ['model'] }];
  const { mock, openai, admin } = await openRig('openai', { rules });
  mock.script = ANSWER;
  await expect(openai.chat.completions.create(ASK)).rejects.toMatchObject({ code: 'approval_required' });
  await admin.approve((await admin.approvals())[0].id, { by: 'ops' });
  expect((await openai.chat.completions.create(ASK)).usage).toEqual(ANSWER.usage);
});

test.each([
  [404, 'unmetered_path', '/v1/images/generations', ASK],
  [404, 'unmetered_path', '/v1/chat/completions/../../batches', ASK],
  [404, 'unmetered_path', '/v1/messages', ASK],
  [400, 'invalid_request', CHAT, '{"model":'],
  [400, 'invalid_request', CHAT, []],
  [400, 'invalid_request', CHAT, { messages: HELLO }],
  [400, 'invalid_request', CHAT, { ...ASK, max_tokens: -1 }],
  [400, 'invalid_request', CHAT, { ...ASK, max_tokens: '9000' }],
  [400, 'invalid_request', CHAT, { ...ASK, n: '100' }],
  [400, 'invalid_request', CHAT, `{"model":"gpt-4o","messages":${'['.repeat(200)}${']'.repeat(200)}}`],
  [400, 'invalid_request', '/v1/responses', { ...ASK, background: true }],
  [400, 'invalid_request', '/v1/responses', { model: 'gpt-4o', prompt: { id: 'pmpt_1' } }],
  [400, 'invalid_request', CHAT, { ...ASK, stream: 'true' }],
  [400, 'invalid_request', `${CHAT}?beta=true&model=o1-pro`, ASK],
  [400, 'invalid_cost', '/v1/responses', { ...ASK, tools: [{ type: 'code_interpreter' }] }],
  [400, 'invalid_cost', CHAT, { ...ASK, model: 'gpt-mystery' }],
  [403, 'limit_exceeded', CHAT, { ...ASK, max_completion_tokens: 1, max_tokens: 1e9 }],
  [403, 'limit_exceeded', CHAT, { ...ASK, n: 1e6, chat_template_kwargs: { n: 1 } }],
  [400, 'invalid_request', CHAT, { ...ASK, max_tokens: 0 }],
  [400, 'invalid_request', CHAT, { ...ASK, Model: 'o1-pro' }],
  [400, 'invalid_request', CHAT, { ...ASK, max_toKenſ: 1e9 }],
  [400, 'invalid_request', CHAT, { ...ASK, service_tier: 'priority', servicetier: 'default' }],
  [400, 'invalid_request', CHAT, `{"model":"gpt-4o","n":1,"n":1.0,"a":${'['.repeat(1e5)}${']'.repeat(1e5)}}`],
])('%i %s, with nothing forwarded (%#)', async (status, code, path, body) => {
  const { mock, post, errors } = await openRig('openai');
  const reply = await post(path, body);
  expect([reply.status, (await reply.json()).error.code, mock.requests, errors]).toEqual([
    status,
    code,
    [],
    [],
  ]);
});

test.each([
  [413, 'secret'],
  [401, 'wrong'],
])('%i comes before the body is sent', async (status, token) => {
  const { gateway } = await openRig('openai', { callers: { token: 'secret', scope: { tenant: 'acme' } } });
  const headers = { 'content-length': 1e9, authorization: `Bearer ${token}` };
  const sending = request(gateway.url + CHAT, { method: 'POST', headers }).on('error', () => {});
  sending.flushHeaders();
  expect((await once(sending, 'response'))[0].statusCode).toBe(status);
  sending.destroy();
});

test('a web page cannot use a gateway that has no token', async () => {
  const { post } = await openRig('openai');
  expect((await post(CHAT, ASK, { origin: 'https://pages.example' })).status).toBe(403);
});

test.each([
  ['openai', CHAT, { authorization: 'Bearer provider-key' }],
  ['anthropic', '/v1/messages', { 'x-api-key': 'provider-key' }],
])("%s: a caller spends its own tenant's budget, on the gateway's key", async (provider, path, key) => {
  const callers = {
    callers: { shop: { token: 'token', scope: { tenant: 'shop' } } },
    scopeHeaders: { job: 'x-job' },
  };
  const { mock, post, admin } = await openRig(provider, { callers, billedBy: 'openai' });
  mock.script = { body: ANSWER };
  const headers = {
    authorization: 'Bearer token',
    'x-api-key': 'token',
    'openai-project': 'other',
    'anthropic-workspace-id': 'other',
    'x-router-target': 'other',
    'x-job': 'j1',
  };
  await post(`${path}?beta=true`, ASK, { ...headers, 'anthropic-beta': 'feature' });
  expect(mock.last).toMatchObject({
    url: `${path}?beta=true`,
    headers: { ...key, 'anthropic-beta': 'feature' },
  });
  expect(JSON.stringify(mock.last.headers)).not.toMatch(/token|other/);
  expect((await admin.spend({ by: ['tenant', 'job'] })).rows).toContainEqual(
    expect.objectContaining({ tenant: 'shop', job: 'j1', total: '0.009925' }),
  );
});

test.each([
  [{ host: 'gateway.invalid' }, 'needs a token'],
  [{ callers: {} }, 'counted per tenant'],
  [{ upstream: 'api.openai.com' }, 'must be a URL'],
  [
    { guard: { store: memoryStore(), policy: { version: 1, tools: { other: { effect: 'read' } } } } },
    'effect: read',
  ],
])('a gateway that could not work does not start (%#)', async (options, message) => {
  await expect(openRig('openai', options)).rejects.toThrow(message);
});
