import { extractUsage, findProvider, type Usage } from '@pydantic/genai-prices';
import { type Fields, fieldsOf, firstText, isCount, isObject, itemsOf } from './fields.ts';

/** The tokens of one model call. */
export interface TokenUsage {
  /** All input, with what was read from or written to a cache. */
  inputTokens: number;
  /** All output, with reasoning. */
  outputTokens: number;
  cacheReadTokens?: number | undefined;
  cacheWriteTokens?: number | undefined;
}

/** Counts under the price list's names. */
export type Units = Usage & { input_tokens: number; output_tokens: number };

/** What one usage object says. */
export interface UsageReport {
  units: Units;
  /** What Anthropic bills beside those counts: a compaction, or an advisor's turn on its own model. */
  extras: { units: Units; model: string | undefined }[];
  /** Whether it is a framework's summary of the provider's usage. */
  isSummary: boolean;
  /** Whether its counts leave it open what is billed, as when they do not add up to their total. */
  isDoubtful: boolean;
  /** What the provider says that it billed. */
  billedUsd: number | undefined;
}

/** The price list's names for a medium's tokens and for their rate. */
interface Medium {
  unit: string;
  rate: string;
}

const mediaOf = (way: string): Medium[] =>
  ['audio', 'image', 'video'].map((one) => ({ unit: `${way}_${one}_tokens`, rate: `${way}_${one}_mtok` }));
/** The dearest comes first. */
export const INPUT_MEDIA: readonly Medium[] = mediaOf('input');
export const OUTPUT_MEDIA: readonly Medium[] = mediaOf('output');

const ANTHROPIC_FIELDS = [
  'cache_read_input_tokens',
  'cache_creation_input_tokens',
  'cache_creation',
  'server_tool_use',
];
const BEDROCK_FIELDS = ['cacheReadInputTokens', 'cacheWriteInputTokens'];
const SUMMARY_FIELDS = [
  'input_token_details',
  'output_token_details',
  'inputTokenDetails',
  'inputTokensDetails',
];
const XAI_TICKS_PER_USD = 1e10;

/**
 * Reads the usage that a provider or a framework reported. Gives undefined for anything that is not a whole
 * report. Every call has input, so a report of none is how frameworks say that they do not know.
 */
export function readUsage(usage: unknown, provider: string | undefined): UsageReport | undefined {
  if (!isObject(usage)) return undefined;
  const units = unitsOf(usage, provider);
  if (units === undefined) return undefined;
  const addsUp = reconcile(units, usage.total_tokens ?? usage.totalTokens ?? usage.totalTokenCount);

  const iterations = itemsOf(usage.iterations);
  const apart = iterations.filter(({ type }) => type === 'compaction' || type === 'advisor_message');
  const extras = apart.flatMap((iteration) => {
    const more = unitsOf(iteration, provider);
    return more ? [{ units: more, model: firstText(iteration.model) }] : [];
  });
  // After a fallback, the reply does not say whether the attempt that was declined is billed.
  const fellBack = iterations.some(({ type }) => type === 'fallback_message');
  return {
    units,
    extras,
    isSummary: isObject(usage.inputTokens) || SUMMARY_FIELDS.some((name) => name in usage),
    isDoubtful: !addsUp || fellBack || extras.length < apart.length,
    // A proxy that has no price for a model reports a cost of zero. Only OpenRouter has models that are free.
    billedUsd: provider === 'openrouter' ? billedIn(usage) : billedIn(usage) || undefined,
  };
}

function unitsOf(usage: Fields, provider: string | undefined): Units | undefined {
  try {
    const units: Usage = {};
    for (const [unit, count] of Object.entries(translate(usage, provider))) {
      if (isCount(count)) units[unit] = count;
      else if ((count ?? null) !== null) return undefined;
    }
    const { input_tokens = 0, output_tokens, cache_read_tokens = 0, cache_write_tokens = 0 } = units;
    const isWhole = input_tokens > 0 && output_tokens !== undefined;
    return isWhole && cache_read_tokens + cache_write_tokens <= input_tokens ? (units as Units) : undefined;
  } catch {
    return undefined;
  }
}

function translate(usage: Fields, provider: string | undefined): Fields {
  if (BEDROCK_FIELDS.some((name) => name in usage)) return extract('aws', 'default', { usage });
  if ('inputTokens' in usage) return fromCamelCase(usage);
  // Gemini leaves out a count of zero.
  if ('promptTokenCount' in usage)
    return { output_tokens: 0, ...extract('google', 'default', { usageMetadata: usage }) };
  if ('prompt_tokens' in usage) return fromChat(usage, provider);
  if ('input_token_details' in usage || 'output_token_details' in usage) return fromLangChain(usage);
  return ANTHROPIC_FIELDS.some((name) => name in usage)
    ? extract('anthropic', 'default', { usage })
    : extract('openai', 'responses', { usage });
}

function extract(providerId: string, flavor: string, response: Fields): Fields {
  const provider = findProvider({ providerId });
  return provider ? extractUsage(provider, response, flavor).usage : {};
}

/** Many serve OpenAI's Chat Completions, with counts of their own beside OpenAI's. */
function fromChat(usage: Fields, providerId: string | undefined): Fields {
  // An embedding has no output.
  if (usage.completion_tokens === undefined && usage.total_tokens === usage.prompt_tokens)
    return { input_tokens: usage.prompt_tokens, output_tokens: 0 };
  const own = findProvider({ providerId: providerId ?? 'openai' })?.extractors?.find(({ mappings }) =>
    mappings.some(({ path }) => path === 'prompt_tokens'),
  );
  return {
    cache_read_tokens: usage.prompt_cache_hit_tokens ?? usage.cached_tokens ?? usage.num_cached_tokens,
    cache_write_tokens: usage.cache_creation_input_tokens,
    ...extract('openai', 'chat', { usage }),
    ...(own && providerId && providerId !== 'openai' && extract(providerId, own.api_flavor, { usage })),
  };
}

function fromLangChain(usage: Fields): Fields {
  const input = fieldsOf(usage.input_token_details);
  const output = fieldsOf(usage.output_token_details);
  return {
    input_tokens: usage.input_tokens,
    output_tokens: usage.output_tokens,
    cache_read_tokens: input.cache_read,
    cache_write_tokens: input.cache_creation,
    input_audio_tokens: input.audio,
    output_audio_tokens: output.audio,
    output_reasoning_tokens: output.reasoning,
  };
}

/** `TokenUsage`, the AI SDK's usage as a model gives it or as a result does, and the OpenAI Agents SDK's. */
function fromCamelCase(usage: Fields): Fields {
  const input = fieldsOf(usage.inputTokens);
  const output = fieldsOf(usage.outputTokens);
  const details = { ...usage, ...fieldsOf(usage.inputTokenDetails), ...fieldsOf(usage.outputTokenDetails) };
  const perRequest = itemsOf([usage.inputTokensDetails, usage.outputTokensDetails].flat());
  const sum = (name: string): number => perRequest.reduce((total, row) => total + Number(row[name] ?? 0), 0);
  return {
    input_tokens: input.total ?? usage.inputTokens,
    output_tokens: output.total ?? usage.outputTokens,
    cache_read_tokens: input.cacheRead ?? details.cacheReadTokens ?? sum('cached_tokens'),
    cache_write_tokens: input.cacheWrite ?? details.cacheWriteTokens ?? sum('cache_write_tokens'),
    output_reasoning_tokens: output.reasoning ?? details.reasoningTokens ?? sum('reasoning_tokens'),
  };
}

/**
 * Makes the counts agree with their own total, and tells whether the difference was accounted for. Some providers
 * count reasoning within the output and some beside it. Tokens that nothing explains are charged as output.
 */
function reconcile(units: Units, total: unknown): boolean {
  const { output_reasoning_tokens: reasoning = 0, cache_read_tokens = 0, cache_write_tokens = 0 } = units;
  const beside = reasoning > units.output_tokens ? reasoning : 0;
  const missing = isCount(total) && total > 0 ? total - units.input_tokens - units.output_tokens : beside;
  const isReasoning = Math.abs(missing) === reasoning && units.output_tokens + missing >= reasoning;
  if (missing > 0 || isReasoning) units.output_tokens += missing;
  // Some of Bedrock's models leave the cache out of their total.
  return missing === 0 || isReasoning || missing === -(cache_read_tokens + cache_write_tokens);
}

/** xAI, OpenRouter and Perplexity say what they billed. With the user's own key, OpenRouter's cost is only its fee. */
function billedIn({ cost, cost_details, is_byok, cost_in_usd_ticks }: Fields): number | undefined {
  if (isCount(cost_in_usd_ticks)) return cost_in_usd_ticks / XAI_TICKS_PER_USD;
  const amounts = [fieldsOf(cost).total_cost ?? cost];
  if (is_byok === true) amounts.push(fieldsOf(cost_details).upstream_inference_cost);
  const isAmount = (value: unknown): value is number => Number.isFinite(value) && (value as number) >= 0;
  return amounts.every(isAmount) ? amounts.reduce((sum, amount) => sum + amount) : undefined;
}
