import { AIMessage, type ToolCall, type ToolMessage } from '@langchain/core/messages';
import type { Command, LangGraphRunnableConfig } from '@langchain/langgraph';
import { ToolNode, type ToolNodeOptions } from '@langchain/langgraph/prebuilt';
import { Batch, type Seat } from './batch.ts';
import { guardTool, guardTools } from './guard-tools.ts';
import type { AnyContext, GuardToolsOptions } from './options.ts';
import { inLane, messagesOf, withConfig } from './run-call.ts';
import { checkToolNode } from './sdk-internals.ts';
import { TaskPauses } from './task-pauses.ts';
import { answerError, answerUnknownTool, type ToolCallOptions } from './tool-calls.ts';

/** The options of `GuardedToolNode`: those of `guardTools` and those of `ToolNode`. */
export interface GuardedToolNodeOptions<Context extends AnyContext = AnyContext>
  extends GuardToolsOptions<Context>, ToolCallOptions, Pick<ToolNodeOptions, 'name' | 'tags'> {}

/** Runs one tool as `ToolNode` does, and lets every error through. */
class SingleTool extends ToolNode {
  call(call: ToolCall, config: LangGraphRunnableConfig, state: unknown): Promise<ToolMessage | Command> {
    return this.runTool(call, config, state);
  }
}

/** A `ToolNode` whose tools run only when the guard allows it. */
// oxlint-disable-next-line typescript/no-explicit-any -- ToolNode's own default, which fits any graph.
export class GuardedToolNode<Context extends AnyContext = AnyContext, State = any> extends ToolNode<State> {
  readonly #options: GuardedToolNodeOptions;
  readonly #turns = new WeakMap<object, { batch: Batch; messages: unknown[] }>();

  constructor(tools: ToolNode['tools'], options: GuardedToolNodeOptions<Context>) {
    super(guardTools(tools, options), options);
    checkToolNode(ToolNode.prototype);
    this.#options = options as GuardedToolNodeOptions;
  }

  protected override run(input: unknown, config: LangGraphRunnableConfig): Promise<State> {
    const pauses = TaskPauses.of(config);
    const messages = messagesOf(input);
    const turnAt = messages.findLastIndex((message) => AIMessage.isInstance(message));
    if (turnAt < 0) return super.run(input, config);

    // ToolNode drops a call whose id has an answer anywhere in the history, and some providers reuse their ids.
    const turn = messages.slice(turnAt);
    this.#turns.set(turn, { batch: new Batch(pauses?.hasStarted ? undefined : pauses), messages });
    return super.run(withMessages(input, turn), config);
  }

  protected override runTool(
    call: ToolCall,
    config: LangGraphRunnableConfig,
    input: unknown,
  ): Promise<ToolMessage | Command> {
    const { batch = new Batch(undefined), messages } = this.#turns.get(messagesOf(input)) ?? {};
    const state = messages ? withMessages(input, messages) : input;
    return batch.add(call.id, (seat) => this.#answer({ ...call, id: call.id ?? '' }, config, state, seat));
  }

  async #answer(
    toolCall: ToolCall,
    config: LangGraphRunnableConfig,
    state: unknown,
    seat: Seat,
  ): Promise<ToolMessage | Command> {
    const context = { ...config, state, toolCall };
    const found = this.tools.find(({ name }) => name === toolCall.name);
    if (found === undefined) {
      await seat.skip();
      return answerUnknownTool(this.#options, context);
    }
    try {
      const tool = guardTool(found, this.#options, seat);
      const single = new SingleTool([tool], { handleToolErrors: false });
      if (tool !== found) return await single.call(toolCall, config, state);
      await seat.skip();
      return await inLane(tool.name, context, (own) =>
        withConfig(own, () => single.call(toolCall, own, state)),
      );
    } catch (error) {
      return answerError({ ...this.#options, handleToolErrors: this.handleToolErrors }, context, error);
    }
  }
}

function withMessages(state: unknown, messages: unknown[]): unknown {
  return Array.isArray(state) ? messages : { ...(state as object), messages };
}
