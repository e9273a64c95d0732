import { DAY_MS } from '../values/duration.ts';
import type { Rejection } from './approvals.ts';
import type { Basis, CallFacts, ErrorFacts } from './events.ts';
import { LISTS } from './keys.ts';
import type { Claim } from './rule.ts';
import type { Txn } from './txn.ts';

/** How long a call counts as running after its process was last heard of. The audit leaves out a lease of this length. */
export const DEFAULT_LEASE_MS = 30_000;

/** Forgetting a spent key would bring it back, while the provider may still remember it. */
const KEEP_SPENT_KEY_MS = 7 * DAY_MS;

/** The latest attempt at one action, as stored. */
export interface CallRecord {
  state: 'running' | 'suspended' | 'unknown' | 'done' | 'released';
  attempt: string;
  facts: CallFacts;
  startedAt: number;
  leaseEnd: number;
  /** How long the record is kept once it has settled. */
  keepMs: number;
  /** Whether a later call can be its duplicate. */
  keyed: boolean;
  claims: readonly Claim[];
  /** What is held or was charged, once that differs from the declared cost. */
  cost?: CallFacts['cost'] | undefined;
  /** Where that cost came from, if not from the declaration. */
  basis?: Basis | undefined;
  /** The encoded result. A finished call has none if its result could not be stored. */
  result?: string | undefined;
  /** The hash of who may be given that result. */
  reader?: string | undefined;
  /** It took over from an attempt that may have had its effect. */
  follows?: 'unknown' | 'suspended' | undefined;
  /** When the first of those attempts started. */
  firstAt?: number | undefined;
  /** How many provider keys the action has had before this one. */
  keyNumber?: number | undefined;
  /** The tool said that nothing happened. The provider may have saved its refusal under this key. */
  keyIsSpent?: true | undefined;
  /** See `marksOf`. */
  marks?: string | undefined;
  /** Until it is done: the rules that its result has to pass, if its tool has any. */
  filters?: readonly string[] | undefined;
  /** The hash of the token that may re-enter a suspended call. */
  resumeToken?: string | undefined;
  /** Stands for the request that began it, if that can be sent again. */
  requestHash?: string | undefined;
  /** That request came again and was given this hold, which its first sending can therefore no longer cancel. */
  givenAgain?: true | undefined;
  /** What to look for at the provider, in the tool's words. */
  reference?: string | undefined;
  /** When it was reported as unknown, and with what error. */
  unknownAt?: number | undefined;
  error?: ErrorFacts | undefined;
  /** The end of the lease whose lapse the audit has recorded. */
  lapseNoted?: number | undefined;
  /** When a worker last asked the provider about it. */
  askedAt?: number | undefined;
  /** The latest time that a person rejected the action. */
  rejection?: Rejection | undefined;
  /** Someone other than the worker settled it. */
  resolved?: true | undefined;
  /** It was done, and an operator has taken that back. */
  reopened?: true | undefined;
}

/** An attempt, with the record in its slot as it was last seen. */
export interface KnownCall {
  slot: string;
  attempt: string;
  record: CallRecord;
}

/** A lapsed lease means unknown, never free. */
export function stateOf({ state, leaseEnd }: CallRecord, now: number): CallRecord['state'] {
  return (state === 'running' || state === 'suspended') && leaseEnd <= now ? 'unknown' : state;
}

/** The key that a tool passes to its provider. */
export function idempotencyKeyOf(slot: string, { keyNumber }: CallRecord): string {
  return keyNumber === undefined ? `pawl_${slot}` : `pawl_${slot}_${keyNumber}`;
}

/** When an action was first sent under its key. Format 1 did not keep that past a take-over, so it counts as long ago. */
export function firstSentAt({ follows, firstAt = 0, startedAt }: CallRecord): number {
  return follows ? firstAt : startedAt;
}

/** Stores a record. One that is not settled never expires. */
export function saveCall(txn: Txn, key: string, record: CallRecord): void {
  const { state, keepMs, keyNumber, keyIsSpent } = record;
  if (state === 'released' && (keyIsSpent || keyNumber))
    txn.put(key, record, txn.keepFor(Math.max(keepMs, KEEP_SPENT_KEY_MS)));
  else if (state === 'done' || state === 'released') txn.put(key, record, txn.keepFor(keepMs));
  else txn.put(key, record, undefined, LISTS.openCalls);
}

/** Whether a loop rule compares the call's answer with others, and so needs its hash. */
export function isWatchedForLoops({ claims }: CallRecord): boolean {
  return claims.some(({ kind }) => kind === 'loop');
}
