import {
  calcPrice,
  type ModelInfo,
  type ModelPrice,
  type PriceCalculation,
  type PriceContext,
  type Provider,
} from '@pydantic/genai-prices';
import type { Units } from './usage.ts';

/** Each of these always has a rate of its own, so a count of it without one is not priced rightly. */
const RATE_OF_UNIT = Object.entries({
  cache_read_tokens: 'cache_read_mtok',
  cache_write_1h_tokens: 'cache_write_1h_mtok',
  web_searches: 'web_searches_kcount',
  storage_searches: 'storage_searches_kcount',
});
/** The list needs these counts wherever a cache and the medium both have a rate. Providers leave out a zero. */
const NO_CACHED_MEDIA = { cache_audio_read_tokens: 0, cache_image_read_tokens: 0 };
/** What only some calls use. The names of its counts and of its rates both have the word. */
const EXTRAS = ['cache', 'write', 'audio', 'image', 'video', 'searches'];
const ID = 'only';

/** By the units that a call has used, of which providers report few combinations. */
const providers = new WeakMap<ModelInfo, Map<string, Provider>>();

/** Dollars, and whether there was a rate for all that they pay for. */
export interface Priced {
  usd: number;
  exact: boolean;
}

/** Has the price list's library price some counts. It throws if they contradict each other. */
export function priceAt(model: ModelInfo, units: Units, priceContext: PriceContext): Priced {
  const used = Object.keys(units).filter((unit) => units[unit]);
  const provider = providerOf(model, used, Object.keys(priceContext).length > 0);
  const counts = units.cache_read_tokens ? { ...NO_CACHED_MEDIA, ...units } : units;
  const { total_price, model_price } = calcPrice(counts, ID, { provider, priceContext }) as PriceCalculation;
  return {
    usd: total_price,
    exact: RATE_OF_UNIT.every(([unit, rate]) => !units[unit] || rate in model_price),
  };
}

/** A list of one model, without the rates that a call cannot be charged. The library checks each pair on every call. */
function providerOf(model: ModelInfo, used: readonly string[], hasService: boolean): Provider {
  const known = providers.get(model) ?? new Map<string, Provider>();
  const key = `${hasService} ${used.join()}`;
  let provider = known.get(key);
  if (provider) return provider;
  const unused = EXTRAS.filter((word) => !key.includes(word));
  const needed = (prices: ModelPrice): ModelPrice =>
    Object.fromEntries(
      Object.entries(prices).filter(([rate]) => !unused.some((word) => rate.includes(word))),
    );
  const narrow = <T extends { prices: ModelPrice }>(one: T): T => ({ ...one, prices: needed(one.prices) });
  const prices = Array.isArray(model.prices) ? model.prices.map(narrow) : needed(model.prices);
  const price_variants = hasService ? (model.price_variants ?? []).map(narrow) : [];
  provider = {
    id: ID,
    name: ID,
    api_pattern: '',
    models: [{ id: model.id, match: { equals: ID }, prices, price_variants }],
  };
  providers.set(model, known.set(key, provider));
  return provider;
}
