import { randomBytes } from 'node:crypto';
import { createAdmin, createGuard, type Policy, type RulePolicy } from '@pawl/core';
import { drive, median, printTable, summarize, target } from '../measure.ts';
import { CAP, type Place } from '../stores/contender.ts';
import { withField } from '../stores/field.ts';
import { guardedRefund, openStore, POLICY, type StoreKind, totalSpent } from '../stores/pawl.ts';

const CALLERS = 64;
const ROUND_MS = Number(process.env.PAWL_BENCH_MS ?? 80);
const ROUNDS = 29;
const TENANTS = 5000;
const CREDITS = 100;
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

interface Subject {
  /** Calls a second, over this many tenants. */
  speed(tenants: number): Promise<number>;
  finish(): Promise<void>;
}

/** With plans, every limit is looked up, and the first tenant has no allowance and pays from its credits. */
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
    lookups: { plan: async ({ scope }) => ({ max: scope.tenant === 'tenant-0' ? '0' : CAP, period }) },
  });
  const admin = createAdmin({ store, policy });
  for (let credit = 1; hasPlans && credit <= CREDITS; credit++) {
    const purchase = {
      id: `pi_${randomBytes(18).toString('base64url')}`,
      amount: '20000',
      ttl: `${credit}d`,
      by: 'billing',
    };
    await admin.topUp('plan', { tenant: 'tenant-0' }, purchase);
  }
  let calls = 0;
  const call = (tenants: number): Promise<void> =>
    guardedRefund(guard, { tenant: `tenant-${calls % tenants}` }, `r${calls++}`);
  while (calls < TENANTS) await Promise.all(Array.from({ length: 4 * CALLERS }, () => call(TENANTS)));
  return {
    speed: async (tenants) => summarize(await drive(CALLERS, ROUND_MS, () => call(tenants))).perSecond,
    async finish() {
      await guard.close();
      const total = await totalSpent(store, policy, 'plan');
      if (total !== calls) throw new Error(`${calls} calls were made, but the counters say ${total}.`);
      await close();
    },
  };
}

export async function run(): Promise<void> {
  await withField(async (field) => {
    const rows: Record<string, string | number>[] = [];
    for (const kind of STORES) {
      const [plain, plans] = [
        await subject(kind, field.place(), false),
        await subject(kind, field.place(), true),
      ];
      for (const [who, tenants] of [
        ['5,000 tenants', TENANTS],
        ['the one with 100 credits', 1],
      ] as const) {
        const rounds: { plain: number; plans: number }[] = [];
        for (let round = 0; round < ROUNDS; round++) {
          // Each goes first in turn, since the second pays for the first one's garbage and checkpoints.
          const first = round % 2 === 0 ? await plans.speed(tenants) : undefined;
          rounds.push({ plain: await plain.speed(tenants), plans: first ?? (await plans.speed(tenants)) });
        }
        const middle = median(rounds, (round) => round.plans / round.plain);
        const share = middle.plans / middle.plain;
        rows.push({
          Store: kind,
          'Calls of': who,
          'Plain limit, calls/s': middle.plain,
          'Lookups and credits': middle.plans,
          'Share (at least 90%)': target(`${Math.round(100 * share)}%`, share >= 0.9),
        });
      }
      await Promise.all([plain.finish(), plans.finish()]);
    }
    printTable(`Lookups and credits, ${CALLERS} callers in one process`, rows);
  });
}
