import { AsyncLocalStorage } from 'node:async_hooks';
import type { AsyncCaller } from '@langchain/core/utils/async_caller';
import { isAsyncIterable } from '@pawl/core/adapter';
import { copyOf } from './copy-of.ts';

/** Told of a provider's own body, or of each event of its stream. */
export type ReplyListener = (raw: unknown, headers?: Record<string, string>) => void;

const listeners = new AsyncLocalStorage<ReplyListener>();

/** Runs `send`, and tells `listener` what the providers answer to the requests that it makes through a `watched` caller. */
export function listening<T>(listener: ReplyListener, send: () => T): T {
  return listeners.run(listener, send);
}

/**
 * A copy of a caller that shows its replies. LangChain's messages drop much of what a provider bills by, and nearly
 * every model sends its requests through its `caller`.
 */
export function watched(caller: AsyncCaller): AsyncCaller {
  const watching =
    (name: 'call' | 'callWithOptions') =>
    async (...args: unknown[]): Promise<unknown> => {
      const listener = listeners.getStore();
      const reply: unknown = await Reflect.apply(caller[name], caller, args);
      return listener ? watch(reply, listener) : reply;
    };
  return copyOf(caller, { call: watching('call'), callWithOptions: watching('callWithOptions') });
}

/** A reply is a parsed body, a client's stream of events, Gemini's `{ stream }`, or the response of `fetch`. */
async function watch(reply: unknown, listener: ReplyListener): Promise<unknown> {
  if (reply instanceof Response) return watchResponse(reply, listener);
  const events = (reply as { stream?: unknown } | null | undefined)?.stream ?? reply;
  if (!isAsyncIterable(events)) {
    listener(reply);
    return reply;
  }
  const source = { [Symbol.asyncIterator]: events[Symbol.asyncIterator].bind(events) };
  events[Symbol.asyncIterator] = async function* () {
    for await (const event of source) {
      listener(event);
      yield event;
    }
  };
  return reply;
}

async function watchResponse(response: Response, listener: ReplyListener): Promise<Response> {
  const headers = Object.fromEntries(response.headers);
  if (!response.body || !headers['content-type']?.startsWith('text/event-stream')) {
    listener(parsed(await response.clone().text()), headers);
    return response;
  }
  const decoder = new TextDecoder();
  let rest = '';
  const reader = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, controller) {
      const lines = (rest + decoder.decode(bytes, { stream: true })).split('\n');
      rest = lines.pop() ?? '';
      for (const line of lines)
        if (line.startsWith('data:')) listener(parsed(line.slice('data:'.length)), headers);
      controller.enqueue(bytes);
    },
  });
  return new Response(response.body.pipeThrough(reader), response);
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
