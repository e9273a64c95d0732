import type { Embeddings } from '@langchain/core/embeddings';
import { createEmbeddingMeter, type EmbeddingMeterOptions } from '@pawl/cost';
import { copyOf } from './copy-of.ts';
import type { AnyContext, CallContext } from './options.ts';
import { listening, watched } from './provider-replies.ts';
import { currentConfig } from './run-call.ts';

/** The options of `meterModel` for embeddings. Within a graph, a `scope` function gets the run's config. */
export interface MeterEmbeddingOptions<Context extends AnyContext = AnyContext> extends Omit<
  EmbeddingMeterOptions<CallContext<Context>>,
  'model'
> {
  /** The model in the price list, such as `openai:text-embedding-3-small`. By default the class and its model tell. */
  model?: string | undefined;
}

/** Whether a value is an embedding model, from whichever copy of LangChain. */
export function isEmbeddings(value: unknown): value is Embeddings {
  return typeof (value as Partial<Embeddings> | null | undefined)?.embedDocuments === 'function';
}

/** The methods that make a copy of an embedding model metered. One call holds all its batches and their retries. */
export function meteredMethods(model: Embeddings, options: MeterEmbeddingOptions): object {
  const meter = createEmbeddingMeter({ ...options, model: options.model ?? nameOf(model) });
  const inner = model.caller ? copyOf(model, { caller: watched(model.caller) }) : model;

  async function embed<T>(input: string[], send: () => Promise<T>): Promise<T> {
    const context = currentConfig();
    const call = await meter.begin({ input, context });
    const counts: unknown[] = [];
    const count = (raw: unknown): void => {
      const { usage, model, _request_id } = (raw ?? {}) as Record<
        string,
        Record<string, unknown> | undefined
      >;
      counts.push(usage?.prompt_tokens ?? usage?.total_tokens);
      call.observe({ raw: { model, _request_id } });
    };
    try {
      const vectors = await listening(count, send);
      // A batch that gives no count makes the sum NaN, which is no report.
      const inputTokens = counts.reduce((sum: number, tokens) => sum + Number(tokens), 0);
      call.observe({ usage: { inputTokens, outputTokens: 0 } });
      await call.finish();
      return vectors;
    } catch (error) {
      // The error of one batch does not make the others free.
      await (counts.length > 0 ? call.cancel() : call.fail(error));
      throw error;
    }
  }

  return {
    embedDocuments: (texts: string[]) => embed(texts, () => inner.embedDocuments(texts)),
    embedQuery: (text: string) => embed([text], () => inner.embedQuery(text)),
  };
}

/** Embeddings do not name their provider, so their class has to, as `OpenAIEmbeddings` does. */
function nameOf(embeddings: Embeddings): string {
  const { azureOpenAIApiDeploymentName, model, modelName } = embeddings as unknown as Record<
    string,
    string | undefined
  >;
  const provider = embeddings.constructor.name.replace(/Embeddings$/, '').toLowerCase();
  // Azure's class has a default model, whatever the deployment serves.
  const isDefault = model === 'text-embedding-ada-002';
  return `${provider}:${(isDefault ? azureOpenAIApiDeploymentName : undefined) ?? model ?? modelName}`;
}
