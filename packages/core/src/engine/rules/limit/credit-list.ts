/*
 * Every commit on a counter reads and writes its credits, and a call draws on the first one or two. So only those
 * are stored as objects. The ones before and after them are text, which is passed on unread.
 */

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

/** A counter's credits, soonest expiry first. */
export interface CreditList {
  /** The next to be spent, and all that calls hold. */
  inUse: readonly StoredCredit[];
  packed?: readonly [ended: string, later: string] | undefined;
}

export function isLive({ revoked, expiresAt = Infinity }: StoredCredit, now: number): boolean {
  return !revoked && expiresAt > now;
}

/** Whether a call holds some of a credit, or still can. */
export function isUsable(credit: StoredCredit, now: number): boolean {
  return credit.held !== '0' || (credit.left !== '0' && isLive(credit, now));
}

export function unpack({ inUse, packed }: CreditList): readonly StoredCredit[] {
  return packed ? [...creditsIn(packed[0]), ...inUse, ...creditsIn(packed[1])] : inUse;
}

export function pack(all: readonly StoredCredit[], now: number): CreditList {
  const first = all.findIndex((credit) => isUsable(credit, now));
  const start = first < 0 ? all.length : first;
  const end =
    Math.max(
      start,
      all.findLastIndex(({ held }) => held !== '0'),
    ) + 1;
  const packed = [textOf(all.slice(0, start)), textOf(all.slice(end))] as const;
  return { inUse: all.slice(start, end), packed: packed[0] || packed[1] ? packed : undefined };
}

/** A row for each credit. Its id, amount and expiry each begin with how much they share with the row above. */
function textOf(credits: readonly StoredCredit[]): string {
  let above: string[] = [];
  const rows = credits.map(({ id, amount, left, expiresAt, revoked }) => {
    const cells = [id.replaceAll(/[%, ]/g, encodeURIComponent), amount, expiresAt?.toString(36) ?? ''];
    const short = cells.map((cell, column) => shortened(cell, above[column]));
    above = cells;
    return [...short, left === amount ? '' : left, revoked].join(' ').trimEnd();
  });
  return rows.join(',');
}

function creditsIn(text: string): StoredCredit[] {
  let [name, amount, expiry] = ['', '', ''];
  return (text === '' ? [] : text.split(',')).map((row) => {
    const cells = row.split(' ');
    [name, amount, expiry] = [whole(cells[0], name), whole(cells[1], amount), whole(cells[2], expiry)];
    return {
      id: name.includes('%') ? decodeURIComponent(name) : name,
      amount,
      left: cells[3] || amount,
      held: '0',
      expiresAt: expiry ? Number.parseInt(expiry, 36) : undefined,
      revoked: cells[4] ? true : undefined,
    };
  });
}

function shortened(cell: string, above: string = ''): string {
  let shared = 0;
  while (shared < Math.min(cell.length, 35) && cell[shared] === above[shared]) shared++;
  return shared.toString(36) + cell.slice(shared);
}

function whole(short: string = '', above: string): string {
  return above.slice(0, Number.parseInt(short.charAt(0), 36)) + short.slice(1);
}
