import {
  type Admin,
  AdminError,
  type Approval,
  type PauseTarget,
  type Scope,
  type ScopeInput,
} from '@pawl/core';
import { isDeepStrictEqual } from 'node:util';
import { targetOf } from '../api/pause-target.ts';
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

/**
 * The admin for a tenant's own staff. They see its part of the store, answer its requests and can pause it. Whatever
 * gives money back, makes room or lifts a stop is refused. Another tenant's id is answered like one that does not exist.
 */
export function confine(admin: Admin, tenant: string): Reach {
  const refuse = (): never => {
    throw new Forbidden(`That needs an operator who is not confined to the tenant ${tenant}.`);
  };
  const refused = async (): Promise<never> => refuse();
  const isOwn = (row: { scope?: Scope | undefined } | undefined): boolean => row?.scope?.tenant === tenant;
  const own = <Row extends { scope?: Scope | undefined }>(row: Row | undefined): Row | undefined =>
    isOwn(row) ? row : undefined;
  const narrowed = <Query extends { scope?: ScopeInput | undefined }>(
    query?: Query,
  ): Query & { scope: ScopeInput } => {
    if ((query?.scope?.tenant ?? tenant) !== tenant) refuse();
    return { ...query, scope: { ...query?.scope, tenant } } as never;
  };
  const wholeTenant = (target: PauseTarget): PauseTarget =>
    isDeepStrictEqual(target, { tenant }) ? target : refuse();
  const ownRequest = async (id: string): Promise<Approval> => {
    const request = own(await admin.approval(id));
    if (request === undefined) throw new AdminError('not_found', 'Your tenant has no request with that id.');
    return request;
  };
  const noRows = { rows: [], total: 0 };

  return {
    approvalPage: async (query) => admin.approvalPage(narrowed(query)).catch(unexplained(noRows)),
    openCallPage: async (query) => admin.openCallPage(narrowed(query)).catch(unexplained(noRows)),
    usagePage: async (query) => admin.usagePage(narrowed(query)).catch(unexplained(noRows)),
    auditPage: async (query) =>
      admin
        .auditPage(narrowed(query))
        .catch(unexplained({ events: [], cursor: '', more: false }))
        .then((page) => (page.more ? page : { ...page, cursor: '' })),
    breakers: async (query) => admin.breakers(narrowed(query)),
    async spend(query) {
      const { scope, ...rest } = narrowed(query);
      return admin.reader(scope).spend(rest);
    },
    // A limit that the tenant shares can refuse its calls too, and has others' figures.
    exhausted: async (query) => (await admin.exhausted(narrowed(query))).filter(isOwn),
    reader: (scope) => admin.reader(narrowed({ scope }).scope),
    async names() {
      const { rows } = await admin.reader({ tenant }).spend({ by: ['tool', 'model'] });
      const seen = (name: 'tool' | 'model'): string[] => [...new Set(rows.flatMap((row) => row[name] ?? []))];
      const none = { vendors: [], providers: [], tiers: [], meters: [], scopeNames: [], tokenClasses: [] };
      return { ...none, tools: seen('tool'), models: seen('model') };
    },
    call: async (name) => own(await admin.call(name)),

    approval: async (id) => own(await admin.approval(id)),
    outlook: async (id) => admin.outlook((await ownRequest(id)).id),
    reject: async (id, how) => admin.reject((await ownRequest(id)).id, how),
    async approve(id, { by, reason, ...changes }) {
      const { rules } = await ownRequest(id);
      const inForce = (await admin.policies()).flatMap((policy) => policy.rules ?? []);
      // To approve past a limit is a top-up by another name. A rule that is no longer there may have been one.
      const mayBeLimit = (name: string): boolean =>
        !inForce.some(({ id }) => id === name) ||
        inForce.some(({ id, type }) => id === name && type === 'limit');
      if (rules.some(mayBeLimit) || Object.values(changes).some((value) => value !== undefined)) refuse();
      return admin.approve(id, { by, reason });
    },

    matches: async (target) => admin.matches(wholeTenant(target)),
    // Making a pause abort signs it anew, so that the platform's would pass for the tenant's own.
    pause: async (target, how) =>
      how.abort ? refuse() : admin.pause(wholeTenant(target), { ...how, force: true }),
    // That everything is paused concerns the tenant too. Who did it, and why, does not.
    pauses: async () =>
      (await admin.pauses()).flatMap((pause) =>
        targetOf(pause) === 'all' ? { ...pause, by: 'an operator', reason: undefined } : (own(pause) ?? []),
      ),
    losses: async () =>
      (await admin.losses()).map((loss) => ({ ...loss, calls: 0, cost: {}, changes: 0, message: '' })),

    backlog: refused,
    correct: refused,
    override: refused,
    policies: refused,
    recover: refused,
    reopen: refused,
    reset: refused,
    resolve: refused,
    resolveAll: refused,
    // Also of their own pause: the platform's, set after it, would have added nothing to the store.
    resume: refused,
    revokeTopUp: refused,
    topUp: refused,
    verify: refused,
  };
}

/** The admin takes a filter that finds nothing for a slip if any tenant has a name like it, and so tells of that name. */
function unexplained<Empty>(empty: Empty): (error: unknown) => Empty {
  return (error) => {
    if (error instanceof AdminError && error.code === 'not_found') return empty;
    throw error;
  };
}
