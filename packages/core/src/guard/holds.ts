import { StoreUnavailableError } from '../commit/errors.ts';
import { findCall, requestFrom } from '../commit/findings.ts';
import { positive } from '../commit/shards.ts';
import { isWatchedForLoops, type KnownCall } from '../engine/call-record.ts';
import { errorFacts } from '../engine/error-facts.ts';
import type { Scope } from '../engine/events.ts';
import { splitId } from '../engine/keys.ts';
import { abortOf } from '../engine/operations/pause.ts';
import { renew } from '../engine/operations/renew.ts';
import { type SettleRequest, Settle } from '../engine/operations/settle.ts';
import { hashOf } from '../values/hash.ts';
import { PausedError } from './errors.ts';
import { retryInBackground } from './retry.ts';
import type { Runtime } from './runtime.ts';
import type { RenewOptions, Settlement } from './types.ts';

/** Extends the lease of a hold, by its id. */
export async function renewHold(
  runtime: Runtime,
  id: string,
  { leaseMs = runtime.leaseMs, throwIfAborted }: RenewOptions,
): Promise<boolean> {
  const parts = splitId(id);
  if (parts === undefined) return false;
  if (runtime.offlineCalls.has(parts.attempt)) return true;
  const { committer } = runtime.shards.of(parts.slot);
  const renewal = renew(parts.slot, parts.attempt, [], positive('leaseMs', leaseMs));
  if (throwIfAborted) await runtime.policy.load();
  const [renewed, abort] = await Promise.all([
    committer.submit(renewal),
    throwIfAborted ? committer.submit(abortOf(runtime.rulebook, parts)) : undefined,
  ]);
  if (typeof abort === 'object') throw new PausedError(abort.message);
  return renewed;
}

/** The scope of a hold that this guard gave, or that any gave for a request key. */
export async function scopeOfHold(runtime: Runtime, id: string): Promise<Scope | undefined> {
  const own = runtime.holds.get(id);
  const record = (own ?? (await findCall(runtime.shards, id)))?.record;
  return record && (own || record.requestHash) ? { ...record.facts.scope } : undefined;
}

/** Settles a hold, by its id. */
export async function settleHold(runtime: Runtime, id: string, settlement: Settlement): Promise<boolean> {
  const request = requestFor(settlement, runtime.maxResultBytes);
  const own = runtime.holds.get(id);
  if (request.result && (!own || isWatchedForLoops(own.record))) request.resultHash = hashOf(request.result);
  if (own) runtime.knownStops?.noteEnd(runtime.rulebook, own.slot, own.record, request);
  if (runtime.offlineCalls.defer(splitId(id)?.attempt ?? '', request)) return true;
  let found: KnownCall | undefined;
  const settle = async (): Promise<boolean> => {
    if (!runtime.policy.isSettled) await runtime.policy.load();
    found ??= runtime.holds.get(id) ?? (await findCall(runtime.shards, id));
    if (found === undefined) return false;
    runtime.holds.delete(id);
    const { slot, attempt, record } = found;
    if (request.outcome !== 'unknown') runtime.abortWatch.remove(attempt);
    const kept = record.keyed ? request : { ...request, result: undefined };
    const operation = new Settle(runtime.rulebook, slot, attempt, record, kept);
    const settled = await runtime.shards.of(slot).committer.submit(operation);
    runtime.lines.wakeFor(record.claims);
    return settled === 'settled';
  };
  runtime.running++;
  try {
    return await settle();
  } catch (error) {
    if (error instanceof StoreUnavailableError) void retryInBackground(runtime, settle);
    throw error;
  } finally {
    runtime.running--;
  }
}

function requestFor(settlement: Settlement, maxResultBytes: number): SettleRequest {
  const unknown = settlement?.happened === 'unknown';
  const request = requestFrom(
    unknown ? { ...settlement, happened: true } : settlement,
    'charged',
    maxResultBytes,
  );
  const outage = settlement.outage ?? (settlement.happened === false ? undefined : unknown);
  return {
    ...request,
    outcome: unknown ? 'unknown' : request.outcome,
    error: errorFacts(settlement.error),
    health: outage === undefined ? undefined : outage ? 'down' : 'up',
  };
}
