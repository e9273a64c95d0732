import { AdminError } from '../admin-error.ts';
import type { Signed } from '../events.ts';
import type { Group } from '../rules/common/per.ts';
import { alertAfterTopUp } from '../rules/limit/alerts.ts';
import { Counter } from '../rules/limit/counter.ts';
import { isLive, reserveKey } from '../rules/limit/credit-list.ts';
import type { Limit } from '../rules/limit/limit.ts';
import { type Receipt, receiptKey } from '../rules/limit/receipts.ts';
import { type Usage, usageOf } from '../rules/limit/usage.ts';
import { DISORDER_MS } from '../shared-state.ts';
import type { Operation, Txn } from '../txn.ts';

/** A counter's reserve is read and written whole. */
const MAX_CREDITS = 1000;

/** Gives one group its own maximum, for good or for a while, or with no amount the rule's again. */
export function overrideLimit(
  limit: Limit,
  group: Group,
  { amount, ttlMs }: { amount: string | undefined; ttlMs: number | undefined },
  signed: Signed,
): Operation<Usage> {
  return changeCounter(limit, group, [], (txn, counter) => {
    const { override, timedOverride: timed } = counter.extras ?? {};
    const expiresAt = ttlMs === undefined ? undefined : txn.now + ttlMs;
    if (amount !== undefined && expiresAt !== undefined) {
      if (timed?.max === amount && timed.expiresAt === expiresAt) return;
      counter.setExtras({ timedOverride: { max: amount, expiresAt } });
    } else {
      if (override === amount && (timed?.expiresAt ?? 0) <= txn.now) return;
      counter.setExtras({ override: amount, timedOverride: undefined });
    }
    counter.keep(limit.keepMs + (ttlMs ?? 0), group.scope);
    const about = { rule: limit.id, scope: group.scope, ...signed };
    txn.events.push({ type: 'override', at: txn.now, amount, expiresAt, ...about });
  });
}

/** Gives one group a credit, unless it has been given the one with this id. */
export function topUpLimit(
  limit: Limit,
  group: Group,
  { id, amount, ttlMs = Infinity }: { id: string; amount: string; ttlMs: number | undefined },
  signed: Signed,
): Operation<Usage> {
  const key = receiptKey(group.key, id);
  return changeCounter(limit, group, [key], (txn, counter) => {
    const earlier = txn.get<Receipt>(key);
    if (earlier?.amount === amount) return;
    if (earlier)
      throw new AdminError(
        'conflict',
        `The top-up with that id was of ${earlier.amount}. Give this one its own id.`,
      );
    const expiresAt = ttlMs === Infinity ? undefined : txn.now + ttlMs;
    counter.keep(limit.keepMs + ttlMs, group.scope);
    const credits = counter.editCredits();
    limit.note(counter, limit.allowanceOf(counter, txn.now), txn.now);
    const lapsed = credits.list
      .all()
      .filter((credit) => credit.left === '0' || !isLive(credit, txn.now - DISORDER_MS))
      .filter((credit) => credit.held === '0' && !credits.isInUse(credit))
      .map((credit) => credit.id);
    if (credits.list.all().length - lapsed.length >= MAX_CREDITS)
      throw new AdminError(
        'invalid_input',
        `A scope can have at most ${MAX_CREDITS} credits with something left.`,
      );
    credits.list.drop(lapsed);
    credits.list.add({ id, amount, left: amount, held: '0', expiresAt });
    alertAfterTopUp(counter);
    txn.put(key, { scope: group.scope, amount, expiresAt } satisfies Receipt);
    txn.events.push({
      type: 'top_up',
      at: txn.now,
      rule: limit.id,
      scope: group.scope,
      counters: [group.key],
      credit: id,
      amount,
      expiresAt,
      lapsed: lapsed.length > 0 ? lapsed : undefined,
      ...signed,
    });
  });
}

/** Takes away what is left of a credit. Calls that hold some of it may still spend that. */
export function revokeCredit(limit: Limit, group: Group, id: string, signed: Signed): Operation<Usage> {
  const key = receiptKey(group.key, id);
  return changeCounter(limit, group, [key], (txn, counter) => {
    const receipt = txn.get<Receipt>(key);
    if (receipt === undefined)
      throw new AdminError('not_found', 'That scope has had no top-up with that id.');
    if (receipt.revoked) return;
    txn.put(key, { ...receipt, revoked: true });
    if (counter.credits?.list.find(id)) {
      limit.note(counter, limit.allowanceOf(counter, txn.now), txn.now);
      counter.editCredits().list.revoke(id);
    }
    txn.events.push({
      type: 'revoke',
      at: txn.now,
      rule: limit.id,
      scope: group.scope,
      credit: id,
      ...signed,
    });
  });
}

function changeCounter(
  limit: Limit,
  group: Group,
  moreKeys: readonly string[],
  change: (txn: Txn, counter: Counter) => void,
): Operation<Usage> {
  return {
    keys: [group.key, reserveKey(group.key), ...moreKeys],
    apply(txn) {
      change(txn, txn.draft(group.key, Counter));
      return usageOf(txn, limit, group);
    },
  };
}
