import assert from 'node:assert/strict';

/** One billing period. */
interface Books {
  /** The last answer that a lookup gave for it. */
  max: number;
  /** The highest maximum that its running calls have known. */
  highest: number;
  /** What its allowance has paid. */
  spent: number;
  held: number;
}

const UNKNOWN = { max: 0, highest: Infinity };

/** An admitted call. */
export interface Call {
  period: number;
  held: number;
  cost: number;
  /** The part of its cost that credits have paid. */
  drawn: number;
}

/** What each period has used, kept with no code of Pawl's. It objects to whatever the manual rules out. */
export class Tally {
  /** What is unspent of all credits. */
  credit = 0;
  readonly #periods = new Map<number, Books>();
  /** What overruns may have taken from running calls with no credit to give them instead. */
  #unfunded = 0;

  /** A counter keeps the maxima of two periods. In any other, the tally accepts whichever Pawl goes by. */
  answer(period: number, max: number): void {
    for (const [other, books] of this.#periods) if (other < period - 1) Object.assign(books, UNKNOWN);
    const books = this.#of(period);
    books.highest = books.held > 0 ? Math.max(books.highest, max) : max;
    books.max = max;
  }

  admit(period: number, amount: number): Call {
    const books = this.#of(period);
    books.held += amount;
    const beyond = Math.min(amount, heldBeyond(books, books.max));
    const needed = this.#sum((one) => Math.max(heldBeyond(one, one.highest), one === books ? beyond : 0));
    assert(
      beyond === 0 || needed <= this.credit + this.#unfunded,
      'A period admitted more than its maximum and credits.',
    );
    return { period, held: amount, cost: 0, drawn: 0 };
  }

  refuse(period: number, amount: number): void {
    const { max, spent, held } = this.#of(period);
    assert(amount > Math.max(0, max - spent - held) + this.#surelyFree(), 'A call that fits was refused.');
  }

  /** Ends a call's hold and adds to its cost, of which credits were seen to pay `drawn`. */
  charge(call: Call, cost: number, drawn: number): void {
    const books = this.#of(call.period);
    const unfunded = Math.max(0, cost - call.held - this.#surelyFree());
    const due = (max: number): number => Math.max(0, cost - Math.max(0, max - books.spent));
    this.#unfunded += unfunded;
    assert(drawn >= 0 && drawn <= due(books.max), 'A credit paid while the allowance had room.');
    assert(drawn >= due(books.highest) - this.#unfunded, 'The allowance paid what a credit had to.');
    books.spent += cost - drawn;
    books.held -= call.held;
    this.credit -= drawn;
    call.held = 0;
    if (books.held === 0 && books.highest < Infinity) books.highest = books.max;
    if (this.#sum(({ held }) => held) === 0) this.#unfunded = 0;
    call.cost += cost;
    call.drawn += drawn;
  }

  /** Takes from a call's cost, of which credits were seen to get `returned`. */
  refund(call: Call, amount: number, returned: number): void {
    assert(returned >= 0 && returned <= Math.min(amount, call.drawn), 'A credit got back more than it paid.');
    assert(amount - returned <= call.cost - call.drawn, 'A credit got back less than it paid.');
    this.#of(call.period).spent -= amount - returned;
    this.credit += returned;
    call.cost -= amount;
    call.drawn -= returned;
  }

  #surelyFree(): number {
    return Math.max(0, this.credit - this.#sum(({ held }) => held));
  }

  #of(period: number): Books {
    const books = this.#periods.get(period) ?? { ...UNKNOWN, spent: 0, held: 0 };
    this.#periods.set(period, books);
    return books;
  }

  #sum(measure: (books: Books) => number): number {
    return [...this.#periods.values()].reduce((sum, books) => sum + measure(books), 0);
  }
}

function heldBeyond({ spent, held }: Books, max: number): number {
  return Math.max(0, held - Math.max(0, max - spent));
}
