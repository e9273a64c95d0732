import type { Call, Guard } from '@pawl/core';
import type { Send } from '../wire/send.ts';
import type { Exchange } from './exchange.ts';

type Answer = Awaited<ReturnType<Guard['begin']>>;

/** Asks for a send's hold. One message may join a task's open delegation, since the task may be waiting for exactly that. */
export async function admit(
  exchange: Exchange,
  { taskId }: Send,
  call: Call,
  signal: AbortSignal,
): Promise<{ answer: Answer; joined: boolean }> {
  const { guard, records } = exchange.runtime;
  const isParallel = exchange.upstream.options.holdPerTask !== undefined;
  const joined =
    !isParallel &&
    taskId !== undefined &&
    (await guard.check(call)).status === 'allowed' &&
    (await records.setJoinable(exchange, taskId, false));
  const answer =
    isParallel || joined ? guard.begin(call, { signal }) : inLine(exchange, call, taskId, signal);
  return { answer: await answer, joined };
}

/** Waits until no other task runs on the call's budgets. Only a new task is judged by what others have cost. */
async function inLine(
  { runtime: { guard, waiting, limits, closing }, agent }: Exchange,
  call: Call,
  taskId: string | undefined,
  signal: AbortSignal,
): Promise<Answer> {
  const line = JSON.stringify(call.scope);
  const ahead = waiting.get(line) ?? 0;
  const isFull = ahead >= limits.maxQueue;
  const openEnded = {
    waitMs: isFull ? 0 : limits.queueTimeoutMs,
    kind: taskId === undefined ? agent : undefined,
  };
  const deadline = performance.now() + openEnded.waitMs;
  waiting.set(line, ahead + 1);
  const answer = await guard.begin({ ...call, openEnded }, { signal: AbortSignal.any([signal, closing]) });
  const left = (waiting.get(line) ?? 1) - 1;
  if (left > 0) waiting.set(line, left);
  else waiting.delete(line);

  if (answer.status !== 'denied') return answer;
  const { decision } = answer;
  if (decision.code === 'aborted' && closing.aborted)
    return { status: 'denied', decision: { code: 'guard_closed', message: 'The gateway is shutting down.' } };
  if (decision.code === 'concurrency_exceeded' && performance.now() >= deadline)
    decision.message += isFull ? ' Too many are waiting.' : ' This one waited too long.';
  return answer;
}
