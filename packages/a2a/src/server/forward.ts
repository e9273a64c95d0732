import { isOutage, type Sent, UpstreamFailure, wasTurnedAway } from '@pawl/kit/upstream';
import { type Delegation, UNSEEN } from '../delegations/delegation.ts';
import { upstreamFault, whole, type WholeReply } from '../upstream/client.ts';
import { errorCodeOf, readSighting, resultOf } from '../wire/reply.ts';
import type { Send } from '../wire/send.ts';
import { type Exchange, relay } from './exchange.ts';
import { keptReply } from './replay.ts';
import { relayStream } from './stream.ts';

/** Errors that come before any handler runs. Others, even "invalid params", can follow work. */
const UNSTARTED_CODES: ReadonlySet<number | undefined> = new Set([
  -32700, -32600, -32601, -32005, -32008, -32009,
]);

/** What the reading of a reply needs to know of its send. */
type Asked = Pick<Send, 'taskId' | 'waits'>;

/** Reads the reply to an admitted message to its end, whether or not the caller stays. */
export async function forward(
  exchange: Exchange,
  send: Asked,
  sent: Sent,
  delegation: Delegation,
): Promise<void> {
  const { runtime, route, credentials, response } = exchange;
  delegation.credentials = credentials;
  let reply: WholeReply;
  try {
    const started = await sent.reply;
    if (started.events) return await relayStream(exchange, delegation, started);
    reply = whole(started);
  } catch (error) {
    const reason = error instanceof UpstreamFailure && error.reason;
    if (reason === 'too_large') delegation.output.seeUnread(runtime.limits.maxReplyBytes);
    delegation.error = error;
    const isListed = delegation.record.taskId === send.taskId && runtime.hadNoEffect(error);
    await (reason === 'unreachable' || isListed
      ? delegation.release(true)
      : runtime.delegations.lose(delegation));
    throw upstreamFault(error);
  }

  const sighting = readSighting(resultOf(route, reply.json));
  const code = errorCodeOf(reply.json);
  if (!sighting) delegation.error = { status: reply.status, code, headers: reply.headers };
  if (sighting) {
    delegation.see(sighting, send.waits);
    delegation.record.replied = !delegation.ended && sighting.phase === 'authorizing';
    await (delegation.ended ? delegation.finish({ reply: keptReply(exchange, reply) }) : delegation.save());
  } else if (
    isUnstarted(exchange, delegation, send, reply.status, code) ||
    runtime.hadNoEffect(delegation.error)
  ) {
    await delegation.release(isOutage(reply.status));
  } else if (code !== undefined && reply.status <= 500) {
    await delegation.finish({ reply: keptReply(exchange, reply), failed: true });
  } else {
    // Such as a load balancer's error page, behind which the task may be running.
    await runtime.delegations.lose(delegation);
  }
  relay(response, reply);
}

function isUnstarted(
  { kind }: Exchange,
  { record }: Delegation,
  send: Asked,
  status: number,
  code: number | undefined,
): boolean {
  if (wasTurnedAway(status) || UNSTARTED_CODES.has(code)) return true;
  if (send.taskId === undefined) return false;
  // The task is unknown or finished. But a stream also gives -32004 for events out of order, with its agent running.
  const mayRun =
    kind === 'stream' && (record.joined || (record.answers !== undefined && record.answers !== UNSEEN));
  return code === -32001 || (code === -32004 && !mayRun);
}
