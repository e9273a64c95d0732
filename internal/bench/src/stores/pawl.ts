import { join } from 'node:path';
import {
  createAdmin,
  createGuard,
  type Guard,
  memoryStore,
  type Policy,
  type RulePolicy,
  type ShardedStore,
  type Store,
} from '@pawl/core';
import { postgresStore } from '@pawl/core/postgres';
import { redisStore } from '@pawl/core/redis';
import { sqliteStore } from '@pawl/core/sqlite';
import pg from 'pg';
import { createClient } from 'redis';
import { CAP, type Contender, type Manner, type Place, poolFor, refund } from './contender.ts';

export type StoreKind = 'memory' | 'sqlite' | 'postgres' | 'redis';

/** A store, and the way to let go of its connections. */
export interface OpenStore {
  store: Store;
  close: () => unknown;
}

export async function openStore(kind: StoreKind, place: Place): Promise<OpenStore> {
  if (kind === 'postgres') {
    const pool = new pg.Pool(poolFor(place.postgresUrl));
    return { store: postgresStore({ pool, schema: place.name }), close: () => pool.end() };
  }
  if (kind === 'redis') {
    const client = await createClient({ url: place.redisUrl }).connect();
    return { store: redisStore({ client, prefix: place.name }), close: () => client.close() };
  }
  if (kind === 'memory') return { store: memoryStore(), close: () => {} };
  const store = sqliteStore({ path: join(place.folder, `${place.name}.db`) });
  return { store, close: () => store.close() };
}

export function dailyLimit(id: string, per: string[]): RulePolicy {
  return { id, type: 'limit', meter: 'USD', max: CAP, window: '24h', per };
}

export const POLICY: Policy = {
  version: 1,
  tools: { refund: { effect: 'pay', cost: { USD: '$.amount' }, key: ['$.returnId'] } },
  rules: [dailyLimit('daily', ['agent'])],
};

export async function guardedRefund(guard: Guard, scope: Record<string, string>, id: string): Promise<void> {
  const outcome = await guard.run({ tool: 'refund', args: { returnId: id, amount: 1 }, scope }, () =>
    refund(id),
  );
  if (outcome.status !== 'executed') throw new Error(`A call did not run: ${JSON.stringify(outcome)}`);
}

/** What the counters of one limit have spent. It throws if any still holds something. */
export async function totalSpent(store: Store | ShardedStore, policy: Policy, rule: string): Promise<number> {
  const usage = (await createAdmin({ store, policy }).allUsage()).filter((row) => row.rule === rule);
  if (usage.some(({ held }) => held !== '0')) throw new Error('A hold was left behind.');
  return usage.reduce((sum, { spent }) => sum + Number(spent), 0);
}

/** Pawl, with idempotency and audit, through `guard.run` or through a caller that `wrap` makes. */
export async function pawl(
  kind: StoreKind,
  place: Place,
  { wrap, defers, behindMs }: Manner & { wrap?: (guard: Guard) => Contender['call'] } = {},
): Promise<Contender> {
  const { store, close } = await openStore(kind, place);
  let deferred: Promise<unknown> | undefined;
  const waitUntil = (settled: Promise<unknown>): void => void (deferred = settled);
  const earlier = (ms: () => number): Store => ({
    ...store,
    withLock: (keys, decide, hints) =>
      store.withLock(keys, (entries, now) => decide(entries, now - ms()), hints),
  });
  const guard = createGuard({
    store: behindMs ? earlier(behindMs) : store,
    policy: POLICY,
    waitUntil: defers ? waitUntil : undefined,
  });
  return {
    prepare: () => store.readLog({ limit: 1 }),
    call: wrap?.(guard) ?? ((agent, id) => guardedRefund(guard, { agent }, id)),
    finish: async () => deferred,
    total: () => totalSpent(store, POLICY, 'daily'),
    close: () => guard.close().then(close),
  };
}
