import { readFileSync } from 'node:fs';
import { calcPrice, waitForUpdate } from '@pydantic/genai-prices';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { createPricer, UnknownModelError } from './index.ts';
import { priceAt } from './price-at.ts';

const price = { input: '3.00', cacheRead: '0.30', cacheWrite: '3.75', output: '15.00' };
const given = createPricer({ model: 'acme:large', price });
const listed = createPricer({ model: 'anthropic:claude-sonnet-4-5' });

test.each(
  Object.entries({
    Pawl: { inputTokens: 10_000, cacheReadTokens: 9000, cacheWriteTokens: 900, outputTokens: 200 },
    Anthropic: {
      input_tokens: 100,
      cache_read_input_tokens: 9000,
      cache_creation_input_tokens: 900,
      output_tokens: 200,
      cache_creation: null,
    },
    'OpenAI Responses': {
      input_tokens: 10_000,
      input_tokens_details: { cached_tokens: 9000, cache_write_tokens: 900 },
      output_tokens: 200,
      output_tokens_details: { reasoning_tokens: 50 },
    },
    'OpenAI Chat': {
      prompt_tokens: 10_000,
      prompt_tokens_details: { cached_tokens: 9000, cache_write_tokens: 900 },
      completion_tokens: 200,
    },
    'AI SDK model': {
      inputTokens: { total: 10_000, noCache: 100, cacheRead: 9000, cacheWrite: 900 },
      outputTokens: { total: 200 },
    },
    'AI SDK result': {
      inputTokens: 10_000,
      inputTokenDetails: { cacheReadTokens: 9000, cacheWriteTokens: 900 },
      outputTokens: 200,
    },
    LangChain: {
      input_tokens: 10_000,
      input_token_details: { cache_read: 9000, cache_creation: 900 },
      output_tokens: 200,
    },
    'Agents SDK': {
      inputTokens: 10_000,
      inputTokensDetails: [{ cached_tokens: 9000, cache_write_tokens: 900 }],
      outputTokens: 200,
    },
    'Agents SDK stream': {
      inputTokens: 10_000,
      inputTokensDetails: { cached_tokens: 9000, cache_write_tokens: 900 },
      outputTokens: 200,
    },
    Bedrock: { inputTokens: 100, cacheReadInputTokens: 9000, cacheWriteInputTokens: 900, outputTokens: 200 },
  }),
)('cached tokens are counted once in the usage of %s', (_, usage) => {
  for (const pricer of [given, listed])
    expect(pricer.reported(usage)?.cost).toEqual({ USD: '0.009375', tokens: 10_200 });
});

test("Gemini's thoughts are output", () => {
  const usage = {
    promptTokenCount: 1000,
    cachedContentTokenCount: 800,
    candidatesTokenCount: 100,
    thoughtsTokenCount: 400,
  };
  expect(createPricer({ model: 'google:gemini-2.5-pro' }).reported(usage).cost).toEqual({
    USD: '0.00535',
    tokens: 1500,
  });
});

test("long contexts, the one-hour cache, searches and service tiers have the list's rates", () => {
  expect(listed.reported({ inputTokens: 300_000, outputTokens: 0 }).cost.USD).toBe('1.8');
  const raw = {
    input_tokens: 0,
    cache_creation_input_tokens: 1000,
    cache_creation: { ephemeral_1h_input_tokens: 1000 },
    output_tokens: 0,
  };
  expect(listed.reported(raw).cost.USD).toBe('0.006');
  expect(
    listed.reported({ inputTokens: { total: 1000, cacheWrite: 1000 }, outputTokens: { total: 0 }, raw }).cost
      .USD,
  ).toBe('0.006');
  expect(
    listed.reported({ input_tokens: 1000, output_tokens: 0, server_tool_use: { web_search_requests: 2 } })
      .cost.USD,
  ).toBe('0.023');
  const batch = createPricer({ model: 'openai:gpt-4o', priceContext: { processing: 'batch' } });
  expect(batch.reported({ inputTokens: 1000, outputTokens: 0 }).cost.USD).toBe('0.00125');
});

test.each(
  [
    undefined,
    null,
    '12',
    [],
    {},
    { inputTokens: 0, outputTokens: 0 },
    { inputTokens: 10 },
    { inputTokens: 10, outputTokens: -1 },
    { inputTokens: Number.NaN, outputTokens: 1 },
    { inputTokens: 1.5, outputTokens: 1 },
    { inputTokens: '10', outputTokens: 1 },
    { inputTokens: 1e300, outputTokens: 1 },
    { inputTokens: 10, outputTokens: 1, cacheReadTokens: 11 },
    { inputTokens: { total: undefined }, outputTokens: { total: undefined } },
    { prompt_tokens: 10 },
    { input_tokens: 10, output_tokens: 1, cache_read_input_tokens: -5 },
  ].map((usage) => [usage]),
)('%j is no report', (usage) => {
  expect(given.reported(usage)).toBeUndefined();
});

test('a cost is the exact product, rounded up to a nano-dollar', async () => {
  const tokens = fc.integer({ min: 1, max: 2_000_000 });
  const rate = fc.integer({ min: 0, max: 1_000_000 });
  await fc.assert(
    fc.asyncProperty(tokens, tokens, rate, rate, async (inputTokens, outputTokens, input, output) => {
      const pricer = createPricer({
        model: 'acme:any',
        price: { input: input / 10_000, output: output / 10_000 },
      });
      const [whole, fraction = ''] = pricer.reported({ inputTokens, outputTokens }).cost.USD.split('.');
      const tenths = BigInt(inputTokens) * BigInt(input) + BigInt(outputTokens) * BigInt(output);
      expect(BigInt(whole + fraction.padEnd(9, '0'))).toBe((tenths + 9n) / 10n);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each(['openai:gpt-mystery', 'acme:gpt-4o', 'openai:whisper-1', 'cerebras:qwen-3-coder-480b', ''])(
  '"%s" has no token price, and is refused',
  (model) => {
    expect(() => createPricer({ model })).toThrow(UnknownModelError);
  },
);

test('an unknown model is recognised by another copy of the package, and not by a subclass', async () => {
  vi.resetModules();
  const copy = await import('./index.ts');
  class Narrower extends UnknownModelError {}
  const error = new copy.UnknownModelError('acme:large');
  expect(copy.UnknownModelError).not.toBe(UnknownModelError);
  expect(error).toBeInstanceOf(UnknownModelError);
  expect(error).not.toBeInstanceOf(Narrower);
  expect(error.name).toBe('UnknownModelError');
});

test.each([' OpenAI:GPT-4o ', 'openai.responses:gpt-4o', 'gpt-4o'])('"%s" is the same model', (model) => {
  const { cost, basis } = createPricer({ model }).estimated({ inputTokens: 1000, outputTokens: 100 });
  expect([cost.USD, basis.source]).toEqual(['0.0035', 'provider_tokenizer']);
});

test.each([
  ['openai/gpt-4o', 'openai', '0.035'],
  ['gateway:openai/gpt-4o', 'openai', '0.035'],
  ['openrouter:openai/gpt-4o', 'openrouter', '0.035'],
  ['azure.responses:gpt-4o', 'azure', '0.035'],
  ['azure-openai:gpt-4o', 'azure', '0.035'],
  ['ft:gpt-4o-mini-2024-07-18:acme::a1', 'openai', '0.0042'],
  ['xai.chat:grok-4', 'x-ai', '0.045'],
  ['x-ai/grok-4', 'x-ai', '0.045'],
  ['groq.chat:openai/gpt-oss-120b', 'groq', '0.0021'],
  ['models/gemini-2.5-pro', 'google', '0.0225'],
  ['google_genai:models/gemini-2.5-pro', 'google', '0.0225'],
  ['vertex.anthropic.messages:claude-sonnet-4-5@20250929', 'google', '0.045'],
  ['anthropic.claude-3-5-sonnet-20241022-v2:0', 'aws', '0.045'],
  ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', 'aws', '0.0495'],
  ['bedrock.anthropic.messages:us.anthropic.claude-sonnet-4-5-20250929-v1:0', 'aws', '0.0495'],
  [
    'arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-sonnet-4-5-20250929-v1:0',
    'aws',
    '0.0495',
  ],
  ['text-embedding-3-small', 'openai', '0.0002'],
])('"%s" is priced as the list prices it', (model, provider, USD) => {
  expect(createPricer({ model }).reported({ inputTokens: 10_000, outputTokens: 1000 })).toMatchObject({
    cost: { USD },
    basis: { provider, estimated: false },
  });
});

test.each([
  'not-openai:gpt-4o',
  'ollama:gpt-oss:20b',
  'acme/gpt-4o',
  'azure:my-deployment',
  'ft:gpt-4.1:acme',
  ':gpt-4o',
])('a price for "%s" would be a guess', (model) => {
  expect(() => createPricer({ model })).toThrow(UnknownModelError);
});

test('a priceContext is understood, or is an error, and the tier that was served comes first', () => {
  const usage = { prompt_tokens: 10_000, completion_tokens: 1000 };
  const pricer = createPricer({ model: 'gpt-5', priceContext: { serviceTier: 'Priority' } });
  expect(pricer.reported(usage).cost.USD).toBe('0.045');
  expect(pricer.reported({ usage, service_tier: 'default' }).cost.USD).toBe('0.0225');
  for (const priceContext of [{ tier: 'priority' }, { service_tier: 'prority' }])
    expect(() => createPricer({ model: 'gpt-5', priceContext })).toThrow(/selects no rates.*"priority"/);
  expect(() => createPricer({ model: 'azure:gpt-5', priceContext: { service_tier: 'flex' } })).toThrow(
    TypeError,
  );
});

test("a user's price covers the one-hour cache and searches, and says what it cannot price", () => {
  const charged = (usage, more) => {
    const { cost, basis } = createPricer({
      model: 'claude-sonnet-4-5',
      price: { ...price, ...more },
    }).reported(usage);
    return [cost.USD, basis.estimated];
  };
  const cache = {
    cache_creation_input_tokens: 100_000,
    cache_creation: { ephemeral_1h_input_tokens: 100_000 },
  };
  const tokens = { input_tokens: 10, output_tokens: 100 };
  const searched = { ...tokens, server_tool_use: { web_search_requests: 5 } };
  expect(charged({ ...tokens, ...cache })).toEqual(['0.60153', false]);
  expect(charged({ ...tokens, ...cache }, { cacheWrite1h: 5 })).toEqual(['0.50153', false]);
  expect(charged(searched)).toEqual(['0.05153', false]);
  expect(given.reported(searched).basis.estimated).toBe(true);
  const audio = { prompt_tokens: 10, completion_tokens: 1, prompt_tokens_details: { audio_tokens: 9 } };
  expect(given.reported(audio).basis.estimated).toBe(true);
});

test.each([
  ['gemini-2.5-pro', { input_tokens: 7000, output_tokens: 2000, total_tokens: 11_000 }, '0.04875', true],
  [
    'grok-3-mini',
    { input_tokens: 100, output_tokens: 50, total_tokens: 2150, output_token_details: { reasoning: 2000 } },
    '0.001055',
    false,
  ],
  [
    'grok-3-mini',
    {
      prompt_tokens: 100,
      completion_tokens: 2050,
      total_tokens: 2150,
      completion_tokens_details: { reasoning_tokens: 2000 },
    },
    '0.001055',
    false,
  ],
  [
    'grok-3-mini',
    { inputTokens: { total: 100 }, outputTokens: { total: 50, reasoning: 2000 } },
    '0.001055',
    false,
  ],
  ['gpt-audio', { inputTokens: { total: 1000 }, outputTokens: { total: 1000 } }, '0.0125', true],
  ['gpt-4o', { inputTokens: { total: 1000 }, outputTokens: { total: 1000 } }, '0.0125', false],
  ['gpt-4o', { prompt_tokens: 1000, completion_tokens: 1000, total_tokens: 1500 }, '0.0125', true],
  [
    'claude-sonnet-4-5',
    { input_tokens: 1000, output_tokens: 0, input_token_details: { cache_creation: 1000 } },
    '0.00375',
    true,
  ],
])(
  '%s with %j is checked against its total, and for what a summary hides',
  (model, usage, USD, estimated) => {
    expect(createPricer({ model }).reported(usage)).toMatchObject({ cost: { USD }, basis: { estimated } });
  },
);

test('a price of zero is a price, and what is no amount is refused', () => {
  expect(
    createPricer({ model: 'local:llama', price: { input: 0, output: 0 } }).reported({
      inputTokens: 9,
      outputTokens: 9,
    }).cost.USD,
  ).toBe('0');
  for (const output of [undefined, null, '', -1, Number.NaN, '1,5'])
    expect(() => createPricer({ model: 'acme:large', price: { input: 1, output } })).toThrow(/price\.output/);
});

test('a charge names the pinned price list, or the override', () => {
  const { dependencies } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
  const versionOf = (pricer) => pricer.reported({ inputTokens: 1, outputTokens: 1 }).basis.priceVersion;
  expect(versionOf(listed)).toBe(`genai-prices@${dependencies['@pydantic/genai-prices']}`);
  expect(versionOf(given)).toBe('override:3/15/0.3/3.75');
  expect(
    versionOf(createPricer({ model: 'openai:gpt-4o', price: { ...price, version: 'contract-7' } })),
  ).toBe('contract-7');
});

test('a finished call is priced in the best tier that it has', async () => {
  const call = { input: 'hello world', output: 'hello' };
  const openAi = createPricer({ model: 'openai:gpt-4o' });
  expect(await openAi.cost({ ...call, usage: { inputTokens: 7, outputTokens: 7 } })).toMatchObject({
    cost: { tokens: 14 },
    basis: { source: 'self_reported', estimated: false },
  });
  expect(await openAi.cost({ ...call, usage: { inputTokens: -7 } })).toMatchObject({
    cost: { tokens: 3 },
    basis: { source: 'provider_tokenizer', estimated: true },
  });
  expect(await listed.cost(call)).toMatchObject({
    cost: { tokens: 6 },
    basis: { source: 'generic_fallback', estimated: true },
  });
});

test.each([
  {},
  { cache_read_tokens: 100 },
  { cache_write_tokens: 200, cache_write_1h_tokens: 50, web_searches: 2 },
  { cache_read_tokens: 100, input_audio_tokens: 300, output_reasoning_tokens: 40 },
  { input_image_tokens: 300, input_video_tokens: 20, output_image_tokens: 70, storage_searches: 1 },
])('tokens with %j cost what the whole price list says, for each model and service', async (more) => {
  const orError = (price) => {
    try {
      return price();
    } catch {
      return 'error';
    }
  };
  let compared = 0;
  for (const provider of (await waitForUpdate())!) {
    for (const model of provider.models) {
      const whole = { ...provider, models: [{ ...model, match: { equals: 'it' } }] };
      for (const priceContext of [{}, ...(model.price_variants ?? []).map(({ when }) => when)]) {
        for (const input_tokens of [1237, 300_001]) {
          const units = { input_tokens, output_tokens: 789, ...more };
          const usage = { cache_audio_read_tokens: 0, cache_image_read_tokens: 0, ...units };
          const listed = orError(
            () => calcPrice(usage, 'it', { provider: whole, priceContext })!.total_price,
          );
          expect([model.id, orError(() => priceAt(model, units, priceContext).usd)]).toEqual([
            model.id,
            listed,
          ]);
          if (listed !== 'error') compared++;
        }
      }
    }
  }
  expect(compared).toBeGreaterThan(2000);
});
