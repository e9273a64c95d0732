import { figure, printTable, type Summary, target } from '../measure.ts';
import type { Compared, Field, Work } from './field.ts';

export const CROWD: Work = { processes: 1, callers: 64, agents: 1 };
export const ALONE: Work = { processes: 1, callers: 1, agents: 1 };
const TWELVE: Work = { processes: 12, callers: 1, agents: 1 };

/** Each row by the word that selects it: its title, its work, and the ratios wanted on Postgres and on Redis. */
export const ROWS: Record<string, [title: string, work: Work, postgres: number, redis?: number]> = {
  crowd: ['64 callers, one agent', CROWD, 25, 1.5],
  agents: ['64 callers, 1,000 agents', { ...CROWD, agents: 1000 }, 8, 1.5],
  alone: ['One caller', ALONE, 2, 1.2],
  deferred: ['One caller, with `waitUntil`', { ...ALONE, defers: true }, 3, 2],
  four: ['4 processes × 16', { processes: 4, callers: 16, agents: 1 }, 20, 1.2],
  twelve: ['12 processes × 1', TWELVE, 2, 1],
  far: ['12 processes × 1 across 2 ms, with `waitUntil`', { ...TWELVE, distanceMs: 2, defers: true }, 10, 2],
  disk: ['12 processes × 1, with 1 ms to flush', { ...TWELVE, flushMs: 1 }, 2],
};

const SIDES = {
  postgres: { title: 'Postgres', peer: 'reference', bare: 'barePostgres', unchecked: 'uncheckedPostgres' },
  redis: { title: 'Redis', peer: 'powertools', bare: 'bareRedis', unchecked: 'uncheckedRedis' },
} as const;

/** The share of the peer's CPU that a call may cost Redis. */
const WANTED_CPU = 0.5;

export const latency = ({ p50Ms, p99Ms }: Summary): string => `${figure(p50Ms)} / ${figure(p99Ms)}`;
const times = (ratio: number): string => `${figure(ratio)}×`;

/** Pawl beside its peer, and beside two limits: the same round trips with no Pawl, and Pawl with nothing shared or checked. */
export async function besidePeer(field: Field, store: keyof typeof SIDES, names: string[]): Promise<void> {
  const { title, peer, bare, unchecked } = SIDES[store];
  const [speeds, costs] = [[], []] as [Record<string, string | number>[], Record<string, string>[]];
  for (const [name, [Work, work, onPostgres, onRedis]] of Object.entries(ROWS)) {
    const wanted = store === 'redis' ? onRedis : onPostgres;
    if (!names.includes(name) || wanted === undefined) continue;
    const runs = await field.compare({ ...work, server: store }, store, peer, bare, unchecked);
    const [ours, theirs, limit, alone] = runs as [Compared, Compared, Compared, Compared];
    const ratio = ours.perSecond / theirs.perSecond;
    speeds.push({
      Work,
      'Pawl, calls/s': ours.perSecond,
      'Peer, calls/s': theirs.perSecond,
      Ratio: times(ratio),
      Target: target(times(wanted), ratio >= wanted),
      'Bare ÷ peer': times(limit.perSecond / theirs.perSecond),
      'Unchecked ÷ peer': times(alone.perSecond / theirs.perSecond),
      'From cold': times(ours.coldPerSecond / theirs.coldPerSecond),
      'Pawl p50 / p99, ms': latency(ours),
      'Peer p50 / p99, ms': latency(theirs),
    });
    const share = ours.serverUs / theirs.serverUs;
    costs.push({
      Work,
      'Node: Pawl / peer / bare / unchecked': runs.map(({ callerUs }) => figure(callerUs)).join(' / '),
      'Server: Pawl / peer / bare / unchecked': runs.map(({ serverUs }) => figure(serverUs)).join(' / '),
      'Server: Pawl ÷ peer': times(share),
      ...(store === 'redis' && { Target: target(`at most ${times(WANTED_CPU)}`, share <= WANTED_CPU) }),
      'Server: bare ÷ peer': times(limit.serverUs / theirs.serverUs),
    });
  }
  if (speeds.length === 0) return;
  printTable(`${title}, beside its peer`, speeds);
  printTable(`${title}, µs of CPU a call`, costs);
}
