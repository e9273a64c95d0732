import type { Decision } from '../engine/decision.ts';
import type { CallOptions, Guard } from '../guard/types.ts';
import { errorText } from './error-text.ts';

/** The options of the adapters whose framework can pause a run. `Where` tells `onPause` which call it is. */
export interface PauseOptions<Where extends unknown[]> {
  /** Whether a challenge pauses the run in the framework's own way. Otherwise the model is told, and goes on. */
  pauseForApproval?: boolean | undefined;
  /** Told of each such pause, with the id to give to `admin.approve`. It cannot affect the call. */
  onPause?: ((decision: Decision, ...where: Where) => unknown) | undefined;
}

/** Whether a challenge pauses the run, in a framework where it does so unless the call is to wait. */
export function pausesOnChallenge(
  options: Pick<PauseOptions<[]> & CallOptions, 'pauseForApproval' | 'waitForApprovalMs'>,
): boolean {
  return options.pauseForApproval ?? options.waitForApprovalMs === undefined;
}

/** Calls `onPause`, and ignores whatever comes of it. */
export function announcePause<Where extends unknown[]>(
  { onPause }: PauseOptions<Where>,
  decision: Decision,
  ...where: Where
): void {
  new Promise((resolve) => resolve(onPause?.(decision, ...where))).catch(() => {});
}

/** Throws unless the options have a guard. */
export function requireGuard(options: { guard: Guard }): Guard {
  if (typeof options?.guard?.run === 'function') return options.guard;
  throw new TypeError('Pass guard: the result of createGuard().');
}

/** An option that lists tools by name. Throws if it is no list, or names a tool that is not among `tools`. */
export function listedTools(
  option: string,
  listed: unknown = [],
  tools?: readonly string[],
): readonly string[] {
  if (!Array.isArray(listed)) throw new TypeError(`${option} must be a list of tool names.`);
  const stray = tools && (listed as string[]).find((name) => !tools.includes(name));
  if (stray !== undefined) throw new TypeError(`${option} lists "${stray}", which is not one of the tools.`);
  return listed as string[];
}

/** For frameworks that show a tool's error to the model. One with something to hide is replaced, and kept as `cause`. */
export function safeToShow(error: unknown): Error {
  const text = errorText(error);
  const isSafe =
    error instanceof Error && error.message === text && error.toString === Error.prototype.toString;
  return isSafe ? error : new Error(text, { cause: error });
}
