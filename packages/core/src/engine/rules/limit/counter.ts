import { atLeastZero, least, ONE } from '../../../values/amount.ts';
import type { Scope } from '../../events.ts';
import { LISTS } from '../../keys.ts';
import { DECISIVE, DISORDER_MS, type SharedState } from '../../shared-state.ts';
import type { Draft, Txn } from '../../txn.ts';
import { type CounterExtras, readMax } from './allowance.ts';
import { Credits } from './credits.ts';
import { type Cells, History, Spends } from './history.ts';
import { Holds, holdsText } from './holds.ts';
import type { CounterStep, StoredCounter } from './stored-counter.ts';
import { type CreditStep, NO_CREDITS } from './stored-credits.ts';
import type { Span } from './window.ts';

/**
 * What one limit has spent and holds for one scope, as one commit knows it. Other processes may have added to it
 * since, so whatever decides on its sums calls `tolerate` or `requireCurrent`. Its extras are always current.
 */
export class Counter implements Draft {
  readonly key: string;
  readonly #txn: Txn;
  readonly #shared: SharedState<StoredCounter, CounterStep>;
  readonly #stored: StoredCounter | undefined;
  readonly #history: History;
  readonly #holds: Holds;
  #credits: Credits | undefined;
  #scope: Scope | undefined;
  #extras: CounterExtras | undefined;
  #expiresAt: number;
  #max: { text?: string | undefined; amount?: bigint | undefined } = {};
  // What this commit has done to it, the most that this adds to any window, and the least room that was left.
  readonly #held = new Map<number, bigint>();
  readonly #spends = new Spends();
  #compacts: CounterStep['compacts'];
  #gathers: CounterStep['gathers'];
  #weight = 0n;
  #room: bigint | undefined;
  #changed = false;
  #isDecisive = false;

  constructor(txn: Txn, key: string) {
    this.key = key;
    this.#txn = txn;
    this.#shared = txn.shared(key);
    this.#stored = this.#shared.value;
    this.#history = new History(this.#stored);
    this.#holds = new Holds(this.#stored);
    this.#credits = this.#stored?.credits && new Credits(txn, key, this.#stored.credits);
    this.#scope = this.#stored?.scope;
    this.#extras = this.#stored?.extras;
    this.#expiresAt = this.#shared.expiresAt;
  }

  get exists(): boolean {
    return this.#scope !== undefined;
  }

  get scope(): Scope | undefined {
    return this.#scope;
  }

  /** Absent if it has never had any. */
  get credits(): Credits | undefined {
    return this.#credits;
  }

  /** The credits, in order to change their list. */
  editCredits(): Credits {
    this.#isDecisive = true;
    return (this.#credits ??= new Credits(this.#txn, this.key, NO_CREDITS));
  }

  get extras(): CounterExtras | undefined {
    return this.#extras;
  }

  /** Reads a maximum. The calls of one commit nearly always have the same. */
  readMax(text: string | undefined): bigint | undefined {
    if (text !== this.#max.text) this.#max = { text, amount: readMax(text) };
    return this.#max.amount;
  }

  spent(from: number): bigint {
    return this.#history.since(from);
  }

  held(from: number): bigint {
    return this.#holds.between(from);
  }

  /** The time of the spend that has to age out, with all before it, to free `amount`. Holds count as settling now. */
  timeThatFrees(amount: bigint, from: number): number | undefined {
    const buckets = [...this.#history.buckets(from), ...this.#holds.buckets(from)].sort(([a], [b]) => a - b);
    let freed = 0n;
    const time = buckets.find(([, inBucket]) => (freed += inBucket) >= amount)?.[0];
    return time === undefined ? undefined : Math.min(time, this.#txn.now);
  }

  /** The decision stands as long as others have added no more than `room` from the time `from` on. */
  tolerate(room: bigint, from: number): void {
    // The release of a hold that has left the window since this counter was seen weighs less than nothing, and frees nothing.
    const left = room - this.#holds.between(this.#stored?.times.at(-1) ?? 0, from);
    if (this.#room === undefined || left < this.#room) this.#room = left;
  }

  requireCurrent(): void {
    this.#shared.requireCurrent();
  }

  /** The decision stands only if nothing has changed, not even from held to spent. */
  requireExact(): void {
    this.#shared.tolerate(-Infinity);
  }

  /** The same, and no decision that was made without this one can stand. */
  decideAlone(): void {
    this.requireExact();
    this.#isDecisive = true;
  }

  /** Keeps the counter for at least `keepMs` more. With a scope, it creates the counter if need be. */
  keep(keepMs: number, scope?: Scope): void {
    const expiresAt = this.#txn.keepFor(keepMs);
    this.#scope ??= scope;
    if (this.#scope === undefined || expiresAt <= this.#expiresAt) return;
    this.#expiresAt = expiresAt;
    this.#changed = true;
  }

  /** Bounds the counter's size without changing what `span` counts. */
  compact({ from, cellMs, exactFrom }: Span): void {
    const { now } = this.#txn;
    const merged = [this.#history.compact(exactFrom, now), this.#holds.compact(exactFrom, now)];
    if (merged.includes(true)) this.#compacts = [exactFrom, now];
    if (this.#holds.gather(from, cellMs, now)) this.#gathers = [from, cellMs, now];
    this.#credits?.compact(exactFrom);
  }

  /** Adds to the hold at `time`, or with a negative amount takes from it. */
  hold(time: number, amount: bigint): void {
    this.#changed = true;
    if (amount === 0n) return;
    this.#holds.add(time, amount);
    this.#held.set(time, (this.#held.get(time) ?? 0n) + amount);
    if (amount > 0n || this.#isCountedByAll(time)) this.#weight += amount;
  }

  spend(time: number, amount: bigint, cells: Cells): void {
    this.#history.add(time, amount, cells);
    this.#spends.add(time, amount, cells);
    this.#weight += amount;
    this.#changed = true;
  }

  unspend(time: number, amount: bigint): void {
    this.#history.remove(time, amount);
    this.#spends.remove(time, amount);
    this.#changed = true;
    // A process that had not seen this would spend credits while there is allowance.
    if (this.#credits) this.#isDecisive = true;
  }

  setExtras(extras: CounterExtras): void {
    this.#extras = { ...this.#extras, ...extras };
    this.#changed = true;
    this.#isDecisive = true;
  }

  flush(): void {
    const credits = this.#scope && this.#credits?.step(this.#scope);
    if (credits?.list) this.#isDecisive = true;
    if (this.#credits) {
      if (this.#credits.isContested || this.#credits.list.isTidied) this.decideAlone();
      // Room that comes free in one place makes none in another, so no release is set against what is taken.
      const { weight, room } = this.#credits.taken();
      this.#weight = atLeastZero(this.#weight) + weight;
      if (room !== undefined) this.#room = least(room, this.#room ?? room);
    }
    if (this.#room !== undefined) this.#shared.tolerate(-atLeast(-this.#room));
    // A counter that expired or was erased while a call was open stays gone.
    if (!(this.#changed || credits) || this.#scope === undefined) return;
    if (credits) this.#auditDraws(credits);
    const step: CounterStep = {
      holds: holdsText(this.#held),
      spends: this.#spends.toStep(),
      credits,
      compacts: this.#compacts,
      gathers: this.#gathers,
      extras: this.#extras === this.#stored?.extras ? undefined : this.#extras,
    };
    const { times, totals } = this.#history.toStored();
    const { holds, mergedFrom } = this.#holds.toStored();
    const value: StoredCounter = {
      scope: this.#scope,
      createdAt: this.#stored?.createdAt ?? this.#txn.now,
      times,
      totals,
      holds,
      mergedFrom,
      credits: this.#credits?.toStored(credits),
      extras: this.#extras,
    };
    const expiresAt = this.#extras?.override === undefined ? this.#expiresAt : Infinity;
    const weight = this.#isDecisive ? DECISIVE : atLeast(this.#weight);
    this.#shared.change(step, weight, value, expiresAt, LISTS.counters);
  }

  /** Only the release of such a hold makes room for other processes. They may not count one that has lapsed, or be in two periods. */
  #isCountedByAll(time: number): boolean {
    const { now } = this.#txn;
    return time > now + DISORDER_MS && now >= (this.#extras?.allowance?.period?.start ?? 0) + DISORDER_MS;
  }

  #auditDraws({ moves }: CreditStep): void {
    const about = { rule: this.#extras?.allowance?.rule, scope: this.#scope, counters: [this.key] };
    for (const [credit, amount] of moves)
      if (amount !== '0')
        this.#txn.events.push({ type: 'draw', at: this.#txn.now, ...about, credit, amount });
  }
}

/** An amount as a number that is exact or a little too high. */
function atLeast(amount: bigint): number {
  const whole = Number(amount / ONE);
  if (amount % ONE === 0n && Number.isSafeInteger(whole)) return whole;
  const nearest = Number(amount) / Number(ONE);
  return nearest + Math.abs(nearest) * 2 * Number.EPSILON;
}
