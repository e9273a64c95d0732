import { type Fields, fieldsOf, firstText, isObject, itemsOf } from './fields.ts';
import { readPrompt } from './prompt.ts';
import { chatDeltaOf, deltaOf, wholeOutputOf } from './raw-output.ts';
import { isStandard, readTier } from './service-tiers.ts';

const REQUEST_ID_HEADERS = ['x-request-id', 'request-id', 'x-amzn-requestid', 'apim-request-id'];
/** OpenAI bills these by the container or the image, and its usage leaves them out. */
const CALLS_WITH_FEES: ReadonlySet<unknown> = new Set(['code_interpreter_call', 'image_generation_call']);
/** OpenAI bills these a fixed block of input for each search, which their usage may leave out. */
const SEARCHES_BY_BLOCK = /^gpt-4(?:o|\.1)-mini/;
const REASONING_BLOCKS: ReadonlySet<unknown> = new Set(['reasoning', 'thinking', 'redacted_thinking']);

/** What is known of a model's answer, or of one chunk of a stream. Give all that you have. */
export interface ModelReply {
  /** The provider's parsed body or event, or an AI SDK model's result or part. */
  raw?: unknown;
  /** The response's headers, in lower case. They name the request. */
  headers?: Readonly<Record<string, unknown>> | undefined;
  /** The call's final usage, in any shape that a pricer reads, for when `raw` has none. Leave out a running count. */
  usage?: unknown;
  /** The text, reasoning and tool calls, in any shape. It is counted only if no usage comes. */
  output?: unknown;
  /** Set if the model sent its whole answer and that could not be read. The output is then taken to fill its bound. */
  isLost?: boolean | undefined;
}

/** All that the replies to one request have said about its cost. */
export class Receipt {
  /** The provider's own usage. */
  ownUsage: Fields | undefined;
  /** Whether that is a count from the middle of a stream. */
  isRunning = false;
  /** The usage that a framework or the caller gave. */
  givenUsage: Fields | undefined;
  model: string | undefined;
  serviceTier: string | undefined;
  requestId: string | undefined;
  replyId: string | undefined;
  /** Undefined unless the reply has a form that would show them. */
  webSearches: number | undefined;
  fileSearches: number | undefined;
  hasOtherFees = false;
  /** Whether a stream began a block of reasoning, of which OpenAI and Anthropic show at most a summary. */
  hasReasoned = false;
  isLost = false;
  /** What Vercel's AI Gateway says that it billed. */
  billedUsd: number | undefined;
  #givenText = '';
  #rawText = '';
  #rawOutput: unknown;

  /** The model has been paid for by now, so a reply that cannot be read must still reach its caller. */
  observe({ raw, headers, usage, output, isLost = false }: ModelReply): void {
    this.isLost ||= isLost;
    try {
      if (headers) this.#readHeaders(headers);
      if (isObject(raw)) this.#readEvent(raw);
      if (isObject(usage)) this.#readGiven(usage);
      if (output !== undefined) this.#givenText += readPrompt(output).text;
    } catch {
      // What was read before it stands.
    }
  }

  /** What the model has written so far. A framework may pass on less than the provider sent, such as no reasoning. */
  text(): string {
    const streamed = this.#rawText.length > this.#givenText.length ? this.#rawText : this.#givenText;
    try {
      return streamed || readPrompt(this.#rawOutput).text;
    } catch {
      return '';
    }
  }

  /** The AI SDK keeps the provider's own usage beside its summary. */
  #readGiven(usage: Fields): void {
    this.givenUsage = usage;
    if (isObject(usage.raw)) this.ownUsage ??= usage.raw;
  }

  #readHeaders(headers: Fields): void {
    this.requestId = firstText(...REQUEST_ID_HEADERS.map((name) => headers[name])) ?? this.requestId;
  }

  /** Each API and SDK wraps a reply in its own way. An inner part is nearer to the provider, so it is read later. */
  #readEvent(event: Fields): void {
    if (isObject(event.rawValue)) return this.#readEvent(event.rawValue);
    this.#rawText += deltaOf(event);
    if (event.type === 'response.output_item.done' && isSearch(fieldsOf(event.item)))
      this.webSearches = (this.webSearches ?? 0) + 1;
    this.hasReasoned ||= REASONING_BLOCKS.has(fieldsOf(event.item ?? event.content_block).type);
    for (const metadata of Object.values(fieldsOf(event.providerMetadata)).map(fieldsOf))
      this.#readMetadata(metadata);
    const response = fieldsOf(event.response);
    if (isObject(response.headers)) this.#readHeaders(response.headers);
    const bedrock = isObject(fieldsOf(event.metadata).usage) ? event.metadata : undefined;
    for (const part of [event, event.x_groq, event.message, bedrock, event.response, response.body])
      if (isObject(part)) this.#readReply(part, event.type === 'message_start' || isMidStream(part));
  }

  #readMetadata({ serviceTier, groundingMetadata, cost, generationId }: Fields): void {
    this.serviceTier ??= readTier(serviceTier);
    if (groundingMetadata !== undefined) this.#readGrounding(groundingMetadata);
    // With the user's own key the gateway bills nothing, and the provider sends the invoice.
    if (generationId !== undefined && Number(cost) > 0) this.billedUsd = Number(cost);
  }

  #readReply(reply: Fields, isRunning: boolean): void {
    const usage = reply.usage ?? reply.usageMetadata;
    if (isObject(usage) && isObject(usage.inputTokens)) this.#readGiven(usage);
    else if (isObject(usage)) {
      // Anthropic's last event leaves out, or sets to null, what has not changed since its first.
      this.ownUsage = { ...this.ownUsage };
      for (const name of Object.keys(usage)) if (usage[name] !== null) this.ownUsage[name] = usage[name];
      this.isRunning = isRunning;
    }
    const routed = fieldsOf(fieldsOf(reply.trace).promptRouter).invokedModelId;
    const model = firstText(routed, reply.model, reply.modelVersion, reply.model_name, reply.modelId);
    this.model = model ?? this.model;
    const latency = readTier(fieldsOf(reply.performanceConfig).latency);
    const tier = readTier(reply.service_tier ?? reply.serviceTier);
    this.serviceTier = (isStandard(latency) ? tier : latency) ?? this.serviceTier;
    this.requestId ??= firstText(reply._request_id, reply.requestId, fieldsOf(reply.$metadata).requestId);
    if (model !== undefined) this.replyId ??= firstText(reply.id, reply.responseId);
    this.#rawOutput = wholeOutputOf(reply) ?? this.#rawOutput;

    if (reply.object === 'response' && Array.isArray(reply.output))
      this.#readHostedCalls(itemsOf(reply.output), itemsOf(reply.tools));
    for (const { groundingMetadata } of itemsOf(reply.candidates)) this.#readGrounding(groundingMetadata);
  }

  #readHostedCalls(items: Fields[], tools: Fields[]): void {
    this.webSearches = items.filter(isSearch).length;
    this.fileSearches = items.filter(({ type }) => type === 'file_search_call').length;
    const isPreview = tools.some(({ type }) => String(type).startsWith('web_search_preview'));
    const searchesCostMore = this.webSearches > 0 && (isPreview || SEARCHES_BY_BLOCK.test(this.model ?? ''));
    this.hasOtherFees = searchesCostMore || items.some(({ type }) => CALLS_WITH_FEES.has(type));
  }

  #readGrounding(grounding: unknown): void {
    this.webSearches = Math.max(this.webSearches ?? 0, itemsOf(fieldsOf(grounding).webSearchQueries).length);
  }
}

/** Gemini, and some servers of Chat Completions, send the usage so far with every chunk. */
function isMidStream({ candidates, choices }: Fields): boolean {
  return (
    itemsOf(candidates).some(({ finishReason }) => !finishReason) ||
    itemsOf(choices).some((choice) => !choice.finish_reason && chatDeltaOf(choice) !== '')
  );
}

/** Opening a page that a search found is a call too, and has no fee. */
function isSearch({ type, action }: Fields): boolean {
  return type === 'web_search_call' && (fieldsOf(action).type ?? 'search') === 'search';
}
