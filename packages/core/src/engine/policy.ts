import * as v from 'valibot';
import { type Fault, under } from '../policy/faults.ts';
import { duration, map, name, object } from '../policy/fields.ts';
import { ListedTools } from '../policy/listed-tools.ts';
import { toolFaults, toolSchema } from '../policy/tool-schema.ts';
import { validate } from '../policy/validate.ts';
import { wasFaults } from './recorded/was-faults.ts';
import { ruleFaults, ruleSchema } from './rule-types.ts';

/** The shape of a whole policy. The published JSON Schema is generated from it. */
export const policySchema = object({
  $schema: v.optional(v.string()),
  version: v.literal(1, 'must be 1'),
  tools: map(name, toolSchema, 'must map tool names to declarations, such as { search: { effect: read } }'),
  rules: v.optional(v.array(ruleSchema, 'must be a list of rules')),
  retention: v.optional(
    object({ keys: v.optional(duration), jobs: v.optional(duration), audit: v.optional(duration) }),
  ),
});

/** A policy: the tools that an agent may call, and the rules on them. */
export type Policy = v.InferOutput<typeof policySchema>;

/** A policy as an object, or as YAML or JSON text. */
export type PolicySource = Policy | string | Readonly<Record<string, unknown>>;

/** Validates a policy given as an object, YAML or JSON, and returns a copy. Throws a `PolicyError`. */
export function parsePolicy(source: PolicySource): Policy {
  return validate(source, policySchema, policyFaults);
}

/** Whether a policy is all in shadow mode. */
export function isTrial({ rules = [] }: Policy): boolean {
  return rules.length > 0 && rules.every(({ mode }) => mode === 'shadow');
}

function* policyFaults(policy: Policy): Generator<Fault> {
  const { tools, rules = [] } = policy;
  const isTried = isTrial(policy);
  for (const [toolName, tool] of Object.entries(tools))
    yield* under(['tools', toolName], toolFaults(tool, isTried));
  const listed = new ListedTools(tools);
  const ids = new Set<string>();
  for (const [index, rule] of rules.entries()) {
    if (ids.has(rule.id)) yield [['rules', index, 'id'], `repeats "${rule.id}". Give each rule its own id`];
    ids.add(rule.id);
    yield* under(['rules', index], ruleFaults(rule, listed));
  }
  yield* wasFaults(tools, rules);
}
