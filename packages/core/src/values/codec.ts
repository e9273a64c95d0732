import { Buffer } from 'node:buffer';
import { hidesState } from './hidden-state.ts';

/** How deeply arguments and results may nest. */
export const MAX_DEPTH = 64;

const MAX_DIGITS = 10_000;
const TOO_MANY_DIGITS = 10n ** BigInt(MAX_DIGITS);

/** Thrown for a value that has no faithful text form, or is past a limit. Its message holds none of the value. */
export class UnencodableError extends Error {}

interface Writer {
  readonly canonical: boolean;
  readonly maxBytes: number;
  readonly fields: string[] | undefined;
  length: number;
}

/** Text that `decode` turns back into the value. It is JSON, with tags for what JSON lacks. */
export function encode(value: unknown, maxBytes: number): string {
  return bounded(value, { canonical: false, maxBytes, fields: undefined, length: 0 });
}

/**
 * Like `encode`, but equal values give equal text, whatever the order of their keys, and no others do. If the value is
 * an object, `fields` is given the `"name":value` of each of its fields.
 */
export function encodeCanonical(value: unknown, maxBytes: number, fields?: string[]): string {
  return bounded(value, { canonical: true, maxBytes, fields, length: 0 });
}

/** The value that `encode` wrote. Class instances come back as plain objects. */
export function decode(text: string): unknown {
  return text.includes('{"$":') ? revive(JSON.parse(text)) : JSON.parse(text);
}

/** What stands for an object as data: its `toJSON()`, or itself. Throws if its content cannot be seen. */
export function dataOf(value: object): unknown {
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === null || Array.isArray(value)) return value;
  if (value instanceof Date || value instanceof Map || value instanceof Set || value instanceof Uint8Array)
    return value;
  if ('toJSON' in value && typeof value.toJSON === 'function') return value.toJSON();
  const isPlainInAnotherRealm = Object.getPrototypeOf(prototype) === null;
  const isRecord =
    Object.prototype.toString.call(value) === '[object Object]' && Object.keys(value).length > 0;
  if (isPlainInAnotherRealm || isRecord) return value;
  throw new UnencodableError('it holds an object that is not data');
}

/** A bigint's digits. Writing them takes more than linear time, so a huge one throws. */
export function digitsOf(value: bigint): string {
  if (value < TOO_MANY_DIGITS && value > -TOO_MANY_DIGITS) return String(value);
  throw new UnencodableError(`it holds a number of more than ${MAX_DIGITS} digits`);
}

function bounded(value: unknown, writer: Writer): string {
  const text = write(value, writer, 0);
  if (text.length * 3 > writer.maxBytes && Buffer.byteLength(text) > writer.maxBytes) throw tooLarge(writer);
  return text;
}

function tooLarge(writer: Writer): UnencodableError {
  return new UnencodableError(`it is larger than ${writer.maxBytes} bytes`);
}

function grow(writer: Writer, length: number): void {
  writer.length += length;
  if (writer.length > writer.maxBytes) throw tooLarge(writer);
}

function quote(text: string): string {
  return text.length < 64 && /^[\w .:@-]*$/.test(text) ? `"${text}"` : JSON.stringify(text);
}

function tagged(tag: string, json: string): string {
  return `{"$":"${tag}","v":${json}}`;
}

function write(value: unknown, writer: Writer, depth: number): string {
  const before = writer.length;
  // Text and bytes are measured before they are copied.
  if (typeof value === 'string' || value instanceof Uint8Array) grow(writer, value.length);
  const text = textOf(value, writer, depth);
  writer.length = before;
  grow(writer, text.length);
  return text;
}

function textOf(value: unknown, writer: Writer, depth: number): string {
  switch (typeof value) {
    case 'string':
      return quote(value);
    case 'number':
      return Number.isFinite(value) ? String(value) : tagged('Number', `"${value}"`);
    case 'boolean':
      return String(value);
    case 'bigint':
      return tagged('BigInt', `"${digitsOf(value)}"`);
    case 'undefined':
      return tagged('undefined', '0');
    case 'object': {
      if (value === null) return 'null';
      if (depth >= MAX_DEPTH)
        throw new UnencodableError(`it is cyclic or nested deeper than ${MAX_DEPTH} levels`);
      const data = dataOf(value);
      if (data !== value) return write(data, writer, depth + 1);
      const text = writeObject(value, writer, depth + 1);
      if (writer.canonical && hidesState(value))
        throw new UnencodableError(
          'it holds an object with private or hidden fields. Pass plain data, or give it toJSON',
        );
      return text;
    }
    default:
      throw new UnencodableError(`it holds a ${typeof value}`);
  }
}

function writeList(items: Iterable<unknown>, isUnordered: boolean, writer: Writer, depth: number): string {
  const parts: string[] = [];
  for (const item of items) {
    grow(writer, 1);
    parts.push(write(item, writer, depth));
  }
  return `[${(isUnordered && writer.canonical ? parts.sort() : parts).join(',')}]`;
}

function writeObject(value: object, writer: Writer, depth: number): string {
  if (Array.isArray(value)) return writeList(value, false, writer, depth);
  if (value instanceof Date) return tagged('Date', JSON.stringify(value));
  if (value instanceof Map) return tagged('Map', writeList(value, true, writer, depth));
  if (value instanceof Set) return tagged('Set', writeList(value, true, writer, depth));
  if (value instanceof Uint8Array) {
    const tag = Buffer.isBuffer(value) && !writer.canonical ? 'Buffer' : 'Bytes';
    return tagged(tag, `"${Buffer.from(value).toString('base64')}"`);
  }
  // A field named like the tag must not be mistaken for one.
  if (Object.hasOwn(value, '$'))
    return tagged('Object', writeList(Object.entries(value), true, writer, depth));

  const keys = Object.keys(value);
  let fields = '';
  for (const key of writer.canonical ? keys.sort() : keys) {
    const field = (value as Record<string, unknown>)[key];
    if (field === undefined) continue;
    grow(writer, key.length);
    const text = `${quote(key)}:${write(field, writer, depth)}`;
    if (depth === 1) writer.fields?.push(text);
    fields += fields === '' ? text : `,${text}`;
  }
  return `{${fields}}`;
}

const REVIVERS: Record<string, (content: never) => unknown> = {
  undefined: () => undefined,
  Number: (text: string) => Number(text),
  BigInt: (text: string) => BigInt(text),
  Date: (iso: string | null) => new Date(iso ?? Number.NaN),
  Map: (entries: [unknown, unknown][]) => new Map(entries),
  Set: (items: unknown[]) => new Set(items),
  Buffer: (base64: string) => Buffer.from(base64, 'base64'),
  Bytes: (base64: string) => new Uint8Array(Buffer.from(base64, 'base64')),
  Object: (entries: [string, unknown][]) => Object.fromEntries(entries),
};

function revive(json: unknown): unknown {
  if (typeof json !== 'object' || json === null) return json;
  if (Array.isArray(json)) return json.map(revive);
  if ('$' in json && 'v' in json) return REVIVERS[String(json.$)]?.(revive(json.v) as never);
  return Object.fromEntries(Object.entries(json).map(([key, field]) => [key, revive(field)]));
}
