import { hashOf, type Fields, fieldsOf, sleep } from '@pawl/kit';
import { contentOf } from '../metering/content.ts';
import { listOf } from '../wire/json.ts';
import { cancelTask, getTask, listTasks } from '../wire/queries.ts';
import { errorCodeOf, readSighting, resultOf } from '../wire/reply.ts';
import type { Delegation, DelegationContext } from './delegation.ts';

const FIRST_POLL_MS = 50;
const MAX_POLL_MS = 2000;
const CANCEL_RETRY_MS = 1000;
const UNKNOWN_POLL_MS = 30_000;
/** How long a task may be out of sight before it is listed as unknown. */
const LOST_MS = 60_000;
/** How long past its timeout a task is still followed. */
const GIVE_UP_MS = 24 * 3_600_000;
const MAX_MISSES = 5;

/** `missing` is the agent's word that it has no such task. */
type Poll = 'seen' | 'missing' | 'unreachable';

/** What identifies a message in a task's history. */
export function fingerprintOf(message: Fields): string {
  const { text, files } = contentOf(message);
  return hashOf(JSON.stringify([message.messageId, files]) + text);
}

/** Polls a delegation's task until it is over or the gateway stops. It never rejects. */
export async function follow(delegation: Delegation, context: DelegationContext): Promise<void> {
  const { record } = delegation;
  const { stopped, limits } = context;
  let seenAt = Date.now();
  let misses = 0;
  for (let waitMs = FIRST_POLL_MS; !delegation.isOver; waitMs *= 1.5) {
    await sleep(Math.min(waitMs, record.unknown ? UNKNOWN_POLL_MS : MAX_POLL_MS), stopped);
    const poll = stopped.aborted || delegation.isOver ? undefined : await pollOnce(delegation, context);
    if (poll === undefined || stopped.aborted) return;
    if (poll === 'seen') [seenAt, misses] = [Date.now(), 0];
    if (poll === 'missing') misses++;

    const isLost = misses >= MAX_MISSES || Date.now() - seenAt > LOST_MS;
    // Without the caller's credentials an agent may deny a task that it has, until the caller brings them.
    const isGone =
      record.taskId === undefined ? isLost : misses >= MAX_MISSES && delegation.credentials !== undefined;
    if (isGone || Date.now() - record.startedAt > limits.taskTimeoutMs + GIVE_UP_MS)
      await delegation.abandon();
    else if (isLost || (record.taskId === undefined && poll === 'missing')) await delegation.markUnknown();
  }
}

/** Looks at a delegation's task once, and finishes the delegation if it has ended. It never rejects. */
export async function pollOnce(delegation: Delegation, context: DelegationContext): Promise<Poll> {
  const { record, upstream } = delegation;
  try {
    record.taskId ??= await locate(delegation, context);
    if (record.taskId === undefined) return 'missing';
    const { status, json } = await upstream.client.ask(
      record.route,
      getTask(record.route, record.taskId),
      delegation.credentials,
    );
    const sighting = readSighting(resultOf(record.route, json));
    if (sighting?.kind !== 'task' || sighting.taskId !== record.taskId) {
      const code = errorCodeOf(json);
      // An agent that has no such method has said nothing of the task, which may well be running.
      return code === -32001 || (status === 404 && code !== -32601) ? 'missing' : 'unreachable';
    }
    delegation.see(sighting, false);
    if (delegation.ended) await delegation.finish();
    else await Promise.all([delegation.hasNews && delegation.save(), delegation.output.keepUp()]);
    // A task that still shows its old question may never have got the answer.
    return record.answers === undefined ? 'seen' : 'unreachable';
  } catch {
    return 'unreachable';
  }
}

/** Asks the agent to cancel a delegation's task until it answers. It never rejects. */
export async function cancel(delegation: Delegation, context: DelegationContext): Promise<void> {
  const { record, upstream } = delegation;
  const ask = async (): Promise<boolean> => {
    const taskId = record.taskId ?? (await locate(delegation, context));
    if (taskId === undefined) return false;
    const { status, json } = await upstream.client.ask(
      record.route,
      cancelTask(record.route, taskId),
      delegation.credentials,
    );
    return status < 300 && errorCodeOf(json) === undefined;
  };
  for (let tries = 1; !delegation.isOver && !context.stopped.aborted; tries++) {
    if (await ask().catch(() => false)) return;
    if (tries === MAX_MISSES)
      context.onError(
        new Error(`Call ${record.id} is paused, but the agent ${record.agent} has not cancelled its task.`),
      );
    await sleep(tries < MAX_MISSES ? CANCEL_RETRY_MS : UNKNOWN_POLL_MS, context.stopped);
  }
}

/** Finds the task of a send whose reply was lost: the only one with its message that no other has claimed. */
async function locate(
  { record, upstream, credentials }: Delegation,
  { records }: DelegationContext,
): Promise<string | undefined> {
  // A2A 0.3 cannot list tasks, but its agent may also speak 1.0.
  const route = record.route.legacy ? { ...record.route, legacy: false, version: '1.0' } : record.route;
  const { json } = await upstream.client.ask(route, listTasks(route), credentials);
  const ids = listOf(resultOf(route, json).tasks)
    .map(fieldsOf)
    .filter(({ history }) => fingerprintOf(fieldsOf(listOf(history)[0])) === record.fingerprint)
    .map(({ id }) => String(id));
  const known = await records.tasks(record, ids);
  const [id, another] = ids.filter((_id, index) => known[index] === undefined);
  return another === undefined ? id : undefined;
}
