import type { CallbackManagerForToolRun } from '@langchain/core/callbacks/manager';
import { patchConfig } from '@langchain/core/runnables';
import { DynamicStructuredTool, isRunnableToolLike, StructuredTool } from '@langchain/core/tools';
import { NoEffectError, type ToolContext } from '@pawl/core';
import { isAsyncIterable } from '@pawl/core/adapter';
import type { CallContext } from './options.ts';
import { dropsLateResults } from './sdk-internals.ts';

/** The protected method that LangChain calls with a tool's parsed arguments. */
export type Invoke = (
  args: unknown,
  runManager: CallbackManagerForToolRun | undefined,
  config?: CallContext,
) => unknown;

/** What the adapter uses of a tool. */
export interface OpenTool {
  name: string;
  responseFormat?: string;
  func?: unknown;
  _call: Invoke;
}

/** A tool whose every invocation passes through `_call`, or undefined if there is no way to have one. */
export function openTool(tool: unknown): OpenTool | undefined {
  if (isRunnableToolLike(tool ?? undefined)) return fromRunnable(tool as DynamicStructuredTool);
  const { _call, invoke } = (tool ?? {}) as Partial<OpenTool & StructuredTool['invoke']> & {
    invoke?: unknown;
  };
  const replacesInvoke = tool instanceof StructuredTool && invoke !== StructuredTool.prototype.invoke;
  return typeof _call === 'function' && !replacesInvoke ? (tool as OpenTool) : undefined;
}

/** Runs a tool's own code to its true end: past an abort, and through a generator's last update. */
export async function runBody(
  tool: OpenTool,
  [args, runManager, config]: Parameters<Invoke>,
  { filter, signal }: ToolContext,
): Promise<unknown> {
  // Without a signal the wrapper waits for the result. The body still gets the ambient one.
  const own = dropsLateResults(tool.func) ? { ...config, signal: undefined } : config;
  let result = await tool._call(args, runManager, own);
  if (isAsyncGenerator(result)) {
    const updates = result;
    try {
      let step = await updates.next();
      for (; !step.done; step = await updates.next()) {
        const { value, withheld } = filter(step.value);
        if (!withheld)
          await runManager?.handleToolEvent(value).catch((error) => runManager.handleToolError(error));
        signal.throwIfAborted();
      }
      result = step.value;
    } finally {
      await updates.return(undefined);
    }
  }
  return result;
}

function isAsyncGenerator(value: unknown): value is AsyncGenerator<unknown, unknown> {
  return isAsyncIterable(value) && 'next' in value;
}

/** `Runnable.asTool()` has no `_call`. It parses only a whole tool call, so parsed arguments go in as they are. */
function fromRunnable(runnable: DynamicStructuredTool): OpenTool {
  const { name, description, schema } = runnable;
  const func: Invoke = (args, runManager, config) => {
    if ((args as { type?: unknown } | null)?.type === 'tool_call')
      throw new NoEffectError('The arguments must not be a tool call themselves.');
    return runnable.invoke(args as never, patchConfig(config, { callbacks: runManager?.getChild() }));
  };
  return new DynamicStructuredTool({ name, description, schema, func: func as never }) as unknown as OpenTool;
}
