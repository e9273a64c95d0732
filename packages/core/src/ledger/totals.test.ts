import { describe, expect, it } from 'vitest';
import { BY, gather, POLICY, World } from '../admin/world.fixture.ts';
import { createAdmin, type Store } from '../index.ts';
import { Rulebook } from '../engine/rulebook.ts';
import { formatAmount } from '../values/amount.ts';
import { Tally } from './tally.ts';
import { PLACES } from './stores.fixture.ts';

const ERASE = { force: true, ...BY };

describe.each(Object.keys(PLACES))('on %s', (kind) => {
  /** An admin that runs `meanwhile` once, just before the query that adds up the charges. */
  function interrupted(store: Store, meanwhile: () => Promise<unknown>) {
    const pending = [meanwhile];
    const query = async (statement) => {
      if (statement.text.includes('group by')) await pending.pop()?.();
      return store.sql.query(statement);
    };
    return createAdmin({ store: { ...store, sql: { ...store.sql, query } }, policy: POLICY });
  }

  it("keeps an erased tenant's corrections when another in the same page is erased", async () => {
    const world = new World(POLICY, PLACES[kind]().open());
    const { admin } = world;
    await world.call(1);
    const [corrected, reopened] = await Promise.all(
      ['a', 'a', 'b'].map((tenant) => world.call(10, { tenant })),
    );
    await admin.correct(corrected, { cost: { USD: 3 }, ...BY });
    await admin.reopen(reopened, BY);
    await admin.index();
    for (const tenant of ['a', 'b']) await admin.erase(tenant, ERASE);
    expect((await admin.spend()).rows).toMatchObject([{ total: '14', calls: 3 }]);
  });

  it('follows a prune at a time that is no whole number', async () => {
    const world = new World(POLICY, PLACES[kind]().open());
    await world.call(1);
    const [{ at }] = await world.events({ type: 'settle' });
    await expect.poll(Date.now).toBeGreaterThan(at + 2);
    await world.call(2);
    await world.admin.prune({ before: at + 0.5, ...BY });
    expect((await world.admin.spend()).rows).toMatchObject([{ total: '2' }]);
  });

  it('misses no charge that is corrected, or rebuilt, during the query', async () => {
    const store = PLACES[kind]().open();
    const world = new World(POLICY, store);
    const id = await world.call(10);
    const correct = () =>
      world.admin.correct(id, { cost: { USD: 7 }, ...BY }).then(() => world.admin.index());
    const stop = new AbortController();
    const onProgress = () => stop.abort();
    const rebuild = () =>
      world.admin.index({ rebuild: true, signal: stop.signal, onProgress }).catch(() => {});
    for (const meanwhile of [correct, rebuild])
      expect((await interrupted(store, meanwhile).spend({ job: 'j1' })).rows).toMatchObject([{ total: '7' }]);
  });

  it('fails an erase whose tables could not follow, and finishes it the next time', async () => {
    const place = PLACES[kind]();
    const store = place.open();
    const world = new World(POLICY, store);
    await world.call(1);
    await world.admin.index();
    const sql = { ...store.sql, write: () => Promise.reject(new Error('The disk is full.')) };
    await expect(createAdmin({ store: { ...store, sql } }).erase('acme', ERASE)).rejects.toThrow('disk');
    await world.admin.erase('acme', ERASE);
    expect(await place.query('select tenant from charges')).toEqual([{ tenant: null }]);
  });
});

it('filters by a resource or a category as the call gave it, or as the audit shows it', async () => {
  const { guard, store } = new World(POLICY);
  const given = { resource: 'bob@example.com', category: 'Travel' };
  const scope = { tenant: 'acme', agent: 'a', job: 'j' };
  await guard.run({ tool: 'search', args: { amount: 4 }, scope, ...given }, () => 1);
  const admin = createAdmin({ store });
  expect((await admin.spend(given)).rows).toMatchObject([{ total: '4' }]);
  const [{ resource, category }] = await gather(admin.charges(given));
  expect((await admin.spend({ resource, category })).rows).toMatchObject([{ total: '4' }]);
});

it("leaves no tenant's name in the key of a concurrency cap", async () => {
  const world = new World(`${POLICY}  - { id: few, type: concurrency, max: 3, per: [agent, tenant] }\n`);
  await world.call(1);
  await world.admin.erase('acme', ERASE);
  expect(await world.dump()).not.toContain('acme');
});

it('finds no difference while an erase is half done', async () => {
  const { admin, store, guard } = new World(POLICY);
  await guard.run(
    { tool: 'search', args: { amount: 4 }, scope: { tenant: 'acme', agent: 'a', job: 'j' } },
    () => 1,
  );
  const found = [];
  async function replaceLog(pages) {
    await store.replaceLog(pages);
    found.push((await admin.verify()).differences);
  }
  await createAdmin({ store: { ...store, replaceLog } }).erase('acme', ERASE);
  expect(found).toEqual([[]]);
});

it('keeps the pages that a restored store has lost out of its audit', async () => {
  const ledger = PLACES.sqlite().open();
  const [before, restored] = [new World(POLICY), new World(POLICY)];
  const adminOf = ({ store }: World) => createAdmin({ store, ledger, policy: POLICY });
  for (const amount of [1, 2, 4, 8]) await before.call(amount);
  await adminOf(before).index({ offload: true });
  await restored.call(1);

  await expect(adminOf(restored).spend()).rejects.toMatchObject({ code: 'conflict' });
  const cursor = await adminOf(restored).auditEnd();
  expect(await gather(adminOf(restored).audit({ cursor }))).toEqual([]);
});

it("adds a merged part's own events, and believes the merge only about a part that may have begun again", () => {
  const [whole, part] = ['limit:daily:USD:tenant:a', 'limit:daily:USD:tenant:a:~s1'];
  const merged = (amount: string, idleMs: number) => {
    const tally = new Tally(new Rulebook(POLICY), () => undefined);
    for (const at of [1, 1 + idleMs]) {
      const call = { at, id: `00a.${at}`, cost: { USD: '5' }, counters: [part] };
      tally.apply({ type: 'allow', ...call });
      tally.apply({ type: 'settle', outcome: 'done', ...call });
    }
    tally.apply({ type: 'merge', at: 2 + idleMs, counters: [part, whole], amount });
    return formatAmount(tally.current(whole).spent);
  };
  const YEAR_MS = 365 * 86_400_000;
  expect([merged('5', 1), merged('99', 1), merged('5', YEAR_MS), merged('99', YEAR_MS)]).toEqual([
    '10',
    '10',
    '5',
    '10',
  ]);
});
