import { isUtf8 } from 'node:buffer';
import { type Fields, fieldsOf, isFields, parseJson, readJson, writeJson } from '@pawl/kit';

/** A request's JSON object. */
export interface Body {
  fields: Fields;
  text: string;
  bytes: Buffer;
}

/** Undefined for anything but one JSON object in UTF-8. */
export function readJsonObject(bytes: Buffer): Body | undefined {
  if (!isUtf8(bytes)) return undefined;
  const text = bytes.toString();
  const fields = parseJson(text);
  return isFields(fields) ? { fields, text, bytes } : undefined;
}

/**
 * What is sent for a body that has a field, with some more set. The provider has to read just what was held, and parsers disagree
 * about a name that is given twice, so the client's own bytes go on only if there is none.
 */
export function withFields({ fields, text, bytes }: Body, added: Fields): Uint8Array | string {
  const names = Object.keys(added);
  const isReplaced = names.some((name) => name in fields);
  if (!text.startsWith('{') || isReplaced || namesWritten(text) !== namesIn(fields))
    return writeJson({ ...fieldsOf(readJson(text.trimStart())?.spelled), ...added });
  if (names.length === 0) return bytes;
  return Buffer.concat([
    bytes.subarray(0, bytes.lastIndexOf('}')),
    Buffer.from(`,${writeJson(added).slice(1)}`),
  ]);
}

/** Counts the colons outside of strings. Valid JSON has one for each name. */
function namesWritten(json: string): number {
  let count = 0;
  for (let at = 0; at < json.length; at++) {
    if (json[at] === ':') count++;
    else if (json[at] === '"') {
      do at = json.indexOf('"', at + 1);
      while (isEscaped(json, at));
    }
  }
  return count;
}

function isEscaped(json: string, at: number): boolean {
  let backslashes = 0;
  while (json[at - backslashes - 1] === '\\') backslashes++;
  return backslashes % 2 === 1;
}

function namesIn(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const parts: unknown[] = Array.isArray(value) ? value : Object.values(value);
  let count = Array.isArray(value) ? 0 : parts.length;
  for (const part of parts) count += namesIn(part);
  return count;
}
