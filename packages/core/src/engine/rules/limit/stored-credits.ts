import { formatAmount, signedUnits, units } from '../../../values/amount.ts';
import type { Arrangement, StoredCredit, StoredList } from './credit-list.ts';
import { History, type Spend, type StoredHistory } from './history.ts';

/** Credit that is held for calls of the period around `at`, because another call spent the allowance that they held. */
export type Cover = readonly [id: string, amount: string, at: number];

/** A counter's credits, and the history of what was spent from them. */
export interface StoredCredits extends StoredList, StoredHistory {
  covers: readonly Cover[];
  /** They were stored as a raised maximum, so what the allowance is over its own is still to be taken from them. */
  owed?: true | undefined;
}

/** What one commit did to a counter's credits. */
export interface CreditStep {
  list?: Arrangement | undefined;
  moves: [id: string, spent: string, held: string][];
  spends: Spend[];
  covers?: readonly Cover[] | undefined;
  compacts?: [exactFrom: number, now: number] | undefined;
  paid?: true | undefined;
}

export const NO_CREDITS: StoredCredits = { inUse: [], covers: [], times: [], totals: [] };

export function creditsAfter(stored: StoredCredits, step: CreditStep): StoredCredits {
  const owed = step.paid ? undefined : stored.owed;
  const { inUse, reserve } = step.list ?? stored;
  const listed = step.list
    ? inUse.map((one) => ({ ...stored.inUse.find(({ id }) => id === one.id), ...one }))
    : inUse;
  const { times, totals } = step.spends.length > 0 || step.compacts ? historyAfter(stored, step) : stored;
  const covers = step.covers ?? stored.covers;
  return { inUse: afterMoves(listed as StoredCredit[], step.moves), reserve, covers, times, totals, owed };
}

function historyAfter(stored: StoredHistory, { spends, compacts }: CreditStep): StoredHistory {
  const history = new History(stored);
  for (const spend of spends) history.apply(spend);
  if (compacts) history.compact(...compacts);
  return history.toStored();
}

export function afterMoves(list: readonly StoredCredit[], moves: CreditStep['moves']): StoredCredit[] {
  return list.map((credit) => {
    const move = moves.find(([id]) => id === credit.id);
    if (move === undefined) return credit;
    const [{ id, amount, expiresAt, revoked }, [, spent, added]] = [credit, move];
    const left = spent === '0' ? credit.left : formatAmount(units(credit.left) - signedUnits(spent));
    const held = formatAmount(units(credit.held) + signedUnits(added));
    return { id, amount, left, held, expiresAt, revoked };
  });
}
