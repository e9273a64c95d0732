import type { Call } from '@pawl/core';
import { fieldsOf, sleep } from '@pawl/kit';
import { closeSignal } from '@pawl/kit/http';
import { contentOf } from '../metering/content.ts';
import type { Count } from '../metering/seen-content.ts';
import { TOOL } from '../policy.ts';
import { fingerprintOf } from '../delegations/follower.ts';
import { type DelegationRecord, keptScope, type TaskRecord } from '../delegations/records.ts';
import { type Receipt, UNSEEN } from '../delegations/delegation.ts';
import { Fault, writeRefusal } from '../wire/errors.ts';
import type { Operation, Outgoing } from '../wire/operation.ts';
import { checkPush } from '../wire/push.ts';
import { readSend, type Send } from '../wire/send.ts';
import { admit } from './admit.ts';
import { type Exchange, requireOwner } from './exchange.ts';
import { forward } from './forward.ts';
import { messageKey } from './message-key.ts';
import { replay } from './replay.ts';

const MAX_REPEAT_POLL_MS = 500;

/** Serves a send or a stream: the only way in which work reaches an upstream. */
export async function serveSend(exchange: Exchange, operation: Operation): Promise<void> {
  const { runtime, upstream, route, caller, scope, response } = exchange;
  const signal = closeSignal(response.req.socket);
  const send = readSend(operation);
  if (send.pushConfigs.length > 0) checkPush(upstream.options.pushOrigins ?? [], send.pushConfigs);
  await requireOwner(exchange, [send.taskId ?? [], send.referenceTaskIds].flat());
  if (caller && send.contextId && !(await runtime.records.claimContext(exchange, send.contextId)))
    throw new Fault('INVALID_PARAMS', 'This contextId is not available. Use another, or leave it out.');

  const input = await countInput(exchange, send);
  const hold = upstream.tariff.hold(input);
  const args = { message: send.message, metadata: send.metadata ?? {} };
  // An A2A server runs a repeated message again, whatever the policy says of the tool.
  const call: Call = { tool: TOOL, args, scope, cost: hold, retrySafe: false };
  call.key = await messageKey(exchange, send.messageId, call);

  for (;;) {
    const { answer, joined } = await admit(exchange, send, call, signal);
    if (answer.status === 'held')
      return run(exchange, send, operation.outgoing, { id: answer.id, input, hold, joined });

    const refusal = answer.status === 'replayed' ? undefined : answer.decision;
    let first = answer.status === 'replayed' ? (answer.value as Receipt | undefined) : undefined;
    if (refusal?.code === 'in_flight') {
      const found = await awaitFirst(exchange, send, call, refusal.callId ?? '', signal);
      if (found === 'ended') continue;
      first = found;
    }
    if (refusal && !first) return writeRefusal(response, route, refusal, runtime.refusalCode);
    return replay(exchange, first);
  }
}

/** A repeat of a message that is still running gets its task, or waits for the end as the first caller does. */
async function awaitFirst(
  { runtime, kind }: Exchange,
  send: Send,
  call: Call,
  callId: string,
  signal: AbortSignal,
): Promise<Receipt | 'ended' | undefined> {
  const deadline = performance.now() + runtime.limits.upstreamTimeoutMs;
  for (
    let waitMs = 10;
    !signal.aborted && !runtime.closing.aborted && performance.now() < deadline;
    waitMs *= 2
  ) {
    const record = await runtime.records.delegation(callId);
    if (record?.taskId && (!send.waits || (record.replied && kind === 'send')))
      return { taskId: record.taskId };
    await sleep(Math.min(waitMs, MAX_REPEAT_POLL_MS));
    const forecast = await runtime.guard.check(call);
    if (forecast.status !== 'denied' || forecast.decision.code !== 'in_flight') return 'ended';
  }
  return undefined;
}

async function countInput({ upstream }: Exchange, { message }: Send): Promise<Count> {
  const seen = upstream.tariff.seenContent();
  seen.see('', contentOf(message), true);
  return (await seen.count())();
}

async function run(
  exchange: Exchange,
  send: Send,
  outgoing: Outgoing,
  admitted: Pick<DelegationRecord, 'id' | 'input' | 'hold' | 'joined'>,
): Promise<void> {
  const { runtime, upstream, route, caller, credentials } = exchange;
  const { taskId, contextId, message, metadata, waits } = send;
  let task: TaskRecord | undefined;
  try {
    if (taskId !== undefined) [task] = await runtime.records.tasks(exchange, [taskId]);
  } catch (error) {
    runtime.guard.settle(admitted.id, { happened: false }).catch(runtime.onError);
    throw error;
  }
  // An agent that takes a message for a finished task has started another under the same id.
  const opens = taskId === undefined || task?.finished === true;
  if (opens) task = undefined;
  const record: DelegationRecord = {
    ...admitted,
    agent: upstream.name,
    route: { ...route, id: undefined },
    caller,
    scope: keptScope(exchange),
    startedAt: Date.now(),
    fingerprint: fingerprintOf(message),
    distrust: [metadata, message.metadata].some((fields) => 'cost' in fieldsOf(fields)),
    opens,
    taskId,
    contextId,
    reportedBefore: task?.reported ?? '0',
    answers: !opens && !task ? UNSEEN : task?.waitsAt,
  };
  const sent = upstream.client.send(outgoing, credentials);
  // With no `await`, the message is not kept for as long as its task takes.
  return runtime.delegations.run(upstream, record, task, (delegation) =>
    forward(exchange, { taskId, waits }, sent, delegation),
  );
}
