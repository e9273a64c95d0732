import type { Call, Policy } from '@pawl/core';
import { explainCall, type Explanation, ruleInWords, toolInWords } from '@pawl/core/tooling';
import type { Command } from 'commander';
import { CliError, EXIT } from '../shared/failure.ts';
import { readPolicy } from '../shared/files.ts';
import { costText, scopeText, span } from '../shared/format.ts';
import { withOptionalStore } from '../shared/open-store.ts';
import { addScopeOptions, jsonOption, scopeFrom, type ScopeOptions, storeOption } from '../shared/options.ts';
import { data, named, pairs } from '../shared/parsers.ts';
import { sayFields, sayTable } from '../shared/table.ts';
import { heading, say, sayJson } from '../shared/terminal.ts';

interface Options extends ScopeOptions, Pick<Call, 'cost' | 'key' | 'resource' | 'recipient' | 'category'> {
  tool?: string;
  args?: { value: unknown };
  store?: string;
  json?: true;
}

/** `pawl explain`. */
export function define(command: Command): void {
  command
    .argument('<policy>', 'the policy, as YAML or JSON')
    .option('--tool <name>', 'explain a call of this tool, in place of the whole policy', named)
    .option('--args <json>', "the call's arguments", data);
  addScopeOptions(command).option('--cost <meter=amount>', 'a cost that your code would pass', pairs);
  for (const name of ['key', 'resource', 'recipient', 'category'])
    command.option(`--${name} <text>`, `a ${name} that your code would pass`, named);
  command
    .addOption(storeOption().makeOptionMandatory(false))
    .addOption(jsonOption())
    .action(async (path: string, options: Options) => {
      const policy = readPolicy(path);
      const { tool, args, cost, key, resource, recipient, category, json } = options;
      if (tool === undefined) {
        if (Object.keys(options).some((name) => name !== 'store' && name !== 'json'))
          throw new CliError('To explain one call, name its --tool.', EXIT.usage);
        return showPolicy(policy, json);
      }
      const given = { cost, key, resource, recipient, category };
      const call = { tool, args: args?.value ?? {}, scope: scopeFrom(options), ...given };
      const { label, ...explanation } = await withOptionalStore(options.store, async (opened) => ({
        ...(await explainCall(policy, call, opened?.store)),
        label: opened?.label,
      }));
      // A stored result belongs to the call's user.
      const forecast =
        explanation.forecast.status === 'replayed' ? { status: 'replayed' } : explanation.forecast;
      if (json) sayJson({ ...explanation, forecast });
      else showCall(explanation, label);
    });
}

function showPolicy(policy: Policy, json: true | undefined): void {
  const tools = Object.entries(policy.tools).map(([name, tool]) => ({ name, text: toolInWords(tool) }));
  const rules = (policy.rules ?? []).map((rule) => ({ name: rule.id, text: ruleInWords(rule) }));
  if (json) return sayJson({ tools, rules });
  const lines = (items: typeof tools): string[] =>
    items.flatMap(({ name, text }) => [`  ${name}`, `      ${text}`]);
  heading('Tools (any other is denied)');
  say(lines(tools), '');
  heading('Rules (all apply together; a denial beats a request for approval)');
  say(rules.length > 0 ? lines(rules) : '  None.');
}

function showCall({ forecast, facts, rules }: Explanation, store: string | undefined): void {
  const decision = 'decision' in forecast ? forecast.decision : undefined;
  const outcomes = {
    allowed: 'would run',
    replayed: 'is already done, so it would get the stored result',
    denied: 'would be denied',
    challenged: 'would wait for approval',
  };
  heading(`This call ${outcomes[forecast.status]}.`);
  sayFields({
    Code: decision?.code,
    Rule: decision?.rule,
    Message: decision?.message,
    Retry: decision?.retryAfterMs === undefined ? undefined : `in ${span(decision.retryAfterMs)}`,
    'Earlier call': decision?.callId,
    Request: decision?.approvalId,
    Tool: facts.tool,
    Cost: costText(facts.cost),
    Scope: scopeText(facts.scope),
    State: store ?? 'none: nothing spent, done or paused. Pass --store to use a real one.',
  });
  if (rules.length === 0) return;
  say('');
  sayTable(
    rules.map(({ rule, verdict, shadow, message }) => ({
      rule,
      verdict: `${verdict.replaceAll('_', ' ')}${shadow ? ' (shadow)' : ''}`,
      why: message,
    })),
  );
}
