import type { Amounts, AuditEvent } from './events.ts';
import type { Header } from './header.ts';

export const LOSSES_LIST = 'losses';

/** A mark this close to its expiry proves nothing by being absent. */
const EXPIRY_MARGIN_MS = 60_000;

/** What one process knows that the store has lost. The audit has a `lost` event for each call and change. */
export interface Loss {
  id: string;
  /** When it was noticed, in epoch milliseconds. */
  at: number;
  /** `behind` after a failover or a restore; `replaced` after a wipe, or when the address leads elsewhere. */
  kind: 'behind' | 'replaced';
  /** `pending` while it stops all calls. */
  status: 'pending' | 'accepted';
  /** How many admitted calls the process knows to be forgotten. Other processes may have had more. */
  calls: number;
  /** What those calls held. */
  cost: Amounts;
  /** The same for other changes, such as pauses and rejections. */
  changes: number;
  message: string;
}

/** A loss as it is stored. It is pending for as long as a header's stop names it. */
export type StoredLoss = Omit<Loss, 'status'>;

/** A number that a commit left under a key that only its own process writes, and only with higher numbers. */
export interface Mark {
  key: string;
  count: number;
  expiresAt: number;
}

/** How far a process knows that the store had got. */
export interface Reached {
  /** The header at the process's last commit, and the time of that. */
  header: Header;
  at: number;
  /** A store that has these marks has all that the process has committed or seen. */
  marks: readonly Mark[];
}

/** An event that a process committed, with the mark of its commit. */
export interface Marked {
  event: AuditEvent;
  mark: Mark;
}

/** What a commit finds in the store. */
export interface Found {
  header: Header;
  now: number;
  valueOf: (key: string) => unknown;
}

export function isMissing({ key, count, expiresAt }: Mark, { now, valueOf }: Found): boolean {
  return ((valueOf(key) as number | undefined) ?? 0) < count && now < expiresAt - EXPIRY_MARGIN_MS;
}

/** How the store falls short of what a process knows, if it does. */
export function shortfall(reached: Reached, found: Found): Loss['kind'] | undefined {
  if (found.header.id !== reached.header.id) return 'replaced';
  return reached.marks.some((mark) => isMissing(mark, found)) ? 'behind' : undefined;
}

export function lossKey(id: string): string {
  return `loss:${id}`;
}
