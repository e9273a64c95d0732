import { AdminError } from '../engine/admin-error.ts';
import type { Signed } from '../engine/events.ts';
import { type Header, HEADER_KEY } from '../engine/header.ts';
import { type Loss, LOSSES_LIST, type StoredLoss } from '../engine/losses.ts';
import { acceptLosses } from '../engine/operations/loss.ts';
import { read } from '../engine/operations/read.ts';
import { type AdminContext, collect, signature } from './context.ts';

/** How to accept a loss of data. */
export interface RecoverOptions extends Signed {
  /** The ids of the losses that the operator has seen. If another is pending, none is accepted. */
  seen?: readonly string[] | undefined;
}

export async function losses(context: AdminContext): Promise<Loss[]> {
  const headers = await Promise.all(
    context.shards.all.map(({ committer }) => committer.submit(read<Header>(HEADER_KEY))),
  );
  const pending = headers.flatMap(({ value }) => value?.stop?.losses ?? []);
  const found = await collect(context, LOSSES_LIST, (_key, loss: StoredLoss): Loss => ({
    ...structuredClone(loss),
    status: pending.includes(loss.id) ? 'pending' : 'accepted',
  }));
  // Each shard that a loss has stopped has its record.
  return [...new Map(found.map((loss) => [loss.id, loss])).values()].sort((a, b) => a.at - b.at);
}

export async function pendingLosses(context: AdminContext): Promise<Loss[]> {
  return (await losses(context)).filter(({ status }) => status === 'pending');
}

export async function recover(context: AdminContext, options: RecoverOptions): Promise<Loss[]> {
  const given = signature(options);
  const { seen } = options;
  if (seen !== undefined && !Array.isArray(seen))
    throw new AdminError('invalid_input', 'seen is a list of ids.');
  const pending = await pendingLosses(context);
  // The first shard goes last, so that the audit says so only once all have been accepted.
  for (const { index, committer } of context.shards.all.toReversed())
    await committer.submit(acceptLosses(given, seen, index === 0));
  return pending.map((loss) => ({ ...loss, status: 'accepted' }));
}
