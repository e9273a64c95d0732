import type { IncomingHttpHeaders } from 'node:http';
import { type Fields, isFields, looseName, readJson, writeJson } from '@pawl/kit';
import { Fault } from './errors.ts';

const JSON_TYPE = /^application\/(?:a2a\+)?json\s*(?:;|$)/i;

/** A request's JSON object, and the text to forward. */
export interface RequestBody {
  value: Fields;
  /** The parse written out again, so that the upstream cannot read anything else into it. */
  text: string;
}

/** Parses a body. Anything but one uncompressed JSON object in UTF-8 is a fault. */
export function parseBody(bytes: Uint8Array, headers: IncomingHttpHeaders): RequestBody {
  if (!JSON_TYPE.test(headers['content-type'] ?? ''))
    throw new Fault('CONTENT_TYPE_NOT_SUPPORTED', 'Send application/json or application/a2a+json.');
  if ((headers['content-encoding'] ?? 'identity').toLowerCase() !== 'identity')
    throw new Fault('CONTENT_TYPE_NOT_SUPPORTED', 'Compressed requests are not accepted.');
  const json = readJson(bytes);
  if (json === undefined) throw new Fault('PARSE_ERROR', 'The body is not JSON in UTF-8.');
  const { value, spelled } = json;
  if (!isFields(value))
    throw new Fault('INVALID_REQUEST', 'A request is one JSON object. Batches are not accepted.');
  try {
    return { value, text: writeJson(spelled) };
  } catch {
    throw new Fault('INVALID_REQUEST', 'The request is nested too deeply.');
  }
}

/**
 * A check that refuses other spellings of the fields which the gateway reads. Some servers also take `task_id` or
 * `TaskId`, and would act on a value that the gateway never saw.
 */
export function spelling(...names: string[]): (fields: Fields) => void {
  const known = new Map(names.map((name) => [looseName(name), name]));
  return (fields) => {
    for (const written of Object.keys(fields)) {
      const proper = names.includes(written) ? written : (known.get(looseName(written)) ?? written);
      if (proper !== written) throw new Fault('INVALID_PARAMS', `Write the field ${written} as ${proper}.`);
    }
  };
}

const MAX_ID_LENGTH = 1024;

/** An optional id. Null and empty text mean that there is none. */
export function readId(value: unknown, name: string): string | undefined {
  if (value === undefined || value === null || value === '') return undefined;
  if (typeof value === 'string' && value.length <= MAX_ID_LENGTH && value.isWellFormed()) return value;
  throw new Fault('INVALID_PARAMS', `${name} must be text of at most ${MAX_ID_LENGTH} characters.`);
}

/** Checks the spelling of the fields that choose a task or a tenant. */
export const checkParams: (params: Fields) => void = spelling(
  'id',
  'taskId',
  'tenant',
  'name',
  'parent',
  'message',
  'request',
  'configuration',
  'metadata',
);
