import type { Calibration } from './calibration.ts';
import { countInSlices } from './count.ts';
import type { Size } from './hold.ts';
import { estimate, type ModelCost } from './model-cost.ts';
import type { Pricing } from './pricer.ts';
import type { Receipt } from './receipt.ts';
import { servedIn } from './reported-cost.ts';
import type { Terms } from './terms.ts';
import { BY_BYTES } from './tokenizers.ts';
import { readUsage } from './usage.ts';

/** A request that is held. */
export interface Attempt {
  pricing: Pricing;
  calibration: Calibration;
  terms: Terms;
  size: Size;
  held: ModelCost;
  maxOutputTokens: number;
  /** The prompt's text, which the hold may have only sampled. */
  text: string;
  /** The input that is not in that text. */
  otherInputTokens: number;
}

/**
 * A fair estimate of a call that ended without its final usage: the input, and the output so far. The counts that
 * a stream gave on its way are preferred. Reasoning that no one saw is taken to be the model's usual, or else
 * to fill the bound.
 */
export async function unreportedCost(
  { pricing, calibration, terms, size, text, otherInputTokens }: Attempt,
  receipt: Receipt,
  reasonsUnseen: boolean,
): Promise<ModelCost> {
  const { tariff, tokenizer } = pricing;
  const count = async (part: string): Promise<number> =>
    calibration.correct(await countInSlices(part, await tokenizer.load()));
  const running = readUsage(receipt.ownUsage, tariff.name.provider)?.units;
  const written = await count(receipt.text());
  // Gemini has counted all its thoughts by the time that it writes.
  const reasoning = written > 0 ? (running?.output_reasoning_tokens ?? 0) : 0;
  const counted = running?.output_tokens ?? 0;
  // Anthropic's first event counts a token or two, and no later one counts any until the last.
  const soFar = counted > reasoning + written / 2 ? counted : reasoning + written;
  const unseen = reasonsUnseen && reasoning === 0 ? calibration.usualReasoning() : 0;
  const searches = written > 0 ? terms.hosted.find(({ kind }) => kind === 'webSearch')?.maxUses : 0;
  const units = {
    ...running,
    input_tokens: running?.input_tokens ?? (await count(text)) + otherInputTokens,
    output_tokens: Math.max(soFar, Math.min(receipt.isLost ? Infinity : soFar + unseen, size.outputTokens)),
    web_searches: receipt.webSearches ?? searches ?? 0,
  };
  return estimate(tariff, units, tokenizer.source, servedIn(receipt, terms));
}

/** Makes later estimates fairer with what a call reported. */
export function learnFrom(
  { pricing, calibration, terms, size, otherInputTokens }: Attempt,
  { usage, basis }: ModelCost,
): void {
  const reasoning = basis.tokens?.output_reasoning;
  if (reasoning) calibration.learnReasoning(reasoning);
  // The hold's count compares only if it was of bytes, and they were all that the model read.
  const isOnlyText = otherInputTokens === 0 && terms.hosted.length === 0 && !terms.compacts;
  if (isOnlyText && pricing.tokenizer === BY_BYTES)
    calibration.learnInput(size.inputTokens, usage.inputTokens);
}
