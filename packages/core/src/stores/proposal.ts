import { randomId } from '../values/random-id.ts';
import { pageText } from './compact/page.ts';
import { valueText } from './compact/value.ts';
import type { Change, Commit } from './store.ts';
import { ceilingOf, runAfter, runOf, type Versioned, versionOf } from './versioned.ts';

/** A key that others keep changing has this many changes appended to it before a process sends their sum. */
const FOLD_AFTER = 16;
/** No key has this version. */
const NO_VERSION = '!';

/** A decision made on remembered state. The server commits it only if that state and time still hold. */
export interface Proposal {
  id: string;
  now: number;
  life: string;
  items: Item[];
  /** The text of its page of the log, or empty. */
  log: string;
}

/** One key of a proposal. */
export interface Item {
  key: string;
  /** What the decision assumed the key holds. */
  expected: Versioned | undefined;
  action: 'read' | 'write' | 'delete';
  /** For a write: the new entry, and its value's text. */
  written: Versioned | undefined;
  text: string;
  /** What the server may do if the key is not as expected. Without it, the proposal is then stale. */
  merge: Merge | undefined;
}

/**
 * The proposal stands if the key is still in this run, which weighs no more than `ceiling`. The server then
 * appends `steps` in place of the write, adds `weight`, and keeps the later of the two expiries. If it still has each
 * change that the process has not seen, it answers with those and the new one, and no value.
 */
export interface Merge {
  run: string;
  ceiling: number;
  /** The version that the process has seen. A count would not do: after a loss of data, other changes have the same places. */
  seen: string;
  /** Infinite to begin a new run. */
  weight: number;
  /** A JSON array, or empty for a read or a deletion. */
  steps: string;
  /** The value with all the seen changes in it. */
  before: unknown;
  /** Its JSON, which may replace those changes, or empty. */
  folded: string;
  /** Others keep changing the key, so the write is not even sent. */
  always: boolean;
}

/** What a decision was made on. */
export interface View {
  keys: readonly string[];
  entries: readonly (Versioned | undefined)[];
  now: number;
  /** The life of the server that told of them. In any other, nothing is merged. */
  life: string;
  /** Whether the server has given or confirmed these entries during this `withLock`. */
  isCurrent: boolean;
}

export function proposalOf(view: View, { writes, changes, events }: Commit<unknown>): Proposal {
  const id = randomId();
  const items = view.keys.map((key, index): Item => {
    const [expected, entry] = [view.entries[index], writes.get(key)];
    const item: Item = {
      key,
      expected,
      action: entry ? 'write' : writes.has(key) ? 'delete' : 'read',
      written: entry && { version: id, entry, bytes: 0, run: undefined },
      text: '',
      merge: undefined,
    };
    const change = changes?.get(key);
    if (change !== undefined) addChange(item, change, id, view.isCurrent);
    if (item.written && !item.merge?.always) {
      item.text = valueText(key, item.written.entry.value);
      item.written.bytes = item.text.length;
    }
    return item;
  });
  return { id, now: view.now, life: view.life, items, log: events.length > 0 ? pageText(events) : '' };
}

function addChange(item: Item, change: Change, commit: string, isCurrent: boolean): void {
  const { expected, written } = item;
  if (expected === undefined) return;
  const run = expected.run ?? runOf(expected.version);
  // A server keeps a listing by what the process saw, so a run never moves from one to another.
  const weight = written && written.entry.list !== expected.entry.list ? Infinity : change.weight;
  if (written) written.version = versionOf((written.run = runAfter(run, weight, commit)), commit);

  const tolerance = isCurrent ? change.tolerance : Math.min(change.tolerance, change.toleranceFromMemory);
  if (tolerance === -Infinity) return;
  const { unfolded = 0 } = expected;
  // With no tolerance at all, only the very version that it expects can take the write.
  const always = written !== undefined && unfolded > 0 && tolerance >= 0;
  const folds = written && (always ? unfolded >= FOLD_AFTER : expected.entry.steps);
  item.merge = {
    run: run.id,
    ceiling: ceilingOf(run, tolerance),
    seen: expected.version,
    weight,
    steps: written ? JSON.stringify(change.steps) : '',
    before: change.before,
    folded: folds ? JSON.stringify(change.before) : '',
    always,
  };
}

/** A merge as the servers read it, a line for each part. */
export function mergeText({ run, ceiling, seen, weight, steps, folded }: Merge): string {
  return `${run}\n${ceiling}\n${seen}\n${weight}\n${steps}\n${folded}\n`;
}

/** The version that lets an item stand as it is, or undefined if its key must be absent. */
export function versionWanted({ expected, merge }: Item): string | undefined {
  return merge?.always ? NO_VERSION : expected?.version;
}

/** What a key holds after a commit, from a reply that may have only the changes which the process had not seen. */
export function completed(current: Versioned | undefined, { expected, merge }: Item): Versioned | undefined {
  if (!current || current.entry.value !== undefined || !expected || !merge) return current;
  const { expiresAt, list, steps } = current.entry;
  const run = runOf(current.version);
  const added = run.count - (expected.run ?? runOf(expected.version)).count;
  const unfolded = added === 1 ? 0 : added + (merge.folded === '' ? (expected.unfolded ?? 0) : 0);
  const entry = { value: merge.before, expiresAt, list, steps };
  return { version: current.version, entry, bytes: expected.bytes, run, unfolded };
}

/** Whether a proposal only has its reads checked. */
export function isRead({ items, log }: Proposal): boolean {
  return log === '' && items.every(({ action }) => action === 'read');
}
