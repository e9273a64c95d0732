import { formatAmount, signedUnits, units } from '../../../values/amount.ts';

const MAX_OLD_BUCKETS = 16;
const FINE_CELL_MS = 60_000;

/** How spend is bucketed: in cells of one width, which never cross the ends of a calendar period. */
export interface Cells {
  cellMs: number;
  from?: number | undefined;
  until?: number | undefined;
  /** The next period may turn out to have begun a while ago, so the latest spend is kept in smaller buckets. */
  fine?: true | undefined;
}

/** Buckets as stored: the time of each one's latest spend, and the running total up to and including it. */
export interface StoredHistory {
  times: readonly number[];
  totals: readonly string[];
}

/** Spend in a step. One with no cells is negative, and takes back. */
export type Spend = [time: number, amount: string, cells?: Cells | undefined];

/** What one commit has spent and taken back, in order. */
export class Spends {
  readonly #all: [time: number, amount: bigint, cells?: Cells][] = [];

  add(time: number, amount: bigint, { cellMs, from, until, fine }: Cells): void {
    const last = this.#all.at(-1);
    if (last?.[0] === time && last[2]?.cellMs === cellMs && last[2].from === from) last[1] += amount;
    else
      this.#all.push([
        time,
        amount,
        until === undefined && !from ? { cellMs } : { cellMs, from, until, fine },
      ]);
  }

  remove(time: number, amount: bigint): void {
    this.#all.push([time, -amount]);
  }

  toStep(): Spend[] {
    return this.#all.map(([time, amount, cells]) => [time, formatAmount(amount), cells]);
  }
}

function shareCell(
  time: number,
  other: number | undefined,
  { from = 0, until = Infinity }: Cells,
  cellMs: number,
): boolean {
  if (other === undefined || Math.min(time, other) < from || Math.max(time, other) > until) return false;
  return Math.floor(other / cellMs) === Math.floor(time / cellMs);
}

/** Whether there are more buckets from before `exactFrom` than are kept. */
export function hasOldBuckets(times: readonly number[], exactFrom: number): boolean {
  return (times[MAX_OLD_BUCKETS] ?? Infinity) < exactFrom;
}

/** Of past times in order, the place of the one whose age changes least, in proportion, if it joins the next. */
export function cheapestMerge(times: readonly number[], now: number): number {
  const ages = times.map((time) => now - time);
  const errors = ages.slice(1).map((age, index) => (ages[index] ?? age) / age);
  return errors.indexOf(Math.min(...errors));
}

/**
 * Everything that a counter has spent, in a bounded list of time buckets. Buckets hold running totals, so a
 * window's sum is one subtraction. Old buckets are merged into later ones and never dropped, so an edited
 * window still finds the spend, and spend can age out late but never early.
 */
export class History {
  readonly #times: number[];
  // Totals are parsed when first needed, and formatted only if they changed.
  readonly #texts: (string | undefined)[];
  readonly #totals: (bigint | undefined)[];

  constructor(stored?: StoredHistory) {
    this.#times = stored?.times.slice() ?? [];
    this.#texts = stored?.totals.slice() ?? [];
    this.#totals = this.#times.map(() => undefined);
  }

  /** What was spent at `from` or later. */
  since(from: number): bigint {
    return this.#total(this.#times.length - 1) - this.#total(this.#firstFrom(from) - 1);
  }

  /** The buckets from `from` on, oldest first. */
  buckets(from: number): [time: number, amount: bigint][] {
    const first = this.#firstFrom(from);
    return this.#times
      .slice(first)
      .map((time, n) => [time, this.#total(first + n) - this.#total(first + n - 1)]);
  }

  /** Adds spend. It joins a neighbouring bucket when both are in one cell of one period. */
  add(time: number, amount: bigint, cells: Cells): void {
    const cellMs = cells.fine ? Math.min(cells.cellMs, FINE_CELL_MS) : cells.cellMs;
    const joins = (other: number | undefined): boolean => shareCell(time, other, cells, cellMs);
    let index = this.#firstFrom(time);
    const isNew = !joins(this.#times[index - 1]) && !joins(this.#times[index]);
    if (isNew) {
      this.#totals.splice(index, 0, this.#total(index - 1));
      this.#texts.splice(index, 0, undefined);
      this.#times.splice(index, 0, time);
    } else if (!joins(this.#times[index])) this.#times[--index] = time;
    this.#raise(index, amount);
    if (isNew && cells.fine) this.#thin(cells);
  }

  /** Takes back spend that was added at `time`, from whichever later bucket it has joined. */
  remove(time: number, amount: bigint): void {
    let left = amount;
    for (let index = this.#firstFrom(time); index < this.#times.length && left > 0n; index++) {
      const inBucket = this.#total(index) - this.#total(index - 1);
      this.#raise(index, -(left < inBucket ? left : inBucket));
      left -= inBucket;
    }
  }

  apply([time, amount, cells]: Spend): void {
    if (cells) this.add(time, signedUnits(amount), cells);
    else this.remove(time, -signedUnits(amount));
  }

  /** Merges buckets from before `exactFrom`, and says whether it did. */
  compact(exactFrom: number, now: number): boolean {
    const times = this.#times;
    const { length } = times;
    while (hasOldBuckets(times, exactFrom)) {
      this.#merge(cheapestMerge(times.slice(0, MAX_OLD_BUCKETS + 1), now));
    }
    return times.length < length;
  }

  toStored(): StoredHistory {
    return {
      times: this.#times,
      totals: this.#texts.map((text, index) => text ?? formatAmount(this.#total(index))),
    };
  }

  /** Merges the buckets of a cell wherever that leaves none much wider than it is old. */
  #thin(cells: Cells): void {
    const times = this.#times;
    const latest = times.at(-1) ?? 0;
    for (let index = times.length - 2; index > 0; index--) {
      const [before = 0, time = 0, next = 0] = times.slice(index - 1, index + 2);
      const start = Math.max(before, time - (time % cells.cellMs));
      if (next - start <= latest - next && shareCell(time, next, cells, cells.cellMs)) this.#merge(index);
    }
  }

  /** Merges a bucket into the next. */
  #merge(index: number): void {
    for (const column of [this.#times, this.#texts, this.#totals]) column.splice(index, 1);
  }

  #raise(from: number, amount: bigint): void {
    for (let index = from; index < this.#times.length; index++) {
      this.#totals[index] = this.#total(index) + amount;
      this.#texts[index] = undefined;
    }
  }

  #total(index: number): bigint {
    return index < 0 ? 0n : (this.#totals[index] ??= units(this.#texts[index] ?? 0));
  }

  #firstFrom(time: number): number {
    let [low, high] = [0, this.#times.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#times[middle] ?? Infinity) < time) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
