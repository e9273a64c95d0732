import * as v from 'valibot';
import { readDocument } from '../policy/document.ts';
import {
  amount,
  duration,
  flag,
  integer,
  list,
  meter,
  name,
  object,
  oneOf,
  oneOrMore,
  text,
} from '../policy/fields.ts';
import { validate } from '../policy/validate.ts';
import { isObject } from '../values/path.ts';

const MAX_REPEAT = 10_000;

const word = v.union([name, v.number()], 'must be text or a number');
const scope = v.record(name, word, 'must map names to values, such as { agent: support }');
const cost = v.record(meter, amount, 'must map meters to amounts, such as { USD: "12.50" }');
const status = oneOf(['executed', 'replayed', 'denied', 'challenged']);
const decision = object({
  status,
  code: v.optional(name),
  rule: v.optional(name),
  value: v.optional(v.unknown()),
});
const target = v.union([v.literal('all'), scope], 'must be all, or values such as { agent: support }');
const INSTANT_FIX = 'must be a time with its zone, such as 2026-03-02T09:00:00Z';
const instant = v.pipe(
  text(/^\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:\d\d)$/, INSTANT_FIX),
  v.check(
    (input) =>
      new Date(`${input.slice(0, 10)}Z`).getUTCDate() === Number(input.slice(8, 10)) &&
      Date.parse(input) >= 0,
    INSTANT_FIX,
  ),
);

const STEPS = {
  call: object({
    call: name,
    args: v.optional(v.unknown()),
    scope: v.optional(scope),
    cost: v.optional(cost),
    key: v.optional(oneOrMore(word)),
    resource: v.optional(name),
    recipient: v.optional(oneOrMore(name)),
    category: v.optional(name),
    outcome: v.optional(oneOf(['done', 'no_effect', 'unknown', 'running'])),
    returns: v.optional(v.unknown()),
    charge: v.optional(cost),
    repeat: v.optional(integer(1, MAX_REPEAT)),
    expect: v.lazy((input) => (isObject(input) ? decision : status)),
  }),
  advance: object({ advance: duration }),
  approve: object({ approve: name }),
  reject: object({ reject: name }),
  resolve: object({
    resolve: object({ happened: flag, cost: v.optional(cost), value: v.optional(v.unknown()) }),
  }),
  pause: object({ pause: target }),
  resume: object({ resume: target }),
  usage: object({
    usage: name,
    scope: v.optional(scope),
    expect: v.pipe(
      object({ spent: v.optional(amount), held: v.optional(amount), remaining: v.optional(amount) }),
      v.check((figures) => Object.keys(figures).length > 0, 'is empty. Add spent, held or remaining'),
    ),
  }),
};

const step = v.lazy(
  (input) =>
    Object.entries(STEPS).find(
      ([kind]) => isObject(input) && Object.keys(input).some((key) => key.toLowerCase() === kind),
    )?.[1] ?? v.never(`must be a step that has one of: ${Object.keys(STEPS).join(', ')}`),
);

const lookups = v.record(
  name,
  object({ max: v.optional(amount), period: v.optional(duration) }),
  'must map limits to answers, such as { plan: { max: 20, period: 30d } }',
);

const fileSchema = object({
  policy: v.optional(v.string('must be the path of a policy file')),
  scope: v.optional(scope),
  lookups: v.optional(lookups),
  scenarios: list(
    object({
      name,
      start: v.optional(instant),
      scope: v.optional(scope),
      lookups: v.optional(lookups),
      steps: list(step),
    }),
  ),
});

/** One step of a scenario. */
export type Step = v.InferOutput<(typeof STEPS)[keyof typeof STEPS]>;

/** Calls, clock steps and expected decisions, from an empty store. */
export interface Scenario {
  name: string;
  /** When its clock starts, in epoch milliseconds. */
  start: number;
  /** What every call's scope starts from. */
  scope: Record<string, string | number>;
  /** What its limits look up. Periods of the given length follow each other from `start`. */
  lookups?: v.InferOutput<typeof lookups> | undefined;
  steps: { step: Step; line: number }[];
}

/** A scenario file, read. */
export interface ScenarioFile {
  /** The policy's path, relative to the file. */
  policy: string | undefined;
  scenarios: Scenario[];
}

/** A Monday at noon, so that a scenario gives the same result whenever it runs. */
const DEFAULT_START = '2026-01-05T12:00:00Z';

/** Reads a scenario file's text, as YAML or JSON. Throws a `PolicyError` with the line of each fault. */
export function parseScenarios(source: string): ScenarioFile {
  const file = validate(source, fileSchema);
  const { lineOf } = readDocument(source);
  return {
    policy: file.policy,
    scenarios: file.scenarios.map((scenario, index) => ({
      name: scenario.name,
      start: Date.parse(scenario.start ?? DEFAULT_START),
      scope: { ...file.scope, ...scenario.scope },
      lookups: { ...file.lookups, ...scenario.lookups },
      steps: scenario.steps.map((one, place) => ({
        step: one,
        line: lineOf(['scenarios', index, 'steps', place]),
      })),
    })),
  };
}
