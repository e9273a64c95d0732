import { hash } from 'node:crypto';
import type { Call } from '@pawl/core';
import { describeCall, listedTools, requireGuard } from '@pawl/core/adapter';
import { admit } from './admission.ts';
import { calibrationOf } from './calibration.ts';
import { countForHold } from './count.ts';
import { isCount } from './fields.ts';
import { holdFor, unboundedTool } from './hold.ts';
import type { EmbeddingMeterOptions, MeterOptions, ModelMeter, ModelRequest } from './meter-types.ts';
import { type MeteredCall, meteredCall, unpricedCall } from './metered-call.ts';
import { UnknownModelError } from './price-list.ts';
import { type PricerOptions, type Pricing, pricingFor } from './pricer.ts';
import { readPrompt } from './prompt.ts';
import { readTerms } from './terms.ts';

const DEFAULT_ATTACHMENT_TOKENS = 2000;

/** The part of `meterModel` that no framework changes. Throws a TypeError without an output bound. */
export function createModelMeter<Context = void>(options: MeterOptions<Context>): ModelMeter<Context> {
  requireGuard(options);
  return meterWith(options, wholeNumber('maxOutputTokens', options.maxOutputTokens));
}

/** The same for an embedding model. A request's `input` is the texts. */
export function createEmbeddingMeter<Context = void>(
  options: EmbeddingMeterOptions<Context>,
): ModelMeter<Context> {
  requireGuard(options);
  return meterWith({ ...options, price: options.price && { ...options.price, output: 0 } }, 0);
}

function meterWith<Context>(
  options: Omit<MeterOptions<Context>, 'maxOutputTokens'>,
  defaultBound: number,
): ModelMeter<Context> {
  const { guard, scope, model, name = 'model', waitForApprovalMs } = options;
  const perAttachment = wholeNumber(
    'attachmentTokens',
    options.attachmentTokens ?? DEFAULT_ATTACHMENT_TOKENS,
  );
  const unguarded = listedTools('unguarded', options.unguarded);
  const pricing = pricingOrRefusal(options);
  const calibration = calibrationOf(guard, model);

  async function begin(request: ModelRequest<Context>): Promise<MeteredCall> {
    const { storedInputTokens = 0, extraOutputTokens = 0, signal, context } = request;
    signal?.throwIfAborted();
    const maxOutputTokens =
      defaultBound && wholeNumber("The request's output bound", request.maxOutputTokens ?? defaultBound);
    const prompt = readPrompt(request.input);
    const { text } = prompt;
    const args = { model, maxOutputTokens, inputHash: hash('sha256', text, 'base64url') };
    const call: Call = {
      ...(await describeCall({ scope }, name, args, context)),
      resource: model,
      category: 'model',
    };
    // It goes through the guard, so that the refusal is in the audit. A policy that is all in shadow mode lets it run.
    const unpriced = async (message: string): Promise<MeteredCall> => {
      const refuse = { code: 'invalid_cost', message, canRun: true } as const;
      return unpricedCall(maxOutputTokens, await admit(guard, { ...call, refuse }, { signal }));
    };
    if (pricing instanceof UnknownModelError) return unpriced(pricing.message);

    const { tariff, tokenizer } = pricing;
    const terms = readTerms(tariff.name.model, prompt, request.tools, request.settings);
    const unbounded = unboundedTool(tariff, terms, unguarded);
    if (unbounded !== undefined) return unpriced(unboundedMessage(unbounded));

    const attachmentTokens = prompt.attachments * perAttachment;
    const otherInputTokens = attachmentTokens + storedInputTokens;
    const inputTokens = countForHold(text, await tokenizer.load()) + otherInputTokens;
    const outputTokens = (maxOutputTokens + extraOutputTokens) * terms.choices;
    const size = { inputTokens, attachmentTokens, outputTokens };
    const held = holdFor(tariff, size, terms, tokenizer.source);
    const admission = await admit(guard, { ...call, cost: held.cost }, { signal, waitForApprovalMs });
    const attempt = { pricing, calibration, terms, size, held, maxOutputTokens, text, otherInputTokens };
    return meteredCall(attempt, admission);
  }

  return {
    begin,
    async generate(request, send, read) {
      const call = await begin(request);
      try {
        const result = await send(call);
        call.observe(read(result));
        await call.finish();
        return result;
      } catch (error) {
        await call.fail(error);
        throw error;
      }
    },
    async *stream(request, send, read) {
      const call = await begin(request);
      try {
        for await (const chunk of send(call)) {
          call.observe(read(chunk));
          yield chunk;
        }
        await call.finish();
      } catch (error) {
        await call.fail(error);
        throw error;
      } finally {
        await call.cancel();
      }
    },
  };
}

/** A model without a price is refused call by call, so that each refusal is in the audit. */
function pricingOrRefusal(options: PricerOptions): Pricing | UnknownModelError {
  try {
    return pricingFor(options);
  } catch (error) {
    if (error instanceof UnknownModelError) return error;
    throw error;
  }
}

function unboundedMessage(tool: string): string {
  const name = JSON.stringify(tool);
  return (
    `The tool ${name} runs at the provider, and the request does not bound its cost. ` +
    `Limit a search with max_uses or max_tool_calls, or list it in the meter's options: unguarded: [${name}].`
  );
}

function wholeNumber(name: string, value: unknown): number {
  if (isCount(value) && value > 0) return value;
  throw new TypeError(`${name} must be a whole number of tokens above zero.`);
}
