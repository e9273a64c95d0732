import { describe, expect, test, vi } from 'vitest';
import { describeCall } from '../adapter/index.ts';
import { memoryStore, NoEffectError, StoreSetupError } from '../index.ts';
import { breakable, call, DAILY, OPS, refund, Rig, SCOPE, spend, times } from '../rig.fixture.ts';
import { UnchargedCallError } from './errors.ts';

const SHADOW = { ...DAILY, mode: 'shadow' };

const REFUND = { effect: 'pay', cost: { USD: '$.amount' }, key: ['$.id'], whenStoreIsDown: 'allow' };

function trial(rules = [SHADOW], options = {}) {
  const [real, tools] = [memoryStore(), options.tools ?? { refund: REFUND }];
  const store = breakable(real);
  const other = new Rig(rules, { store: real, tools });
  return { store, rig: new Rig(rules, { store, tools, ...options }), other };
}

const eventually = (rig, used) =>
  vi.waitFor(async () => expect(await rig.used()).toEqual(used), { timeout: 20_000 });

const cycle = { amount: 1 };
cycle.self = cycle;
const fails = () => Promise.reject(new Error('No session.'));

describe('a policy that is all in shadow mode', () => {
  test.each([
    ['unbudgeted', () => ({ ...spend(1), cost: { EUR: 1 } }), '0'],
    ['undeclared_tool', () => ({ ...call('new'), cost: { USD: 2 } }), '4'],
    ['invalid_cost', () => spend(-1), '0'],
    ['missing_key', () => refund(undefined, 3), '6'],
    ['missing_scope', () => call('email', {}, { job: undefined }), '0'],
    ['missing_scope', () => describeCall({ scope: fails }, 'refund', { id: 'r', amount: 1 }, {}), '0'],
    ['invalid_call', () => describeCall({ scope: SCOPE, describe: fails }, 'spend', { amount: 1 }, {}), '2'],
    ['invalid_call', () => refund('r', 1, { tenant: {} }), '0'],
    ['invalid_call', () => ({ ...spend(1), resource: {} }), '2'],
    ['invalid_args', () => call('spend', cycle), '2'],
    ['invalid_args', () => call('spend', { amount: 1, file: 'x'.repeat(5e6) }), '2'],
  ])('only notes %s, with the store up or down', async (code, make, spent) => {
    const { rig, store } = trial();
    expect(await rig.code(await make())).toBe('executed');
    store.state = 'failing';
    expect(await rig.code(await make())).toBe('executed');
    store.state = 'up';
    await rig.guard.close();
    expect(await rig.events({ type: 'allow', shadow: code })).toHaveLength(2);
    expect(await rig.used()).toEqual({ spent, held: '0' });
    expect((await rig.admin.verify()).differences).toEqual([]);
    expect(await new Rig([SHADOW, { ...DAILY, id: 'real' }]).code(await make())).toBe(code);
  });

  test('keeps every key enforced, unless its tool may run unchecked', async () => {
    const { rig, store, other } = trial([SHADOW], { tools: {} });
    const keyed = [refund('r', 5), call('email', { to: 'a@example.com' }), { ...spend(1), key: 'k' }];
    expect(await other.codes(...keyed)).toEqual(times(3, () => 'executed'));
    const unreadable = [
      call('refund', { id: 'r', amount: 5, file: 'x'.repeat(5e6) }),
      { ...refund('r', 5), resource: {} },
      await describeCall({ scope: fails }, 'refund', { id: 'r', amount: 5 }, {}),
    ];
    expect(await rig.codes(...unreadable)).toEqual(['invalid_args', 'invalid_call', 'missing_scope']);
    const tools = { refund: { ...REFUND, key: ['$.amount'], whenStoreIsDown: 'deny' } };
    expect(await new Rig([SHADOW], { store, tools }).code(refund('r', 5))).toBe('policy_changed');

    store.state = 'failing';
    expect(await rig.codes(...keyed)).toEqual(times(3, () => 'store_unavailable'));
    expect(await rig.codes(spend(1), call('search'), refund(undefined, 1))).toEqual(
      times(3, () => 'executed'),
    );
    store.state = 'up';
    await rig.guard.close();
    for (const rules of [[], [DAILY]])
      expect(() => new Rig(rules, { tools: { refund: REFUND } })).toThrow('every rule is in shadow mode');
  });

  test("refuses a call whose key the host's describe option may have failed to give", async () => {
    const { rig } = trial([SHADOW], { tools: { charge: { effect: 'pay', cost: { USD: 1 } } } });
    const keyed = () => ({ key: 'k' });
    const hosts = [
      { scope: SCOPE, describe: keyed },
      { scope: SCOPE, describe: fails },
      { scope: fails, describe: keyed },
      { scope: fails },
    ];
    const calls = await Promise.all(hosts.map((host) => describeCall(host, 'charge', {}, {})));
    expect(await rig.codes(...calls)).toEqual(['executed', 'invalid_call', 'missing_scope', 'executed']);
  });

  test('does not run what an adapter only reports', async () => {
    const refuse = { code: 'invalid_args', message: 'It never reached a tool.' };
    expect(await trial().rig.code({ ...spend(1), refuse })).toBe('invalid_args');
  });

  test('runs a keyed call through an outage once, and keeps its key and result afterwards', async () => {
    const { rig, store, other } = trial();
    const keyOf = async (one, id) => (await one.run(refund(id, 5), (tool) => tool.idempotencyKey)).value;
    await rig.run(refund('before', 1));
    store.state = 'failing';
    const key = await keyOf(rig, 'r');
    expect(key).toBe(await keyOf(trial().rig, 'r'));
    await rig.fail(refund('declined', 2), new NoEffectError());
    await rig.fail(refund('lost', 10));
    const repeats = [refund('declined', 2), refund('r', 5), refund('before', 1), refund('lost', 10)];
    expect(await rig.codes(...repeats)).toEqual(['executed', ...times(3, () => 'store_unavailable')]);

    store.state = 'up';
    expect(await rig.code(refund('r', 5))).not.toBe('executed');
    await eventually(rig, { spent: '8', held: '10' });
    expect(await other.codes(...repeats)).toEqual(['replayed', 'replayed', 'replayed', 'outcome_unknown']);
    expect(await keyOf(other, 'r')).toBe(key);
    expect((await rig.admin.verify()).differences).toEqual([]);
  });

  test.each([true, false])(
    'charges and lists a duplicate that it could not know of (ended: %s)',
    async (ended) => {
      const { rig, store, other } = trial();
      await other.run(refund('r', 5), () => 'first');
      store.state = 'failing';
      const { id } = await rig.begin(refund('r', 5));
      if (ended) await rig.guard.settle(id, { happened: true });
      store.state = 'up';
      await vi.waitFor(
        async () => expect(await rig.events({ shadow: 'already_done' })).toHaveLength(1),
        20_000,
      );
      if (!ended) await rig.guard.settle(id, { happened: true });
      await eventually(rig, { spent: '10', held: '0' });
      expect(await other.run(refund('r', 5))).toEqual({ status: 'replayed', value: 'first' });
    },
  );

  test('fails no call that was running when the store went down', async () => {
    const { rig, store } = trial();
    const { id } = await rig.begin(spend(2));
    const outcome = await rig.run(refund('r', 1), ({ reference }) => {
      store.state = 'failing';
      return reference('re_1');
    });
    expect(outcome.status).toBe('executed');
    expect(await rig.guard.renew(id)).toBe(true);
    expect(await rig.guard.settle(id, { happened: true })).toBe(true);
    store.state = 'up';
    await eventually(rig, { spent: '3', held: '0' });
  });

  test('runs on an unfit store and past a full queue, and hands over the charges that it cannot keep', async () => {
    const errors = [];
    const { rig, store } = trial([SHADOW], { maxQueue: 2, onError: (error) => errors.push(error) });
    const withLock = store.withLock.bind(store);
    store.withLock = () => Promise.reject(new StoreSetupError('It evicts keys.'));
    expect(await Promise.all(times(5, () => rig.code(spend(1))))).toEqual(times(5, () => 'executed'));
    expect(errors.filter((error) => error instanceof UnchargedCallError)).toHaveLength(3);
    store.withLock = withLock;
    await eventually(rig, { spent: '2', held: '0' });
  });

  test('runs on a store that has lost its data', async () => {
    const { rig, store } = trial();
    await rig.run(spend(1));
    Object.assign(store, memoryStore());
    expect(await rig.codes(spend(2), refund('r', 3))).toEqual(['executed', 'executed']);
    await eventually(rig, { spent: '5', held: '0' });
  });

  test('runs after an edit that would stop an enforced policy', async () => {
    const enforced = new Rig([{ ...DAILY, id: 'old', action: 'halt' }]);
    await enforced.codes(refund('r', 1), spend(500));
    const tools = { refund: { ...REFUND, key: ['$.amount'] } };
    const rig = new Rig([{ ...SHADOW, action: 'halt' }], { store: enforced.store, tools });
    expect(await rig.codes(refund('s', 2), spend(1))).toEqual(['executed', 'executed']);
  });

  test('keeps to a pause that it has met, and to no other, while the store is down', async () => {
    const { rig, store } = trial();
    const paused = spend(1, { tenant: 'paused' });
    await rig.run(paused);
    await rig.admin.pause({ tenant: 'paused' }, OPS);
    expect(await rig.code(paused)).toBe('paused');
    store.state = 'failing';
    expect(await rig.codes(paused, spend(1, { tenant: 'new' }))).toEqual(['store_unavailable', 'executed']);
  });

  test('lets no rule of any type refuse a call, or touch its result or its error', async () => {
    const rules = [
      { ...DAILY, max: 'lookup', window: 'lookup', action: 'halt', per: ['absent'] },
      { id: 'ask', type: 'approval' },
      { id: 'block', type: 'block', tools: 'spend' },
      { id: 'one', type: 'concurrency', max: 1, wait: '1h' },
      { id: 'loop', type: 'loop', maxRefusals: 1, maxRepeats: 2 },
      { id: 'cards', type: 'flow', detect: ['card'], action: 'redact' },
    ].map((rule) => ({ ...rule, mode: 'shadow' }));
    const { rig } = trial(rules);
    const result = { card: '4242 4242 4242 4242', cycle };
    await rig.begin({ ...spend(1), openEnded: {} });
    for (const one of times(4, () => ({ ...spend(1), openEnded: {} })))
      expect((await rig.run(one, () => result)).value).toBe(result);
    const error = new Error(result.card);
    await rig.fail(spend(1), error);
    expect(error.message).toBe(result.card);
  });
});
