import {
  type Call,
  createAdmin,
  createGuard,
  createWorker,
  type GuardOptions,
  type Store,
} from '../../index.ts';
import { DAY_MS } from '../../values/duration.ts';
import { at, THEN } from './history.fixture.ts';

const POLICY = `
version: 1
tools:
  charge: { effect: pay, cost: { USD: $.amount }, key: [$.id] }
rules:
  - { id: plan, type: limit, meter: USD, max: lookup, window: lookup, per: [tenant], alertAt: [50] }`;

const RENAMED = POLICY.replace('charge: {', 'bill: { was: [charge],');

/** The options of a process that has the latest policy. */
export function billing(store: Store, time: number, policy: string = RENAMED): GuardOptions {
  const period = { start: THEN - DAY_MS, end: THEN + 29 * DAY_MS };
  return { store: at(time, store), policy, lookups: { plan: () => ({ max: '20', period }) } };
}

export function bill(id: string, amount: string, tenant: string = 'acme', tool: string = 'bill'): Call {
  return { tool, args: { id, amount }, scope: { tenant } };
}

/** Leaves plans, credits, a renamed tool, late truth, an erased tenant, a sink's cursor and a sealed ledger. */
export async function writeBilling(store: Store): Promise<unknown> {
  const earlier = createGuard(billing(store, THEN - 1000, POLICY));
  await earlier.run(bill('renamed', '15', 'acme', 'charge'), () => 'first receipt');
  await earlier.close();

  const options = billing(store, THEN);
  const [guard, admin] = [createGuard(options), createAdmin(options)];
  const [acme, ops] = [{ tenant: 'acme' }, { by: 'ops' }];
  await admin.topUp('plan', acme, { id: 'soon', amount: '10', ttl: '1d', ...ops });
  await admin.topUp('plan', acme, { id: 'lasting', amount: '30', ...ops });
  await admin.topUp('plan', acme, { id: 'revoked', amount: '100', ...ops });
  await admin.revokeTopUp('plan', acme, 'revoked', ops);
  await guard.run(bill('on-credit', '8'), () => 'receipt');
  const open = await guard.begin(bill('open', '9'), { leaseMs: DAY_MS });

  await guard.run(bill('failed-later', '4', 'globex'), () => 'receipt');
  const failed = await admin.call({ tool: 'bill', key: ['failed-later'], tenant: 'globex' });
  await admin.reopen(failed?.id ?? '', ops);
  await admin.adjust({
    id: 'invoice',
    cost: { USD: '2' },
    tool: 'bill',
    scope: { tenant: 'globex' },
    ...ops,
  });
  await guard.run(bill('gone', '5', 'initech'), () => 'receipt');
  await admin.erase('initech', { force: true, ...ops });

  const worker = createWorker({ ...options, sinks: [() => {}] });
  await worker.runOnce();
  await Promise.all([worker.close(), guard.close()]);
  return { open: 'id' in open && open.id, checkpoint: await admin.checkpoint() };
}
