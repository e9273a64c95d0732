import type { Call, ScopeInput } from '../engine/action.ts';
import type { Code } from '../engine/decision.ts';
import type { Guard } from '../guard/types.ts';
import { preciseNow } from '../values/precise-now.ts';
import { within } from '../values/waiting.ts';

const CALLBACK_TIMEOUT_MS = 5000;

const turnStarts = new WeakMap<object, number>();

/** What a host can say about a call, over what the policy reads from its arguments. */
export type CallDetails = Pick<Call, 'cost' | 'key' | 'resource' | 'recipient' | 'category'>;

/** A scope, or a function of the framework's context for the call. Without one, the call is denied. */
export type ScopeOption<Context> =
  | ScopeInput
  | ((context: Context) => ScopeInput | undefined | PromiseLike<ScopeInput | undefined>);

/** The options that every adapter takes. */
export interface AdapterOptions<Context, Input = unknown> {
  guard: Guard;
  scope: ScopeOption<Context>;
  /** Gives the cost, key, resource, recipient or category where a path in the policy cannot. */
  describe?:
    | ((input: Input, context: Context, tool: string) => CallDetails | PromiseLike<CallDetails>)
    | undefined;
  /** Waits this long inside the tool call for a person to answer a challenge. */
  waitForApprovalMs?: number | undefined;
}

/**
 * Builds the call. If a callback throws, hangs or gives no scope, the guard will deny the call and audit it.
 * A framework that starts the calls of one turn at different times gives `turn`: an object that only they share.
 */
export async function describeCall<Context, Input>(
  { scope: source, describe }: Pick<AdapterOptions<Context, Input>, 'scope' | 'describe'>,
  tool: string,
  args: Input,
  context: Context,
  turn?: object,
): Promise<Call> {
  const madeAt = (turn && turnStarts.get(turn)) ?? preciseNow();
  if (turn) turnStarts.set(turn, madeAt);
  const failures: unknown[] = [];
  const terms = { canRun: true, mayHaveKey: describe !== undefined } as const;
  const refusal = (code: Code, option: string, otherwise: string): Call['refuse'] =>
    failures.length === 0
      ? { code, message: otherwise, ...terms }
      : { code, message: `The host's ${option} option threw an error.`, cause: failures[0], ...terms };

  const scope = typeof source === 'function' ? await answerOf(() => source(context), failures) : source;
  if (!scope) {
    const message =
      "The call has no scope. The host's scope option has to give one, also when a run resumes.";
    return { tool, args, madeAt, refuse: refusal('missing_scope', 'scope', message) };
  }
  if (describe === undefined) return { tool, args, scope, madeAt };
  const details = await answerOf(() => describe(args, context, tool), failures);
  if (!details) {
    return {
      tool,
      args,
      scope,
      madeAt,
      refuse: refusal('invalid_call', 'describe', "The host's describe option gave nothing in time."),
    };
  }
  const { cost, key, resource, recipient, category } = details;
  return { tool, args, scope, madeAt, cost, key, resource, recipient, category };
}

async function answerOf<T>(callback: () => T | PromiseLike<T>, failures: unknown[]): Promise<T | undefined> {
  try {
    const answer = callback();
    const isPending = typeof (answer as PromiseLike<T> | undefined)?.then === 'function';
    return isPending ? await within(CALLBACK_TIMEOUT_MS, answer) : answer;
  } catch (error) {
    failures.push(error);
    return undefined;
  }
}
