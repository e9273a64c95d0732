import type { Decision, Refused } from '@pawl/core';
import { refusalText } from '@pawl/core/adapter';
import { type Fields, fieldsOf, writeJson } from '@pawl/kit';

const DECISION_KEY = 'pawl/decision';
const REPLAYED =
  'Replayed: this is the stored result of an earlier call for the same action. The tool did not run again, and nothing was changed now.';

/** A block of content with a text, or with the JSON of any other value. */
export function textBlock(value: unknown): Fields {
  return { type: 'text', text: typeof value === 'string' ? value : writeJson(value ?? null) };
}

/** A tool error that every client can read. With `structuredContent`, some would check it against the output schema. */
export function toolError(text: string): Fields {
  return { content: [textBlock(text)], isError: true };
}

/** A refusal as a tool error, with its details in `_meta`. */
export function refusalResult(refused: Refused): Fields {
  const _meta = { [DECISION_KEY]: { status: refused.status, ...refused.decision } };
  return { ...toolError(refusalText(refused)), _meta };
}

/** A stored result, marked in its `_meta` for a program and in its content for a model. */
export function replayed(result: Fields): Fields {
  const blocks = [result.content ?? []].flat();
  // Some hosts show the data only while there is no content.
  if (blocks.length === 0 && result.structuredContent) blocks.push(textBlock(result.structuredContent));
  const content = [...blocks, textBlock(REPLAYED)];
  return { ...result, content, _meta: { ...fieldsOf(result._meta), 'pawl/replayed': true } };
}

/** For a client: the refusal in a tool's result, if Pawl refused the call. */
export function refusalOf(result: unknown): Refused | undefined {
  const { status, ...decision } = fieldsOf(fieldsOf(fieldsOf(result)._meta)[DECISION_KEY]);
  if (status !== 'denied' && status !== 'challenged') return undefined;
  return { status, decision: decision as unknown as Decision };
}
