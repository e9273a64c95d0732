import type { Decision } from '@pawl/core';
import { type AdapterOptions, describeCall, findRefusal, requireGuard } from '@pawl/core/adapter';
import { NoSuchToolError } from 'ai';
import { notedHalt } from './mastra.ts';

const DEFAULT_MAX_STEPS = 20;

/** What is read of one of the SDK's steps. */
export interface Step {
  readonly content: readonly {
    type: string;
    toolName?: string;
    toolCallId?: string;
    input?: unknown;
    output?: unknown;
    invalid?: boolean | undefined;
    error?: unknown;
  }[];
}

/** The options of `stopOnHalt`. A `scope` function gets the step that has just ended. */
export interface StopOnHaltOptions<S extends Step> extends Pick<AdapterOptions<S>, 'guard' | 'scope'> {
  /** Any `stopWhen` replaces the SDK's own cap on steps, so this one has a cap too. The default is 20. */
  maxSteps?: number | undefined;
}

const invalidCallHalts = new WeakMap<Step, Decision>();

/**
 * A `stopWhen` condition that ends the run when the guard halts it, or after `maxSteps`. Calls of unknown tools
 * and calls with invalid input never reach a tool, so it reports them to the guard, where they count as refusals.
 */
export function stopOnHalt<S extends Step>(
  options: StopOnHaltOptions<S>,
): (run: { steps: readonly S[] }) => Promise<boolean> {
  const guard = requireGuard(options);
  const { scope, maxSteps = DEFAULT_MAX_STEPS } = options;
  if (!(maxSteps >= 1)) throw new TypeError('maxSteps must be 1 or more.');

  const report = async (step: S, { toolName = '', input, error }: Step['content'][number]): Promise<void> => {
    const call = await describeCall({ scope }, toolName, input, step);
    call.refuse = NoSuchToolError.isInstance(error)
      ? { code: 'undeclared_tool', message: 'The agent has no tool of this name.' }
      : { code: 'invalid_args', message: "The arguments do not fit the tool's schema." };
    const outcome = await guard.run(call, () => {});
    if ('decision' in outcome && outcome.decision.halt) invalidCallHalts.set(step, outcome.decision);
  };

  return async ({ steps }) => {
    const step = steps.at(-1);
    if (step === undefined) return false;
    const invalid = step.content.filter((part) => part.type === 'tool-call' && part.invalid);
    await Promise.all(invalid.map((part) => report(step, part)));
    return steps.length >= maxSteps || findHalt(steps) !== undefined;
  };
}

/** The refusal that halted a run, from the `steps` of its result. */
export function findHalt(steps: readonly Step[]): Decision | undefined {
  const step = steps.at(-1);
  if (step === undefined) return undefined;
  const refusals = step.content.map(
    ({ error, toolCallId, output }) => findRefusal(error)?.decision ?? notedHalt(toolCallId, output),
  );
  return refusals.find((decision) => decision?.halt) ?? invalidCallHalts.get(step);
}
