import type { ModelInfo, PriceCalculation, PriceContext } from '@pydantic/genai-prices';
import { type ModelName, readName } from './names.ts';
import { priceAt, type Priced } from './price-at.ts';
import { findListed, PRICE_LIST_VERSION, UnknownModelError } from './price-list.ts';
import { isStandard, ratesOf, readPriceContext } from './service-tiers.ts';
import type { Units } from './usage.ts';

/** Anthropic, the one provider with a one-hour cache, charges this multiple of the input price for a write. */
const ONE_HOUR_FACTOR = 2;
/** What a dated or a moving version adds to a model's name. */
const VERSION_SUFFIX = /-(?:latest|[\d-]{3,})$/;

/** A model's price, in US dollars per million tokens. Zero is a price. */
export interface ModelPrice {
  input: number | string;
  output: number | string;
  /** The default is the input price. */
  cacheRead?: number | string | undefined;
  /** The default is the input price. */
  cacheWrite?: number | string | undefined;
  /** For a write to Claude's one-hour cache. The default is twice the input price. */
  cacheWrite1h?: number | string | undefined;
  /** What charges record as their price version. The default spells out the rates. */
  version?: string | undefined;
}

/** The model and the tier that answered, where they are known. */
export interface Served {
  model?: string | undefined;
  serviceTier?: string | undefined;
}

/** What one model charges. */
export interface Tariff {
  name: ModelName;
  version: string;
  /** Whether the model has a rate, under the list's name for it, such as `input_audio_mtok`. */
  has(rate: string): boolean;
  /** Throws if the counts contradict each other. */
  price(units: Units, served: Served): Priced;
}

/** A model's tariff in the price list. Throws `UnknownModelError`. */
export function listedTariff(model: string, priceContext: PriceContext | undefined): Tariff {
  const name = readName(model);
  const asked = findListed(name);
  if (asked === undefined) throw new UnknownModelError(model);
  const chosen = readPriceContext(asked, priceContext);
  const servedAs = lastOf((served) => findServed(name, asked, served));
  return {
    name,
    version: PRICE_LIST_VERSION,
    has: (rate) => rate in asked.model_price,
    price(units, served) {
      const found = served.model === undefined ? asked : servedAs(served.model.toLowerCase());
      const entry = found ?? asked;
      const { priceContext, assumedFactor } = ratesOf(entry, chosen, served.serviceTier);
      const { usd, exact } = priceAt(entry.model, units, priceContext);
      if (assumedFactor === undefined) return { usd, exact: exact && found?.provider === asked.provider };
      // A tier changes the price of tokens, and not the fee for a search.
      const ofTokens = priceAt(
        entry.model,
        { ...units, web_searches: 0, storage_searches: 0 },
        priceContext,
      ).usd;
      return { usd: usd + ofTokens * (assumedFactor - 1), exact: false };
    },
  };
}

function findServed(name: ModelName, asked: PriceCalculation, model: string): PriceCalculation | undefined {
  if (model === name.model) return asked;
  const listed = findListed({ ...name, model }) ?? findListed(readName(model));
  // Bedrock's price depends on the region in the id, which a reply has only when a prompt router chose the model.
  if (name.provider === 'aws') return (model.startsWith('arn:') && listed) || asked;
  const isVersion = model.replace(VERSION_SUFFIX, '') === name.model.replace(VERSION_SUFFIX, '');
  return listed ?? (isVersion ? asked : undefined);
}

/** Searching the list is slow, and a model nearly always answers under the same name. */
function lastOf<T>(find: (name: string) => T): (name: string) => T {
  let last: { name: string; found: T } | undefined;
  return (name) => (last?.name === name ? last : (last = { name, found: find(name) })).found;
}

/** The tariff for a price that the user gave. Throws a TypeError if a rate is not an amount. */
export function givenTariff(model: string, price: ModelPrice): Tariff {
  const name = readName(model);
  const input = readRate('input', price.input);
  const output = readRate('output', price.output);
  const cacheRead = readRate('cacheRead', price.cacheRead ?? input);
  const cacheWrite = readRate('cacheWrite', price.cacheWrite ?? input);
  const oneHour = readRate(
    'cacheWrite1h',
    price.cacheWrite1h ?? Math.max(cacheWrite, input * ONE_HOUR_FACTOR),
  );
  const spelled = [
    input,
    output,
    cacheRead,
    cacheWrite,
    ...(price.cacheWrite1h === undefined ? [] : [oneHour]),
  ];
  // The user's rates are for tokens. Searches keep the list's fees.
  const asked = findListed(name);
  const { web_searches_kcount, storage_searches_kcount } = asked?.model_price ?? {};
  const prices: ModelInfo['prices'] = {
    input_mtok: input,
    output_mtok: output,
    cache_read_mtok: cacheRead,
    cache_write_mtok: cacheWrite,
    cache_write_1h_mtok: oneHour,
    ...(web_searches_kcount !== undefined && { web_searches_kcount }),
    ...(storage_searches_kcount !== undefined && { storage_searches_kcount }),
  };
  const rates = { id: 'given', match: { equals: 'given' }, prices };
  return {
    name,
    version: price.version ?? `override:${spelled.join('/')}`,
    has: (rate) => rate in prices,
    price(units, { model: served, serviceTier }) {
      const { usd, exact } = priceAt(rates, units, {});
      const hasMedia = units.input_audio_tokens || units.output_audio_tokens || units.output_image_tokens;
      // The price was given for one model. A name that the list lacks, such as a deployment's, may stand for any.
      const isOther = asked && served && findServed(name, asked, served.toLowerCase())?.model !== asked.model;
      return { usd, exact: exact && !hasMedia && !isOther && isStandard(serviceTier) };
    },
  };
}

function readRate(name: string, rate: unknown): number {
  const value = typeof rate === 'string' && /^\d+(?:\.\d+)?$/.test(rate) ? Number(rate) : rate;
  if (typeof value === 'number' && Number.isFinite(value) && value >= 0) return value;
  throw new TypeError(`price.${name} must be USD per million tokens, such as 2.5, and not negative.`);
}
