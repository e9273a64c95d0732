import type { ScopeInput } from '../engine/action.ts';
import { AdminError } from '../engine/admin-error.ts';
import { scopeOf } from '../engine/admin-input.ts';
import { plainScope } from '../engine/audit-hashes.ts';
import type { ChargeFilter } from '../ledger/charges.ts';
import type { Admin } from './admin.ts';
import { type CheckingContext, requireMatchable, requireNamesACall } from './doubts.ts';
import { explainNoCharges, explainNothing, type Named, orElse, requireKnownWords } from './filters.ts';
import { limitNamed } from './limits.ts';
import { CHARGES, FILTER, GROUPING, LIST, only, PAGED_FILTER, SIGNED } from './options.ts';

/** An admin whose methods do not succeed in silence on an unknown option, or on a name that matches nothing. */
export function strict(admin: Admin, checking: () => Promise<CheckingContext>): Admin {
  const explain = async (named: Named | undefined): Promise<void> => explainNothing(await checking(), named);
  const listed = async <Rows extends unknown[] | { total: number }>(
    found: Promise<Rows>,
    named: Named | undefined,
  ): Promise<Rows> => {
    const rows = await found;
    const isEmpty = (Array.isArray(rows) ? rows.length : rows.total) === 0;
    if (isEmpty && (named?.tool ?? named?.scope) !== undefined) await explain(named);
    return rows;
  };
  const explainCharges = async (filter?: ChargeFilter): Promise<void> =>
    explainNoCharges(await checking(), filter);
  const requireGroup = async (rule: string, input: ScopeInput): Promise<void> => {
    const context = await checking();
    const given = scopeOf(plainScope(input, context.shards.secret));
    const group = limitNamed(context, rule).per.named(given);
    if ('code' in group) return;
    if (Object.keys(group.scope).length === 0 && Object.keys(given).length > 0)
      throw new AdminError(
        'invalid_input',
        `Limit "${rule}" is one count for everyone. To change it for all, give no scope.`,
      );
    const { tool, ...scope } = group.scope;
    await requireMatchable(context, { tool, scope });
  };

  return {
    ...admin,
    async usage(rule, scope, options) {
      const usage = await admin.usage(rule, scope, only({ at: true }, options));
      if (usage.spent === '0' && usage.held === '0' && Object.keys(usage.scope).length > 0)
        await requireNamesACall(checking, usage.scope);
      return usage;
    },
    usagePage: async (query) =>
      listed(
        admin.usagePage(only({ rule: true, scope: true, search: true, offset: true, limit: true }, query)),
        { scope: query?.scope },
      ),
    async override(rule, scope, override) {
      if (only({ ...SIGNED, max: true, ttl: true }, override)?.max !== null) await requireGroup(rule, scope);
      return admin.override(rule, scope, override);
    },
    async topUp(rule, scope, topUp) {
      only({ ...SIGNED, amount: true, id: true, ttl: true }, topUp);
      await requireGroup(rule, scope);
      return admin.topUp(rule, scope, topUp);
    },
    revokeTopUp: async (rule, scope, id, signed) => admin.revokeTopUp(rule, scope, id, only(SIGNED, signed)),
    exhausted: async (query) => admin.exhausted(only({ scope: true, search: true }, query)),
    breakers: async (query) => admin.breakers(only({ scope: true, search: true }, query)),
    unknown: async (query) => listed(admin.unknown(only(LIST, query)), query),
    openCalls: async (query) => listed(admin.openCalls(only({ ...LIST, state: true }, query)), query),
    openCallPage: async (query) => listed(admin.openCallPage(only({ ...LIST, state: true }, query)), query),
    approvalPage: async (query) => listed(admin.approvalPage(only({ ...LIST, status: true }, query)), query),
    approvals: async (query) => listed(admin.approvals(only({ ...LIST, status: true }, query)), query),
    resolve: async (id, finding) =>
      admin.resolve(id, only({ ...SIGNED, happened: true, value: true, cost: true, basis: true }, finding)),
    resolveAll: async (ids, finding) => admin.resolveAll(ids, only({ ...SIGNED, happened: true }, finding)),
    correct: async (id, how) => admin.correct(id, only({ ...SIGNED, cost: true, basis: true }, how)),
    reopen: async (id, signed) => admin.reopen(id, only(SIGNED, signed)),
    async adjust(how) {
      const facts = { scope: true, tool: true, resource: true, category: true, at: true, id: true } as const;
      const { tool, scope } = only({ ...SIGNED, ...facts, cost: true, basis: true }, how) ?? {};
      await explain({ tool, scope });
      return admin.adjust(how);
    },
    call: async (name) =>
      admin.call(
        typeof name === 'string' ? name : only({ id: true, tool: true, key: true, tenant: true }, name),
      ),
    approve: async (id, how) =>
      admin.approve(
        id,
        only({ ...SIGNED, args: true, cost: true, resource: true, recipient: true, category: true }, how),
      ),
    reject: async (id, signed) => admin.reject(id, only(SIGNED, signed)),
    pause: async (target, how) => admin.pause(target, only({ ...SIGNED, abort: true, force: true }, how)),
    resume: async (target, signed) => admin.resume(target, only(SIGNED, signed)),
    reset: async (rule, scope, how) => admin.reset(rule, scope, only({ ...SIGNED, force: true }, how)),
    audit: (filter) =>
      orElse(
        () => admin.audit(requireKnownWords(only(PAGED_FILTER, filter))),
        async () => (filter?.cursor === undefined ? explain(filter) : undefined),
      ),
    async auditPage(query) {
      const page = await admin.auditPage(
        requireKnownWords(only({ ...PAGED_FILTER, timeoutMs: true }, query)),
      );
      if (page.events.length === 0 && !page.more && query?.cursor === undefined) await explain(query);
      return page;
    },
    follow: (filter, from) =>
      admin.follow(requireKnownWords(only(FILTER, filter)), only({ cursor: true, signal: true }, from)),
    async spend(query) {
      const report = await admin.spend(only({ ...CHARGES, ...GROUPING }, query));
      if (report.total === 0) await explainCharges(query);
      return report;
    },
    charges: (filter) =>
      orElse(
        () => admin.charges(only(CHARGES, filter)),
        () => explainCharges(filter),
      ),
    index: async (how) =>
      admin.index(only({ rebuild: true, reseal: true, offload: true, signal: true, onProgress: true }, how)),
    checkpoint: async (how) =>
      admin.checkpoint(only({ privateKey: true, signal: true, onProgress: true }, how)),
    verify: async (how) => admin.verify(only({ checkpoint: true, publicKey: true, onProgress: true }, how)),
    recover: async (signed) => admin.recover(only(SIGNED, signed)),
    prune: async (how) =>
      admin.prune(only({ ...SIGNED, before: true, dryRun: true, force: true, onProgress: true }, how)),
    erase: async (tenant, how) =>
      admin.erase(tenant, only({ ...SIGNED, dryRun: true, force: true, onProgress: true }, how)),
  };
}
