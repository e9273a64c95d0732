import type { AmountInput, GuardOptions } from '@pawl/core';
import type { PricerOptions } from '@pawl/cost';
import type { CallersConfig } from '@pawl/kit/callers';

/** One specialist agent behind the gateway. */
export interface UpstreamOptions extends PricerOptions {
  /** Where the agent is. Requests go to this origin only, whatever its card says. */
  url: string;
  /** Where its card is, if not at a well-known path. */
  cardUrl?: string | undefined;
  /** Sent with every request, such as a credential that only the gateway has. */
  headers?: Readonly<Record<string, string>> | undefined;
  /** More scope for its calls, beside `agent` and `caller`. */
  scope?: Readonly<Record<string, string>> | undefined;
  /** The USD that each send holds. With it tasks run in parallel, and without it they run one at a time. */
  holdPerTask?: AmountInput | undefined;
  /** The least USD that a task is charged, for work that its text does not show. */
  minPerTask?: AmountInput | undefined;
  /** Charges the count of the visible text whenever the agent reports less. */
  floorAtEstimate?: boolean | undefined;
  /** What a file or a URL counts as. The default is 1,000 tokens. */
  tokensPerFile?: number | undefined;
  /** The origins that push webhooks may have. With none, push is off. */
  pushOrigins?: readonly string[] | undefined;
  /** Throws to reject the agent's card, as the SDK's `verifyAgentCardSignature` does. */
  verifyCard?(card: never): unknown;
  /** Signs the rewritten card, as the SDK's `generateAgentCardSignature` does. */
  signCard?(card: never): unknown;
}

/** The gateway's bounds on size and time. */
export interface Limits {
  /** The largest request. The default is 4 MiB. */
  maxRequestBytes: number;
  /** The largest reply or single stream event. A stream may be of any length. The default is 32 MiB. */
  maxReplyBytes: number;
  /** How many sends of one caller to one agent may wait in line. The default is 100. */
  maxQueue: number;
  /** How long a send may wait in line. The default is 5 minutes. */
  queueTimeoutMs: number;
  /** How long the upstream may stay silent on a send or a stream. The default is 10 minutes. */
  upstreamTimeoutMs: number;
  /** How long a task may run before it is listed as unknown and gives up its place. The default is an hour. */
  taskTimeoutMs: number;
  /** How long a caller may leave 1 MiB of a stream unread before it is cut off. The default is 5 seconds. */
  slowReaderMs: number;
  /** How long after a gateway's last sign of life another takes over its tasks. The default is 6 seconds. */
  takeOverMs: number;
}

export const DEFAULT_LIMITS: Limits = {
  maxRequestBytes: 4 * 1024 * 1024,
  maxReplyBytes: 32 * 1024 * 1024,
  maxQueue: 100,
  queueTimeoutMs: 300_000,
  upstreamTimeoutMs: 600_000,
  taskTimeoutMs: 3_600_000,
  slowReaderMs: 5000,
  takeOverMs: 6000,
};

/** What a config file can say: everything but the guard's options. Callers that have names reach only their own tasks. */
export interface GatewayConfig extends CallersConfig {
  /** The agents by name, which is the `agent` in each call's scope. A lone one is served at the root, and several under `/agents/NAME/`. */
  upstreams: Readonly<Record<string, UpstreamOptions>>;
  /** The default is 127.0.0.1. */
  host?: string | undefined;
  /** The default is any free port. */
  port?: number | undefined;
  /** The address that cards give. The default is the one that the gateway listens on. */
  publicUrl?: string | undefined;
  /** The JSON-RPC error code of a refusal. The default is -31001. */
  refusalCode?: number | undefined;
  limits?: Partial<Limits> | undefined;
}

/** The options of `startGateway`. */
export interface GatewayOptions
  extends
    GatewayConfig,
    Pick<GuardOptions, 'store' | 'policy' | 'hooks' | 'lookups' | 'sinks' | 'storeTimeoutMs' | 'onError'> {}
