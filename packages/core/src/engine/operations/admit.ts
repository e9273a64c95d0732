import { answerAtGate } from '../admission/challenge.ts';
import { Hearing } from '../admission/hearing.ts';
import type { Admission, AdmitRequest } from '../admission/request.ts';
import { stopped } from '../admission/stops.ts';
import { giveAgain, take } from '../admission/take.ts';
import { approvalGate, type Gate } from '../approval-gate.ts';
import { type ApprovalRecord, approvalSlot } from '../approvals.ts';
import { isDue, NOT_DUE, noteDone, uncollectedSlot } from '../approved-call.ts';
import { type CallRecord, saveCall, stateOf } from '../call-record.ts';
import { denied } from '../decision.ts';
import { precedentFor } from '../duplicates.ts';
import { haltKey } from '../halts.ts';
import { approvalKey, callKey, joinId, NOTICES_KEY } from '../keys.ts';
import { isAskedAbout, type Notices, noticesIn } from '../notices.ts';
import { pauseKeys } from '../pauses.ts';
import { keysOfChecks, type Plan } from '../plan.ts';
import { keysOf } from '../rule.ts';
import type { Rulebook } from '../rulebook.ts';
import { NeedKeys, type Operation, type Txn } from '../txn.ts';
import { givenBack } from './settle.ts';

/** The one decision before a tool call. */
export class Admit implements Operation<Admission> {
  readonly keys: string[];
  readonly repeatable: boolean = true;
  readonly informs: boolean;
  readonly bytes: number;
  /** The notices, once it has been applied. */
  notices: Notices | undefined;
  readonly #rulebook: Rulebook;
  readonly #plan: Plan;
  readonly #request: AdmitRequest;
  readonly #callKey: string;
  readonly #haltKey: string | undefined;
  readonly #approvalSlot: string | undefined;

  constructor(rulebook: Rulebook, plan: Plan, request: AdmitRequest) {
    this.#rulebook = rulebook;
    this.#plan = plan;
    this.#request = request;
    this.informs = request.mode === 'check';
    this.#callKey = callKey(request.slot);
    this.#haltKey = rulebook.stopsJobs ? haltKey(plan.action.facts.scope) : undefined;
    const hasRequest =
      plan.mayChallenge || request.errand !== undefined || this.#wasAskedAbout(request.notices);
    this.#approvalSlot = hasRequest && !plan.refusal ? approvalSlot(plan.action) : undefined;
    this.bytes = this.#approvalSlot ? plan.action.argsText.length : 0;
    this.keys = plan.refusal ? [] : [this.#callKey];
    if (this.#haltKey) this.keys.push(this.#haltKey);
    if (this.#approvalSlot) this.keys.push(approvalKey(this.#approvalSlot));
    this.keys.push(...keysOfChecks(plan.checks));
    if (request.notices?.shapes)
      this.keys.push(...pauseKeys(request.notices.shapes, plan.action.facts, rulebook));
    this.keys.push(NOTICES_KEY);
  }

  apply(txn: Txn): Admission | NeedKeys {
    const { action, refusal } = this.#plan;
    const { mode, slot, attempt, resumeToken, errand, offline, requestHash } = this.#request;
    const hearing = new Hearing(txn, this.#rulebook, this.#plan, this.#request, this.#haltKey);
    this.notices = noticesIn(txn);
    const record = refusal ? undefined : txn.get<CallRecord>(this.#callKey);
    if (record?.attempt === attempt) {
      // Its own write: the commit landed and the reply was lost, or the guard has since given the attempt up.
      if (record.state === 'running' || offline)
        return { status: 'admitted', record, leaseLeftMs: record.leaseEnd - txn.now };
      return denied({
        code: 'store_unavailable',
        message: 'The store answered too late. The call did not run.',
      });
    }
    if (txn.stop && !offline)
      return denied({ code: 'store_unavailable', message: `The call did not run. ${txn.stop.message}` });

    if (offline)
      return record && record.state !== 'released'
        ? { status: 'occupied' }
        : take(hearing, {}, undefined, undefined);

    const isSentAgain = requestHash !== undefined && record?.requestHash === requestHash;
    if (isSentAgain && stateOf(record, txn.now) === 'running') return giveAgain(hearing, record);

    const rejection = record?.rejection;
    const mayHaveRequest = rejection !== undefined || this.#wasAskedAbout(this.notices);
    const requestSlot = refusal
      ? undefined
      : (this.#approvalSlot ?? (mayHaveRequest ? approvalSlot(action) : undefined));
    const unlocked = requestSlot && txn.lacks([approvalKey(requestSlot)]);
    if (unlocked) return unlocked;
    const approval = requestSlot ? txn.get<ApprovalRecord>(approvalKey(requestSlot)) : undefined;
    if (errand && !refusal && !isDue(errand.id, approval, record, txn.now)) return denied({ ...NOT_DUE });
    const tryAt = record === undefined ? uncollectedSlot(approval, txn.now) : undefined;
    if (tryAt !== undefined && tryAt !== slot) return { status: 'occupied', tryAt };

    const stop = stopped(hearing, this.notices);
    if (stop) return stop;
    if (refusal) return hearing.deny({ decision: refusal });

    const earlierId = record ? joinId(slot, record.attempt) : '';
    const precedent = precedentFor(action, record, earlierId, { resumeToken, isSentAgain }, txn.now);
    if (precedent.kind === 'occupied') return { status: 'occupied' };
    const isDone =
      precedent.kind === 'replay' ||
      (precedent.kind === 'refuse' && precedent.decision.code === 'already_done');
    if (isDone && mode === 'take') noteDone(txn, approval);
    if (precedent.kind === 'refuse') return hearing.deny(precedent);
    if (precedent.kind === 'replay') {
      if (mode === 'take' && record) {
        if (txn.entry(this.#callKey)?.expiresAt !== txn.keepFor(record.keepMs))
          saveCall(txn, this.#callKey, record);
        hearing.record('replayed', { type: 'replay', at: txn.now, id: earlierId, ...action.facts });
      }
      return { status: 'replayed', result: precedent.result };
    }

    const earlier = precedent.kind === 'take_over' ? record : undefined;
    const lacking = earlier && txn.lacks(keysOf(earlier.claims));
    if (lacking) return lacking;
    const verdicts = hearing.judge(false, earlier && givenBack(earlier, txn.now));
    if (verdicts instanceof NeedKeys) return verdicts;
    // A call that would be denied anyway asks no one.
    if (verdicts[0] && !verdicts[0].terms) return hearing.deny(verdicts[0]);
    // An attempt that takes over is the action that was already approved.
    const gate: Gate =
      requestSlot && !earlier
        ? approvalGate(txn, { action, slot: requestSlot, attempt, verdicts, rejection })
        : {};
    if (gate.refused) return answerAtGate(hearing, gate.refused, gate);
    if (mode !== 'take') return { status: 'allowed' };
    return take(hearing, gate, earlier, precedent.kind === 'take_over' ? precedent.follows : undefined);
  }

  #wasAskedAbout(notices: Notices | undefined): boolean {
    const { slot, facts } = this.#plan.action;
    if (slot !== undefined || notices?.asked === undefined) return false;
    return isAskedAbout(notices.asked, this.#rulebook.names.aliases(facts.tool));
  }
}
