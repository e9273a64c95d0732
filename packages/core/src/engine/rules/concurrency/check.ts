import { ALONE } from '../../asker.ts';
import type { Check, Verdict } from '../../rule.ts';
import { keepPlace, leavePlace, placesAhead } from './queue.ts';
import { Slots } from './slots.ts';

const RETRY_AFTER_MS = 1000;
/** A free slot is kept for the first in line, so the nearer a guard is to the front, the sooner it asks again. */
const ASK_AGAIN_MS_A_PLACE = 3;

/** A rule's slots for one group of calls. */
export interface Cap {
  rule: string;
  key: string;
  max: number;
  /** What a call is told when they are all taken. */
  message: string;
}

/** Takes a slot, or refuses. */
export function slotCheck(cap: Cap): Check {
  const { key, max } = cap;
  return {
    key,
    judge: (txn) => (txn.draft(key, Slots).hasFree(max) ? undefined : full(cap)),
    take(txn, attempt, leaseEnd) {
      txn.draft(key, Slots).take(attempt, leaseEnd);
      return { kind: 'concurrency', key };
    },
  };
}

/** The same for a call that waits in line, and so lets those go first who have waited longer. */
export function queuedSlotCheck(cap: Cap): Check {
  const { rule, key, max } = cap;
  const queue = `queue:${key}`;
  return {
    ...slotCheck(cap),
    otherKey: queue,
    judge: (txn, _earlier, asker = ALONE) =>
      !asker.behind.includes(rule) && txn.draft(key, Slots).hasFree(max, placesAhead(txn, queue, asker.guard))
        ? undefined
        : full(cap),
    defer(txn, refusal, asker) {
      if (asker.behind.includes(rule)) return;
      if (refusal.rule !== rule) return leavePlace(txn, queue, asker.guard);
      keepPlace(txn, queue, asker.guard);
      refusal.retryAfterMs = (placesAhead(txn, queue, asker.guard) + 1) * ASK_AGAIN_MS_A_PLACE;
    },
    observe(txn, _attempt, asker = ALONE) {
      if (!asker.behind.includes(rule)) leavePlace(txn, queue, asker.guard);
      return undefined;
    },
  };
}

function full({ rule, message }: Cap): Verdict {
  return { decision: { code: 'concurrency_exceeded', rule, message, retryAfterMs: RETRY_AFTER_MS } };
}
