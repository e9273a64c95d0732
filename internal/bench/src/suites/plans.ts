import { randomBytes } from 'node:crypto';
import { createAdmin, createGuard, type Policy, type RulePolicy } from '@pawl/core';
import { drive, median, printTable, summarize, target } from '../measure.ts';
import { CAP, type Place } from '../stores/contender.ts';
import { withField } from '../stores/field.ts';
import { guardedRefund, openStore, POLICY, type StoreKind, totalSpent } from '../stores/pawl.ts';

const CALLERS = 64;
const ROUND_MS = Number(process.env.PAWL_BENCH_MS ?? 80);
const ROUNDS = 59;
const TENANTS = 5000;
/** The tenants that have no allowance, and how many credits each pays from. */
const CREDITS: Record<string, number> = { 'tenant-0': 100, 'tenant-1': 1000, 'tenant-2': 100 };
const PAYING = Object.keys(CREDITS);
const STORES: StoreKind[] = ['sqlite', 'postgres', 'redis'];
const MONTH_MS = 30 * 24 * 60 * 60 * 1000;

const PLAIN: Extract<RulePolicy, { type: 'limit' }> = {
  id: 'plan',
  type: 'limit',
  meter: 'USD',
  max: CAP,
  window: { calendar: 'month' },
  per: ['tenant'],
};

const LOADS = [
  { who: '5,000 tenants', callers: CALLERS },
  { who: 'the one with 100 credits', callers: CALLERS, tenant: 'tenant-0' },
  { who: 'one with 100 credits and a crashed call', callers: CALLERS, tenant: 'tenant-2' },
  { who: 'the one with 1,000 credits', callers: CALLERS, tenant: 'tenant-1' },
  { who: 'the one with 1,000 credits', callers: 1, tenant: 'tenant-1' },
];

interface Subject {
  /** Calls a second, of one tenant or of all in turn. */
  speed(callers: number, tenant?: string): Promise<number>;
  finish(): Promise<void>;
}

/** With plans, every limit is looked up, and the first tenants pay from their credits. */
async function subject(kind: StoreKind, place: Place, hasPlans: boolean): Promise<Subject> {
  const { store, close } = await openStore(kind, place);
  const policy: Policy = {
    ...POLICY,
    rules: [hasPlans ? { ...PLAIN, max: 'lookup', window: 'lookup' } : PLAIN],
  };
  const period = { start: Date.now(), end: Date.now() + MONTH_MS };
  const guard = createGuard({
    store,
    policy,
    lookups: {
      plan: async ({ scope }) => ({ max: PAYING.includes(scope.tenant ?? '') ? '0' : CAP, period }),
    },
  });
  const admin = createAdmin({ store, policy });
  for (const [tenant, credits] of hasPlans ? Object.entries(CREDITS) : []) {
    const purchases = Array.from({ length: credits }, (_, index) => ({
      id: `pi_${randomBytes(18).toString('base64url')}`,
      amount: '20000',
      ttl: `${index + 1}d`,
      by: 'billing',
    }));
    for (const purchase of purchases) await admin.topUp('plan', { tenant }, purchase);
  }
  // This call never reports, and holds a credit that the next one spends.
  const scope = { tenant: 'tenant-2' };
  if (hasPlans) await admin.topUp('plan', scope, { amount: '1', ttl: '1h', by: 'billing' });
  const crashed = await guard.begin({ tool: 'refund', args: { returnId: 'crashed', amount: 1 }, scope });
  if (crashed.status !== 'held') throw new Error(`A call was not held: ${JSON.stringify(crashed)}`);
  let calls = 0;
  const call = (tenant: string = `tenant-${calls % TENANTS}`): Promise<void> =>
    guardedRefund(guard, { tenant }, `r${calls++}`);
  while (calls < TENANTS) await Promise.all(Array.from({ length: 4 * CALLERS }, () => call()));
  return {
    speed: async (callers, tenant) => summarize(await drive(callers, ROUND_MS, () => call(tenant))).perSecond,
    async finish() {
      await guard.settle(crashed.id, { happened: false });
      await guard.close();
      const total = await totalSpent(store, policy, 'plan');
      if (total !== calls) throw new Error(`${calls} calls were made, but the counters say ${total}.`);
      await close();
    },
  };
}

export async function run(stores: readonly string[] = STORES): Promise<void> {
  await withField(async (field) => {
    const rows: Record<string, string | number>[] = [];
    for (const kind of STORES.filter((one) => stores.includes(one))) {
      const [plain, plans] = [
        await subject(kind, field.place(), false),
        await subject(kind, field.place(), true),
      ];
      for (const { who, callers, tenant } of LOADS) {
        const rounds: { plain: number; plans: number }[] = [];
        for (let round = 0; round < ROUNDS; round++) {
          // Each goes first in turn, since the second pays for the first one's garbage and checkpoints.
          const first = round % 2 === 0 ? await plans.speed(callers, tenant) : undefined;
          rounds.push({
            plain: await plain.speed(callers, tenant),
            plans: first ?? (await plans.speed(callers, tenant)),
          });
        }
        const middle = median(rounds, (round) => round.plans / round.plain);
        const share = middle.plans / middle.plain;
        rows.push({
          Store: kind,
          'Calls of': who,
          Callers: callers,
          'Plain limit, calls/s': middle.plain,
          'Lookups and credits': middle.plans,
          'Share (at least 90%)': target(`${Math.round(100 * share)}%`, share >= 0.9),
        });
      }
      await Promise.all([plain.finish(), plans.finish()]);
    }
    printTable('Lookups and credits, in one process', rows);
  });
}
