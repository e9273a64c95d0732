import { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { type HeaderMap, isCompressed } from '../http/headers.ts';
import { BodyTooLargeError, joined } from '../http/read-body.ts';
import { UpstreamFailure } from './failure.ts';

const EVENT_STREAM = /^text\/event-stream/i;

/** A server's reply: its whole body, or a stream of events that is still open. */
export type Reply = { status: number; headers: HeaderMap } & (
  | { bytes: Buffer; events?: undefined }
  | { bytes?: undefined; events: Readable }
);

/** A request that has been sent. */
export interface Sent {
  /** It rejects, and its `events` fail, only with an `UpstreamFailure`. */
  readonly reply: Promise<Reply>;
  /** Gives the request up, and cuts its connection. Destroying `events` does the same. */
  abort(): void;
}

/** Takes one reply off its connection. Only an event stream pays for a `Readable`. */
export class Receiver implements Dispatcher.DispatchHandler, Sent {
  readonly #outcome = Promise.withResolvers<Reply>();
  readonly reply: Promise<Reply> = this.#outcome.promise;
  readonly #maxBytes: number;
  readonly #chunks: Buffer[] = [];
  #size = 0;
  #status = 0;
  #headers: HeaderMap = {};
  #events: Readable | undefined;
  /** Set just before the request is written. */
  #controller: Dispatcher.DispatchController | undefined;
  #aborted: Error | undefined;
  #isOver = false;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  abort(why?: Error): void {
    if (this.#isOver) return;
    this.#aborted = why ?? new Error('The gateway gave the request up.');
    if (this.#controller) this.#controller.abort(this.#aborted);
    else this.onResponseError(undefined, this.#aborted);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller;
    if (this.#aborted) controller.abort(this.#aborted);
  }

  onResponseStart(controller: Dispatcher.DispatchController, status: number, headers: HeaderMap): void {
    this.#status = status;
    this.#headers = headers;
    if (!isSuccess(status)) return;
    // Its reader would get what no meter or rule could read.
    if (isCompressed(headers)) return controller.abort(new UpstreamFailure('compressed'));
    if (!EVENT_STREAM.test(String(headers['content-type']))) return;
    const events = (this.#events = new Readable({
      read: () => controller.resume(),
      destroy: (error, done) => {
        this.abort();
        done(error);
      },
    }));
    // Its reader is told of an error, even one that comes before the first read.
    this.#outcome.resolve({ status, headers, events: events.on('error', () => {}) });
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    if (this.#events) {
      if (!this.#events.push(chunk)) controller.pause();
    } else if ((this.#size += chunk.length) <= this.#maxBytes) this.#chunks.push(chunk);
    else controller.abort(new BodyTooLargeError(this.#maxBytes));
  }

  onResponseEnd(): void {
    this.#isOver = true;
    if (this.#events) return void this.#events.push(null);
    const bytes = joined(this.#chunks.splice(0));
    this.#outcome.resolve({ status: this.#status, headers: this.#headers, bytes });
  }

  onResponseError(_controller: unknown, cause: Error): void {
    this.#isOver = true;
    const reason = this.#controller ? reasonFor(cause) : 'unreachable';
    const failure = new UpstreamFailure(reason, cause, isSuccess(this.#status));
    this.#events?.destroy(failure);
    this.#outcome.reject(failure);
  }
}

function isSuccess(status: number): boolean {
  return status >= 200 && status < 300;
}

function reasonFor(cause: Error): UpstreamFailure['reason'] {
  if (cause instanceof UpstreamFailure) return cause.reason;
  if (cause instanceof BodyTooLargeError) return 'too_large';
  return cause.name.includes('Timeout') ? 'timeout' : 'broken';
}
