import { type Fields, fieldsOf, looseName } from '@pawl/kit';
import { invalid } from '@pawl/kit/http';
import { readJsonObject, withFields } from './body.ts';

const MAX_MODEL_LENGTH = 256;

/** What the gateway has to know of one API. */
export interface Api {
  /** The fields that bound the output. The first is set on a request that has none. An embedding has no output. */
  boundFields: readonly string[];
  /** Whether a stream reports its usage only when it is asked to. */
  asksForUsage?: boolean;
}

export const CHAT_COMPLETIONS: Api = {
  boundFields: ['max_completion_tokens', 'max_tokens'],
  asksForUsage: true,
};
export const RESPONSES: Api = { boundFields: ['max_output_tokens'] };
export const EMBEDDINGS: Api = { boundFields: [] };
export const MESSAGES: Api = { boundFields: ['max_tokens'] };

/** The fields that are read by their exact names. */
const SPELLINGS: ReadonlyMap<string, string> = new Map(
  ['model', 'n', 'stream', 'stream_options', 'tools', 'background', 'prompt']
    .concat('store', 'conversation', 'previous_response_id')
    .concat(CHAT_COMPLETIONS.boundFields, RESPONSES.boundFields)
    .map((name) => [looseName(name), name]),
);

/** A client's request, made ready to hold and to forward. */
export interface Order {
  model: string;
  body: Fields;
  /** Undefined for an embedding. */
  maxOutputTokens: number | undefined;
  /** What the provider is sent. */
  outgoing: Uint8Array | string;
  /** Whether the gateway asked for a stream's usage, which the client then does not expect. */
  hidesUsage: boolean;
}

/** Reads a request's body. Throws an `HttpError` for one whose cost cannot be held. */
export function readOrder(api: Api, bytes: Buffer, defaultBound: number): Order {
  const json = readJsonObject(bytes);
  if (json === undefined) throw invalid('The body must be a JSON object, in UTF-8 and not compressed.');
  const body = json.fields;
  checkSpelling(body);
  const { model } = body;
  if (typeof model !== 'string' || model === '' || model.length > MAX_MODEL_LENGTH)
    throw invalid(`model must be a name of at most ${MAX_MODEL_LENGTH} characters.`);
  if (body.background) throw invalid('A background response cannot be metered. Leave out background.');
  if (api === RESPONSES && body.prompt)
    throw invalid("A stored prompt's text and tools cannot be metered. Send them in the request.");
  if (typeof (body.stream ?? false) !== 'boolean') throw invalid('stream must be true or false.');
  countIn(body, 'n');

  const added: Record<string, unknown> = {};
  const [boundField] = api.boundFields;
  const bounds = api.boundFields.flatMap((field) => countIn(body, field) ?? []);
  // Anthropic takes a bound of zero, to fill a cache. Other servers may take it for no bound.
  if (api !== MESSAGES && bounds.includes(0)) throw invalid('The bound on the output must be above zero.');
  if (boundField !== undefined && bounds.length === 0) bounds.push((added[boundField] = defaultBound));
  const options = fieldsOf(body.stream_options);
  const hidesUsage = api.asksForUsage === true && body.stream === true && options.include_usage !== true;
  if (hidesUsage) added.stream_options = { ...options, include_usage: true };
  return {
    model,
    body,
    maxOutputTokens: boundField === undefined ? undefined : Math.max(1, ...bounds),
    outgoing: withFields(json, added),
    hidesUsage,
  };
}

/** Some servers take `Model` for `model`, and would act on a value that was never held. */
function checkSpelling(body: Fields): void {
  const written = new Map<string, string>();
  for (const name of Object.keys(body)) {
    const loose = looseName(name);
    const proper = SPELLINGS.get(loose) ?? written.get(loose) ?? name;
    if (proper !== name) throw invalid(`Write the field ${name} as ${proper}, and only once.`);
    written.set(loose, name);
  }
}

function countIn(body: Fields, field: string): number | undefined {
  const value = body[field] ?? undefined;
  if (value === undefined || (Number.isSafeInteger(value) && (value as number) >= 0))
    return value as number | undefined;
  throw invalid(`${field} must be a whole number, and not negative.`);
}
