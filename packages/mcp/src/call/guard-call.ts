import { type Call, NoEffectError, type Outcome, type ToolContext } from '@pawl/core';
import { type AdapterOptions, describeCall, runTool } from '@pawl/core/adapter';
import { type Fields, fieldsOf, isFields } from '@pawl/kit';
import { nest, type Round } from './request-state.ts';
import { refusalResult, replayed, textBlock } from './results.ts';
import { mend, screenJsonText } from './screen.ts';

/** Errors that ask the client to do something and call again: visit a URL, or declare a capability. */
const RETRY_CODES: ReadonlySet<unknown> = new Set([-32042, -32021]);
const MISFIT =
  "The tool ran. Its result, after any redaction, does not fit the tool's output schema, so it follows as text. Do not repeat the call.";

/** The options of the wrapper and of both proxies. */
export interface McpOptions<Context> extends AdapterOptions<Context> {
  /** Goes before each tool's name in the policy, such as `files.`, to keep servers on one store apart. */
  prefix?: string | undefined;
}

/** One `tools/call`, however it arrived. */
export interface ToolCall<Context> {
  name: string;
  args: unknown;
  context: Context;
  round: Round;
  signal: AbortSignal;
  refuse?: Call['refuse'];
  /** The client's credentials. Unless the scope names a user, a result is replayed only to those that fetched it. */
  reader: string | undefined;
  /** Runs the tool, and gives its result. */
  run(context: ToolContext): Promise<unknown>;
  /** Whether a result fits the tool's output schema. */
  fits(result: Fields): boolean | Promise<boolean>;
}

/** Not an ending: the server wants input, and will be called again. */
class InputRequired extends Error {
  readonly result: Fields & { requestState: string };

  constructor(result: Fields, token: string) {
    super('The tool asked for input.');
    this.result = { ...result, requestState: nest(token, result.requestState) };
  }
}

/** The server has not run the call yet, and its client is to make it again. The server's own error is the cause. */
export class RetryError extends NoEffectError {
  readonly code: unknown;
  readonly data: unknown;

  constructor(cause: unknown) {
    const { code, message, data } = fieldsOf(cause);
    super(String(message), { cause, outage: false });
    this.code = code;
    this.data = data;
  }
}

const isPause = (error: unknown): boolean => error instanceof InputRequired;
const nextStep = (error: unknown): string => (error as InputRequired).result.requestState;

/** Decides a call, runs it, and gives the result for the client. It rethrows what `run` throws, or a `RetryError`. */
export async function guardCall<Context>(
  options: McpOptions<Context>,
  toolCall: ToolCall<Context>,
): Promise<Fields> {
  const { guard, prefix = '', waitForApprovalMs } = options;
  const { name, args, context, signal, refuse, reader } = toolCall;
  const { token, step } = toolCall.round;
  const call = await describeCall(options, prefix + name, args ?? {}, context);
  let given: Fields | undefined;
  const body = async (running: ToolContext): Promise<Fields> => {
    try {
      return (given = screenJsonText(running.filter, completed(await toolCall.run(running), token)));
    } catch (error) {
      throw RETRY_CODES.has(fieldsOf(error).code) ? new RetryError(error) : error;
    }
  };

  let outcome: Outcome<Fields>;
  try {
    outcome = await runTool(guard, { refuse, reader: call.scope?.user ? undefined : reader, ...call }, body, {
      signal,
      waitForApprovalMs,
      pause: { token, step, isPause, nextStep },
      isFailure: ({ isError }) => Boolean(isError),
    });
  } catch (error) {
    if (error instanceof InputRequired) return error.result;
    throw error;
  }
  if ('decision' in outcome) return refusalResult(outcome);
  if (outcome.value === given) return given;
  const result = await asResult(outcome.value, Boolean(given?.isError), toolCall);
  return outcome.status === 'replayed' ? replayed(result) : result;
}

/** A value that a rule has changed or the store has kept. An operator who resolves a call may give any value. */
async function asResult(
  value: unknown,
  isError: boolean,
  toolCall: Pick<ToolCall<unknown>, 'fits'>,
): Promise<Fields> {
  const isResult = isFields(value) && ('content' in value || 'structuredContent' in value);
  const result = isResult ? mend(value) : { content: [textBlock(value)] };
  if (result.isError !== undefined) Object.assign(result, { isError });
  if (!result.isError && (await toolCall.fits(result))) return result;
  const { structuredContent, content = [textBlock(structuredContent)], ...rest } = result;
  if (result.isError) return { ...rest, content };
  return { ...rest, content: [textBlock(MISFIT), ...(content as unknown[])], isError: true };
}

/** Only a finished result is settled and stored, and in a form that clients of either protocol can be given. */
function completed(result: unknown, token: string): Fields {
  if (!isFields(result)) throw new Error('The tool gave no result. Whether it had its effect is unknown.');
  const { resultType = 'complete', ...rest } = result;
  if (resultType === 'input_required') throw new InputRequired(result, token);
  if (resultType !== 'complete' || (isFields(rest.task) && 'taskId' in rest.task))
    throw new Error(
      'The tool started a task, which Pawl cannot follow. Whether it had its effect is unknown.',
    );
  return rest;
}
