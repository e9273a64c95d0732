import { generateKeyPairSync } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { redisUrl, uniqueName } from '@pawl/test-servers';
import { expect, it } from 'vitest';
import { deploy, pawl, POLICY, scratch } from './pawl.fixture.ts';

const BASIS = {
  provider: 'openai',
  model: 'gpt',
  requestId: 'req_1',
  priceVersion: 'v7',
  tokens: { input: 90 },
};

async function ok(...args: string[]): Promise<string> {
  const { code, out, err } = await pawl(...args);
  expect(code, err).toBe(0);
  return out;
}

async function written(...args: string[]): Promise<string> {
  const path = scratch('out');
  await ok(...args, '-o', path);
  return readFileSync(path, 'utf8');
}

it('reports spend and single charges by any name, also as CSV', async () => {
  const { guard, refund } = await deploy();
  const scope = { agent: 'support', user: '=cmd()', amount: 'large' };
  await guard.run({ tool: 'refund', args: { id: 'r1', amount: 5 }, scope }, ({ charge }) =>
    charge({ USD: '4.5' }, BASIS),
  );
  await refund('r2', 3);
  await ok('adjust', '--cost', 'USD=-1.25', '--agent', 'support', '--id', 'rebate');

  expect(await ok('spend', '--by', 'User,model', '--provider', 'openai')).toMatch(
    /=cmd\(\) +gpt +1 +4.5 +0 +4.5 +USD +90/,
  );
  expect(await ok('spend', '--every', 'year', '--time-zone', 'Asia/Tokyo')).toMatch(
    /\d{4}-01-01 00:00:00 +2 .* 6.25 /,
  );
  expect((await written('spend', '--by', 'user')).split('\r\n')).toEqual([
    '\uFEFFuser,calls,measured,estimated,total,meter,tokens_input',
    "'=cmd(),1,4.5,0,4.5,USD,90",
    ',1,-1.25,3,1.75,USD,',
    '',
  ]);
  const charges = await written('charges');
  expect(charges).toMatch(/request_id,price_version,agent,scope_amount,.*user,tokens_input\r\n/);
  expect(charges).toMatch(/,4.5,USD,false,charged,openai,gpt,,req_1,v7,support,large,.*'=cmd\(\),90\r\n/);
  expect(await pawl('spend', '--by', 'usr')).toMatchObject({
    code: 2,
    err: expect.stringContaining('user?'),
  });
});

it.each([
  ['Europe/Paris', '2025-03-30', '2025-03-29T23:00Z'],
  ['America/Santiago', '2025-09-07', '2025-09-07T04:00Z'],
  ['Asia/Kathmandu', '2025-03-01', '2025-02-28T18:15Z'],
])('takes a date to be of the time zone %s', async (zone, date, start) => {
  await deploy();
  for (const [amount, at] of [
    [1, Date.parse(start) - 1],
    [2, Date.parse(start)],
  ])
    await ok('adjust', '--cost', `USD=${amount}`, '--agent', 'a', '--at', new Date(at).toISOString());
  const totalOf = async (...args) =>
    JSON.parse(await ok('spend', '--json', '--time-zone', zone, ...args)).rows[0].total;
  expect([await totalOf('--until', date), await totalOf('--since', date, '--every', 'day')]).toEqual([
    '1',
    '2',
  ]);
});

it("lists running calls, tells an action's story and reopens it", async () => {
  const { guard } = await deploy();
  const call = { tool: 'refund', args: { id: 'r1', amount: 5 }, scope: { agent: 'support' } };
  const { value: listed } = await guard.run(call, () => ok('calls'));
  const [, id] = /(\S+) +refund +5 USD .* running/.exec(listed);
  expect(await ok('calls')).toContain('No call is running.');
  await ok('reopen', id);
  expect(await ok('call', '--tool', 'refund', '--key', 'r1')).toMatch(
    /State +released[^]*allow[^]*settle[^]*reopen/,
  );
  expect(await pawl('call', '--tool', 'refund', '--key', 'r2')).toMatchObject({ code: 1 });
});

it('verifies the store and an export against a signed checkpoint', async () => {
  const { refund, url } = await deploy();
  const keys = generateKeyPairSync('ed25519');
  const privateKey = scratch('private.pem', keys.privateKey.export({ type: 'pkcs8', format: 'pem' }));
  const publicKey = scratch('public.pem', keys.publicKey.export({ type: 'spki', format: 'pem' }));
  for (const id of ['r1', 'r2']) await refund(id, 5);
  const checkpoint = scratch(
    'checkpoint.json',
    `\uFEFF${await ok('checkpoint', '--private-key', privateKey)}`,
  );
  const anchor = ['--checkpoint', checkpoint, '--public-key', publicKey];
  const pages = await written('export', '--format', 'pages');
  const exported = scratch('audit.jsonl', `\uFEFF${pages.replaceAll('\n', '\r\n')}`);
  expect(await ok('verify', ...anchor)).toContain('no difference');
  expect(await ok('verify-export', exported, ...anchor)).toContain('vouches for 4 events');

  writeFileSync(exported, pages.replace('support', 'someone'));
  expect(await pawl('verify-export', exported, ...anchor)).toMatchObject({ code: 1 });
  const connection = new DatabaseSync(url.slice('sqlite:'.length));
  connection.exec(`update pawl_audit set events = replace(events, 'support', 'someone') where seq = 2`);
  connection.close();
  expect(await pawl('verify')).toMatchObject({
    code: 1,
    out: expect.stringContaining('Page 2 has been edited'),
  });
  expect(await pawl('export', '--format', 'pages', '--tool', 'refund')).toMatchObject({ code: 2 });
});

it("keeps a Redis store's ledger in a file", async () => {
  const { refund } = await deploy(POLICY, `${redisUrl()}?prefix=${uniqueName()}`);
  const ledger = ['--ledger', `sqlite:${scratch('ledger.db')}`];
  for (const id of ['r1', 'r2']) await refund(id, 5);
  await ok('index', '--offload', ...ledger);
  expect(await ok('spend', ...ledger)).toMatch(/support +2 /);
  expect(await pawl('spend')).toMatchObject({ code: 2, err: expect.stringContaining('--ledger') });
});

it('writes spend to a file as JSON Lines when it is asked for JSON', async () => {
  await (await deploy()).refund('a', 12);
  const file = scratch('spend.jsonl');
  await pawl('spend', '--json', '-o', file);
  expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject({ agent: 'support', total: '12' });
});
