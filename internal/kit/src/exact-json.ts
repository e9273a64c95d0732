import { exactNumber, parseExactly } from '../../../packages/core/src/values/json-text.ts';

const MAY_HAVE_LONG_INTEGER = /[:,[]\s*-?\d{16}/;
const LONG_INTEGER = /^-?\d{16,400}$/;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** JSON text in two readings. They are one object unless the text has a number that a double would change. */
export interface ExactJson {
  /** For judging. An integer too long for a number is a bigint, so that a 64-bit id survives. */
  value: unknown;
  /** For writing out again. Each number keeps its spelling. */
  spelled: unknown;
}

/** The `value` of JSON text, or undefined if it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    // A byte order mark goes too.
    const json = text.trimStart();
    if (!MAY_HAVE_LONG_INTEGER.test(json)) return JSON.parse(json);
    return parseExactly(json, (source, value) =>
      !Number.isSafeInteger(value) && LONG_INTEGER.test(source) ? BigInt(source) : value,
    );
  } catch {
    return undefined;
  }
}

/** Reads a body, or gives undefined if it is not JSON in UTF-8, or is nested too deeply to read. */
export function readJson(body: Uint8Array | string): ExactJson | undefined {
  try {
    const text = typeof body === 'string' ? body : utf8.decode(body);
    let isPlain = true;
    const spelled = parseExactly(text, (source) => {
      isPlain = false;
      return exactNumber(source);
    });
    return { value: isPlain ? spelled : parseJson(text), spelled };
  } catch {
    return undefined;
  }
}

/** Writes either reading. It throws a RangeError for a value that is nested too deeply. */
export function writeJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    // A replacer is several times slower, and few messages need it.
    return JSON.stringify(value, (_key, part: unknown) =>
      typeof part === 'bigint' ? exactNumber(String(part)) : part,
    );
  }
}
