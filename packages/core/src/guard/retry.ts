import { setTimeout as delay } from 'node:timers/promises';
import { StoreUnavailableError } from '../commit/errors.ts';
import type { CallRecord } from '../engine/call-record.ts';
import { type SettleRequest, Settle } from '../engine/operations/settle.ts';
import { LATEST_LANDING_MS } from '../stores/store.ts';
import { backoffMs } from '../values/waiting.ts';
import type { Settling } from './hand-over.ts';
import type { Runtime } from './runtime.ts';

const MAX_BACKOFF_MS = 1000;
const MAX_CANCELLATIONS = 10_000;

/** Keeps trying work that the store was unavailable for, until it lands or the guard has closed. */
export function retryInBackground(runtime: Runtime, work: () => Promise<unknown>): Promise<void> {
  const retry = async (): Promise<void> => {
    for (let tries = 3; runtime.state !== 'closed'; tries++) {
      // These timers do not keep the process alive; `close` is how a process waits for them.
      await delay(backoffMs(tries, MAX_BACKOFF_MS), undefined, { ref: false });
      try {
        await work();
        return;
      } catch (error) {
        if (!(error instanceof StoreUnavailableError)) return runtime.shards.onError(error);
      }
    }
  };
  runtime.retrying++;
  return retry().finally(() => runtime.retrying--);
}

/** Settles, waiting for the store until its deadline and no longer. It never rejects. */
export function settleSoon(
  runtime: Runtime,
  slot: string,
  attempt: string,
  record: CallRecord,
  request: SettleRequest,
): Settling {
  runtime.knownStops?.noteEnd(runtime.rulebook, slot, record, request);
  return runtime.offlineCalls.defer(attempt, request)
    ? Promise.resolve({ retries: runtime.offlineCalls.delivered })
    : submitSettlement(runtime, slot, attempt, record, request);
}

/** The same, for a call that the store has admitted. */
export function submitSettlement(
  runtime: Runtime,
  slot: string,
  attempt: string,
  record: CallRecord,
  request: SettleRequest,
): Settling {
  const operation = new Settle(runtime.rulebook, slot, attempt, record, request);
  const { committer } = runtime.shards.of(slot);
  return committer.submit(operation).then(
    () => undefined,
    (error: unknown) => {
      if (error instanceof StoreUnavailableError)
        return { retries: retryInBackground(runtime, () => committer.submit(operation)) };
      runtime.shards.onError(error);
      return undefined;
    },
  );
}

/**
 * Takes back an admission that may have landed although its caller was refused. Should this never get
 * through, the hold lapses and shows as unknown.
 */
export function cancel(runtime: Runtime, slot: string, attempt: string): void {
  if (runtime.retrying >= MAX_CANCELLATIONS) return;
  const operation = new Settle(runtime.rulebook, slot, attempt, undefined, { outcome: 'cancelled' });
  const { committer } = runtime.shards.of(slot);
  const mayStillLand = delay(LATEST_LANDING_MS, undefined, { ref: false });
  void retryInBackground(runtime, async () => {
    if ((await committer.submit(operation)) !== 'superseded') return;
    await mayStillLand;
    await committer.submit(operation);
  });
}

/** The store's yes or no about a running call. In a trial, a store that is down says yes. */
export function passInTrial({ rulebook }: Runtime, answer: Promise<boolean>): Promise<boolean> {
  if (!rulebook.isTrial) return answer;
  return answer.catch((error: unknown) => error instanceof StoreUnavailableError || Promise.reject(error));
}
