import { announcePause, describeCall } from '@pawl/core/adapter';
import { asSchema } from 'ai';
import { ownApproval } from './mastra.ts';
import type { AnyTool, AnyToolOptions, CallContext } from './options.ts';

/**
 * Makes the SDK pause on a challenge. It only files the request: `execute` decides the call, and there only the
 * store's answer counts.
 */
export function needsApproval(tool: AnyTool, options: AnyToolOptions): AnyTool['needsApproval'] {
  const { guard, name } = options;
  const own = ownApproval(tool) ?? tool.needsApproval ?? false;
  return async (input, context) => {
    // The SDK asks again on resume, and `ai` 6 denies the call if the answer has changed.
    if (isResuming(context)) return true;
    const parsed = await parsedInput(tool, input, context);
    const forecast =
      parsed && (await guard.request(await describeCall(options, name, parsed.value, context)));
    if (forecast?.status === 'challenged') {
      announcePause(options, forecast.decision, context);
      return true;
    }
    return typeof own === 'function' ? own.call(tool, input, context) : own;
  };
}

/** Mastra, which gives no messages here, asks before it has parsed the input. Invalid input gives nothing. */
async function parsedInput(
  { inputSchema }: AnyTool,
  input: unknown,
  { messages }: CallContext,
): Promise<{ value: unknown } | undefined> {
  const parsed = messages ? undefined : await asSchema(inputSchema).validate?.(input);
  return parsed?.success === false ? undefined : (parsed ?? { value: input });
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
