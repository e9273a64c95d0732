import type { HostedTool } from './hosted-tools.ts';
import { type CostTier, estimate, type ModelCost } from './model-cost.ts';
import { isStandard } from './service-tiers.ts';
import type { Tariff } from './tariff.ts';
import type { Terms } from './terms.ts';
import { INPUT_MEDIA, OUTPUT_MEDIA, type Units } from './usage.ts';

/** What is held for the pages or passages that one use of a hosted tool brings into the prompt. */
const TOKENS_PER_USE = 10_000;
/** OpenAI's models that charge for a cache write make one unasked. */
const WRITES_UNASKED = /(?:^|\/)gpt-/;
const FEES: Partial<Record<HostedTool['kind'], string>> = {
  webSearch: 'web_searches_kcount',
  fileSearch: 'storage_searches_kcount',
};

/** The most tokens of a request. */
export interface Size {
  /** All input, with the attachments. */
  inputTokens: number;
  attachmentTokens: number;
  outputTokens: number;
}

/** The most that a request allows itself to cost. */
export function holdFor(tariff: Tariff, size: Size, terms: Terms, source: CostTier): ModelCost {
  const uses = (kind?: HostedTool['kind']): number =>
    terms.hosted.reduce(
      (sum, tool) => sum + (tool.kind === (kind ?? tool.kind) ? (tool.maxUses ?? 1) : 0),
      0,
    );
  // The model reads the prompt again after each use of a hosted tool, and after a compaction.
  const compactions = terms.compacts ? 1 : 0;
  const input = size.inputTokens * (1 + uses() + compactions) + uses() * TOKENS_PER_USE;
  const output = size.outputTokens * (1 + compactions);
  const units: Units = {
    input_tokens: input,
    output_tokens: output,
    web_searches: uses('webSearch'),
    storage_searches: uses('fileSearch'),
  };
  const inputMedium = INPUT_MEDIA.find(({ rate }) => tariff.has(rate));
  const outputMedium = OUTPUT_MEDIA.find(({ rate }) => tariff.has(rate));
  if (outputMedium) units[outputMedium.unit] = output;
  if (inputMedium) units[inputMedium.unit] = size.attachmentTokens;

  const asked = { serviceTier: isStandard(terms.serviceTier) ? undefined : terms.serviceTier };
  // A request for a cheaper tier may be served, and billed, at the standard one.
  const holds = [estimate(tariff, units, source)];
  if (asked.serviceTier) holds.push(estimate(tariff, units, source, asked));
  const writesUnasked = tariff.has('cache_write_mtok') && WRITES_UNASKED.test(tariff.name.model);
  if (!inputMedium && (terms.cacheWrite || writesUnasked)) {
    const oneHour = terms.cacheWrite === '1h' ? input : 0;
    const written = { ...units, cache_write_tokens: input, cache_write_1h_tokens: oneHour };
    holds.push(estimate(tariff, written, source, asked));
  }
  return holds.reduce((most, hold) => (Number(hold.cost.USD) > Number(most.cost.USD) ? hold : most));
}

/** A hosted tool whose cost the request does not bound, and that the user has not listed. */
export function unboundedTool(
  tariff: Tariff,
  terms: Terms,
  unguarded: readonly string[],
): string | undefined {
  const isBounded = ({ kind, maxUses }: HostedTool): boolean =>
    maxUses !== undefined && (kind === 'tokensOnly' || tariff.has(FEES[kind] ?? ''));
  const isListed = ({ names }: HostedTool): boolean => names.some((name) => unguarded.includes(name));
  return terms.hosted.find((tool) => !isBounded(tool) && !isListed(tool))?.names[0];
}
