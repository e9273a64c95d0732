import { Buffer } from 'node:buffer';
import { within } from '@pawl/kit';
import { closeSignal, listen, readBody } from '@pawl/kit/http';
import { Api, type ApiOptions } from './api.ts';

/** Time for the requests that are arriving. Closing the guard then answers those that wait for an approval. */
const GRACE_MS = 1000;

/** The options of `startServer`. */
export interface ServerOptions extends ApiOptions {
  /** The default is 127.0.0.1. Any other machine needs a token, callers or identify. */
  host?: string | undefined;
  /** The default, 0, takes any free port. */
  port?: number | undefined;
}

/** A server that is listening. */
export interface Server {
  /** Such as `http://127.0.0.1:8080`. */
  readonly url: string;
  /** Stops listening and waits, by default up to 30 seconds, for open requests. Holds and the store stay open. */
  close(options?: { timeoutMs?: number | undefined }): Promise<void>;
}

/** Serves the guard over HTTP. It rejects for a bad policy, or an address that cannot be used. */
export async function startServer({ host, port, ...options }: ServerOptions): Promise<Server> {
  const api = new Api(options);
  api.callers.checkHost(host);
  const listener = await listen(
    async (request, response) => {
      const { status, headers, body } = await api.reply({
        method: request.method,
        url: request.url,
        headers: request.headers,
        body: (maxBytes) => readBody(request, maxBytes),
        signal: () => closeSignal(request.socket),
      });
      headers['content-length'] = String(Buffer.byteLength(body));
      response.writeHead(status, headers).end(body);
    },
    { host, port },
  );
  return {
    url: listener.url,
    async close(closeOptions) {
      const answered = listener.close(closeOptions);
      await within(GRACE_MS, answered);
      await Promise.all([answered, api.guard.close(closeOptions)]);
    },
  };
}
