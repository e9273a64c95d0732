export { openOwnRecords, type OwnRecords, type RecordsChange } from '../commit/own-records.ts';
export type { ResultParts } from '../engine/results.ts';
export { ChargedError } from '../guard/errors.ts';
export { brand } from '../values/brand.ts';
export { errorText } from './error-text.ts';
export { noEffectTest } from './no-effect.ts';
export { type AdapterOptions, type CallDetails, describeCall, type ScopeOption } from './options.ts';
export { findRefusal, RefusedError, refusalText } from './refusal.ts';
export { isAsyncIterable, runStream, type RunStreamOptions } from './run-stream.ts';
export { FailedResultError, runTool, type RunToolOptions } from './run-tool.ts';
export { toolContext } from './tool-context.ts';
export {
  announcePause,
  listedTools,
  type PauseOptions,
  pausesOnChallenge,
  requireGuard,
  safeToShow,
} from './wrapping.ts';
