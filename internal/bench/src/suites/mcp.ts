import { type Dispatcher, Pool } from 'undici';
import { prose } from '../a2a-servers.ts';
import { POLICY } from '../mcp-servers.ts';
import { figure, median, printTable, target } from '../measure.ts';
import { type LoadRequest, measureProxyOverhead, type Row, type ServerProcess } from '../proxy-overhead.ts';
import { playScenarios, type Scenario } from '../proxy-scenarios.ts';

const SERVERS = {
  module: new URL('../mcp-servers.ts', import.meta.url),
  upstream: 'shop',
  proxy: 'proxy',
  policy: POLICY,
  agent: 'buyer',
};
const STREAM_CHARS = 100_000_000;
const OPEN_STREAMS = 500;
const NOTE = prose(1000);

/** The MCP proxy's overhead, memory and longest stall, over HTTP. */
export async function run(): Promise<void> {
  const overhead: Scenario = (proxy, upstream, folder) =>
    measureProxyOverhead({
      upstream,
      proxy,
      folder,
      readingFloor: 'mcpFloor',
      request: () => buy({ note: NOTE }),
      isGood: (reply) => reply.includes('PAID'),
    });
  const rows = await playScenarios(SERVERS, [overhead, memory, stall]);
  printTable('MCP proxy: SQLite, a hold and a stored result per call, 1 kB messages', rows);
}

async function memory(proxy: ServerProcess, upstream: string): ReturnType<Scenario> {
  const pool = new Pool(proxy.url);
  const open = await Promise.all(Array.from({ length: OPEN_STREAMS }, () => post(pool, { stream: 0 })));
  let bytes = 0;
  for await (const chunk of await post(pool, { stream: STREAM_CHARS })) bytes += (chunk as Buffer).length;
  if (bytes < STREAM_CHARS) throw new Error(`Only ${bytes} bytes of progress came through.`);
  await fetch(`${upstream}/finish`);
  await Promise.all(open.map((body) => body.text()));
  await pool.close();
  const { peakMegabytes } = await proxy.resources();
  const measure = `A 100 MB stream beside ${OPEN_STREAMS} open ones: peak`;
  return { rows: [under(measure, peakMegabytes, 300, 'MB')], calls: OPEN_STREAMS + 1 };
}

async function stall(proxy: ServerProcess): ReturnType<Scenario> {
  const pool = new Pool(proxy.url);
  const large = prose(1e6);
  let calls = 0;
  const timed = async (note: string): Promise<number> => {
    const before = performance.now();
    await (await post(pool, { note })).text();
    calls++;
    return performance.now() - before;
  };
  while (calls < 200) await timed(NOTE);
  const slowest: number[] = [];
  while (slowest.length < 5) {
    const times: number[] = [];
    let largeMs: number | undefined;
    const sent = timed(large).then((ms) => (largeMs = ms));
    while (largeMs === undefined) times.push(await timed(NOTE));
    await sent;
    slowest.push(Math.max(...times));
  }
  await pool.close();
  return { rows: [under('Slowest call beside a 1 MB message', median(slowest, Number), 50, 'ms')], calls };
}

function under(measure: string, value: number, most: number, unit: string): Row {
  return {
    Measure: `${measure}, ${unit}`,
    'Bare proxy': '',
    Pawl: figure(value),
    Result: `${figure(value)} ${unit}`,
    Target: target(`under ${most} ${unit}`, value < most),
  };
}

async function post(pool: Pool, args: object): Promise<Dispatcher.ResponseData['body']> {
  return (await pool.request({ method: 'POST', ...buy(args) })).body;
}

function buy(args: object): LoadRequest {
  const params = {
    name: 'buy',
    arguments: { id: crypto.randomUUID(), ...args },
    _meta: { progressToken: 1 },
  };
  return {
    path: '/mcp',
    headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
  };
}
