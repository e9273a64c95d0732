import { describe, expect, it } from 'vitest';
import { BY, gather, POLICY, World } from '../admin/world.fixture.ts';
import { createAdmin, memoryStore, NoEffectError, type Store } from '../index.ts';
import { eventsIn } from '../commit/log.ts';
import { PLACES } from './stores.fixture.ts';

/** A world on a copy of another's store, as a backup taken now would restore it. */
async function backUp(world: World): Promise<World> {
  const [from, copy] = [world.store as Store, memoryStore({ now: () => world.now })];
  const writes = new Map((await gather(from.entries())).flat());
  await copy.withLock([...writes.keys()], () => ({ writes, events: [], result: undefined }));
  const pages = await from.readLog({ limit: 1000 });
  const offloaded = Array.from({ length: pages[0].seq - 1 }, () => pages[0]);
  for (const page of [...offloaded, ...pages])
    await copy.withLock([], () => ({ writes: new Map(), events: eventsIn(page), result: undefined }));
  await copy.trimLog(offloaded.length);
  return new World(POLICY, copy);
}

describe.each(Object.keys(PLACES))('in a separate ledger on %s', (kind) => {
  it.each(['reseal', 'rebuild'])('%s keeps the charges that the store has lost', async (how) => {
    const place = PLACES[kind]();
    const adminOf = ({ store }: World) => createAdmin({ store, ledger: place.open(), policy: POLICY });
    const world = new World(POLICY);
    const [corrected, reopened] = [await world.call(1), await world.call(2), await world.call(4)];
    await adminOf(world).index({ offload: true });
    let restored: World;
    const call = { tool: 'search', args: { amount: 8 }, scope: { tenant: 'acme', agent: 'a', job: 'j' } };
    const running = await world.guard.run(call, async ({ id }) => {
      restored = await backUp(world);
      return id;
    });
    world.now += 1000;
    const lost = await world.call(16, { tenant: 'globex' });
    await world.admin.correct(lost, { cost: { USD: 32 }, ...BY });
    await world.admin.correct(corrected, { cost: { USD: 64 }, ...BY });
    await world.admin.reopen(reopened, BY);
    const fee = { cost: { USD: 128 }, id: 'fee', scope: { tenant: 'acme', agent: 'a' }, ...BY };
    await world.admin.adjust(fee);
    for (let calls = 0; calls < 20; calls++)
      await world.call(0, { tenant: 'globex' }, { tool: 'search', error: new NoEffectError('No.') });
    await adminOf(world).index({ offload: true });
    const before = await gather(adminOf(world).charges());

    world.now += 3_600_000;
    const admin = adminOf(restored);
    await restored.call(256, {}, { key: 'new' });
    await expect(admin.spend()).rejects.toMatchObject({ code: 'conflict' });
    await admin.index({ [how]: true });
    expect((await gather(admin.charges())).slice(0, -1)).toEqual(before);

    await admin.resolve(running.value, { happened: true, ...BY });
    expect(await admin.adjust(fee)).toBe(false);
    await admin.index({ reseal: true });
    expect((await admin.spend()).rows).toMatchObject([{ total: '492', calls: 5 }]);
    await admin.correct(lost, { cost: { USD: 33 }, ...BY });
    expect(await admin.call(lost)).toMatchObject({ state: 'done', cost: { USD: '33' } });
    await admin.erase('globex', { force: true, ...BY });
    for (const table of ['events', '@ledger_pages'])
      expect(JSON.stringify(await place.query(`select * from ${table}`))).not.toContain('globex');
    expect((await admin.spend()).rows).toMatchObject([{ total: '493', calls: 5 }]);
    expect((await admin.verify()).differences).toEqual([]);
  });
});
