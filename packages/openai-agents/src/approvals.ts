import type { RunContext } from '@openai/agents';
import type { Call, Decision } from '@pawl/core';
import {
  type AdapterOptions,
  announcePause,
  describeCall,
  type PauseOptions,
  pausesOnChallenge,
} from '@pawl/core/adapter';
import { turnOf } from './turn.ts';

/** The options of the wrappers that can pause a run, which they do unless `waitForApprovalMs` is set. */
export interface PausingOptions<Context, Input>
  extends
    AdapterOptions<RunContext<Context>, Input>,
    PauseOptions<[context: RunContext<Context>, callId: string]> {}

/** A tool's `needsApproval`, without its types. */
export type NeedsApproval = (context: RunContext, input: unknown, callId?: string) => Promise<boolean>;

/**
 * Joins the guard's challenges to the SDK's interruptions. It only files requests: the call is decided when it
 * runs, and then only the store's answer counts.
 */
export class ApprovalBridge {
  /** For the tool. */
  readonly needsApproval: NeedsApproval | boolean;
  /** The denials that took the place of the tool's own approval, by call id. They stay out of the saved state. */
  readonly #skipped = new WeakMap<RunContext, Map<string | undefined, Decision>>();

  /** `own` is the tool's own setting, which still applies. */
  constructor(name: string, own: NeedsApproval | boolean, options: PausingOptions<unknown, unknown>) {
    const { guard } = options;
    const pauseForApproval = pausesOnChallenge(options);
    const mayChallenge = guard.mayChallenge(name);

    const ask: NeedsApproval = async (context, input, callId = '') => {
      this.#skipped.get(context)?.delete(callId);
      // The SDK would take a predicate that forgot to answer for a no.
      const ownAnswer: unknown = typeof own === 'function' ? await own(context, input, callId) : own;
      let pauses = ownAnswer !== false;

      if (pauseForApproval && (pauses || mayChallenge)) {
        const forecast = await guard.request(
          await describeCall(options, name, input, context, turnOf(context)),
        );
        if (forecast.status === 'challenged') {
          announcePause(options, forecast.decision, context, callId);
          pauses = true;
        } else if (pauses && forecast.status === 'denied' && !needsEngine(forecast.decision)) {
          // No one should be asked to approve a call that the policy will then deny.
          const denials = this.#skipped.get(context) ?? new Map<string | undefined, Decision>();
          this.#skipped.set(context, denials.set(callId, forecast.decision));
          pauses = false;
        }
      }
      return pauses;
    };

    // With a function here the SDK refuses schemas that give class instances, so one is used only where needed.
    this.needsApproval = typeof own === 'boolean' && !(pauseForApproval && mayChallenge) ? own : ask;
  }

  /** The call to decide. One that skipped the tool's own approval for a denial is denied, even if that has cleared. */
  checked(call: Call, context: RunContext, callId: string | undefined): Call {
    const denial = this.#skipped.get(context)?.get(callId);
    this.#skipped.get(context)?.delete(callId);
    return denial ? { ...call, refuse: denial } : call;
  }
}

/** Only a real decision records a halt, marks an expiry as told, waits for a duplicate or asks `reconcile`. */
function needsEngine({ halt, code }: Decision): boolean {
  return halt === true || code === 'approval_expired' || code === 'in_flight' || code === 'outcome_unknown';
}
