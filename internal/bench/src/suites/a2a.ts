import { type Dispatcher, Pool } from 'undici';
import { POLICY, prose } from '../a2a-servers.ts';
import { figure, median, printTable, target } from '../measure.ts';
import {
  type LoadRequest,
  measureProxyOverhead,
  type Row,
  type ServerProcess,
  startProcess,
} from '../proxy-overhead.ts';
import { playScenarios, type Scenario } from '../proxy-scenarios.ts';

const SERVERS = {
  module: new URL('../a2a-servers.ts', import.meta.url),
  upstream: 'specialist',
  proxy: 'gateway',
  policy: POLICY,
  agent: 'expert',
};
const LONG_STREAM_CHARS = 100_000_000;
const OPEN_STREAMS = 500;
const SMALL = prose(1000);

/** The A2A gateway's overhead, memory and longest stall. */
export async function run(): Promise<void> {
  const rows = await playScenarios(SERVERS, [overhead, memory, stall]);
  printTable('A2A gateway: SQLite, a hold per task, 1 kB messages', rows);
}

function overhead(proxy: ServerProcess, upstream: string, folder: string): ReturnType<Scenario> {
  return measureProxyOverhead({
    upstream,
    proxy,
    folder,
    readingFloor: 'a2aFloor',
    request: () => message('SendMessage', SMALL),
    isGood: (reply) => reply.includes('COMPLETED'),
  });
}

/** One long stream, while many others are open. */
async function memory(proxy: ServerProcess, upstream: string): ReturnType<Scenario> {
  const bare = await startProcess(new URL('../proxy-overhead.ts', import.meta.url), 'bareProxy', upstream);
  const pools = [new Pool(bare.url), new Pool(proxy.url)];
  const stream = (pool: Pool, chars: number): Promise<Dispatcher.ResponseData> =>
    pool.request({ method: 'POST', ...message('SendStreamingMessage', String(chars)) });
  const open: Dispatcher.ResponseData[] = [];
  for (const pool of pools) {
    open.push(...(await Promise.all(Array.from({ length: OPEN_STREAMS }, () => stream(pool, 0)))));
    let bytes = 0;
    for await (const chunk of (await stream(pool, LONG_STREAM_CHARS)).body) bytes += (chunk as Buffer).length;
    if (bytes < LONG_STREAM_CHARS) throw new Error(`The long stream ended after ${bytes} bytes.`);
  }
  await fetch(`${upstream}/finish`);
  await Promise.all(open.map(({ body }) => body.text()));
  const [base, pawl] = [(await bare.resources()).peakMegabytes, (await proxy.resources()).peakMegabytes];
  await Promise.all([...pools.map((pool) => pool.close()), bare[Symbol.asyncDispose]()]);
  const row: Row = {
    Measure: `A 100 MB stream beside ${OPEN_STREAMS} open ones, peak MB`,
    'Bare proxy': figure(base),
    Pawl: figure(pawl),
    Result: `${figure(pawl)} MB`,
    Target: target('under 300 MB', pawl < 300),
  };
  return { rows: [row], calls: OPEN_STREAMS + 1 };
}

/** The slowest small call while a large message is counted: prose, and a run of one letter, the tokenizer's worst. */
async function stall(proxy: ServerProcess): ReturnType<Scenario> {
  const pool = new Pool(proxy.url);
  let calls = 0;
  const send = async (request: LoadRequest): Promise<number> => {
    const start = performance.now();
    await (await pool.request({ method: 'POST', ...request })).body.text();
    calls++;
    return performance.now() - start;
  };
  const slowestBeside = async (text: string): Promise<number> => {
    let isCounting = true;
    const large = send(message('SendMessage', text)).finally(() => (isCounting = false));
    let slowest = 0;
    while (isCounting) slowest = Math.max(slowest, await send(message('SendMessage', SMALL)));
    await large;
    return slowest;
  };
  for (let count = 0; count < 200; count++) await send(message('SendMessage', SMALL));
  let worst = 0;
  for (const text of [prose(1e6), 'a'.repeat(1e6)]) {
    const tries = [await slowestBeside(text), await slowestBeside(text), await slowestBeside(text)];
    worst = Math.max(
      worst,
      median(tries, (ms) => ms),
    );
  }
  await pool.close();
  const row: Row = {
    Measure: 'Slowest call beside a 1 MB message, ms',
    'Bare proxy': '',
    Pawl: figure(worst),
    Result: `${figure(worst)} ms`,
    Target: target('under 50 ms', worst < 50),
  };
  return { rows: [row], calls };
}

function message(method: string, text: string): LoadRequest {
  const params = { message: { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text }] } };
  return {
    path: '/',
    headers: { 'content-type': 'application/json', 'a2a-version': '1.0' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  };
}
