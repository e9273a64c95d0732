import { AdminError } from '../engine/admin-error.ts';
import { type CallRecord, idempotencyKeyOf, stateOf } from '../engine/call-record.ts';
import type { CallFacts, ErrorFacts } from '../engine/events.ts';
import { callKey, joinId, LISTS, slotOf, slotOfId } from '../engine/keys.ts';
import { isFree, lapsedInSilence, unknownSince } from '../engine/operations/unknown.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { type ListPage, listPage, type ListQuery } from '../ledger/list-page.ts';
import type { Listing } from '../ledger/listing.ts';
import { textOfRow } from '../ledger/words.ts';

const STATES = ['running', 'suspended', 'unknown'] as const;

/** A worker treats these apart: a lapse that the audit lacks, a call with no key and no cost, and the rest. */
export const UNKNOWN_KINDS: string[] = ['lapsed', 'free', 'unknown'];

/** A call that has not settled. Its `cost` is what it holds. */
export interface OpenCall extends CallFacts {
  id: string;
  state: 'running' | 'suspended' | 'unknown';
  /** Unknown because its process went silent. */
  lapsed: boolean;
  /** What the tool threw. */
  error?: ErrorFacts | undefined;
  /** The key that the tool was given, to look for at the provider. */
  idempotencyKey: string;
  /** What the tool said to look for instead, such as a payment's nonce. */
  reference?: string | undefined;
  startedAt: number;
  leaseEnd: number;
}

/** Which open calls to list. */
export interface OpenCallQuery extends ListQuery {
  /** The default is all three. */
  state?: readonly OpenCall['state'][] | undefined;
}

/** The calls that hold something, oldest first. */
export const OPEN_CALLS: Listing<OpenCall> = {
  table: 'calls',
  lists: [LISTS.openCalls],
  fewRows: 200,
  read(txn, key) {
    const { value, list } = txn.entry(key) ?? {};
    if (list !== LISTS.openCalls) return undefined;
    const record = value as CallRecord;
    const { facts, cost = facts.cost, error, reference, startedAt, leaseEnd } = record;
    const state = stateOf(record, txn.now) as OpenCall['state'];
    const call: OpenCall = {
      id: joinId(slotOf(key), record.attempt),
      ...facts,
      cost,
      error,
      state,
      lapsed: state !== record.state,
      idempotencyKey: idempotencyKeyOf(slotOf(key), record),
      reference,
      startedAt,
      leaseEnd,
    };
    const unknown = lapsedInSilence(record, txn.now) ? 'lapsed' : isFree(record) ? 'free' : 'unknown';
    return {
      row: () => structuredClone(call),
      kind: state === 'unknown' ? unknown : state,
      rank: startedAt,
      // No event tells of a lease's renewal, and a call that has lapsed may only have been frozen.
      staleAt: state !== 'unknown' ? leaseEnd : call.lapsed ? txn.now + (txn.now - leaseEnd) : Infinity,
      since: unknownSince(record),
      tool: facts.tool,
      scope: facts.scope,
      text: () => textOfRow(call),
    };
  },
  noting(keys) {
    // Most calls begin and end between two looks, and need no reading.
    const begun = new Set<string>();
    return ({ type, id, replaces, outcome }) => {
      if (!id || (type !== 'allow' && type !== 'settle' && type !== 'resolve')) return;
      const key = callKey(slotOfId(id));
      if (type === 'allow' && !replaces && !keys.has(key)) begun.add(id);
      if ((outcome === 'done' || outcome === 'no_effect') && begun.delete(id)) keys.delete(key);
      else keys.add(key);
    };
  },
};

export async function openCallPage(
  ledger: Ledger,
  { state: wanted = STATES, ...query }: OpenCallQuery = {},
): Promise<ListPage<OpenCall>> {
  if (
    !Array.isArray(wanted) ||
    wanted.length === 0 ||
    wanted.some((state: OpenCall['state']) => !STATES.includes(state))
  )
    throw new AdminError('invalid_input', `state is a list of: ${STATES.join(', ')}.`);
  const kinds = wanted.flatMap((state: string) => (state === 'unknown' ? UNKNOWN_KINDS : state));
  return ledger.useOwn((db) => listPage(ledger, db, OPEN_CALLS, query, kinds));
}
