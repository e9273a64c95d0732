import { stampRetryable } from '@langchain/core/errors';
import { announcePause, pausesOnChallenge, RefusedError } from '@pawl/core/adapter';
import { challengeIn } from '@pawl/cost';
import { approvalInterrupt, approvalRequest } from './approvals.ts';
import type { PausingOptions } from './options.ts';
import { finalError } from './refusals.ts';
import { currentConfig, isInSideEffect } from './run-call.ts';
import { TaskPauses } from './task-pauses.ts';

/**
 * Makes a model's request. A challenge pauses the graph if it has a checkpointer and the resume would repeat no
 * guarded side effect. Any other refusal is final.
 */
export async function pausing<T>(
  options: Omit<PausingOptions, 'scope'>,
  request: () => Promise<T>,
): Promise<T> {
  const config = currentConfig();
  // Also on a pass that is let through, since this takes an earlier pause's answer out of the task's way.
  const pauses = TaskPauses.of(config);
  try {
    return await request();
  } catch (error) {
    const challenge = challengeIn(error);
    if (challenge && pauses && pausesOnChallenge(options) && !isInSideEffect()) {
      const { call, decision } = challenge;
      announcePause(options, decision, config);
      const interrupt = approvalInterrupt(approvalRequest(call, decision));
      throw stampRetryable(pauses.forApproval(interrupt), false);
    }
    throw error instanceof RefusedError ? finalError(error) : error;
  }
}
