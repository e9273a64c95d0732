import { randomUUID } from 'node:crypto';
import type { ScopeInput } from '../engine/action.ts';
import { AdminError } from '../engine/admin-error.ts';
import { scopeOf, validated } from '../engine/admin-input.ts';
import type { Signed } from '../engine/events.ts';
import { LISTS } from '../engine/keys.ts';
import { overrideLimit, revokeCredit, topUpLimit } from '../engine/operations/change-limit.ts';
import { read } from '../engine/operations/read.ts';
import type { Group } from '../engine/rules/common/per.ts';
import { Counter } from '../engine/rules/limit/counter.ts';
import type { StoredCounter } from '../engine/rules/limit/stored-counter.ts';
import { Limit } from '../engine/rules/limit/limit.ts';
import { type Usage, usageOf } from '../engine/rules/limit/usage.ts';
import { type AmountInput, formatAmount, parseAmount } from '../values/amount.ts';
import { durationMs } from '../values/duration.ts';
import { type AdminContext, collect, signature } from './context.ts';
import { requireMatchable } from './slips.ts';

const MAX_ID_LENGTH = 256;

/** A maximum for one scope. `null` goes back to the rule's own. */
export interface Override extends Signed {
  max: AmountInput | null;
  /** A duration such as `24h`, after which the maximum is what it was before. */
  ttl?: string | undefined;
}

/** A credit for one scope. It is spent once, after the allowance. */
export interface TopUp extends Signed {
  amount: AmountInput;
  /** Such as the purchase's id. A scope gets the top-up of one id once, however often it is sent. */
  id?: string | undefined;
  /** A duration such as `30d`. Without it, the credit never expires. */
  ttl?: string | undefined;
}

export function limitNamed(context: AdminContext, id: string): Limit {
  const { rule: limit } = context.rulebook.named(id);
  if (!(limit instanceof Limit) || limit.perCall)
    throw new AdminError('invalid_input', `Rule "${id}" is not a limit that keeps a count.`);
  return limit;
}

/** Refuses to change a limit for a scope that it does not count by, or that looks like a slip. */
async function requireGroup(context: AdminContext, rule: string, input: ScopeInput): Promise<void> {
  const given = scopeOf(input);
  const group = limitNamed(context, rule).per.named(given);
  if ('code' in group) return;
  if (Object.keys(group.scope).length === 0 && Object.keys(given).length > 0)
    throw new AdminError(
      'invalid_input',
      `Limit "${rule}" is one count for everyone. To change it for all, give no scope.`,
    );
  const { tool, ...scope } = group.scope;
  await requireMatchable(context, { tool, scope });
}

async function locate(
  context: AdminContext,
  id: string,
  scope: ScopeInput | undefined,
): Promise<{ limit: Limit; group: Group }> {
  const limit = limitNamed(context, id);
  const group = limit.per.named(scopeOf(scope));
  if ('code' in group) throw new AdminError('invalid_input', group.message);
  const isBareJob = group.scope.tenant === undefined && ('job' in group.scope || 'rootJob' in group.scope);
  return { limit, group: isBareJob ? await jobMeant(context, limit, group) : group };
}

/** A job that is named without a tenant is the one that has none, or else the only one of that name. */
async function jobMeant(context: AdminContext, limit: Limit, bare: Group): Promise<Group> {
  if ((await context.shards.forScope({}).committer.submit(read(bare.key))).value) return bare;
  const [only = bare, another] = await collect(context, LISTS.counters, (key, { scope }: StoredCounter) => {
    if (Object.entries(bare.scope).some(([name, value]) => scope[name] !== value)) return undefined;
    const group = limit.per.named(scope);
    return 'key' in group && group.key === key ? group : undefined;
  });
  if (another)
    throw new AdminError('invalid_input', 'Several tenants have a job of that name. Give its tenant too.');
  return only;
}

export async function usage(
  context: AdminContext,
  id: string,
  scope?: ScopeInput,
  at?: number,
): Promise<Usage> {
  const { limit, group } = await locate(context, id, scope);
  if (at !== undefined && !['calendar', 'lookup'].includes(limit.window.kind))
    throw new AdminError('invalid_input', 'at applies only to a window with periods.');
  return context.shards.forScope(group.scope).committer.submit({
    keys: [group.key],
    repeatable: true,
    apply(txn) {
      const { exactFrom } = limit.spanOf(limit.allowanceOf(txn.draft(group.key, Counter), txn.now), txn.now);
      if (at !== undefined && !(at >= exactFrom && at <= txn.now)) {
        throw new AdminError(
          'invalid_input',
          'at must be in this period or the one before. The audit has older spend.',
        );
      }
      return usageOf(txn, limit, group, at);
    },
  });
}

function amountOf(input: unknown, name: string): string {
  const amount = parseAmount(input);
  if (amount === undefined)
    throw new AdminError('invalid_input', `${name} must be an amount such as "12.50".`);
  return formatAmount(amount);
}

function ttlOf(ttl: string | undefined): number | undefined {
  return ttl === undefined ? undefined : validated(() => durationMs(ttl));
}

function idOf(id: unknown): string {
  if (typeof id === 'string' && id.trim() !== '' && id.length <= MAX_ID_LENGTH) return id.trim();
  throw new AdminError('invalid_input', `id must be text of at most ${MAX_ID_LENGTH} characters.`);
}

export async function override(
  context: AdminContext,
  rule: string,
  scope: ScopeInput,
  input: Override,
): Promise<Usage> {
  const signed = signature(input);
  const amount =
    input.max === null ? undefined : input.max === 'unlimited' ? input.max : amountOf(input.max, 'max');
  const ttlMs = ttlOf(input.ttl);
  if (amount === undefined && ttlMs !== undefined)
    throw new AdminError('invalid_input', 'A ttl needs a max. To go back to the rule, give none.');
  if (amount !== undefined) await requireGroup(context, rule, scope);
  const { limit, group } = await locate(context, rule, scope);
  return context.shards
    .forScope(group.scope)
    .committer.submit(overrideLimit(limit, group, { amount, ttlMs }, signed));
}

export async function topUp(
  context: AdminContext,
  rule: string,
  scope: ScopeInput,
  input: TopUp,
): Promise<Usage> {
  const signed = signature(input);
  const amount = amountOf(input.amount, 'amount');
  if (amount === '0') throw new AdminError('invalid_input', 'amount must be more than 0.');
  const credit = { id: idOf(input.id ?? randomUUID()), amount, ttlMs: ttlOf(input.ttl) };
  await requireGroup(context, rule, scope);
  const { limit, group } = await locate(context, rule, scope);
  return context.shards.forScope(group.scope).committer.submit(topUpLimit(limit, group, credit, signed));
}

export async function revokeTopUp(
  context: AdminContext,
  rule: string,
  scope: ScopeInput,
  id: string,
  input: Signed,
): Promise<Usage> {
  const signed = signature(input);
  const { limit, group } = await locate(context, rule, scope);
  return context.shards.forScope(group.scope).committer.submit(revokeCredit(limit, group, idOf(id), signed));
}
