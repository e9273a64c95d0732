import { type Decision, httpRefusal, PausedError, StoreUnavailableError, ToolTimeoutError } from '@pawl/core';
import { RefusedError } from '@pawl/core/adapter';
import { BodyTooLargeError, HttpError, invalid } from '@pawl/kit/http';
import { UpstreamFailure } from '@pawl/kit/upstream';

/** The providers' clients wait as `Retry-After` says for up to this long, and otherwise try again at once. */
const MAX_CLIENT_WAIT_MS = 60_000;
/** The meter's refusals name its own options. */
const AS_FLAGS = ' For pawl llm, the options are --billed-by, --price and --unguarded.';

/** What a client is told of an error, or undefined for one that is the gateway's own fault. */
export function problemOf(error: unknown): HttpError | undefined {
  if (error instanceof HttpError) return error;
  if (error instanceof RefusedError)
    return refusal(error.decision, error.message + (error.decision.code === 'invalid_cost' ? AS_FLAGS : ''));
  if (error instanceof PausedError) return refusal({ code: 'paused' }, error.message);
  if (error instanceof StoreUnavailableError) return refusal({ code: error.code }, error.message);
  if (error instanceof ToolTimeoutError)
    return new HttpError(504, 'timeout', 'The model did not finish in time.');
  if (error instanceof UpstreamFailure)
    return new HttpError(error.reason === 'timeout' ? 504 : 502, `upstream_${error.reason}`, error.message);
  if (error instanceof BodyTooLargeError) return new HttpError(413, 'request_too_large', error.message);
  if (error instanceof RangeError) return invalid('The request is nested too deeply.');
  return undefined;
}

/** Clients repeat a 408, 409, 429 or 5xx by themselves, so a refusal has one only if that can help. */
function refusal(decision: Pick<Decision, 'code' | 'retryAfterMs' | 'halt'>, message: string): HttpError {
  const { code, retryAfterMs, halt } = decision;
  const { status, headers } = httpRefusal(decision);
  const passesSoon =
    retryAfterMs === undefined
      ? status === 503 || code === 'concurrency_exceeded'
      : retryAfterMs < MAX_CLIENT_WAIT_MS;
  if (passesSoon && !halt) return new HttpError(status, code, message, headers);
  return new HttpError(status === 400 ? 400 : 403, code, message, { ...headers, 'x-should-retry': 'false' });
}
