/* A call's record keeps two characters for each field of its arguments: enough to tell which one a later call changed. */
import { crc32 } from 'node:zlib';
import { decode, encodeCanonical } from '../values/codec.ts';

const MAX_FIELDS = 32;
const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyz';

/** The marks of the fields that `encodeCanonical` gave. */
export function marksOf(fields: readonly string[]): string | undefined {
  let marks = '';
  for (const field of fields.slice(0, MAX_FIELDS)) marks += markOf(field);
  return marks || undefined;
}

/** The names of the fields that the marks do not cover, as JSON has them, and whether there are fewer fields than marks. */
export function compareFields(argsText: string, marks: string): { changed: string[]; hasFewer: boolean } {
  const [known, fields] = [marks.match(/../g) ?? ([] as string[]), [] as string[]];
  // The canonical text is read, since the tool may have changed the arguments themselves.
  encodeCanonical(decode(argsText), Infinity, fields);
  const changed = fields.slice(0, MAX_FIELDS).filter((field) => !known.includes(markOf(field)));
  return {
    changed: changed.map((field) => field.slice(1, field.indexOf('":'))),
    hasFewer: fields.length < known.length,
  };
}

function markOf(field: string): string {
  const sum = crc32(field);
  return DIGITS.charAt(sum % DIGITS.length) + DIGITS.charAt((sum >>> 16) % DIGITS.length);
}
