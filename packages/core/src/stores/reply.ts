import { TooMuchToRead } from './store.ts';
import { parseStored, type Versioned } from './versioned.ts';

/** A server's answer to a proposal. */
export interface Reply {
  committed: boolean;
  now: number;
  /** See `Remembered`. */
  life: string;
  /** What the keys now hold, where they were not as the proposal expected. */
  fresh: [key: string, current: Versioned | undefined][];
}

/**
 * Reads the list that a server answers with: `committed`, `stale` or `large`, the time, its life, and each key that was
 * not as expected with what it holds. `large` has only the sizes, and is thrown. The server's keys may have a prefix.
 */
export function replyIn(answer: readonly string[], prefixLength: number = 0): Reply {
  const pairs = pairsIn(answer.slice(3));
  if (answer[0] === 'large')
    throw new TooMuchToRead(pairs.map(([key, bytes]) => [key.slice(prefixLength), Number(bytes)]));
  return {
    committed: answer[0] === 'committed',
    now: Number(answer[1]),
    life: answer[2] as string,
    fresh: pairs.map(([key, stored]) => [key.slice(prefixLength), parseStored(stored)]),
  };
}

/** The items of a list, two by two. */
export function pairsIn(list: readonly string[]): [string, string][] {
  const pairs: [string, string][] = [];
  for (let at = 0; at < list.length; at += 2) pairs.push([list[at] as string, list[at + 1] as string]);
  return pairs;
}
