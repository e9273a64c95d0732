import { type Advance, eventsIn, lastSeq, readCut, readPages } from '../commit/log.ts';
import type { Shard } from '../commit/shards.ts';
import type { Scope } from '../engine/events.ts';
import { describeKey, LISTS } from '../engine/keys.ts';
import { readTime } from '../engine/operations/read.ts';
import type { Rulebook } from '../engine/rulebook.ts';
import { CreditList, reserveKey, type StoredCredit } from '../engine/rules/limit/credit-list.ts';
import type { StoredCounter } from '../engine/rules/limit/stored-counter.ts';
import { NO_CREDITS } from '../engine/rules/limit/stored-credits.ts';
import type { Operation } from '../engine/txn.ts';
import { formatAmount, units } from '../values/amount.ts';
import { loadBaseline } from './baseline.ts';
import { firstMismatch, type Unspent } from './credit-tally.ts';
import { Tally } from './tally.ts';

/** A counter that is not what its events add up to. Amounts are totals since the counter began. */
export interface Difference {
  rule: string;
  meter: string;
  /** Absent when the counter is gone. */
  scope?: Scope | undefined;
  key: string;
  /** `counter` says that the store has no such counter, though it cannot have expired. `page` stands for `tampered`. */
  field: 'spent' | 'held' | 'credit' | 'counter' | 'page';
  /** For `credit`: the one whose unspent amount differs. */
  credit?: string | undefined;
  stored: string;
  audited: string;
}

/** A counter as it stood at some moment while the listing was read. */
interface Snapshot {
  scope: Scope;
  createdAt: number;
  spent: bigint;
  held: bigint;
  credits: Unspent;
}

export async function snapshotCounters({ store, committer }: Shard): Promise<Map<string, Snapshot>> {
  const counters = new Map<string, Snapshot>();
  for await (const page of store.entries(LISTS.counters)) {
    const partial: string[] = [];
    for (const [key, { value }] of page) {
      const counter = value as StoredCounter;
      if (counter.credits?.reserve) partial.push(key);
      else counters.set(key, snapshotOf(counter, counter.credits?.inUse));
    }
    for (const found of await Promise.all(partial.map((key) => committer.submit(snapshotWithReserve(key)))))
      if (found) counters.set(...found);
  }
  return counters;
}

function snapshotWithReserve(key: string): Operation<[string, Snapshot] | undefined> {
  return {
    keys: [key, reserveKey(key)],
    repeatable: true,
    apply(txn) {
      const shared = txn.shared<StoredCounter>(key);
      shared.requireCurrent();
      const { value } = shared;
      return value && [key, snapshotOf(value, new CreditList(txn, key, value.credits ?? NO_CREDITS).all())];
    },
  };
}

function snapshotOf(counter: StoredCounter, list: readonly StoredCredit[] = []): Snapshot {
  const { scope, createdAt, totals, holds, credits = NO_CREDITS } = counter;
  const sum = (amounts: string[]): bigint => amounts.reduce((total, amount) => total + units(amount), 0n);
  // What a cover holds on a credit is among the allowance's holds too.
  const onCredits = sum(list.map(({ held }) => held)) - sum(credits.covers.map(([, amount]) => amount));
  return {
    scope,
    createdAt,
    spent: sum([totals.at(-1) ?? '0', credits.totals.at(-1) ?? '0']),
    held: sum(holds.map(([, amount]) => amount)) + onCredits,
    credits: list.filter(({ left }) => left !== '0').map(({ id, left }) => [id, left]),
  };
}

/**
 * Holds a shard's counters to its log. It takes no lock and needs no quiet. Each counter is read between two places
 * in the log, so it has to equal what its events add up to after one of the commits between them.
 */
export async function recount(
  rulebook: Rulebook,
  shard: Shard,
  advance: Advance,
): Promise<{ events: number; counters: number; differences: Difference[] }> {
  const { store } = shard;
  const pruned = await readCut(store);
  const start = Math.max(await lastSeq(store), pruned.through);
  const counters = await snapshotCounters(shard);
  const whole = { after: pruned.through, last: await lastSeq(store) };
  const now = await shard.committer.submit(readTime);
  const tally = new Tally(rulebook, (key) => counters.get(key)?.createdAt);
  await loadBaseline(store, pruned, tally);

  let events = 0;
  const replay = async (
    after: number,
    last: number,
    afterCommit?: (keys: string[]) => void,
  ): Promise<void> => {
    for await (const pages of readPages(store, { after, last })) {
      const before = events;
      for (const commit of pages.map(eventsIn)) {
        for (const event of commit) tally.apply(event);
        events += commit.length;
        afterCommit?.(commit.flatMap(({ counters = [], attempts = [] }) => [...counters, ...attempts]));
      }
      advance(events - before, pages.at(-1)?.seq ?? 0, whole);
    }
  };
  await replay(whole.after, start);

  const suspects = new Map<string, Difference>();
  for (const key of new Set([...counters.keys(), ...tally.accounts.keys()])) {
    const difference = compare(tally, key, counters.get(key), now);
    if (difference) suspects.set(key, difference);
  }
  await replay(start, whole.last, (keys) => {
    for (const key of keys)
      if (suspects.has(key) && !compare(tally, key, counters.get(key), now)) suspects.delete(key);
  });
  return { events, counters: counters.size, differences: [...suspects.values()] };
}

function compare(
  tally: Tally,
  key: string,
  stored: Snapshot | undefined,
  now: number,
): Difference | undefined {
  const { spent = 0n, held = 0n, aliveUntil = 0, credits } = tally.current(key) ?? {};
  const { rule, meter } = describeKey(key);
  const differs = (field: Difference['field'], found: bigint, audited: bigint): Difference => ({
    rule,
    meter,
    scope: stored && { ...stored.scope },
    key,
    field,
    stored: formatAmount(found),
    audited: formatAmount(audited),
  });
  if (stored === undefined) return aliveUntil > now ? differs('counter', 0n, spent + held) : undefined;
  if (stored.spent !== spent) return differs('spent', stored.spent, spent);
  if (stored.held !== held) return differs('held', stored.held, held);
  const mismatch = firstMismatch(stored.credits, credits);
  return mismatch && { ...differs('credit', 0n, 0n), ...mismatch };
}
