import { inspect, isDeepStrictEqual } from 'node:util';
import { AdminError } from '../engine/admin-error.ts';
import type { Admin } from '../admin/admin.ts';
import { createAdmin } from '../admin/create-admin.ts';
import type { Call } from '../engine/action.ts';
import type { Decision } from '../engine/decision.ts';
import { createGuard } from '../guard/create-guard.ts';
import { NoEffectError } from '../guard/errors.ts';
import type { Guard } from '../guard/types.ts';
import type { Period } from '../engine/events.ts';
import type { PolicySource } from '../engine/policy.ts';
import { memoryStore } from '../stores/memory.ts';
import { formatAmount, units } from '../values/amount.ts';
import { durationMs } from '../values/duration.ts';
import type { Scenario, Step } from './scenario-schema.ts';

const BY = 'scenario';

/** How a scenario went. It stops at its first failure. */
export interface ScenarioResult {
  name: string;
  failure?: { line: number; message: string };
}

type CallStep = Extract<Step, { call: string }>;

type Expected = Exclude<CallStep['expect'], string>;

interface Seen {
  status: Expected['status'];
  value?: unknown;
  decision?: Decision;
}

/** Runs a scenario through a real guard, on an empty store in memory and a clock that only its steps move. */
export async function runScenario(policy: PolicySource, scenario: Scenario): Promise<ScenarioResult> {
  const run = new Run(policy, scenario);
  try {
    for (const { step, line } of scenario.steps) {
      const message = await run.take(step).catch((error: unknown) => {
        if (error instanceof AdminError) return error.message;
        throw error;
      });
      if (message !== undefined) return { name: scenario.name, failure: { line, message } };
    }
    return { name: scenario.name };
  } finally {
    await run.guard.close();
  }
}

class Run {
  readonly guard: Guard;
  readonly #admin: Admin;
  readonly #scope: Scenario['scope'];
  #now: number;
  #approvalId: string | undefined;
  /** The calls that were left unknown or running, the latest last. */
  readonly #open: string[] = [];

  constructor(policy: PolicySource, { start, scope, lookups: answers = {} }: Scenario) {
    const store = memoryStore({ now: () => this.#now });
    this.#now = start;
    this.#scope = scope;
    const periodOf = (length: string): Period => {
      const from = this.#now - ((this.#now - start) % durationMs(length));
      return { start: from, end: from + durationMs(length) };
    };
    const lookups = Object.fromEntries(
      Object.entries(answers).map(([rule, { max, period }]) => [
        rule,
        () => ({ max, period: period === undefined ? undefined : periodOf(period) }),
      ]),
    );
    this.guard = createGuard({ store, policy, lookups, duplicateWaitMs: 0 });
    this.#admin = createAdmin({ store, policy });
  }

  /** Takes a step, and says what was not as expected. */
  async take(step: Step): Promise<string | undefined> {
    if ('call' in step) return this.#repeat(step);
    if ('usage' in step) {
      const usage = await this.#admin.usage(step.usage, { ...this.#scope, ...step.scope });
      for (const field of ['spent', 'held', 'remaining'] as const) {
        const expected = step.expect[field];
        if (expected !== undefined && formatAmount(units(expected)) !== usage[field])
          return `Expected ${field} to be ${expected}, but it is ${usage[field]}.`;
      }
    } else if ('advance' in step) {
      this.#now += durationMs(step.advance);
    } else if ('pause' in step) {
      await this.#admin.pause(step.pause, { by: BY });
    } else if ('resume' in step) {
      if (!(await this.#admin.resume(step.resume, { by: BY })))
        return 'There is no pause with exactly this target.';
    } else if ('resolve' in step) {
      const id = this.#open.pop();
      if (id === undefined) return 'No call has been left unknown, so there is nothing to resolve.';
      await this.#admin.resolve(id, { ...step.resolve, by: BY });
    } else {
      if (this.#approvalId === undefined)
        return 'No call has been challenged, so there is nothing to answer.';
      if ('approve' in step) await this.#admin.approve(this.#approvalId, { by: step.approve });
      else await this.#admin.reject(this.#approvalId, { by: step.reject });
    }
    return undefined;
  }

  async #repeat(step: CallStep): Promise<string | undefined> {
    const expected: Expected = typeof step.expect === 'string' ? { status: step.expect } : step.expect;
    const { repeat = 1 } = step;
    for (let number = 1; number <= repeat; number++) {
      const { status, value, decision } = await this.#call(step);
      if (status === 'challenged') this.#approvalId = decision?.approvalId;
      const got = { status, code: decision?.code, rule: decision?.rule, value };
      const fields = Object.keys(expected) as (keyof typeof expected)[];
      if (fields.every((field) => isDeepStrictEqual(got[field], expected[field]))) continue;
      const which = repeat > 1 ? ` on call ${number} of ${repeat}` : '';
      const shown = { ...got, value: 'value' in expected ? value : undefined };
      return `Expected ${words(expected)}${which}, but it was ${words(shown)}.${decision ? ` ${decision.message}` : ''}`;
    }
    return undefined;
  }

  async #call(step: CallStep): Promise<Seen> {
    const { call: tool, args, cost, key, resource, recipient, category, outcome = 'done' } = step;
    const scope = { ...this.#scope, ...step.scope };
    const call: Call = { tool, args, cost, key, resource, recipient, category, scope };
    if (outcome === 'running') {
      const begun = await this.guard.begin(call);
      if (begun.status !== 'held') return begun;
      this.#open.push(begun.id);
      return { status: 'executed' };
    }
    const failure =
      outcome === 'no_effect' ? new NoEffectError('Nothing happened.') : new Error('The reply was lost.');
    try {
      return await this.guard.run(call, ({ id, charge }) => {
        if (step.charge) charge(step.charge);
        if (outcome === 'unknown') this.#open.push(id);
        if (outcome !== 'done') throw failure;
        return step.returns;
      });
    } catch (error) {
      if (error !== failure) throw error;
      return { status: 'executed' };
    }
  }
}

function words({ status, code, rule, value }: Expected): string {
  const shown =
    value === undefined ? undefined : `with the value ${inspect(value, { depth: 8, breakLength: Infinity })}`;
  return [status, code && `(${code})`, rule && `by rule "${rule}"`, shown].filter(Boolean).join(' ');
}
