import { AdminError } from '../admin-error.ts';
import type { Scope, Signed } from '../events.ts';
import { type HaltedJob, haltKey, haltOf } from '../halts.ts';
import type { Rulebook } from '../rulebook.ts';
import { Limit } from '../rules/limit/limit.ts';
import type { Usage } from '../rules/limit/usage.ts';
import { NeedKeys, type Operation } from '../txn.ts';

/** Clears a rule's state for one scope: it closes a breaker, or lets a halted job go on. */
export function resetRule(
  rulebook: Rulebook,
  named: string,
  scope: Scope,
  { force, ...signed }: Signed & { force?: boolean | undefined },
): Operation<void> {
  const id = rulebook.currentRule(named);
  const halt = haltKey(scope);
  // A job stays halted after its rule has been renamed or removed, and has to be freed all the same.
  const rule = (halt === undefined ? rulebook.named(id) : rulebook.findRule(id))?.rule;
  const state = rule?.reset?.(scope);
  if (state === undefined && halt === undefined && !rule?.stopsJobs)
    throw new AdminError('invalid_input', `Rule "${id}" has nothing to reset.`);
  if (state !== undefined && 'code' in state) throw new AdminError('invalid_input', state.message);

  return {
    keys: [state?.key, halt].filter((key) => key !== undefined),
    apply(txn) {
      const wasHalted =
        halt !== undefined && rulebook.currentRule(txn.get<HaltedJob>(halt)?.rule ?? '') === id;
      if (!wasHalted && (state === undefined || txn.shared(state.key).value === undefined)) {
        throw new AdminError(
          'not_found',
          `Rule "${id}" has nothing to reset for that scope. Give its tenant too, if it has one.`,
        );
      }
      const standing = wasHalted && state === undefined && !force ? haltOf(txn, halt, rulebook) : undefined;
      if (standing instanceof NeedKeys) return standing;
      if (standing !== 'lifted' && standing?.full) throw noRoom(standing.full);
      state?.apply(txn);
      if (wasHalted) txn.delete(halt);
      const attempts = state && rule instanceof Limit ? [state.key] : undefined;
      txn.events.push({ type: 'reset', at: txn.now, rule: id, scope, attempts, ...signed });
      return undefined;
    },
  };
}

function noRoom({ rule, meter, remaining, max }: Usage): AdminError {
  return new AdminError(
    'still_enforcing',
    `A reset cannot help: limit "${rule}" has ${remaining} of ${max} ${meter} left, too little for the call that halted the job. Top it up or override it, and the job goes on by itself. With force, it goes on until its next such call.`,
  );
}
