import { hashOf, fieldsOf, readJson } from '@pawl/kit';
import type { Receipt } from '../delegations/delegation.ts';
import { mediaTypeOf, writeRefusal } from '../wire/errors.ts';
import { getTask } from '../wire/queries.ts';
import { errorCodeOf, readSighting, resultOf, withResult } from '../wire/reply.ts';
import type { Exchange } from './exchange.ts';

const MAX_KEPT_LENGTH = 256 * 1024;
const CREDENTIAL = /auth|key|token|secret|cookie/;

/** A reply in the form that is kept for a repeat, unless it is too large. */
export function keptReply(
  exchange: Exchange,
  { status, text }: { status: number; text: string },
): Receipt['reply'] {
  return text.length > MAX_KEPT_LENGTH ? undefined : { status, text, audience: audienceOf(exchange) };
}

/** Answers a repeated message with its first reply or, failing that, with its task as it is now. */
export async function replay(exchange: Exchange, receipt: Receipt | undefined): Promise<void> {
  const { runtime, upstream, route, credentials, response } = exchange;
  const { reply, taskId } = receipt ?? {};
  if (reply?.audience === audienceOf(exchange))
    return answer(exchange, reply.status, readJson(reply.text)?.spelled);
  if (taskId !== undefined) {
    const { text, json } = await upstream.client.ask(route, getTask(route, taskId), credentials);
    if (readSighting(resultOf(route, json))?.kind === 'task') {
      const exact = readJson(text)?.spelled;
      const task = resultOf(route, exact);
      const isBare = route.legacy && route.binding === 'JSONRPC';
      return answer(exchange, 200, withResult(route, exact, isBare ? task : { task }));
    }
  }
  const message =
    'This message was already sent, and its reply is not available. A new task needs a new messageId.';
  writeRefusal(response, route, { code: 'already_done', message }, runtime.refusalCode);
}

function answer({ route, kind, response }: Exchange, status: number, json: unknown): void {
  const text = JSON.stringify(route.binding === 'JSONRPC' ? { ...fieldsOf(json), id: route.id } : json);
  const isEvent = kind === 'stream' && errorCodeOf(json) === undefined;
  response.writeHead(isEvent ? 200 : status, {
    'content-type': isEvent ? 'text/event-stream' : mediaTypeOf(route),
    'pawl-replayed': 'true',
  });
  response.end(isEvent ? `data: ${text}\n\n` : text);
}

/** Where the upstream, and not the gateway, knows the callers, a kept reply goes only to the same credentials. */
function audienceOf({ route, caller, credentials }: Exchange): string {
  return hashOf(
    JSON.stringify([route.binding, route.legacy, caller ?? [secretsIn(credentials), credentials.query]]),
  );
}

/** The headers by which the upstream may know a caller. */
export function secretsIn({ headers }: Exchange['credentials']): unknown[] {
  return Object.entries(headers).filter(([name]) => CREDENTIAL.test(name));
}
