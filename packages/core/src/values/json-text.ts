/** Node 22 has these, and the compiler's ES2024 library does not. */
const exactJson = JSON as unknown as {
  parse(
    text: string,
    reviver?: (key: string, value: unknown, context: { source: string }) => unknown,
  ): unknown;
  rawJSON(text: string): unknown;
  isRawJSON(value: unknown): boolean;
};

/** How many times over JSON text inside JSON text is opened. */
export const MAX_JSON_LAYERS = 8;

/** Every number but a short whole one, and text in a string that looks like one. */
const DOUBTFUL_NUMBER = /[:,[]\s*((?:-0|-?\d{16}|-?\d{1,15}[.eE])[\d.eE+-]*)(?=[\s,\]}])/g;

/** In valid JSON: a string, with the colon that makes it a field's name, or a number. */
const SCALAR = /("[^"\\]*(?:\\.[^"\\]*)*")(?=(\s*:)?)|-?\d[\d.eE+-]*/g;

/** Parses JSON, with what `keep` gives in place of each number that would be written back differently. */
export function parseExactly(text: string, keep: (source: string, value: number) => unknown): unknown {
  // A reviver makes parsing several times slower.
  if (!mayHaveInexact(text)) return exactJson.parse(text);
  return exactJson.parse(text, (_key, value, { source }) =>
    typeof value === 'number' && isInexact(source) ? keep(source, value) : value,
  );
}

function mayHaveInexact(text: string): boolean {
  DOUBTFUL_NUMBER.lastIndex = 0;
  for (let match = DOUBTFUL_NUMBER.exec(text); match; match = DOUBTFUL_NUMBER.exec(text))
    if (isInexact(match[1] as string)) return true;
  return false;
}

function isInexact(source: string): boolean {
  const value = Number(source);
  return String(value) !== source || Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

/** A number that keeps its digits when it is written again. */
export function exactNumber(source: string): unknown {
  return exactJson.rawJSON(source);
}

/** Whether a value is a number that `parseJsonText` has kept as it was written. */
export function isExactNumber(value: unknown): value is { rawJSON: string } {
  return exactJson.isRawJSON(value);
}

/** The object or list that a string holds as JSON. Any other value is given back as it is. */
export function parseJsonText(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return parseExactly(value.trim(), exactNumber);
  } catch (error) {
    if (error instanceof SyntaxError) return value;
    throw error;
  }
}

/** Applies a change to a value, or to what it holds if it is JSON text, which stays text. */
export function changeJsonText(value: unknown, change: (data: unknown) => unknown): unknown {
  const data = parseJsonText(value);
  const changed = change(data);
  return Object.is(data, value) ? changed : changed === data ? value : JSON.stringify(changed);
}

/**
 * Changes the strings, field names and numbers of valid JSON text, and leaves every other character as it is.
 * `change` is told where each stands. What it changes becomes a string.
 */
export function changeScalars(
  json: string,
  change: (text: string, start: number, end: number) => string,
): string {
  const distinct = numbering();
  return json.replace(
    SCALAR,
    (written: string, quoted: string | undefined, colon: string | undefined, at: number) => {
      const text = quoted === undefined ? written : (JSON.parse(quoted) as string);
      const changed = change(text, at, at + written.length);
      return changed === text ? written : JSON.stringify(colon ? distinct(changed) : changed);
    },
  );
}

/** Numbers the repeats of a name, so that two fields whose names are redacted stay two fields. */
export function numbering(): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : `${name} ${count}`;
  };
}
