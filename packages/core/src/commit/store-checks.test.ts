import { setTimeout as sleep } from 'node:timers/promises';
import { payment, payments } from '@pawl/test-servers/payments';
import { expect, it, vi } from 'vitest';
import { type Admin, type Commit, createAdmin, memoryStore, type Store } from '../index.ts';

const STOPPED = /^store_unavailable.*lost.*pawl recover/;
const OPS = { by: 'ops' };

const policyWith = (tool: string, was = '', rule = '') => `version: 1
tools: { ${tool}: { effect: pay, cost: { USD: $.amount }, key: [$.id]${was} } }
rules: [{ id: budget, type: limit, meter: USD, max: 10, per: [] }, ${rule}]`;

/** A third party's store that can be taken back to any of its commits. */
function rewindable(durability?: 'relaxed', now?: () => number) {
  let current = memoryStore({ now });
  const commits: Commit<unknown>[] = [];
  const store: Store = {
    durability,
    withLock: (keys, decide) =>
      current.withLock(keys, (entries, time) => {
        const commit = decide(entries, time);
        if (commit.writes.size + commit.events.length > 0) commits.push(commit);
        return commit;
      }),
    entries: (list) => current.entries(list),
    readLog: (range) => current.readLog(range),
    replaceLog: (pages) => current.replaceLog(pages),
    trimLog: (seq) => current.trimLog(seq),
  };
  async function rewind(count: number) {
    commits.length = count;
    current = memoryStore({ now });
    for (const commit of commits) await current.withLock([], () => commit);
  }
  return { store, commits, rewind };
}

it('says which calls and changes were lost, in the audit and not to the model', async () => {
  const { store, commits, rewind } = rewindable();
  const onError = vi.fn();
  const { pay, admin } = payments(store, { onError });
  await pay('a');
  const saved = commits.length;
  await pay('b', 2);
  await pay('c', 3, 'globex');
  await admin.pause({ tenant: 'initech' }, OPS);
  await rewind(saved);

  expect(await pay('b', 2)).toMatch(/At least 2 calls and 0 other changes are forgotten\. No call/);
  expect(onError).toHaveBeenCalledExactlyOnceWith(
    expect.objectContaining({ message: expect.stringMatching(/2 calls/) }),
  );
  expect(await admin.losses()).toMatchObject([
    { status: 'pending', calls: 2, cost: { USD: '5' } },
    { status: 'pending', calls: 0, changes: 1 },
  ]);
  expect(await Array.fromAsync(admin.audit({ type: 'lost' }))).toMatchObject([
    { was: 'allow', tool: 'pay', scope: { tenant: 'acme' }, cost: { USD: '2' } },
    { was: 'allow', scope: { tenant: 'globex' } },
    { was: 'pause', scope: { tenant: 'initech' }, by: 'ops' },
  ]);
  expect(await admin.pause({ tenant: 'initech' }, OPS)).toBe(true);
  expect(await admin.recover(OPS)).toHaveLength(2);
  expect([await pay('a'), await pay('d')]).toEqual(['replayed', 'executed']);
  expect(await Array.fromAsync(admin.audit({ type: 'loss' }))).toHaveLength(2);
});

it('notices the loss of its last commit, whichever of a crowd that was', async () => {
  for (let lost = 1; lost <= 4; lost++) {
    const { store, commits, rewind } = rewindable();
    const { pay } = payments(store);
    await Promise.all(Array.from({ length: 600 }, (_, n) => pay('a', 1, `tenant${n}`)));
    await rewind(commits.length - lost);
    const outcomes = await Promise.all(Array.from({ length: 100 }, (_, n) => pay('b', 1, `tenant${n}`)));
    expect(outcomes.filter((outcome) => !STOPPED.test(outcome))).toEqual([]);
  }
});

it('notices the loss of what it has only read, and writes once for a read that repeats', async () => {
  const { store, commits, rewind } = rewindable();
  const [reader, writer] = [payments(store), payments(store)];
  await reader.pay('a');
  const saved = commits.length;
  await writer.pay('b');
  const written = commits.length;
  for (let n = 0; n < 5; n++) await reader.guard.check(payment('b'));
  await reader.admin.allUsage();
  expect(commits).toHaveLength(written + 1);
  await rewind(saved);
  expect(await reader.pay('b')).toMatch(STOPPED);
});

it('writes nothing for a guard that only checks, or for a call that waits in line', async () => {
  const { store, commits } = rewindable();
  const policy = policyWith('pay', '', '{ id: one, type: concurrency, max: 1, wait: 900ms }');
  const [waiter, other] = [payments(store, { policy }), payments(store, { policy })];
  await waiter.pay('a');
  const before = commits.length;
  const reader = payments(store, { policy });
  for (const id of ['a', 'b']) await reader.guard.check(payment(id));
  expect(commits).toHaveLength(before);

  const { id } = await other.guard.begin(payment('b'));
  const waiting = waiter.pay('c');
  for (let n = 0; n < 10; n++) await other.guard.renew(id, { leaseMs: 60_000 + n }).then(() => sleep(10));
  await other.guard.settle(id, { happened: true });
  await waiting;
  expect(commits.filter(({ writes }) => [...writes.keys()].every((key) => key.startsWith('~')))).toEqual([]);
});

it.each(['noticed the loss', 'was idle'])(
  'records its policy again once a loss is accepted, and shares keys with new guards, if it %s',
  async (state) => {
    const { store, rewind } = rewindable();
    await payments(store, { policy: policyWith('refund') }).guard.run(
      { ...payment('a'), tool: 'refund' },
      () => 1,
    );
    await payments(store, { policy: policyWith('pay', ', was: [refund]') }).pay('b');
    const policy = policyWith('pay');
    const old = payments(store, { policy });
    expect(await old.pay('a')).toBe('replayed');
    await rewind(0);
    if (state !== 'was idle') expect(await old.pay('c')).toMatch(STOPPED);
    await createAdmin({ store }).recover(OPS);

    expect(await old.pay('c')).toBe('executed');
    expect(await createAdmin({ store }).usage('budget', {})).toMatchObject({ spent: '1' });
    expect(await payments(store, { policy }).pay('c')).toBe('replayed');
  },
);

it.each([1, 5])('follows the audit across a restore, after which %i calls are made', async (calls) => {
  let now = Date.UTC(2030, 0, 1);
  const { store, commits, rewind } = rewindable(undefined, () => ++now);
  const { pay, admin } = payments(store);
  await pay('a', 1, 'kept');
  const saved = commits.length;
  const stream = admin.follow({ type: 'allow' }, { cursor: await admin.auditEnd() })[Symbol.asyncIterator]();
  const next = async () => (await stream.next()).value.scope.tenant;
  for (const tenant of ['lost-1', 'lost-2', 'lost-3']) await pay('a', 1, tenant);
  expect([await next(), await next(), await next()]).toEqual(['lost-1', 'lost-2', 'lost-3']);
  await rewind(saved);
  const fresh = payments(store);
  for (let n = 0; n < calls; n++) await fresh.pay('a', 1, `new-${n}`);
  for (let n = 0; n < calls; n++) expect(await next()).toBe(`new-${n}`);
});

it('lets one recovery cover a guard that was idle, but no later loss', async () => {
  const { store, commits, rewind } = rewindable();
  const [first, idle] = [payments(store), payments(store)];
  await first.pay('a');
  const saved = commits.length;
  await Promise.all([first.pay('b'), idle.pay('c')]);
  await rewind(saved);
  expect(await first.pay('d')).toMatch(STOPPED);
  await first.admin.recover(OPS);
  const recovered = commits.length;
  expect(await idle.pay('d')).toBe('executed');
  expect(await first.admin.losses()).toMatchObject([{ status: 'accepted' }, { status: 'accepted' }]);
  await rewind(recovered);
  expect(await idle.pay('d')).toMatch(STOPPED);
});

it('stops the store again if the stop is lost too, and settles what was running', async () => {
  const { store, commits, rewind } = rewindable();
  const { pay, guard, admin } = payments(store);
  const held = await guard.begin(payment('a', 2));
  const saved = commits.length;
  await pay('b');
  for (let n = 0; n < 2; n++) {
    await rewind(saved);
    expect([await pay('b'), await payments(store).pay('b')]).toEqual(
      [1, 2].map(() => expect.stringMatching(STOPPED)),
    );
  }
  expect(await guard.settle(held.id, { happened: true })).toBe(true);
  expect(await admin.usage('budget', { tenant: 'acme' })).toMatchObject({ spent: '2', held: '0' });
});

it('records a loss and goes on, if relaxed', async () => {
  const { store, rewind } = rewindable('relaxed');
  const { pay, admin } = payments(store);
  await pay('a');
  await rewind(0);
  expect([await pay('b'), await payments(store).pay('c')]).toEqual(['executed', 'executed']);
  expect(await admin.losses()).toMatchObject([{ kind: 'replaced', status: 'accepted', calls: 1 }]);
});

it('takes no expired mark for a loss, and leaves none for long', async () => {
  let now = Date.UTC(2030, 0, 1);
  const { store } = rewindable(undefined, () => now);
  const { pay } = payments(store);
  await pay('a');
  now += 3 * 86_400_000;
  expect((await Array.fromAsync(store.entries())).flat().filter(([key]) => key.startsWith('~'))).toEqual([]);
  expect(await pay('b')).toBe('executed');
});

it('stops every shard when one has lost data', async () => {
  const parts = [rewindable(), rewindable()];
  const store = { shards: parts.map((part) => part.store) };
  const tenants = ['a', 'b', 'c', 'd', 'e', 'f'];
  const all = ({ pay }: ReturnType<typeof payments>, id: string) =>
    Promise.all(tenants.map((tenant) => pay(id, 1, tenant)));
  const old = payments(store);
  await all(old, 'first');
  await parts[1].rewind(parts[1].commits.length - 1);
  await all(old, 'second');
  expect(await all(payments(store), 'third')).toEqual(tenants.map(() => expect.stringMatching(STOPPED)));
  await old.admin.recover(OPS);
  expect(await all(old, 'third')).toEqual(tenants.map(() => 'executed'));
});

it("lists a loss as pending while it stops other shards, though its own shard's data has come back", async () => {
  const [other, first] = [rewindable(), rewindable()];
  let current = first;
  const moving: Store = {
    ...first.store,
    withLock: (keys, decide) => current.store.withLock(keys, decide),
    entries: (list) => current.store.entries(list),
  };
  const { pay, admin } = payments({ shards: [other.store, moving] });
  const all = (id: string) => Promise.all(['a', 'b', 'c', 'd', 'e', 'f'].map((tenant) => pay(id, 1, tenant)));
  await all('first');
  current = rewindable();
  await all('second');
  expect(await createAdmin({ store: { shards: [other.store, moving] } }).losses()).toHaveLength(1);
  current = first;
  expect(await all('third')).toContainEqual(expect.stringMatching(STOPPED));

  const losses = await admin.losses();
  expect(losses).toMatchObject([{ kind: 'replaced', status: 'pending' }]);
  await admin.recover({ ...OPS, seen: losses.map(({ id }) => id) });
  expect(new Set(await all('fourth'))).toEqual(new Set(['executed']));
});

it.each(['readLog', 'entries'])(
  "names a failure of %s, and keeps the client's words in its cause",
  async (method) => {
    const cause = new Error('connect ECONNREFUSED db.internal');
    const broken = () => {
      throw cause;
    };
    const admin = createAdmin({
      store: { ...rewindable().store, [method]: broken },
      policy: policyWith('pay'),
    });
    await expect(admin.verify()).rejects.toMatchObject({
      code: 'store_unavailable',
      message: expect.not.stringContaining('db.internal'),
      cause,
    });
  },
);

it.each([
  ['the policies', (admin: Admin) => admin.policies()],
  ['the pauses', (admin: Admin) => admin.pauses()],
  ['the losses', (admin: Admin) => admin.losses()],
  ['the audit', (admin: Admin) => Array.fromAsync(admin.audit())],
  ['the pages', (admin: Admin) => Array.fromAsync(admin.exportPages())],
])(
  'gives up on a silent store that is first asked for %s',
  async (_, ask) => {
    const store = { ...rewindable().store, withLock: () => new Promise<never>(() => {}) };
    await expect(ask(createAdmin({ store, storeTimeoutMs: 50 }))).rejects.toMatchObject({
      code: 'store_unavailable',
    });
  },
  2000,
);

it('counts no renewal of a lease among the changes that were lost', async () => {
  const { store, commits, rewind } = rewindable();
  const policy = policyWith('pay', '', '{ id: few, type: concurrency, max: 3 }');
  const { pay, guard, admin } = payments(store, { policy });
  const { id } = await guard.begin(payment('a'));
  const saved = commits.length;
  await guard.renew(id);
  await rewind(saved);
  expect(await pay('b')).toMatch(STOPPED);
  expect(await admin.losses()).toMatchObject([{ calls: 0, changes: 0 }]);
});

it.each([1, 2])(
  'accepts no loss that is noticed just before the commit of recover, of %i shards',
  async (count) => {
    const parts = Array.from({ length: count }, () => rewindable());
    const store = { shards: parts.map((part) => part.store) };
    const [first, second] = [payments(store), payments(store)];
    await first.admin.losses();
    await payments(store).pay('a');
    const saved = parts.map(({ commits }) => commits.length);
    await Promise.all([first.pay('b'), second.pay('c')]);
    await Promise.all(parts.map(({ rewind }, index) => rewind(saved[index])));
    expect(await first.pay('b')).toMatch(STOPPED);
    const seen = (await first.admin.losses()).map(({ id }) => id);

    // The second process notices once the admin has listed the losses of every shard.
    let lists = 0;
    const racing = (shard: Store): Store => ({
      ...shard,
      async *entries(list) {
        yield* shard.entries(list);
        if (++lists === count) await second.pay('c');
      },
    });
    const admin = createAdmin({ store: { shards: store.shards.map(racing) } });
    await expect(admin.recover({ ...OPS, seen })).rejects.toMatchObject({ code: 'conflict' });
    for (const tenant of ['a', 'b', 'c', 'd'])
      expect(await payments(store).pay('d', 1, tenant)).toMatch(STOPPED);
    expect(await admin.recover({ ...OPS, seen: (await admin.losses()).map(({ id }) => id) })).toHaveLength(2);
    expect(await second.pay('d')).toBe('executed');
  },
);
