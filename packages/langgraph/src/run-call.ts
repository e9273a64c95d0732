import { AsyncLocalStorage } from 'node:async_hooks';
import { hash } from 'node:crypto';
import { AIMessage, ToolMessage } from '@langchain/core/messages';
import { AsyncLocalStorageProviderSingleton } from '@langchain/core/singletons';
import { isCommand, isGraphBubbleUp, isGraphInterrupt, ParentCommand } from '@langchain/langgraph';
import type { Call, Refused, ToolContext } from '@pawl/core';
import { announcePause, pausesOnChallenge, type ResultParts, runTool } from '@pawl/core/adapter';
import { approvalInterrupt, approvalRequest } from './approvals.ts';
import type { CallContext, PausingOptions } from './options.ts';
import { Halt } from './refusals.ts';
import { type Origin, pack, unpack } from './result-codec.ts';
import { resultParts } from './result-parts.ts';
import { TaskPauses } from './task-pauses.ts';

const sideEffects = new AsyncLocalStorage<true>();

/** Whether this code runs within a guarded call that is no read, which a pause would start again from the top. */
export function isInSideEffect(): boolean {
  return sideEffects.getStore() === true;
}

/**
 * Runs the body of a tool or a node under the guard, and gives its result or the refusal. Inside a graph, a
 * challenge is thrown as an interrupt if there is a checkpointer, and a halt as a drain.
 */
export async function runCall(
  options: Omit<PausingOptions, 'scope'>,
  call: Call,
  config: CallContext,
  body: (config: CallContext, context: ToolContext) => unknown,
  parts: ResultParts = resultParts,
): Promise<{ value: unknown } | Refused> {
  const { guard, waitForApprovalMs } = options;
  const pauses = TaskPauses.of(config);
  const origin: Origin = { toolCallId: config.toolCall?.id, namespace: config.configurable?.checkpoint_ns };
  let returned: { result: unknown; packed: unknown } | undefined;

  const outcome = await inLane(call.tool, config, (laneConfig) =>
    runTool(
      guard,
      call,
      async (context) => {
        const own = { ...laneConfig, signal: context.signal };
        const start = (): unknown => withConfig(own, () => body(own, context));
        let result: unknown;
        try {
          result = await (guard.isRead(call.tool) ? start() : sideEffects.run(true, start));
        } catch (error) {
          // A subgraph that hands off to its parent has finished.
          if (!(error instanceof ParentCommand)) throw error;
          result = error;
        }
        returned = { result, packed: pack(result, origin) };
        return returned.packed;
      },
      {
        signal: config.signal,
        waitForApprovalMs,
        resultParts: parts,
        pause: pauses && { token: pauseToken(config), isPause: isBubbleUp },
        isFailure: () => reportsFailure(returned?.result, origin),
      },
    ),
  );

  if ('value' in outcome) {
    const value =
      returned && returned.packed === outcome.value ? returned.result : unpack(outcome.value, origin);
    if (value instanceof ParentCommand) throw value;
    return { value };
  }
  if (outcome.decision.halt && origin.namespace !== undefined) throw new Halt(outcome);
  if (outcome.status === 'challenged' && pauses && pausesOnChallenge(options)) {
    announcePause(options, outcome.decision, config);
    throw pauses.forApproval(approvalInterrupt(approvalRequest(call, outcome.decision, origin.toolCallId)));
  }
  return outcome;
}

/** Runs a call so that the answers to its own interrupts reach no other call, and no other's reach it. */
export async function inLane<T>(
  name: string,
  config: CallContext,
  run: (config: CallContext) => Promise<T>,
): Promise<T> {
  const lane = TaskPauses.of(config)?.lane(callName(name, config), config);
  if (lane === undefined) return run(config);
  try {
    return await run({ ...config, configurable: lane.configurable });
  } catch (error) {
    throw isBubbleUp(error) && isGraphInterrupt(error) ? lane.paused(error) : error;
  }
}

/** Names a call in the same way on every pass through its task. */
export function callName(name: string, { toolCall }: CallContext): string {
  return hash('sha256', JSON.stringify([name, toolCall?.id, toolCall?.args]), 'base64');
}

/** Makes `config` the one that `interrupt()`, `getConfig()` and nested runnables see. */
export function withConfig<T>(config: CallContext, body: () => T): T {
  return AsyncLocalStorageProviderSingleton.runWithConfig(config, body);
}

/** The config of the run that this code is part of. It is empty outside one. */
export function currentConfig(): CallContext {
  return (AsyncLocalStorageProviderSingleton.getRunnableConfig() ?? {}) as CallContext;
}

/** Whether an error is LangGraph's control flow. */
export function isBubbleUp(error: unknown): boolean {
  return error !== null && isGraphBubbleUp(error);
}

/** The messages of a graph's state, in either shape that a tool node takes. */
export function messagesOf(state: unknown): unknown[] {
  const messages: unknown = Array.isArray(state) ? state : (state as { messages?: unknown } | null)?.messages;
  return Array.isArray(messages) ? messages : [];
}

/** The model's latest message, for a tool call. */
export function turnOf({ state, toolCall }: CallContext): AIMessage | undefined {
  return toolCall && messagesOf(state).findLast((message) => AIMessage.isInstance(message));
}

/** Names a call across a resume. The task's id would not do, since `updateState` changes it. */
function pauseToken(config: CallContext): string {
  return JSON.stringify([config.configurable?.thread_id, turnOf(config)?.id, config.toolCall?.id]);
}

/** Whether a result is an error message, or a command that answers the call with one. */
function reportsFailure(result: unknown, { toolCallId }: Origin): boolean {
  const content: unknown = Array.isArray(result) ? result[0] : result;
  if (!isCommand(content)) return isErrorMessage(content);
  return Object.values(content.update ?? {})
    .flat(2)
    .some((message) => isErrorMessage(message) && message.tool_call_id === toolCallId);
}

function isErrorMessage(value: unknown): value is ToolMessage {
  return ToolMessage.isInstance(value) && value.status === 'error';
}
