import { httpRefusal, PausedError, StoreUnavailableError } from '@pawl/core';
import { BodyTooLargeError, HttpError, invalid } from '@pawl/kit/http';

/** What to tell the caller of an error, or undefined if it is the server's own fault. */
export function failureOf(error: unknown): HttpError | undefined {
  if (error instanceof HttpError) return error;
  if (error instanceof BodyTooLargeError) return new HttpError(413, 'too_large', error.message);
  // The guard's word for an argument that is not valid.
  if (error instanceof TypeError) return invalid(error.message);
  if (error instanceof PausedError) return refusal({ code: 'paused' }, error.message);
  if (error instanceof StoreUnavailableError)
    return refusal({ code: error.code, retryAfterMs: 1000 }, error.message);
  return undefined;
}

function refusal(decision: Parameters<typeof httpRefusal>[0], message: string): HttpError {
  const { status, headers } = httpRefusal(decision);
  return new HttpError(status, decision.code, message, headers);
}
