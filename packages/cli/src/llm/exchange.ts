import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Scope } from '@pawl/core';
import type { ModelMeter } from '@pawl/cost';
import type { Caller, Callers } from '@pawl/kit/callers';
import { BodyTooLargeError, HttpError, isFromThisMachine, readBody } from '@pawl/kit/http';
import { partText, type Sent, type UpstreamClient, UpstreamFailure } from '@pawl/kit/upstream';
import { type Order, readOrder } from './apis.ts';
import type { Histories } from './histories.ts';
import { checkQuery, headersFor } from './outgoing.ts';
import { problemOf } from './problems.ts';
import type { Provider } from './providers.ts';
import { type Relay, relay } from './relay.ts';

const MAX_REQUEST_BYTES = 32 << 20;
/** As long as the providers' own clients wait for a reply. */
const UNATTENDED_MS = 600_000;
const NO_BODY = Buffer.alloc(0);
const NEVER_SENT = new HttpError(400, 'aborted', 'The request was given up before it was sent.');

/** What every request is served with. */
export interface Runtime {
  provider: Provider;
  callers: Callers;
  /** Whether a request may be identified by more than its token. */
  identifies: boolean;
  upstream: UpstreamClient;
  apiKey: string | undefined;
  /** The upstream's path for an API's path and a client's query. */
  pathOf(path: string, query: string): string;
  maxOutputTokens: number;
  meterFor(order: Order): ModelMeter<Scope>;
  histories: Histories;
  onError: (error: unknown) => void;
}

/** Answers one request. */
export async function serve(
  runtime: Runtime,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    await exchange(runtime, request, response);
  } catch (error) {
    if (response.destroyed) return;
    const problem = problemOf(error);
    if (problem === undefined || error instanceof UpstreamFailure) runtime.onError(error);
    sendProblem(runtime.provider, response, problem ?? new HttpError(500, 'internal', 'The gateway failed.'));
  }
}

async function exchange(runtime: Runtime, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { provider, callers, histories } = runtime;
  const { method = '', url = '', headers } = request;

  if (!callers.authenticates && !isFromThisMachine(headers))
    throw new HttpError(403, 'forbidden', 'A gateway with no token serves only programs on its own machine.');
  // A stranger is turned away before it has sent a body, unless the body may be what identifies it.
  const known = runtime.identifies ? undefined : await callerOf(runtime, request, NO_BODY);
  const [, path = '', query = ''] = /^\/v1(\/[^?]*)\??(.*)$/.exec(url) ?? [];
  const api = method === 'POST' ? provider.apis.get(path) : undefined;
  if (api === undefined) {
    const known = [...provider.apis.keys()].map((one) => `/v1${one}`).join(', ');
    throw new HttpError(404, 'unmetered_path', `The gateway serves only what it can meter: POST ${known}.`);
  }
  checkQuery(query);
  if (Number(headers['content-length']) > MAX_REQUEST_BYTES) throw new BodyTooLargeError(MAX_REQUEST_BYTES);
  const bytes = await readBody(request, MAX_REQUEST_BYTES);
  const caller = known ?? (await callerOf(runtime, request, bytes));

  const order = readOrder(api, bytes, runtime.maxOutputTokens);
  const { body, hidesUsage } = order;
  const call = await runtime.meterFor(order).begin({
    input: body,
    tools: body.tools,
    settings: body,
    maxOutputTokens: order.maxOutputTokens,
    storedInputTokens: await histories.before(body),
    context: caller.scope,
  });
  const outgoing = {
    method,
    path: runtime.pathOf(path, query),
    headers: headersFor(headers),
    body: order.outgoing,
  };
  const isGivenUp = response.destroyed || call.signal.aborted;
  const sent = isGivenUp ? undefined : runtime.upstream.send(outgoing);
  const onMessage = histories.after(body, runtime.onError);
  // With no `await`, the request's body is not kept for as long as its reply takes.
  return follow(sent, body.stream === true, {
    call,
    response,
    hidesUsage,
    apiKey: runtime.apiKey,
    onMessage,
  });
}

/** Relays the reply to a request that is held, and ends its call whatever happens. */
async function follow(sent: Sent | undefined, isStream: boolean, to: Relay): Promise<void> {
  const { call, response } = to;
  const { signal } = call;
  try {
    if (sent === undefined) throw NEVER_SENT;
    signal.addEventListener('abort', () => sent.abort());
    const giveUp = (): void => {
      void call.cancel();
      sent.abort();
    };
    // The meter is given no signal for this, because joining two signals keeps them alive long after the call.
    response.once('close', () => {
      if (response.writableEnded) return;
      if (isStream) return giveUp();
      // Only the whole reply tells what the model has written, which is billed whether or not anyone reads it.
      const timer = setTimeout(giveUp, UNATTENDED_MS).unref();
      const stop = (): void => clearTimeout(timer);
      sent.reply.then(stop, stop);
    });
    await relay(await sent.reply, to);
  } catch (error) {
    const failure = error instanceof UpstreamFailure ? error : undefined;
    call.observe({ isLost: !isStream && failure?.code === 'reply_lost' });
    await call.fail(failure?.reason === 'unreachable' ? problemOf(error) : error);
    throw signal.aborted ? signal.reason : error;
  }
}

async function callerOf(
  { callers, onError }: Runtime,
  request: IncomingMessage,
  body: Buffer,
): Promise<Caller> {
  const caller = await callers.of(request, body).catch(onError);
  if (caller) return caller;
  throw new HttpError(401, 'invalid_api_key', "Give the gateway's token as the API key.");
}

/** A stream that has begun ends with an error event, which the providers' clients throw. */
function sendProblem(provider: Provider, response: ServerResponse, problem: HttpError): void {
  const data = JSON.stringify(provider.errorBody(problem));
  if (response.headersSent) response.end(`\n\n${partText({ event: 'error', data })}`);
  else
    response.writeHead(problem.status, { ...problem.headers, 'content-type': 'application/json' }).end(data);
}
