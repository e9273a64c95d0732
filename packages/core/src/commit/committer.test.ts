import { setImmediate as turn, setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { NeedKeys, type Operation } from '../engine/txn.ts';
import { createAdmin, createGuard, type GuardOptions, memoryStore, type Store } from '../index.ts';
import { StoreBusyError, StoreSetupError } from '../stores/store.ts';
import { Committer } from './committer.ts';

const SLOW = { timeout: 20_000 };

/** A memory store whose commits go through `around`, which can delay, fail or count them. */
function rigged(around: (keys: readonly string[], commit: () => Promise<any>) => Promise<any>): Store {
  const store = memoryStore();
  return { ...store, withLock: (keys, decide) => around(keys, () => store.withLock(keys, decide)) };
}

function committerOn(store: Store, timeoutMs = 30_000) {
  const events: object[] = [];
  const onEvents = (page: readonly { event: object }[]) => events.push(...page.map(({ event }) => event));
  return { committer: new Committer(store, { timeoutMs, onEvents, onError: () => {} }), events };
}

function add(key: string, extra: Partial<Operation<number>> = {}): Operation<number> {
  return {
    keys: [key],
    apply(txn) {
      const count = (txn.get<number>(key) ?? 0) + 1;
      txn.put(key, count);
      txn.events.push({ type: 'allow', at: count });
      return count;
    },
    ...extra,
  };
}

describe('group commit', () => {
  it('sends a lone operation without waiting for a timer', async () => {
    const commits = vi.fn((_keys, commit) => commit());
    const result = committerOn(rigged(commits)).committer.submit(add('a'));
    await turn();
    expect(commits).toHaveBeenCalledOnce();
    expect(await result).toBe(1);
  });

  it.each([
    { each: [2, 1, 1], commits: [4] },
    { each: [2, 0, 0, 0, 1], commits: [2, 1] },
    { each: [2, 1, 1, 1, 1, 0, 0, 2], commits: [6, 2] },
  ])('commits $each operations in successive ticks as $commits', async ({ each, commits }) => {
    const sizes: number[] = [];
    const { committer } = committerOn(rigged((keys, commit) => (sizes.push(keys.length), commit())));
    const results = [];
    for (const count of each) {
      const next = turn();
      for (let n = 0; n < count; n++) results.push(committer.submit(add(`key${results.length}`)));
      await next;
    }
    await Promise.all(results);
    expect(sizes).toEqual(commits);
  });

  it('does not wait for the end of a steady flow of operations', async () => {
    const commits = vi.fn((_keys, commit) => commit());
    const { committer } = committerOn(rigged(commits));
    const results = [];
    for (let ticks = 0; ticks < 5; ticks++) {
      results.push(committer.submit(add('a')), committer.submit(add('a')));
      await turn();
    }
    expect(commits).toHaveBeenCalledOnce();
    await Promise.all(results);
  });

  it('lets operations that arrive during a commit share the next one, in order', async () => {
    const gate = Promise.withResolvers<void>();
    const commits = vi.fn((_keys, commit) => gate.promise.then(commit));
    const { committer } = committerOn(rigged(commits));
    const results = [];
    for (let n = 0; n < 20; n++) {
      results.push(committer.submit(add('a')));
      await turn();
    }
    gate.resolve();
    expect(await Promise.all(results)).toEqual(results.map((_, n) => n + 1));
    expect(commits).toHaveBeenCalledTimes(2);
  });

  it.each([
    { pipelines: true, operations: 64, sizes: [32, 32] },
    { pipelines: true, operations: 10, sizes: [10] },
    { pipelines: false, operations: 64, sizes: [64] },
  ])('has $sizes in flight of $operations, with pipelines $pipelines', async (row) => {
    const gate = Promise.withResolvers<void>();
    const commits = vi.fn((_keys, commit) => gate.promise.then(commit));
    const { committer } = committerOn({ ...rigged(commits), pipelines: row.pipelines });
    const results = Array.from({ length: row.operations }, (_, n) => committer.submit(add(`k${n}`)));
    for (let turns = 0; turns < 5; turns++) await turn();
    expect(commits.mock.calls.map(([keys]) => keys.length)).toEqual(row.sizes);
    gate.resolve();
    await Promise.all(results);
  });

  it('splits a flood into commits of a bounded size', async () => {
    const commits = vi.fn((_keys, commit) => commit());
    const { committer } = committerOn(rigged(commits));
    await Promise.all(Array.from({ length: 5000 }, (_, n) => committer.submit(add(`k${n}`))));
    expect(Math.max(...commits.mock.calls.map(([keys]) => keys.length))).toBeLessThan(1000);
    expect(committer.pending).toBe(0);
  });

  it('drops the writes and events of an operation that throws, and commits the rest of its batch', async () => {
    const { committer, events } = committerOn(memoryStore());
    const error = new Error('bad');
    const bad = add('a', {
      apply(txn) {
        add('a').apply(txn);
        throw error;
      },
    });
    const results = await Promise.allSettled([add('a'), bad, add('a')].map((one) => committer.submit(one)));
    expect(results).toMatchObject([{ value: 1 }, { reason: error }, { value: 2 }]);
    expect(events).toMatchObject([{ at: 1 }, { at: 2 }]);
  });

  it('publishes only the last decision of a store that decides twice', async () => {
    const store = memoryStore();
    const { committer, events } = committerOn({
      ...store,
      withLock: (keys, decide) => {
        decide(new Map([['a', { value: 41 }]]), 0);
        return store.withLock(keys, decide);
      },
    });
    expect(await committer.submit(add('a'))).toBe(1);
    expect(events).toMatchObject([{ at: 1 }]);
  });

  it('locks the further keys that an operation asks for', async () => {
    const { committer } = committerOn(memoryStore());
    const asks = add('a', { apply: (txn) => txn.lacks(['b']) ?? add('b').apply(txn) });
    expect(await committer.submit(asks)).not.toBeInstanceOf(NeedKeys);
    expect(await committer.submit(add('b'))).toBe(2);
  });
});

describe('a store that fails', () => {
  const lost = () => Promise.reject(new Error('postgres://user:secret@db'));

  it('never applies again an operation that is not repeatable, and says that it may have landed', async () => {
    let failures = 4;
    const { committer } = committerOn(
      rigged((_keys, commit) => (failures-- > 0 ? commit().then(lost) : commit())),
    );
    const error = await committer.submit(add('a')).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'store_unavailable', uncertain: true });
    expect(error.message).not.toContain('secret');
    expect(await committer.submit(add('a'))).toBe(2);
  });

  it('tries again an operation that never reached the store', async () => {
    let failures = 1;
    const { committer } = committerOn(rigged((_keys, commit) => (failures-- > 0 ? lost() : commit())));
    expect(await committer.submit(add('a'))).toBe(1);
  });

  it('passes on the fix that a set-up error names', async () => {
    const { committer } = committerOn(rigged(() => Promise.reject(new StoreSetupError('Set x to y.'))));
    await expect(committer.submit(add('a'))).rejects.toMatchObject({
      message: 'Set x to y.',
      uncertain: false,
    });
  });

  it('does not apply an operation whose caller has been told that it failed', async () => {
    const gate = Promise.withResolvers<void>();
    const { committer, events } = committerOn(
      rigged((_keys, commit) => gate.promise.then(commit)),
      300,
    );
    await expect(committer.submit(add('a'))).rejects.toMatchObject({ uncertain: false });
    gate.resolve();
    await turn();
    expect(await committer.submit(add('a'))).toBe(1);
    expect(events).toHaveLength(1);
  });
});

describe('a guard', () => {
  const policy = `version: 1
tools:
  refund: { effect: pay, cost: { USD: $.amount }, key: [$.id] }
rules:
  - { id: tenant, type: limit, meter: USD, max: 1000, per: [tenant] }
  - { id: global, type: limit, meter: USD, max: 1000, per: [] }`;
  const refund = (id: string, amount: unknown = 1, tenant = 'acme') => ({
    tool: 'refund',
    args: { id, amount },
    scope: { tenant },
  });
  const open = (store: Store, options?: Partial<GuardOptions>) => {
    const guard = createGuard({ store, policy, storeTimeoutMs: 30_000, ...options });
    const run = async (call: any) => {
      const outcome = await guard.run(call, () => 'ran');
      return 'decision' in outcome ? outcome.decision.code : outcome.status;
    };
    return { guard, run, usage: () => createAdmin({ store, policy }).usage('global') };
  };

  it('denies bad calls, and runs those batched with them', async () => {
    const { run, usage } = open(memoryStore());
    const cyclic: any = refund('cyclic');
    cyclic.args.self = cyclic.args;
    const calls = [refund('a'), refund('b', -1), cyclic, null, { ...refund('c'), scope: {} }, refund('d')];
    expect(await Promise.all(calls.map(run))).toEqual([
      'executed',
      'invalid_cost',
      'invalid_args',
      'invalid_call',
      'missing_scope',
      'executed',
    ]);
    expect(await usage()).toMatchObject({ spent: '2', held: '0' });
  });

  it('serves other tenants while the key of one is stuck, and that one once it is free', async () => {
    let stuck = true;
    const { run, usage } = open(
      rigged(async (keys, commit) => {
        const busy = keys.filter((key) => stuck && key.includes('frozen'));
        return busy.length === 0 ? commit() : sleep(20).then(() => Promise.reject(new StoreBusyError(busy)));
      }),
    );
    const waiting = ['x', 'y'].map((id) => run(refund(id, 1, 'frozen')));
    for (let n = 0; n < 10; n++) expect(await run(refund(`r${n}`, 1, `tenant${n}`))).toBe('executed');
    stuck = false;
    expect(await Promise.all(waiting)).toEqual(['executed', 'executed']);
    expect(await usage()).toMatchObject({ spent: '12', held: '0' });
  });

  it('serves other tenants while the commits of several hang', async () => {
    const hanging = vi.fn(() => new Promise(() => {}));
    const store = rigged((keys, commit) =>
      keys.some((key) => key.includes('frozen')) ? hanging() : commit(),
    );
    const { guard, run } = open(store, { policy: policy.replace(/\n.*global.*/, ''), storeTimeoutMs: 8000 });
    let answered = 0;
    for (let n = 1; n <= 4; n++) {
      void run(refund('x', 1, `frozen${n}`)).then(() => answered++);
      await expect.poll(() => hanging.mock.calls.length, SLOW).toBe(n);
    }
    expect(await run(refund('r1'))).toBe('executed');
    expect(answered).toBe(0);
    await guard.close({ timeoutMs: 1 });
  });

  it('sheds calls past its queue with overloaded, and still settles those that it admitted', async () => {
    const gate = Promise.withResolvers<void>();
    const { run, usage } = open(
      rigged((_keys, commit) => gate.promise.then(commit)),
      { maxQueue: 10 },
    );
    const outcomes = Array.from({ length: 100 }, (_, n) => run(refund(`r${n}`)));
    expect(new Set(await Promise.all(outcomes.slice(10)))).toEqual(new Set(['overloaded']));
    gate.resolve();
    expect(new Set(await Promise.all(outcomes.slice(0, 10)))).toEqual(new Set(['executed']));
    expect(await run(refund('r99'))).toBe('executed');
    expect(await usage()).toMatchObject({ spent: '11', held: '0' });
  });

  it('denies by its deadline when the store never answers, and recovers', async () => {
    let silent = true;
    const store = rigged((_keys, commit) => (silent ? new Promise(() => {}) : commit()));
    const { run } = open(store, { storeTimeoutMs: 300 });
    expect(await run(refund('r1'))).toBe('store_unavailable');
    silent = false;
    await expect.poll(() => run(refund('r1')), SLOW).toBe('executed');
  });

  it('takes back an admission that landed although its caller was refused', async () => {
    let silent = true;
    const store = rigged((_keys, commit) => (silent ? commit().then(() => new Promise(() => {})) : commit()));
    const { run, usage } = open(store, { storeTimeoutMs: 300 });
    expect(await run(refund('r1'))).toBe('store_unavailable');
    silent = false;
    await expect.poll(usage, SLOW).toMatchObject({ spent: '0', held: '0' });
    await expect.poll(() => run(refund('r1')), SLOW).toBe('executed');
  });

  it('gives the caller its result when the store goes down during the tool, and settles later', async () => {
    let down = false;
    const { guard, usage } = open(
      rigged((_keys, commit) => (down ? Promise.reject(new Error('down')) : commit())),
    );
    expect(await guard.run(refund('r1'), () => (down = true))).toEqual({ status: 'executed', value: true });
    down = false;
    await expect.poll(usage, SLOW).toMatchObject({ spent: '1', held: '0' });
  });

  it('decides the same when sinks throw, reject, hang or change their events', async () => {
    const seen: unknown[] = [];
    const { run, usage } = open(memoryStore(), {
      sinks: [
        (event) => {
          (event.cost as any).USD = '999';
          throw new Error('sink');
        },
        () => Promise.reject(new Error('sink')),
        () => new Promise(() => {}),
        ({ type, cost }) => seen.push([type, cost?.USD]),
      ],
    });
    expect(await run(refund('r1'))).toBe('executed');
    expect(seen).toEqual([
      ['allow', '1'],
      ['settle', '1'],
    ]);
    expect(await usage()).toMatchObject({ spent: '1', held: '0' });
  });
});
