import { CALLS, COUNT_METERS } from '../engine/cost.ts';
import type { Policy } from '../engine/policy.ts';
import { restraintOf, ruleDoubts } from '../engine/rule-types.ts';
import { Rulebook } from '../engine/rulebook.ts';
import { Limit } from '../engine/rules/limit/limit.ts';
import { readDocument } from '../policy/document.ts';
import { type Fault, under } from '../policy/faults.ts';
import { ListedTools } from '../policy/listed-tools.ts';
import type { PolicyIssue } from '../policy/policy-error.ts';
import type { ToolPolicy } from '../policy/tool-schema.ts';
import { issuesOf } from '../policy/validate.ts';

/** Validates a policy's text, and finds what is valid but probably not meant. Throws a `PolicyError`. */
export function reviewPolicy(text: string): { policy: Policy; warnings: PolicyIssue[] } {
  const rulebook = new Rulebook(text);
  const { policy } = rulebook;
  const tools = new ListedTools(policy.tools);
  const risks = [
    ...Object.entries(policy.tools).flatMap(([name, tool]) => [
      ...under(['tools', name], toolRisks(rulebook, name, tool)),
    ]),
    ...(policy.rules ?? []).flatMap((rule, index) => [...under(['rules', index], ruleDoubts(rule, tools))]),
  ];
  return { policy, warnings: risks.length === 0 ? [] : issuesOf(risks, readDocument(text)) };
}

function* toolRisks(rulebook: Rulebook, name: string, tool: ToolPolicy): Generator<Fault> {
  // A declaration's own pattern stands for its tools: a rule that matches the pattern matches them all.
  const fixedCategory = tool.category?.startsWith('$') ? undefined : tool.category;
  const rules = rulebook.rulesFor({ tool: name, category: fixedCategory, scope: {}, argsHash: '', cost: {} });
  const always = rules.filter(
    ({ shadow, when, isForCategory }) => !shadow && !when && (!isForCategory || fixedCategory),
  );
  const meters = Object.keys(tool.cost ?? {}).map((meter) => meter.toUpperCase());
  const costIsOpen =
    meters.some((meter) => meter.startsWith('$')) || (tool.effect === 'pay' && meters.length === 0);
  const mayCost = (meter: string): boolean => meter === CALLS || costIsOpen || meters.includes(meter);
  const restraints = always.map(({ written }) => restraintOf(written, mayCost));
  if (restraints.includes('blocks')) return;

  for (const meter of meters) {
    if (meter.startsWith('$') || COUNT_METERS.has(meter)) continue;
    if (!rules.some(({ rule }) => rule instanceof Limit && rule.meter === meter))
      yield [
        ['cost'],
        `is in ${meter}, which no limit covers, so every call is denied. Add a limit with meter: ${meter}`,
      ];
  }
  if (tool.effect === 'read') return;

  if (!restraints.includes('caps')) {
    const verb = tool.effect === 'pay' ? 'pays' : 'writes';
    yield [
      [],
      `${verb} with no cap on how much in all. Add a limit that covers it, such as { type: limit, meter: calls, max: 100, window: 24h }`,
    ];
  }
  if (tool.key === undefined)
    yield [
      [],
      'has no key, so a call is denied unless your code passes one. Add key: paths such as [$.id], args or none',
    ];
  if (tool.effect === 'pay' && tool.key === 'none')
    yield [['key'], 'is none, so a retried payment pays twice. Use paths such as [$.orderId]'];
  if (tool.effect === 'pay' && meters.length === 0)
    yield [
      [],
      'has no cost, so a call is denied unless your code passes one. Add cost, such as { USD: $.amount }',
    ];
}
