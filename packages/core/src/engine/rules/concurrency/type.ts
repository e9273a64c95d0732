import * as v from 'valibot';
import { duration, integer, object } from '../../../policy/fields.ts';
import { durationMs } from '../../../values/duration.ts';
import { count } from '../../../values/words.ts';
import type { Claim, ClaimKind, Retention, Rule } from '../../rule.ts';
import { Per, perCallFault } from '../common/per.ts';
import { queuedSlotCheck, slotCheck } from './check.ts';
import { sharedQueue } from './queue.ts';
import { sharedSlots, Slots } from './slots.ts';
import type { RuleType } from '../common/rule-type.ts';
import { common, perField } from '../common/schema.ts';
import { otherwise, perInWords } from '../common/words.ts';
import type { StoredNames } from '../../recorded/names.ts';

const schema = object({
  type: v.literal('concurrency'),
  ...common,
  max: integer(1, 10_000),
  wait: v.optional(duration),
  per: perField,
});

type Written = v.InferOutput<typeof schema>;

function compile(
  { id, max, wait, per: counted = [] }: Written,
  _retention: Retention,
  names: StoredNames,
): Rule {
  const per = new Per(id, `running:${names.rule(id)}`, counted, names);
  const check = wait === undefined ? slotCheck : queuedSlotCheck;
  const allows = (most: number | string): string =>
    `Rule "${id}" allows ${most} calls at a time. Try again when one has finished.`;
  const [own, shared] = [allows(max), allows('no more')];
  return {
    per,
    waitMs: wait === undefined ? undefined : durationMs(wait),
    bind({ facts, tool }) {
      const groups = per.of(facts, tool?.vendor);
      if (!Array.isArray(groups)) return { decision: groups };
      return groups.map(({ key, scope }) =>
        check({ rule: id, key, max, message: scope.tenant === facts.scope.tenant ? own : shared }),
      );
    },
    reset(scope) {
      const group = per.named(scope);
      return 'code' in group ? group : { key: group.key, apply: (txn) => txn.shared(group.key).remove() };
    },
  };
}

const concurrencyClaim: ClaimKind<Claim> = {
  renew(txn, claim, attempt, leaseEnd) {
    txn.draft(claim.key, Slots).take(attempt, leaseEnd);
    return claim;
  },
  linger: (txn, { key }, attempt, leaseEnd) => txn.draft(key, Slots).changeLingering(attempt, leaseEnd),
  settle(txn, { key }, { attempt, stillRunning }) {
    if (!stillRunning) txn.draft(key, Slots).free(attempt);
    return undefined;
  },
};

/** Caps the calls in flight. */
export const concurrencyType: RuleType<typeof schema> = {
  schema,
  faults: perCallFault,
  inWords: (rule) =>
    `at most ${count(rule.max, 'call')} at a time, ${perInWords(rule.per)}. ${rule.wait === undefined ? otherwise(rule) : `Others wait in line for up to ${rule.wait}, and are then denied.`}`,
  compile,
  claims: concurrencyClaim,
  shared: [sharedSlots, sharedQueue],
};
