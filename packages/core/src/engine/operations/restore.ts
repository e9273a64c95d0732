import type { AuditEvent } from '../events.ts';
import type { Operation } from '../txn.ts';
import { adjustmentKey } from './adjust.ts';

const SIGNED = { by: 'ledger', reason: 'The store had lost this charge.' };

/** Writes again the last word on a charge that the store has lost. It counts against no limit. */
export function restoreCharge(lost: AuditEvent): Operation<void> {
  const { type, id = '', tool, scope, resource, category, cost, basis, startedAt = lost.at } = lost;
  const facts = { id, tool, scope, resource, category, cost, basis, startedAt, counters: [], ...SIGNED };
  const key = adjustmentKey(id);
  return {
    keys: type === 'adjust' ? [key] : [],
    apply(txn) {
      if (type === 'reopen') txn.events.push({ type, at: txn.now, ...facts });
      else if (type !== 'adjust')
        txn.events.push({ type: 'correct', at: txn.now, ...facts, outcome: 'done', previous: cost });
      // Unless it has been made again since.
      else if (txn.get(key) === undefined) {
        txn.put(key, { scope, cost });
        txn.events.push({ type, at: txn.now, ...facts });
      }
    },
  };
}
