import { NoEffectError } from '@pawl/core';
import type { HeaderMap } from '@pawl/kit/http';
import { type Fields, fieldsOf, parseJson, sleep, writeJson } from '@pawl/kit';
import {
  isOutage,
  partText,
  type Reply,
  type Sent,
  UpstreamFailure,
  wasTurnedAway,
} from '@pawl/kit/upstream';
import type { ClientCancel } from './client-cancel.ts';
import { type Exchange, replyHeaders, streamParts, writeMessage, writePart } from './http-exchange.ts';
import { answersCall, CODE, errorResponse } from './messages.ts';
import { cancellation, type Dispatch, UpstreamError } from './relay.ts';

const UNSTARTED_WITH_400: ReadonlySet<unknown> = new Set([-32700, -32600, -32022, -32020]);
/** Of the official transports' refusals, and of any failure in a handler. */
const SERVER_ERROR = -32000;
const RESUME_WAIT_MS = { least: 100, usual: 1000, most: 30_000 };

/** One guarded call over HTTP. It follows the server's reply to its end, whether or not the client stays. */
export class HttpCall {
  readonly #exchange: Exchange;
  #sent: Sent | undefined;
  #status = 200;
  #headers: HeaderMap = {};
  /** The server's own error for a request that it turned away. */
  #rejection: Fields | undefined;
  #isCancelled = false;

  constructor(exchange: Exchange) {
    this.#exchange = exchange;
  }

  async serve(message: Fields, cancel: ClientCancel): Promise<void> {
    const { relay, upstream, headers, context, response, viewer, reader } = this.#exchange;
    const send = (dispatch: Dispatch, body: string): Promise<Fields> => {
      this.#sent = upstream.send({ method: 'POST', headers, body });
      return this.#receive(this.#sent, dispatch, message.id);
    };
    const stop = (dispatch: Dispatch): void => this.#stop(dispatch);
    const decided = await relay.call(message, { context, viewer, reader, cancel, send, stop });
    const answer = this.#rejection ?? decided;
    if (response.headersSent) response.end(partText({ event: 'message', data: writeJson(answer) }));
    else writeMessage(response, 'error' in answer ? this.#status : 200, answer, this.#headers);
  }

  async #receive(sent: Sent, dispatch: Dispatch, clientId: unknown): Promise<Fields> {
    const reply = await sent.reply.catch((error: UpstreamFailure) => {
      throw error.reason === 'unreachable'
        ? new NoEffectError(error.message, { cause: error.cause, outage: true })
        : error;
    });
    if (reply.events) {
      return this.#follow(reply, dispatch).catch((error: unknown) => {
        this.#sent?.abort();
        // The call was sent, even if its stream cannot be resumed.
        const hasReason = error instanceof UpstreamFailure && error.reason !== 'unreachable';
        throw new UpstreamFailure(hasReason ? error.reason : 'broken', hasReason ? error.cause : error, true);
      });
    }

    const { status } = reply;
    const answer = fieldsOf(parseJson(reply.bytes.toString()));
    const { code } = fieldsOf(answer.error);
    this.#status = status;
    this.#headers = replyHeaders(reply);
    if (isUnstarted(reply, code, answer.id === dispatch.id)) {
      const said = `The server answered ${status}. The call did not run.`;
      this.#rejection =
        typeof code === 'number'
          ? { jsonrpc: '2.0', id: clientId, error: answer.error }
          : errorResponse(clientId, CODE.invalidRequest, said);
      throw new NoEffectError(said, { outage: isOutage(status) });
    }
    const isAnswer = answer.id === dispatch.id || typeof code === 'number';
    if (isAnswer && (status < 400 || !answer.error)) return answer;
    const error = isAnswer
      ? new UpstreamError(fieldsOf(answer.error))
      : new Error(`The server answered ${status} with no result.`);
    // The policy's `noEffect` reads the status, and an operator the request's id.
    throw Object.assign(error, { status, headers: reply.headers });
  }

  /** Relays events up to the response. Their ids stay here: if the server ends the stream early, the proxy resumes it. */
  async #follow(first: Reply, dispatch: Dispatch): Promise<Fields> {
    const { relay, upstream, response, headers, viewer } = this.#exchange;
    if (!response.headersSent) response.writeHead(200, replyHeaders(first)).flushHeaders();
    let lastId: string | undefined;
    let waitMs = RESUME_WAIT_MS.usual;
    for (let reply = first; reply.events; reply = await this.#sent.reply) {
      const parts = streamParts(reply.events, relay.limits.maxReplyBytes);
      // Not `for await`, whose early exit would destroy a connection that can be used again.
      for (let step = await parts.next(); !step.done; step = await parts.next()) {
        const part = step.value;
        if ('retryMs' in part)
          waitMs = Math.min(Math.max(part.retryMs, RESUME_WAIT_MS.least), RESUME_WAIT_MS.most);
        else if ('comment' in part) await writePart(response, part);
        else {
          lastId = part.id ?? lastId;
          const message = fieldsOf(parseJson(part.data));
          if (answersCall(message) && message.id === dispatch.id) {
            this.#discard(parts);
            return message;
          }
          if (message.method === undefined) continue;
          const data = writeJson(dispatch.screen(relay.pass(message, viewer)));
          await writePart(response, { event: 'message', data });
        }
      }
      if (lastId !== undefined) await sleep(waitMs);
      if (lastId === undefined || this.#isCancelled) break;
      this.#sent = upstream.send({ method: 'GET', headers: { ...headers, 'last-event-id': lastId } });
    }
    throw new Error('The stream ended before the result.');
  }

  /** A server should end the stream after its response. One that goes on is cut off. */
  #discard(rest: AsyncGenerator): void {
    const cut = setTimeout(() => this.#sent?.abort(), RESUME_WAIT_MS.usual).unref();
    rest.next().then(
      ({ done }) => done && clearTimeout(cut),
      () => {},
    );
  }

  /** On the 2026 protocol, closing the stream is the cancel. A server with sessions has to be told. */
  #stop(dispatch: Dispatch): void {
    const { upstream, headers } = this.#exchange;
    this.#isCancelled = true;
    this.#sent?.abort();
    if (headers['mcp-session-id'] === undefined) return;
    const { 'mcp-method': _method, 'mcp-name': _name, ...rest } = headers;
    const sent = upstream.send({
      method: 'POST',
      headers: rest,
      body: cancellation(dispatch),
      timeoutMs: RESUME_WAIT_MS.most,
    });
    sent.reply.then(
      ({ events }) => events?.destroy(),
      () => {},
    );
  }
}

/**
 * Whether an answer came before any handler ran. One that names the call may be a handler's own, unless it asks
 * for credentials or for patience, and even "invalid params" can follow an effect.
 */
function isUnstarted({ status, headers }: Reply, code: unknown, namesCall: boolean): boolean {
  if (status === 429) return true;
  if ((status === 401 || status === 403) && headers['www-authenticate']) return true;
  if (status === 400) return UNSTARTED_WITH_400.has(code) || (code === SERVER_ERROR && !namesCall);
  return wasTurnedAway(status) && !namesCall && code !== CODE.methodNotFound;
}
