/*
 * The provider gets only the parts of a request's head that are known to be harmless. Any other could choose the
 * account that pays or, at a router, another model or the host that is sent the gateway's key.
 */
import type { IncomingHttpHeaders } from 'node:http';
import { invalid } from '@pawl/kit/http';
import type { HeaderMap } from '@pawl/kit/http';

const HEADER =
  /^(?:accept|user-agent|anthropic-(?:version|beta)|openai-beta|idempotency-key|x-client-request-id|x-stainless-.*|traceparent|tracestate)$/;
const PARAMETER = /^(?:beta|api-version)=[\w.-]*$/;

/** The client's headers that go on to the provider. */
export function headersFor(headers: IncomingHttpHeaders): HeaderMap {
  const kept: HeaderMap = { 'content-type': 'application/json' };
  for (const name in headers) if (HEADER.test(name)) kept[name] = headers[name];
  return kept;
}

/** Throws an `HttpError` for a query that may not go on to the provider. */
export function checkQuery(query: string): void {
  if (query !== '' && !query.split('&').every((parameter) => PARAMETER.test(parameter)))
    throw invalid("A query may have only beta and api-version. Put any other in the gateway's upstream.");
}
