import { AdminError } from '../engine/admin-error.ts';
import { keyedArgs } from '../engine/audit-hashes.ts';
import type { CallFacts, Scope } from '../engine/events.ts';
import { covers, isAboutTheCall, type Target, valuesOf } from '../engine/pause-targets.ts';
import type { Policy } from '../engine/policy.ts';
import { FACTS } from '../engine/rules/common/per.ts';
import type { ToolPolicy } from '../policy/tool-schema.ts';
import { few, slipsFor, suggestion } from '../values/similar.ts';
import { fold, overlap, wildcard } from '../values/wildcard.ts';
import { joined } from '../values/words.ts';
import { type AdminContext, policiesOf } from './context.ts';

const USUAL_NAMES = ['tenant', 'agent', 'job', 'rootJob', 'user', 'model', ...FACTS];

/** Refuses values that can match no call, or that look like a slip for others. A recorded call shows that they are no slip. */
export async function requireMatchable(
  context: AdminContext,
  target: Target,
  advice?: string,
): Promise<void> {
  const calls = await context.recentCalls.latest();
  const slip = (await slipInNames(context, target.scope, calls)) ?? slipInValues(context, target, calls);
  if (slip === undefined || (await wasSeen(context, target))) return;
  throw new AdminError('not_found', joined(slip, advice));
}

/** The same for a read, which is frequent: it looks no further unless a value is a wildcard, a tool or a vendor. */
export async function requireNamesACall(context: AdminContext, { tool, ...scope }: Scope): Promise<void> {
  if ((tool ?? scope.vendor) !== undefined || Object.values(scope).some((value) => value.includes('*')))
    await requireMatchable(context, { tool, scope });
}

/** Whether a target covers a call near the end of the audit. */
export function wasSeen(
  { recentCalls, rulebook, shards: { secret } }: AdminContext,
  target: Target,
): Promise<boolean> {
  const { args } = target.scope;
  const asAudited =
    args === undefined ? [] : [{ ...target, scope: { ...target.scope, args: keyedArgs(args, secret) } }];
  return recentCalls.some((call) =>
    [target, ...asAudited].some((one) => covers(one, call, rulebook, secret)),
  );
}

/** The tools of every policy on the store that have a target's tool and vendor. */
export function toolsOf(context: AdminContext, { tool, scope: { vendor } }: Target): string[] {
  const fitting = allTools(context).filter(
    ([name, declared]) =>
      (tool === undefined || [name, ...(declared.was ?? [])].some((one) => overlap(fold(one), fold(tool)))) &&
      (vendor === undefined || fold(declared.vendor ?? '') === fold(vendor)),
  );
  return [...new Set(fitting.map(([name]) => name))];
}

/** A value may be new, as of a tenant that has yet to call. A name has to be one that a policy or a call has. */
async function slipInNames(
  context: AdminContext,
  scope: Scope,
  calls: readonly CallFacts[],
): Promise<string | undefined> {
  if (Object.hasOwn(scope, 'call')) return 'No call has the name "call". Name its job, or its tool and args.';
  const known = [
    ...calls.flatMap((call) => Object.keys(call.scope)),
    ...policiesOf(context).flatMap(scopeNamesIn),
    ...USUAL_NAMES,
  ];
  for (const name of Object.keys(scope).filter((one) => !known.includes(one))) {
    if (await context.recentCalls.some((call) => Object.hasOwn(call.scope, name))) continue;
    const meant = slipsFor(name, known);
    if (meant.length > 0) return `No call has had the name "${name}". Did you mean ${few(meant, 'or')}?`;
    if (calls.length > 0) return `No recent call has had the name "${name}". ${suggestion(name, known)}`;
  }
  return undefined;
}

function scopeNamesIn({ rules = [] }: Policy): string[] {
  return rules.flatMap((rule) => {
    const tested = Object.keys({ ...rule.when, ...('require' in rule && rule.require) });
    const names = tested.flatMap((subject) => /^scope\.(.+)/.exec(subject)?.[1] ?? []);
    return [...names, ...(('per' in rule && rule.per) || [])];
  });
}

function slipInValues(
  context: AdminContext,
  target: Target,
  calls: readonly CallFacts[],
): string | undefined {
  const { tool, scope } = target;
  const tools = allTools(context);
  if (tools.length > 0 && tool !== undefined && toolsOf(context, { tool, scope: {} }).length === 0) {
    const names = tools.map(([name]) => name);
    return `No policy has a tool "${tool}". ${suggestion(tool, names)}`;
  }
  if (tools.length > 0 && scope.vendor !== undefined && toolsOf(context, target).length === 0) {
    const vendors = tools.flatMap(([, { vendor }]) => vendor ?? []).filter((one) => one !== scope.vendor);
    return `No ${tool === undefined ? 'tool' : 'such tool'} has the vendor "${scope.vendor}". ${suggestion(scope.vendor, vendors)}`;
  }
  for (const [name, value] of Object.entries(scope)) {
    const seen = [...new Set(calls.flatMap((call) => valuesOf(name, call, context.rulebook)))];
    if (name === 'category') seen.push(...categoriesIn(tools));
    const slip = slipInValue(name, value, seen);
    if (slip !== undefined) return slip;
  }
  return undefined;
}

function slipInValue(name: string, value: string, seen: readonly string[]): string | undefined {
  if (value.includes('*')) {
    const meant = seen.filter(wildcard(value));
    const examples = meant.length > 0 ? `, such as ${few(meant, 'or')},` : '';
    return `Only a tool can have a wildcard. Name one ${name}${examples} or leave ${name} out to mean all.`;
  }
  if (name === 'args' && !/^([\w-]{12}|[\w-]{32})$/.test(value))
    return 'args is the argsHash of a call in the audit.';
  if (seen.some((one) => (isAboutTheCall(name) ? fold(one) === fold(value) : one === value)))
    return undefined;
  // Ids and models that differ in one character are different ones, and not slips.
  const plain = (text: string): string => (name === 'model' ? fold(text).replace(/\W/g, '') : fold(text));
  const meant =
    name === 'category' ? slipsFor(value, seen) : seen.filter((one) => plain(one) === plain(value));
  return meant.length === 0
    ? undefined
    : `No call has had the ${name} "${value}". Did you mean ${few(meant, 'or')}?`;
}

function allTools(context: AdminContext): [string, ToolPolicy][] {
  return policiesOf(context).flatMap(({ tools }) => Object.entries(tools));
}

function categoriesIn(tools: readonly [string, ToolPolicy][]): string[] {
  return [
    'model',
    ...tools.flatMap(([, { category }]) => (category?.startsWith('$') ? [] : (category ?? []))),
  ];
}
