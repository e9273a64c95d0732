import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Server, startPostgres, startRedis, uniqueName } from '@pawl/test-servers';
import { median } from '../measure.ts';
import { Callers, type Run, type Work } from './callers.ts';
import type { Place } from './contender.ts';
import type { ContenderName } from './worker.ts';

export type { Run, Work } from './callers.ts';

const RUN_MS = Number(process.env.PAWL_BENCH_MS ?? 1000);
const ROUNDS = Number(process.env.PAWL_BENCH_ROUNDS ?? 5);
/** The reference guard slows down as its ledger grows, so each of its rounds has a new one, and lasts this long. */
const REFERENCE_MS = 2 * RUN_MS;
/** V8 compiles what has run often, and the processes share the cores on which it does. */
const WARM_UP_MS = { first: 3 * RUN_MS, eachOther: 1.5 * RUN_MS };
/** The first calls open the connections. */
const OPENING_MS = 100;

/** A contender's median round, and the speed of its new processes in their first. */
export interface Compared extends Run {
  coldPerSecond: number;
}

/** Private servers with fsync on, and the processes that call them. */
export interface Field {
  /** A place that nothing has used. */
  place: () => Place;
  /** Runs one contender once, in a new place unless it is given one. */
  run: (name: ContenderName, work: Work, ms: number, where?: Place) => Promise<Run>;
  /** Makes a number of calls from one process. */
  fill: (name: ContenderName, work: Work, calls: number, where: Place) => Promise<void>;
  /** Gives each contender processes of its own, and the `work`'s server too, warms them up on the same work, and runs them in turn for several rounds. */
  compare(work: Work, ...names: ContenderName[]): Promise<Compared[]>;
}

function ownServer({ server, flushMs = 0 }: Work): Promise<Server> | undefined {
  if (server !== 'postgres') return server && startRedis();
  return startPostgres({ commit_delay: String(flushMs * 1000), commit_siblings: '0' });
}

export async function withField(
  use: (field: Field) => Promise<void>,
  startingRedis: Promise<Pick<Server, 'url' | 'stop'>> = startRedis(),
): Promise<void> {
  const [postgres, redis] = await Promise.all([startPostgres(), startingRedis]);
  const folder = mkdtempSync(join(tmpdir(), 'pawl-bench-'));
  const place = (): Place => ({ postgresUrl: postgres.url, redisUrl: redis.url, folder, name: uniqueName() });
  const kept = new Map<ContenderName, Callers>();
  const callersOf = (name: ContenderName): Callers =>
    kept.get(name) ?? (kept.set(name, new Callers(name)).get(name) as Callers);

  const run: Field['run'] = async (name, work, ms, where = place()) => {
    const callers = callersOf(name);
    await callers.open(work, where);
    await callers.drive(OPENING_MS);
    const result = await callers.drive(ms);
    await callers.close();
    return result;
  };

  async function compare(work: Work, ...names: ContenderName[]): Promise<Compared[]> {
    const sides = await Promise.all(
      names.map(async (name) => {
        // On one server, each contender would evict the others' pages, and have its turns while theirs are tidied up.
        const own = await ownServer(work);
        const ownPlace = (): Place => ({ ...place(), ...(own && { [`${work.server}Url`]: own.url }) });
        return { callers: new Callers(name), own, ownPlace, cold: 0, rounds: [] as Run[] };
      }),
    );
    try {
      for (const side of sides) {
        await side.callers.open(work, side.ownPlace());
        side.cold = (await side.callers.drive(RUN_MS)).perSecond;
        await side.callers.drive(WARM_UP_MS.first + WARM_UP_MS.eachOther * (work.processes - 1));
      }
      for (let round = 0; round < ROUNDS; round++) {
        for (const { callers, ownPlace, rounds } of sides) {
          const isReference = callers.name === 'reference';
          if (isReference) await callers.moveTo(ownPlace());
          rounds.push(await callers.drive(isReference ? REFERENCE_MS : RUN_MS));
        }
      }
      for (const { callers } of sides) await callers.close();
    } finally {
      for (const { callers } of sides) callers.stop();
      await Promise.all(sides.map(async ({ own }) => own?.stop()));
    }
    return sides.map(({ rounds, cold }) => ({
      ...median(rounds, ({ perSecond }) => perSecond),
      coldPerSecond: cold,
    }));
  }

  try {
    await use({ place, run, fill: (name, ...rest) => callersOf(name).fill(...rest), compare });
  } finally {
    for (const callers of kept.values()) callers.stop();
    await Promise.all([postgres.stop(), redis.stop()]);
    rmSync(folder, { recursive: true, force: true });
  }
}
