import { hash } from 'node:crypto';
import { NoEffectError } from '@pawl/core';
import { ChargedError } from '@pawl/core/adapter';
import type { Admission } from './admission.ts';
import { readFailure } from './failures.ts';
import type { ModelCost } from './model-cost.ts';
import { type ModelReply, Receipt } from './receipt.ts';
import { reportedCost } from './reported-cost.ts';
import { type Attempt, learnFrom, unreportedCost } from './unreported-cost.ts';

/** One attempt at a model call, with its hold. The first ending stands, and no ending rejects. */
export interface MeteredCall {
  /** The call's id in the audit. */
  readonly id: string;
  /** The bound that is held. Send it with the request. */
  readonly maxOutputTokens: number;
  /** The request's signal, joined with the tool's timeout in the policy. Send it with the request. */
  readonly signal: AbortSignal;
  /** Takes note of the answer, or of a chunk. */
  observe(reply: ModelReply): void;
  /** The model finished. Charges the reported usage, or else an estimate. */
  finish(): Promise<void>;
  /** The model failed. An error status before any output costs nothing, and any other failure an estimate. */
  fail(error: unknown): Promise<void>;
  /** The reader left early. Charges an estimate of the work so far. An abort of `signal` does this itself. */
  cancel(): Promise<void>;
}

/** Follows an admitted attempt to its settlement. */
export function meteredCall(attempt: Attempt, { context, body, settled }: Admission): MeteredCall {
  const { pricing, terms, held, maxOutputTokens } = attempt;
  const { signal } = context;
  const receipt = new Receipt();
  let ending: Promise<void> | undefined;

  const charge = ({ cost, basis }: ModelCost): void => context.charge(cost, basis);
  const reported = (): ModelCost | undefined => reportedCost(pricing.tariff, receipt, terms);
  const unreported = (reasonsUnseen = terms.reasonsUnseen || receipt.hasReasoned): Promise<ModelCost> =>
    unreportedCost(attempt, receipt, reasonsUnseen).catch(() => held);
  /** `work` gives the call's result, or throws what the guard is to classify. */
  const end = (work: () => Promise<unknown>): Promise<void> =>
    (ending ??= (async () => {
      signal.removeEventListener('abort', onAbort);
      await work().then(body.resolve, body.reject);
      await settled;
    })());

  const cancel = (): Promise<void> => end(async () => charge(reported() ?? (await unreported())));
  const onAbort = (): void => void cancel();

  // Should the policy's timeout end the attempt, the audit still names the tier and the prices of what it holds.
  charge(held);
  signal.addEventListener('abort', onAbort);

  return {
    id: context.id,
    maxOutputTokens,
    signal,
    observe(reply) {
      if (!ending) receipt.observe(reply);
    },
    finish: () =>
      end(async () => {
        const cost = reported();
        if (cost) learnFrom(attempt, cost);
        charge(cost ?? (await unreported()));
        // Loop rules compare results, to tell a job that is stuck from one that is getting on.
        return hash('sha256', receipt.text(), 'base64url');
      }),
    fail: (error) =>
      end(async () => {
        const cost = reported();
        if (cost) return charge(cost);
        const failure = receipt.text() === '' && !receipt.hasReasoned ? readFailure(error) : 'other';
        if (failure === 'not_taken')
          throw new NoEffectError('The provider did not take the request.', { cause: error });
        charge(await (failure === 'timed_out' ? unreported(false) : unreported()));
        throw new ChargedError(error);
      }),
    cancel,
  };
}

/** Follows an attempt that has no price, and so is charged nothing. */
export function unpricedCall(maxOutputTokens: number, { context, body, settled }: Admission): MeteredCall {
  const { id, signal } = context;
  const end = async (): Promise<void> => {
    signal.removeEventListener('abort', onAbort);
    body.resolve(id);
    await settled;
  };
  const onAbort = (): void => void end();
  signal.addEventListener('abort', onAbort);
  return { id, maxOutputTokens, signal, observe() {}, finish: end, fail: end, cancel: end };
}
