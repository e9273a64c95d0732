import { announcePause, describeCall } from '@pawl/core/adapter';
import { asSchema } from 'ai';
import { isMastraTool, isTurnedDown, ownApproval } from './mastra.ts';
import type { AnyTool, AnyToolOptions, CallContext } from './options.ts';

/**
 * The settings that make the SDK pause on a challenge. They only file the request: `execute` decides the call, and
 * there only the store's answer counts.
 */
export function pauseSettings(tool: AnyTool, options: AnyToolOptions): Partial<AnyTool> {
  const { guard, name } = options;
  const own = ownApproval(tool) ?? tool.needsApproval ?? false;

  async function fileRequest(input: unknown, context: CallContext): Promise<boolean> {
    const forecast = await guard.request(await describeCall(options, name, input, context));
    if (forecast.status === 'challenged') announcePause(options, forecast.decision, context);
    return forecast.status === 'challenged';
  }

  /** Mastra also asks this about a call that is resuming, and does not say so. A request would then be for a second call. */
  async function wouldBeChallenged(input: unknown, context: CallContext): Promise<boolean> {
    const parsed = (await asSchema(tool.inputSchema).validate?.(input)) ?? { success: true, value: input };
    if (!parsed.success) return false;
    return (
      (await guard.check(await describeCall(options, name, parsed.value, context))).status === 'challenged'
    );
  }

  return {
    async [isMastraTool(tool) ? 'requireApproval' : 'needsApproval'](input: unknown, context: CallContext) {
      // The SDK asks again on resume, and `ai` 6 denies the call if the answer has changed.
      if (isResuming(context)) return true;
      // Mastra gives no messages here, and has not parsed the input yet.
      if (await (context.messages ? fileRequest : wouldBeChallenged)(input, context)) return true;
      return typeof own === 'function' ? own.call(tool, input, context) : own;
    },
    // Mastra calls this once, for a new call that is about to pause. It pauses even if this throws.
    async beforeApproval(input, context) {
      let answer: unknown;
      try {
        return (answer = await tool.beforeApproval?.(input, context));
      } finally {
        if (!isTurnedDown(answer)) await fileRequest(input, context);
      }
    },
  };
}

/** Whether the history ends with an answer to a request for this call. */
function isResuming({ messages = [], toolCallId }: CallContext): boolean {
  const last = messages.at(-1);
  if (last?.role !== 'tool') return false;
  const answered = new Set<string>();
  for (const part of last.content) {
    if (part.type === 'tool-approval-response') answered.add(part.approvalId);
    else if (part.toolCallId === toolCallId) return false;
  }
  return (
    answered.size > 0 &&
    messages.some(
      ({ content }) =>
        Array.isArray(content) &&
        content.some(
          (part) =>
            part.type === 'tool-approval-request' &&
            part.toolCallId === toolCallId &&
            answered.has(part.approvalId),
        ),
    )
  );
}
