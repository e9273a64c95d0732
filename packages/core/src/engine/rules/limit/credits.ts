import { atLeastZero, formatAmount, least, units } from '../../../values/amount.ts';
import type { Scope } from '../../events.ts';
import type { Txn } from '../../txn.ts';
import { CreditList, isLive, type StoredCredit } from './credit-list.ts';
import { type Cells, hasOldBuckets, History, Spends } from './history.ts';
import {
  afterMoves,
  type Cover,
  creditsAfter,
  type CreditStep,
  type StoredCredits,
} from './stored-credits.ts';

/** An amount of one credit. */
export type Draw = [id: string, amount: bigint];

type Use = 'spent' | 'held';

/** One credit in one commit. `spent` and `held` are what the commit has added. */
interface Balance {
  readonly id: string;
  readonly left: bigint;
  /** What is neither spent nor held. It is negative if more is held than is left. */
  free: bigint;
  spent: bigint;
  held: bigint;
  /** What the call that is being settled has just let go of. It may spend that even if the credit has ended. */
  returned: bigint;
}

/** A counter's credits, as one commit knows them. */
export class Credits {
  covers: readonly Cover[];
  isOwed: boolean;
  /** Whether this commit has changed which holds are displaced, which it may do only on exact figures. */
  isContested = false;
  readonly list: CreditList;
  readonly spends: Spends = new Spends();
  readonly #stored: StoredCredits;
  readonly #now: number;
  readonly #balances = new Map<string, Balance>();
  #compacts: CreditStep['compacts'];
  readonly #returned: Balance[] = [];
  /** What is held on credits beyond what is left of them, and so has to be kept free on others. */
  #displaced = 0n;

  constructor(txn: Txn, counter: string, stored: StoredCredits) {
    this.#stored = stored;
    this.#now = txn.now;
    this.list = new CreditList(txn, counter, stored);
    this.covers = stored.covers;
    this.isOwed = stored.owed ?? false;
    for (const credit of stored.inUse) if (credit.held !== '0') this.#balanceOf(credit);
  }

  /** Every credit that is held or can be spent, and some others, as this commit leaves them. */
  current(): StoredCredit[] {
    return afterMoves(this.list.hasMore ? this.list.all() : this.list.known, this.#moves());
  }

  isLive(id: string): boolean {
    const credit = this.list.find(id);
    return credit !== undefined && isLive(credit, this.#now);
  }

  /** What credits have paid for between two times. */
  spent(from: number, until: number = Infinity): bigint {
    const history = new History(this.#stored);
    for (const spend of this.spends.toStep()) history.apply(spend);
    return history.since(from) - history.since(until + 1);
  }

  /** Whether this commit has looked into a credit's balance, or a displaced hold may need it. */
  isInUse({ id, left }: StoredCredit): boolean {
    return this.#balances.has(id) || (left !== '0' && this.#displaced > 0n);
  }

  /** What is free of each credit, soonest expiry first, up to `most` in all. */
  free(most?: bigint): Draw[] {
    const draws: Draw[] = [];
    let [displaced, total] = [this.#displaced, 0n];
    for (const credit of this.list.known) {
      if (most !== undefined && total >= most) break;
      if (credit.left === '0' && !this.#balances.has(credit.id)) continue;
      const isOpen = isLive(credit, this.#now);
      const balance = isOpen ? this.#balanceOf(credit) : this.#balances.get(credit.id);
      if (balance === undefined) continue;
      const unheld = atLeastZero(balance.free);
      const free = isOpen ? atLeastZero(unheld - displaced) : least(unheld, balance.returned);
      if (isOpen) displaced -= unheld - free;
      const part = most === undefined ? free : least(free, most - total);
      if (part > 0n) draws.push([credit.id, part]);
      total += part;
    }
    if (!this.list.hasMore || (most !== undefined && total >= most)) return draws;
    this.list.all();
    return this.free(most);
  }

  /** At least how much would be free after an amount had been taken. It is negative if there is not that much. */
  spareAfter(amount: bigint): bigint {
    const next = amount > 0n ? this.#nextWith(amount) : undefined;
    if (next) return next.free - this.#displaced - amount;
    const draws = this.free(amount);
    const [id = '', part = 0n] = draws.at(-1) ?? [];
    const last = this.#balances.get(id);
    const short = amount - sumOf(draws);
    return short > 0n || last === undefined ? -short : atLeastZero(last.free - this.#displaced - part);
  }

  /** What is held on credits that have not ended. */
  held(): bigint {
    return this.list.known
      .filter((credit) => isLive(credit, this.#now))
      .reduce((sum, { id, held }) => sum + units(held) + (this.#balances.get(id)?.held ?? 0n), 0n);
  }

  /** Holds as much of an amount as there is. */
  hold(amount: bigint): Draw[] {
    if (amount <= 0n) return [];
    return this.#takeFromNext('held', amount) ?? this.#takeAll('held', this.free(amount));
  }

  /** Spends as much as there is. It takes the soonest to expire even if others hold that, and leaves them the later. */
  spend(time: number, amount: bigint, cells: Cells): Draw[] {
    if (amount <= 0n) return [];
    const displaced = this.#displaced;
    const draws = this.#takeFromNext('spent', amount) ?? this.#takeAll('spent', this.#soonestUnspent(amount));
    if (draws.length > 0) this.spends.add(time, sumOf(draws), cells);
    this.isContested ||= this.#displaced > displaced;
    return draws;
  }

  /** Lets go of a hold. Until `endSettlement`, it can be taken again. */
  release([id, amount]: Draw): void {
    const credit = this.list.find(id);
    if (credit === undefined) return;
    const balance = this.#balanceOf(credit);
    this.isContested ||= balance.free < 0n;
    if (this.#displaced > 0n)
      this.#returnUnbacked(credit, isLive(credit, this.#now) ? amount : least(amount, -balance.free));
    this.#add(balance, 'held', -amount);
    balance.returned += amount;
    this.#returned.push(balance);
  }

  endSettlement(): void {
    while (this.#returned.length > 0) (this.#returned.pop() as Balance).returned = 0n;
  }

  unspend(time: number, [id, amount]: Draw): void {
    const credit = this.list.find(id);
    if (credit) this.#add(this.#balanceOf(credit), 'spent', -amount);
    this.spends.remove(time, amount);
  }

  /** Bounds their size on the counter. */
  compact(exactFrom: number): void {
    if (hasOldBuckets(this.#stored.times, exactFrom)) this.#compacts = [exactFrom, this.#now];
    this.list.tidy();
  }

  /** What this commit has taken in all, and the least that is left of any credit that it took from. */
  taken(): { weight: bigint; room: bigint | undefined } {
    let weight = 0n;
    let room: bigint | undefined;
    for (const balance of this.#balances.values()) {
      if (balance.spent + balance.held <= 0n) continue;
      weight += balance.spent + balance.held;
      room = least(room ?? balance.left, balance.free);
    }
    return { weight, room: room === undefined ? undefined : atLeastZero(room - this.#displaced) };
  }

  /** What this commit has done, if anything. */
  step(scope: Scope): CreditStep | undefined {
    const moves = this.#moves();
    const list = this.list.arrange(
      scope,
      moves.map(([id]) => id),
    );
    const covers = this.covers === this.#stored.covers ? undefined : this.covers;
    const paid = this.#stored.owed && !this.isOwed ? true : undefined;
    const spends = this.spends.toStep();
    if (moves.length + spends.length === 0 && !list && !covers && !paid) return undefined;
    return { list, moves, spends, covers, compacts: this.#compacts, paid };
  }

  toStored(step: CreditStep | undefined): StoredCredits {
    return step ? creditsAfter(this.#stored, step) : this.#stored;
  }

  #moves(): CreditStep['moves'] {
    const moves: CreditStep['moves'] = [];
    for (const { id, spent, held } of this.#balances.values())
      if (spent !== 0n || held !== 0n) moves.push([id, formatAmount(spent), formatAmount(held)]);
    return moves;
  }

  /** The first credit with anything left, if it can give all of an amount by itself, as it nearly always can. */
  #nextWith(amount: bigint): Balance | undefined {
    for (const credit of this.list.known) {
      if (credit.left === '0' && !this.#balances.get(credit.id)?.spent) continue;
      const balance = isLive(credit, this.#now) ? this.#balanceOf(credit) : undefined;
      return balance && balance.free - this.#displaced >= amount ? balance : undefined;
    }
    return undefined;
  }

  #soonestUnspent(amount: bigint): Draw[] {
    const free = this.free(amount);
    const draws = free.filter(([id]) => !this.isLive(id));
    let wanted = sumOf(free) - sumOf(draws);
    for (const credit of this.list.known) {
      if (wanted === 0n) break;
      const balance = isLive(credit, this.#now) ? this.#balances.get(credit.id) : undefined;
      const part = balance ? least(wanted, balance.left - balance.spent) : 0n;
      if (part > 0n) draws.push([credit.id, part]);
      wanted -= part;
    }
    return draws;
  }

  /** Displaced holds are kept on later credits. If those have ended since, a call that lets go may still spend them. */
  #returnUnbacked(from: StoredCredit, amount: bigint): void {
    if (this.#unbacked(this.list.known) <= 0n) return;
    const all = this.list.all();
    let wanted = least(amount, this.#unbacked(all));
    for (const credit of [...all.slice(all.indexOf(from) + 1), ...all]) {
      if (wanted <= 0n) return;
      this.isContested = true;
      if (isLive(credit, this.#now)) continue;
      const balance = this.#balanceOf(credit);
      const part = least(wanted, atLeastZero(balance.free - balance.returned));
      balance.returned += part;
      this.#returned.push(balance);
      wanted -= part;
    }
  }

  #unbacked(list: readonly StoredCredit[]): bigint {
    let unbacked = this.#displaced;
    for (const credit of list)
      if (unbacked > 0n && isLive(credit, this.#now)) unbacked -= atLeastZero(this.#balanceOf(credit).free);
    return unbacked;
  }

  #takeFromNext(as: Use, amount: bigint): Draw[] | undefined {
    const next = this.#nextWith(amount);
    if (next) this.#take(next, as, amount);
    return next && [[next.id, amount]];
  }

  #takeAll(as: Use, draws: Draw[]): Draw[] {
    for (const [id, part] of draws) this.#take(this.#balances.get(id) as Balance, as, part);
    return draws;
  }

  #take(balance: Balance, as: Use, amount: bigint): void {
    balance.returned = balance.returned > amount ? balance.returned - amount : 0n;
    this.#add(balance, as, amount);
  }

  #add(balance: Balance, to: Use, amount: bigint): void {
    if (balance.free < 0n) this.#displaced += balance.free;
    if (to === 'held') balance.held += amount;
    else balance.spent += amount;
    balance.free -= amount;
    if (balance.free < 0n) this.#displaced -= balance.free;
  }

  #balanceOf({ id, left, held }: StoredCredit): Balance {
    let balance = this.#balances.get(id);
    if (balance === undefined) {
      const unspent = units(left);
      balance = { id, left: unspent, free: unspent - units(held), spent: 0n, held: 0n, returned: 0n };
      if (balance.free < 0n) this.#displaced -= balance.free;
      this.#balances.set(id, balance);
    }
    return balance;
  }
}

export function sumOf(draws: readonly Draw[]): bigint {
  let sum = 0n;
  for (const draw of draws) sum += draw[1];
  return sum;
}
