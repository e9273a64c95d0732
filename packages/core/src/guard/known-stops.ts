import { LRUCache } from 'lru-cache';
import type { Action } from '../engine/action.ts';
import type { Admission } from '../engine/admission/request.ts';
import type { CallRecord } from '../engine/call-record.ts';
import { haltKey } from '../engine/halts.ts';
import { mayBeRepeated } from '../engine/offline.ts';
import type { SettleRequest } from '../engine/operations/settle.ts';
import type { Shape } from '../engine/pause-targets.ts';
import { pauseKeys } from '../engine/pauses.ts';
import type { Rulebook } from '../engine/rulebook.ts';
import { StoreSetupError } from '../stores/store.ts';

const MAX_KEYS = 50_000;

function recentKeys(): LRUCache<string, true> {
  return new LRUCache({ maxSize: MAX_KEYS, sizeCalculation: () => 1 });
}

/** What the store last said that stops calls, for the time when it says nothing. */
export class KnownStops {
  #isStoreUnfit = false;
  #shapes: readonly Shape[] = [];
  /** The keys that were seen to hold no pause since the pauses last changed. Any other may hold one. */
  readonly #clear = recentKeys();
  /** For each call that was paused, all the keys that may have held its pause. */
  readonly #paused = recentKeys();
  readonly #halted = recentKeys();
  /** In a trial, the slots of the actions that have been started. */
  readonly #taken = recentKeys();

  /** A store that is set up unsafely, or has lost data, is not just down. */
  noteError(error: unknown): void {
    if (error instanceof StoreSetupError) this.#isStoreUnfit = true;
  }

  note(
    rulebook: Rulebook,
    { facts, slot }: Action,
    admission: Admission,
    shapes: readonly Shape[] = [],
  ): void {
    const decision = 'decision' in admission ? admission.decision : undefined;
    this.#isStoreUnfit = decision?.code === 'store_unavailable';
    if (this.#isStoreUnfit) return;
    const isAdmitted = admission.status === 'admitted';
    if (rulebook.isTrial && (isAdmitted || admission.status === 'replayed' || decision?.callId))
      this.noteTaken(slot);
    if (JSON.stringify(shapes) !== JSON.stringify(this.#shapes)) this.#clear.clear();
    this.#shapes = shapes;
    const keys = pauseKeys(shapes, facts, rulebook);
    if (decision?.code === 'paused') {
      this.#paused.set(keys.join(), true);
      for (const key of keys) this.#clear.delete(key);
    } else if (isAdmitted) {
      this.#paused.delete(keys.join());
      for (const key of keys) this.#clear.set(key, true);
    }
    const job = decision?.halt || this.#halted.size > 0 ? haltKey(facts.scope) : undefined;
    if (job !== undefined && decision?.halt) this.#halted.set(job, true);
    else if (job !== undefined && isAdmitted) this.#halted.delete(job);
  }

  noteTaken(slot: string | undefined): void {
    if (slot !== undefined) this.#taken.set(slot, true);
  }

  noteEnd(rulebook: Rulebook, slot: string, { keyed, facts }: CallRecord, request: SettleRequest): void {
    if (keyed && mayBeRepeated(rulebook.findTool(facts.tool), request)) this.#taken.delete(slot);
  }

  /** A trial is stopped only by what is known, and any other policy also by what may be. */
  stop(rulebook: Rulebook, { facts, slot = '' }: Action): boolean {
    const keys = pauseKeys(this.#shapes, facts, rulebook);
    if (rulebook.isTrial) return this.#paused.has(keys.join()) || this.#taken.has(slot);
    return (
      this.#isStoreUnfit ||
      this.#halted.has(haltKey(facts.scope) ?? '') ||
      keys.some((key) => !this.#clear.has(key))
    );
  }
}
