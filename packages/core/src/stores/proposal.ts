import { randomId } from '../values/random-id.ts';
import { pageText } from './compact/page.ts';
import { valueText } from './compact/value.ts';
import type { Change, Commit } from './store.ts';
import { ceilingOf, runAfter, runOf, type Versioned, versionOf } from './versioned.ts';

/** A decision made on remembered state. The server commits it only if that state and time still hold. */
export interface Proposal {
  id: string;
  now: number;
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
 * appends `steps` in place of the write, adds `weight`, and keeps the later of the two expiries.
 */
export interface Merge {
  run: string;
  ceiling: number;
  /** How many of the run's changes the process has seen. */
  seen: number;
  /** Infinite to begin a new run. */
  weight: number;
  /** A JSON array, or empty for a read or a deletion. */
  steps: string;
  /** The JSON of the value with all the seen changes in it, which may replace them. Empty if there were none to fold. */
  folded: string;
}

/** What a decision was made on. */
export interface View {
  keys: readonly string[];
  entries: readonly (Versioned | undefined)[];
  now: number;
  /** Whether the server has given or confirmed these entries during this `withLock`. */
  isCurrent: boolean;
}

export function proposalOf(view: View, { writes, changes, events }: Commit<unknown>): Proposal {
  const id = randomId();
  const items = view.keys.map((key, index): Item => {
    const item: Item = {
      key,
      expected: view.entries[index],
      action: writes.has(key) ? 'delete' : 'read',
      written: undefined,
      text: '',
      merge: undefined,
    };
    const entry = writes.get(key);
    if (entry !== undefined) {
      item.action = 'write';
      item.text = valueText(key, entry.value);
      item.written = { version: id, entry, bytes: item.text.length, run: undefined };
    }
    const change = changes?.get(key);
    if (change !== undefined) addChange(item, change, id, view.isCurrent);
    return item;
  });
  return { id, now: view.now, items, log: events.length > 0 ? pageText(events) : '' };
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
  item.merge = {
    run: run.id,
    ceiling: ceilingOf(run, tolerance),
    seen: run.count,
    weight,
    steps: written ? JSON.stringify(change.steps) : '',
    folded: written && expected.entry.steps ? JSON.stringify(change.before) : '',
  };
}

/** Whether a proposal only has its reads checked. */
export function isRead({ items, log }: Proposal): boolean {
  return log === '' && items.every(({ action }) => action === 'read');
}
