import type { ServerResponse } from 'node:http';
import type { Guard, Scope } from '@pawl/core';
import { writeJson } from '@pawl/kit';
import { relayed } from '@pawl/kit/http';
import type { Limits } from '../options.ts';
import { owns, type Party, type Records } from '../delegations/records.ts';
import type { Delegations } from '../delegations/delegations.ts';
import type { Credentials, WholeReply } from '../upstream/client.ts';
import type { Upstream } from '../upstream/upstream.ts';
import { Fault } from '../wire/errors.ts';
import type { Kind, Route } from '../wire/operation.ts';

/** What the handlers of one gateway share. */
export interface Runtime {
  upstreams: ReadonlyMap<string, Upstream>;
  guard: Guard;
  /** Whether the policy says that a send which failed like this started no work. */
  hadNoEffect: (error: unknown) => boolean;
  /** How many sends of each scope are waiting for their budgets. */
  waiting: Map<string, number>;
  records: Records;
  /** False once the store is known to have no message of a caller with no name that is keyed by its id alone. */
  hasKeysById: boolean;
  delegations: Delegations;
  limits: Limits;
  refusalCode: number;
  /** The address that callers use, with no slash at the end. */
  publicUrl: string;
  /** Whether the gateway is for this machine alone, and so refuses other host names. */
  isLocal: boolean;
  /** Aborts when the gateway starts to shut down. */
  closing: AbortSignal;
  onError: (error: unknown) => void;
}

/** One recognised request from an identified caller. It lasts as long as the reply, and so has none of the body. */
export interface Exchange extends Party {
  runtime: Runtime;
  upstream: Upstream;
  kind: Kind;
  route: Route;
  /** The scope of its calls. */
  scope: Scope;
  credentials: Credentials;
  /** What takes the place of the upstream's origin in a card. */
  publicBase: string;
  response: ServerResponse;
}

/** Refuses tasks that the caller did not start, as if they did not exist. */
export async function requireOwner(exchange: Exchange, taskIds: readonly string[]): Promise<void> {
  if (exchange.caller === undefined || taskIds.length === 0) return;
  const tasks = await exchange.runtime.records.tasks(exchange, taskIds);
  if (tasks.some((task) => !owns(exchange, task))) throw new Fault('TASK_NOT_FOUND', 'Task not found.');
}

/** Relays a reply byte for byte, or with another JSON body. A redirect would lead the caller past the gateway. */
export function relay(
  response: ServerResponse,
  { status, headers, bytes }: WholeReply,
  json?: unknown,
): void {
  if (status >= 300 && status < 400)
    throw new Fault('INVALID_AGENT_RESPONSE', 'The agent answered with a redirect, which is not followed.');
  const kept = relayed(headers);
  const body = json === undefined ? bytes : Buffer.from(writeJson(json));
  if (json !== undefined) delete kept.etag;
  if (status !== 204) kept['content-length'] = String(body.length);
  response.writeHead(status, kept).end(body);
}
