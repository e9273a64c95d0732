import { describe, expect, it, onTestFinished } from 'vitest';
import { Callers } from './callers/index.ts';
import { readCallers } from './config-file.ts';
import { readJson, writeJson } from './exact-json.ts';
import { listen } from './http/index.ts';
import { eventReader, UpstreamClient } from './upstream/index.ts';

const NO_BODY = new Uint8Array();

describe('callers', () => {
  const options = {
    scope: { region: 'eu' },
    callers: { a: { token: 'ta', scope: { tenant: 'acme', user: 'ann' } }, b: { token: 'tb' } },
    scopeHeaders: { rootJob: 'X-Root-Job', user: 'x-user' },
  };

  it('take their scope from the table, and only the rest from headers', async () => {
    const callers = new Callers(options);
    const headers = { 'x-root-job': 'run-1', 'x-user': 'bob', 'x-tenant': 'other' };
    expect(await callers.of({ headers: { ...headers, authorization: 'Bearer ta' } }, NO_BODY)).toEqual({
      name: 'a',
      scope: { region: 'eu', tenant: 'acme', user: 'ann', rootJob: 'run-1', caller: 'a' },
    });
    expect((await callers.of({ headers: { ...headers, 'x-api-key': 'tb' } }, NO_BODY))?.scope.user).toBe(
      'bob',
    );
    expect(await callers.of({ headers }, NO_BODY)).toBeUndefined();
    expect(await callers.of({ headers: { authorization: 'Bearer no' } }, NO_BODY)).toBeUndefined();
  });

  it('can be named by a function, and get their entry too', async () => {
    const identify = async ({ url }) => ({ name: 'a', scope: { url, caller: 'b' } });
    const caller = await new Callers({ ...options, identify }).of(
      { url: '/x', headers: { host: 'h' } },
      NO_BODY,
    );
    expect(caller?.scope).toMatchObject({ tenant: 'acme', caller: 'a', url: 'http://h/x' });
  });

  it.each([
    [{ token: 't', scopeHeaders: { Tenant: 'x-tenant' } }, /cannot choose its own Tenant/],
    [{ scopeHeaders: { job: 'x-job' } }, /Only an authenticated/],
    [{ token: 't', scope: { job: 'j' }, scopeHeaders: { job: 'x-job' } }, /fixed job/],
    [{ token: 't', scopeHeaders: { user: 'Authorization' } }, /no credential/],
    [{ token: 't', callers: { a: { token: 't' } } }, /same token/],
    [{ token: '' }, /ASCII/],
    [{ callers: { a: {} } }, /Nothing identifies/],
  ])('refuse %j', (faulty, message) => expect(() => new Callers(faulty)).toThrow(message));

  it('are checked against the rules and the host at start', () => {
    const per = (name) => [{ id: 'r', type: 'concurrency' as const, max: 1, per: [name] }];
    expect(() => new Callers(options).checkRules(per('tenant'))).toThrow('the caller b has no tenant');
    for (const name of ['rootJob', 'region', 'caller', 'tool']) new Callers(options).checkRules(per(name));
    expect(() => new Callers({}).checkHost('0.0.0.0')).toThrow('PAWL_TOKEN');
    new Callers({}).checkHost('::1');
  });

  it('are read from a file, with the line of a fault', () => {
    expect(readCallers('callers:\n  a: { tokenFromEnv: PATH }').callers?.a?.token).toBe(process.env.PATH);
    expect(() => readCallers('callers:\n  a: { tokenFromEnv: NOT_SET_AT_ALL }')).toThrow(/NOT_SET_AT_ALL/);
  });
});

it('reads JSON exactly', () => {
  const text = '{"id":12345678901234567891,"a":[1.0,1e3,-0,0.0000001,2.5],"b":"1.0"}';
  const json = readJson(Buffer.from(`\uFEFF${text}`));
  expect(json?.value).toEqual({ id: 12345678901234567891n, a: [1, 1000, -0, 1e-7, 2.5], b: '1.0' });
  expect(writeJson(json?.spelled)).toBe(text);
  expect(writeJson(json?.value)).toContain('12345678901234567891');
  expect(readJson(Buffer.from([0x22, 0xff, 0x22]))).toBeUndefined();
});

it('tells a request that was never written from one that failed later', async () => {
  const server = await listen(({ url }, response) => {
    if (url === '/cut') response.destroy();
    if (url === '/large') response.end('x'.repeat(101));
    if (url === '/events')
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end('data: é\n\n');
  });
  const client = new UpstreamClient(server.url, { maxReplyBytes: 100, silenceMs: 1500 });
  onTestFinished(() => client.close());
  const get = (path) => client.send({ method: 'GET', path, headers: {} }).reply;
  const chunks = await (await get('/events')).events!.toArray();
  expect(chunks.flatMap(eventReader(100))).toMatchObject([{ data: 'é' }]);
  await expect(get('/cut')).rejects.toMatchObject({ reason: 'broken' });
  await expect(get('/large')).rejects.toMatchObject({ reason: 'too_large' });
  await expect(get('/silent')).rejects.toMatchObject({ reason: 'timeout' });
  await server.close({ timeoutMs: 1 });
  await expect(get('/')).rejects.toMatchObject({ reason: 'unreachable' });
});

it('sends a large body whole, and reads a refusal that comes before its end', async () => {
  const server = await listen(async (request, response) => {
    if (request.url === '/refuse') response.writeHead(401).end();
    else response.end(Buffer.concat(await request.toArray()));
  });
  const client = new UpstreamClient(server.url, { maxReplyBytes: 1e8 });
  onTestFinished(() => client.close().then(() => server.close({ timeoutMs: 0 })));
  const body = 'é😀'.repeat(2e6);
  const post = (path) => client.send({ method: 'POST', path, headers: {}, body }).reply;
  expect((await post('/refuse')).status).toBe(401);
  expect(String((await post('/')).bytes) === body).toBe(true);
});
