import { actionSlotOf } from '../engine/action-slot.ts';
import { AdminError } from '../engine/admin-error.ts';
import { type ApprovalRecord, isOpen, requestKey, statusOf } from '../engine/approvals.ts';
import { type CallChanges, changedAction, changesCall } from '../engine/changed-call.ts';
import type { CallFacts, Signed } from '../engine/events.ts';
import { LISTS, splitId } from '../engine/keys.ts';
import { approve, closeOverruled, noSuchRequest, reject } from '../engine/operations/answer.ts';
import { read } from '../engine/operations/read.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { type ListPage, listPage, type ListQuery } from '../ledger/list-page.ts';
import type { Listing } from '../ledger/listing.ts';
import { textOfRow } from '../ledger/words.ts';
import type { SqlDatabase } from '../stores/sql.ts';
import { decode } from '../values/codec.ts';
import { type AdminContext, collect, signature } from './context.ts';

/** A request for approval, as an approver sees it. */
export interface Approval
  extends CallFacts, Omit<ApprovalRecord, 'facts' | 'shown' | 'actionSlot' | 'warned' | 'untold'> {
  /** The exact arguments. They are dropped once the call is done, or the request is rejected or expires. */
  args: unknown;
}

/** Which requests to list. */
export interface ApprovalQuery extends ListQuery {
  /** The default is `pending`. `approved` lists the calls that are approved and have not run. */
  status?: 'pending' | 'approved' | undefined;
}

/** A person's approval. With `args` it is for a changed call, which has to restate whatever the host gave in code. */
export interface Approving extends Signed, CallChanges {}

function view(record: ApprovalRecord, now: number): Approval {
  const {
    facts,
    shown: kept,
    actionSlot: _slot,
    warned: _warned,
    untold: _untold,
    ...rest
  } = structuredClone(record);
  const status = statusOf(record, now);
  const shown = isOpen({ status }) ? kept : undefined;
  const recipients = shown?.recipients.length ? shown.recipients : facts.recipients;
  return { ...rest, ...facts, recipients, status, args: shown && decode(shown.args) };
}

/** The requests that are pending or approved, or have expired unannounced, oldest first. */
export const APPROVALS: Listing<Approval> = {
  table: 'approvals',
  lists: [LISTS.approvals, LISTS.approved],
  // A request that its call no longer needs is closed with no event that names it.
  fewRows: 200,
  read(txn, key) {
    const record = txn.get<ApprovalRecord>(key);
    if (record === undefined || !isOpen(record)) return undefined;
    const kind = statusOf(record, txn.now);
    const staleAt = kind === 'expired' ? (txn.entry(key)?.expiresAt ?? Infinity) : record.expiresAt;
    const row = (): Approval => view(record, txn.now);
    // A copy of the arguments must not outlive the request.
    const text = (isPrivate: boolean): string => (isPrivate ? textOfRow(row()) : '');
    return {
      row,
      kind,
      rank: record.createdAt,
      staleAt,
      tool: record.facts.tool,
      scope: record.facts.scope,
      text,
    };
  },
  noting:
    (keys) =>
    ({ type, approvalId, replaces }) => {
      if (approvalId) keys.add(requestKey(approvalId));
      if (type === 'approve' && replaces) keys.add(requestKey(replaces));
    },
};

export async function approvalPage(ledger: Ledger, query: ApprovalQuery = {}): Promise<ListPage<Approval>> {
  const { status = 'pending' } = query;
  if (!isOpen({ status }))
    throw new AdminError(
      'invalid_input',
      'status must be pending or approved. The audit has the requests that have ended.',
    );
  const read = (db: SqlDatabase): Promise<ListPage<Approval>> =>
    listPage(ledger, db, APPROVALS, query, [status]);
  return query.search ? read(ledger.temporary) : ledger.useOwn(read);
}

export async function findApproval(context: AdminContext, id: string): Promise<Approval | undefined> {
  const found = await findRecord(context, id);
  return found && view(found.record, found.now);
}

export async function approveRequest(
  context: AdminContext,
  id: string,
  approving: Approving,
): Promise<Approval> {
  const signed = signature(approving);
  if (splitId(id) === undefined) throw noSuchRequest();
  let changed;
  if (changesCall(approving)) {
    const found = await findRecord(context, id);
    if (found === undefined) throw noSuchRequest();
    changed = changedAction(context.rulebook, found.record, approving);
  }
  const operation = approve(id, signed, context.rulebook.retention, changed);
  const { record, now } = await context.shards.of(id).committer.submit(operation);
  return view(record, now);
}

export async function rejectRequest(context: AdminContext, id: string, rejecting: Signed): Promise<Approval> {
  const signed = signature(rejecting);
  if (splitId(id) === undefined) throw noSuchRequest();
  const { record, now } = await context.shards.of(id).committer.submit(reject(id, signed, context.rulebook));
  if (record.actionSlot) await closeOthers(context, record.actionSlot).catch(context.shards.onError);
  return view(record, now);
}

/** A rejection already holds for the action's other requests. This takes them off the lists. */
async function closeOthers(context: AdminContext, actionSlot: string): Promise<void> {
  const { committer } = context.shards.of(actionSlot);
  for (const list of APPROVALS.lists) {
    const ids = await collect(context, list, (_key, other: ApprovalRecord) =>
      actionSlotOf(other, context.rulebook) === actionSlot ? other.id : undefined,
    );
    await Promise.all(ids.map((id) => committer.submit(closeOverruled(id, actionSlot))));
  }
}

export async function findRecord(
  { shards }: AdminContext,
  id: string,
): Promise<{ record: ApprovalRecord; now: number } | undefined> {
  if (splitId(id) === undefined) return undefined;
  const { value: record, now } = await shards.of(id).committer.submit(read<ApprovalRecord>(requestKey(id)));
  return record?.id === id ? { record, now } : undefined;
}
