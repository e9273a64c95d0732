import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createAdmin } from '@pawl/core';
import { sqliteStore } from '@pawl/core/sqlite';
import { type Dispatcher, Pool } from 'undici';
import { prose } from '../a2a-servers.ts';
import { drive, figure, median, printTable, summarize, target } from '../measure.ts';
import { type ServerProcess, startProcess } from '../proxy-overhead.ts';

const PORTKEY = '@portkey-ai/gateway@1.15.2';
const SERVERS = new URL('../llm-servers.ts', import.meta.url);
const FLOORS = new URL('../proxy-floor.ts', import.meta.url);
const CALLERS = 64;
const OPEN_STREAMS = 500;
const ROUNDS = 9;
/** Portkey takes nine seconds to reach its speed, and loses it when idle for long, so the sides take short turns throughout. */
const WARM_UP_ROUNDS = 10;
const ROUND_MS = 1000;
const POLICY = `version: 1
tools:
  model: { effect: read }
rules:
  - { id: daily, type: limit, meter: USD, max: "1000000", window: 24h, per: [tenant] }`;
const REQUEST = { model: 'gpt-4o', max_tokens: 1000, messages: [{ role: 'user', content: prose(1000) }] };

type SideName = 'direct' | 'pawl' | 'portkey' | 'floor';
type Speed = Record<'perSecond' | 'cpuMs', number>;

/** A server under load, and how many calls it has had. */
interface Side {
  server: ServerProcess;
  calls: number;
  ask(more?: object): Promise<Dispatcher.ResponseData['body']>;
  close(): Promise<void>;
}

/** `pawl llm` on SQLite, beside Portkey's open-source gateway, which it installs in a temporary folder. */
export async function run(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'pawl-llm-'));
  const [policy, path] = [join(folder, 'pawl.yaml'), join(folder, 'pawl.db')];
  const sides: Side[] = [];
  const start = async (module: URL, name: string, argument?: object, headers = {}): Promise<Side> => {
    sides.unshift(sideOf(await startProcess(module, name, argument), headers));
    return sides[0] as Side;
  };
  try {
    writeFileSync(policy, POLICY);
    execFileSync('npm', [
      'install',
      '--silent',
      '--ignore-scripts',
      '--no-audit',
      '--prefix',
      folder,
      PORTKEY,
    ]);
    const direct = await start(SERVERS, 'model');
    const upstream = `${direct.server.url}/v1`;
    const flags = { policy, store: `sqlite:${path}`, provider: 'openai', upstream, scope: 'tenant=acme' };
    const args = ['llm', ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)];
    const pawl = await start(SERVERS, 'command', { entry: import.meta.resolve('@pawl/cli/bin'), args });
    const entry = pathToFileURL(join(folder, 'node_modules/@portkey-ai/gateway/build/start-server.js'));
    const routing = { 'x-portkey-provider': 'openai', 'x-portkey-custom-host': upstream };
    const portkey = await start(SERVERS, 'command', { entry, args: ['--headless'] }, routing);
    const floor = await start(FLOORS, 'llmFloor', { url: upstream, path: join(folder, 'floor.db') });

    printTable(`pawl llm beside ${PORTKEY}: 1 kB each way`, await compare({ direct, pawl, portkey, floor }));
    const store = sqliteStore({ path });
    const { spent, held } = await createAdmin({ store }).usage('daily', { tenant: 'acme' });
    store.close();
    if (Number(spent) !== pawl.calls / 100 || held !== '0')
      throw new Error(`${pawl.calls} calls at a cent left ${spent} spent and ${held} held.`);
  } finally {
    for (const side of sides) await side.close();
    rmSync(folder, { recursive: true });
  }
}

async function compare({
  direct,
  pawl,
  portkey,
  floor,
}: Record<SideName, Side>): Promise<Record<string, string | number>[]> {
  const rounds: Record<Exclude<SideName, 'direct'>, Speed>[] = [];
  for (let count = 0; count < WARM_UP_ROUNDS + ROUNDS; count++)
    rounds.push({ pawl: await round(pawl), portkey: await round(portkey), floor: await round(floor) });
  const many = median(rounds.slice(WARM_UP_ROUNDS), (one) => one.pawl.perSecond / one.portkey.perSecond);
  const times = many.pawl.perSecond / many.portkey.perSecond;
  const added = { pawl: await addedMs(pawl, direct), portkey: await addedMs(portkey, direct) };
  // On Node 24 this version of Portkey answers a stream with an error, so only Pawl's are timed.
  const firstMs = (await firstTokenMs(pawl)) - (await firstTokenMs(direct));
  const peak = await peakWithOpenStreams(pawl, direct.server.url);
  return [
    {
      Measure: `${CALLERS} callers, requests/s`,
      Portkey: many.portkey.perSecond,
      Pawl: `${figure(many.pawl.perSecond)} = ${figure(times)} ×`,
      Target: target('at least 2 ×', times >= 2),
    },
    {
      Measure: 'The same of a proxy that only counts, holds and charges',
      Portkey: many.portkey.perSecond,
      Pawl: `${figure(many.floor.perSecond)} = ${figure(many.floor.perSecond / many.portkey.perSecond)} ×`,
      Target: '',
    },
    { Measure: 'CPU ms a request', Portkey: many.portkey.cpuMs, Pawl: many.pawl.cpuMs, Target: '' },
    { Measure: 'One caller, ms added at p50', Portkey: added.portkey, ...under(added.pawl, 2) },
    { Measure: 'One caller, ms added to the first token', Portkey: '', ...under(firstMs, 2) },
    { Measure: `Peak MB with ${OPEN_STREAMS} open streams`, Portkey: '', ...under(peak, 300) },
  ];
}

function under(value: number, most: number): { Pawl: number; Target: string } {
  return { Pawl: value, Target: target(`under ${most}`, value < most) };
}

async function whole(side: Side): Promise<string> {
  return (await side.ask()).text();
}

async function round(side: Side): Promise<Speed> {
  const before = await side.server.resources();
  const { perSecond, calls } = summarize(await drive(CALLERS, ROUND_MS, () => whole(side)));
  return { perSecond, cpuMs: ((await side.server.resources()).cpuMs - before.cpuMs) / calls };
}

async function addedMs(side: Side, direct: Side): Promise<number> {
  const p50Ms = async (one: Side): Promise<number> =>
    summarize(await drive(1, ROUND_MS, () => whole(one))).p50Ms;
  return (await p50Ms(side)) - (await p50Ms(direct));
}

async function firstTokenMs(side: Side): Promise<number> {
  const firstTokensMs: number[] = [];
  await drive(1, 1500, async () => {
    const start = performance.now();
    let firstMs: number | undefined;
    for await (const _ of await side.ask({ stream: true })) firstMs ??= performance.now() - start;
    firstTokensMs.push(firstMs ?? Infinity);
  });
  return median(firstTokensMs, Number);
}

async function peakWithOpenStreams(side: Side, upstream: string): Promise<number> {
  const open = await Promise.all(
    Array.from({ length: OPEN_STREAMS }, () => side.ask({ stream: true, user: 'slow' })),
  );
  await fetch(`${upstream}/finish`);
  await Promise.all(open.map((body) => body.text()));
  return (await side.server.resources()).peakMegabytes;
}

function sideOf(server: ServerProcess, routing: Record<string, string>): Side {
  const pool = new Pool(server.url);
  const headers = { 'content-type': 'application/json', authorization: 'Bearer benchmark', ...routing };
  const side: Side = {
    server,
    calls: 0,
    async ask(more) {
      const body = JSON.stringify({ ...REQUEST, ...more });
      const reply = await pool.request({ method: 'POST', path: '/v1/chat/completions', headers, body });
      if (reply.statusCode !== 200) throw new Error(`A call failed: ${await reply.body.text()}`);
      side.calls++;
      return reply.body;
    },
    close: () => pool.destroy().then(server[Symbol.asyncDispose]),
  };
  return side;
}
