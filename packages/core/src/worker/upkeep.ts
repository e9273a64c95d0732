import type { Admin } from '../admin/admin.ts';
import { cursorsIn } from '../commit/log.ts';
import { type Shard, type Shards, timeOf } from '../commit/shards.ts';
import { AdminError } from '../engine/admin-error.ts';
import { beat, HEARTBEAT_MS } from '../engine/heartbeat.ts';
import { durationMs, HOUR_MS } from '../values/duration.ts';
import { sleep } from '../values/waiting.ts';
import type { Duty } from './duty.ts';

const CURSOR_POLL_MS = 500;

/** Says that a worker is alive. */
export function heartbeat({ committer }: Shard, name: string, tools: readonly string[]): Duty {
  return { restMs: HEARTBEAT_MS, run: () => committer.submit(beat(name, tools)).then(() => 0) };
}

/** Keeps the ledger current. */
export function indexing(admin: Admin): Duty {
  return {
    restMs: 5000,
    async run({ signal }) {
      await admin.index({ signal }).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
      return Infinity;
    },
  };
}

/** Removes the events that are older than `retention.audit`, but for those that a sink still needs. */
export function pruning(admin: Admin, shards: Shards, name: string, sinks: readonly string[]): Duty {
  return {
    restMs: HOUR_MS,
    async run({ guards, done, onError, thorough, signal }) {
      // Applications that share a store share its audit, so the one that keeps it longest decides.
      const kept = (await guards()).map(({ rulebook }) => rulebook.policy.retention?.audit);
      const keptMs = Math.max(...kept.map((audit) => (audit === undefined ? Infinity : durationMs(audit))));
      if (!Number.isFinite(keptMs)) return Infinity;
      // A prune spares only what a cursor needs, and a new sink's is made by its first pass.
      while (!(await haveCursors(shards, sinks))) {
        if (thorough || signal.aborted) return Infinity;
        await sleep(CURSOR_POLL_MS, signal);
      }
      const before = (await timeOf(shards.home)) - keptMs;
      try {
        const { events, keptFor = [] } = await admin.prune({
          before,
          by: `worker ${name}`,
          reason: 'retention.audit',
        });
        done.pruned += events;
        if (keptFor.length > 0)
          onError(
            new Error(
              `Events older than retention.audit are kept, because ${keptFor.join(', ')} has yet to get them.`,
            ),
          );
      } catch (error) {
        // Another worker was first.
        if (!(error instanceof AdminError && error.code === 'conflict')) throw error;
      }
      return Infinity;
    },
  };
}

async function haveCursors({ all }: Shards, sinks: readonly string[]): Promise<boolean> {
  const byShard = await Promise.all(all.map(({ store }) => cursorsIn(store)));
  return byShard.every((cursors) => sinks.every((name) => cursors.some(({ sink }) => sink === name)));
}
