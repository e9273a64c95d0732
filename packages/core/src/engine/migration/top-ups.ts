/*
 * In format 1 a top-up raised a counter's maximum until it expired. Each becomes a credit. How much of it has been
 * used depends on the rule's maximum, which is not stored, so the credits are marked as owed until a policy sees them.
 */
import { formatAmount, units } from '../../values/amount.ts';
import type { StoredCredit } from '../rules/limit/credit-list.ts';
import { type Receipt, receiptKey } from '../rules/limit/receipts.ts';
import type { StoredCounter } from '../rules/limit/stored-counter.ts';
import { NO_CREDITS } from '../rules/limit/stored-credits.ts';
import type { EntryStep } from './step.ts';

type OldCounter = StoredCounter & { extras?: { topUps?: readonly { amount: string; expiresAt: number }[] } };

function creditsOf({ extras }: OldCounter): StoredCredit[] {
  return (extras?.topUps ?? [])
    .map(({ amount, expiresAt }, index) => {
      const left = formatAmount(units(amount));
      return { id: `top-up-${index + 1}`, amount: left, left, held: '0', expiresAt };
    })
    .sort((a, b) => a.expiresAt - b.expiresAt);
}

export const creditTopUps: EntryStep = {
  from: { list: 'counters' },
  *convert(key, { value }) {
    const list = creditsOf(value as OldCounter);
    if (list.length === 0) return;
    yield {
      keys: [key, ...list.map(({ id }) => receiptKey(key, id))],
      apply(txn) {
        const entry = txn.entry(key);
        const counter = entry?.value as OldCounter | undefined;
        const { topUps, ...extras } = counter?.extras ?? {};
        if (counter === undefined || topUps === undefined) return;
        const { scope } = counter;
        const credits = { ...NO_CREDITS, inUse: list, owed: true };
        txn.put(key, { ...counter, extras, credits }, entry?.expiresAt, entry?.list);
        for (const { id: credit, amount, expiresAt } of list) {
          txn.put(receiptKey(key, credit), { scope, amount, expiresAt } satisfies Receipt);
          txn.events.push({ type: 'copy', at: txn.now, scope, counters: [key], credit, amount, expiresAt });
        }
      },
    };
  },
};
