import type { FunctionTool, MCPServer, Tool } from '@openai/agents';
import { listedTools, requireGuard } from '@pawl/core/adapter';
import type { PausingOptions } from './approvals.ts';
import { type GuardedToolOptions, guardOf } from './guarded-tool.ts';
import { relayHalts } from './halts.ts';
import { guardMcpTool, watchServer } from './mcp-tool.ts';
import { isAgent, isFromMcp } from './sdk-internals.ts';
import { guardMarkedTool } from './tool-guardrails.ts';

// oxlint-disable-next-line typescript/no-explicit-any -- With `never`, a tool that is written in the list would fit no agent.
type AnyTool = Tool<any>;

/** The options of `guardTools`. */
export interface GuardToolsOptions<Context = unknown> extends PausingOptions<Context, unknown> {
  /** The tools to leave unguarded. Hosted, shell, patch and computer tools, and agents used as tools, have to be listed. */
  unguarded?: readonly string[] | undefined;
  /** The servers behind tools from `getAllMcpTools`. Such tools need them, since only a server shows `isError`. */
  mcpServers?: readonly MCPServer[] | undefined;
}

/**
 * Makes sure that each of an agent's tools is guarded. It guards those of MCP servers, each under its name, and
 * keeps those from `guardedTool`. Throws for any other, unless it is listed as `unguarded`.
 */
export function guardTools<Context = unknown, const Tools extends readonly AnyTool[] = Tool<Context>[]>(
  tools: Tools,
  options: GuardToolsOptions<Context>,
): [...Tools] {
  const guard = requireGuard(options);
  const unguarded = listedTools(
    'unguarded',
    options.unguarded,
    tools.map(({ name }) => name),
  );
  options.mcpServers?.forEach(watchServer);

  const names = new Set<string>();
  return (tools as readonly Tool[]).map((tool) => {
    if (unguarded.includes(tool.name)) return isAgent(tool) ? relayHalts(tool as FunctionTool) : tool;
    const refuse = (why: string): TypeError =>
      new TypeError(`The tool "${tool.name}" ${why} To use it as it is, list it under unguarded.`);
    if (tool.type !== 'function') throw refuse('is no function tool, so it cannot be guarded.');
    if (isAgent(tool)) throw refuse('is an agent, which can pause midway. Guard the tools inside it.');
    if (guardOf.get(tool.invoke) === guard) return tool;
    if (!isFromMcp(tool))
      throw refuse(
        'is finished, so the SDK hides its parsed arguments and its errors. Build it with guardedTool in place of tool.',
      );
    if (!options.mcpServers?.length)
      throw refuse('comes from an MCP server, and only the server shows its failures. Pass mcpServers.');
    if (names.has(tool.name)) throw refuse('shares its name with another, and would share its keys.');
    names.add(tool.name);
    return guardMarkedTool(tool, guard) ?? guardMcpTool(tool, options as GuardedToolOptions);
  }) as [...Tools];
}
