import { setMaxListeners } from 'node:events';
import { createGuard, parsePolicy } from '@pawl/core';
import { noEffectTest, openOwnRecords } from '@pawl/core/adapter';
import { InFlight, within } from '@pawl/kit';
import { isLoopback, listen } from '@pawl/kit/http';
import { checkConfig } from './config.ts';
import { DEFAULT_LIMITS, type GatewayOptions, type Limits } from './options.ts';
import { checkPolicy, TOOL } from './policy.ts';
import type { Runtime } from './server/exchange.ts';
import { serve } from './server/router.ts';
import { Records } from './delegations/records.ts';
import { HOLD_LEASES } from './delegations/delegation.ts';
import { Delegations } from './delegations/delegations.ts';
import { createUpstream } from './upstream/upstream.ts';
import { REFUSAL_CODE } from './wire/errors.ts';

/** A gateway that is listening. */
export interface Gateway {
  /** The address that it listens on, with no slash at the end. */
  readonly url: string;
  readonly port: number;
  /**
   * Refuses new and waiting sends, and waits for open ones, by default up to 30 seconds. Tasks that still run are
   * left in the store for the next gateway. The store stays open.
   */
  close(options?: { timeoutMs?: number | undefined }): Promise<void>;
}

/** Starts a cost gateway. It rejects a bad policy, option or model, and makes no request of an upstream. */
export async function startGateway(options: GatewayOptions): Promise<Gateway> {
  const {
    store,
    policy: source,
    hooks,
    lookups,
    sinks,
    storeTimeoutMs,
    onError: report,
    ...config
  } = options;
  checkConfig(config);
  const { host = '127.0.0.1', port, publicUrl, refusalCode = REFUSAL_CODE } = config;
  const given = Object.entries(config.limits ?? {}).filter(([, value]) => value !== undefined);
  const limits: Limits = { ...DEFAULT_LIMITS, ...Object.fromEntries(given) };
  const onError = (error: unknown): void => void (async () => report?.(error))().catch(() => {});

  const policy = parsePolicy(source);
  const upstreams = new Map(
    Object.entries(config.upstreams).map(([name, one]) => [name, createUpstream(name, one, config, limits)]),
  );
  checkPolicy(policy, upstreams.values());
  const guard = createGuard({
    store,
    policy,
    hooks,
    lookups,
    sinks,
    storeTimeoutMs,
    onError,
    leaseMs: HOLD_LEASES * limits.takeOverMs,
    duplicateWaitMs: 0,
    // Tags and escapes can make the arguments longer than the request.
    maxArgsBytes: 2 * limits.maxRequestBytes,
  });
  const records = new Records(openOwnRecords({ store, storeTimeoutMs, onError }));
  for (const { tariff } of upstreams.values()) await tariff.pricer.load();

  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const delegations = new Delegations({ guard, records, limits, onError }, upstreams);
  const runtime: Runtime = {
    upstreams,
    guard,
    hadNoEffect: noEffectTest(policy, TOOL),
    waiting: new Map(),
    records,
    hasKeysById: await records.hasKeysById().catch(() => true),
    delegations,
    limits,
    refusalCode,
    publicUrl: publicUrl?.replace(/\/+$/, '') ?? '',
    isLocal: publicUrl === undefined && isLoopback(host),
    closing: closing.signal,
    onError,
  };

  // A request lasts until its upstream has answered, which may be long after its caller has left.
  const requests = new InFlight<Promise<void>>();
  const stop = async (): Promise<void> => {
    await delegations.stop();
    await Promise.all([...upstreams.values()].map((upstream) => upstream.close()));
    await Promise.allSettled(requests.all());
    await guard.close();
  };
  await delegations.start();
  const listener = await listen(
    (request, response) => {
      const served = serve(runtime, request, response).finally(() => requests.delete(served));
      requests.add(served);
      return served;
    },
    { host, port, onError },
  ).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  runtime.publicUrl ||= listener.url;

  const drain = async (timeoutMs: number): Promise<void> => {
    closing.abort();
    await Promise.all([listener.close({ timeoutMs }), within(timeoutMs, Promise.allSettled(requests.all()))]);
    await stop();
  };
  let closed: Promise<void> | undefined;
  return {
    url: listener.url,
    port: listener.port,
    close: ({ timeoutMs = 30_000 } = {}) => (closed ??= drain(timeoutMs)),
  };
}
