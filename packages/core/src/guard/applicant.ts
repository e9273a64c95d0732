import { StoreUnavailableError } from '../commit/errors.ts';
import { type Call, readAction } from '../engine/action.ts';
import type { Admission, AdmitRequest, RefusalKind } from '../engine/admission/request.ts';
import { type Errand, slotForApproved } from '../engine/approved-call.ts';
import type { Asker } from '../engine/asker.ts';
import type { CallRecord } from '../engine/call-record.ts';
import { type Decision, denied, type Refused, type Replayed } from '../engine/decision.ts';
import { tenantTag } from '../engine/keys.ts';
import { runsOnTrust } from '../engine/offline.ts';
import { Admit } from '../engine/operations/admit.ts';
import { type Plan, planAction } from '../engine/plan.ts';
import { filterResult } from '../engine/results.ts';
import type { Rulebook } from '../engine/rulebook.ts';
import type { NeedKeys, Txn } from '../engine/txn.ts';
import { decode } from '../values/codec.ts';
import { hashOf } from '../values/hash.ts';
import { preciseNow } from '../values/precise-now.ts';
import { randomId } from '../values/random-id.ts';
import { newSlot } from './new-slot.ts';
import { cancel, settleSoon } from './retry.ts';
import { admitOffline, runsOffline } from './run-offline.ts';
import type { Runtime } from './runtime.ts';
import type { BeginOptions, RunOptions } from './types.ts';

const RETRY_STORE_MS = 1000;
/** A store's first read has no limit on its size, and each call's keys may hold a large result. */
const MAX_READING_AHEAD = 8;
/** A very short lease is not held against a commit that took no longer than this. */
const SLOW_COMMIT_MS = 500;

export const GUARD_CLOSED: Decision = { code: 'guard_closed', message: 'The guard has been closed.' };

/** A call that may run. */
export interface Admitted {
  status: 'admitted';
  plan: Plan;
  slot: string;
  record: CallRecord;
  resumeToken: string | undefined;
}

/** The options of any call, a worker's too. */
export interface AdmitOptions extends RunOptions, BeginOptions {
  errand?: Errand | undefined;
}

/** What a call is told. */
export type Answer = Admitted | { status: 'allowed' } | Replayed<unknown> | Refused;

/** A loss of data was accepted while the call waited for its commit, so its keys may have other names now. */
class OutdatedPlan extends Error {}

class TimedAdmit extends Admit {
  readonly asker: Asker;
  readonly #isOutdated: () => boolean;

  constructor(rulebook: Rulebook, plan: Plan, request: AdmitRequest, isOutdated: () => boolean) {
    super(rulebook, plan, request);
    this.#isOutdated = isOutdated;
    this.asker = request.asker;
  }

  override apply(txn: Txn): Admission | NeedKeys {
    if (this.#isOutdated()) throw new OutdatedPlan();
    this.asker.decidedAt = preciseNow();
    return super.apply(txn);
  }
}

/** One call that asks to be admitted. It takes the question to the engine, and waits only for the store. */
export class Applicant {
  plan!: Plan;
  readonly #runtime: Runtime;
  readonly #call: Call;
  readonly #mode: AdmitRequest['mode'];
  readonly #options: AdmitOptions;
  readonly #attempt = randomId();
  readonly #madeAt: number;
  #rulebook!: Rulebook;
  #resumeToken: string | undefined;
  #requestHash: string | undefined;
  #slot!: string;

  constructor(runtime: Runtime, call: Call, mode: AdmitRequest['mode'], options: AdmitOptions) {
    this.#runtime = runtime;
    this.#call = call;
    this.#madeAt = call?.madeAt ?? preciseNow();
    this.#mode = mode;
    this.#options = options;
    this.#read();
    if (call?.refuse?.cause !== undefined) runtime.shards.onError(call.refuse.cause);
  }

  #read(): void {
    const { rulebook, maxArgsBytes } = this.#runtime;
    const { pause, errand, requestKey } = this.#options;
    const action = readAction(this.#call, rulebook.findTool, maxArgsBytes, rulebook.unlistedTool);
    const { scope, tool, argsHash } = action.facts;
    this.#rulebook = rulebook;
    this.plan = planAction(rulebook, action);
    this.#resumeToken =
      pause && hashOf(JSON.stringify([pause.token, scope, rulebook.names.tool(tool), argsHash]));
    this.#requestHash = requestKey ? hashOf(JSON.stringify([requestKey, action.facts])) : undefined;
    const token = this.#resumeToken ?? this.#requestHash;
    this.#slot =
      action.slot ??
      (errand && slotForApproved(errand.id)) ??
      (token === undefined ? newSlot(scope) : tenantTag(scope) + token);
  }

  /** Has the call decided once. A `provisional` refusal is not recorded. It never rejects. */
  async decide(provisional: readonly RefusalKind[], behind: Asker['behind']): Promise<Answer> {
    const runtime = this.#runtime;
    if (!runtime.policy.isSettled) {
      try {
        if (runtime.running > runtime.maxQueue) throw new StoreUnavailableError('overloaded', false);
        const readsAhead = runtime.shards.all.length === 1 && runtime.running <= MAX_READING_AHEAD;
        const ahead = readsAhead ? this.#operation(provisional, behind).keys : [];
        await (this.#mode === 'check' ? runtime.policy.load(ahead) : runtime.policy.record(ahead));
      } catch (error) {
        return this.#afterFailure(error);
      }
    }
    if (this.#rulebook !== runtime.rulebook) this.#read();
    const { plan } = this;
    const { signal } = this.#options;
    const [slot, attempt] = [this.#slot, this.#attempt];
    const { committer } = runtime.shards.of(slot);
    const unasked = plan.lookups && (await runtime.finder.ask(plan, this.#call));
    if (runtime.state === 'closed') return denied({ ...GUARD_CLOSED });
    if (committer.pending >= runtime.maxQueue)
      return (await this.#offline(false)) ?? unavailable(new StoreUnavailableError('overloaded', false));
    if (signal?.aborted) plan.refusal = aborted();
    // The store does not know this action yet, so it would let a duplicate through.
    if (runtime.offlineCalls.size > 0 && plan.action.slot && runtime.offlineCalls.hasSlot(slot))
      return this.#afterFailure(new StoreUnavailableError('store_unavailable', false));

    const lacking = (rule: string): RefusalKind => ({ code: 'lookup_failed', rule });
    const operation = this.#operation(
      unasked?.length ? [...provisional, ...unasked.map(lacking)] : provisional,
      behind,
    );
    let admission: Admission;
    try {
      admission = await committer.submit(operation);
    } catch (error) {
      return error instanceof OutdatedPlan ? this.decide(provisional, behind) : this.#afterFailure(error);
    }

    runtime.notices = operation.notices;
    runtime.knownStops?.note(this.#rulebook, plan.action, admission, operation.notices?.shapes);
    switch (admission.status) {
      case 'admitted': {
        const { record, leaseLeftMs } = admission;
        // A process that was frozen past its lease may have been given up for dead, and its action run by another.
        const late =
          !runsOnTrust(this.#rulebook, plan.action) &&
          preciseNow() - operation.asker.decidedAt > Math.max(leaseLeftMs, SLOW_COMMIT_MS);
        if (!late && !signal?.aborted)
          return { status: 'admitted', plan, slot, record, resumeToken: this.#resumeToken };
        await settleSoon(runtime, slot, attempt, record, { outcome: 'cancelled' });
        return late ? unavailable(new StoreUnavailableError('store_unavailable', true)) : denied(aborted());
      }
      case 'replayed': {
        const { value, withheld } = filterResult(
          plan.resultRules,
          decode(admission.result),
          this.#options.resultParts,
        );
        return withheld ? denied(withheld) : { status: 'replayed', value };
      }
      case 'occupied':
        this.#slot = admission.tryAt ?? newSlot(plan.action.facts.scope);
        return this.decide(provisional, behind);
      case 'denied': {
        const { code, rule = '' } = admission.decision;
        if (code === 'store_unavailable') return (await this.#offline(false)) ?? admission;
        if (code !== 'lookup_failed' || !unasked?.includes(rule)) return admission;
        runtime.finder.noteCharging(rule, plan.action.facts.tool);
        return this.decide(provisional, behind);
      }
      default:
        return admission;
    }
  }

  #operation(provisional: AdmitRequest['provisional'], behind: Asker['behind']): TimedAdmit {
    const { pause, leaseMs = this.#runtime.leaseMs } = this.#options;
    const [slot, attempt] = [this.#slot, this.#attempt];
    const resumeToken = atStep(this.#resumeToken, pause?.step);
    const asker = { madeAt: this.#madeAt, decidedAt: 0, guard: this.#runtime.id, behind };
    const request = {
      errand: this.#options.errand,
      mode: this.#mode,
      slot,
      attempt,
      leaseMs,
      provisional,
      asker,
      notices: this.#runtime.notices,
      requestHash: this.#requestHash,
      resumeToken,
    };
    const { policy } = this.#runtime;
    const isOutdated = (): boolean =>
      this.#mode !== 'check' && (!policy.isSettled || policy.rulebook !== this.#rulebook);
    return new TimedAdmit(this.#rulebook, this.plan, request, isOutdated);
  }

  /** What runs has to be what was judged, and a caller that waits has time to change it. */
  refuseIfChanged(): void {
    const { rulebook, maxArgsBytes } = this.#runtime;
    const { argsHash } = readAction(this.#call, rulebook.findTool, maxArgsBytes).facts;
    if (argsHash !== this.plan.action.facts.argsHash)
      this.plan.refusal = {
        code: 'invalid_args',
        message: 'The arguments were changed while the call was waiting.',
      };
  }

  async #afterFailure(error: unknown): Promise<Answer> {
    if (this.plan.refusal) return denied(this.plan.refusal);
    const failure =
      error instanceof StoreUnavailableError
        ? error
        : new StoreUnavailableError('store_unavailable', false, error);
    if (failure !== error) this.#runtime.shards.onError(error);
    const answer = await this.#offline(failure === error && failure.code === 'store_unavailable');
    if (answer) return answer;
    if (failure.uncertain && this.#mode === 'take') cancel(this.#runtime, this.#slot, this.#attempt);
    return unavailable(failure);
  }

  /** Lets a call go without the store: in a trial whatever is wrong, and otherwise only if the store is down. */
  async #offline(isDown: boolean): Promise<Answer | undefined> {
    const [runtime, plan, slot] = [this.#runtime, this.plan, this.#slot];
    const { errand, signal, leaseMs = runtime.leaseMs } = this.#options;
    if (runtime.knownStops === undefined || errand || !(isDown || this.#rulebook.isTrial)) return undefined;
    if (plan.lookups && !plan.action.lookups) await runtime.finder.ask(plan, this.#call);
    if (runtime.state === 'closed' || signal?.aborted || !runsOffline(runtime, plan)) return undefined;
    if (this.#mode !== 'take') return { status: 'allowed' };
    const record = admitOffline(runtime, plan, slot, this.#attempt, leaseMs);
    return { status: 'admitted', plan, slot, record, resumeToken: this.#resumeToken };
  }
}

/** What a suspended call stores, and what its return has to match. */
export function atStep(resumeToken: string | undefined, step: string | undefined): string | undefined {
  return step === undefined ? resumeToken : hashOf(JSON.stringify([resumeToken, step]));
}

function aborted(): Decision {
  return { code: 'aborted', message: 'The call was aborted before it started, and did not run.' };
}

function unavailable({ code, message }: StoreUnavailableError): Refused {
  return denied({ code, message: `The call did not run. ${message}`, retryAfterMs: RETRY_STORE_MS });
}
