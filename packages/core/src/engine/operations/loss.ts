import { formatAmount, units } from '../../values/amount.ts';
import { DAY_MS } from '../../values/duration.ts';
import { count } from '../../values/words.ts';
import { AdminError } from '../admin-error.ts';
import type { AuditEvent, Signed } from '../events.ts';
import { type Header, HEADER_KEY, type Stop } from '../header.ts';
import {
  type Found,
  isMissing,
  LOSSES_LIST,
  lossKey,
  type Marked,
  type Reached,
  shortfall,
  type StoredLoss,
} from '../losses.ts';
import type { Operation, Txn } from '../txn.ts';

const KEEP_MS = 90 * DAY_MS;

const CAUSES = {
  behind: 'The store has lost data: it is behind where it was, as after a failover or a restore.',
  replaced: 'The store has lost the data that was in use: it was wiped, or its address leads to another.',
};

/** What a process that has found the store short can tell it. */
export interface Testimony {
  /** The same until the loss is accepted. */
  id: string;
  reached: Reached;
  recent: readonly Marked[];
  /** Whether the process accepts a loss by itself. */
  relaxed: boolean;
}

/** A recorded loss. With no `stop`, it is accepted. */
export interface Recorded {
  loss: StoredLoss;
  isNew: boolean;
  stop: Stop | undefined;
}

/** Records a loss once, and stops all calls unless it is accepted. It gives nothing if the store is whole after all. */
export function recordLoss({ id, reached, recent, relaxed }: Testimony): Operation<Recorded | undefined> {
  const marks = [...reached.marks, ...recent.map(({ mark }) => mark)];
  return {
    keys: [HEADER_KEY, lossKey(id), ...new Set(marks.map(({ key }) => key))],
    repeatable: true,
    apply(txn) {
      const header = txn.get<Header>(HEADER_KEY);
      const found: Found | undefined = header && { header, now: txn.now, valueOf: (key) => txn.get(key) };
      const kind = found && shortfall(reached, found);
      if (!header || !found || !kind) return undefined;

      const earlier = txn.get<StoredLoss>(lossKey(id));
      // One acceptance covers every process, also those that were idle and notice only afterwards.
      const { acceptedAt = 0 } = header;
      const isAccepted =
        relaxed || (header.acceptedAt !== reached.header.acceptedAt && acceptedAt >= (earlier ?? reached).at);
      const lost = recent.filter(({ mark }) => kind === 'replaced' || isMissing(mark, found));
      const loss = earlier ?? audit(txn, id, kind, lost);
      const message = `${loss.message} No call is admitted until an operator runs pawl recover.`;
      // Every process drops the entries that it remembers when the header is written.
      if (isAccepted) txn.put(HEADER_KEY, header);
      const stop = isAccepted ? undefined : stopCalls(txn, { losses: [id], message });
      keep(txn, loss);
      return { loss, isNew: earlier === undefined, stop };
    },
  };
}

function audit(txn: Txn, id: string, kind: StoredLoss['kind'], lost: readonly Marked[]): StoredLoss {
  const events = lost.map(({ event }) => event);
  const calls = events.filter(({ type }) => type === 'allow');
  const changes = events.length - calls.length;
  const cost: Record<string, string> = {};
  for (const [meter, amount] of calls.flatMap((call) => Object.entries(call.cost ?? {})))
    cost[meter] = formatAmount(units(cost[meter] ?? 0) + units(amount));
  // A model may read this, so it has no amounts and no names.
  const message =
    events.length === 0
      ? CAUSES[kind]
      : `${CAUSES[kind]} At least ${count(calls.length, 'call')} and ${count(changes, 'other change')} are forgotten.`;
  txn.events.push(
    { type: 'loss', at: txn.now, cost, reason: message },
    ...events.map((event) => asLost(txn, event)),
  );
  return { id, at: txn.now, kind, calls: calls.length, cost, changes, message };
}

function asLost({ now }: Txn, event: AuditEvent): AuditEvent {
  const { type, at, id, tool, scope, cost, rule, approvalId, credit, amount, expiresAt, by } = event;
  return {
    type: 'lost',
    at: now,
    was: type,
    startedAt: at,
    id,
    tool,
    scope,
    cost,
    rule,
    approvalId,
    credit,
    amount,
    expiresAt,
    by,
  };
}

/** Stops a shard for a loss. It gets the record too, as the shard that had the loss drops its own if the data comes back. */
export function spreadLoss(loss: StoredLoss, stop: Stop): Operation<Stop> {
  return {
    keys: [HEADER_KEY, lossKey(loss.id)],
    repeatable: true,
    apply(txn) {
      if (txn.get(lossKey(loss.id)) === undefined) keep(txn, loss);
      return stopCalls(txn, stop);
    },
  };
}

function keep(txn: Txn, loss: StoredLoss): void {
  txn.put(lossKey(loss.id), loss, txn.keepFor(KEEP_MS), LOSSES_LIST);
}

/** Stops all admissions, and gives the stop that is in force, which keeps the losses and the message of an earlier one. */
function stopCalls(txn: Txn, stop: Stop): Stop {
  const header = txn.get<Header>(HEADER_KEY);
  const earlier = header?.stop?.losses ?? [];
  const inForce = { ...(header?.stop ?? stop), losses: [...new Set([...earlier, ...stop.losses])] };
  if (header && inForce.losses.length > earlier.length) txn.put(HEADER_KEY, { ...header, stop: inForce });
  return inForce;
}

/** Accepts the store as it stands, whether or not a process has noticed a loss yet. With `seen`, no other loss may be pending. */
export function acceptLosses(
  signed: Signed,
  seen: readonly string[] | undefined,
  audited: boolean,
): Operation<void> {
  return {
    keys: [HEADER_KEY],
    apply(txn) {
      const header = txn.get<Header>(HEADER_KEY);
      if (seen && header?.stop?.losses.some((id) => !seen.includes(id)))
        throw new AdminError('conflict', 'More has been lost than you were shown. Look again.');
      if (header) txn.put(HEADER_KEY, { ...header, stop: undefined, acceptedAt: txn.now });
      if (audited) txn.events.push({ type: 'recover', at: txn.now, ...signed });
    },
  };
}
