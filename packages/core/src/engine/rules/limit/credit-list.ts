/*
 * Every commit on a counter reads and writes it, and a call draws on one or two credits. So a counter has only the
 * credits in use. Those that have ended and later ones are in its reserve, an entry that is read when they are needed.
 */
import type { Scope } from '../../events.ts';
import { DISORDER_MS } from '../../shared-state.ts';
import type { Txn } from '../../txn.ts';

/** A hold may reach this far into later credits again and again without their going back to the reserve. */
const MAX_IDLE = 8;

/** A top-up: an amount that is spent once, whatever the period. */
export interface StoredCredit {
  id: string;
  amount: string;
  /** What has not been spent, with what is held. */
  left: string;
  held: string;
  expiresAt?: number | undefined;
  revoked?: true | undefined;
}

/** What a counter has of its credits. */
export interface StoredList {
  /** The next to be spent, and all that calls hold, soonest expiry first. */
  inUse: readonly StoredCredit[];
  /** Whether the reserve has later credits, or only ones that have ended. */
  reserve?: 'later' | 'ended' | undefined;
}

/** A new list, as a step. A credit that stays in use keeps its figures, which other processes may have changed. */
export interface Arrangement extends Pick<StoredList, 'reserve'> {
  inUse: readonly (StoredCredit | Pick<StoredCredit, 'id' | 'revoked'>)[];
}

interface Reserve {
  scope: Scope;
  ended: readonly StoredCredit[];
  later: readonly StoredCredit[];
}

export function reserveKey(counter: string): string {
  return `reserve:${counter}`;
}

export function isLive({ revoked, expiresAt = Infinity }: StoredCredit, now: number): boolean {
  return !revoked && expiresAt > now;
}

function bySoonestExpiry(a: StoredCredit, b: StoredCredit): number {
  return (a.expiresAt ?? Number.MAX_SAFE_INTEGER) - (b.expiresAt ?? Number.MAX_SAFE_INTEGER);
}

/** A counter's credits, soonest expiry first, with the figures that they had before this commit. */
export class CreditList {
  /** Those in use, until the others are needed. */
  known: readonly StoredCredit[];
  /** Whether credits go back to the reserve, which takes their exact figures. */
  isTidied = false;
  readonly #txn: Txn;
  readonly #counter: string;
  readonly #stored: StoredList;
  #isWhole: boolean;
  #isEdited = false;

  constructor(txn: Txn, counter: string, stored: StoredList) {
    this.#txn = txn;
    this.#counter = counter;
    this.#stored = stored;
    this.known = stored.inUse;
    this.#isWhole = stored.reserve === undefined;
  }

  /** Whether a credit that is not known yet may still be spent. */
  get hasMore(): boolean {
    return !this.#isWhole && this.#stored.reserve === 'later';
  }

  all(): readonly StoredCredit[] {
    if (this.#isWhole) return this.known;
    const { ended = [], later = [] } = this.#reserve() ?? {};
    this.#isWhole = true;
    return (this.known = [...ended, ...this.known, ...later].sort(bySoonestExpiry));
  }

  find(id: string): StoredCredit | undefined {
    for (const credit of this.known) if (credit.id === id) return credit;
    return this.all().find((credit) => credit.id === id);
  }

  add(credit: StoredCredit): void {
    this.#edit([...this.all(), credit].sort(bySoonestExpiry));
  }

  revoke(id: string): void {
    this.#edit(this.all().map((credit) => (credit.id === id ? { ...credit, revoked: true } : credit)));
  }

  drop(ids: readonly string[]): void {
    this.#edit(this.all().filter(({ id }) => !ids.includes(id)));
  }

  /** Puts away the credits in use that have ended, and idle ones if there are many. */
  tidy(): void {
    const { inUse } = this.#stored;
    const idle = inUse.length - 1 - inUse.findLastIndex(({ held }) => held !== '0');
    if (this.isTidied || (idle < MAX_IDLE && inUse.every((credit) => this.#isUsable(credit)))) return;
    this.#edit(this.all());
    this.isTidied = true;
  }

  /** Writes the reserve if the list has changed, or if a credit that was not in use is among the `moved`. */
  arrange(scope: Scope, moved: readonly string[]): Arrangement | undefined {
    const { inUse: before } = this.#stored;
    if (this.known === before && !this.#isEdited) return undefined;
    const wasInUse = new Set(before.map(({ id }) => id));
    if (!this.#isEdited && moved.every((id) => wasInUse.has(id))) return undefined;

    const all = this.all();
    const stays = ({ id, held }: StoredCredit): boolean =>
      moved.includes(id) || (this.isTidied ? held !== '0' : wasInUse.has(id));
    const hasEnded = (credit: StoredCredit): boolean => !stays(credit) && !this.#isUsable(credit);
    const open = all.filter((credit) => !hasEnded(credit));
    const end = Math.max(1, open.findLastIndex(stays) + 1);
    const [ended, later] = [all.filter(hasEnded), open.slice(end)];
    const reserve = later.length > 0 ? 'later' : ended.length > 0 ? 'ended' : undefined;
    if (reserve) this.#txn.put(reserveKey(this.#counter), { scope, ended, later } satisfies Reserve);
    else this.#txn.delete(reserveKey(this.#counter));
    const inUse = open
      .slice(0, end)
      .map((one) => (wasInUse.has(one.id) ? { id: one.id, revoked: one.revoked } : one));
    return { inUse, reserve };
  }

  #edit(list: readonly StoredCredit[]): void {
    // It is written at the end of the commit, when it is too late to ask for it.
    this.#reserve();
    this.known = list;
    this.#isEdited = true;
  }

  #reserve(): Reserve | undefined {
    return this.#txn.getLate(reserveKey(this.#counter));
  }

  /** Whether a call holds some of a credit, or one whose commit is still on its way can. */
  #isUsable(credit: StoredCredit): boolean {
    return credit.held !== '0' || (credit.left !== '0' && isLive(credit, this.#txn.now - DISORDER_MS));
  }
}
