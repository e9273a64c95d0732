import type { ServerResponse } from 'node:http';
import type { Readable } from 'node:stream';
import type { MeteredCall } from '@pawl/cost';
import { type Fields, fieldsOf, isFields, tryParse } from '@pawl/kit';
import { drainOrCut, HttpError, isCompressed, relayed } from '@pawl/kit/http';
import { eventReader, partText, type Reply, type StreamPart, UpstreamFailure } from '@pawl/kit/upstream';
import { HiddenKey } from './hidden-key.ts';

const MAX_EVENT_BYTES = 32 << 20;
const SLOW_READER_MS = 60_000;
const END_OF_EVENT = Buffer.from('\n\n');
const utf8 = new TextDecoder();

/** One reply on its way to a client. */
export interface Relay {
  call: MeteredCall;
  response: ServerResponse;
  /** Whether to leave out the chunk that has only the usage. */
  hidesUsage: boolean;
  /** The gateway's own key. */
  apiKey: string | undefined;
  /** Told of the whole reply, or of each event. */
  onMessage: (message: Fields) => void;
}

/** Passes a reply on, and settles its call before the last byte. If it throws, the call is still to be ended. */
export async function relay(reply: Reply, to: Relay): Promise<void> {
  const { call, response } = to;
  const { status, bytes, events } = reply;
  if (status >= 300 && status < 400)
    throw new HttpError(502, 'upstream_redirect', "The provider redirects. Correct the gateway's upstream.");
  // Only an error gets this far compressed, and it may quote the gateway's key.
  if (isCompressed(reply.headers))
    throw new HttpError(
      status,
      'upstream_compressed',
      'The provider compressed its error, though it was asked not to.',
    );
  const hidden = new HiddenKey(to.apiKey, 'other');
  const headers = hidden.inHeaders(relayed(reply.headers));
  call.observe({ headers });
  if (events) {
    delete headers['content-length'];
    response.writeHead(status, headers);
    // Where the first event came with the headers, one write takes both.
    if (events.readableLength === 0) response.flushHeaders();
    await settle(call, await relayEvents(events, hidden, to));
    response.end(hidden.rest);
  } else {
    const error = status >= 400 ? { status } : read(utf8.decode(bytes), to).error;
    await settle(call, error);
    const shown = error ? new HiddenKey(to.apiKey, 'error').inBody(bytes) : bytes;
    headers['content-length'] = String(shown.length);
    response.writeHead(status, headers).end(shown);
  }
}

function settle(call: MeteredCall, error: unknown): Promise<void> {
  return error ? call.fail(error) : call.finish();
}

/** Gives the first error that the events report. */
async function relayEvents(events: Readable, hidden: HiddenKey, to: Relay): Promise<unknown> {
  const { response, hidesUsage } = to;
  const partsIn = eventReader(MAX_EVENT_BYTES);
  let error: unknown;
  /** Meters a chunk's events, and gives those that a client which did not ask for the usage is shown. */
  const meter = (chunk: Buffer): StreamPart[] => {
    const parts = partsIn(chunk);
    if (parts === undefined) throw new UpstreamFailure('too_large');
    return parts.filter((part) => {
      if (!('data' in part) || part.data === '[DONE]') return true;
      const event = read(part.data, to);
      error ??= event.type === 'error' ? (event.error ?? event) : fieldsOf(event.response ?? event).error;
      return !(event.usage && Array.isArray(event.choices) && event.choices.length === 0);
    });
  };
  const textOf = (parts: StreamPart[]): Buffer => Buffer.from(parts.map(partText).join(''));
  for await (const chunk of events as AsyncIterable<Buffer>) {
    const shown = meter(chunk);
    if (!response.write(hidden.inChunk(hidesUsage ? textOf(shown) : chunk)) && !response.destroyed)
      await drainOrCut(response, SLOW_READER_MS);
  }
  // OpenAI's client also reads a last event that has no blank line after it.
  const last = meter(END_OF_EVENT);
  if (hidesUsage) response.write(hidden.inChunk(textOf(last)));
  return error;
}

/** What is no JSON still reaches the client, so it counts as output. */
function read(text: string, { call, onMessage }: Relay): Fields {
  const message = tryParse(text);
  call.observe(isFields(message) ? { raw: message } : { output: text });
  onMessage(fieldsOf(message));
  return fieldsOf(message);
}
