import type { CallRecord } from '../engine/call-record.ts';
import { joinId } from '../engine/keys.ts';
import type { SettleRequest } from '../engine/operations/settle.ts';
import { UnchargedCallError } from './errors.ts';

const AT_ONCE = 200;
const MAX_RESULTS_LENGTH = 16 * 1024 * 1024;

type Settle = (request: SettleRequest) => unknown;

/** A call that ran, or is running, with no admission. */
export interface OfflineCall {
  slot: string;
  record: CallRecord;
  /**
   * Writes its admission, and gives the slot that it got and the way to settle it. It rejects while the store is
   * down, and gives nothing if the store will never take it.
   */
  admit(): Promise<{ slot: string; settle: Settle } | undefined>;
  /** How it ended, once it has. */
  request?: SettleRequest;
}

/** The calls that the store has yet to hear of, by attempt. Each is charged in the end, or reported. */
export class OfflineCalls {
  /** Resolves when the calls that are waiting now have been recorded, or the guard has closed. */
  delivered: Promise<void> = Promise.resolve();
  readonly #waiting = new Map<string, OfflineCall>();
  /** The last waiting call in each slot. */
  readonly #bySlot = new Map<string, OfflineCall>();
  /** Running calls that will never be found in their own slot, with the way to end them. */
  readonly #astray = new Map<string, Settle>();
  readonly #max: number;
  readonly #report: (error: UnchargedCallError) => void;
  #resultsLength = 0;
  #isDelivering = false;

  constructor(max: number, report: (error: UnchargedCallError) => void) {
    this.#max = max;
    this.#report = report;
  }

  get size(): number {
    return this.#waiting.size;
  }

  get isFull(): boolean {
    return this.#waiting.size >= this.#max;
  }

  has(attempt: string): boolean {
    return this.#waiting.has(attempt) || this.#astray.has(attempt);
  }

  /** Whether the store has yet to hear of a call with this key. */
  hasSlot(slot: string): boolean {
    return this.#bySlot.has(slot);
  }

  /** A call that finds no room is only reported. */
  add(call: OfflineCall, keepTrying: (work: () => Promise<void>) => Promise<void>): void {
    if (this.isFull) return this.#giveUp(call);
    this.#waiting.set(call.record.attempt, call);
    this.#bySlot.set(call.slot, call);
    if (this.#isDelivering) return;
    this.#isDelivering = true;
    process.on('exit', this.abandon);
    this.delivered = keepTrying(() => this.#deliver());
  }

  /** Takes the settlement of a call that the store would not find. False for any other. */
  defer(attempt: string, request: SettleRequest): boolean {
    const call = this.#waiting.get(attempt);
    if (call === undefined) {
      const settle = this.#astray.get(attempt);
      if (settle && !request.stillRunning) this.#astray.delete(attempt);
      settle?.(request);
      return settle !== undefined;
    }
    if (call.request?.outcome === 'done') return true;
    this.#resultsLength += call.record.keyed ? (request.result?.length ?? 0) : 0;
    const keepsResult = call.record.keyed && this.#resultsLength <= MAX_RESULTS_LENGTH;
    call.request = keepsResult ? request : { ...request, result: undefined };
    return true;
  }

  /** Reports every waiting call, since the guard has closed or the process is ending. */
  readonly abandon = (): void => {
    process.off('exit', this.abandon);
    for (const call of this.#waiting.values()) {
      this.#remove(call);
      this.#reportUncharged(call, call.request);
    }
  };

  async #deliver(): Promise<void> {
    while (this.#waiting.size > 0) {
      // Attempts at one action go one after another, since the first may free its key.
      const some = new Map<string, OfflineCall>();
      for (const call of this.#waiting.values()) {
        if (!some.has(call.slot)) some.set(call.slot, call);
        if (some.size === AT_ONCE) break;
      }
      const results = await Promise.allSettled(Array.from(some.values(), (call) => this.#deliverOne(call)));
      const failure = results.find((result) => result.status === 'rejected');
      if (failure) throw failure.reason;
    }
    process.off('exit', this.abandon);
    this.#resultsLength = 0;
    this.#isDelivering = false;
  }

  async #deliverOne(call: OfflineCall): Promise<void> {
    const admitted = await call.admit();
    const wasWaiting = this.#remove(call);
    if (admitted === undefined) return wasWaiting ? this.#giveUp(call) : undefined;
    // One that was reported while its admission was on the way is charged by its adjustment.
    if (!wasWaiting) call.request = { outcome: 'no_effect' };
    if (admitted.slot !== call.slot && isRunning(call))
      this.#astray.set(call.record.attempt, admitted.settle);
    if (call.request) await admitted.settle(call.request);
  }

  #remove(call: OfflineCall): boolean {
    if (this.#bySlot.get(call.slot) === call) this.#bySlot.delete(call.slot);
    return this.#waiting.delete(call.record.attempt);
  }

  #giveUp(call: OfflineCall): void {
    if (call.request) this.#reportUncharged(call, call.request);
    else this.#astray.set(call.record.attempt, (request) => this.#reportUncharged(call, request));
  }

  #reportUncharged({ slot, record }: OfflineCall, request: SettleRequest | undefined): void {
    const { tool, scope, resource, category } = record.facts;
    const cost = { ...record.facts.cost, ...request?.charge?.cost };
    const isFree = request?.outcome === 'no_effect' || Object.values(cost).every((amount) => amount === '0');
    if (isFree) return;
    const [id, at] = [joinId(slot, record.attempt), record.startedAt];
    this.#report(new UnchargedCallError({ id, at, tool, scope, resource, category, cost }));
  }
}

function isRunning({ request }: OfflineCall): boolean {
  return request === undefined || request.stillRunning === true;
}
