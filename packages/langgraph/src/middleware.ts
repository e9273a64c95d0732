import { getConfig } from '@langchain/langgraph';
import { requireGuard } from '@pawl/core/adapter';
import { type AgentMiddleware, createMiddleware, ToolInvocationError } from 'langchain';
import { guardTool } from './guard-tools.ts';
import type { AnyContext, GuardToolsOptions } from './options.ts';
import { checkLangGraph } from './sdk-internals.ts';
import { answerError, answerUnknownTool, type ToolCallOptions } from './tool-calls.ts';

/** The options of `guardMiddleware`. */
export interface GuardMiddlewareOptions<Context extends AnyContext = AnyContext>
  extends GuardToolsOptions<Context>, ToolCallOptions {}

/**
 * Guards every tool of a `createAgent` agent. Put it last, so that it sees the tool that really runs. A model
 * request with a tool that cannot be guarded fails, unless the tool is listed as `unguarded`.
 */
export function guardMiddleware<Context extends AnyContext = AnyContext>(
  given: GuardMiddlewareOptions<Context>,
): AgentMiddleware<undefined, undefined, unknown, readonly []> {
  requireGuard(given);
  checkLangGraph();
  const options = given as GuardMiddlewareOptions;

  return createMiddleware({
    name: 'PawlGuard',
    wrapModelCall(request, handler) {
      // A provider's own tools never reach wrapToolCall.
      for (const tool of request.tools) guardTool(tool, options);
      return handler(request);
    },
    async wrapToolCall(request, handler) {
      const { tool, state } = request;
      const toolCall = { ...request.toolCall, id: request.toolCall.id ?? '' };
      const config = { ...getConfig(), state, toolCall };
      if (tool === undefined) return answerUnknownTool(options, config);
      try {
        return await handler({ ...request, toolCall, tool: guardTool(tool, options, {}) });
      } catch (error) {
        // The wrapper of a schema's error holds a stack trace.
        return answerError(
          options,
          config,
          error,
          ToolInvocationError.isInstance(error) ? error.toolError : error,
        );
      }
    },
  });
}
