import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Admin, createAdmin, type Store } from '@pawl/core';
import { sleep } from '@pawl/kit';
import { prose } from '../a2a-servers.ts';
import { withEmptyStores } from '../large-store.ts';
import { drive, figure, median, printTable, summarize, type Summary, target } from '../measure.ts';

const CALLERS = 64;
const OPEN_REQUESTS = 500;
const WAIT_MS = 3000;
const MAX_MEGABYTES = 300;
const ROUNDS = 3;
const ROUND_MS = 2500;
const TARGET_PER_SECOND = 5000;
const TOKEN = 'benchmark';
const SCOPE = { tenant: 'acme' };
/** Linux counts a process's time in hundredths of a second. */
const TICK_US = 10_000;

const POLICY = `version: 1
tools:
  refund: { effect: pay, cost: { USD: $.amount }, key: [$.id] }
  payout: { effect: write, key: [$.id] }
rules:
  - { id: ask, type: approval, tools: [payout] }
  - { id: daily, type: limit, meter: USD, max: "1000000000", window: 24h, per: [tenant] }`;

interface Connection {
  post(method: string, body: object): Promise<unknown>;
  close(): void;
}

/** Times `pawl serve` on each durable store. One call is two requests: a keyed hold on one budget, and its settlement. */
export async function run(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'pawl-serve-'));
  const policy = join(folder, 'pawl.yaml');
  writeFileSync(policy, POLICY);
  await withEmptyStores(async (stores) => {
    const rows = [];
    for (const [name, { store, url }] of Object.entries(stores))
      rows.push({ Store: name, ...(await measure(store, ['--policy', policy, '--store', url])) });
    printTable(
      `pawl serve, ${CALLERS} callers; the target is ${figure(TARGET_PER_SECOND)} calls a second`,
      rows,
    );
  }).finally(() => rmSync(folder, { recursive: true }));
}

async function measure(store: Store, flags: string[]): Promise<Record<string, string | number>> {
  const node = process.execArgv.filter((flag) => /^--(?:conditions|disable-warning|cpu-prof)/.test(flag));
  const server = spawn(
    process.execPath,
    [...node, fileURLToPath(import.meta.resolve('@pawl/cli/bin')), 'serve', ...flags],
    {
      env: { ...process.env, PAWL_TOKEN: TOKEN },
      stdio: ['ignore', 'pipe', 'inherit'],
    },
  );
  const exited = once(server, 'exit');
  const idle: Connection[] = [];
  try {
    const [printed] = await Promise.race([once(server.stdout, 'data'), exited]);
    const url = new URL(/http:\S+/.exec(String(printed))?.[0] ?? '');
    idle.push(...Array.from({ length: CALLERS }, () => connection(url)));
    let calls = 0;
    const call = async (): Promise<void> => {
      const caller = idle.pop() as Connection;
      const id = `r${calls++}`;
      const hold = await caller.post('begin', {
        tool: 'refund',
        args: { id, amount: 1 },
        scope: SCOPE,
        requestKey: id,
      });
      const settled = await caller.post('settle', {
        id: (hold as { id: string }).id,
        happened: true,
        value: id,
      });
      idle.push(caller);
      if (settled !== true) throw new Error(`A call ended in ${JSON.stringify([hold, settled])}.`);
    };
    await drive(CALLERS, ROUND_MS, call);
    const [warmCalls, warmUs] = [calls, cpuUs(server.pid)];
    const rounds: Summary[] = [];
    while (rounds.length < ROUNDS) rounds.push(summarize(await drive(CALLERS, ROUND_MS, call)));
    const usedUs = cpuUs(server.pid) - warmUs;
    const admin = createAdmin({ store, policy: POLICY });
    await keepOpen(url, admin);
    const peak =
      Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))?.[1]) * 1024e-6;
    const { spent } = await admin.usage('daily', SCOPE);
    if (spent !== String(calls)) throw new Error(`${calls} calls were charged ${spent}.`);
    const { perSecond, p50Ms } = median(rounds, (round) => round.perSecond);
    return {
      'Calls a second': target(figure(perSecond), perSecond >= TARGET_PER_SECOND),
      'Requests a second': 2 * perSecond,
      'p50 of a call, ms': p50Ms,
      "Server's CPU for a call, µs": usedUs / (calls - warmCalls),
      [`Peak MB, with ${OPEN_REQUESTS} open requests`]: target(figure(peak), peak < MAX_MEGABYTES),
    };
  } finally {
    for (const one of idle) one.close();
    server.kill();
    await exited;
  }
}

/** Has many requests of 1 kB wait for an approval at once, and then approves and settles them all. */
async function keepOpen(url: URL, admin: Admin): Promise<void> {
  const payout = async (id: number): Promise<void> => {
    const caller = connection(url);
    const call = { tool: 'payout', args: { id, note: prose(1000) }, scope: SCOPE, waitForApprovalMs: 60_000 };
    const hold = await caller.post('begin', call);
    const settled = await caller.post('settle', { id: (hold as { id?: string }).id, happened: true });
    caller.close();
    if (settled !== true) throw new Error(`A call that waited ended in ${JSON.stringify(hold)}.`);
  };
  const approve = async (): Promise<void> => {
    await sleep(WAIT_MS);
    const pending = await admin.approvals({ limit: OPEN_REQUESTS });
    if (pending.length < OPEN_REQUESTS) throw new Error(`Only ${pending.length} requests were waiting.`);
    await Promise.all(pending.map(({ id }) => admin.approve(id, { by: 'benchmark' })));
  };
  await Promise.all([approve(), ...Array.from({ length: OPEN_REQUESTS }, (_, id) => payout(id))]);
}

function cpuUs(pid: number | undefined): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ').slice(11) ?? [];
  return (Number(user) + Number(system)) * TICK_US;
}

/** The callers share the server's cores, so they write HTTP by hand. Each reply is small enough to come in one piece. */
function connection({ host, hostname, port }: URL): Connection {
  const socket = connect({ host: hostname, port: Number(port), noDelay: true }).setEncoding('latin1');
  let reply = Promise.withResolvers<string>();
  socket.on('data', (text: string) => reply.resolve(text)).on('error', (error) => reply.reject(error));
  return {
    async post(method, body) {
      reply = Promise.withResolvers();
      const json = JSON.stringify(body);
      socket.write(
        `POST /v1/${method} HTTP/1.1\r\nhost: ${host}\r\nauthorization: Bearer ${TOKEN}\r\ncontent-length: ${json.length}\r\n\r\n${json}`,
      );
      const text = await reply.promise;
      return JSON.parse(text.slice(text.indexOf('\r\n\r\n')));
    },
    close: () => socket.destroy(),
  };
}
