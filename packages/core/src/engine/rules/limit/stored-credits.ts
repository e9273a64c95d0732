import { formatAmount, signedUnits, units } from '../../../values/amount.ts';
import { DISORDER_MS } from '../../shared-state.ts';
import { type CreditList, isUsable, pack, type StoredCredit, unpack } from './credit-list.ts';
import { History, type Spend, type StoredHistory } from './history.ts';

/** Credit that is held for calls of the period around `at`, because another call spent the allowance that they held. */
export type Cover = readonly [id: string, amount: string, at: number];

/** A counter's credits, and the history of what was spent from them. */
export interface StoredCredits extends CreditList, StoredHistory {
  covers: readonly Cover[];
  /** They were stored as a raised maximum, so what the allowance is over its own is still to be taken from them. */
  owed?: true | undefined;
}

/** A change to the list of credits. */
export type CreditEdit = { add: StoredCredit } | { revoke: string } | { drop: readonly string[] };

/** What one commit did to a counter's credits. */
export interface CreditStep {
  edits: CreditEdit[];
  moves: [id: string, spent: string, held: string][];
  spends: Spend[];
  covers?: readonly Cover[] | undefined;
  compacts?: [exactFrom: number, now: number] | undefined;
  paid?: true | undefined;
}

export const NO_CREDITS: StoredCredits = { inUse: [], covers: [], times: [], totals: [] };

export function edited(list: readonly StoredCredit[], edit: CreditEdit): readonly StoredCredit[] {
  if ('drop' in edit) return list.filter(({ id }) => !edit.drop.includes(id));
  if ('revoke' in edit) return list.map((one) => (one.id === edit.revoke ? { ...one, revoked: true } : one));
  const place = list.findLastIndex(
    ({ expiresAt = Infinity }) => expiresAt <= (edit.add.expiresAt ?? Infinity),
  );
  return list.toSpliced(place + 1, 0, edit.add);
}

export function creditsAfter(stored: StoredCredits, step: CreditStep): StoredCredits {
  const history = new History(stored);
  for (const spend of step.spends) history.apply(spend);
  if (step.compacts) history.compact(...step.compacts);
  const owed = step.paid ? undefined : stored.owed;
  const [{ inUse, packed }, { times, totals }] = [listAfter(stored, step), history.toStored()];
  return { inUse, packed, covers: step.covers ?? stored.covers, times, totals, owed };
}

function listAfter(stored: CreditList, { edits, moves, compacts }: CreditStep): CreditList {
  const { inUse, packed } = stored;
  const now = (compacts?.[1] ?? 0) - DISORDER_MS;
  const staysPacked =
    edits.length === 0 &&
    inUse.slice(0, 1).every((first) => isUsable(first, now)) &&
    moves.every(([id]) => inUse.some((one) => one.id === id));
  const list = (staysPacked ? inUse : edits.reduce(edited, unpack(stored))).slice();
  for (const [id, spent, held] of moves) {
    const place = list.findIndex((one) => one.id === id);
    const credit = list[place];
    if (credit === undefined) continue;
    list[place] = {
      ...credit,
      left: formatAmount(units(credit.left) - signedUnits(spent)),
      held: formatAmount(units(credit.held) + signedUnits(held)),
    };
  }
  return staysPacked ? { inUse: list, packed } : pack(list, now);
}
