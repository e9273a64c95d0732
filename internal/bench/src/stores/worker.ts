import { drive, type Sample } from '../measure.ts';
import { bare, barePostgres, bareRedis, bareSqlite } from './bare.ts';
import { onCluster } from './cluster.ts';
import type { Contender, Manner, Place } from './contender.ts';
import { glued } from './glued.ts';
import { pawl, type StoreKind } from './pawl.ts';
import { reference } from './reference.ts';
import { postgresRows, redisRows, unchecked } from './unchecked.ts';

/** The AI SDK is slow to load, and most processes never need it. */
async function inAiSdk(kind: StoreKind, place: Place): Promise<Contender> {
  return pawl(kind, place, { wrap: (await import('./with-guard.ts')).throughWithGuard });
}

const CONTENDERS = {
  memory: (place) => pawl('memory', place),
  sqlite: (place, manner) => pawl('sqlite', place, manner),
  postgres: (place, manner) => pawl('postgres', place, manner),
  redis: (place, manner) => pawl('redis', place, manner),
  withGuardMemory: (place) => inAiSdk('memory', place),
  withGuardPostgres: (place) => inAiSdk('postgres', place),
  cluster: (place) => onCluster(place, undefined),
  shardedCluster: (place) => onCluster(place, 'tenant'),
  reference,
  powertools: glued,
  bareSqlite: (place, manner) => bare(bareSqlite(place), manner),
  barePostgres: (place, manner) => bare(barePostgres(place), manner),
  bareRedis: async (place, manner) => bare(await bareRedis(place), manner),
  uncheckedPostgres: (place, manner) => unchecked(postgresRows(place), manner),
  uncheckedRedis: async (place, manner) => unchecked(await redisRows(place), manner),
} satisfies Record<string, (place: Place, manner: Manner) => Contender | Promise<Contender>>;

export type ContenderName = keyof typeof CONTENDERS;

/** Past calls are spread over this long, so that a day's counter has all the buckets that it can have. */
const PAST_MS = 23 * 3_600_000;
/** Time moves on in steps, while no call is open. */
const CALLS_A_STEP = 10_000;

let contender: Contender;
/** The share of a filling that is still to come. */
let toCome = 1;

const COMMANDS = {
  async open(name: ContenderName, place: Place, defers?: boolean, isPast?: boolean): Promise<void> {
    const behindMs = isPast ? () => Math.floor(toCome * PAST_MS) : undefined;
    contender = await CONTENDERS[name](place, { defers, behindMs });
  },
  async prepare(agents: string[]): Promise<void> {
    await contender.prepare(agents);
  },
  async drive(
    callers: number,
    ms: number,
    agents: string[],
    tag: string,
  ): Promise<Sample & { cpuUs: number }> {
    const before = process.cpuUsage();
    const sample = await drive(callers, ms, (index) =>
      contender.call(agents[index % agents.length] ?? '', `${tag}-${index}`),
    );
    await contender.finish?.();
    const { user, system } = process.cpuUsage(before);
    return { ...sample, cpuUs: user + system };
  },
  async fill(callers: number, calls: number, agents: string[], tag: string): Promise<void> {
    const steps = Math.ceil(calls / CALLS_A_STEP);
    for (let step = 1, index = 0; step <= steps; step++) {
      toCome = 1 - step / steps;
      const caller = async (): Promise<void> => {
        while (index < Math.min(calls, step * CALLS_A_STEP))
          await contender.call(agents[index % agents.length] ?? '', `${tag}-${index++}`);
      };
      await Promise.all(Array.from({ length: callers }, caller));
    }
  },
  total: (agents: string[]): Promise<number> => contender.total(agents),
  async close(): Promise<void> {
    await contender.close();
  },
};

/** What a worker process can be asked to do. */
export type Commands = typeof COMMANDS;

process.on('message', ([command, ...args]: [keyof Commands, ...never[]]) => {
  void (COMMANDS[command] as (...args: never[]) => Promise<unknown>)(...args).then((result) =>
    process.send?.({ result }),
  );
});
