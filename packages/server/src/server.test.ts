import { request as httpRequest } from 'node:http';
import { Validator } from '@cfworker/json-schema';
import { createAdmin, createGuard, memoryStore, type Store } from '@pawl/core';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { type ApiOptions, createHandler, openapi, startServer } from './index.ts';

const policy = `version: 1
tools:
  refund: { effect: pay, cost: { USD: $.amount }, key: [$.id], noEffect: [402] }
  spend: { effect: pay, cost: { USD: $.amount }, key: none }
rules:
  - { id: daily, type: limit, meter: USD, max: "100", window: 24h, per: [tenant] }
  - { id: large, type: approval, over: { USD: "75" } }`;
const ACME = { tenant: 'acme' };
const CALLERS = {
  token: 'own',
  callers: { a: { token: 'a', scope: ACME }, b: { token: 'b', scope: ACME }, loose: { token: 'loose' } },
};
const refund = (id: unknown, amount: unknown, more = {}) => ({
  tool: 'refund',
  args: { id, amount },
  ...more,
});
const spend = (amount: number, more = {}) => ({ tool: 'spend', args: { amount }, ...more });
const { paths, components } = openapi as any;

/** Every reply in these tests is held against the OpenAPI document, and so is every request that is taken. */
function expectDocumented(method: string, sent: unknown, status: number, reply: unknown) {
  const { requestBody, responses } = paths[`/v1/${method}`].post;
  const errors = ({ content }: any, value: unknown) =>
    new Validator(structuredClone({ ...content['application/json'].schema, components }), '2020-12').validate(
      value,
    ).errors;
  expect(Object.keys(responses)).toContain(String(status));
  expect(errors(responses[status], reply)).toEqual([]);
  if (status === 200 && typeof sent === 'object') expect(errors(requestBody, sent)).toEqual([]);
}

describe.each(['a server', 'a mounted handler'])('%s', (kind) => {
  async function open(options: Partial<ApiOptions> = {}) {
    const all = { store: memoryStore(), policy, duplicateWaitMs: 0, ...CALLERS, ...options };
    const made = kind === 'a server' ? await startServer(all) : createHandler(all);
    onTestFinished(() => made.close());
    const send = (path: string, init?: RequestInit) =>
      'url' in made
        ? fetch(made.url + path, init)
        : made.fetch(new Request(`https://app.test/pawl${path}`, init));
    const post = async (method: string, sent: object | string, token = 'a', signal?: AbortSignal) => {
      const body = typeof sent === 'string' ? sent : JSON.stringify(sent);
      const response = await send(`/v1/${method}`, {
        method: 'POST',
        body,
        signal,
        headers: { authorization: `Bearer ${token}` },
      });
      const reply: any = await response.json();
      expectDocumented(method, sent, response.status, reply);
      return response.ok ? reply : `${response.status} ${reply.error.code}: ${reply.error.message}`;
    };
    const admin = createAdmin({ store: all.store, policy });
    return { send, post, admin, store: all.store, usage: () => admin.usage('daily', ACME) };
  }

  it('checks, holds, renews, settles and replays', async () => {
    const { post, usage } = await open();
    expect(await post('check', refund('r1', 60))).toEqual({ status: 'allowed', cost: { USD: '60' } });
    const { id } = await post('begin', refund('r1', 60, { leaseMs: 5000 }));
    expect(await post('begin', refund('r2', 60))).toMatchObject({ decision: { code: 'limit_exceeded' } });
    expect(await post('check', refund('r2', 60))).toMatchObject({ status: 'denied' });
    expect(await post('renew', { id })).toBe(true);
    const settlement = { id, happened: true, value: { receipt: 7 }, cost: { USD: '10.5' } };
    expect([await post('settle', settlement), await post('settle', settlement)]).toEqual([true, false]);
    expect(await post('renew', { id })).toBe(false);
    expect(await post('begin', refund('r1', 60))).toEqual({ status: 'replayed', value: { receipt: 7 } });
    expect(await post('begin', refund('r3', 80))).toMatchObject({ status: 'challenged' });
    expect(await usage()).toMatchObject({ spent: '10.5', held: '0' });
  });

  it('keeps the money of an unknown outcome, unless the policy knows its error', async () => {
    const { post, usage, admin } = await open();
    for (const status of [402, 500]) {
      const { id } = await post('begin', refund(status, 30));
      await post('settle', { id, happened: 'unknown', error: { status } });
    }
    expect([await usage(), await admin.unknown()]).toMatchObject([
      { remaining: '70' },
      [{ error: { status: 500 } }],
    ]);
  });

  it('admits no more than the limit from two servers, and one hold for a request that is sent to both', async () => {
    const one = await open();
    const two = await open({ store: one.store });
    const asked = Array.from({ length: 20 }, (_, index) => spend(10, { requestKey: `k${index}` }));
    const answers = await Promise.all(
      asked.flatMap((call) => [one.post('begin', call), two.post('begin', call)]),
    );
    const ids = answers.flatMap(({ id }) => id ?? []);
    expect([ids.length, new Set(ids).size]).toEqual([20, 10]);
    expect(await one.usage()).toMatchObject({ held: '100' });
  });

  it('lets a caller reach only its own holds, also on a server that did not take them', async () => {
    const { post, store, usage } = await open();
    const other = await open({ store });
    const { id } = await post('begin', refund('r1', 60));
    expect(await post('begin', refund('r1', 60), 'b')).toMatchObject({ decision: { callId: id } });
    for (const ask of [post, other.post])
      for (const token of ['b', 'loose', 'own'])
        expect([
          await ask('renew', { id }, token),
          await ask('settle', { id, happened: false }, token),
        ]).toEqual([false, false]);
    expect(await usage()).toMatchObject({ held: '60' });
    expect(await other.post('settle', { id, happened: true })).toBe(true);
  });

  it('keeps a server with a fixed scope from the holds of others', async () => {
    const { post, store } = await open({ scope: { agent: 'python' } });
    const other = await open({ store, scope: { agent: 'go' } });
    const { id } = await other.post('begin', spend(1, { scope: ACME }), 'own');
    expect(await post('settle', { id, happened: false }, 'own')).toBe(false);
  });

  it.each([
    ['a', { ...ACME, caller: 'a' }],
    ['own', ACME],
  ])('keeps %s from freeing a call that a gateway or a program runs in its scope', async (token, scope) => {
    const { post, store, usage } = await open();
    const call = refund('r1', 60, { scope });
    const fails = () => Promise.reject(new Error('The reply was lost.'));
    await expect(createGuard({ store, policy }).run(call, fails)).rejects.toThrow('lost');
    const { callId: id } = (await post('begin', call, token)).decision;
    expect(await post('settle', { id, happened: false }, token)).toBe(false);
    expect(await usage()).toMatchObject({ remaining: '40' });
  });

  it('lets a caller whose tenant is a number settle its holds', async () => {
    const { post } = await open({ identify: () => ({ name: 'ann', scope: { tenant: 42 as any } }) });
    const { id } = await post('begin', spend(1), 'other');
    expect(await post('settle', { id, happened: true }, 'other')).toBe(true);
  });

  it('lets no named caller choose its tenant, and nobody a name', async () => {
    const { post, usage } = await open();
    await post('begin', spend(5, { scope: { tenant: 'globex', caller: 'b', job: 'j1' } }));
    await post('begin', spend(7, { scope: ACME }), 'own');
    expect(await usage()).toMatchObject({ held: '12' });
    for (const tenant of ['acme', 0])
      expect(await post('begin', spend(1, { scope: { tenant } }), 'loose')).toMatch(/^403 forbidden.*tenant/);
    expect(await post('begin', spend(1, { scope: { ...ACME, caller: 'a' } }), 'own')).toMatch(
      /^403 forbidden/,
    );
    expect(await post('begin', spend(1), 'wrong')).toMatch(/^401/);
  });

  it('answers 401 if identify throws, and tells onError', async () => {
    const onError = vi.fn(() => Promise.reject(new Error('The log is full.')));
    const { post } = await open({ identify: () => Promise.reject(new Error('No directory.')), onError });
    expect(await post('begin', spend(1), 'other')).toMatch(/^401/);
    expect(onError).toHaveBeenCalledOnce();
  });

  it("tells a holder of an operator's abort, and still takes its settlement", async () => {
    const { post, admin } = await open();
    const { id } = await post('begin', spend(5));
    await admin.pause({ tool: 'spend' }, { by: 'ops', abort: true });
    expect(await post('renew', { id })).toBe('403 paused: An operator has paused this tool.');
    expect(await post('settle', { id, happened: false })).toBe(true);
  });

  it('waits for an approval, and holds nothing for a caller that has left', async () => {
    const { post, admin, usage } = await open();
    const pending = async () => {
      await expect.poll(() => admin.approvals()).toHaveLength(1);
      return (await admin.approvals())[0]!.id;
    };
    const left = new AbortController();
    const leaving = post('begin', refund('r1', 80, { waitForApprovalMs: 50_000 }), 'a', left.signal).catch(
      () => {},
    );
    const id = await pending();
    left.abort();
    await leaving;
    await expect.poll(() => admin.auditPage({ code: 'aborted' })).toMatchObject({ events: [{}] });
    const waiting = post('begin', refund('r1', 80, { waitForApprovalMs: 50_000 }));
    expect(await usage()).toMatchObject({ held: '0' });
    await admin.approve(id, { by: 'ops' });
    expect(await waiting).toMatchObject({ status: 'held' });
  });

  it('denies while the store is down, and asks for a settlement again', async () => {
    const inner = memoryStore();
    let isDown = false;
    const store: Store = {
      ...inner,
      withLock: (...args) => (isDown ? Promise.reject(new Error('Down.')) : inner.withLock(...args)),
    };
    const { post, usage } = await open({ store, storeTimeoutMs: 300 });
    const { id } = await post('begin', spend(5));
    isDown = true;
    expect(await post('begin', spend(5))).toMatchObject({ decision: { code: 'store_unavailable' } });
    expect(await post('renew', { id })).toMatch(/^503 store_unavailable/);
    expect(await post('settle', { id, happened: true })).toMatch(/^503/);
    isDown = false;
    await post('settle', { id, happened: true });
    expect(await usage()).toMatchObject({ spent: '5', held: '0' });
  });

  it('reads JSON as other languages write it', async () => {
    const { post } = await open();
    const call = (id: string) => `\uFEFF{"tool":"refund","args":{"id":${id},"amount":1},"cost":null}`;
    const { id } = await post('begin', call('9007199254740993'));
    await post('settle', { id, happened: true, value: null });
    expect(await post('begin', call('9007199254740992'))).toMatchObject({ status: 'held' });
    expect(await post('begin', call('9007199254740993'))).toEqual({ status: 'replayed', value: null });
  });

  it.each([
    ['begin', '{', /^400.*JSON object/],
    ['begin', '[]', /^400.*JSON object/],
    ['begin', {}, /^400.*needs the field tool/],
    ['begin', spend(1, { costs: { USD: 9 } }), /^400.*no field "costs"/],
    ['begin', spend(1, { refuse: { code: 'paused' } }), /^400.*no field "refuse"/],
    ['begin', spend(1, { scope: ['x'] }), /^400.*scope must be of type object/],
    ['begin', spend(1, { leaseMs: 0 }), /^400.*leaseMs/],
    ['begin', spend(1, { args: 'x'.repeat(5_000_000) }), /^413/],
    ['settle', { id: 'x' }, /^400.*needs the field happened/],
    ['settle', { id: 7, happened: true }, /^400.*id must be/],
  ])('refuses a bad %s (%#)', async (method, sent, refusal) => {
    expect(await (await open()).post(method, sent)).toMatch(refusal);
  });

  it('leaves a hold as it is after a settlement that is not valid, and denies arguments nested too deeply', async () => {
    const { post, usage } = await open();
    const { id } = await post('begin', spend(5));
    expect(await post('settle', { id, happened: 'false' })).toMatch(/^400.*happened/);
    expect(await post('settle', { id, happened: true, cost: { USD: -1 } })).toMatch(/^400.*cost/);
    const deep = await post('begin', `{"tool":"spend","args":${'['.repeat(100_000)}${']'.repeat(100_000)}}`);
    expect(deep.decision?.code ?? deep).toMatch(/invalid_/);
    expect(await usage()).toMatchObject({ held: '5' });
  });

  it('serves its document, and no path that the document lacks', async () => {
    const { send } = await open();
    expect(await (await send('/v1/openapi.json')).json()).toEqual(openapi);
    expect((await send('/v1/begin')).status).toBe(405);
    for (const name of ['approve', 'resolve', 'topUp', 'reconcile', 'close', 'request', 'constructor'])
      expect((await send(`/v1/${name}`, { method: 'POST', headers: { 'x-api-key': 'own' } })).status).toBe(
        404,
      );
  });
});

it('with no token, serves only programs on its own machine', async () => {
  const options = { store: memoryStore(), policy };
  await expect(startServer({ ...options, host: '0.0.0.0' })).rejects.toThrow('needs a token');
  expect(() => createHandler(options)).toThrow('needs a token');
  const server = await startServer(options);
  onTestFinished(() => server.close());
  const status = (headers: Record<string, string>) =>
    new Promise((resolve) =>
      httpRequest(`${server.url}/v1/check`, { method: 'POST', headers }, (reply) =>
        resolve(reply.resume().statusCode),
      ).end('{"tool":"spend"}'),
    );
  expect([
    await status({}),
    await status({ origin: 'https://site.test' }),
    await status({ host: 'site.test' }),
  ]).toEqual([200, 403, 403]);
});

it('answers a request that waits for an approval when it stops', async () => {
  const store = memoryStore();
  const server = await startServer({ store, policy, scope: ACME });
  const body = JSON.stringify(refund('r1', 80, { waitForApprovalMs: 600_000 }));
  const reply = fetch(`${server.url}/v1/begin`, { method: 'POST', body });
  await expect.poll(() => createAdmin({ store, policy }).approvals(), { timeout: 20_000 }).toHaveLength(1);
  await server.close({ timeoutMs: 600_000 });
  expect(await (await reply).json()).toMatchObject({ status: 'challenged' });
});
