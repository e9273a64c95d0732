import { formatAmount, units } from '../../../values/amount.ts';
import { cheapestMerge } from './history.ts';

const MAX_AGED_HOLDS = 32;

/** Holds as stored. */
export interface StoredHolds {
  holds: readonly (readonly [time: number, amount: string])[];
  /** The earliest time whose hold has been merged into a later one. */
  mergedFrom?: number | undefined;
}

/** Amounts by time, as they are stored. */
export function holdsText(amounts: ReadonlyMap<number, bigint>): [time: number, amount: string][] {
  const holds: [number, string][] = [];
  amounts.forEach((amount, time) => holds.push([time, formatAmount(amount)]));
  return holds;
}

/** What the calls that have not settled hold on a counter, by the time at which each hold sits. */
export class Holds {
  readonly #amounts = new Map<number, bigint>();
  #mergedFrom: number | undefined;

  constructor(stored?: StoredHolds) {
    this.#mergedFrom = stored?.mergedFrom;
    for (const [time, amount] of stored?.holds ?? []) this.#amounts.set(time, units(amount));
  }

  /** What is held at `from` or later, and before `before`. */
  between(from: number, before: number = Infinity): bigint {
    let held = 0n;
    for (const [time, amount] of this.#amounts) if (time >= from && time < before) held += amount;
    return held;
  }

  /** The holds from `from` on, in no order. */
  buckets(from: number): [time: number, amount: bigint][] {
    return [...this.#amounts].filter(([time]) => time >= from);
  }

  /** Adds to the hold at `time`. A negative amount takes from it, or from the later one that it has joined. */
  add(time: number, amount: bigint): void {
    const held = (this.#amounts.get(time) ?? 0n) + amount;
    if (held > 0n) this.#amounts.set(time, held);
    else this.#amounts.delete(time);
    if (held >= 0n || time < (this.#mergedFrom ?? Infinity)) return;
    const next = this.#times().find((other) => other > time);
    if (next !== undefined) this.add(next, held);
  }

  /** Merges holds from before `exactFrom`, and says whether it did. None is dropped: a longer window would count it again. */
  compact(exactFrom: number, now: number): boolean {
    const { size } = this.#amounts;
    if (size <= MAX_AGED_HOLDS) return false;
    const aged = this.#times().filter((time) => time < exactFrom);
    while (aged.length > MAX_AGED_HOLDS) {
      const index = cheapestMerge(aged, now);
      const [time = 0, next = 0] = aged.slice(index);
      this.#merge(time, next);
      aged.splice(index, 1);
    }
    return this.#amounts.size < size;
  }

  /** Merges the lapsed holds of a window that share a cell, and says whether it did. */
  gather(from: number, cellMs: number, now: number): boolean {
    const { size } = this.#amounts;
    if (size <= MAX_AGED_HOLDS) return false;
    const lapsed = this.#times().filter((time) => time >= from && time < now);
    for (const [index, next] of lapsed.slice(1).entries()) {
      const time = lapsed[index] as number;
      if (Math.ceil(time / cellMs) === Math.ceil(next / cellMs)) this.#merge(time, next);
    }
    return this.#amounts.size < size;
  }

  toStored(): StoredHolds {
    return { holds: holdsText(this.#amounts), mergedFrom: this.#mergedFrom };
  }

  #merge(time: number, next: number): void {
    this.add(next, this.#amounts.get(time) ?? 0n);
    this.#amounts.delete(time);
    this.#mergedFrom = Math.min(time, this.#mergedFrom ?? time);
  }

  #times(): number[] {
    return [...this.#amounts.keys()].sort((a, b) => a - b);
  }
}
