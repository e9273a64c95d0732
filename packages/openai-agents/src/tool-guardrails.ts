// Guardrails see no errors and cannot stop a call that is slow, so they decide nothing here. The input guardrail only
// marks a server's tools, and an agent is given guarded copies in their place.
import type {
  Agent,
  FunctionTool,
  RunContext,
  Tool,
  ToolInputGuardrailDefinition,
  ToolOutputGuardrailDefinition,
} from '@openai/agents';
import type { Guard } from '@pawl/core';
import { type AdapterOptions, requireGuard } from '@pawl/core/adapter';
import { guardMcpTool, watchServer } from './mcp-tool.ts';
import { editAgentTools } from './sdk-internals.ts';

/** The options of `toolGuardrails`. The callbacks get the SDK's `RunContext`. */
export interface ToolGuardrailsOptions<Context = unknown> extends AdapterOptions<RunContext<Context>> {
  /** One name in the policy for all of the server's tools. By default each has the name that the model calls. */
  name?: string | undefined;
}

/** The lists for an MCP server's `toolInputGuardrails` and `toolOutputGuardrails`. */
export interface ToolGuardrails<Context = unknown> {
  inputGuardrails: ToolInputGuardrailDefinition<Context>[];
  outputGuardrails: ToolOutputGuardrailDefinition<Context>[];
}

const marks = new WeakMap<object, ToolGuardrailsOptions>();

/**
 * Guards a server in an agent's own `mcpServers`, whose tools are listed anew for each turn. The model is told of a
 * challenge. An agent that has these guardrails on any other tool fails before it asks its model.
 */
export function toolGuardrails<Context = unknown>(
  options: ToolGuardrailsOptions<Context>,
): ToolGuardrails<Context> {
  requireGuard(options);
  editAgentTools(guardServerTools);
  const run: ToolInputGuardrailDefinition<Context>['run'] = ({ toolCall }) =>
    Promise.reject(misplaced(toolCall.name));
  marks.set(run, options as ToolGuardrailsOptions);
  return { inputGuardrails: [{ type: 'tool_input', name: 'pawl', run }], outputGuardrails: [] };
}

/** A guarded copy of a tool that `toolGuardrails` has marked, for `guard` if that is given. */
export function guardMarkedTool(tool: FunctionTool, guard?: Guard): FunctionTool | undefined {
  const mark = tool.inputGuardrails?.find(isMark);
  const options = mark && marks.get(mark.run);
  if (options === undefined || (guard && guard !== options.guard)) return undefined;
  return Object.assign(guardMcpTool(tool, { ...options, pauseForApproval: false }), {
    needsApproval: tool.needsApproval,
    inputGuardrails: tool.inputGuardrails?.filter((guardrail) => guardrail !== mark),
  });
}

function guardServerTools(tools: Tool[], agent: Agent): Tool[] {
  for (const server of agent.mcpServers) if (server.toolInputGuardrails?.some(isMark)) watchServer(server);
  return tools.map((tool) => {
    if (tool.type !== 'function') return tool;
    if (tool.inputGuardrails?.some(isMark) && agent.tools.includes(tool)) throw misplaced(tool.name);
    return guardMarkedTool(tool) ?? tool;
  });
}

function isMark({ run }: ToolInputGuardrailDefinition): boolean {
  return marks.has(run);
}

function misplaced(name: string): TypeError {
  return new TypeError(
    `The tool "${name}" has toolGuardrails, which go once on a server in an agent's mcpServers. Build a tool of your own with guardedTool, and pass those from getAllMcpTools to guardTools. If it is on such a server, upgrade @pawl/openai-agents.`,
  );
}
