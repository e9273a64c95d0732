import { type CallRecord, DEFAULT_LEASE_MS, saveCall } from '../call-record.ts';
import { callKey, joinId } from '../keys.ts';
import { kindOf } from '../rule-types.ts';
import { type Claim, keysOf } from '../rule.ts';
import { isLimitClaim } from '../rules/limit/claim.ts';
import type { Operation } from '../txn.ts';

/** Extends a running attempt's lease. Gives false if the attempt has been settled or replaced, and then extends only what its body occupies among `claims`. */
export function renew(
  slot: string,
  attempt: string,
  claims: readonly Claim[],
  leaseMs: number,
): Operation<boolean> {
  return {
    keys: [callKey(slot), ...keysOf(claims)],
    repeatable: true,
    apply(txn) {
      const record = txn.get<CallRecord>(callKey(slot));
      if (record?.attempt !== attempt || record.state !== 'running') {
        for (const claim of claims) kindOf(claim).linger?.(txn, claim, attempt, txn.now + leaseMs);
        return false;
      }
      const lacking = txn.lacks(keysOf(record.claims));
      if (lacking) return lacking;
      const leaseEnd = Math.max(record.leaseEnd, txn.now + leaseMs);
      const renewed = record.claims.map(
        (claim) => kindOf(claim).renew?.(txn, claim, attempt, leaseEnd) ?? claim,
      );
      saveCall(txn, callKey(slot), { ...record, leaseEnd, claims: renewed });
      if (renewed.some((claim, index) => countsLonger(claim, record.claims[index]))) {
        const { tool, scope } = record.facts;
        const lease = leaseMs !== DEFAULT_LEASE_MS && { leaseMs };
        txn.events.push({ type: 'renew', at: txn.now, id: joinId(slot, attempt), tool, scope, ...lease });
      }
      return true;
    },
  };
}

/** Whether a renewal can change another call's decision. A hold in a period counts until its end in any case. */
function countsLonger(claim: Claim, before: Claim | undefined): boolean {
  return (
    claim.kind === 'concurrency' || (isLimitClaim(claim) && claim !== before && claim.until === undefined)
  );
}
