import { findCall } from '../commit/findings.ts';
import { shownEvent } from '../engine/audit-hashes.ts';
import { type CallRecord, idempotencyKeyOf, stateOf } from '../engine/call-record.ts';
import type { Amounts, AuditEvent, Basis, Scope } from '../engine/events.ts';
import { joinId, slotOfId, splitId } from '../engine/keys.ts';
import { type FinishedCall, recall } from '../engine/recalled-call.ts';
import type { Rulebook } from '../engine/rulebook.ts';
import { decode } from '../values/codec.ts';
import type { Ledger } from './ledger.ts';
import { isCharge } from './rows.ts';
import { findAll } from './search.ts';
import { sieveFor } from './sieve.ts';

/** All that is known of one action. */
export interface Story {
  /** The latest attempt's. An action that has never run has none. */
  id?: string | undefined;
  tool?: string | undefined;
  scope?: Scope | undefined;
  /** `released` says that it did not happen, and may run again. */
  state: CallRecord['state'] | 'not_run';
  /** What the latest attempt holds or was charged, after any corrections. */
  cost: Amounts;
  basis?: Basis | undefined;
  /** The key that its provider was given, and the result that a repeat gets, while the store keeps them. */
  idempotencyKey?: string | undefined;
  result?: unknown;
  /** Every attempt, refusal, approval, replay, charge and correction that the audit has, oldest first. */
  events: AuditEvent[];
}

/** The story of an action by its slot, or by the id of one of its attempts or requests for approval. */
export async function story(
  ledger: Ledger,
  named: { slot: string } | { id: string },
): Promise<Story | undefined> {
  const given = 'id' in named ? named.id : undefined;
  const start = 'id' in named ? splitId(named.id)?.slot : named.slot;
  if (start === undefined) return undefined;
  const events = await eventsAbout(ledger, start, given);
  const slot = events.map(({ id, action }) => action ?? splitId(id)?.slot).find(Boolean) ?? start;
  const { record, now = 0 } = (await findCall(ledger.shards, joinId(slot, 'any'))) ?? {};
  const ids = [
    record?.attempt && joinId(slot, record.attempt),
    ...events.flatMap(({ id, approvalId }) => [id, approvalId]),
  ];
  if (given === undefined ? !record && events.length === 0 : !ids.includes(given)) return undefined;

  const { tool, scope } = record?.facts ?? events[0] ?? {};
  const told = { tool, scope: { ...scope }, events: events.map(shownEvent) };
  // A rejection leaves a record of an action that no attempt has had.
  const isAttempt = record && (record.state !== 'released' || events.some(({ id }) => id === ids[0]));
  if (record && isAttempt) {
    const { state, cost = record.facts.cost, basis, result } = structuredClone(record);
    const stored = {
      idempotencyKey: idempotencyKeyOf(slot, record),
      ...(result && { result: decode(result) }),
    };
    return {
      id: ids[0],
      ...told,
      state: stateOf(record, now),
      cost: state === 'released' ? {} : cost,
      basis,
      ...stored,
    };
  }
  const last = events.findLast(
    (event) => event.type === 'allow' || (event.counters && event.outcome !== 'stale'),
  );
  if (last === undefined) return { ...told, state: 'not_run', cost: {} };
  return { id: last.id, ...told, state: stateAfter(last), cost: last.cost ?? {}, basis: last.basis };
}

function stateAfter({ type, outcome }: AuditEvent): Story['state'] {
  if (type === 'reopen' || outcome === 'no_effect') return 'released';
  if (type === 'allow' || outcome === 'unknown') return 'unknown';
  return outcome === 'suspended' ? outcome : 'done';
}

/** A finished call as the audit tells it, for when its record has expired. */
export async function recallCall(
  ledger: Ledger,
  rulebook: Rulebook,
  id: string,
): Promise<FinishedCall | undefined> {
  if (splitId(id) === undefined) return undefined;
  const shard = ledger.shards.of(id);
  const charged = (await findAll(ledger, shard, sieveFor({ id }))).filter(isCharge);
  return recall(rulebook, charged, ledger.shards.secret);
}

/** An action's events name its requests for approval, and theirs name it, so this follows both until nothing is new. */
async function eventsAbout(ledger: Ledger, slot: string, id: string | undefined): Promise<AuditEvent[]> {
  const names = new Set([slot, id ?? slot]);
  const namesOf = ({ type, id, action, approvalId, replaces }: AuditEvent): string[] =>
    [id && slotOfId(id), action, approvalId, type === 'approve' ? replaces : undefined].filter(
      (one) => one !== undefined,
    );
  const matches = (event: AuditEvent): boolean => namesOf(event).some((name) => names.has(name));
  for (;;) {
    const known = [...names];
    const events = await findAll(ledger, ledger.shards.of(slot), {
      ...sieveFor({}),
      needs: [known],
      matches,
    });
    for (const name of events.flatMap(namesOf)) names.add(name);
    if (names.size === known.length) return events;
  }
}
