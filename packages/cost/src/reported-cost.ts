import type { Fields } from './fields.ts';
import { type Costing, type ModelCost, modelCost } from './model-cost.ts';
import type { Receipt } from './receipt.ts';
import { isStandard, readTier } from './service-tiers.ts';
import type { Tariff } from './tariff.ts';
import { ALWAYS_SEARCHES, type Terms } from './terms.ts';
import { INPUT_MEDIA, OUTPUT_MEDIA, readUsage, type Units, type UsageReport } from './usage.ts';

/** Up to 2.5, Gemini bills a grounded prompt once, however many searches it takes. */
const BILLS_ONE_SEARCH = /gemini-[12]/;

/**
 * The cost of a call from the usage in its receipt, or undefined if that has no whole and final usage. It is an
 * estimate if anything that could change the price is not known. `terms` are the request's, where that is at hand.
 */
export function reportedCost(tariff: Tariff, receipt: Receipt, terms?: Terms): ModelCost | undefined {
  const { provider } = tariff.name;
  if (receipt.isRunning) return undefined;
  const report = readUsage(receipt.ownUsage, provider) ?? readUsage(receipt.givenUsage, provider);
  // A report of no output, beside some output, is only the count from the start of a stream.
  if (report === undefined || (report.units.output_tokens === 0 && receipt.text() !== '')) return undefined;

  const served = servedIn(receipt, terms);
  const units = { ...report.units, ...searchesIn(receipt, report.units, tariff, terms) };
  if (report.isSummary && terms?.cacheWrite === '1h') units.cache_write_1h_tokens = units.cache_write_tokens;
  try {
    const parts = [{ units, model: served.model }, ...report.extras];
    const prices = parts.map((part) =>
      tariff.price(part.units, { ...served, model: part.model ?? served.model }),
    );
    const billedUsd = report.billedUsd ?? receipt.billedUsd;
    const isExact =
      prices.every(({ exact }) => exact) &&
      !report.isDoubtful &&
      !(report.isSummary && summaryHidesPrice(tariff, report, terms)) &&
      !hasUnknownFees(tariff, receipt, terms) &&
      (servedTier(receipt) !== undefined || isStandard(terms?.serviceTier));
    return modelCost(tariff, {
      ...served,
      usd: billedUsd ?? prices.reduce((sum, { usd }) => sum + usd, 0),
      units: parts.map((part) => part.units).reduce(added),
      source: 'self_reported',
      estimated: billedUsd === undefined && !isExact,
    });
  } catch {
    // The price list found that the parts add up to more than their whole.
    return undefined;
  }
}

/** Who answered a request. Where the reply names no tier, it is taken to be the one that was asked for. */
export function servedIn(
  receipt: Receipt,
  terms?: Terms,
): Pick<Costing, 'model' | 'serviceTier' | 'requestId'> {
  const asked = isStandard(terms?.serviceTier) ? undefined : terms?.serviceTier;
  return {
    model: receipt.model,
    serviceTier: servedTier(receipt) ?? asked,
    requestId: receipt.requestId ?? receipt.replyId,
  };
}

/** Anthropic and Gemini name the tier in their usage. */
function servedTier(receipt: Receipt): string | undefined {
  const { service_tier, serviceTier, trafficType, speed, inference_geo } = providersUsage(receipt);
  const tier =
    readTier(service_tier ?? serviceTier ?? trafficType, speed, inference_geo) ?? receipt.serviceTier;
  return tier === 'auto' ? undefined : tier;
}

function providersUsage({ ownUsage, givenUsage }: Receipt): Fields {
  return ownUsage ?? givenUsage ?? {};
}

/** Anthropic counts searches in its usage. Others show them in the reply, and else the request's bound stands in. */
function searchesIn(receipt: Receipt, units: Units, { name }: Tariff, terms?: Terms): Partial<Units> {
  const allowed = terms?.hosted.find(({ kind }) => kind === 'webSearch');
  const assumed = allowed && !showsSearches(receipt) ? (allowed.maxUses ?? 1) : 0;
  const searches = units.web_searches ?? receipt.webSearches ?? assumed;
  return {
    web_searches: BILLS_ONE_SEARCH.test(receipt.model ?? name.model) ? Math.min(searches, 1) : searches,
    storage_searches: receipt.fileSearches ?? 0,
  };
}

function showsSearches(receipt: Receipt): boolean {
  const usage = providersUsage(receipt);
  return (
    receipt.webSearches !== undefined || 'server_tool_use' in usage || 'cache_read_input_tokens' in usage
  );
}

function hasUnknownFees({ name }: Tariff, receipt: Receipt, terms: Terms | undefined): boolean {
  const isUnknown = {
    webSearch: !showsSearches(receipt),
    fileSearch: receipt.fileSearches === undefined,
    tokensOnly: false,
    other: true,
  };
  const hosted = terms?.hosted ?? [];
  return (
    receipt.hasOtherFees || ALWAYS_SEARCHES.test(name.model) || hosted.some(({ kind }) => isUnknown[kind])
  );
}

/** A summary has no cache lifetimes, media, further passes or bill. Without the request, any of them may have been there. */
function summaryHidesPrice(tariff: Tariff, { units }: UsageReport, terms: Terms | undefined): boolean {
  const { provider, model } = tariff.name;
  const mayBeOneHour = model.includes('claude') && terms?.cacheWrite !== '5m';
  const hasRate = ({ rate }: { rate: string }): boolean => tariff.has(rate);
  return (
    provider === 'openrouter' ||
    (mayBeOneHour && Boolean(units.cache_write_tokens)) ||
    OUTPUT_MEDIA.some(hasRate) ||
    (INPUT_MEDIA.some(hasRate) && terms?.attachments !== 0) ||
    (terms !== undefined && (terms.compacts || terms.hosted.length > 0))
  );
}

function added(sum: Units, more: Units): Units {
  const total = { ...sum };
  for (const [unit, count = 0] of Object.entries(more)) total[unit] = (total[unit] ?? 0) + count;
  return total;
}
