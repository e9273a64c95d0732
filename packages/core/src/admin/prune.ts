import { type Shard, timeOf } from '../commit/shards.ts';
import { AdminError } from '../engine/admin-error.ts';
import { passedBy } from '../engine/cursor.ts';
import type { Signed } from '../engine/events.ts';
import { hashOfPage, linkAfter } from '../ledger/chain.ts';
import { loadBaseline, saveBaseline } from '../ledger/baseline.ts';
import { type AdminContext, signature } from './context.ts';
import { Tally } from '../ledger/tally.ts';
import {
  type Advance,
  cursorsIn,
  eventsIn,
  lastSeq,
  progressOver,
  readCut,
  readPages,
  trimPages,
  type Watched,
} from '../commit/log.ts';
import { followRemoval } from './indexing.ts';
import { snapshotCounters } from '../ledger/recount.ts';

/** Which events to remove. */
export interface PruneOptions extends Signed, Watched {
  /** In epoch milliseconds. */
  before: number;
  /** Only counts the events. */
  dryRun?: boolean | undefined;
  /** Also removes events that a sink has yet to get. */
  force?: boolean | undefined;
}

/** What a prune removed. */
export interface Pruned {
  events: number;
  /** The sinks for whose sake old events were kept, if any. */
  keptFor?: string[];
  /** With `force`: the sinks that will never get some of the events, if any. */
  missedBy?: string[];
}

export async function prune(context: AdminContext, options: PruneOptions): Promise<Pruned> {
  const signed = signature(options);
  if (!Number.isFinite(options.before) || options.before > (await timeOf(context.shards.home)))
    throw new AdminError('invalid_input', 'before must be a time in the past.');

  const advanceOf = progressOver(context.shards.all.length, options);
  const behind = new Set<string>();
  let events = 0;
  for (const shard of context.shards.all)
    events += await pruneShard(context, shard, options, signed, advanceOf(shard.index), behind);
  const sinks = behind.size > 0 ? [...behind].sort() : undefined;
  const missedBy = options.force ? sinks : undefined;
  if (events > 0 && !options.dryRun) await followRemoval(context).catch(context.shards.onError);
  return { events, ...(sinks && (missedBy ? { missedBy } : { keptFor: sinks })) };
}

async function pruneShard(
  { rulebook, ledger }: AdminContext,
  shard: Shard,
  { before, dryRun, force }: PruneOptions,
  signed: Signed,
  advance: Advance,
  behind: Set<string>,
): Promise<number> {
  const { store } = shard;
  await ledger.requireWhole(store);
  const pruned = await readCut(store);
  const stretch = { after: pruned.through, last: await lastSeq(store) };
  const counters = await snapshotCounters(shard);
  const tally = new Tally(rulebook, (key) => counters.get(key)?.createdAt);
  await loadBaseline(store, pruned, tally);

  const cursors = (await cursorsIn(store)).map((cursor) => ({ sink: cursor.sink, passed: passedBy(cursor) }));
  let { through, chain = '' } = pruned;
  let whole = before;
  let count = 0;
  reading: for await (const pages of readPages(store, stretch)) {
    for (const page of pages) {
      const events = eventsIn(page);
      if (events.some(({ at }) => at >= before)) break reading;
      const waiting = cursors.filter(({ passed }) => passed < page.seq);
      for (const { sink } of waiting) behind.add(sink);
      if (waiting.length > 0 && !force) {
        whole = events[0]?.at ?? before;
        break reading;
      }
      for (const event of events) tally.apply(event);
      through = page.seq;
      chain = linkAfter(chain, hashOfPage({ seq: through, events }));
      count += events.length;
      advance(events.length, through, stretch);
    }
  }
  if (dryRun || through === 0) return count;

  if (through > pruned.through) {
    // What has expired needs no baseline. What went missing keeps one, so that a prune cannot hide the loss.
    const now = await timeOf(shard);
    for (const [key, { aliveUntil, held }] of tally.accounts)
      if (!counters.has(key) && aliveUntil <= now && held === 0n) tally.accounts.delete(key);
    const missedBy = force && behind.size > 0 ? [...behind].sort() : undefined;
    const event = { type: 'prune', amount: String(count), chain, missedBy, ...signed } as const;
    await saveBaseline(
      shard,
      pruned,
      tally,
      { through, chain, before: Math.max(Math.ceil(whole), pruned.before) },
      event,
    );
  }
  // This also finishes a prune that was interrupted.
  await trimPages(store, through);
  return count;
}
