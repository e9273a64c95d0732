import { DECISIVE, DISORDER_MS, type SharedKind, type SharedState } from '../../shared-state.ts';
import type { Draft, Txn } from '../../txn.ts';

/** Expiries fall on a multiple of this, so that most writes leave them, and their index, alone. */
const EXPIRY_STEP_MS = 60_000;

/** The end of each running attempt's lease. A slot whose lease has lapsed is free. */
type StoredSlots = Readonly<Record<string, number>>;

/** At a time, an attempt's lease gets a new end, which is 0 if it is over. Taking a slot weighs one. */
type Step = readonly [now: number, attempt: string, leaseEnd: number];

export const sharedSlots: SharedKind<StoredSlots, Step> = { prefix: 'running', fold };

/** The slots of one cap, as one commit knows them. */
export class Slots implements Draft {
  readonly #now: number;
  readonly #shared: SharedState<StoredSlots, Step>;
  /** The ends of the leases that have not lapsed. */
  readonly #live: Map<string, number>;
  readonly #lapsed: number;
  readonly #steps: [step: Step, weight: number][] = [];

  constructor(txn: Txn, key: string) {
    this.#now = txn.now;
    this.#shared = txn.shared(key);
    const all = Object.entries(this.#shared.value ?? {});
    this.#live = new Map(all.filter(([, leaseEnd]) => leaseEnd > txn.now));
    this.#lapsed = all.length - this.#live.size;
  }

  /** Whether a slot is free beyond those that are `promised` to others. */
  hasFree(max: number, promised: number = 0): boolean {
    const [live, lapsed] = [this.#live.size, this.#lapsed];
    const isFree = live + promised < max;
    // A slot that seems to have lapsed may have been freed in time. That weighs less than nothing, and makes no more room.
    if (isFree) this.#shared.tolerate(max - 1 - live - lapsed);
    else this.#shared.requireCurrent();
    return isFree;
  }

  take(attempt: string, leaseEnd: number): void {
    this.#change(attempt, leaseEnd, 1);
  }

  /** Frees a slot as its call settles. The call's record makes sure that this happens once, so it can make room for others. */
  free(attempt: string): void {
    if (this.#shared.value === undefined && this.#steps.length === 0) return;
    this.#change(attempt, 0, (this.#live.get(attempt) ?? 0) > this.#now + DISORDER_MS ? -1 : 0);
  }

  /** Extends or frees a slot that outlives its call. No record orders that, so others have to look again. */
  changeLingering(attempt: string, leaseEnd: number = 0): void {
    this.#shared.requireCurrent();
    // The first step drops the slots that have lapsed.
    const isStored = this.#steps.length === 0 && this.#shared.value?.[attempt] !== undefined;
    if (isStored || this.#live.has(attempt)) this.#change(attempt, leaseEnd, DECISIVE);
  }

  flush(): void {
    if (this.#steps.length === 0) return;
    const value = Object.fromEntries(this.#live);
    for (const [step, weight] of this.#steps)
      this.#shared.change(step, weight, value, Math.ceil(step[2] / EXPIRY_STEP_MS) * EXPIRY_STEP_MS);
  }

  #change(attempt: string, leaseEnd: number, weight: number): void {
    if (leaseEnd > this.#now) this.#live.set(attempt, leaseEnd);
    else this.#live.delete(attempt);
    this.#steps.push([[this.#now, attempt, leaseEnd], weight]);
  }
}

function fold(before: StoredSlots, steps: readonly Step[]): StoredSlots {
  const slots = new Map(Object.entries(before));
  for (const [, attempt, leaseEnd] of steps) slots.set(attempt, leaseEnd);
  const [now = 0] = steps.at(-1) ?? [];
  return Object.fromEntries([...slots].filter(([, leaseEnd]) => leaseEnd > now));
}
