import { AdminError } from '../engine/admin-error.ts';
import { fold } from '../values/wildcard.ts';

const MAX_SEARCH_LENGTH = 1024;

/** A search as it was typed, if it is not too long. */
export function searchOf(search: string | undefined): string {
  const text = String(search ?? '').trim();
  if (text.length <= MAX_SEARCH_LENGTH) return text;
  throw new AdminError('invalid_input', `A search has at most ${MAX_SEARCH_LENGTH} characters.`);
}

/** For each word of a search, the texts of which a row has to hold one. An amount may be written as shown, such as `1,200.00`. */
export function formsOfWords(search: string | undefined): string[][] {
  return (fold(searchOf(search)).match(/\S+/g) ?? []).map((word) =>
    /^\d[\d,]*(\.\d+)?$/.test(word)
      ? [word, `\n${word.replace(/,|\.0+$|(?<=\.\d*[1-9])0+$/g, '')}\n`]
      : [word],
  );
}

/** A row's values, one a line. Times and hashes are left out, since a short number would turn up in them by chance. */
export function textOfRow(row: object): string {
  return Object.entries(row)
    .flatMap(([name, value]) =>
      value === undefined || /(At|End|Until|Hash)$/.test(name) ? [] : textOf(value),
    )
    .join('\n');
}

/** A test for the rows that hold every word of a search. */
export function mentioning(search: string | undefined): (row: object) => boolean {
  const words = formsOfWords(search);
  return (row) => {
    const text = words.length > 0 ? `\n${fold(textOfRow(row))}\n` : '';
    return words.every((forms) => forms.some((form) => text.includes(form)));
  };
}

function textOf(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String((value as string | undefined) ?? '');
  if (value instanceof Date) return String(value.toJSON());
  const isList = Array.isArray(value) || value instanceof Map || value instanceof Set;
  return (isList ? [...value] : Object.entries(value)).map(textOf).join('\n');
}
