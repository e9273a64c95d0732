import type { ScopeInput } from '../engine/action.ts';
import { AdminError } from '../engine/admin-error.ts';
import { scopeOf } from '../engine/admin-input.ts';
import type { Usage } from '../engine/rules/limit/usage.ts';
import { CHARGE_FACTS } from '../ledger/charge-filter.ts';
import { spend, type SpendQuery, type SpendReport } from '../ledger/spend.ts';
import { usagePage } from '../ledger/usage.ts';
import type { AdminContext } from './context.ts';
import { usage } from './limits.ts';
import { GROUPING, only } from './options.ts';

/** What one scope, such as a tenant, may see of itself. It can change nothing. */
export interface Reader {
  /** Where one of its own limits stands, with its credits and its reset time. */
  usage(rule: string, options?: { at?: number | undefined }): Promise<Usage>;
  /** Every enforced limit that is counted for it alone, also those that it has not used. Of one rule, the 1,000 fullest counts. */
  allUsage(): Promise<Usage[]>;
  /** What its finished calls cost. */
  spend(query?: ReaderSpendQuery): Promise<SpendReport>;
}

/** A report on spend, which cannot name a scope. */
export type ReaderSpendQuery = Pick<SpendQuery, (typeof SPEND_OPTIONS)[number]>;

const SPEND_OPTIONS = [...GROUPING, ...CHARGE_FACTS, 'job', 'meter', 'since', 'until'] as const;
const MAX_ROWS = 1000;

export function reader(current: () => Promise<AdminContext>, input: ScopeInput): Reader {
  const scope = scopeOf(input);
  const names = Object.keys(scope);
  // A tenant that is undefined must not widen a reader to everyone.
  if (names.length === 0 || names.length < Object.keys(input).length)
    throw new AdminError(
      'invalid_input',
      'A reader needs a scope, such as { tenant }, with a value for each name.',
    );

  /** The limits whose every count belongs to one holder of this scope. */
  const ownLimits = ({ rulebook }: AdminContext): { id: string; isOneCount: boolean }[] =>
    rulebook.rules.flatMap(({ id, written, shadow, rule: { per } }) => {
      if (written.type !== 'limit' || shadow || per === undefined) return [];
      const isOwn = names.every((name) => per.names.includes(name));
      return isOwn ? { id, isOneCount: per.names.length === names.length } : [];
    });

  return {
    async usage(rule, options) {
      const context = await current();
      if (!ownLimits(context).some(({ id, isOneCount }) => id === rule && isOneCount))
        throw new AdminError('not_found', 'This scope has no limit of that name to itself.');
      return usage(context, rule, scope, only(['at'], options)?.at);
    },
    async allUsage() {
      const context = await current();
      const rows = ownLimits(context).map(async ({ id, isOneCount }) =>
        isOneCount
          ? usage(context, id, scope)
          : (await usagePage(context.ledger, context.rulebook, { rule: id, scope, limit: MAX_ROWS })).rows,
      );
      return (await Promise.all(rows)).flat();
    },
    spend: async (query) =>
      spend((await current()).ledger, { ...only(SPEND_OPTIONS, query), scope }, { hidesNames: true }),
  };
}
