// The SDK pauses a run only at a tool that needs approval. So a model that is challenged answers with a call of
// such a tool, which does nothing, and is asked again when the run resumes. The provider never sees either.
import { randomUUID } from 'node:crypto';
import {
  type Agent,
  type AgentInputItem,
  type FunctionCallItem,
  type FunctionTool,
  type Model,
  type ModelRequest,
  type ModelSettings,
  type Tool,
  tool,
} from '@openai/agents';
import type { Call, Guard } from '@pawl/core';
import { announcePause, type PauseOptions } from '@pawl/core/adapter';
import { challengeIn } from '@pawl/cost';
import { editAgentTools } from './sdk-internals.ts';

const NAME = 'pawl_model_approval';

const toolsByModel = new WeakMap<object, FunctionTool>();

/** Gives every agent that has this model the tool with which it pauses. */
export function letPause(model: Model, guard: Guard): void {
  toolsByModel.set(model, pauseTool(guard));
  editAgentTools(withPauseTool);
}

function withPauseTool(tools: Tool[], { model, toolUseBehavior }: Agent): Tool[] {
  // An agent that ends on any tool's result would end on this one's.
  const goesOn = toolUseBehavior === 'run_llm_again' || typeof toolUseBehavior === 'object';
  const pause = goesOn && typeof model === 'object' && toolsByModel.get(model);
  return pause ? [...tools, pause] : tools;
}

/** A request as it would be without the tool and its calls. */
export function withoutPauses(request: ModelRequest): ModelRequest {
  const { input, modelSettings } = request;
  const tools = request.tools.filter(({ name }) => name !== NAME);
  if (typeof input === 'string') return { ...request, tools };
  // The runner takes the pause for the use of a tool, and then no longer forces one.
  const pause = input.findLast((item) => item.type !== 'function_call_result');
  const { toolChoice = modelSettings.toolChoice } =
    pause?.type === 'function_call' && isPause(pause) ? (JSON.parse(pause.arguments) as ModelSettings) : {};
  return {
    ...request,
    tools,
    input: input.filter((item) => !isPause(item)),
    modelSettings: { ...modelSettings, toolChoice },
  };
}

function isPause(item: AgentInputItem): boolean {
  return (item.type === 'function_call' || item.type === 'function_call_result') && item.name === NAME;
}

/** The answer that pauses the run for a challenge. It throws the error if that is none, or if the run cannot pause. */
export function pauseFor(error: unknown, request: ModelRequest, options: PauseOptions<[]>): FunctionCallItem {
  const challenge = challengeIn(error);
  // The runner would count this request's input as stored at the provider, and never send it again.
  const isStored = (request.conversationId ?? request.previousResponseId) !== undefined;
  if (!challenge || isStored || !request.tools.some(({ name }) => name === NAME)) throw error;
  const { call, decision } = challenge;
  announcePause(options, decision);
  const { approvalId, message, expiresAt } = decision;
  const { toolChoice } = withoutPauses(request).modelSettings;
  return {
    type: 'function_call',
    name: NAME,
    callId: `pawl_${randomUUID()}`,
    status: 'completed',
    arguments: JSON.stringify({ approvalId, message, expiresAt, call, toolChoice }),
  };
}

function pauseTool(guard: Guard): FunctionTool {
  return tool({
    name: NAME,
    description: 'Waits for more budget.',
    parameters: { type: 'object', properties: {}, required: [], additionalProperties: true },
    strict: false,
    // It only spares a run that is resumed too early a turn. The guard decides when the model is asked again.
    needsApproval: async (_context, input) =>
      (await guard.check((input as { call: Call }).call)).status === 'challenged',
    execute: () => 'The run has resumed.',
  }) as FunctionTool;
}
