import type { Outcome, ToolContext } from '@pawl/core';
import {
  describeCall,
  isAsyncIterable,
  RefusedError,
  runStream,
  runTool,
  safeToShow,
} from '@pawl/core/adapter';
import {
  callIn,
  firstOpenCall,
  isMastraTool,
  isValidationError,
  noteHalt,
  startMastraTool,
  watchSuspension,
} from './mastra.ts';
import type { AnyTool, AnyToolOptions, CallContext } from './options.ts';

/** Ends a body that has suspended its run, so that its hold is kept for the resume. */
class Suspension extends Error {}

/**
 * The guarded form of a tool's `execute`. The SDK looks at what it returns at once to tell whether a tool
 * streams, and the guard has to wait for its store, so the form is chosen beforehand.
 */
export function guardedExecute(tool: AnyTool, options: AnyToolOptions): AnyTool['execute'] {
  const { guard, name, waitForApprovalMs } = options;
  const { execute } = tool;
  const start = (input: unknown, context: CallContext, running: ToolContext): unknown =>
    isMastraTool(tool)
      ? startMastraTool(tool, input, context ?? {}, running.signal)
      : execute.call(tool, input, withSignal(context, running));

  if (options.streaming ?? Object.prototype.toString.call(execute) === '[object AsyncGeneratorFunction]') {
    return async function* (input, context) {
      const call = await describeCall(options, name, input, context, turnOf(context));
      let outcome: Outcome<unknown>;
      try {
        outcome = yield* runStream(guard, call, (running) => updatesOf(start(input, context, running)), {
          signal: context?.abortSignal,
          waitForApprovalMs,
          result: 'last',
        });
      } catch (error) {
        throw safeToShow(error);
      }
      if (outcome.status !== 'executed') yield valueOf(outcome, context);
    };
  }

  return async (input, context) => {
    const call = await describeCall(options, name, input, context, turnOf(context));
    const hasSuspended = watchSuspension(context);
    const body = async (running: ToolContext): Promise<unknown> => {
      const result = await resultOf(start(input, context, running));
      if (hasSuspended?.()) throw new Suspension();
      return result;
    };
    let outcome: Outcome<unknown>;
    try {
      outcome = await runTool(guard, call, body, {
        signal: context?.abortSignal,
        waitForApprovalMs,
        isFailure,
        pause: hasSuspended && { token: callIn(context)?.toolCallId ?? '', isPause: hasSuspended },
      });
    } catch (error) {
      if (error instanceof Suspension) return undefined;
      throw hasSuspended?.() ? error : safeToShow(error);
    }
    return valueOf(outcome, context);
  };
}

/** The guard makes its signal on first use. */
function withSignal(context: CallContext, running: ToolContext): CallContext {
  return {
    ...context,
    get abortSignal() {
      return running.signal;
    },
  };
}

/** The SDK makes one list of messages for each step, and may start that step's calls as they stream in. */
function turnOf(context: CallContext | undefined): object | undefined {
  const call = callIn(context);
  if (call?.getMessages) return firstOpenCall(call);
  return call?.messages?.length ? call.messages : undefined;
}

// A refusal is thrown: one that was returned would go through `toModelOutput`, and later fail `outputSchema`.
function valueOf(outcome: Outcome<unknown>, context: CallContext | undefined): unknown {
  if ('value' in outcome) return outcome.value;
  const error = new RefusedError(outcome);
  noteHalt(callIn(context)?.toolCallId, error);
  throw error;
}

/** MCP's and Mastra's tools report a failure in their result. */
function isFailure(result: unknown): boolean {
  if (typeof result !== 'object' || result === null) return false;
  return ('isError' in result && result.isError === true) || isValidationError(result);
}

function resultOf(returned: unknown): unknown {
  return isAsyncIterable(returned) ? lastOf(returned) : returned;
}

async function lastOf(updates: AsyncIterable<unknown>): Promise<unknown> {
  let last: unknown;
  for await (const update of updates) last = update;
  return last;
}

async function* updatesOf(returned: unknown): AsyncIterable<unknown> {
  if (isAsyncIterable(returned)) yield* returned;
  else yield returned;
}
