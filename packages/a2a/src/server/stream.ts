import { drainOrCut, relayed } from '@pawl/kit/http';
import { tryParse } from '@pawl/kit';
import { eventReader, type Reply } from '@pawl/kit/upstream';
import type { Receipt, Delegation } from '../delegations/delegation.ts';
import { errorCodeOf, readSighting, resultOf } from '../wire/reply.ts';
import type { Exchange } from './exchange.ts';
import { keptReply } from './replay.ts';

const MAX_UNREAD_BYTES = 1024 * 1024;

/** Relays the stream of a send chunk by chunk, and meters its events on the way. */
export async function relayStream(
  exchange: Exchange,
  delegation: Delegation,
  { status, headers, events }: Extract<Reply, { bytes?: undefined }>,
): Promise<void> {
  const { runtime, route, response } = exchange;
  const { maxReplyBytes, slowReaderMs } = runtime.limits;
  let reply: Receipt['reply'];
  let failed = false;
  let unreadBytes = maxReplyBytes;
  const read = eventReader(maxReplyBytes);
  const meter = (chunk: Buffer): void => {
    const parts = read(chunk);
    if (parts === undefined) {
      // The event that was too large, and everything after it.
      delegation.output.seeUnread(unreadBytes + chunk.length);
      unreadBytes = 0;
    }
    for (const part of parts ?? []) {
      if (!('data' in part)) continue;
      const json = tryParse(part.data);
      const sighting = readSighting(resultOf(route, json));
      if (sighting) delegation.see(sighting, false);
      else failed ||= errorCodeOf(json) !== undefined;
      if (delegation.ended && sighting?.kind === 'message')
        reply = keptReply(exchange, { status: 200, text: part.data });
    }
  };

  // With no length the caller waits for the end, which comes only once the delegation has been dealt with.
  const { 'content-length': _length, ...kept } = relayed(headers);
  response.writeHead(status, kept).flushHeaders();
  for await (const chunk of events as AsyncIterable<Buffer>) {
    if (!delegation.isOver) {
      meter(chunk);
      // The store learns of a task before its caller does, and has the charge before the caller has the last event.
      if (delegation.ended) await delegation.finish({ reply });
      else if (delegation.hasNews) await delegation.save();
    }
    if (response.destroyed) {
      if (delegation.isOver) return;
    } else {
      response.write(chunk);
      // A caller that does not read would otherwise stall the metering.
      if (response.writableLength > MAX_UNREAD_BYTES) await drainOrCut(response, slowReaderMs);
    }
    if (!delegation.isOver) await delegation.output.keepUp();
  }
  if (failed && delegation.record.taskId === undefined) await delegation.finish({ failed });
  else if (!delegation.isOver) await runtime.delegations.lose(delegation);
  response.end();
}
