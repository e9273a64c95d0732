import { type Fields, isFields, readJson } from '@pawl/kit';
import { invalid } from '@pawl/kit/http';
import type { ObjectSchema } from './schemas.ts';

const MAX_NAME_SHOWN = 64;

/** The fields of a body. An unknown one is refused, since a misspelt `cost` or `key` must not pass in silence. */
export function readFields(body: Uint8Array, { properties, required }: ObjectSchema): Fields {
  const given = readJson(body)?.value;
  if (!isFields(given)) throw invalid('The body must be a JSON object, in UTF-8.');
  const fields: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(properties, name))
      throw invalid(
        `There is no field ${JSON.stringify(name.slice(0, MAX_NAME_SHOWN))}. The fields are ${Object.keys(properties).join(', ')}.`,
      );
    const type = properties[name]?.type;
    // Many languages write a field that has no value as null.
    if (value === null && type !== undefined) continue;
    if (
      type !== undefined &&
      !(typeof type === 'string' ? is(type, value) : type.some((one) => is(one, value)))
    )
      throw invalid(`${name} must be of type ${[type].flat().join(' or ')}.`);
    fields[name] = value;
  }
  const missing = required.find((name) => fields[name] === undefined);
  if (missing !== undefined) throw invalid(`The body needs the field ${missing}.`);
  return fields;
}

function is(type: string, value: unknown): boolean {
  if (type === 'integer') return Number.isInteger(value);
  return type === (Array.isArray(value) ? 'array' : typeof value === 'bigint' ? 'number' : typeof value);
}
