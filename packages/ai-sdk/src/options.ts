import type { AdapterOptions, PauseOptions } from '@pawl/core/adapter';
import type { ModelMessage, Tool, ToolSet } from 'ai';

type ArgumentOf<T, Index extends 0 | 1> = T extends { execute?: infer Execute }
  ? Execute extends (...args: infer Arguments) => unknown
    ? Arguments[Index]
    : never
  : never;

interface SharedOptions<T>
  extends AdapterOptions<ArgumentOf<T, 1>, ArgumentOf<T, 0>>, PauseOptions<[context: ArgumentOf<T, 1>]> {}

/** The options of `withGuard`. The callbacks get the options that the SDK gives to `execute`. */
export interface WithGuardOptions<T extends Tool> extends SharedOptions<T> {
  /** The tool's name in the policy. */
  name: string;
  /** Set it when `execute` is no `async function*` but returns an async iterable, to keep its updates. */
  streaming?: boolean | undefined;
}

/** The options of `guardTools`. The callbacks get the options that the SDK gives to `execute`. */
export interface GuardToolsOptions<Tools extends ToolSet> extends SharedOptions<Tools[keyof Tools]> {
  /** The tools to leave as they are. Those that run at the provider or in the client have to be listed. */
  unguarded?: readonly (keyof Tools & string)[] | undefined;
  /** The tools whose `execute` is no `async function*` but returns an async iterable, to keep their updates. */
  streaming?: readonly (keyof Tools & string)[] | undefined;
}

/** What the adapter reads of the SDK's options for a call, which is the same in `ai` 6 and 7. */
export interface CallContext {
  toolCallId?: string | undefined;
  messages?: ModelMessage[] | undefined;
  abortSignal?: AbortSignal | undefined;
  // The rest is Mastra's.
  agent?: CallContext | undefined;
  suspend?: ((...args: unknown[]) => unknown) | undefined;
  getMessages?: (() => { content: { parts?: { toolInvocation?: { state: string } }[] } }[]) | undefined;
}

/** What the adapter reads of a tool. */
export interface AnyTool {
  inputSchema: Tool['inputSchema'];
  execute: (input: unknown, context: CallContext) => unknown;
  needsApproval?: boolean | ((input: unknown, context: CallContext) => boolean | PromiseLike<boolean>);
  // The rest is Mastra's.
  requireApproval?: AnyTool['needsApproval'];
  needsApprovalFn?: AnyTool['needsApproval'];
  beforeApproval?: (input: unknown, context: CallContext) => unknown;
}

/** `WithGuardOptions`, without the tool's own types. */
export type AnyToolOptions = SharedOptions<AnyTool> & Pick<WithGuardOptions<Tool>, 'name' | 'streaming'>;
