import type { IncomingMessage, ServerResponse } from 'node:http';
import { type Fields, fieldsOf, hashOf, writeJson } from '@pawl/kit';
import type { Caller } from '@pawl/kit/callers';
import { BodyTooLargeError, forwarded, type HeaderMap, isFromThisMachine, readBody } from '@pawl/kit/http';
import { ClientCancel } from './client-cancel.ts';
import { HttpCall } from './http-call.ts';
import { checkHeaders, isModern, isPlainJson } from './http-checks.ts';
import { type Exchange, passThrough, writeMessage } from './http-exchange.ts';
import { BadMessage, CODE, errorResponse, readMessage } from './messages.ts';

const CREDENTIAL = /auth|cookie|token|secret|(?<!idempotency-)key/;

interface DoorOptions extends Pick<Exchange, 'relay' | 'upstream'> {
  allowMethods: readonly string[] | undefined;
  authenticates: boolean;
  callerOf(request: IncomingMessage, body: Uint8Array): Promise<Caller | undefined>;
}

/** Answers the requests to the HTTP proxy. */
export class Door {
  static readonly PATH: string = '/mcp';
  isClosing = false;
  readonly #options: DoorOptions;
  /** By viewer and id. Without a session, one client's id cannot be told from another's. */
  readonly #cancels = new Map<string, ClientCancel>();

  constructor(options: DoorOptions) {
    this.#options = options;
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { relay, authenticates, allowMethods } = this.#options;
    const { method = '', url = '', headers } = request;
    const refuse = (status: number, text: string, extra = {}): void =>
      writeMessage(response, status, errorResponse(null, CODE.invalidRequest, text), extra);

    if (!authenticates && !isFromThisMachine(headers))
      return refuse(403, 'This proxy serves only its own machine.');
    if (this.isClosing) return refuse(503, 'The proxy is shutting down.');
    const [path] = url.split('?');
    if (path === '/health') return writeMessage(response, 200, { status: 'ok' });
    if (path !== Door.PATH) return refuse(404, `The endpoint is ${Door.PATH}.`);
    const body = await readBody(request, relay.limits.maxRequestBytes).catch((error: unknown) => {
      if (error instanceof BodyTooLargeError) refuse(413, error.message);
    });
    if (body === undefined) return;
    const caller = await this.#options.callerOf(request, body).catch((error: unknown) => relay.report(error));
    if (!caller)
      return refuse(401, 'The proxy does not accept these credentials.', { 'www-authenticate': 'Bearer' });

    const exchange = this.#exchange(request, response, caller);
    let id: unknown;
    try {
      if (method === 'GET' || method === 'DELETE') return await passThrough(exchange);
      if (method !== 'POST') return refuse(405, 'Use POST, GET or DELETE.', { allow: 'POST, GET, DELETE' });
      if (!isPlainJson(headers)) return refuse(415, 'Send application/json, uncompressed.');
      const { message, text } = readMessage(body, allowMethods);
      id = message.id;
      checkHeaders(headers, message);
      // With no `await`, the body is not kept for as long as the tool takes.
      if (message.method === 'tools/call') return this.#call(exchange, message);
      if (message.method === 'notifications/cancelled')
        this.#cancels.get(exchange.viewer + writeJson(fieldsOf(message.params).requestId))?.request();
      await passThrough(exchange, text);
    } catch (error) {
      this.#fail(exchange, id, error);
    }
  }

  #exchange(request: IncomingMessage, response: ServerResponse, caller: Caller): Exchange {
    const { relay, upstream, authenticates } = this.#options;
    const { authorization, cookie, 'mcp-session-id': session } = request.headers;
    const seenAs = (
      caller.name === undefined ? [authorization, cookie, session] : [caller.name, session]
    ).join('\n');
    const headers = forwarded(request.headers, authenticates);
    const reader = readerOf(caller, headers);
    return {
      relay,
      upstream,
      context: { request, caller },
      response,
      headers,
      viewer: seenAs.trim() && hashOf(seenAs),
      reader,
    };
  }

  async #call(exchange: Exchange, message: Fields): Promise<void> {
    const { response, headers, viewer } = exchange;
    const cancel = new ClientCancel();
    const key = headers['mcp-session-id'] === undefined ? undefined : viewer + writeJson(message.id);
    response.once('close', () => response.writableFinished || cancel.request());
    if (response.destroyed) cancel.request();
    if (key) this.#cancels.set(key, cancel);
    try {
      await new HttpCall(exchange).serve(message, cancel);
    } catch (error) {
      this.#fail(exchange, message.id, error);
    } finally {
      if (key) this.#cancels.delete(key);
    }
  }

  #fail({ relay, context, response }: Exchange, id: unknown, error: unknown): void {
    if (error instanceof BadMessage) {
      const isUnknown = fieldsOf(error.response.error).code === CODE.methodNotFound;
      // Older clients take a 404 for a session that has ended.
      const ofUnknown = isModern(context.request.headers) ? 404 : 200;
      return writeMessage(response, isUnknown ? ofUnknown : 400, error.response);
    }
    if (!response.destroyed && !this.isClosing) relay.report(error);
    if (response.headersSent) response.destroy();
    else
      writeMessage(
        response,
        502,
        errorResponse(id, CODE.internal, 'The server gave no reply that can be relayed.'),
      );
  }
}

/** The caller's name, and the headers by which the server may know one client from another, if there are any. */
function readerOf({ name }: Caller, headers: HeaderMap): string | undefined {
  const shown = Object.keys(headers).filter((header) => CREDENTIAL.test(header));
  const parts = [...shown.toSorted().map((header) => [header, headers[header]]), ...(name ? [name] : [])];
  return parts.length === 0 ? undefined : writeJson(parts);
}
