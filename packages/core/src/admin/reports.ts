import { END } from '../commit/log.ts';
import { plainScope } from '../engine/audit-hashes.ts';
import { audit, auditEnd, auditPage } from '../ledger/audit.ts';
import { charges } from '../ledger/charges.ts';
import { follow } from '../ledger/follow.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { ListPage } from '../ledger/list-page.ts';
import { spend } from '../ledger/spend.ts';
import { usagePage } from '../ledger/usage.ts';
import type { Admin } from './admin.ts';
import { approvalPage } from './approvals.ts';
import type { AdminContext } from './context.ts';
import { explainNoCharges, explainNothing, type Named, orElse, requireKnownWords } from './filters.ts';
import { limitNamed } from './limits.ts';
import { openCallPage } from './open-calls.ts';
import { CHARGES, FILTER, GROUPING, LIST, only, PAGED_FILTER, SCOPED } from './options.ts';

type Lists = 'usagePage' | 'unknown' | 'openCalls' | 'openCallPage' | 'approvals' | 'approvalPage';
type Reports = Pick<Admin, Lists | 'audit' | 'auditPage' | 'auditEnd' | 'follow' | 'spend' | 'charges'>;

/** The admin's methods that take a filter. One that finds nothing is refused if it looks like a slip. */
export function reports(
  ledger: Ledger,
  current: () => Promise<AdminContext>,
  currentOrGiven: () => Promise<AdminContext>,
): Reports {
  const explain = async (named: Named | undefined): Promise<void> =>
    explainNothing(await currentOrGiven(), named);
  const explained = async <Row>(page: ListPage<Row>, named: Named | undefined): Promise<ListPage<Row>> => {
    if (page.total === 0 && (named?.tool ?? named?.scope) !== undefined) await explain(named);
    return page;
  };
  const methods: Reports = {
    async usagePage(query) {
      const { rule: id, scope } = only([...SCOPED, 'rule', 'offset', 'limit'], query) ?? {};
      const context = await current();
      const rule = id === undefined ? undefined : limitNamed(context, id).id;
      const plain = { ...query, rule, scope: plainScope(scope, ledger.shards.secret) };
      return explained(await usagePage(ledger, context.rulebook, plain), { scope });
    },
    unknown: async (query) => methods.openCalls({ ...only(LIST, query), state: ['unknown'] }),
    openCalls: async (query) => (await methods.openCallPage({ ...query, limit: query?.limit ?? END })).rows,
    openCallPage: async (query) =>
      explained(await openCallPage(ledger, only([...LIST, 'state'], query)), query),
    approvals: async (query) => (await methods.approvalPage({ ...query, limit: query?.limit ?? END })).rows,
    approvalPage: async (query) =>
      explained(await approvalPage(ledger, only([...LIST, 'status'], query)), query),
    audit: (filter) =>
      orElse(
        () => audit(ledger, requireKnownWords(only(PAGED_FILTER, filter))),
        async () => (filter?.cursor === undefined ? explain(filter) : undefined),
      ),
    async auditPage(query) {
      const page = await auditPage(ledger, requireKnownWords(only([...PAGED_FILTER, 'timeoutMs'], query)));
      if (page.events.length === 0 && !page.more && query?.cursor === undefined) await explain(query);
      return page;
    },
    auditEnd: () => auditEnd(ledger),
    follow: (filter, from) =>
      follow(ledger, requireKnownWords(only(FILTER, filter)), only(['cursor', 'signal'], from)),
    async spend(query) {
      const report = await spend(ledger, only([...CHARGES, ...GROUPING], query));
      if (report.total === 0) await explainNoCharges(await currentOrGiven(), query);
      return report;
    },
    charges: (filter) =>
      orElse(
        () => charges(ledger, only(CHARGES, filter)),
        async () => explainNoCharges(await currentOrGiven(), filter),
      ),
  };
  return methods;
}
