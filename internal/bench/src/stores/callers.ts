import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { type Distance, startDistance } from '@pawl/test-servers';
import { type Summary, summarize } from '../measure.ts';
import type { Place } from './contender.ts';
import { postgresCpuUs, redisCpuUs } from './server-use.ts';
import type { Commands, ContenderName } from './worker.ts';

/** Who calls. */
export interface Work {
  processes: number;
  callers: number;
  agents: number;
  /** What a network adds to each round trip. */
  distanceMs?: number;
  /** What a slower disk, or a standby, adds to each flush of Postgres's log. */
  flushMs?: number;
  /** Each call's end is stored after its caller has gone on. */
  defers?: boolean;
  /** The calls seem to be made over the last day. */
  isPast?: boolean;
  /** The server whose CPU time is wanted. */
  server?: 'postgres' | 'redis';
}

/** A run, with the CPU time that a call took in the callers' processes and in the server. */
export interface Run extends Summary {
  callerUs: number;
  serverUs: number;
}

/** Makes the ids of each run's calls new. */
let runs = 0;

/** The processes in which one contender calls. */
export class Callers {
  readonly name: ContenderName;
  readonly #started: ChildProcess[] = [];
  #workers: ChildProcess[] = [];
  #distances: Distance[] = [];
  #work!: Work;
  #place!: Place;
  #agents: string[] = [];
  /** What the ledger should say. */
  #calls = 0;

  constructor(name: ContenderName) {
    this.name = name;
  }

  async open(work: Work, place: Place): Promise<void> {
    [this.#work, this.#place] = [work, place];
    this.#agents = Array.from({ length: work.agents }, (_, index) => `agent-${index}`);
    this.#workers = Array.from({ length: work.processes }, (_, index) => (this.#started[index] ??= start()));
    const reached = { ...place };
    for (const url of work.distanceMs ? (['postgresUrl', 'redisUrl'] as const) : []) {
      const distance = await startDistance(place[url], work.distanceMs ?? 0);
      this.#distances.push(distance);
      reached[url] = distance.url;
    }
    await this.#askAll('open', this.name, reached, work.defers, work.isPast);
    await this.#askOne('prepare', this.#agents);
    this.#calls = await this.#askOne('total', this.#agents);
  }

  async drive(ms: number): Promise<Run> {
    const before = await this.#serverCpuUs();
    const samples = await Promise.all(
      this.#workers.map((worker) => ask(worker, 'drive', this.#work.callers, ms, this.#agents, `${++runs}`)),
    );
    const [summary, serverUs] = [summarize(...samples), (await this.#serverCpuUs()) - before];
    const callerUs = samples.reduce((sum, { cpuUs }) => sum + cpuUs, 0);
    this.#calls += summary.calls;
    return { ...summary, callerUs: callerUs / summary.calls, serverUs: serverUs / summary.calls };
  }

  async fill(work: Work, calls: number, place: Place): Promise<void> {
    await this.open(work, place);
    await this.#askOne('fill', work.callers, calls, this.#agents, `${++runs}`);
    await this.#askAll('close');
  }

  /** Goes on in another place, with its connections open. */
  async moveTo(place: Place): Promise<void> {
    await this.close();
    await this.open(this.#work, place);
    await this.drive(1);
  }

  /** Throws unless the ledger equals the calls. */
  async close(): Promise<void> {
    const total = await this.#askOne('total', this.#agents);
    if (total !== this.#calls)
      throw new Error(`${this.name} made ${this.#calls} calls, but its ledger says ${total}.`);
    await this.#askAll('close');
    await Promise.all(this.#distances.splice(0).map((distance) => distance.stop()));
  }

  stop(): void {
    for (const worker of this.#started) worker.kill();
  }

  async #serverCpuUs(): Promise<number> {
    const [{ server }, { redisUrl, postgresUrl }] = [this.#work, this.#place];
    return server === 'redis' ? redisCpuUs(redisUrl) : server ? postgresCpuUs(postgresUrl) : Number.NaN;
  }

  #askOne<C extends keyof Commands>(command: C, ...args: Parameters<Commands[C]>): Answer<C> {
    return ask(this.#workers[0] as ChildProcess, command, ...args);
  }

  #askAll<C extends keyof Commands>(command: C, ...args: Parameters<Commands[C]>): Promise<unknown> {
    return Promise.all(this.#workers.map((worker) => ask(worker, command, ...args)));
  }
}

type Answer<C extends keyof Commands> = Promise<Awaited<ReturnType<Commands[C]>>>;

function start(): ChildProcess {
  const execArgv = process.execArgv.filter((arg) => /^--(?:conditions|disable-warning)=/.test(arg));
  const worker = fork(new URL('worker.ts', import.meta.url), { execArgv, serialization: 'advanced' });
  return worker.on('exit', (code) => code && worker.emit('error', new Error('A worker failed.')));
}

async function ask<C extends keyof Commands>(
  worker: ChildProcess,
  command: C,
  ...args: Parameters<Commands[C]>
): Answer<C> {
  worker.send([command, ...args]);
  const [{ result }] = await once(worker, 'message');
  return result;
}
