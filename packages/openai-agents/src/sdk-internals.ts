// All that the adapter relies on and the SDK does not promise. Each use is checked when a tool or model is wrapped.
import {
  Agent,
  type FunctionTool,
  type MCPServer,
  mcpToFunctionTool,
  RunContext,
  type Tool,
} from '@openai/agents';

let agentToolsAreChecked = false;
const editors = new Set<ToolsEditor>();

/** Whether a tool came from `agent.asTool()`, which alone gives its tools an `on` method. */
export function isAgent(tool: Tool): boolean {
  if (!agentToolsAreChecked && !('on' in new Agent({ name: 'probe' }).asTool({})))
    throw unsupported('tell an agent that is used as a tool');
  agentToolsAreChecked = true;
  return tool.type === 'function' && 'on' in tool;
}

/** Whether a tool came from an MCP server. The SDK gives all of those the same code as `customDataExtractor`. */
export function isFromMcp({ customDataExtractor }: FunctionTool): boolean {
  const listed = { name: 'probe', inputSchema: { type: 'object' } } as Parameters<
    typeof mcpToFunctionTool
  >[0];
  const probe = mcpToFunctionTool(listed, { name: 'probe' } as MCPServer, false).customDataExtractor;
  if (probe === undefined) throw unsupported("tell an MCP server's tool");
  return String(customDataExtractor) === String(probe);
}

/** Changes the tools that an agent's run is given. */
export type ToolsEditor = (tools: Tool[], agent: Agent) => Tool[];

/**
 * Puts the tools of every agent through `editor`, once. Neither a model nor a server is told of its agent in time, so
 * this wraps the method in which the runner, also for a saved run, asks for them. Only a run can show that it
 * still does. If it does not, a marked server's tools throw, and so does a model's challenge.
 */
export function editAgentTools(editor: ToolsEditor): void {
  if (editors.has(editor)) return;
  const getAllTools = Reflect.get(Agent.prototype, 'getAllTools');
  if (typeof getAllTools !== 'function' || Object.hasOwn(new Agent({ name: 'probe' }), 'getAllTools'))
    throw unsupported("reach an agent's tools");
  Agent.prototype.getAllTools = async function (this: Agent, ...args) {
    return editor(await getAllTools.apply(this, args), this);
  };
  editors.add(editor);
}

/** An object that a run shares with the runs of the agents that it uses as tools, and with no other. */
export function runOf({ usage }: RunContext): object {
  return usage;
}

/** Throws unless `runOf` holds for the context that the SDK makes for such an inner run. */
export function checkInnerRuns(): void {
  const outer = new RunContext();
  const fork = Reflect.get(outer, '_forkWithToolInput') as ((input: unknown) => RunContext) | undefined;
  if (!fork || runOf(fork.call(outer, {})) !== runOf(outer))
    throw unsupported('carry a halt out of an inner run');
}

function unsupported(what: string): Error {
  return new Error(
    `Pawl cannot ${what} in this version of @openai/agents. Upgrade @pawl/openai-agents, or go back to a version that it supports.`,
  );
}
