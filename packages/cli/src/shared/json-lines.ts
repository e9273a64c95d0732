import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { tryParse } from '@pawl/kit';
import { CliError } from './failure.ts';

/** The lines of a file that are not blank, each with its number from 1. `value` is undefined if it is not JSON. */
export async function* jsonLinesIn(path: string): AsyncGenerator<{ value: unknown; line: number }> {
  let line = 0;
  try {
    for await (const text of createInterface({ input: createReadStream(path), crlfDelay: Infinity })) {
      line++;
      if (text.trim() !== '') yield { value: tryParse(text.trim()), line };
    }
  } catch (error) {
    throw new CliError(`${path} cannot be read (${(error as NodeJS.ErrnoException).code}). Check the path.`);
  }
}
