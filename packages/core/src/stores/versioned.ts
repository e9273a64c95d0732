/*
 * How Postgres and Redis keep an entry. Its version is the id of the commit that wrote it. A change continues a
 * run: the version becomes `RUN/COUNT/WEIGHT/COMMIT`, which says who began the run, how many changes it has had and
 * what they weigh. Its text is the value's, and then a line for each change that has not been folded into it:
 * the version that it was made on, and its steps.
 */
import { spanIn } from './compact/cells.ts';
import { type Entry, toEntry } from './store.ts';

/** An entry with its version. Versions never repeat, so a key that comes back is never mistaken. */
export interface Versioned {
  version: string;
  entry: Entry;
  bytes: number;
  /** What `runOf` gives for the version, if that is at hand. */
  run?: Run | undefined;
  /** While others keep changing the key: how many changes it has had since this process folded them. */
  unfolded?: number | undefined;
}

/** The changes that a key has had since it was last written in a way that no one can tolerate. */
export interface Run {
  id: string;
  count: number;
  weight: number;
}

export function runOf(version: string): Run {
  const [id = '', count = 0, weight = 0] = version.split('/');
  return { id, count: Number(count), weight: Number(weight) };
}

/** The run after one more change. An infinite weight begins a new one. The servers do the same sum. */
export function runAfter({ id, count, weight }: Run, added: number, commit: string): Run {
  if (added === Infinity) return { id: commit, count: count + 1, weight: 0 };
  return { id, count: count + 1, weight: sumUp(weight, added) };
}

export function versionOf({ id, count, weight }: Run, commit: string): string {
  return `${id}/${count}/${weight}/${commit}`;
}

/** The most that a run may weigh once it has grown by no more than `tolerance`. It is finite, for the servers' sake. */
export function ceilingOf(run: Run, tolerance: number): number {
  return Math.min(-sumUp(-run.weight, -tolerance), Number.MAX_VALUE);
}

/** A sum that is exact or a little too high, so that a large total cannot swallow a small weight. */
function sumUp(a: number, b: number): number {
  const sum = a + b;
  return sum - a < b || sum - b < a ? sum + Math.abs(sum) * Number.EPSILON : sum;
}

/** An entry from its version, expiry, listing and text, with spaces between. Any other text says that there is none. */
export function parseStored(stored: string): Versioned | undefined {
  const [head, version = '', expiry, list] = /^(\S+) (\S*) (\S*) /.exec(stored) ?? [];
  return head === undefined
    ? undefined
    : {
        version,
        entry: parseEntry(stored.slice(head.length), spanIn(expiry, 0), list),
        bytes: stored.length,
      };
}

/** An entry from the text and the columns that a server keeps it in. A reply may leave the value out. */
export function parseEntry(text: string, expiresAt: unknown, list: string | null | undefined): Entry {
  const end = text.indexOf('\n');
  if (end < 0) return toEntry(text, expiresAt, list);
  const withCommas = text.slice(end).replaceAll(/\n[^[]*/g, ',');
  const changes = JSON.parse(`[${withCommas.slice(1)}]`) as unknown[][];
  const entry = toEntry(text.slice(0, end) || 'null', expiresAt, list);
  return {
    value: end === 0 ? undefined : entry.value,
    expiresAt: entry.expiresAt,
    list: entry.list,
    steps: changes.flat(),
  };
}
