import { Readable } from 'node:stream';
import { AdminError } from '@pawl/core';
import { tryParse } from '@pawl/kit';
import { BodyTooLargeError, readBody } from '@pawl/kit/http';
import { confine } from './access/confine.ts';
import { Forbidden } from './access/operator.ts';
import { actions } from './api/actions.ts';
import type { Endpoint } from './api/endpoint.ts';
import { queries } from './api/queries.ts';
import { loadAssets } from './assets.ts';
import type { ConsoleHandler, ConsoleOptions, Operator } from './options.ts';
import { failure, respond, signedOut } from './responses.ts';

const MAX_BODY_BYTES = 64 * 1024;
const INDEX_INTERVAL_MS = 60_000;
const STATUSES: Record<string, number> = { invalid_input: 400, not_found: 404 };

interface HandlerOptions extends ConsoleOptions {
  identify: (request: Request) => Promise<Operator | undefined>;
  /** With a token, the page and its assets are open: they hold no data, and it is they that send the token. */
  login: 'host' | 'token';
  signal?: AbortSignal;
}

/** Routes by the query string alone, so that it works under any path, with or without a slash at the end. */
export function createHandler({
  admin: given,
  identify,
  loginUrl,
  origin,
  onError,
  login,
  signal,
}: HandlerOptions): ConsoleHandler {
  if (typeof given?.inForce !== 'function') throw new TypeError('admin must come from createAdmin.');
  const admin = given.inForce();
  const report = (error: unknown): void => void (async () => onError?.(error))().catch(() => {});

  // While someone is looking, keep the audit's index fresh, so that a search has little to catch up on.
  let nextIndexAt = 0;
  const refreshIndex = (): void => {
    if (Date.now() < nextIndexAt) return;
    nextIndexAt = Infinity;
    admin
      .index({ signal })
      .catch((error) => signal?.aborted || report(error))
      .finally(() => (nextIndexAt = Date.now() + INDEX_INTERVAL_MS));
  };

  const route = async (request: Request): Promise<Response> => {
    const url = new URL(request.url);
    const isAction = request.method === 'POST';
    if (!isAction && request.method !== 'GET' && request.method !== 'HEAD')
      return failure(405, 'The console takes GET and POST.', { allow: 'GET, HEAD, POST' });
    const name = url.searchParams.get(isAction ? 'action' : 'query');
    const isPage = !isAction && name === null;
    if (!isPage && isForeign(request, origin))
      return failure(
        403,
        "The request came from another site. Behind a proxy, set the console's origin option.",
      );
    if (isPage && login === 'token') return asset(url);

    const operator = await identify(request);
    if (operator === undefined) {
      if (isPage) return signedOut(loginUrl);
      return login === 'token'
        ? failure(401, 'The console needs its token.', { 'www-authenticate': 'Bearer realm="pawl"' })
        : failure(401, 'You are not signed in.');
    }
    if (isPage) return asset(url);

    const endpoints: Record<string, Endpoint<never, unknown>> = isAction ? actions : queries;
    const endpoint = name !== null && Object.hasOwn(endpoints, name) ? endpoints[name] : undefined;
    if (endpoint === undefined) return failure(404, 'The console has no such query or action.');
    const { name: by, readOnly = false, tenant } = operator;
    if (isAction && readOnly) return failure(403, 'You may look, and not change anything.');
    // A form on another site cannot send this type, and a script there cannot without asking first.
    if (isAction && !/^application\/json\s*(?:;|$)/i.test(request.headers.get('content-type') ?? ''))
      return failure(415, 'An action must be sent as application/json.');
    const input = tryParse(isAction ? await bodyOf(request) : (url.searchParams.get('input') ?? '{}'));
    if (input === undefined) return failure(400, 'The input is not JSON.');
    refreshIndex();
    const caller = { admin: tenant === undefined ? admin : confine(admin, tenant), by, readOnly, tenant };
    const result = await endpoint(caller, input as never);
    return respond(200, 'application/json', JSON.stringify(result ?? null));
  };

  return (request) =>
    route(request).catch((error: unknown) => {
      if (error instanceof BodyTooLargeError) return failure(413, error.message);
      if (error instanceof Forbidden) return failure(403, error.message);
      if (error instanceof AdminError) return failure(STATUSES[error.code] ?? 409, error.message);
      report(error);
      return failure(503, "The store or the login did not answer. The server's log says why.");
    });
}

function isForeign({ headers, url }: Request, given: string | undefined): boolean {
  const site = headers.get('sec-fetch-site');
  // Next.js and proxies put another host in the URL. No page can make a browser say this falsely.
  if (site === 'same-origin' && given === undefined) return false;
  const origin = given ?? new URL(url).origin;
  return (headers.get('origin') ?? origin) !== origin || site === 'cross-site' || site === 'same-site';
}

async function asset({ searchParams }: URL): Promise<Response> {
  const name = searchParams.get('asset') ?? 'index.html';
  const found = (await loadAssets()).find((one) => one.name === name);
  if (found === undefined) return failure(404, 'The console has no such asset.');
  // Browsers ask for the icon again at every change of page.
  return respond(
    200,
    found.type,
    found.text,
    name === 'icon.svg' ? { 'cache-control': 'private, max-age=86400' } : {},
  );
}

async function bodyOf({ body }: Request): Promise<string> {
  return new TextDecoder().decode(await readBody(Readable.from(body ?? []), MAX_BODY_BYTES));
}
