import type { Readable } from 'node:stream';
import { urlToHttpOptions } from 'node:url';
import { errors, Pool } from 'undici';
import type { HeaderMap } from '../http/headers.ts';
import { Receiver, type Sent } from './receiver.ts';

const CONNECT_TIMEOUT_MS = 10_000;
const LARGE_BODY_LENGTH = 16 * 1024;

/** A request for the server. */
export interface Outgoing {
  method: string;
  /** With its query. The default is that of the server's address. */
  path?: string | undefined;
  headers: HeaderMap;
  body?: string | Uint8Array | undefined;
  /** How long it may take until the whole reply, or the start of a stream, has come. */
  timeoutMs?: number | undefined;
}

interface ClientOptions {
  /** Sent with every request, in place of a caller's own of the same names. */
  headers?: Readonly<Record<string, string>> | undefined;
  /** The largest reply that is not a stream. */
  maxReplyBytes: number;
  /** How long the server may stay silent. The default is for ever. */
  silenceMs?: number | undefined;
}

/** Makes the requests to one server. It follows no redirect and repeats nothing. */
export class UpstreamClient {
  readonly #pool: Pool;
  readonly #path: string;
  readonly #headers: HeaderMap;
  readonly #maxReplyBytes: number;

  constructor(address: string | URL, { headers, maxReplyBytes, silenceMs = 0 }: ClientOptions) {
    const url = URL.parse(String(address));
    if (url?.protocol !== 'http:' && url?.protocol !== 'https:')
      throw new TypeError('The upstream must be a URL that starts with http:// or https://.');
    const { auth } = urlToHttpOptions(url);
    this.#pool = new Pool(url.origin, {
      connectTimeout: CONNECT_TIMEOUT_MS,
      headersTimeout: silenceMs,
      bodyTimeout: silenceMs,
      allowH2: false,
    });
    this.#path = url.pathname + url.search;
    this.#headers = {
      ...(auth && { authorization: `Basic ${Buffer.from(auth).toString('base64')}` }),
      ...Object.fromEntries(new Headers(headers)),
      'accept-encoding': 'identity',
    };
    this.#maxReplyBytes = maxReplyBytes;
  }

  send({ method, path = this.#path, headers, body, timeoutMs }: Outgoing): Sent {
    const receiver = new Receiver(this.#maxReplyBytes);
    if (timeoutMs !== undefined) {
      const timer = setTimeout(() => receiver.abort(new errors.HeadersTimeoutError()), timeoutMs);
      const stop = (): void => clearTimeout(timer);
      receiver.reply.then(stop, stop);
    }
    const all = { ...headers, ...this.#headers };
    const isLarge = body !== undefined && body.length > LARGE_BODY_LENGTH;
    if (isLarge) all['content-length'] = String(Buffer.byteLength(body));
    this.#pool.dispatch(
      { method, path, headers: all, body: isLarge ? readOnce(body) : (body ?? null) },
      receiver,
    );
    return receiver;
  }

  /** Cuts every connection. */
  close(): Promise<void> {
    return this.#pool.destroy();
  }
}

/** The library keeps a plain body until its reply has ended. This one is gone once it has been written. */
function readOnce(...chunks: (string | Uint8Array)[]): Readable {
  // It takes any iterable, though its types name only streams.
  return { [Symbol.iterator]: () => chunks.splice(0).values() } as unknown as Readable;
}
