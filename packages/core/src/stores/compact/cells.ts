/** Short spellings for the cells of a call's record. Each gives back exactly what it was given. */
import { DAY_MS } from '../../values/duration.ts';

const WORD = /^[\w.:@/~+-]+$/;

/** Whether a value is text that can stand between any of the separators as it is. */
export function isWord(value: unknown): value is string {
  return typeof value === 'string' && WORD.test(value);
}

/** The calls of a commit share their time, and spelling one is slow. */
let latestTime = { ms: 0, cell: '0' };

export function timeCell(ms: number): string {
  if (ms !== latestTime.ms) latestTime = { ms, cell: ms.toString(36) };
  return latestTime.cell;
}

export function timeIn(cell: string = ''): number {
  return Number.parseInt(cell, 36);
}

/** Milliseconds, in days or seconds if they are whole, or nothing if they are the `usual`. */
export function spanCell(ms: number | undefined, usual?: number): string {
  if (ms === undefined || ms === usual) return '';
  if (ms !== 0 && Number.isInteger(ms / DAY_MS)) return `${ms / DAY_MS}d`;
  return Number.isInteger(ms / 1000) ? `${ms / 1000}s` : String(ms);
}

export function spanIn(cell: string = '', usual: number = Number.NaN): number {
  if (cell === '') return usual;
  return Number.parseFloat(cell) * (cell.endsWith('d') ? DAY_MS : cell.endsWith('s') ? 1000 : 1);
}

/** A scope or a cost, as `name=value` with spaces between, or as JSON if it has more than words. */
export function pairsCell(pairs: Readonly<Record<string, unknown>>): string {
  let cell = '';
  for (const name of Object.keys(pairs)) {
    const value = pairs[name];
    if (!isWord(name) || !isWord(value)) return JSON.stringify(pairs);
    cell += cell === '' ? `${name}=${value}` : ` ${name}=${value}`;
  }
  return cell;
}

export function pairsIn(cell: string = ''): Record<string, unknown> {
  if (cell.startsWith('{')) return JSON.parse(cell);
  return cell === '' ? {} : Object.fromEntries(cell.split(' ').map((pair) => pair.split('=')));
}

/** A counter's key up to its values: the rule, the meter, and the names that it is counted per. */
const COUNTER = /^limit:[^:]*:[^:]*:([^:]*)/;

/** The key that the same rule would have for a scope. If the scope alone cannot tell, it is the key itself. */
export function keyFor(key: string, scope: Readonly<Record<string, unknown>> | undefined): string {
  const [head, names = ''] = COUNTER.exec(key) ?? [];
  let values = '';
  for (const name of names.includes('.') ? names.split('.') : [names]) {
    const value = scope?.[name];
    if (typeof value !== 'string') return key;
    values += `:${value}`;
  }
  return head === undefined ? key : head + values;
}

/** A counter's key without `limit:`, and with `=` for its values if they are the scope's. */
export function keyCell(key: string, scope: Readonly<Record<string, unknown>>): string {
  const head = COUNTER.exec(key)?.[0] ?? key;
  return (head !== key && keyFor(head, scope) === key ? `${head}=` : key).slice('limit:'.length);
}

export function keyIn(cell: string, scope: Readonly<Record<string, unknown>>): string {
  return cell.endsWith('=') ? keyFor(`limit:${cell.slice(0, -1)}`, scope) : `limit:${cell}`;
}

/** The fields of an object that have no cell of their own, if it has any. */
export function othersOf(
  object: Readonly<Record<string, unknown>>,
  celled: ReadonlySet<string>,
): Record<string, unknown> | undefined {
  let others: Record<string, unknown> | undefined;
  for (const name in object)
    if (object[name] !== undefined && !celled.has(name)) (others ??= {})[name] = object[name];
  return others;
}

/** Whether two values have the same JSON. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Array.isArray(a)) {
    if (!Array.isArray(b) || a.length !== b.length) return false;
    for (let at = 0; at < a.length; at++) if (!isSame(a[at], b[at])) return false;
    return true;
  }
  const names = Object.keys(b);
  let count = 0;
  for (const name in a) {
    // Reading `b` by the loop's own name can make V8 compile this function and discard the code, without end.
    const other = names[count++];
    if (
      other !== name ||
      !isSame((a as Record<string, unknown>)[name], (b as Record<string, unknown>)[other])
    )
      return false;
  }
  return count === names.length && !Array.isArray(b);
}
