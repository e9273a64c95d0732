import type { Action } from './action.ts';
import { COUNT_METERS } from './cost.ts';
import type { Decision } from './decision.ts';
import { recordLabels } from './labels.ts';
import { openEndedChecks } from './open-ended/checks.ts';
import { type Check, missingFact, type Rule, type Verdict } from './rule.ts';
import type { ListedRule, Rulebook } from './rulebook.ts';
import { asksAPerson } from './rules/common/terms.ts';
import { Limit } from './rules/limit/limit.ts';
import { ifChargesElsewhere, ifToolCharges, isCurrency } from './rules/limit/undeclared.ts';

/** A check, with the rule that it belongs to if any. */
export interface PlannedCheck {
  check: Check;
  listed: ListedRule | undefined;
}

/** All that can be worked out about a call before its state is read. */
export interface Plan {
  action: Action;
  /** A denial that no state can change. */
  refusal: Decision | undefined;
  checks: PlannedCheck[];
  /** The slots that an open-ended call waits for, one on each of its budgets. */
  slots?: PlannedCheck[];
  /** The rules that will look at the result. */
  resultRules: ListedRule[];
  /** The limits that need the host's answer. One that is not needed yet may be, if the tool turns out to charge. */
  lookups?: { limit: Limit; isNeeded: boolean }[];
  /** Under a policy that is all in shadow mode: what any other would deny it for, which is only noted. */
  waived?: Decision['code'] | undefined;
  /** Whether a person might be asked. */
  mayChallenge: boolean;
}

/** The keys that some checks may read or write. */
export function keysOfChecks(checks: readonly PlannedCheck[]): string[] {
  const keys: string[] = [];
  for (const { check } of checks) {
    if (check.key !== undefined) keys.push(check.key);
    if (check.otherKey !== undefined) keys.push(check.otherKey);
  }
  return keys;
}

/** Applies each rule's filter, and binds the matching rules to the call. It never throws. */
export function planAction(rulebook: Rulebook, action: Action): Plan {
  try {
    return bindRules(rulebook, action);
  } catch {
    const message = 'The argument value cannot be used: reading it threw an error.';
    if (rulebook.isTrial) return bindRules(rulebook, { ...action, args: undefined, waived: 'invalid_args' });
    return bindRules(rulebook, { ...action, fault: { code: 'invalid_args', message } });
  }
}

function bindRules(rulebook: Rulebook, action: Action): Plan {
  const plan: Plan = { action, refusal: action.fault, checks: [], resultRules: [], mayChallenge: false };
  const hasDoubts = rulebook.doubts.length > 0;
  const toolDoubt = hasDoubts ? doubted(rulebook, action) : undefined;
  if (!(rulebook.isTrial && action.tool?.runsOffline)) plan.refusal ??= toolDoubt;
  const budgeted: string[] = [];
  let undeclaredBudget: ListedRule | undefined;

  for (const listed of rulebook.rulesFor(action.facts)) {
    const { rule } = listed;
    if (action.fault && !rule.countsAttempts) continue;
    const lacking = filter(listed, action);
    if (lacking === false) continue;
    if (rule.filterResult) plan.resultRules.push(listed);
    if (rule instanceof Limit) {
      budgeted.push(rule.meter);
      if (!listed.shadow && !rule.counts(action.cost) && isCurrency(rule.meter)) undeclaredBudget = listed;
    }

    const doubt = hasDoubts ? doubted(rulebook, action, listed.id) : undefined;
    const bound = lacking ?? (doubt ? ifCounted(rule, action, { decision: doubt }) : rule.bind?.(action));
    if (bound === undefined) continue;
    if (!Array.isArray(bound) && !bound.terms && !listed.shadow) {
      plan.refusal ??= bound.decision;
      continue;
    }
    if (rule instanceof Limit && rule.looksUp && Array.isArray(bound))
      (plan.lookups ??= []).push({ limit: rule, isNeeded: listed.shadow || rule.counts(action.cost) });
    for (const check of Array.isArray(bound) ? bound : [{ judge: () => bound }])
      plan.checks.push({ check, listed });
    plan.mayChallenge ||= challenges(listed);
  }

  if (undeclaredBudget) {
    const check = ifChargesElsewhere(action, budgeted, noLimitFor);
    plan.checks.push({ check, listed: undeclaredBudget });
  }
  if (rulebook.isTrial) plan.waived = action.waived ?? (toolDoubt ?? unbudgeted(action, budgeted))?.code;
  else plan.refusal ??= unbudgeted(action, budgeted);
  if (plan.refusal) plan.checks = plan.checks.filter(({ listed }) => listed?.rule.countsAttempts);
  else if (action.openEnded) {
    const matching = [...new Set(plan.checks.flatMap(({ listed }) => listed ?? []))];
    const { slots, outlook } = openEndedChecks(rulebook, action, matching);
    // A taken slot is reported ahead of a budget that is only held by the call in it.
    plan.checks = [...slots, ...plan.checks, ...outlook];
    plan.slots = slots;
  }
  if (plan.refusal && plan.lookups) plan.lookups = plan.lookups.filter(({ limit }) => limit.countsAttempts);
  const labels =
    (rulebook.tracksLabels || action.tool?.reads.length) && recordLabels(action, rulebook.retention);
  if (labels) plan.checks.push({ check: labels, listed: undefined });
  return plan;
}

/** The denial for a call whose tool, or whose rule, an edit of the policy may have cut off from its state. */
function doubted({ doubts, findTool }: Rulebook, { facts }: Action, rule?: string): Decision | undefined {
  const doubt = doubts.find(({ about, name }) =>
    about === 'rule' ? name === rule : rule === undefined && findTool(name) === findTool(facts.tool),
  );
  return doubt && { code: 'policy_changed', message: doubt.message, ...(rule && { rule }) };
}

/** Whether a call of this tool could ever need an approval, whatever its arguments and category. */
export function mayChallenge({ rules, findTool }: Rulebook, name: string): boolean {
  const tool = findTool(name);
  return rules.some(
    (listed) =>
      challenges(listed) &&
      tool !== undefined &&
      listed.isForTool?.(name) !== false &&
      listed.rule.concerns?.(tool) !== false,
  );
}

function challenges({ written, shadow }: ListedRule): boolean {
  return !shadow && asksAPerson(written);
}

/** False if the rule does not apply, a denial if the call lacks what would tell, and otherwise undefined. */
function filter(
  { id, rule, when, isForCategory }: ListedRule,
  action: Action,
): Verdict | Check[] | false | undefined {
  // The arguments of a faulty call may not be safe to read.
  if (when && action.fault) return false;
  const result = when?.(action) ?? true;
  if (typeof result === 'string') return false;
  const lacksCategory = isForCategory !== undefined && action.facts.category === undefined;
  if (result === true && !lacksCategory) return undefined;
  return ifCounted(rule, action, { decision: result === true ? missingFact(id, 'a category') : result });
}

/** A rule's objection, unless it is a limit on a meter that the call neither declares nor is known to charge. */
function ifCounted(rule: Rule, action: Action, verdict: Verdict): Verdict | Check[] {
  if (!(rule instanceof Limit) || rule.counts(action.cost)) return verdict;
  return [ifToolCharges(action, rule.meter, () => verdict)];
}

function unbudgeted({ cost, tool }: Action, budgeted: readonly string[]): Decision | undefined {
  let covered = tool?.effect !== 'pay';
  for (const meter of cost.units.keys()) {
    if (budgeted.includes(meter)) covered = true;
    else if (!COUNT_METERS.has(meter)) return noLimitFor(meter);
  }
  return covered ? undefined : noLimitFor([...cost.units.keys()].join(', '));
}

function noLimitFor(meter: string): Decision {
  return {
    code: 'unbudgeted',
    message: `No limit covers ${meter} for this call, and currencies are never converted. Add a limit with meter: ${meter}; its max may be unlimited.`,
  };
}
