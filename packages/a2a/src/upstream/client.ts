import { tryParse } from '@pawl/kit';
import type { HeaderMap } from '@pawl/kit/http';
import { type Reply, type Sent, UpstreamClient, UpstreamFailure } from '@pawl/kit/upstream';
import type { Limits, UpstreamOptions } from '../options.ts';
import { Fault } from '../wire/errors.ts';
import type { Outgoing, Route } from '../wire/operation.ts';

const QUERY_TIMEOUT_MS = 30_000;
const utf8 = new TextDecoder();

const FAULTS = {
  unreachable: ['UPSTREAM_UNAVAILABLE', 'The agent cannot be reached.'],
  timeout: ['UPSTREAM_TIMEOUT', 'The agent did not answer in time. It may still be working.'],
  too_large: ['INVALID_AGENT_RESPONSE', "The agent's reply is larger than the limit, and cannot be relayed."],
  compressed: ['INVALID_AGENT_RESPONSE', 'The agent compressed its reply, though it was asked not to.'],
  broken: ['UPSTREAM_UNAVAILABLE', 'The connection to the agent broke. It may still be working.'],
} as const;

/** A reply that has been read. */
export interface WholeReply {
  status: number;
  headers: HeaderMap;
  bytes: Buffer;
  text: string;
  /** Undefined if the body is not JSON. */
  json: unknown;
}

/** What a caller's request carries that the upstream may need to see again. It is never stored. */
export interface Credentials {
  headers: HeaderMap;
  /** The query string without its `?`. */
  query: string;
}

/** What a caller is told of a failed request. It never names the upstream's address. */
export function upstreamFault(cause: unknown): Fault {
  if (cause instanceof Fault) return cause;
  const [reason, message] = FAULTS[cause instanceof UpstreamFailure ? cause.reason : 'broken'];
  return new Fault(reason, message, { cause });
}

/** Reads a reply. A stream where none was asked for is cut off, and counts as empty. */
export function whole({ status, headers, bytes = Buffer.alloc(0), events }: Reply): WholeReply {
  events?.destroy();
  const text = utf8.decode(bytes);
  return { status, headers, bytes, text, json: tryParse(text) };
}

/** Makes the requests to one agent. */
export class AgentClient {
  readonly #client: UpstreamClient;

  constructor(url: string, { headers }: UpstreamOptions, { maxReplyBytes, upstreamTimeoutMs }: Limits) {
    this.#client = new UpstreamClient(url, { headers, maxReplyBytes, silenceMs: upstreamTimeoutMs });
  }

  send({ method, path, body }: Outgoing, { headers, query }: Credentials, timeoutMs?: number): Sent {
    const target = query ? `${path}${path.includes('?') ? '&' : '?'}${query}` : path;
    return this.#client.send({ method, path: target, headers, body, timeoutMs });
  }

  /** Makes a request that starts no work, and so should be answered soon. It rejects with a `Fault`. */
  query(outgoing: Outgoing, credentials: Credentials): Promise<WholeReply> {
    return this.send(outgoing, credentials, QUERY_TIMEOUT_MS).reply.then(whole, (error: unknown) => {
      throw upstreamFault(error);
    });
  }

  /** Makes a request of the gateway's own about a task, as the caller who started it. */
  ask(route: Route, outgoing: Outgoing, credentials: Credentials | undefined): Promise<WholeReply> {
    const headers = {
      ...credentials?.headers,
      accept: 'application/json, application/a2a+json',
      'a2a-version': route.version,
      'content-type': outgoing.body && 'application/json',
    };
    const query = new URLSearchParams(credentials?.query);
    query.delete('historyLength');
    return this.query(outgoing, { headers, query: query.toString() });
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}
