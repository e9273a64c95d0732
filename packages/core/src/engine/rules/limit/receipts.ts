import { hashOf } from '../../../values/hash.ts';
import type { Scope } from '../../events.ts';
import type { Txn } from '../../txn.ts';
import type { Counter } from './counter.ts';
import type { Credits } from './credits.ts';

/** What is kept of a top-up for good, apart from its counter, so that no call has to read it. */
export interface Receipt {
  scope: Scope;
  amount: string;
  expiresAt?: number | undefined;
  revoked?: true | undefined;
}

export function receiptKey(counter: string, id: string): string {
  return `credit:${hashOf(JSON.stringify([counter, id]))}`;
}

/** Puts a credit that was used up and dropped back on its counter, so that a correction can give to it. */
export function restoreCredit(txn: Txn, counter: Counter, id: string): Credits {
  const credits = counter.editCredits();
  counter.requireCurrent();
  const receipt = credits.list.find(id) ? undefined : txn.get<Receipt>(receiptKey(counter.key, id));
  if (receipt && !receipt.revoked && (receipt.expiresAt ?? Infinity) > txn.now)
    credits.list.add({ id, amount: receipt.amount, left: '0', held: '0', expiresAt: receipt.expiresAt });
  return credits;
}
