import * as v from 'valibot';
import { needsOneOf } from '../../../policy/faults.ts';
import { duration, integer, object } from '../../../policy/fields.ts';
import { durationMs } from '../../../values/duration.ts';
import { hashOf } from '../../../values/hash.ts';
import { count, listed } from '../../../values/words.ts';
import { ALONE, type Asker, isSameTurn } from '../../asker.ts';
import type { CallFacts, Scope } from '../../events.ts';
import { stateKey } from '../../keys.ts';
import {
  type Check,
  type Claim,
  type ClaimKind,
  missingScope,
  type Retention,
  type Rule,
  wasStopped,
} from '../../rule.ts';
import type { Txn } from '../../txn.ts';
import type { RuleType } from '../common/rule-type.ts';
import { common } from '../common/schema.ts';
import type { StoredNames } from '../../recorded/names.ts';
import {
  FAILED,
  firstRunning,
  lastSeen,
  type LoopState,
  type LoopStep,
  sharedLoop,
  takeStep,
} from './state.ts';

const SIGNATURE_LENGTH = 12;
const MODEL_CATEGORY = 'model';

interface LoopClaim extends Claim {
  kind: 'loop';
  call: string;
}

const schema = object({
  type: v.literal('loop'),
  ...common,
  maxRepeats: v.optional(integer(1)),
  maxRetries: v.optional(integer(0)),
  maxRefusals: v.optional(integer(1)),
  maxRunTime: v.optional(duration),
});

type Written = v.InferOutput<typeof schema>;

function compile(rule: Written, retention: Retention, names: StoredNames): Rule {
  const { id, maxRepeats = Infinity, maxRetries = Infinity, maxRefusals = Infinity } = rule;
  const maxRunMs = rule.maxRunTime === undefined ? Infinity : durationMs(rule.maxRunTime);
  const keyFor = ({ tenant = '', job }: Scope): string | undefined =>
    job && stateKey(`loop:${names.rule(id)}`, [tenant, job]);

  const trip = (state: LoopState, call: string, now: number, asker: Asker): string | undefined => {
    // The turn that this call belongs to is not over, and its next one will be judged.
    if (isSameTurn(asker, state.refusedAt)) return undefined;
    const [, answer, times = 0] = lastSeen(state, call) ?? [];
    if (state.refusals >= maxRefusals) return `${state.refusals} calls in a row were refused or already done`;
    if (times >= maxRepeats) return `the same call had the same answer ${times} times`;
    if (answer?.startsWith(FAILED) && state.retries >= maxRetries)
      return `it has used its ${maxRetries} retries`;
    return (state.pausedAt ?? now) - state.startedAt > maxRunMs
      ? `it has run for longer than ${rule.maxRunTime}`
      : undefined;
  };

  /** How many steps nearer to a halt the job can have come, unseen, without this call being the one that is stopped. */
  const roomFor = (state: LoopState, call: string): number => {
    const [, answer, seen = 0] = lastSeen(state, call) ?? [];
    // One answer weighs nothing: that of an attempt which is running, or the very first.
    const times = firstRunning(state, call) === undefined ? Math.max(seen, 1) : seen + 1;
    // A failure that it has not seen could make this call a retry, whose step would then weigh too little.
    const retries = answer?.startsWith(FAILED) || maxRetries === Infinity ? maxRetries - state.retries : 1;
    return Math.min(maxRefusals - state.refusals, maxRepeats - times, retries) - 1;
  };

  const check = (key: string, { scope, category }: CallFacts, call: string): Check => {
    let admitted: string | undefined;
    return {
      key,
      judge(txn, _earlier, asker = ALONE) {
        const shared = txn.shared<LoopState>(key);
        const state = shared.value;
        if (state === undefined) return undefined;
        const reason = trip(state, call, txn.now, asker);
        // What happens while the commit is being made runs beside this call, so a current state is always enough.
        if (reason !== undefined || state.pausedAt !== undefined) shared.requireCurrent();
        else shared.tolerateFromMemory(roomFor(state, call));
        if (reason === undefined) return undefined;
        const message = `Rule "${id}" stopped this job: ${reason}.`;
        return { decision: { code: 'loop_detected', rule: id, message, halt: true }, stopsJob: true };
      },
      take(_txn, attempt): LoopClaim {
        admitted = attempt;
        return { kind: 'loop', key, call };
      },
      observe(txn, attempt, { madeAt, decidedAt } = ALONE) {
        const shared = txn.shared<LoopState, LoopStep>(key);
        const state = shared.value ?? { scope, startedAt: txn.now, refusals: 0, retries: 0, seen: [] };
        const take = (step: LoopStep): undefined => {
          takeStep(shared, state, step, txn.keepFor(retention.jobsMs));
        };
        if (wasStopped(attempt))
          return shared.value && state.pausedAt === undefined ? take({ pausedAt: txn.now }) : undefined;
        const isMetered = attempt === 'allowed' && category === MODEL_CATEGORY;
        const outcome = isMetered ? 'metered' : typeof attempt === 'string' ? attempt : attempt.code;
        const tried = attempt === 'allowed' ? admitted : undefined;
        return take({ at: txn.now, call, outcome, madeAt, decidedAt, saw: state.refusedAt, attempt: tried });
      },
    };
  };

  return {
    countsAttempts: true,
    stopsJobs: true,
    bind({ facts }) {
      const key = keyFor(facts.scope);
      if (key === undefined) return { decision: missingScope(id, 'job') };
      return [check(key, facts, hashOf(facts.argsHash + names.tool(facts.tool)).slice(0, SIGNATURE_LENGTH))];
    },
    reset(scope) {
      const key = keyFor(scope);
      return key === undefined ? missingScope(id, 'job') : { key, apply: (txn) => txn.shared(key).remove() };
    },
  };
}

const loopClaim: ClaimKind<LoopClaim> = {
  settle(txn: Txn, claim, { attempt, outcome, failed, health, resolved, resultHash = '' }) {
    const { key, call } = claim;
    const shared = txn.shared<LoopState, LoopStep>(key);
    if (shared.value === undefined || outcome === 'suspended') return undefined;
    // It was aborted from outside, so running it again is no retry.
    if (health === undefined && (failed || outcome === 'unknown')) return undefined;
    const answer = outcome === 'done' && !failed ? resultHash.slice(0, SIGNATURE_LENGTH) : FAILED;
    takeStep(shared, shared.value, { call, answer, attempt }, 0);
    // The tool may yet report that it succeeded, and that is the answer which the job gets.
    return resolved && outcome === 'no_effect' ? claim : undefined;
  },
};

/** Halts a job that repeats itself, retries too often, keeps being refused or runs too long. */
export const loopType: RuleType<typeof schema> = {
  schema,
  faults: (rule) => needsOneOf(rule, 'maxRepeats', 'maxRetries', 'maxRefusals', 'maxRunTime'),
  inWords({ maxRepeats, maxRetries, maxRefusals, maxRunTime }) {
    const signs = [
      maxRepeats !== undefined && `repeats a call that had the same answer ${count(maxRepeats, 'time')}`,
      maxRetries !== undefined && `retries failed calls more than ${count(maxRetries, 'time')}`,
      maxRefusals !== undefined && `has been refused ${count(maxRefusals, 'time')} in a row`,
      maxRunTime !== undefined && `runs for longer than ${maxRunTime}`,
    ];
    return `a job is halted if it ${listed(signs.filter(Boolean), 'or')}.`;
  },
  compile,
  claims: loopClaim,
  shared: [sharedLoop],
};
