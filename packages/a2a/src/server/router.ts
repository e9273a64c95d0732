import type { IncomingMessage, ServerResponse } from 'node:http';
import { unescape } from 'node:querystring';
import { StoreUnavailableError } from '@pawl/core';
import { BodyTooLargeError, forwarded, isFromThisMachine, readBody } from '@pawl/kit/http';
import { hashOf, fieldsOf, tryParse } from '@pawl/kit';
import type { Endpoint } from '../upstream/card.ts';
import { CARD_PATHS } from '../upstream/directory.ts';
import type { Upstream } from '../upstream/upstream.ts';
import { Fault, writeFault, writeRefusal } from '../wire/errors.ts';
import { readJsonRpc } from '../wire/json-rpc.ts';
import type { Operation, Route } from '../wire/operation.ts';
import { parseBody } from '../wire/request-body.ts';
import { readRest } from '../wire/rest.ts';
import { callerOf } from './callers.ts';
import type { Exchange, Runtime } from './exchange.ts';
import { servePass } from './pass.ts';
import { serveSend } from './send.ts';

/** Only for telling the form of an error before the upstream's card is known. */
const LOOKS_LIKE_REST = /\/message:|\/tasks\b/;
const VERSION = /^(?:0\.3|1\.\d+)(?:\.\d+)?$/;
const CARD_MAX_AGE_S = 60;

/** Answers one request. Every failure becomes an error in the caller's own dialect. */
export function serve(runtime: Runtime, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { method = '', url = '', headers } = request;
  const [path = '', search] = url.split(/\?(.*)/s);
  const query = new URLSearchParams(search);
  query.delete('_method');
  const version = (headers['a2a-version'] as string | undefined) || undefined;
  const stated = version ?? query.get('A2A-Version') ?? '0.3';
  const route: Route = {
    binding: method === 'POST' && !LOOKS_LIKE_REST.test(path) ? 'JSONRPC' : 'HTTP+JSON',
    legacy: stated.startsWith('0.'),
    endpoint: '',
    tenant: '',
    version,
  };
  const answer = async (): Promise<void> => {
    // A web page can reach a port on loopback through a name of its own, or by posting across origins.
    if (runtime.isLocal && !isFromThisMachine(headers))
      throw new Fault(
        'FORBIDDEN_HOST',
        'This gateway serves only its own machine. Set its public URL to change that.',
      );
    const isRead = method === 'GET' || method === 'HEAD';
    if (isRead && (path === '/health' || path === '/healthz')) return serveHealth(runtime, response);
    const { upstream, prefix } = upstreamAt(runtime, path);
    const below = path.slice(prefix.length) || '/';
    const publicBase = runtime.publicUrl + prefix;
    if (isRead && CARD_PATHS.includes(below))
      return serveCard(upstream, route.legacy, publicBase, request, response);

    const body = await readBody(request, runtime.limits.maxRequestBytes);
    try {
      const asSent = { method, url: runtime.publicUrl + url, headers };
      const { name: caller, scope } = await callerOf(upstream.callers, asSent, body);
      const operation = recognise(await upstream.directory.endpoints(), request, below, query, body, route);
      if (!VERSION.test(stated))
        throw new Fault('VERSION_NOT_SUPPORTED', 'This gateway speaks A2A 1 and 0.3.');
      const { kind } = operation;
      const exchange: Exchange = {
        runtime,
        upstream,
        kind,
        agent: upstream.name,
        route,
        caller,
        scope: scope.agent === upstream.name ? scope : { ...scope, agent: upstream.name },
        credentials: { headers: forwarded(headers, upstream.callers.authenticates), query: query.toString() },
        publicBase,
        response,
      };
      return (kind === 'send' || kind === 'stream' ? serveSend : servePass)(exchange, operation);
    } catch (error) {
      const id = route.id ?? fieldsOf(tryParse(body.toString())).id;
      route.id = typeof id === 'string' || typeof id === 'number' ? id : undefined;
      throw error;
    }
  };
  return answer().catch((error: unknown) => {
    if (!request.readableAborted) fail(runtime, response, route, error);
  });
}

function fail(runtime: Runtime, response: ServerResponse, route: Route, error: unknown): void {
  if (error instanceof BodyTooLargeError)
    return writeFault(response, route, new Fault('REQUEST_TOO_LARGE', error.message));
  if (!(error instanceof Fault) || error.cause !== undefined) runtime.onError(error);
  if (error instanceof StoreUnavailableError) {
    const decision = { code: error.code, message: error.message, retryAfterMs: 1000 };
    return writeRefusal(response, route, decision, runtime.refusalCode);
  }
  writeFault(
    response,
    route,
    error instanceof Fault ? error : new Fault('INTERNAL_ERROR', 'The gateway failed.'),
  );
}

function upstreamAt({ upstreams }: Runtime, path: string): { upstream: Upstream; prefix: string } {
  const [lone] = upstreams.size === 1 ? upstreams.values() : [];
  if (lone) return { upstream: lone, prefix: '' };
  const [prefix = '', name = ''] = /^\/agents\/([^/]+)/.exec(path) ?? [];
  const upstream = upstreams.get(unescape(name));
  if (upstream) return { upstream, prefix };
  throw new Fault('METHOD_NOT_FOUND', 'There is no agent at this path. Each is under /agents/NAME/.');
}

/** Finds the interface that a path belongs to, and reads the request in that interface's binding. */
function recognise(
  endpoints: readonly Endpoint[],
  { method = '', headers }: IncomingMessage,
  path: string,
  query: URLSearchParams,
  bytes: Buffer,
  route: Route,
): Operation {
  const trimmed = (text: string): string => (text.endsWith('/') ? text.slice(0, -1) : text);
  const rpcs = endpoints.filter(({ binding }) => binding === 'JSONRPC');
  const rpc = rpcs.find((one) => trimmed(one.path) === trimmed(path)) ?? (path === '/' ? rpcs[0] : undefined);
  if (rpc && method === 'POST') {
    Object.assign(route, { binding: rpc.binding, endpoint: rpc.path });
    return readJsonRpc(parseBody(bytes, headers), route);
  }
  const [rest] = endpoints
    .filter((one) => one.binding === 'HTTP+JSON' && path.startsWith(`${trimmed(one.path)}/`))
    .sort((a, b) => b.path.length - a.path.length);
  route.binding = 'HTTP+JSON';
  if (rest === undefined) throw new Fault('METHOD_NOT_FOUND', 'There is no A2A interface at this path.');
  route.endpoint = rest.path;
  const body = method === 'POST' && bytes.length > 0 ? parseBody(bytes, headers) : undefined;
  return readRest(method, path.slice(trimmed(rest.path).length), query, body, route);
}

async function serveCard(
  { directory }: Upstream,
  legacy: boolean,
  publicBase: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const text = JSON.stringify(await directory.publish(await directory.card(legacy), publicBase));
  const etag = `"${hashOf(text)}"`;
  const headers = { etag, vary: 'A2A-Version', 'cache-control': `public, max-age=${CARD_MAX_AGE_S}` };
  if (request.headers['if-none-match']?.includes(etag)) response.writeHead(304, headers).end();
  else response.writeHead(200, { ...headers, 'content-type': 'application/json' }).end(text);
}

/** Healthy means that a send can be decided. An upstream that is down is no reason to restart the gateway. */
async function serveHealth({ records, closing }: Runtime, response: ServerResponse): Promise<void> {
  const status = closing.aborted
    ? 'closing'
    : await records.delegation('health').then(
        () => 'ok',
        () => 'store_unavailable',
      );
  response.writeHead(status === 'ok' ? 200 : 503, {
    'content-type': 'application/json',
    'cache-control': 'no-store',
  });
  response.end(JSON.stringify({ status }));
}
