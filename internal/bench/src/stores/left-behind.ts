import { redisCommand } from '@pawl/test-servers';
import { median, figure, printTable, target } from '../measure.ts';
import { ALONE, CROWD } from './beside-peer.ts';
import type { Field } from './field.ts';
import { redisBytes } from './server-use.ts';
import type { ContenderName } from './worker.ts';

const WANTED_BYTES = 450;
const PAST_CALLS = 1_000_000;
const WANTED_PERCENT = 90;
const ROUNDS = 5;
const ROUND_MS = 500;

/** What a finished call leaves in an empty Redis, under the default prefix. */
export async function bytesInRedis(field: Field): Promise<void> {
  const place = { ...field.place(), name: 'pawl' };
  const rows = [];
  for (const [Work, work, calls] of [
    ['64 callers, one agent', CROWD, 30_000],
    ['64 callers, 1,000 agents', { ...CROWD, agents: 1000 }, 30_000],
    ['One caller', ALONE, 2000],
  ] as const) {
    const bytesOf = async (name: ContenderName): Promise<number> => {
      await redisCommand(place.redisUrl, 'FLUSHALL', 'SYNC');
      // The first calls make what is kept once, such as the counters and the recorded policy.
      await field.fill(name, work, Math.max(work.agents, 100), place);
      const before = await redisBytes(place.redisUrl);
      await field.fill(name, work, calls, place);
      return ((await redisBytes(place.redisUrl)) - before) / calls;
    };
    const ours = await bytesOf('redis');
    rows.push({
      Work,
      Pawl: ours,
      Target: target(`at most ${WANTED_BYTES}`, ours <= WANTED_BYTES),
      Bare: await bytesOf('bareRedis'),
      'Peer, with no audit': await bytesOf('powertools'),
    });
  }
  await redisCommand(place.redisUrl, 'FLUSHALL', 'SYNC');
  printTable('Bytes that a finished call leaves in Redis', rows);
}

/** The speed of 64 callers on a store that holds a million past calls, as a share of that on an empty one. */
export async function withHistory(field: Field, names: readonly ContenderName[]): Promise<void> {
  const subjects = names.map((name) => ({ name, empty: field.place(), full: field.place() }));
  await Promise.all(
    subjects.map(({ name, full }) =>
      field.fill(name, { ...CROWD, callers: 256, isPast: true }, PAST_CALLS, full),
    ),
  );
  const rows = [];
  for (const { name, empty, full } of subjects) {
    await field.run(name, CROWD, 2 * ROUND_MS);
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) {
      const [plain, loaded] = [
        (await field.run(name, CROWD, ROUND_MS, empty)).perSecond,
        (await field.run(name, CROWD, ROUND_MS, full)).perSecond,
      ];
      rounds.push({ plain, loaded, percent: (100 * loaded) / plain });
    }
    const { plain, loaded, percent } = median(rounds, (round) => round.percent);
    rows.push({
      Store: name,
      'Empty, calls/s': plain,
      'With history, calls/s': loaded,
      Ratio: `${figure(percent)}%`,
      'Added to a call, µs': 1e6 / loaded - 1e6 / plain,
      Target: name.startsWith('bare') ? '' : target(`${WANTED_PERCENT}%`, percent >= WANTED_PERCENT),
    });
  }
  printTable('1,000,000 past calls in the window', rows);
}
