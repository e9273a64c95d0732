import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request as forward } from 'node:http';
import { join } from 'node:path';
import { listen } from '@pawl/kit/http';
import { Pool } from 'undici';
import { drive, figure, median, summarize, type Summary, target } from './measure.ts';

/** V8 is still compiling a gateway after its first ten thousand calls. */
const WARM_UP_MS = 4500;
const ROUNDS = 3;
const ROUND_MS = 1500;
const MANY_CALLERS = 64;

/** What a server's process has used. */
export interface Resources {
  cpuMs: number;
  peakMegabytes: number;
}

/** A server in a process of its own. Disposing of it ends the process. */
export interface ServerProcess extends AsyncDisposable {
  url: string;
  resources(): Promise<Resources>;
}

/** One request of the load. */
export interface LoadRequest {
  path: string;
  headers: Record<string, string>;
  body: string;
}

/** One line of a proxy's table. */
export type Row = Record<'Measure' | 'Bare proxy' | 'Pawl' | 'Result' | 'Target', string>;

/** Calls a module's export with `argument` in a new process. The export starts a server and gives `{ url }`. */
export async function startProcess(
  module: string | URL,
  name: string,
  argument?: unknown,
): Promise<ServerProcess> {
  const script = `
    const { url } = await (await import(${JSON.stringify(module)}))[${JSON.stringify(name)}](${JSON.stringify(argument) ?? ''});
    process.on('message', () => process.send(process.resourceUsage())).on('disconnect', () => process.exit()).send(url);`;
  const flags = process.execArgv.filter((flag) => /^--(?:conditions|disable-warning|cpu-prof)/.test(flag));
  const child = spawn(process.execPath, [...flags, '--input-type=module', '--eval', script], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  const exited = once(child, 'exit');
  const answer = async (): Promise<unknown> => {
    const died = exited.then(() => Promise.reject(new Error(`The process of ${name} has ended.`)));
    return (await Promise.race([once(child, 'message'), died]))[0];
  };
  return {
    url: (await answer()) as string,
    async resources() {
      child.send('resources');
      const { userCPUTime, systemCPUTime, maxRSS } = (await answer()) as NodeJS.ResourceUsage;
      return { cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMegabytes: (maxRSS * 1024) / 1e6 };
    },
    async [Symbol.asyncDispose]() {
      if (child.connected) child.disconnect();
      await exited;
    },
  };
}

/** The baseline: a proxy that pipes bytes both ways and looks at none of them. */
export function bareProxy(upstream: string): Promise<{ url: string }> {
  const agent = new Agent({ keepAlive: true });
  const { hostname, port } = new URL(upstream);
  return listen((request, response) => {
    const { method, url: path, headers } = request;
    const outgoing = forward({ hostname, port, method, path, headers, agent }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    request.pipe(outgoing.on('error', () => response.destroy()));
  });
}

/**
 * Measures a proxy beside a bare one and two floors, in front of the same upstream. They take
 * turns, with one caller and with many. It throws on a reply that `isGood` rejects, and gives the number of calls that
 * went through `proxy`.
 */
export async function measureProxyOverhead(options: {
  upstream: string;
  proxy: ServerProcess;
  /** For the floors' stores. */
  folder: string;
  /** The floor that also reads what the protocol makes a guard read. */
  readingFloor: 'a2aFloor' | 'mcpFloor';
  /** Gets a number that never repeats. */
  request: (index: number) => LoadRequest;
  isGood: (reply: string) => boolean;
}): Promise<{ rows: Row[]; calls: number }> {
  const bare = await startProcess(import.meta.url, 'bareProxy', options.upstream);
  const startFloor = (name: string): Promise<ServerProcess> =>
    startProcess(new URL('proxy-floor.ts', import.meta.url), name, {
      url: options.upstream,
      path: join(options.folder, `${name}.db`),
    });
  const [floor, reading] = [await startFloor('floor'), await startFloor(options.readingFloor)];
  let index = 0;
  let calls = 0;
  const round = async (
    server: ServerProcess,
    callers: number,
    ms: number = ROUND_MS,
  ): Promise<Summary & { cpuMs: number }> => {
    const pool = new Pool(server.url);
    const before = await server.resources();
    const summary = summarize(
      await drive(callers, ms, async () => {
        const reply = await (await pool.request({ method: 'POST', ...options.request(index++) })).body.text();
        if (!options.isGood(reply)) throw new Error(`A call failed: ${reply.slice(0, 300)}`);
      }),
    );
    await pool.close();
    if (server === options.proxy) calls += summary.calls;
    return { ...summary, cpuMs: ((await server.resources()).cpuMs - before.cpuMs) / summary.calls };
  };
  const compare = async (
    callers: number,
  ): Promise<Record<'bare' | 'floor' | 'reading' | 'pawl', Summary & { cpuMs: number }>> => {
    const rounds = [];
    for (let count = 0; count < ROUNDS; count++)
      rounds.push({
        bare: await round(bare, callers),
        floor: await round(floor, callers),
        reading: await round(reading, callers),
        pawl: await round(options.proxy, callers),
      });
    return median(rounds, (pair) => pair.pawl.perSecond / pair.bare.perSecond);
  };

  try {
    for (const server of [bare, floor, reading, options.proxy]) await round(server, MANY_CALLERS, WARM_UP_MS);
    const many = await compare(MANY_CALLERS);
    const one = await compare(1);
    const addedMs = one.pawl.p50Ms - one.bare.p50Ms;
    const share = many.pawl.perSecond / many.bare.perSecond;
    const row = (
      Measure: string,
      of: (side: 'bare' | 'pawl') => number,
      Result: string,
      Target: string,
    ): Row => ({
      Measure,
      'Bare proxy': figure(of('bare')),
      Pawl: figure(of('pawl')),
      Result,
      Target,
    });
    const floorRow = (side: 'floor' | 'reading', does: string): Row => ({
      Measure: `${MANY_CALLERS} callers of a proxy that ${does}, calls/s`,
      'Bare proxy': figure(many.bare.perSecond),
      Pawl: figure(many[side].perSecond),
      Result: `${figure(many[side].perSecond / many.bare.perSecond)} ×`,
      Target: '',
    });
    const rows = [
      row(
        'One caller, p50 ms',
        (side) => one[side].p50Ms,
        `${figure(addedMs)} ms added`,
        target('under 2 ms', addedMs < 2),
      ),
      row(
        `${MANY_CALLERS} callers, calls/s`,
        (side) => many[side].perSecond,
        `${figure(share)} ×`,
        target('at least 0.4 ×', share >= 0.4),
      ),
      row(`${MANY_CALLERS} callers, CPU ms a call`, (side) => many[side].cpuMs, '', ''),
      floorRow('floor', 'only holds and settles'),
      floorRow('reading', 'also reads each message'),
    ];
    return { rows, calls };
  } finally {
    for (const server of [bare, floor, reading]) await server[Symbol.asyncDispose]();
  }
}
