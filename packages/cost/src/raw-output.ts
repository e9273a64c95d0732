import { type Fields, fieldsOf, firstText, itemsOf } from './fields.ts';

/** The events of the Responses API whose deltas are text, and not audio. */
const TEXT_DELTA = /^response\.(?!(?:output_)?audio\.)/;

/** What the model wrote in one event of a stream of Chat Completions, Responses or Anthropic's Messages. */
export function deltaOf({ type, delta, choices }: Fields): string {
  if (typeof delta === 'string') return TEXT_DELTA.test(String(type)) ? delta : '';
  const { text, thinking, partial_json } = fieldsOf(delta);
  return firstText(text, thinking, partial_json) ?? itemsOf(choices).map(chatDeltaOf).join('');
}

/** The same for one choice of Chat Completions. */
export function chatDeltaOf({ delta }: Fields): string {
  const { content, reasoning, reasoning_content, refusal, audio, tool_calls, function_call } =
    fieldsOf(delta);
  const parts = [content, reasoning ?? reasoning_content, refusal, fieldsOf(audio).transcript];
  parts.push(fieldsOf(function_call).arguments);
  for (const { text } of itemsOf(content)) parts.push(text);
  for (const call of itemsOf(tool_calls))
    parts.push(fieldsOf(call.function).arguments, fieldsOf(call.custom).input);
  return parts.filter((part) => typeof part === 'string').join('');
}

/** What the model wrote in a whole reply of those APIs, in its own shape. */
export function wholeOutputOf({ choices, output, content }: Fields): unknown {
  const messages = itemsOf(choices).flatMap(({ message }) => message ?? []);
  return [messages, output, content].find((list) => Array.isArray(list) && list.length > 0);
}
