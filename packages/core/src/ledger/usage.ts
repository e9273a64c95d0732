import { plainScope } from '../engine/audit-hashes.ts';
import type { AuditEvent } from '../engine/events.ts';
import { LISTS } from '../engine/keys.ts';
import { standingOf } from '../engine/operations/standings.ts';
import type { Rulebook } from '../engine/rulebook.ts';
import { reserveKey } from '../engine/rules/limit/credit-list.ts';
import { Limit } from '../engine/rules/limit/limit.ts';
import type { StoredCounter } from '../engine/rules/limit/stored-counter.ts';
import type { Usage } from '../engine/rules/limit/usage.ts';
import { hashOf } from '../values/hash.ts';
import type { Ledger } from './ledger.ts';
import { type ListPage, listPage, type ListQuery } from './list-page.ts';
import { listAll, type Listing } from './listing.ts';

/** Which counters to list. A search looks in the rule's id and the scope. */
export interface UsageQuery extends Pick<ListQuery, 'scope' | 'search' | 'offset' | 'limit'> {
  rule?: string | undefined;
}

/** Some counters, and how many match in all. */
export type UsagePage = ListPage<Usage>;

export async function allUsage(ledger: Ledger, rulebook: Rulebook): Promise<Usage[]> {
  const all: Usage[] = [];
  for (const shard of ledger.shards.all)
    for await (const page of listAll(shard, counters(ledger, rulebook)))
      for (const [, one] of page) if (one) all.push(one.row());
  return all;
}

export function usagePage(ledger: Ledger, rulebook: Rulebook, query: UsageQuery): Promise<ListPage<Usage>> {
  const rules = query.rule === undefined ? undefined : [query.rule];
  return ledger.use((db) => listPage(ledger, db, counters(ledger, rulebook), query, rules));
}

/** The counters of a policy's limits, the fullest first. */
export function counters({ shards }: Ledger, rulebook: Rulebook): Listing<Usage> {
  const written = rulebook.rules.filter(({ rule }) => rule instanceof Limit).map(({ written }) => written);
  return {
    table: 'counters',
    lists: [LISTS.counters],
    version: hashOf(JSON.stringify(written, (name, value: unknown) => (name === 'was' ? undefined : value))),
    otherKey: (txn, key) => txn.shared<StoredCounter>(key).value?.credits?.reserve && reserveKey(key),
    read(txn, key) {
      const { usage, changesAt: staleAt = 0 } = standingOf(txn, rulebook, key) ?? {};
      if (usage === undefined) return undefined;
      const { rule, scope } = usage;
      return { row: () => usage, kind: rule, rank: -fullnessOf(usage), staleAt, scope, text: () => rule };
    },
    noting: (keys) => (event) => {
      for (const key of [...(event.counters ?? []), ...(event.attempts ?? [])]) keys.add(key);
      // An operator's event names a rule. A refusal names no counter either, but may have brought one a new maximum.
      const looked = event.counters ? [] : Object.keys(event.lookups ?? {});
      for (const rule of event.argsHash === undefined && event.rule ? [event.rule, ...looked] : looked) {
        const key = counterNamed(rulebook, rule, event, shards.secret);
        if (key) keys.add(key);
      }
    },
  };
}

function counterNamed(
  rulebook: Rulebook,
  rule: string,
  { scope }: AuditEvent,
  secret: string,
): string | undefined {
  const group = scope && rulebook.limits.get(rulebook.names.rule(rule))?.per.named(plainScope(scope, secret));
  return group && 'key' in group ? group.key : undefined;
}

/** Only for sorting, so it need not be exact. */
function fullnessOf({ max, spent, held, remaining }: Usage): number {
  const used = Number(spent) + Number(held);
  const whole = remaining === '0' ? Math.min(used, Number(max)) : used + Number(remaining);
  return max === 'unlimited' ? -1 : whole > 0 ? used / whole : 1;
}
