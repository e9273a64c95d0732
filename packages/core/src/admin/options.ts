import { AdminError } from '../engine/admin-error.ts';
import { CHARGE_FACTS } from '../ledger/charge-filter.ts';
import { isObject } from '../values/path.ts';
import { suggestion } from '../values/similar.ts';

type NamesOf<T> = T extends unknown ? keyof T : never;

/** Nothing more if a list has every name of an options type, and otherwise a field that makes the compiler name the rest. */
type Whole<T, Name> = [NamesOf<NonNullable<T>>] extends [Name]
  ? unknown
  : { lacks: Exclude<NamesOf<NonNullable<T>>, Name> };

/** Refuses an option that would be ignored: a mistyped filter matches everything, and a mistyped `dryRun` deletes. */
export function only<T, const Name extends string>(
  names: readonly Name[] & NoInfer<Whole<T, Name>>,
  options: T,
): T {
  if (!isObject(options)) return options;
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined && !names.includes(name as Name))
      throw new AdminError('invalid_input', `There is no option "${name}". ${suggestion(name, names)}`);
    if (value !== undefined && FLAGS.includes(name) && typeof value !== 'boolean')
      throw new AdminError('invalid_input', `${name} must be true or false.`);
  }
  return options;
}

const FLAGS = ['abort', 'dryRun', 'force', 'offload', 'rebuild', 'reseal', 'reverse'];

export const SIGNED = ['by', 'reason'] as const;
export const COSTED = [...SIGNED, 'cost', 'basis'] as const;
export const REMOVAL = [...SIGNED, 'dryRun', 'force', 'onProgress'] as const;
export const SCOPED = ['scope', 'search'] as const;
export const LIST = [...SCOPED, 'tool', 'since', 'until', 'offset', 'limit'] as const;
export const GROUPING = ['by', 'period', 'timeZone', 'intervalMs', 'offset', 'limit'] as const;

const AUDITED = ['tool', 'scope', 'job', 'since', 'until', 'onProgress'] as const;
export const FILTER = [...AUDITED, 'type', 'id', 'rule', 'code', 'shadow', 'search'] as const;
export const PAGED_FILTER = [...FILTER, 'cursor', 'reverse', 'limit'] as const;

export const CHARGES = [...AUDITED, ...CHARGE_FACTS, 'agent', 'tenant', 'meter'] as const;
