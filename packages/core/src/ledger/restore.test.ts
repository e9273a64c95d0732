import { describe, expect, it } from 'vitest';
import { BY, gather, POLICY, World } from '../admin/world.fixture.ts';
import { createAdmin, memoryStore, type Store } from '../index.ts';
import { eventsIn } from '../commit/log.ts';
import { PLACES } from './stores.fixture.ts';

/** A world on a copy of another's store, as a backup taken now would restore it. */
async function backUp(world: World): Promise<World> {
  const [from, copy] = [world.store as Store, memoryStore({ now: () => world.now })];
  const writes = new Map((await gather(from.entries())).flat());
  await copy.withLock([...writes.keys()], () => ({ writes, events: [], result: undefined }));
  for (const page of await from.readLog({ limit: 1000 }))
    await copy.withLock([], () => ({ writes: new Map(), events: eventsIn(page), result: undefined }));
  return new World(POLICY, copy);
}

describe.each(Object.keys(PLACES))('in a separate ledger on %s', (kind) => {
  it.each(['reseal', 'rebuild'])('%s keeps the charges that the store has lost', async (how) => {
    const place = PLACES[kind]();
    const adminOf = ({ store }: World) => createAdmin({ store, ledger: place.open(), policy: POLICY });
    const world = new World(POLICY);
    const [corrected, reopened] = [await world.call(1), await world.call(2), await world.call(4)];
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
    expect(JSON.stringify(await place.query('select * from events'))).not.toContain('globex');
    expect((await admin.spend()).rows).toMatchObject([{ total: '493', calls: 5 }]);
    expect((await admin.verify()).differences).toEqual([]);
  });
});
