/*
 * The text that Pawl's stores keep for a page of the log: a JSON array with an item for each event. The events of one
 * commit are much alike, so an admission or a settlement says only how it differs from the last of its type:
 *
 * - An array has a bit for each column that differs, and the type in the lowest bit; then those columns' values,
 *   with null for none. Counters are compared as they would be for the event's own scope.
 * - A string has the id and the hash of the arguments, where only they differ from the row just before.
 * - An object is a whole event. That is any other type, and one whose fields are not the columns, in their order.
 */
import { isSame, keyFor } from './cells.ts';

type Fields = Readonly<Record<string, unknown>>;
type Row = unknown[];

const TYPES = ['allow', 'settle'];
/** Stored pages count on these places. A new column goes at the end. */
const COLUMNS = [
  'at',
  'id',
  'tool',
  'scope',
  'argsHash',
  'cost',
  'resource',
  'category',
  'recipients',
  'outcome',
  'basis',
  'startedAt',
  'counters',
  'previous',
  'overrun',
  'lookups',
  'draws',
  'leaseMs',
];
const [ID, HASH] = [COLUMNS.indexOf('id'), COLUMNS.indexOf('argsHash')];
const [SCOPE, COUNTERS] = [COLUMNS.indexOf('scope'), COLUMNS.indexOf('counters')];
const bitOf = (column: number): number => 2 << column;
const REPEAT = bitOf(ID) | bitOf(HASH);
const EMPTY: Row = COLUMNS.map(() => undefined);

/** What the first event of each type is compared with. */
const USUAL = [
  { type: 'allow' },
  { type: 'settle', outcome: 'done', basis: { source: 'declared', estimated: true } },
].map((event) => rowOf(event) as Row);

/** The stored text of a commit's events. */
export function pageText(events: readonly object[]): string {
  const latest = [...USUAL];
  let latestType = -1;
  const items = (events as Fields[]).map((event) => {
    const type = TYPES.indexOf(event.type as string);
    const row = type < 0 ? undefined : rowOf(event);
    if (row === undefined) return event;
    const before = latest[type] as Row;
    let bits = type;
    for (let column = 0; column < COLUMNS.length; column++)
      if (!isSame(row[column], expected(before, column, bits, row))) bits |= bitOf(column);
    const isRepeat = bits === (latestType | REPEAT) && hasNoSpace(row[ID]) && hasNoSpace(row[HASH]);
    latest[type] = row;
    latestType = type;
    if (isRepeat) return `${row[ID] as string} ${row[HASH] as string}`;
    return [bits, ...row.filter((_, column) => bits & bitOf(column))];
  });
  return JSON.stringify(items);
}

/** The events that `pageText` was given, with their fields in the same order. */
export function eventsInText(text: string): object[] {
  const latest = USUAL.map((row) => [...row]);
  let type = 0;
  return (JSON.parse(text) as (Fields | Row | string)[]).map((item) => {
    if (typeof item !== 'string' && !Array.isArray(item)) return item;
    const changes = typeof item === 'string' ? [type | REPEAT, ...item.split(' ')] : item;
    const bits = changes[0] as number;
    type = bits & 1;
    const row = latest[type] as Row;
    const event: Record<string, unknown> = { type: TYPES[type] };
    for (let column = 0, next = 1; column < COLUMNS.length; column++) {
      row[column] = bits & bitOf(column) ? (changes[next++] ?? undefined) : expected(row, column, bits, row);
      if (row[column] !== undefined) event[COLUMNS[column] as string] = copyOf(row[column]);
    }
    return event;
  });
}

/** What a column of `row` holds if it does not differ. `bits` has those before it that do. */
function expected(before: Row, column: number, bits: number, row: Row): unknown {
  const value = before[column];
  if (column !== COUNTERS || !(bits & bitOf(SCOPE)) || !Array.isArray(value)) return value;
  return value.map((key: unknown) => (typeof key === 'string' ? keyFor(key, row[SCOPE] as Fields) : key));
}

function rowOf(event: Fields): Row | undefined {
  let row: Row | undefined;
  let column = 0;
  for (const name in event) {
    const value = event[name];
    if (value === undefined) continue;
    if (row === undefined) {
      if (name !== 'type') return undefined;
      row = EMPTY.slice();
      continue;
    }
    while (column < COLUMNS.length && COLUMNS[column] !== name) column++;
    if (column === COLUMNS.length || value === null) return undefined;
    row[column] = value;
  }
  return row;
}

/** No two events share a part, since whoever reads them may change one. `structuredClone` is many times slower. */
function copyOf(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf);
  const copy: Record<string, unknown> = { ...value };
  for (const name in copy) copy[name] = copyOf(copy[name]);
  return copy;
}

function hasNoSpace(value: unknown): boolean {
  return typeof value === 'string' && !value.includes(' ');
}
