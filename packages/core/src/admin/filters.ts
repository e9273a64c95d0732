import { AdminError } from '../engine/admin-error.ts';
import { CALLS } from '../engine/cost.ts';
import { CODES } from '../engine/decision.ts';
import { EVENT_TYPES, type Scope } from '../engine/events.ts';
import { isAboutTheCall } from '../engine/pause-targets.ts';
import { auditPage } from '../ledger/audit.ts';
import { type ChargeFilter, namesIn } from '../ledger/charge-filter.ts';
import type { NameKind } from '../ledger/rows.ts';
import { few, similarTo, slipsFor, suggestion } from '../values/similar.ts';
import type { ScopeInput } from '../engine/action.ts';
import { scopeOf } from '../engine/admin-input.ts';
import { type AdminContext, policiesOf } from './context.ts';
import { requireMatchable, toolsOf } from './slips.ts';

const TIERS = [
  'declared',
  'charged',
  'reconciled',
  'operator',
  'adjustment',
  'onUnknown',
  'self_reported',
  'provider_tokenizer',
  'generic_fallback',
];

/** The parts of a filter that name something. */
export interface Named {
  type?: string | readonly string[] | undefined;
  code?: string | undefined;
  tool?: string | undefined;
  rule?: string | undefined;
  shadow?: string | true | undefined;
  job?: string | undefined;
  scope?: ScopeInput | undefined;
}

/** Refuses a type or a code that no event can have. */
export function requireKnownWords<F extends Named | undefined>(filter: F): F {
  const { type, code, tool }: Named = filter ?? {};
  const require = (what: string, word: string, words: readonly string[]): void => {
    if (!words.includes(word))
      throw new AdminError(
        'invalid_input',
        `No event has the ${what} "${word}". ${suggestion(String(word), words)}`,
      );
  };
  for (const one of [type ?? []].flat()) require('type', one, EVENT_TYPES);
  if (Array.isArray(type) && type.length === 0)
    throw new AdminError('invalid_input', 'type is an empty list.');
  if (code !== undefined) require('code', code, CODES);
  if (tool?.includes('*'))
    throw new AdminError('invalid_input', 'A filter takes the whole name of a tool, with no wildcard.');
  return filter;
}

/**
 * For a filter that has matched nothing: refuses it if it looks like a slip. The audit outlives the policy, so
 * a tool or a rule that is merely not in it is no error.
 */
export async function explainNothing(
  context: AdminContext,
  { tool, rule, shadow, job, scope }: Named = {},
): Promise<void> {
  const policies = policiesOf(context);
  const rules = policies.flatMap((policy) => policy.rules ?? []);
  const refuse = (what: string, typed: string, meant: readonly string[]): void => {
    if (meant.length > 0 && !meant.includes(typed))
      throw new AdminError(
        'not_found',
        `Nothing has the ${what} "${typed}". Did you mean ${few(meant, 'or')}?`,
      );
  };
  if (tool !== undefined) {
    const names = [...new Set(policies.flatMap(({ tools }) => Object.keys(tools)))];
    const isListed = toolsOf(context, { tool, scope: {} }).length > 0;
    refuse(
      'tool',
      tool,
      isListed ? names.filter((name) => name.toLowerCase() === tool.toLowerCase()) : similarTo(tool, names),
    );
  }
  const ids = rules.map(({ id }) => id);
  for (const id of [rule, shadow]) if (typeof id === 'string') refuse('rule', id, slipsFor(id, ids));
  const values: Scope = Object.fromEntries(
    Object.entries(scopeOf({ job, ...scope })).filter(([name]) => !isAboutTheCall(name)),
  );
  if (Object.keys(values).length > 0) await requireMatchable(context, { scope: values });
}

/** The same for charges. Models and the like are few and are no tenant's own, so one that no charge has had is a slip. */
export async function explainNoCharges(context: AdminContext, filter: ChargeFilter = {}): Promise<void> {
  const { tool, job, agent, tenant, scope, resource, category, model = scope?.model } = filter;
  await explainNothing(context, { tool, job, scope: { agent, tenant, ...scope } });
  if ((resource ?? category) !== undefined)
    await requireMatchable(context, { scope: scopeOf({ resource, category }) });

  // The index knows values in any letter case, however old their calls are.
  for (const [name, value] of Object.entries(scopeOf({ resource, job, agent, tenant, ...scope }))) {
    const within = name === 'tenant' ? {} : { tenant: tenant ?? scope?.tenant };
    const { events } = await auditPage(context.ledger, { search: value, scope: within, reverse: true });
    const found = events.map((event) => (name === 'resource' ? event.resource : event.scope?.[name]));
    const meant = found.find((one) => one?.toLowerCase() === value.toLowerCase());
    if (meant !== undefined && !found.includes(value))
      throw new AdminError('not_found', `No charge has had the ${name} "${value}". Did you mean ${meant}?`);
  }

  const seen = await context.ledger.use(namesIn);
  const meters = policiesOf(context).flatMap(({ tools, rules = [] }) => [
    ...Object.values(tools).flatMap(({ cost = {} }) => Object.keys(cost)),
    ...rules.flatMap((rule) => (rule.type === 'limit' ? rule.meter : [])),
  ]);
  const possible: Partial<Record<NameKind, string[]>> = {
    tier: TIERS,
    meter: ['USD', ...meters.map((meter) => meter.toUpperCase()).filter((meter) => meter !== CALLS)],
  };
  const typed = { ...filter, model, meter: filter.meter && String(filter.meter).toUpperCase() };
  for (const kind of ['provider', 'model', 'tier', 'serviceTier', 'priceVersion', 'meter'] as const) {
    const known = [...seen(kind), ...(possible[kind] ?? [])];
    const value = String(typed[kind]);
    if (typed[kind] !== undefined && !known.includes(value))
      throw new AdminError(
        'not_found',
        `No charge has had the ${kind} "${value}". ${suggestion(value, known)}`,
      );
  }
}

/** Passes events on, and calls `explain` if there were none. */
export async function* orElse<T>(
  events: () => AsyncIterable<T>,
  explain: () => Promise<void>,
): AsyncGenerator<T> {
  let isEmpty = true;
  for await (const event of events()) {
    isEmpty = false;
    yield event;
  }
  if (isEmpty) await explain();
}
