import { positive } from '../commit/shards.ts';
import { type Call, readAction } from '../engine/action.ts';
import { idempotencyKeyOf } from '../engine/call-record.ts';
import type { Refused, Replayed } from '../engine/decision.ts';
import { joinId } from '../engine/keys.ts';
import { mayChallenge } from '../engine/plan.ts';
import { filterResult } from '../engine/results.ts';
import { admit } from './admission.ts';
import type { Admitted, Answer } from './applicant.ts';
import { waitForApproval } from './approval-wait.ts';
import { drain } from './drain.ts';
import { Execution } from './execution.ts';
import { renewHold, scopeOfHold, settleHold } from './holds.ts';
import { reconcileAll } from './reconcile.ts';
import { passInTrial } from './retry.ts';
import { Runtime } from './runtime.ts';
import type {
  FilteredValue,
  Forecast,
  Guard,
  GuardOptions,
  Outcome,
  RunOptions,
  ToolContext,
} from './types.ts';

type Taken<T> = Admitted | Replayed<T> | Refused;

/** Creates a guard. It throws a `PolicyError` for a bad policy, and touches the store only when first used. */
export function createGuard(options: GuardOptions): Guard {
  const runtime = new Runtime(options);
  let closing: Promise<void> | undefined;

  return {
    async run<T>(
      call: Call,
      tool: (context: ToolContext) => T | PromiseLike<T>,
      runOptions: RunOptions = {},
    ) {
      if (typeof tool !== 'function')
        throw new TypeError('guard.run takes the call, and then the function to run.');
      runtime.running++;
      try {
        const answer = (await admit(runtime, call, 'take', runOptions)) as Taken<T>;
        const outcome =
          answer.status === 'admitted'
            ? await new Execution<T>(runtime, answer, runOptions).run(tool)
            : answer;
        return outcome as Outcome<Awaited<T>>;
      } finally {
        runtime.running--;
      }
    },

    async begin(call, beginOptions = {}) {
      if (beginOptions.leaseMs !== undefined) positive('leaseMs', beginOptions.leaseMs);
      runtime.running++;
      const answer = (await admit(runtime, call, 'take', beginOptions).finally(
        () => runtime.running--,
      )) as Taken<unknown>;
      if (answer.status !== 'admitted') return answer;
      const { slot, record, plan } = answer;
      const id = joinId(slot, record.attempt);
      runtime.holds.set(id, { slot, attempt: record.attempt, record });
      const filter = <V>(value: V): FilteredValue<V> =>
        filterResult(plan.resultRules, value) as FilteredValue<V>;
      return { status: 'held', id, idempotencyKey: idempotencyKeyOf(slot, record), filter };
    },

    async check(call) {
      const { findTool, unlistedTool } = runtime.rulebook;
      const { cost } = readAction(call, findTool, runtime.maxArgsBytes, unlistedTool).facts;
      const forecast = forecastOf(await admit(runtime, call, 'check', {}));
      return forecast.status === 'replayed' ? forecast : { ...forecast, cost: { ...cost } };
    },
    request: (call) => admit(runtime, call, 'ask', {}).then(forecastOf),
    mayChallenge: (tool) => mayChallenge(runtime.rulebook, tool),
    isRead: (tool) => runtime.rulebook.findTool(tool)?.effect === 'read',
    renew: (id, renewOptions = {}) => passInTrial(runtime, renewHold(runtime, id, renewOptions)),
    scopeOf: (id) => scopeOfHold(runtime, id),
    watch: (id) => runtime.abortWatch.signalOf(id),
    settle: (id, settlement) => passInTrial(runtime, settleHold(runtime, id, settlement)),
    waitForApproval: (id, { timeoutMs, signal }) => waitForApproval(runtime, id, timeoutMs, signal),
    reconcile: () => reconcileAll(runtime),
    close: ({ timeoutMs } = {}) => (closing ??= drain(runtime, timeoutMs)),
  };
}

/** A forecast is not audited and labels no job, so it hands over no result. */
function forecastOf(answer: Answer): Forecast {
  return 'decision' in answer ? answer : { status: answer.status === 'replayed' ? 'replayed' : 'allowed' };
}
