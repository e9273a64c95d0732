import { cursorsIn, END, eventsIn, readPages } from '../commit/log.ts';
import { timeOf } from '../commit/shards.ts';
import { passedBy } from '../engine/cursor.ts';
import type { Heartbeat } from '../engine/heartbeat.ts';
import { LISTS } from '../engine/keys.ts';
import { endingOf } from '../engine/operations/unknown.ts';
import { refresh } from '../ledger/refresh.ts';
import { joined, raw, sql } from '../ledger/sql.ts';
import type { SqlDatabase } from '../stores/sql.ts';
import { anyOf } from '../values/wildcard.ts';
import { APPROVALS } from './approvals.ts';
import { type AdminContext, collect } from './context.ts';
import { OPEN_CALLS, UNKNOWN_KINDS } from './open-calls.ts';

/** A worker that has been silent for longer than this is taken to be gone. */
const GONE_AFTER_MS = 120_000;

/** A sink that is fed from a cursor. */
export interface SinkStatus {
  name: string;
  /** The time of the oldest event that it may still need, unless it has had them all. */
  waitingSince?: number | undefined;
  /** How many events it has failed to take, and will be offered again. */
  retrying: number;
}

/** The work that waits for a worker, and the workers that have been seen. */
export interface Backlog {
  /** The latest first. One is `alive` if it was seen in the last two minutes. */
  workers: (Heartbeat & { alive: boolean })[];
  /** Approved calls that have not run. */
  approved: number;
  /** The tools of those calls that no living worker runs, so that only an agent's repeat will. */
  unservedTools: string[];
  /** Requests that have expired unannounced, and whose arguments are still stored. */
  expired: number;
  /** Lapsed leases that the audit lacks, and unknown outcomes that the policy would end. */
  unknown: number;
  sinks: SinkStatus[];
  /** Work is waiting, and no worker is alive. */
  unattended: boolean;
}

export async function backlog(context: AdminContext): Promise<Backlog> {
  const workers = await workersOf(context);
  const isServed = servedBy(workers);

  const now = await timeOf(context.shards.home);
  const { tools, ...counts } = await context.ledger.useOwn((db) => waiting(context, db, now));
  const unserved = new Set(
    tools.map((tool) => context.rulebook.currentTool(tool)).filter((tool) => !isServed(tool)),
  );
  const sinks = await sinkStatuses(context);
  const areStuck = sinks.some(
    ({ retrying, waitingSince = now }) => retrying > 0 || now - waitingSince > GONE_AFTER_MS,
  );
  return {
    workers: workers.sort((a, b) => b.seenAt - a.seenAt),
    ...counts,
    unservedTools: [...unserved].sort(),
    sinks,
    unattended:
      !workers.some(({ alive }) => alive) && (areStuck || Object.values(counts).some((count) => count > 0)),
  };
}

/** How much waits, and the tools of the approved calls. */
async function waiting(
  { ledger, rulebook }: AdminContext,
  db: SqlDatabase,
  now: number,
): Promise<Pick<Backlog, 'approved' | 'expired' | 'unknown'> & { tools: string[] }> {
  type Count = { kind: string; tool: string; count: number };
  const counted = (table: string, kinds: string[], where = raw('true')): Promise<Count[]> =>
    db.query(sql`select kind, tool, count(*) as count from ${raw(`@${table}`)}
      where kind in (${joined(kinds)}) and ${where} group by kind, tool`);
  const total = (counts: Count[]): number => counts.reduce((sum, { count }) => sum + count, 0);

  await Promise.all([refresh(ledger, db, APPROVALS), refresh(ledger, db, OPEN_CALLS)]);
  const { approved = [], expired = [] } = Object.groupBy(
    await counted('approvals', ['approved', 'expired']),
    ({ kind }) => kind,
  );
  const due: Count[] = [];
  for (const group of await counted('calls', UNKNOWN_KINDS)) {
    const { kind, tool } = group;
    const { ending, afterMs } = endingOf(rulebook, tool, kind === 'free', false);
    if (kind === 'lapsed' || (ending !== 'keep' && afterMs === 0)) due.push(group);
    else if (ending !== 'keep')
      due.push(...(await counted('calls', [kind], sql`tool = ${tool} and since <= ${now - afterMs}`)));
  }
  return {
    approved: total(approved),
    expired: total(expired),
    unknown: total(due),
    tools: approved.map(({ tool }) => tool),
  };
}

export function workersOf(context: AdminContext): Promise<Backlog['workers']> {
  return collect(context, LISTS.workers, (_key, beat: Heartbeat, now) => ({
    ...structuredClone(beat),
    alive: now - beat.seenAt <= GONE_AFTER_MS,
  }));
}

/** A test for the tools that a living worker runs. */
export function servedBy(workers: Backlog['workers']): (tool: string) => boolean {
  return anyOf(workers.flatMap(({ alive, tools }) => (alive ? tools : [])));
}

async function sinkStatuses(context: AdminContext): Promise<SinkStatus[]> {
  const sinks = new Map<string, SinkStatus>();
  for (const shard of context.shards.all) {
    for (const cursor of await cursorsIn(shard.store)) {
      const status = sinks.get(cursor.sink) ?? { name: cursor.sink, retrying: 0 };
      const { value: pages } = await readPages(shard.store, {
        after: passedBy(cursor),
        last: END,
      }).next();
      const at = pages?.flatMap(eventsIn)[0]?.at;
      if (at !== undefined) status.waitingSince = Math.min(at, status.waitingSince ?? at);
      status.retrying += cursor.retries.length;
      sinks.set(cursor.sink, status);
    }
  }
  return [...sinks.values()];
}
