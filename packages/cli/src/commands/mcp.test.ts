import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { listen } from '@pawl/kit/http';
import { draftPolicy, refusalOf } from '@pawl/mcp';
import { expect, it, onTestFinished } from 'vitest';
import { BIN, pawl, POLICY, scratch } from '../pawl.fixture.ts';

const FILESYSTEM = createRequire(import.meta.url).resolve(
  '@modelcontextprotocol/server-filesystem/dist/index.js',
);

it('drafts a policy for the official filesystem server, and guards it with that', async () => {
  const folder = realpathSync(dirname(scratch('notes.txt', 'hello')));
  const server = ['--', process.execPath, FILESYSTEM, folder];
  const draft = await pawl('mcp', '--draft', '--prefix', 'fs.', ...server);
  expect(draft.out).toContain('fs.read_text_file: { effect: read }');
  const written = draft.out
    .replace(/(fs.write_file: .*)none/, '$1args')
    .replace(/ {2}fs.list_directory: .*\n/, '');
  const files = ['--policy', scratch('pawl.yaml', written), '--store', `sqlite:${scratch('pawl.db')}`];

  // In this mode the client starts the proxy twice, once to find out which protocol it speaks.
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  const args = [BIN, 'mcp', ...files, '--prefix', 'fs.', '--scope', 'job=tidy', ...server];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: process.env as any, stderr: 'ignore' }),
  );
  try {
    await client.listTools();
    const call = (name: string, given: Record<string, unknown>) =>
      client.callTool({ name, arguments: given });
    expect((await call('read_text_file', { path: join(folder, 'notes.txt') })).structuredContent).toEqual({
      content: 'hello',
    });
    expect(refusalOf(await call('list_directory', { path: folder }))?.decision.code).toBe('undeclared_tool');
    expect(refusalOf(await call('write_file', { path: 5 }))?.decision.code).toBe('invalid_args');

    const path = join(folder, 'new.txt');
    const write = () => call('write_file', { path, content: 'approved' });
    const { approvalId = '' } = refusalOf(await write())!.decision;
    expect(existsSync(path)).toBe(false);
    expect(await pawl('approve', approvalId, '--by', 'ops', ...files)).toMatchObject({ code: 0 });
    const first = await write();
    expect(readFileSync(path, 'utf8')).toBe('approved');
    rmSync(path);
    const content = [...first.content, { type: 'text', text: expect.stringContaining('did not run again') }];
    expect(await write()).toEqual({ ...first, content, _meta: { 'pawl/replayed': true } });
    expect(existsSync(path)).toBe(false);
  } finally {
    await client.close();
  }
});

it('serves HTTP to the holder of its token, and stops on a signal', async () => {
  const server = await listen(async (request, response) => {
    const { id } = (await json(request)) as { id: string };
    response.end(
      JSON.stringify({
        jsonrpc: '2.0',
        id,
        result: { content: [{ type: 'text', text: request.headers.authorization }] },
      }),
    );
  });
  const files = ['--policy', scratch('pawl.yaml', POLICY), '--store', `sqlite:${scratch('pawl.db')}`];
  const env = { ...process.env, PAWL_MCP_TOKEN: 'front', PAWL_MCP_UPSTREAM_TOKEN: 'back' };
  const child = spawn(
    process.execPath,
    [BIN, 'mcp', ...files, '--scope', 'agent=a', '--upstream', server.url],
    { env },
  );
  onTestFinished(() => (child.kill('SIGKILL'), server.close()));
  const [url = ''] = /http\S+/.exec(String(await once(child.stdout, 'data')))!;
  const params = { name: 'refund', arguments: { id: 'r1', amount: 5 } };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
  const post = (token: string) =>
    fetch(url, {
      method: 'POST',
      body,
      headers: { 'content-type': 'application/json', authorization: `Bearer ${token}` },
    });
  expect((await post('wrong')).status).toBe(401);
  expect(await (await post('front')).json()).toMatchObject({
    result: { content: [{ text: 'Bearer back' }] },
  });
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
});

it.each([
  [[], 2, 'either a command'],
  [['--upstream', 'localhost:1'], 2, 'starts with http'],
  [['--scope-header', 'job=x-job', '--', 'server'], 2, 'has one caller'],
  [['--upstream', 'http://localhost', '--host', 'not-loopback.invalid'], 2, 'set PAWL_TOKEN'],
  [['--', 'pawl-no-such-command'], 1, 'cannot be started'],
  [['--draft', '--', 'pawl-no-such-command'], 1, 'cannot be listed'],
])('names the fault in %j', async (args, code, said) => {
  const files = ['--policy', scratch('pawl.yaml', POLICY), '--store', `sqlite:${scratch('pawl.db')}`];
  expect(await pawl('mcp', ...files, ...args)).toEqual({ code, out: '', err: expect.stringContaining(said) });
});

it('says at start-up that a policy needs a store and a job', async () => {
  const policy = scratch('pawl.yaml', draftPolicy([{ name: 'send' }]).replace('key: none }', 'key: args }'));
  const start = async (...flags: string[]) =>
    (await pawl('mcp', '--policy', policy, ...flags, '--', 'pawl-no-such-command')).err;
  const store = ['--store', `sqlite:${scratch('pawl.db')}`];
  expect(await start()).toContain('sqlite:pawl.db');
  expect(await start(...store)).toContain('--scope job=NAME');
  expect(await start(...store, '--scope', 'job=a')).not.toContain('--scope');
});

it.each(['SIGTERM', 'SIGKILL'] as const)('takes a server behind sh -c with it at %s', async (signal) => {
  const files = ['--policy', scratch('pawl.yaml', POLICY), '--store', `sqlite:${scratch('pawl.db')}`];
  const script = 'process.on("SIGTERM", () => {}); console.log("{}"); setTimeout(() => {}, 90000)';
  const child = spawn(process.execPath, [
    BIN,
    'mcp',
    ...files,
    '--',
    'sh',
    '-c',
    `'${process.execPath}' -e '${script}'; true`,
  ]);
  // The server shares the proxy's standard error, which closes only when both have ended.
  const gone = once(child.stderr.resume(), 'close');
  await once(child.stdout, 'data');
  child.kill(signal);
  await expect(gone).resolves.toEqual([false]);
});

it("goes by a module's lookups", async () => {
  const folder = realpathSync(dirname(scratch('short.txt', 'hello')));
  const policy = `version: 1
tools: { read_text_file: { effect: read, resource: $.path } }
rules: [{ id: reads, type: limit, meter: calls, max: lookup, per: [resource] }]`;
  const module = `export const lookups = {
    reads: ({ args, scope }) => scope.tenant === 'acme' && args.path.endsWith('short.txt') && { max: 2 },
  };`;
  const args = [
    BIN,
    'mcp',
    '--policy',
    scratch('reads.yaml', policy),
    '--store',
    `sqlite:${scratch('reads.db')}`,
  ];
  args.push(
    '--module',
    scratch('reads.mjs', module),
    '--scope',
    'tenant=acme',
    '--',
    process.execPath,
    FILESYSTEM,
    folder,
  );
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: process.env as any, stderr: 'ignore' }),
  );
  onTestFinished(() => client.close());
  const codes = [];
  for (const name of ['short.txt', 'short.txt', 'short.txt', 'other.txt']) {
    const result = await client.callTool({ name: 'read_text_file', arguments: { path: join(folder, name) } });
    codes.push(refusalOf(result)?.decision.code ?? result.content[0].text);
  }
  expect(codes).toEqual(['hello', 'hello', 'limit_exceeded', 'lookup_failed']);
});
