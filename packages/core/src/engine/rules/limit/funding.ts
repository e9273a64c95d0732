/*
 * Which part of a call the allowance pays, and which part credits do. A hold takes free allowance, then credits.
 * Spend takes any allowance that is unspent, even if others hold it: most holds are far above their cost, and no
 * credit may be spent while the allowance lasts. The holds that this displaces get credit in its place, a cover.
 */
import { atLeastZero, formatAmount, least, units } from '../../../values/amount.ts';
import { cellsAt, maxAt, type Place, type Stretch, stretchOf, timeInForce } from './allowance.ts';
import type { Counter } from './counter.ts';
import { type Credits, type Draw, sumOf } from './credits.ts';
import type { Cells } from './history.ts';
import type { Cover } from './stored-credits.ts';

/** Among a call's draws, what the allowance paid after a credit had. */
export const ALLOWANCE = '';

/** Where an allowance stands in one stretch of time. */
export interface Standing {
  spent: bigint;
  /** With what is covered. */
  held: bigint;
  covered: bigint;
}

export function standingIn(counter: Counter, stretch: Stretch, now: number): Standing {
  const { from, until = Infinity } = stretch;
  const standing = { spent: counter.spent(from), held: counter.held(from), covered: 0n };
  for (const cover of counter.credits?.covers ?? [])
    if (isIn(stretch, cover)) standing.covered += units(cover[1]);
  if (until >= timeInForce(counter.extras?.allowance, now)) return standing;
  standing.spent -= counter.spent(until + 1);
  standing.held -= counter.held(until + 1);
  return standing;
}

/** What can still be held on an allowance. It is negative once that is overspent. */
export function roomIn({ spent, held, covered }: Standing, max: bigint): bigint {
  return max - spent - atLeastZero(held - covered);
}

/** Holds an amount at `time`, and gives the part that is on credits. What nothing has room for is on the allowance. */
export function hold(counter: Counter, place: Place, time: number, amount: bigint, now: number): Draw[] {
  // Its period may begin a little ahead of the store's clock.
  const funds = fundsOf(counter, place, Math.max(Math.min(time, now), place.from ?? 0), now);
  let draws: Draw[] = [];
  if (funds) {
    const free = atLeastZero(roomIn(funds.standing, funds.max));
    if (free > 0n) counter.tolerate(atLeastZero(free - amount), funds.stretch.from);
    draws = funds.credits.hold(amount - free);
  }
  counter.hold(time, amount - sumOf(draws));
  return draws;
}

/** What a call holds: on the allowance at some time, and on credits. */
export interface Holding {
  time: number;
  own: bigint;
  draws: readonly Draw[];
}

/** Ends a hold, spends `cost` at `time`, and gives the part that credits paid. With no cost it spends nothing. */
export function pay(
  counter: Counter,
  place: Place,
  held: Holding | undefined,
  { time, cost }: { time: number; cost: bigint | undefined },
  now: number,
): Draw[] {
  const cells = cellsAt(counter.extras?.allowance, place, time);
  const funds = fundsOf(counter, place, time, now);
  if (held) counter.hold(held.time, -held.own);
  for (const draw of held?.draws ?? []) counter.credits?.release(draw);
  const draws = funds ? payFrom(counter, funds, cells, held?.own ?? 0n, time, cost ?? 0n) : [];
  if (funds && funds.credits.covers.length > 0) freeEarlierCovers(counter, funds, now);
  counter.credits?.endSettlement();
  let own = cost ?? 0n;
  for (const [id, amount] of draws) if (id !== ALLOWANCE) own -= amount;
  if (cost !== undefined && (own > 0n || draws.length === 0)) counter.spend(time, own, cells);
  return draws;
}

/** Takes from credits what a maximum that they used to raise has let through. */
export function payOwed(counter: Counter, cells: Cells, now: number): void {
  const funds = fundsOf(counter, cells, now, now);
  if (counter.credits) counter.credits.isOwed = false;
  counter.decideAlone();
  if (funds === undefined) return;
  const { credits, standing, max, stretch } = funds;
  counter.unspend(stretch.from, sumOf(credits.spend(now, standing.spent - max, cells)));
  addCover(credits, standing.held - atLeastZero(max - standing.spent), now);
}

interface Funds {
  credits: Credits;
  /** Infinite allowances are given a maximum that nothing reaches, since they may still have covers to free. */
  max: bigint;
  stretch: Stretch;
  standing: Standing;
}

const NO_MAXIMUM = 10n ** 100n;

function fundsOf(counter: Counter, place: Place, time: number, now: number): Funds | undefined {
  const { credits, extras } = counter;
  if (credits === undefined || extras?.allowance === undefined) return undefined;
  const stretch = stretchOf(extras.allowance, place, time);
  const max = counter.readMax(maxAt(extras, place, time, now)) ?? NO_MAXIMUM;
  return { credits, max, stretch, standing: standingIn(counter, stretch, now) };
}

function payFrom(
  counter: Counter,
  funds: Funds,
  cells: Cells,
  own: bigint,
  time: number,
  cost: bigint,
): Draw[] {
  const { credits, max, stretch, standing } = funds;
  const { spent, held, covered } = standing;
  const isUsedUp = spent >= max && own === 0n && covered === 0n;
  if (isUsedUp) return withOverrun(counter, credits.spend(time, cost, cells), cost);
  const free = atLeastZero(roomIn(standing, max));
  // A maximum that was lowered since takes nothing from a call that was admitted under the old one.
  const paid = least(
    cost,
    max - spent > own - covered ? atLeastZero(max - spent) : atLeastZero(own - covered),
  );
  const toCover = least(atLeastZero(covered + paid - own - free), atLeastZero(held - own));
  if (paid > own) counter.tolerate(atLeastZero(free + own - paid), stretch.from);
  if (toCover !== covered) counter.decideAlone();
  // Others may have turned holds into spend, which weighs nothing, and left this call the one that is covered.
  else if (covered > 0n) counter.requireExact();

  if (toCover < covered) removeCover(credits, stretch, covered - toCover);
  const draws = credits.spend(time, cost - paid, cells);
  if (toCover > covered) addCover(credits, toCover - covered, time);
  return withOverrun(counter, draws, cost - paid);
}

function withOverrun(counter: Counter, draws: Draw[], due: bigint): Draw[] {
  const overrun = due - sumOf(draws);
  // Credit that others held may have come free.
  if (overrun > 0n && counter.credits?.held()) counter.requireCurrent();
  return overrun > 0n && draws.length > 0 ? [...draws, [ALLOWANCE, overrun]] : draws;
}

/** A period that begins early takes over the holds of running calls, and leaves their covers with nothing to cover. */
function freeEarlierCovers(counter: Counter, { credits, stretch }: Funds, now: number): void {
  if (stretch.until === undefined || stretch.from > now) return;
  const earlier = { from: 0, until: stretch.from - 1 };
  const { covered, held } = standingIn(counter, earlier, now);
  if (covered <= held) return;
  counter.decideAlone();
  removeCover(credits, earlier, covered - held);
}

function addCover(credits: Credits, amount: bigint, time: number): void {
  for (const [id, part] of credits.hold(amount))
    credits.covers = [...credits.covers, [id, formatAmount(part), time]];
}

/** The latest go first. */
function removeCover(credits: Credits, stretch: Stretch, amount: bigint): void {
  let wanted = amount;
  const kept: Cover[] = [];
  for (const cover of credits.covers.toReversed()) {
    const [id, covered, at] = cover;
    const part = isIn(stretch, cover) ? least(wanted, units(covered)) : 0n;
    credits.release([id, part]);
    wanted -= part;
    if (part < units(covered)) kept.unshift([id, formatAmount(units(covered) - part), at]);
  }
  credits.covers = kept;
}

/** A window that has no end has one set of covers, however old. */
function isIn({ from, until }: Stretch, [, , at]: Cover): boolean {
  return until === undefined || (at >= from && at <= until);
}
