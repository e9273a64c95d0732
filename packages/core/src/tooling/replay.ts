import { LRUCache } from 'lru-cache';
import type { Action } from '../engine/action.ts';
import { AdminError } from '../engine/admin-error.ts';
import type { Admission, AdmitRequest } from '../engine/admission/request.ts';
import { ALONE } from '../engine/asker.ts';
import { DECLARED } from '../engine/basis.ts';
import { type CallRecord, DEFAULT_LEASE_MS } from '../engine/call-record.ts';
import { type Cost, NO_COST, readCost } from '../engine/cost.ts';
import type { AuditEvent, CallFacts } from '../engine/events.ts';
import { callKey } from '../engine/keys.ts';
import { adjust } from '../engine/operations/adjust.ts';
import { Admit } from '../engine/operations/admit.ts';
import { correctCharge, reopenCall } from '../engine/operations/correct.ts';
import { renew } from '../engine/operations/renew.ts';
import { Settle, type SettleRequest } from '../engine/operations/settle.ts';
import { type Plan, planAction, type PlannedCheck } from '../engine/plan.ts';
import type { PolicySource } from '../engine/policy.ts';
import { presumedSuccession } from '../engine/recorded/outline-of.ts';
import { blindSpot } from '../engine/rule-types.ts';
import { Rulebook } from '../engine/rulebook.ts';
import { Limit } from '../engine/rules/limit/limit.ts';
import { LateKey, NeedKeys, type Operation, Txn } from '../engine/txn.ts';
import { type Entry, isLive } from '../stores/store.ts';
import { NarrowedRulebook } from './narrowed-rulebook.ts';
import { changeIn } from './replay-operators.ts';

const MAX_CORRECTABLE = 200_000;

/** A recorded call as the new policy sees it, and for each rule that cannot judge it, why not. */
export interface Rebuilt {
  /** Absent when its cost cannot be known. */
  plan: Plan | undefined;
  unjudged: Map<string, string>;
}

/** The real engine, run on recorded calls at their recorded times, with its state in memory. */
export class Replay {
  readonly #rulebook: NarrowedRulebook;
  readonly #state = new Map<string, Entry>();
  /** The calls that this policy has admitted and that have not settled, by their recorded id. */
  readonly #open = new Map<string, { slot: string; record: CallRecord }>();
  /** The latest that are done, for their corrections. */
  readonly #done = new LRUCache<string, { slot: string; entry: Entry }>({ max: MAX_CORRECTABLE });
  #slots = 0;

  constructor(policy: PolicySource) {
    this.#rulebook = new NarrowedRulebook(policy, presumedSuccession(new Rulebook(policy)));
  }

  rebuild(event: AuditEvent): Rebuilt {
    const unjudged = new Map<string, string>();
    const action = this.#actionOf(event);
    if (action === undefined)
      return {
        plan: undefined,
        unjudged: unjudged.set(
          `tools.${event.tool}.cost`,
          'it reads the arguments, and no cost was recorded',
        ),
      };
    this.#rulebook.narrow = (listed) => {
      const { id, written } = listed;
      const reason = unjudged.get(id) ?? blindSpot(written, action.facts) ?? lacksLookup(listed.rule, action);
      if (reason === undefined) return listed;
      unjudged.set(id, reason);
      return this.#rulebook.standIn(listed);
    };
    for (;;) {
      const plan = planAction(this.#rulebook, action);
      const { code, rule = '' } = plan.refusal ?? {};
      if (code === 'missing_fact' && !unjudged.has(rule)) {
        unjudged.set(rule, 'it needs a fact that was not recorded');
        continue;
      }
      for (const { listed } of plan.checks) {
        if (listed?.written.type === 'loop' && listed.written.maxRepeats !== undefined)
          unjudged.set(listed.id, 'maxRepeats compares results, so only its other settings were judged');
      }
      return { plan, unjudged };
    }
  }

  /** Decides a call that ran. One that a person approved counts as approved again. */
  admit(plan: Plan, event: AuditEvent): Admission {
    if (event.replaces !== undefined) this.#end(event.replaces, event.at, { outcome: 'no_effect' });
    const approved = event.approvalId !== undefined || event.replaces !== undefined;
    const slot = String(++this.#slots);
    const { at, startedAt = at, leaseMs = DEFAULT_LEASE_MS } = event;
    const offline = event.offline && !plan.refusal ? { ageMs: at - startedAt } : undefined;
    const checks = approved ? plan.checks.map(withApproval) : plan.checks;
    const admission = this.#decide({ ...plan, checks }, 'take', at, {
      slot,
      attempt: slot,
      leaseMs,
      offline,
    });
    if (admission.status === 'admitted') this.#open.set(event.id ?? '', { slot, record: admission.record });
    return admission;
  }

  /** Says what a call that did not run would get. It still did not run, but loop rules count the attempt. */
  check(plan: Plan, event: AuditEvent): Admission {
    const admission = this.#decide(plan, 'check', event.at);
    const refusal = { code: event.code ?? 'already_done', message: '' };
    this.#decide({ ...plan, refusal }, 'take', event.at);
    return admission;
  }

  renew({ id = '', at, leaseMs = DEFAULT_LEASE_MS }: AuditEvent): void {
    const open = this.#open.get(id);
    if (open) this.#commit(renew(open.slot, open.record.attempt, open.record.claims, leaseMs), at);
  }

  settle({ id = '', at, outcome, cost = {}, basis, by }: AuditEvent): void {
    if (outcome === undefined || outcome === 'stale' || outcome === 'suspended') return;
    this.#end(id, at, { outcome, by, charge: basis && { cost, basis } });
  }

  /** Does what an operator did: an override, a top-up, its revocation or a reset. */
  change(event: AuditEvent): void {
    this.#ifPossible(event.at, () => changeIn(this.#rulebook, event, `replay-${++this.#slots}`));
  }

  adjust({
    id = '',
    at,
    startedAt,
    tool,
    scope = {},
    cost = {},
    basis = DECLARED,
    by = '',
    ...facts
  }: AuditEvent): void {
    const { resource, category } = facts;
    const request = { id, at: startedAt, tool, scope, resource, category, cost, basis };
    this.#ifPossible(at, () => adjust(this.#rulebook, request, { by }));
  }

  /** Corrects a call that is done, or reopens it. */
  correct({ type, id = '', at, cost = {}, basis = DECLARED, by = '' }: AuditEvent): void {
    const done = this.#done.get(id);
    if (done === undefined) return;
    const { slot, entry } = done;
    const call = { slot, attempt: slot, record: entry.value as CallRecord };
    // A call can be corrected after its record has expired.
    this.#state.set(callKey(slot), { value: entry.value });
    this.#ifPossible(at, () =>
      type === 'reopen'
        ? reopenCall(call, { by })
        : correctCharge(this.#rulebook, call, { cost, basis }, { by }),
    );
    this.#putAway(id, slot);
  }

  /** What was possible under the recorded policy may not be under this one. */
  #ifPossible(at: number, make: () => Operation<unknown> | undefined): void {
    try {
      const operation = make();
      if (operation) this.#commit(operation, at);
    } catch (error) {
      if (!(error instanceof AdminError)) throw error;
    }
  }

  #putAway(id: string, slot: string): void {
    const entry = this.#state.get(callKey(slot));
    if (entry) this.#done.set(id, { slot, entry });
    this.#state.delete(callKey(slot));
  }

  #end(id: string, at: number, request: SettleRequest): void {
    const open = this.#open.get(id);
    if (open === undefined) return;
    this.#commit(new Settle(this.#rulebook, open.slot, open.record.attempt, open.record, request), at);
    if (request.outcome === 'unknown') return;
    this.#open.delete(id);
    this.#putAway(id, open.slot);
  }

  #decide(plan: Plan, mode: 'take' | 'check', at: number, given?: Partial<AdmitRequest>): Admission {
    const request = {
      mode,
      slot: '0',
      attempt: '0',
      leaseMs: DEFAULT_LEASE_MS,
      provisional: [],
      asker: ALONE,
    };
    return this.#commit(new Admit(this.#rulebook, plan, { ...request, ...given }), at);
  }

  #commit<T>(operation: Operation<T>, now: number): T {
    for (const keys = new Set(operation.keys); ;) {
      for (const key of keys) {
        const entry = this.#state.get(key);
        if (entry && !isLive(entry, now)) this.#state.delete(key);
      }
      const txn = new Txn(keys, this.#state, now);
      let result: T | NeedKeys;
      try {
        result = operation.apply(txn);
      } catch (error) {
        if (!(error instanceof LateKey)) throw error;
        result = error.need;
      }
      if (result instanceof NeedKeys) {
        for (const key of result.keys) keys.add(key);
        continue;
      }
      for (const [key, entry] of txn.commit(result).writes) {
        // Nobody answers a request here, so one that was kept would only expire.
        if (entry === undefined || key.startsWith('approval:')) this.#state.delete(key);
        else this.#state.set(key, entry);
      }
      return result;
    }
  }

  #actionOf({
    tool: recordedName = '',
    scope = {},
    argsHash = '',
    cost: recorded = {},
    resource,
    recipients,
    category,
    lookups = {},
  }: AuditEvent): Action | undefined {
    const name = this.#rulebook.currentTool(recordedName);
    const tool = this.#rulebook.findTool(name) ?? this.#rulebook.unlistedTool;
    const cost: Cost | string =
      Object.keys(recorded).length > 0 ? readCost(recorded) : (tool?.cost({}) ?? NO_COST);
    if (typeof cost === 'string') return undefined;
    const facts: CallFacts = {
      tool: name,
      scope,
      argsHash,
      cost: cost.amounts,
      resource,
      recipients,
      category,
    };
    const fault = tool
      ? undefined
      : ({ code: 'undeclared_tool', message: 'The policy does not list the tool.' } as const);
    return {
      facts,
      tool,
      args: undefined,
      argsText: '',
      cost,
      recipients: recipients ?? [],
      slot: undefined,
      businessKey: false,
      lookups: new Map(
        Object.entries(lookups).map(([rule, found]) => [this.#rulebook.currentRule(rule), found]),
      ),
      fault,
    };
  }
}

function lacksLookup(rule: unknown, { lookups, cost }: Action): string | undefined {
  if (!(rule instanceof Limit) || !rule.looksUp || !rule.counts(cost)) return undefined;
  return typeof rule.readLookedUp(lookups?.get(rule.id)) === 'string'
    ? 'its lookup was not recorded'
    : undefined;
}

function withApproval({ check, listed }: PlannedCheck): PlannedCheck {
  const judge: typeof check.judge = (txn, earlier) => {
    const verdict = check.judge?.(txn, earlier);
    return verdict && 'terms' in verdict && verdict.terms ? undefined : verdict;
  };
  const { key, otherKey } = check;
  return {
    listed,
    check: { key, otherKey, judge, take: check.take?.bind(check), observe: check.observe?.bind(check) },
  };
}
