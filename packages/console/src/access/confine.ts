import { type Admin, AdminError, type PauseTarget, type Scope, type ScopeInput } from '@pawl/core';
import { isDeepStrictEqual } from 'node:util';
import { Forbidden } from './operator.ts';

/** All of the admin that an endpoint can reach. Each method that is added here has to be confined below. */
export type Reach = Pick<
  Admin,
  | 'approval'
  | 'approvalPage'
  | 'approve'
  | 'auditPage'
  | 'backlog'
  | 'breakers'
  | 'call'
  | 'correct'
  | 'exhausted'
  | 'losses'
  | 'matches'
  | 'names'
  | 'openCallPage'
  | 'outlook'
  | 'override'
  | 'pause'
  | 'pauses'
  | 'policies'
  | 'reader'
  | 'recover'
  | 'reject'
  | 'reopen'
  | 'reset'
  | 'resolve'
  | 'resolveAll'
  | 'resume'
  | 'revokeTopUp'
  | 'spend'
  | 'topUp'
  | 'usagePage'
  | 'verify'
>;

/** What a confined operator is told in place of any `not_found`, whose suggestions come from every tenant. */
export const NOTHING_FOUND = 'Your tenant has nothing of that name or id.';

/** The admin for one tenant. Another tenant's id is answered like one that does not exist. */
export function confine(admin: Admin, tenant: string): Reach {
  const refuse = (): never => {
    throw new Forbidden(`You can see and change only what belongs to the tenant ${tenant}.`);
  };
  const isOwn = (row: { scope?: Scope | undefined } | undefined): boolean => row?.scope?.tenant === tenant;
  const own = <Row extends { scope?: Scope | undefined }>(row: Row | undefined): Row | undefined =>
    isOwn(row) ? row : undefined;
  const narrowed = <Query extends { scope?: ScopeInput | undefined }>(query?: Query): Query => {
    if ((query?.scope?.tenant ?? tenant) !== tenant) refuse();
    return { ...query, scope: { ...query?.scope, tenant } } as never;
  };
  const ownTarget = (target: PauseTarget): PauseTarget =>
    target !== 'all' && target.tenant === tenant ? target : refuse();
  const ownId = async (id: string, find: 'approval' | 'call'): Promise<string> => {
    if (isOwn(await admin[find](id))) return id;
    throw new AdminError('not_found', NOTHING_FOUND);
  };
  /** A rule ignores names that it is not counted per, so naming the tenant does not make a count its own. */
  const ownCount = async (rule: string, scope: ScopeInput): Promise<ScopeInput> =>
    scope.tenant === tenant && isOwn(await admin.usage(rule, scope)) ? scope : refuse();

  return {
    approvalPage: async (query) => admin.approvalPage(narrowed(query)),
    openCallPage: async (query) => admin.openCallPage(narrowed(query)),
    breakers: async (query) => admin.breakers(narrowed(query)),
    usagePage: async (query) => admin.usagePage(narrowed(query)),
    auditPage: async (query) => admin.auditPage(narrowed(query)),
    spend: async (query) => admin.spend(narrowed(query)),
    // A limit that the tenant shares can refuse its calls too, and has others' figures.
    exhausted: async (query) => (await admin.exhausted(narrowed(query))).filter(isOwn),
    reader: (scope) => admin.reader(narrowed({ scope }).scope),
    async names() {
      const { rows } = await admin.spend({ scope: { tenant }, by: ['tool', 'model'] });
      const seen = (name: 'tool' | 'model'): string[] => [...new Set(rows.flatMap((row) => row[name] ?? []))];
      const none = { vendors: [], providers: [], tiers: [], meters: [], scopeNames: [], tokenClasses: [] };
      return { ...none, tools: seen('tool'), models: seen('model') };
    },

    approval: async (id) => own(await admin.approval(id)),
    outlook: async (id) => admin.outlook(await ownId(id, 'approval')),
    approve: async (id, how) => admin.approve(await ownId(id, 'approval'), how),
    reject: async (id, how) => admin.reject(await ownId(id, 'approval'), how),
    call: async (name) => own(await admin.call(name)),
    resolve: async (id, how) => admin.resolve(await ownId(id, 'call'), how),
    resolveAll: async (ids, how) =>
      admin.resolveAll(await Promise.all(ids.map((id) => ownId(id, 'call'))), how),
    correct: async (id, how) => admin.correct(await ownId(id, 'call'), how),
    reopen: async (id, how) => admin.reopen(await ownId(id, 'call'), how),

    topUp: async (rule, scope, how) => admin.topUp(rule, await ownCount(rule, scope), how),
    override: async (rule, scope, how) => admin.override(rule, await ownCount(rule, scope), how),
    revokeTopUp: async (rule, scope, id, how) =>
      admin.revokeTopUp(rule, await ownCount(rule, scope), id, how),
    async reset(rule, scope, how) {
      const query = { scope: { tenant } };
      const stopped = [...(await admin.breakers(query)), ...(await admin.exhausted(query)).filter(isOwn)];
      if (!stopped.some((row) => row.rule === rule && isDeepStrictEqual(row.scope, scope))) refuse();
      return admin.reset(rule, scope, how);
    },

    matches: async (target) => admin.matches(ownTarget(target)),
    pause: async (target, how) => admin.pause(ownTarget(target), how),
    resume: async (target, how) => admin.resume(ownTarget(target), how),
    // That everything is paused concerns the tenant too. Who did it, and why, does not.
    pauses: async () =>
      (await admin.pauses()).flatMap((pause) =>
        coversAll(pause) ? { ...pause, by: 'an operator', reason: undefined } : (own(pause) ?? []),
      ),
    losses: async () =>
      (await admin.losses()).map((loss) => ({ ...loss, calls: 0, cost: {}, changes: 0, message: '' })),

    backlog: async () => refuse(),
    policies: async () => refuse(),
    recover: async () => refuse(),
    verify: async () => refuse(),
  };
}

/** Whether a pause is of everything. */
export function coversAll({ scope, tool }: { scope: Scope; tool?: string | undefined }): boolean {
  return tool === undefined && Object.keys(scope).length === 0;
}
