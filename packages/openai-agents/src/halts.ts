import {
  type FunctionTool,
  type RunContext,
  ToolGuardrailFunctionOutputFactory as Verdict,
  type ToolInputGuardrailDefinition,
  type ToolOutputGuardrailDefinition,
} from '@openai/agents';
import type { Refused } from '@pawl/core';
import { RefusedError } from '@pawl/core/adapter';
import { checkInnerRuns, runOf } from './sdk-internals.ts';

/** By run. */
const halts = new WeakMap<object, RefusedError>();
/** By tool call. A context can be used again after a halt, and that halt must not end the new run. */
const earlierHalts = new WeakMap<object, RefusedError | undefined>();

/** Ends the run if the refusal says so. */
export function throwIfHalted(refused: Refused, context: RunContext): void {
  if (!refused.decision.halt) return;
  const error = new RefusedError(refused);
  halts.set(runOf(context), error);
  throw error;
}

/**
 * An agent that is used as a tool turns any error into text. This carries a halt on to its parent. It changes the
 * tool in place, because the SDK finds a paused inner run by the identity of its tool.
 */
export function relayHalts(tool: FunctionTool): FunctionTool {
  if (tool.outputGuardrails?.includes(throwNewHalt)) return tool;
  checkInnerRuns();
  tool.inputGuardrails = [noteEarlierHalt, ...(tool.inputGuardrails ?? [])];
  tool.outputGuardrails = [throwNewHalt, ...(tool.outputGuardrails ?? [])];
  return tool;
}

const noteEarlierHalt: ToolInputGuardrailDefinition = {
  type: 'tool_input',
  name: 'pawl',
  async run({ context, toolCall }) {
    earlierHalts.set(toolCall, halts.get(runOf(context)));
    return Verdict.allow();
  },
};

const throwNewHalt: ToolOutputGuardrailDefinition = {
  type: 'tool_output',
  name: 'pawl',
  async run({ context, toolCall }) {
    const halt = halts.get(runOf(context));
    if (halt && halt !== earlierHalts.get(toolCall)) throw halt;
    return Verdict.allow();
  },
};
