import {
  type FunctionTool,
  RunContext,
  tool,
  type ToolExecuteArgument,
  type ToolInputParameters,
  type ToolOptions,
  type ToolOutputSchema,
} from '@openai/agents';
import type { Guard, Refused, ToolContext } from '@pawl/core';
import { describeCall, errorText, findRefusal, refusalText, requireGuard, runTool } from '@pawl/core/adapter';
import { ApprovalBridge, type NeedsApproval, type PausingOptions } from './approvals.ts';
import { throwIfHalted } from './halts.ts';
import { turnOf } from './turn.ts';

/** What the model reads when a tool with no `errorFunction` throws. */
export const TOOL_FAILED = 'An error occurred while running the tool. Please try again.';

/** The guard behind each `invoke` function of ours, which survives the SDK's copies of a tool. */
export const guardOf: WeakMap<object, Guard> = new WeakMap();

type Details = Parameters<FunctionTool['invoke']>[2];
type ErrorFunction = (context: RunContext, error: unknown, details?: Details) => unknown;

/** What the SDK's `tool()` gives for these type arguments. */
type ToolOf<
  Parameters extends ToolInputParameters,
  Context,
  Result,
  Schema extends ToolOutputSchema | undefined,
> = ReturnType<typeof tool<Parameters, Context, Result, Schema>>;

type OutputOf<Schema extends ToolOutputSchema | undefined> = Awaited<
  ReturnType<ToolOptions<undefined, unknown, Schema>['execute']>
>;

/** The options of `guardedTool`. The callbacks get the SDK's `RunContext`. */
export interface GuardedToolOptions<
  Context = unknown,
  Input = unknown,
  Output = unknown,
> extends PausingOptions<Context, Input> {
  /** The tool's name in the policy. The default is its `name` as written, before the SDK rewrites dots and dashes. */
  name?: string | undefined;
  /** Gives the result for a refused call, in place of `text`. A tool with an `outputSchema` needs it. */
  onRefused?: ((refusal: Refused & { text: string }) => Output | Promise<Output>) | undefined;
}

/** The options of `tool()`, without their type arguments. */
export interface Definition {
  [option: string]: unknown;
  name?: string;
  execute: (input: unknown, context: RunContext, details?: Details) => unknown;
  errorFunction?: ErrorFunction | null;
  needsApproval?: NeedsApproval | boolean;
}

/**
 * The SDK's `tool()`, with a body that runs only when the guard admits the call. The model reads a refusal as
 * the tool's result, a challenge interrupts the run, and a halt ends it with a `RefusedError`.
 */
export function guardedTool<
  Parameters extends ToolInputParameters = undefined,
  Context = unknown,
  Result = string,
  Schema extends ToolOutputSchema | undefined = undefined,
>(
  toolOptions: ToolOptions<Parameters, Context, Schema>,
  options: GuardedToolOptions<Context, NoInfer<ToolExecuteArgument<Parameters>>, NoInfer<OutputOf<Schema>>>,
): ToolOf<Parameters, Context, Result, Schema> {
  const guarded: unknown = guardDefinition(toolOptions as Definition, options as GuardedToolOptions);
  return guarded as ToolOf<Parameters, Context, Result, Schema>;
}

/** `guardedTool`, for a body that may also fail without throwing. */
export function guardDefinition(
  original: Definition,
  options: GuardedToolOptions,
  hasFailed?: (context: RunContext, details: Details) => boolean,
): FunctionTool {
  const guard = requireGuard(options);
  if (typeof original?.execute !== 'function') {
    throw new TypeError(
      'guardedTool takes the options of tool(), with an execute function, and no finished tool.',
    );
  }
  const ownName = original.name || original.execute.name;
  const { name = ownName, onRefused, waitForApprovalMs } = options;
  if (original.outputSchema !== undefined && onRefused === undefined)
    throw new TypeError(`The tool "${name}" has an outputSchema. Pass onRefused, to fit a refusal to it.`);
  const approvals = new ApprovalBridge(name, original.needsApproval ?? false, options);

  const execute: Definition['execute'] = async (input, given, details) => {
    const context = given ?? new RunContext();
    const described = await describeCall(options, name, input, context, details?.toolCall && turnOf(context));
    const call = approvals.checked(described, context, details?.toolCall?.callId);
    const body = (guarded: ToolContext): unknown =>
      original.execute(input, context, withSignal(details, guarded));
    const outcome = await runTool(guard, call, body, {
      signal: details?.signal,
      waitForApprovalMs,
      isFailure: () => hasFailed?.(context, details) ?? false,
    });
    if ('value' in outcome) return outcome.value;
    throwIfHalted(outcome, context);
    const text = refusalText(outcome);
    return onRefused ? onRefused({ ...outcome, text }) : text;
  };

  const guarded = tool({
    ...original,
    name: ownName,
    execute,
    needsApproval: approvals.needsApproval,
    errorFunction: errorFunctionFor(original),
  } as ToolOptions<undefined>);
  guardOf.set(guarded.invoke, guard);
  return guarded;
}

/**
 * The guard's signal also aborts at the policy's timeout. It is made only if the tool reads it. The SDK hides the
 * runner's settings among the other fields, for an agent that the tool invokes.
 */
function withSignal(details: Details, context: ToolContext): Details {
  const signal = { get: () => context.signal, enumerable: true, configurable: true };
  return Object.defineProperties({}, { ...Object.getOwnPropertyDescriptors(details ?? {}), signal });
}

/** The tool's own handling of errors, except that a halt gets through and personal data does not. */
function errorFunctionFor({ errorFunction, outputSchema }: Definition): ErrorFunction | null {
  if (errorFunction === null || (errorFunction === undefined && outputSchema !== undefined)) return null;
  return async (context, error, details) => {
    if (findRefusal(error)?.decision.halt) throw error;
    if (errorFunction === undefined) return TOOL_FAILED;
    const output = await errorFunction(context, error, details);
    if (typeof output !== 'string') return output;
    // Given the error itself, `errorText` also knows the call's rules on results.
    const message = error instanceof Error ? error.message : '';
    return errorText(message === '' ? output : output.replaceAll(message, () => errorText(error)));
  };
}
