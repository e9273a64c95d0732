import { shownEvent } from '../engine/audit-hashes.ts';
import type { AuditEvent } from '../engine/events.ts';
import type { Committed } from './committer.ts';

/** Gets each audit event after its commit. Whatever it does or fails to do, no decision changes. */
export interface Sink {
  (event: AuditEvent): unknown;
  /** Called by `close`, which waits a bounded time for it. */
  flush?: () => unknown;
  /** With this, the sink is fed from a cursor in the store wherever it is set up, and so misses nothing. */
  durable?: Durability | undefined;
}

/** How a sink is fed from its cursor. Its calls have to end by themselves, and reject if the event was not taken. */
export interface Durability {
  /** The cursor's name, the same in every process. */
  id: string;
  /** How far back in the audit a new cursor starts. */
  backfillMs: number;
  /** Other events are not offered to it. */
  wants(event: AuditEvent): boolean;
  /** After a failure: how long until the next attempt, or the error with which to give the event up. */
  retry(error: unknown, attempts: number): number | Error;
}

/** A sink that survives its process. */
export interface DurableSink extends Sink {
  durable: Durability;
}

export function isDurable(sink: Sink): sink is DurableSink {
  return sink.durable !== undefined;
}

/** Calls a user's function so that neither a throw nor a rejection escapes. */
export function isolate(callback: () => unknown, onError: (error: unknown) => void): void {
  try {
    const result = callback();
    if (typeof result === 'object' && result !== null) Promise.resolve(result).catch(onError);
  } catch (error) {
    onError(error);
  }
}

/** Hands each sink its own copy of the events, each in the context of the caller whose event it is. */
export function publish(
  sinks: readonly Sink[],
  events: readonly Committed[],
  onError: (error: unknown) => void,
): void {
  if (sinks.length === 0) return;
  const json = JSON.stringify(events.map(({ event }) => shownEvent(event)));
  for (const sink of sinks) {
    (JSON.parse(json) as AuditEvent[]).forEach((copy, index) =>
      events[index]?.context.runInAsyncScope(() => isolate(() => sink(copy), onError)),
    );
  }
}
