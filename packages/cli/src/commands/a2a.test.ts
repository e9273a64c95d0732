import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { createAdmin } from '@pawl/core';
import { postgresUrl, redisUrl, uniqueName } from '@pawl/test-servers';
import { walletFetch } from '@pawl/x402/wallet';
import { expect, onTestFinished, test } from 'vitest';
import { gate, params, rpc, until } from '../../../a2a/src/testing/rig.ts';
import { costs, startSpecialist } from '../../../a2a/src/testing/specialist.ts';
import { newAccount } from '../../../x402/src/testing/buyer.ts';
import { openStore } from '../shared/open-store.ts';

const BIN = fileURLToPath(new URL('../bin.ts', import.meta.url));
const MODEL = 'anthropic:claude-sonnet-4-5';

async function setUp(
  script = costs(0.4, () => delay(100)),
  { key = '', url = '', per = 'agent', limit = 'max: "0.40", window: 24h' } = {},
) {
  const folder = mkdtempSync(join(tmpdir(), 'pawl-a2a-'));
  const policy = `version: 1\ntools:\n  a2a.send: { effect: pay${key} }\nrules:\n  - { id: daily, type: limit, meter: USD, ${limit}, per: [${per}] }\n`;
  const write = (name: string, text: string) => (writeFileSync(join(folder, name), text), join(folder, name));
  const specialist = await startSpecialist({ script });
  const storeUrl = url || `sqlite:${join(folder, 'new.db')}`;
  const common = ['a2a', '--policy', write('policy.yaml', policy), '--store', storeUrl, '--port', '0'];
  const oneAgent = (model = MODEL) => ['--upstream', specialist.url, '--agent', 'expert', '--model', model];
  onTestFinished(async () => {
    await specialist.close();
    rmSync(folder, { recursive: true });
  });

  return {
    specialist,
    write,
    oneAgent,
    fail: (...args: string[]) =>
      spawnSync(process.execPath, [BIN, ...common, ...args], { encoding: 'utf8', timeout: 50_000 }),
    start: async (args = oneAgent(), env = {}) => {
      const child = spawn(process.execPath, [BIN, ...common, ...args], {
        stdio: ['ignore', 'pipe', 'ignore'],
        env: { ...process.env, ...env },
      });
      const exited = once(child, 'exit');
      onTestFinished(async () => {
        child.kill('SIGKILL');
        await exited;
      });
      const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited]);
      const [address] = /http:\/\/127\.0\.0\.1:\d+$/.exec(line)!;
      const send = async (given = params(), headers = {}, post = fetch): Promise<any> => {
        const reply = await post(`${address}/rpc`, {
          method: 'POST',
          headers: { 'content-type': 'application/json', 'a2a-version': '1.0', ...headers },
          body: JSON.stringify(rpc('SendMessage', given)),
        });
        return reply.json();
      };
      return { child, exited, send };
    },
    usage: async (scope: Record<string, string> = { agent: 'expert' }) => {
      const { store, close } = await openStore(storeUrl, { create: false });
      const { spent, held } = await createAdmin({ store, policy }).usage('daily', scope).finally(close);
      return { spent, held };
    },
  };
}

test.each([
  ['SQLite', () => '', ''],
  ['Postgres', () => `${postgresUrl()}?schema=${uniqueName()}`, ', key: args'],
  ['Redis', () => `${redisUrl()}?prefix=${uniqueName()}`, ', key: [$.absent]'],
])(
  'of five tasks at once through two processes on %s, one reaches the specialist',
  async (_name, url, key) => {
    const { start, specialist, usage } = await setUp(undefined, { url: url(), key });
    const gateways = await Promise.all([start(), start()]);
    const replies = await Promise.all([0, 1, 0, 1, 0].map((index) => gateways[index]!.send()));
    expect(replies.flatMap(({ error }) => error?.data[0].metadata.rule ?? [])).toEqual(
      Array(4).fill('daily'),
    );
    expect([specialist.runs, await usage()]).toEqual([1, { spent: '0.4', held: '0' }]);
  },
);

test('a task is charged once although the gateway is killed while it works', async () => {
  const { wait, open } = gate();
  const { start, specialist, usage, oneAgent } = await setUp(costs(0.4, wait));
  const args = [...oneAgent('own:model'), '--price', '1/2', '--hold-per-task', '0.25'];
  const first = await start(args);
  const request = params({}, { configuration: { returnImmediately: true } });
  const { result } = await first.send(request);
  first.child.kill('SIGKILL');
  await first.exited;
  expect(await usage()).toEqual({ spent: '0', held: '0.25' });

  open();
  const second = await start(args);
  await until(async () => expect(await usage()).toEqual({ spent: '0.4', held: '0' }));
  expect([(await second.send(request)).result.task.id, specialist.runs]).toEqual([result.task.id, 1]);
});

test('SIGTERM lets an open task finish, and then the process ends by itself', async () => {
  const { wait, open } = gate();
  const { start, specialist, usage } = await setUp(costs(0.4, wait), { key: ', key: none' });
  const { child, exited, send } = await start();
  const reply = send();
  await until(() => expect(specialist.runs).toBe(1));
  child.kill('SIGTERM');
  await delay(100);
  open();
  expect(await reply).toHaveProperty('result.task');
  expect([await exited, await usage()]).toEqual([[0, null], { spent: '0.4', held: '0' }]);
});

test('a config file gives each caller a budget', async () => {
  const { start, specialist, usage, write } = await setUp(undefined, { per: 'caller' });
  const config = {
    upstreams: { expert: { url: specialist.url, model: MODEL } },
    callers: { ann: { tokenFromEnv: 'ANN' } },
  };
  const { send } = await start(['--config', write('gateway.json', JSON.stringify(config))], { ANN: 'token' });
  expect(await send()).toHaveProperty('error');
  await send(params(), { authorization: 'Bearer token' });
  expect(await usage({ caller: 'ann' })).toEqual({ spent: '0.4', held: '0' });
});

test('a wallet in the config file, or a module, gives a caller its tenant', async () => {
  const { start, specialist, usage, write } = await setUp(undefined, { per: 'tenant' });
  const [signer, audience] = [newAccount(), 'expert'];
  const callers = { buyer: { wallet: signer.address, scope: { tenant: 'acme' } } };
  const config = write(
    'gateway.json',
    JSON.stringify({ upstreams: { expert: { url: specialist.url, model: MODEL } }, callers, audience }),
  );
  const module = write(
    'who.mjs',
    `export const identify = ({ headers }) => headers.has('x-staff') ? { name: 'ann', scope: { tenant: 'own' } } : undefined;`,
  );
  const { send } = await start(['--config', config, '--module', module]);
  expect(await send()).toHaveProperty('error');
  await send(params(), {}, walletFetch({ signer, audience }));
  await send(params(), { 'x-staff': '1' });
  for (const tenant of ['acme', 'own']) expect(await usage({ tenant })).toEqual({ spent: '0.4', held: '0' });
});

test('a fault in the command line or the config ends it with the fix', async () => {
  const { fail, oneAgent, write } = await setUp();
  expect(fail('--agent', 'expert')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Give --upstream'),
  });
  expect(fail(...oneAgent('own:model'))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('price'),
  });
  const config = write('gateway.yaml', 'upstreams:\n  a: { url: nowhere, model: x:y }');
  expect(fail('--config', config)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('gateway.yaml:2: error'),
  });
});

test("goes by a module's lookups, for tasks that take turns and for those that hold", async () => {
  const { start, specialist, write, oneAgent, usage } = await setUp(costs(0.4), {
    limit: 'max: lookup, window: lookup',
  });
  const plan = write('plan.txt', '0.4');
  const module = write(
    'plans.mjs',
    `import { readFileSync } from 'node:fs';
    export const lookups = {
      daily: ({ scope }) => scope.agent === 'expert' && { max: readFileSync(${JSON.stringify(plan)}, 'utf8'), period: { start: 0, end: 8e15 } },
    };`,
  );
  const args = [...oneAgent(), '--module', module];
  const [turns, holds] = [await start(args), await start([...args, '--hold-per-task', '0.4'])];
  const burst = async ({ send }) => JSON.stringify(await Promise.all([send(), send(), send()]));
  expect((await burst(turns)).match(/allows 0.4 USD/g)).toHaveLength(2);
  write('plan.txt', '0.8');
  expect(await burst(holds)).toContain('allows 0.8 USD');
  write('plan.txt', 'nothing');
  expect(await burst(turns)).toContain('lookup_failed');
  expect([specialist.runs, await usage()]).toEqual([2, { spent: '0.8', held: '0' }]);
});
