import * as v from 'valibot';
import { PATH } from '../values/path.ts';
import { type Fault, repeatedMeters } from './faults.ts';
import {
  amount,
  duration,
  flag,
  integer,
  list,
  map,
  meter,
  METER,
  name,
  NAME,
  object,
  oneOf,
  oneOrMore,
  path,
  text,
} from './fields.ts';

const KEY_FIX = 'must be args, none, or paths such as [$.returnId]';

const decimals = integer(0, 36);

const costAmount = v.union(
  [
    path,
    amount,
    object({
      path,
      decimals: v.union(
        [decimals, map(meter, decimals, 'must map currencies to decimal places')],
        'must be a number of decimal places, or one for each currency, such as { USD: 2, JPY: 0 }',
      ),
    }),
  ],
  'must be a path such as $.amount, a fixed amount such as "0.01", or { path, decimals } for minor units',
);

const pathOrName = text(
  new RegExp(String.raw`${PATH.source}|^(?!\$)${NAME}`),
  'must be a path such as $.id, or a fixed name',
);

const ERROR_FIX =
  'must be a status such as 429, a range such as 4xx, an error code such as ECONNREFUSED, or isError';

const errorName = v.union(
  [v.pipe(v.number(ERROR_FIX), v.integer(ERROR_FIX)), text(/^[\w.:/=+-]{1,128}$/, ERROR_FIX)],
  ERROR_FIX,
);

/** What a policy says about one tool. */
export const toolSchema = object({
  effect: oneOf(['read', 'write', 'pay']),
  cost: v.optional(
    map(
      text(
        new RegExp(`${METER.source}|${PATH.source}`),
        'must be a meter such as USD, or a path to the currency such as $.currency',
      ),
      costAmount,
      'must map meters to amounts, such as { USD: $.amount }',
    ),
  ),
  key: v.optional(v.union([oneOf(['args', 'none']), text(PATH, KEY_FIX), list(path)], KEY_FIX)),
  was: v.optional(v.array(name, 'must be a list of earlier names, such as [refund], or [] for a new tool')),
  resource: v.optional(pathOrName),
  recipient: v.optional(oneOrMore(pathOrName)),
  category: v.optional(pathOrName),
  vendor: v.optional(name),
  reads: v.optional(oneOrMore(name)),
  sendsTo: v.optional(oneOrMore(name)),
  retrySafe: v.optional(v.union([flag, duration], 'must be true, false or a duration such as 23h')),
  timeout: v.optional(duration),
  noEffect: v.optional(oneOrMore(errorName)),
  // oxlint-disable-next-line unicorn/no-thenable -- Its value is a word, so nothing takes it for a promise.
  onUnknown: v.optional(object({ after: v.optional(duration), then: oneOf(['release', 'charge', 'keep']) })),
  whenStoreIsDown: v.optional(oneOf(['deny', 'allow'])),
  description: v.optional(v.string('must be text')),
});

/** A tool's entry in a policy. */
export type ToolPolicy = v.InferOutput<typeof toolSchema>;

/** How long a tool is safe to retry, if it is. `true` stays inside the 24 hours after which Stripe may forget a key. */
export function retrySafeFor({ retrySafe }: ToolPolicy): string | undefined {
  return retrySafe === true ? '23h' : retrySafe || undefined;
}

export function* toolFaults(tool: ToolPolicy, isTrial: boolean): Generator<Fault> {
  if (tool.effect === 'read' && tool.key !== undefined && tool.key !== 'none') {
    yield [['key'], 'is set on a read, and reads are never cached. Remove it, or use effect: write'];
  }
  if (tool.whenStoreIsDown === 'allow' && tool.effect !== 'read' && !isTrial)
    yield [
      ['whenStoreIsDown'],
      'can be allow only for a read, unless every rule is in shadow mode. Remove it',
    ];
  for (const meter of Object.keys(tool.cost ?? {})) {
    if (meter.toUpperCase() === 'CALLS') yield [['cost', meter], 'is counted by Pawl. Remove it'];
  }
  for (const listed of [tool.noEffect ?? []].flat()) {
    if (/^\d{3}-\d{3}$|^\d\dx$/i.test(String(listed)))
      yield [
        ['noEffect'],
        `has ${listed}, which matches nothing. List each status, or use a range such as 4xx`,
      ];
  }
  if (tool.onUnknown?.then === 'keep' && tool.onUnknown.after !== undefined)
    yield [['onUnknown', 'after'], 'has no meaning with then: keep. Remove it'];
  yield* repeatedMeters('cost', tool.cost);
}
