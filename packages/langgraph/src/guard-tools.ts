import type { Call } from '@pawl/core';
import { describeCall, listedTools, RefusedError, requireGuard, safeToShow } from '@pawl/core/adapter';
import { copyOf } from './copy-of.ts';
import type { AnyContext, CallContext, GuardToolsOptions } from './options.ts';
import { finalError, refusalMessage } from './refusals.ts';
import { pairParts } from './result-parts.ts';
import { callName, isBubbleUp, runCall, turnOf } from './run-call.ts';
import { withFirstDefaults } from './schema-defaults.ts';
import { checkLangGraph } from './sdk-internals.ts';
import { TaskPauses } from './task-pauses.ts';
import { type Invoke, type OpenTool, openTool, runBody } from './tool-body.ts';

const GUARDED = Symbol.for('pawl.langgraph.guarded');

interface Guarded {
  tool: OpenTool;
  options: GuardToolsOptions;
}

/** What the adapter's own tool node or middleware adds to a call. It also takes care of the tool's errors. */
export interface Caller {
  /** Waited for once the call is described, before the guard decides it. */
  beforeRun?(call: Call, options: GuardToolsOptions, config: CallContext): Promise<void>;
}

/**
 * Gives guarded copies of tools, for any tool node or agent. A tool that already has this guard keeps its own
 * options. Throws for a tool that cannot be guarded, unless it is listed as `unguarded`.
 */
export function guardTools<const Tools extends readonly object[], Context extends AnyContext = AnyContext>(
  tools: Tools,
  options: GuardToolsOptions<Context>,
): { -readonly [Index in keyof Tools]: Tools[Index] } {
  requireGuard(options);
  checkLangGraph();
  listedTools('unguarded', options.unguarded, tools.map(nameOf));
  return tools.map((tool) => guardTool(tool, options as GuardToolsOptions)) as never;
}

/** A guarded copy of one tool, or the tool itself if it is listed as `unguarded`. */
export function guardTool<T extends object>(given: T, shared: GuardToolsOptions, caller?: Caller): T {
  const earlier = (given as { [GUARDED]?: Guarded })[GUARDED];
  const isOurs = earlier?.options.guard === shared.guard;
  if (!isOurs && listedTools('unguarded', shared.unguarded).includes(nameOf(given))) return given;
  const guarded: Guarded = isOurs ? earlier : { tool: openTool(given) ?? refuse(given), options: shared };
  const { tool, options } = guarded;
  const isPair = tool.responseFormat === 'content_and_artifact';

  const _call: Invoke = async (parsed, runManager, config = {}) => {
    // First of all, so that no sibling takes the value that woke the graph for an answer.
    const pauses = TaskPauses.of(config);
    // A tool that another's code invokes may be given that one's config, and its call with it.
    const written: unknown = config.toolCall?.name === tool.name ? config.toolCall.args : undefined;
    const args =
      pauses && written
        ? withFirstDefaults(parsed, written, pauses.defaultsOf(callName(tool.name, config)))
        : parsed;
    const call = await describeCall(options, tool.name, args, config, turnOf(config));
    await caller?.beforeRun?.(call, options, config);
    const outcome = await runCall(
      options,
      call,
      config,
      (own, context) => runBody(tool, [args, runManager, own], context),
      isPair ? pairParts : undefined,
    ).catch((error: unknown) => {
      // Stock tool nodes show the model an error's message.
      throw caller || isBubbleUp(error) ? error : safeToShow(error);
    });
    if ('value' in outcome) return isPair ? asPair(outcome.value) : outcome.value;
    // Code that invokes a tool itself would take a message for the result.
    if (config.toolCall === undefined) throw finalError(new RefusedError(outcome));
    const message = refusalMessage(outcome, config.toolCall);
    return isPair ? asPair(message) : message;
  };
  // A tool's `func` is public, and would be a way round the guard.
  return copyOf(isOurs ? given : tool, {
    _call,
    ...('func' in tool && { func: _call }),
    [GUARDED]: guarded,
  }) as T;
}

/** LangChain would turn anything else into an error, also the result that a worker stored for the call. */
function asPair(result: unknown): unknown[] {
  return Array.isArray(result) && result.length === 2 ? result : [result, undefined];
}

function nameOf(tool: object): string {
  const fields = tool as { name?: string; function?: { name?: string }; type?: string };
  return fields.name ?? fields.function?.name ?? fields.type ?? Object.keys(tool).join();
}

function refuse(tool: object): never {
  const name = JSON.stringify(nameOf(tool));
  throw new TypeError(
    `The tool ${name} cannot be guarded: it runs at the provider, has no code, or replaces invoke(). To use it anyway, pass unguarded: [${name}].`,
  );
}
