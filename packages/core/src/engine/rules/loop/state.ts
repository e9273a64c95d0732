import { isSameTurn } from '../../asker.ts';
import type { Code } from '../../decision.ts';
import type { Scope } from '../../events.ts';
import type { SharedKind, SharedState } from '../../shared-state.ts';

const REMEMBERED_CALLS = 64;
/** What the answer of a call that failed or was refused starts with. */
export const FAILED = '!';

/** One distinct call of a job: its latest answer, and how many times in a row it has had that answer. */
type Seen = readonly [call: string, answer: string, times: number];

/** What a loop rule knows of one job. */
export interface LoopState {
  scope: Scope;
  startedAt: number;
  /** Set from a paused or halted call until the next one. That time is not run time. */
  pausedAt?: number | undefined;
  /** Turns in a row that were refused, and the `decidedAt` of the latest. */
  refusals: number;
  refusedAt?: number | undefined;
  retries: number;
  seen: readonly Seen[];
  /** The latest attempts that have no answer yet, in the order of their admission. */
  running?: readonly (readonly [call: string, attempt: string])[] | undefined;
}

/** An attempt that a job made. `metered` is an admitted call of a model. */
interface Tried {
  at: number;
  call: string;
  outcome: 'allowed' | 'metered' | 'replayed' | Code;
  madeAt: number;
  decidedAt: number;
  /** The `refusedAt` that its decision saw. */
  saw?: number | undefined;
  /** The id of an attempt that was admitted. */
  attempt?: string | undefined;
}

/** A job is stopped, tries a call, or gets a call's answer. */
export type LoopStep = { pausedAt: number } | Tried | { call: string; answer: string; attempt: string };

export const sharedLoop: SharedKind<LoopState, LoopStep> = {
  prefix: 'loop',
  fold: (state, steps) => steps.reduce(after, state),
};

/**
 * Takes a step. It weighs one if it brings the job nearer to a halt, except by a call's first answer of a kind:
 * a decision presumes that it has not seen one of those, so that calls which differ do not disturb each other.
 * Of identical calls that overlap, only the first to be admitted can give that answer, and the others know of it.
 */
export function takeStep(
  shared: SharedState<LoopState, LoopStep>,
  state: LoopState,
  step: LoopStep,
  expiresAt: number,
): void {
  const next = after(state, step);
  const isProgress = 'outcome' in step && (step.outcome === 'allowed' || step.outcome === 'metered');
  const [, answer = '', times = 0] = ('call' in step && lastSeen(next, step.call)) || [];
  const isNearer =
    'answer' in step
      ? times > 1 || answer.startsWith(FAILED) || firstRunning(state, step.call) !== step.attempt
      : !isProgress || next.retries > state.retries;
  shared.change(step, isNearer ? 1 : 0, next, expiresAt);
}

export function lastSeen(state: LoopState, call: string): Seen | undefined {
  return state.seen.find(([seen]) => seen === call);
}

export function firstRunning(state: LoopState, call: string): string | undefined {
  return state.running?.find(([running]) => running === call)?.[1];
}

function after(state: LoopState, step: LoopStep): LoopState {
  if ('pausedAt' in step) return { ...state, pausedAt: state.pausedAt ?? step.pausedAt };
  if ('answer' in step) {
    const running = state.running?.filter(([, attempt]) => attempt !== step.attempt);
    return { ...state, running, seen: withAnswer(state, step.call, step.answer) };
  }
  const { pausedAt = step.at, ...resumed } = state;
  resumed.startedAt += step.at - pausedAt;
  if (step.attempt)
    resumed.running = [...(state.running ?? []).slice(1 - REMEMBERED_CALLS), [step.call, step.attempt]];
  return afterAttempt(resumed, step);
}

function afterAttempt(state: LoopState, tried: Tried): LoopState {
  const { call, outcome } = tried;
  const [, previous] = lastSeen(state, call) ?? [];
  const next = { ...state };
  if (previous?.startsWith(FAILED)) next.retries++;
  // A metered model is called between any two tool calls, and is no sign of progress.
  if (outcome === 'metered') return next;
  if (outcome === 'allowed') return { ...next, refusals: 0, refusedAt: undefined };
  // Waiting for a person is no refusal, though asking again and again is a loop.
  if (outcome === 'approval_required') return { ...next, seen: withAnswer(state, call, outcome) };

  const answer = outcome === 'replayed' ? undefined : FAILED + outcome;
  next.seen = withAnswer(state, call, answer);
  if (!sharesTurn(tried, state.refusedAt))
    return { ...next, refusals: state.refusals + 1, refusedAt: tried.decidedAt };
  return previous !== undefined && previous === (answer ?? previous) ? state : next;
}

/** A refusal that the call's decision did not see may have been decided after it, and still have landed first. */
function sharesTurn(tried: Tried, refusedAt: number | undefined): boolean {
  return isSameTurn(refusedAt === tried.saw ? tried : { ...tried, decidedAt: Infinity }, refusedAt);
}

/** With no answer given, the call had the one that it had before. An empty answer equals no other. */
function withAnswer(state: LoopState, call: string, given: string | undefined): Seen[] {
  const [, previous = '', times = 0] = lastSeen(state, call) ?? [];
  const answer = given ?? previous;
  const others = state.seen.filter(([seen]) => seen !== call).slice(1 - REMEMBERED_CALLS);
  return [...others, [call, answer, answer === previous && given !== '' ? times + 1 : 1]];
}
