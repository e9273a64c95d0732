import { StoreUnavailableError } from '../commit/errors.ts';
import type { Admission } from '../engine/admission/request.ts';
import { ALONE } from '../engine/asker.ts';
import type { CallRecord } from '../engine/call-record.ts';
import { afterwards, besideAnother, mayRunOffline } from '../engine/offline.ts';
import { Admit } from '../engine/operations/admit.ts';
import type { Plan } from '../engine/plan.ts';
import { newSlot } from './new-slot.ts';
import type { OfflineCall } from './offline-calls.ts';
import { retryInBackground, submitSettlement } from './retry.ts';
import type { Runtime } from './runtime.ts';

/** Whether a call's policy, and all that the guard knows, let it run without the store. */
export function runsOffline({ rulebook, knownStops, offlineCalls }: Runtime, plan: Plan): boolean {
  // Outside a trial, a call that could not be charged must not run.
  if (offlineCalls.isFull && !rulebook.isTrial) return false;
  return mayRunOffline(rulebook, plan, Date.now()) && !knownStops?.stop(rulebook, plan.action);
}

/** Lets a call run now, and has it admitted later. If its failed admission landed after all, that one serves. */
export function admitOffline(
  runtime: Runtime,
  plan: Plan,
  slot: string,
  attempt: string,
  leaseMs: number,
): CallRecord {
  const { facts, slot: key } = plan.action;
  const startedAt = Date.now();
  const times = { startedAt, leaseEnd: startedAt + leaseMs, keepMs: 0 };
  const record: CallRecord = { state: 'running', attempt, facts, ...times, keyed: !!key, claims: [] };
  const admit = admission(runtime, afterwards(plan), slot, record);
  runtime.knownStops?.noteTaken(key);
  runtime.offlineCalls.add({ slot, record, admit }, (work) => retryInBackground(runtime, work));
  return record;
}

function admission(
  runtime: Runtime,
  firstPlan: Plan,
  firstSlot: string,
  { attempt, startedAt, leaseEnd }: CallRecord,
): OfflineCall['admit'] {
  let [plan, slot] = [firstPlan, firstSlot];
  const submit = (): Promise<Admission> => {
    const request = {
      mode: 'take',
      slot,
      attempt,
      leaseMs: leaseEnd - startedAt,
      provisional: [],
      asker: ALONE,
      offline: { ageMs: Math.max(0, Date.now() - startedAt) },
    } as const;
    return runtime.shards.of(slot).committer.submit(new Admit(runtime.rulebook, plan, request));
  };
  return async () => {
    try {
      await runtime.policy.record();
      let answer = await submit();
      if (answer.status === 'occupied') {
        [plan, slot] = [besideAnother(plan), newSlot(plan.action.facts.scope)];
        answer = await submit();
      }
      if (answer.status !== 'admitted') return undefined;
      const { record } = answer;
      return { slot, settle: (ending) => submitSettlement(runtime, slot, attempt, record, ending) };
    } catch (error) {
      if (error instanceof StoreUnavailableError) throw error;
      runtime.shards.onError(error);
      return undefined;
    }
  };
}
