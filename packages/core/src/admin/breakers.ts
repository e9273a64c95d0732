import type { ScopeInput } from '../engine/action.ts';
import { scopeOf } from '../engine/admin-input.ts';
import type { Scope, Signed } from '../engine/events.ts';
import { type Halt, type HaltedJob, haltOf } from '../engine/halts.ts';
import { LISTS } from '../engine/keys.ts';
import { resetRule } from '../engine/operations/reset.ts';
import type { BreakerState } from '../engine/rules/breaker.ts';
import type { ScopeQuery } from '../ledger/list-page.ts';
import { mentioning } from '../ledger/words.ts';
import { type AdminContext, collect, signature } from './context.ts';

/** A failure breaker that is open, or a job that a rule has halted. */
export interface OpenBreaker {
  kind: 'breaker' | 'job';
  rule: string;
  scope: Scope;
  message: string;
  /** When a failure breaker lets its next probe through. */
  openUntil?: number | undefined;
  /** Its rule is in shadow mode, so it stops nothing. */
  shadow?: true | undefined;
}

/** How to reset. */
export interface ResetOptions extends Signed {
  /** Lets a job go on although the limit that halted it still has no room. */
  force?: boolean | undefined;
}

export async function openBreakers(context: AdminContext, query: ScopeQuery = {}): Promise<OpenBreaker[]> {
  const { rulebook, shards } = context;
  const values = Object.entries(scopeOf(query.scope));
  const isInScope = ({ scope }: { scope: Scope }): boolean =>
    values.every(([name, value]) => scope[name] === value);
  const breakers = await collect(
    context,
    LISTS.breakers,
    (_key, { rule, scope, failures, openUntil }: BreakerState): OpenBreaker => ({
      kind: 'breaker',
      rule: rulebook.currentRule(rule),
      scope: { ...scope },
      message: `${failures} calls in a row failed.`,
      openUntil,
      ...(rulebook.findRule(rule)?.shadow && { shadow: true }),
    }),
  );
  const halted = await collect(context, LISTS.haltedJobs, (key, { scope }: HaltedJob) => ({ key, scope }));
  const jobs = await Promise.all(
    halted.filter(isInScope).map(async ({ key, scope }): Promise<OpenBreaker[]> => {
      const halt = await shards.forScope(scope).committer.submit<Halt | 'lifted' | undefined>({
        keys: [key],
        repeatable: true,
        apply: (txn) => haltOf(txn, key, rulebook),
      });
      return typeof halt === 'object'
        ? [{ kind: 'job', rule: halt.rule, scope: { ...scope }, message: halt.message }]
        : [];
    }),
  );
  return [...breakers.filter(isInScope), ...jobs.flat()].filter(mentioning(query.search));
}

export async function reset(
  context: AdminContext,
  id: string,
  input: ScopeInput,
  options: ResetOptions,
): Promise<void> {
  const given = { ...signature(options), force: options.force };
  const scope = scopeOf(input);
  await context.shards.forScope(scope).committer.submit(resetRule(context.rulebook, id, scope, given));
}
