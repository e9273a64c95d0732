import {
  type Call,
  type Decision,
  type Guard,
  NoEffectError,
  type RunOptions,
  type ToolContext,
} from '@pawl/core';
import { RefusedError } from '@pawl/core/adapter';

/** A call that the guard is running, and that someone has to end. */
export interface Admission {
  context: ToolContext;
  /** Ends the body that the guard is running. */
  body: Pick<PromiseWithResolvers<unknown>, 'resolve' | 'reject'>;
  /** Resolves once the guard has settled. */
  settled: Promise<unknown>;
}

/** A model call that needs an approval, or more room under its limit. */
export interface Challenge {
  call: Call;
  decision: Decision;
}

const challenges = new WeakMap<object, Challenge>();

/** The challenge that a meter threw this error for, if any, so that an adapter can pause its run. */
export function challengeIn(error: unknown): Challenge | undefined {
  return error instanceof RefusedError ? challenges.get(error) : undefined;
}

/** Asks the guard for a call whose end comes later. Throws a `RefusedError`, or the signal's reason. */
export async function admit(guard: Guard, call: Call, options: RunOptions): Promise<Admission> {
  const { signal } = options;
  const started = Promise.withResolvers<ToolContext>();
  const body = Promise.withResolvers<unknown>();
  const run = (context: ToolContext): Promise<unknown> => {
    started.resolve(context);
    return body.promise;
  };
  const outcome = guard.run(call, run, options);
  const first = await Promise.race([started.promise, outcome]);
  if ('status' in first) {
    signal?.throwIfAborted();
    if ('decision' in first) {
      // No model is there to read that its request expired and ask again, and a run that has paused has to pause anew.
      if (first.decision.code === 'approval_expired' && options.waitForApprovalMs === undefined)
        return admit(guard, call, options);
      const error = new RefusedError(first);
      if (first.status === 'challenged') challenges.set(error, { call, decision: first.decision });
      throw error;
    }
    throw new Error(`A model call cannot be replayed. Declare ${call.tool} in the policy with effect: read.`);
  }
  const settled = outcome.catch(() => {});
  if (signal?.aborted) {
    body.reject(new NoEffectError('The request was aborted before it was sent.'));
    await settled;
    signal.throwIfAborted();
  }
  return { context: first, body, settled };
}
