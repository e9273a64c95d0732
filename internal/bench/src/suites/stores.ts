import { figure, printTable, target } from '../measure.ts';
import { ALONE, besidePeer, CROWD, latency, ROWS } from '../stores/beside-peer.ts';
import { type Compared, type Field, withField, type Work } from '../stores/field.ts';
import { bytesInRedis, withHistory } from '../stores/left-behind.ts';
import type { ContenderName } from '../stores/worker.ts';
import { run as sharedKeys } from './shared-keys.ts';

const STORES = ['sqlite', 'redis', 'postgres'] as const;
/** An index of random keys slows any program down as it grows. Redis needs none. */
const BARE_WITH_INDEX = { sqlite: ['bareSqlite'], redis: [], postgres: ['barePostgres'] } as const;
const PARTS = [...Object.keys(ROWS), 'bytes', 'history', 'shared'];
/** These run only when they are named. */
const EXTRA_PARTS = ['peerless'];

async function withoutPeer(field: Field): Promise<void> {
  const cases: [name: string, ContenderName, Work, wanted?: number][] = [
    ['Memory, 64 callers', 'memory', CROWD, 100_000],
    ['Memory, one caller', 'memory', ALONE],
    ['SQLite, 64 callers', 'sqlite', CROWD, 10_000],
    ['SQLite, one caller', 'sqlite', ALONE],
    ['`withGuard` on memory, 64 callers', 'withGuardMemory', CROWD],
    ['`withGuard` on Postgres, 64 callers', 'withGuardPostgres', CROWD],
  ];
  const rows = [];
  for (const [name, contender, work, wanted] of cases) {
    const [ours] = (await field.compare(work, contender)) as [Compared];
    const goal = wanted === undefined ? '' : target(figure(wanted), ours.perSecond >= wanted);
    rows.push({ Work: name, 'Calls/s': ours.perSecond, Target: goal, 'p50 / p99, ms': latency(ours) });
  }
  printTable('Work with no peer', rows);
}

/** Each store beside what users would use instead. `words` select stores and parts, as in `stores:redis,crowd,bytes`. */
export async function run(words: readonly string[] = []): Promise<void> {
  const known = [...STORES, ...PARTS, ...EXTRA_PARTS];
  const unknown = words.find((word) => !known.includes(word));
  if (unknown !== undefined)
    throw new Error(`There is no row called ${unknown}. Choose from: ${known.join(', ')}.`);
  const chosen = <T extends string>(all: readonly T[], extra: readonly T[] = []): T[] => {
    const named = [...all, ...extra].filter((name) => words.includes(name));
    return named.length > 0 ? named : [...all];
  };
  const [stores, parts] = [chosen(STORES), chosen(PARTS, EXTRA_PARTS)];

  await withField(async (field) => {
    if (parts.includes('peerless')) await withoutPeer(field);
    for (const store of stores) if (store !== 'sqlite') await besidePeer(field, store, parts);
    if (parts.includes('bytes') && stores.includes('redis')) await bytesInRedis(field);
  });
  if (parts.includes('shared')) await sharedKeys(stores);
  if (parts.includes('history')) {
    const bare = stores.flatMap((store) => BARE_WITH_INDEX[store]);
    // New servers, so that none is still tidying up after the rows above.
    await withField((field) => withHistory(field, [...stores, ...bare]));
  }
}
