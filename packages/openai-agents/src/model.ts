import { type Model, type ModelRequest, type StreamEvent, Usage } from '@openai/agents';
import { type PauseOptions, pausesOnChallenge, RefusedError } from '@pawl/core/adapter';
import {
  createModelMeter,
  type MeteredCall,
  type MeterOptions,
  type ModelReply,
  type ModelRequest as MeterRequest,
  type TokenUsage,
} from '@pawl/cost';
import { letPause, pauseFor, withoutPauses } from './model-pause.ts';

/** OpenAI's models send these fields of `providerData` in place of `maxTokens`, or beside it. */
const PROVIDER_BOUNDS = ['max_output_tokens', 'max_completion_tokens', 'max_tokens'];
const MAX_HISTORIES = 10_000;
/** The tokens in each stored history. They go with the provider's model, which a server may meter anew for each request. */
const historiesByModel = new WeakMap<Model, Map<string | undefined, number>>();

/** The options of `meterModel`. The SDK gives a model no run context, so a `scope` function gets none. */
export interface MeterModelOptions extends MeterOptions, PauseOptions<[]> {}

/**
 * A model whose every request, and every retry by the runner, is held against the guard's limits and settled to
 * its usage. A challenge interrupts the run, and any other refusal ends it with a `RefusedError`.
 */
export function meterModel(model: Model, options: MeterModelOptions): Model {
  if (typeof model?.getResponse !== 'function')
    throw new TypeError(
      'meterModel takes a Model, not its name or a promise. Get one with: await provider.getModel(name).',
    );
  const meter = createModelMeter(options);
  const histories = historiesByModel.get(model) ?? new Map<string | undefined, number>();
  historiesByModel.set(model, histories);

  const describe = (request: ModelRequest): MeterRequest => ({
    ...readRequest(request),
    storedInputTokens: histories.get(request.conversationId ?? request.previousResponseId),
  });

  /** A request that continues a response or a conversation is billed for all of it, and sends only what is new. */
  const remember = (id: string | undefined, { inputTokens, outputTokens }: TokenUsage): void => {
    if (id === undefined) return;
    histories.delete(id);
    histories.set(id, inputTokens + outputTokens);
    if (histories.size > MAX_HISTORIES) histories.delete(histories.keys().next().value);
  };

  const sending: Model = {
    getResponse: (request) =>
      meter.generate(
        describe(request),
        (call) => model.getResponse(bounded(request, call)),
        ({ usage, output, responseId, requestId, providerData }) => {
          remember(request.conversationId ?? responseId, usage);
          return { raw: providerData, headers: { 'x-request-id': requestId }, usage, output };
        },
      ),
    getStreamedResponse: (request) =>
      meter.stream(
        describe(request),
        (call) => model.getStreamedResponse(bounded(request, call)),
        (event) => {
          if (event.type === 'response_done')
            remember(request.conversationId ?? event.response.id, event.response.usage);
          return readEvent(event);
        },
      ),
  };

  const metered: Model = {
    supportsPromptModelSelection: model.supportsPromptModelSelection,
    getResponse: (request) =>
      sending
        .getResponse(withoutPauses(request))
        .catch((error: unknown) => ({ usage: new Usage(), output: [pauseFor(error, request, options)] })),
    async *getStreamedResponse(request) {
      try {
        yield* sending.getStreamedResponse(withoutPauses(request));
      } catch (error) {
        const output = [pauseFor(error, request, options)];
        yield {
          type: 'response_done',
          response: {
            id: '',
            usage: { requests: 0, inputTokens: 0, outputTokens: 0, totalTokens: 0 },
            output,
          },
        };
      }
    },
    getRetryAdvice: (attempt) =>
      attempt.error instanceof RefusedError ? { suggested: false } : model.getRetryAdvice?.(attempt),
  };
  if (pausesOnChallenge(options) && options.guard.mayChallenge(options.name ?? 'model'))
    letPause(metered, options.guard);
  return metered;
}

function readRequest(request: ModelRequest): MeterRequest {
  const { systemInstructions, input, tools, handoffs, outputType, prompt, modelSettings, signal } = request;
  const bounds = [
    modelSettings.maxTokens,
    ...PROVIDER_BOUNDS.map((name): unknown => modelSettings.providerData?.[name]),
  ].filter((bound) => typeof bound === 'number');
  return {
    input: [systemInstructions, input, tools, handoffs, outputType, prompt],
    tools: [...tools, ...[modelSettings.providerData?.tools ?? []].flat()],
    settings: { ...modelSettings, ...modelSettings.providerData },
    maxOutputTokens: bounds.length > 0 ? Math.max(...bounds) : undefined,
    signal,
    context: undefined,
  };
}

function bounded(request: ModelRequest, { maxOutputTokens, signal }: MeteredCall): ModelRequest {
  const { maxTokens, providerData } = request.modelSettings;
  // OpenAI refuses a request that has both of its bounds.
  const isBounded = PROVIDER_BOUNDS.some((name) => typeof providerData?.[name] === 'number');
  const modelSettings = { ...request.modelSettings, maxTokens: isBounded ? maxTokens : maxOutputTokens };
  return { ...request, modelSettings, signal };
}

function readEvent(event: StreamEvent): ModelReply {
  if (event.type === 'output_text_delta') return { output: event.delta };
  if (event.type === 'model') return { raw: event.event };
  if (event.type !== 'response_done') return {};
  const { usage, output, requestId } = event.response;
  // The text of messages has come as deltas.
  const rest = output.filter(({ type }) => type !== 'message');
  return { headers: { 'x-request-id': requestId }, usage, output: rest };
}
