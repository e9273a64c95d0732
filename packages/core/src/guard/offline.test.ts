import { spawnSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { memoryStore, NoEffectError, parsePolicy, StoreSetupError } from '../index.ts';
import { breakable, call, DAILY, DAY, HOUR, OPS, Rig, SCOPE, spend, times } from '../rig.fixture.ts';
import { UnchargedCallError } from './errors.ts';

const MODEL = { effect: 'read', cost: { USD: '$.amount' }, whenStoreIsDown: 'allow' };
const model = (amount, scope) => call('model', { amount }, scope);

function rigOn(rules = [DAILY], { tools, ...options } = {}) {
  const real = memoryStore();
  const store = breakable(real);
  return { real, store, rig: new Rig(rules, { store, tools: { model: MODEL, ...tools }, ...options }) };
}

const eventually = (rig, used) =>
  vi.waitFor(async () => expect(await rig.used()).toEqual(used), { timeout: 20_000 });

describe('whenStoreIsDown: allow', () => {
  test.each(['failing', 'silent'])(
    'runs a read while the store is %s, and charges it afterwards',
    async (state) => {
      const { rig, store } = rigOn([DAILY], { storeTimeoutMs: 100 });
      store.state = state;
      expect(await rig.code(model(90), ({ charge }) => charge({ USD: 70 }))).toBe('executed');
      await rig.fail(model(5));
      const [settled, open] = [await rig.begin(model(50)), await rig.begin(model(1))];
      expect(await rig.guard.renew(open.id)).toBe(true);
      expect(await rig.guard.settle(settled.id, { happened: true, cost: { USD: 40 } })).toBe(true);
      expect(await rig.codes(call('search'), spend(1))).toEqual(times(2, () => 'store_unavailable'));

      store.state = 'up';
      await eventually(rig, { spent: '110', held: '6' });
      await rig.guard.settle(open.id, { happened: true });
      expect(await rig.used()).toEqual({ spent: '111', held: '5' });
      expect((await rig.events({ type: 'allow' })).map(({ offline }) => offline)).toEqual(
        times(4, () => true),
      );
      expect(await rig.code(model(1))).toBe('limit_exceeded');
      expect((await rig.admin.verify()).differences).toEqual([]);
    },
  );

  test('is for reads only', () => {
    const tools = { pay: { effect: 'pay', whenStoreIsDown: 'allow' } };
    expect(() => parsePolicy({ version: 1, tools })).toThrow(/only for a read/);
  });

  test.each([
    ['a cap', { id: 'r', type: 'limit', meter: 'USD', max: 1, per: ['call'] }],
    ['an approval', { id: 'r', type: 'approval', tools: 'model' }],
    ['a lookup', { ...DAILY, id: 'r', max: 'lookup' }],
    ['a flow rule', { id: 'r', type: 'flow', from: 'customer_records', to: 'web' }],
  ])('does not get round %s', async (_name, rule) => {
    const { rig, store } = rigOn([DAILY, rule], { tools: { model: { ...MODEL, sendsTo: 'web' } } });
    store.state = 'failing';
    expect(await rig.code(model(2))).toBe('store_unavailable');
  });

  test('keeps to the pauses and halts that the guard knows of', async () => {
    const { rig, store } = rigOn([{ ...DAILY, action: 'halt' }]);
    await rig.codes(model(1), model(1, { tenant: 'paused' }));
    await rig.admin.pause({ tenant: 'paused' }, OPS);
    await rig.codes(model(1), model(200, { job: 'halted' }));
    store.state = 'failing';
    expect(await rig.codes(model(1, { tenant: 'paused' }), model(1, { job: 'halted' }), model(1))).toEqual([
      'store_unavailable',
      'store_unavailable',
      'executed',
    ]);
  });

  test('runs nothing on a store that was found unfit, even once that is down', async () => {
    const { rig, store } = rigOn();
    const withLock = store.withLock.bind(store);
    store.withLock = () => Promise.reject(new StoreSetupError('It has lost data.'));
    expect(await rig.code(model(1))).toBe('store_unavailable');
    Object.assign(store, { withLock, state: 'failing' });
    expect(await rig.code(model(1))).toBe('store_unavailable');
  });

  test('says in a forecast what it would do', async () => {
    const { rig, store } = rigOn();
    store.state = 'failing';
    expect(await rig.guard.check(model(1))).toMatchObject({ status: 'allowed' });
    expect(await rig.guard.check(spend(1))).toMatchObject({ status: 'denied' });
  });

  test('runs no more than it can keep, and at a close hands over each charge for adjust', async () => {
    const errors = [];
    const { rig, real, store } = rigOn([DAILY], { maxQueue: 5, onError: (error) => errors.push(error) });
    store.state = 'failing';
    await rig.run(model(9), ({ charge }) => charge({ USD: '0.25' }));
    await rig.fail(model(50), new NoEffectError());
    await rig.begin(model(10));
    expect((await rig.codes(...times(4, () => model(1)))).lastIndexOf('executed')).toBe(1);
    await rig.guard.close({ timeoutMs: 1 });

    const operator = new Rig([DAILY], { store: real, tools: { model: MODEL } });
    for (const { adjustment } of errors.filter((error) => error instanceof UnchargedCallError))
      await operator.admin.adjust({ ...adjustment, ...OPS });
    expect(await operator.used()).toEqual({ spent: '12.25', held: '0' });
  });

  test('does not charge a call that it has handed over, if its admission then lands', async () => {
    const errors = [];
    const { rig, store } = rigOn([DAILY], { onError: (error) => errors.push(error) });
    await rig.run(model(1));
    store.state = 'failing';
    await Promise.all([rig.run(model(2)), rig.begin(model(10))]);
    const [withLock, gate] = [store.withLock.bind(store), Promise.withResolvers<void>()];
    const slow = vi.fn((...args) => gate.promise.then(() => withLock(...args)));
    Object.assign(store, { withLock: slow, state: 'up' });
    await vi.waitFor(() => expect(slow).toHaveBeenCalled(), { timeout: 20_000 });
    await rig.guard.close({ timeoutMs: 1 });

    gate.resolve();
    for (const { adjustment } of errors.filter((error) => error instanceof UnchargedCallError))
      await rig.admin.adjust({ ...adjustment, ...OPS });
    await expect.poll(() => rig.events({ type: 'allow' }), { timeout: 20_000 }).toHaveLength(3);
    await eventually(rig, { spent: '13', held: '0' });
  });

  test('waits in a close for a store that comes back', async () => {
    const { rig, store } = rigOn([DAILY], { storeTimeoutMs: 100 });
    store.state = 'failing';
    await rig.run(model(3));
    setTimeout(() => (store.state = 'up'), 300);
    await rig.guard.close();
    await eventually(rig, { spent: '3', held: '0' });
  });

  test('prints the charges of a process that ends with no close and no onError', () => {
    const script = `
      import { createGuard, memoryStore } from ${JSON.stringify(new URL('../index.ts', import.meta.url))};
      const store = { ...memoryStore(), withLock: () => Promise.reject(new Error('down')) };
      const policy = ${JSON.stringify({ version: 1, tools: { model: MODEL }, rules: [DAILY] })};
      await createGuard({ store, policy }).run(${JSON.stringify(model('1.5'))}, () => {});`;
    const { stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
      encoding: 'utf8',
    });
    expect(stderr).toMatch(/not charged.*"tenant":"acme".*"USD":"1.5"/);
  });

  test('charges once when the admission that failed had landed', async () => {
    const { rig, store } = rigOn([DAILY], { storeTimeoutMs: 300 });
    await rig.run(model(1));
    const withLock = store.withLock.bind(store);
    store.withLock = (...args) => withLock(...args).then(() => new Promise(() => {}));
    expect(await rig.code(model(7), ({ charge }) => charge({ USD: 5 }))).toBe('executed');
    store.withLock = withLock;
    await eventually(rig, { spent: '6', held: '0' });
    expect(await rig.events({ type: 'allow' })).toHaveLength(2);
  });

  test('counts a charge that comes after the body has ended', async () => {
    const { rig, store } = rigOn();
    store.state = 'failing';
    const { value: charge } = await rig.run(model(1), (context) => context.charge);
    charge({ USD: 4 });
    await delay(20);
    store.state = 'up';
    await eventually(rig, { spent: '4', held: '0' });
  });

  test.each([
    ['a calendar', { calendar: 'day' }, false],
    ['a lookup', 'lookup', false],
    ['a lookup that another process has followed', 'lookup', true],
  ])('charges to the period of %s in which the call ran', async (_name, window, isFollowed) => {
    const ranAt = Date.parse('2027-03-01T23:00:00Z');
    vi.useFakeTimers({ toFake: ['Date'], now: ranAt });
    onTestFinished(() => void vi.useRealTimers());
    const today = () => Date.now() - (Date.now() % DAY);
    const lookups = { daily: () => ({ max: 10, period: { start: today(), end: today() + DAY } }) };
    const [rules, real] = [[{ ...DAILY, max: 'lookup', window }], memoryStore({ now: () => Date.now() })];
    const store = breakable(real);
    const [rig, other] = [store, real].map(
      (one) => new Rig(rules, { store: one, lookups, tools: { model: MODEL } }),
    );
    await rig.admin.topUp('daily', SCOPE, { amount: 5, ...OPS });
    await rig.run(model(6));
    store.state = 'failing';
    await rig.run(model(7));
    vi.setSystemTime(ranAt + 2 * HOUR);
    if (isFollowed) await other.run(model(0.5));
    store.state = 'up';
    await rig.guard.close();

    expect(await rig.admin.usage('daily', SCOPE, { at: ranAt })).toMatchObject({ spent: '13', held: '0' });
    expect(await rig.admin.usage('daily', SCOPE)).toMatchObject({
      spent: isFollowed ? '0.5' : '0',
      credits: [{ remaining: '2' }],
    });
    expect(await rig.admin.spend({ until: ranAt + HOUR })).toMatchObject({ rows: [{ total: '13' }] });
    expect((await rig.admin.verify()).differences).toEqual([]);
    expect(await other.code(model(11))).toBe('executed');
  });
});
