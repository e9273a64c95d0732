import { type Call, createAdmin, createGuard, type Store } from '../../index.ts';

/** The schema and the prefix in the fixtures. */
export const NAME = 'pawl_fixture';

/** The fixtures' present. It is far ahead, so that no server expires their entries. */
export const THEN: number = Date.UTC(2200, 0, 15, 12);

export const POLICY = `
version: 1
tools:
  refund: { effect: pay, cost: { USD: $.amount }, key: [$.id] }
  crm.get: { effect: read, reads: customer_records }
  email: { effect: write, key: args, sendsTo: external_email }
rules:
  - { id: daily, type: limit, meter: USD, max: "100", window: 24h, per: [agent] }
  - { id: monthly, type: limit, meter: USD, max: "100000", window: { calendar: month }, per: [tenant] }
  - { id: big, type: approval, over: { USD: "25" }, ttl: 1h }
  - { id: leak, type: flow, from: customer_records, to: external_email }
  - { id: stuck, type: loop, maxRefusals: 5 }`;

export const SCOPE = { tenant: 'acme', agent: 'support', job: 'case-1' } as const;

export function refund(id: string, amount: string, scope: Call['scope'] = {}): Call {
  return { tool: 'refund', args: { id, amount }, scope: { ...SCOPE, ...scope } };
}

/** The store as it decides at a fixed time. */
export function at(time: number, store: Store): Store {
  return { ...store, withLock: (keys, decide) => store.withLock(keys, (entries) => decide(entries, time)) };
}

/** Puts one of each kind of state into a store. */
export async function writeHistory(unfrozen: Store): Promise<void> {
  const options = { store: at(THEN, unfrozen), policy: POLICY };
  const [guard, other, admin] = [createGuard(options), createGuard(options), createAdmin(options)];
  const ops = { by: 'ops' };

  await guard.run(refund('done', '12.5'), () => ({ receipt: 're_1', on: new Date(0) }));
  await guard.run(refund('lost', '20'), () => Promise.reject(new Error('timeout'))).catch(() => {});
  await guard.run(refund('approved', '30'), () => {});
  for (const { id } of await admin.approvals()) await admin.approve(id, ops);
  await guard.run(refund('pending', '26'), () => {});
  await guard.run({ tool: 'crm.get', scope: SCOPE }, () => 'a customer');
  await admin.override('daily', { agent: 'premium' }, { max: '500', ...ops });
  await admin.pause({ agent: 'rogue' }, ops);
  for (let call = 0; call < 6; call++)
    await guard.run({ tool: 'nothing', scope: { ...SCOPE, job: 'looping' } }, () => {});
  // Two guards that take turns share the tenant's counter.
  for (let call = 0; call < 12; call++) {
    await (call % 2 ? guard : other).run(
      refund(`bulk-${call}`, '1', { agent: 'bulk', job: 'bulk' }),
      () => call,
    );
  }
  await Promise.all([guard.close(), other.close()]);
}
