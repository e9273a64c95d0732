import type { ToolCall, ToolMessage } from '@langchain/core/messages';
import { ToolInputParsingException } from '@langchain/core/tools';
import type { Call, Refused } from '@pawl/core';
import { describeCall } from '@pawl/core/adapter';
import type { CallContext, GuardToolsOptions } from './options.ts';
import { errorMessage, refusalMessage } from './refusals.ts';
import { isBubbleUp, runCall, turnOf } from './run-call.ts';

/** The options of the parts that answer a model's calls themselves. */
export interface ToolCallOptions {
  /** Whether the model is told of a tool's error, as it is by default. Otherwise the error is thrown unchanged. */
  handleToolErrors?: boolean | undefined;
}

type Options = GuardToolsOptions & ToolCallOptions;
type Config = CallContext & { toolCall: ToolCall };

/** Answers a call of a tool that does not exist. */
export async function answerUnknownTool(options: Options, config: Config): Promise<ToolMessage> {
  const message = 'There is no tool with this name. Use only the tools that you were given.';
  return refusalMessage(await refuse(options, config, { code: 'undeclared_tool', message }), config.toolCall);
}

/** Answers a call whose tool threw, or throws again. `error` is the tool's own, if that was thrown in a wrapper. */
export async function answerError(
  options: Options,
  config: Config,
  thrown: unknown,
  error: unknown = thrown,
): Promise<ToolMessage> {
  if (isBubbleUp(thrown)) throw thrown;
  if (error instanceof ToolInputParsingException)
    await refuse(options, config, {
      code: 'invalid_args',
      message: "The arguments do not fit the tool's schema.",
    });
  if (options.handleToolErrors === false) throw thrown;
  return errorMessage(error, config.toolCall);
}

/** Shows the guard a call that never reached a tool, so that the audit has it and loop rules count it. */
async function refuse({ guard, scope }: Options, config: Config, reason: Call['refuse']): Promise<Refused> {
  const call = await describeCall(
    { scope },
    config.toolCall.name,
    config.toolCall.args,
    config,
    turnOf(config),
  );
  return (await runCall({ guard }, { ...call, refuse: reason }, config, () => {})) as Refused;
}
