/*
 * The limit of this engine: it decides on entries in memory, and each commit makes the bare round trip. Nothing is
 * encoded or remembered for a server, no version is checked, and no loss of data would be noticed.
 */
import { createGuard, type Entry, memoryStore, type Store } from '@pawl/core';
import { type BareServer, batchOf, type Step } from './bare.ts';
import type { Contender, Manner } from './contender.ts';
import { guardedRefund, POLICY } from './pawl.ts';

interface CallRecord {
  attempt: string;
  startedAt: number;
  facts: { argsHash: string; scope: { agent: string } };
  result?: string;
}

export function decided(server: BareServer, { defers }: Manner, pipelines: boolean): Contender {
  const state = new Map<string, Entry>();
  const store: Store = {
    ...memoryStore(),
    pipelines,
    async withLock(keys, decide) {
      const entries = new Map<string, Entry>();
      for (const key of keys) if (state.has(key)) entries.set(key, state.get(key) as Entry);
      const { writes, result } = decide(entries, Date.now());
      const steps: Step[] = [];
      for (const [key, entry] of writes) {
        const step = key.startsWith('call:') ? stepOf(key, entry?.value as CallRecord) : undefined;
        if (step) steps.push(step);
        if (entry === undefined || step?.isEnd) state.delete(key);
        else state.set(key, entry);
      }
      await server.send(batchOf(steps));
      return result;
    },
  };
  let deferred: Promise<unknown> | undefined;
  const waitUntil = defers ? (settled: Promise<unknown>): void => void (deferred = settled) : undefined;
  const guard = createGuard({ store, policy: POLICY, waitUntil });
  return {
    ...server,
    call: (agent, id) => guardedRefund(guard, { agent }, id),
    finish: async () => deferred,
    close: () => guard.close().then(server.close),
  };
}

function stepOf(key: string, { attempt, startedAt, facts, result }: CallRecord): Step {
  const value = `${attempt} ${startedAt} ${facts.argsHash}`;
  return {
    key,
    value: result === undefined ? value : `${value} ${result}`,
    line: `${key.slice('call:'.length)}.${attempt} ${facts.argsHash.slice(-12)}`,
    agent: facts.scope.agent,
    isEnd: result !== undefined,
  };
}
