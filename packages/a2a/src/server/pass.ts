import { pipeline } from 'node:stream/promises';
import { closeSignal, relayed } from '@pawl/kit/http';
import { fieldsOf, readJson } from '@pawl/kit';
import { owns } from '../delegations/records.ts';
import { upstreamFault, whole, type WholeReply } from '../upstream/client.ts';
import { Fault } from '../wire/errors.ts';
import { listOf } from '../wire/json.ts';
import type { Operation } from '../wire/operation.ts';
import { checkPush } from '../wire/push.ts';
import { errorCodeOf, readSighting, resultOf, withResult } from '../wire/reply.ts';
import { type Exchange, relay, requireOwner } from './exchange.ts';

/** Serves an operation that starts no work, and so asks nothing of the budget. */
export async function servePass(exchange: Exchange, operation: Operation): Promise<void> {
  const { runtime, upstream, route, credentials, response } = exchange;
  const { kind, taskId } = operation;
  if (kind === 'push' || kind === 'setPush')
    checkPush(upstream.options.pushOrigins ?? [], kind === 'setPush' ? [operation.params] : []);
  await requireOwner(exchange, taskId === undefined ? [] : [taskId]);
  if (kind === 'subscribe') return subscribe(exchange, operation);

  const reply = await upstream.client.query(operation.outgoing, credentials);
  const succeeded = reply.status < 300 && errorCodeOf(reply.json) === undefined;
  if (succeeded && kind === 'card') return relay(response, reply, await extendedCard(exchange, reply));
  if (succeeded && kind === 'list' && exchange.caller)
    return relay(response, reply, await ownTasks(exchange, reply));
  const sighting = readSighting(resultOf(route, reply.json));
  if (taskId !== undefined && sighting?.kind === 'task') {
    const hasEnded = sighting.phase === 'finished' || sighting.phase === 'waiting';
    await runtime.delegations.shown(exchange, taskId, credentials, hasEnded);
  }
  relay(response, reply);
}

/** The task is metered by its delegation, so a subscription is only piped, and ends when its caller leaves. */
async function subscribe(
  { runtime, upstream, credentials, response }: Exchange,
  operation: Operation,
): Promise<void> {
  const signal = AbortSignal.any([closeSignal(response.req.socket), runtime.closing]);
  const sent = upstream.client.send(operation.outgoing, credentials);
  const abort = (): void => sent.abort();
  signal.addEventListener('abort', abort);
  if (signal.aborted) abort();
  try {
    const reply = await sent.reply;
    if (!reply.events) return relay(response, whole(reply));
    response.writeHead(reply.status, relayed(reply.headers)).flushHeaders();
    await pipeline(reply.events, response);
  } catch (error) {
    if (signal.aborted) response.destroy();
    else throw upstreamFault(error);
  } finally {
    signal.removeEventListener('abort', abort);
  }
}

async function extendedCard(
  { upstream, route, publicBase }: Exchange,
  { json }: WholeReply,
): Promise<unknown> {
  const card = resultOf(route, json);
  await upstream.directory.verify(card);
  return withResult(route, json, await upstream.directory.publish(card, publicBase));
}

/** The upstream sees one client, the gateway, and lists every caller's tasks. */
async function ownTasks(exchange: Exchange, { text, json }: WholeReply): Promise<unknown> {
  if (json === undefined) throw new Fault('INVALID_AGENT_RESPONSE', "The agent's list of tasks is not JSON.");
  const exact = readJson(text)?.spelled;
  const page = resultOf(exchange.route, exact);
  const listed = listOf(page.tasks);
  const records = await exchange.runtime.records.tasks(
    exchange,
    listed.map((task) => String(fieldsOf(task).id)),
  );
  const tasks = listed.filter((_task, index) => owns(exchange, records[index]));
  return withResult(exchange.route, exact, { ...page, tasks, totalSize: tasks.length });
}
