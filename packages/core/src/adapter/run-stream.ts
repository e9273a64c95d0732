import type { Call } from '../engine/action.ts';
import type { Guard, Outcome, RunOptions, ToolContext } from '../guard/types.ts';
import { noteThrown } from './error-text.ts';
import { withToolContext } from './tool-context.ts';

/** The options of `runStream`. */
export interface RunStreamOptions extends RunOptions {
  /** Whether the call's result is the last value yielded, or the generator's return value. */
  result: 'last' | 'return';
}

/**
 * Guards a tool that streams. It yields the tool's updates after the rules on results, settles when the
 * stream ends, and returns the outcome. A consumer that stops early leaves the outcome unknown.
 */
export async function* runStream<T>(
  guard: Guard,
  call: Call,
  open: (context: ToolContext) => AsyncIterable<T>,
  options: RunStreamOptions,
): AsyncGenerator<T, Outcome<unknown>> {
  const started = Promise.withResolvers<ToolContext>();
  const ended = Promise.withResolvers<unknown>();
  const outcome = guard.run(
    call,
    (context) => {
      started.resolve(context);
      return ended.promise;
    },
    options,
  );
  const context = await Promise.race([started.promise, outcome]);
  if ('status' in context) return context;

  // Until it is ended below, the call's outcome can only be its timeout.
  let timeout: Error | undefined;
  let interrupt: (error: unknown) => void = () => {};
  outcome.catch((error: Error) => interrupt((timeout = error)));
  const ask = <Step>(step: () => Step | PromiseLike<Step>): Promise<Step> =>
    new Promise((resolve, reject) => {
      interrupt = reject;
      Promise.resolve(withToolContext(context, step)).then(resolve, reject);
      if (timeout) reject(timeout);
    });

  let iterator: AsyncIterator<T> | undefined;
  try {
    const source = (iterator = withToolContext(context, () => open(context)[Symbol.asyncIterator]()));
    let last: unknown;
    for (;;) {
      if (timeout) throw timeout;
      const step = await ask(() => source.next());
      if (step.done) {
        iterator = undefined;
        ended.resolve(options.result === 'last' ? last : step.value);
        return await outcome;
      }
      last = step.value;
      const update = context.filter(step.value);
      if (!update.withheld) yield update.value;
    }
  } catch (error) {
    noteThrown(error, context);
    if (error !== timeout) ended.reject(error);
    throw error;
  } finally {
    // The tool's own clean-up comes first, since it may report what the call has cost.
    // After a timeout nobody waits for it, but the body keeps its slots until then.
    const close = async (): Promise<void> => {
      try {
        await iterator?.return?.();
      } finally {
        ended.reject(timeout ?? new Error('The stream was closed before the tool finished.'));
      }
    };
    await ask(close).catch(() => {});
    await outcome.catch(() => {});
  }
}

/** Whether a value is a stream that `for await` can read. */
export function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return (
    typeof (value as Partial<AsyncIterable<unknown>> | null | undefined)?.[Symbol.asyncIterator] ===
    'function'
  );
}
