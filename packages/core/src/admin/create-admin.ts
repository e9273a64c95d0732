import { StoreUnavailableError } from '../commit/errors.ts';
import { END } from '../commit/log.ts';
import type { StoreOptions } from '../commit/shards.ts';
import { plainScope } from '../engine/audit-hashes.ts';
import type { PolicySource } from '../engine/policy.ts';
import { Rulebook } from '../engine/rulebook.ts';
import { charges } from '../ledger/charges.ts';
import { exportPages } from '../ledger/export.ts';
import { Ledger, type LedgerOptions } from '../ledger/ledger.ts';
import { checkpoint } from '../ledger/seals.ts';
import { spend } from '../ledger/spend.ts';
import { allUsage, usagePage } from '../ledger/usage.ts';
import { isObject } from '../values/path.ts';
import { approvalPage, approveRequest, findApproval, rejectRequest } from './approvals.ts';
import { audit, auditEnd, auditPage } from '../ledger/audit.ts';
import { follow } from '../ledger/follow.ts';
import { backlog } from './backlog.ts';
import { resolve, resolveAll } from './calls.ts';
import { openCallPage } from './open-calls.ts';
import type { AdminContext } from './context.ts';
import { openBreakers, reset } from './controls.ts';
import { followPolicy, type Preference } from './current-policy.ts';
import type { CheckingContext } from './doubts.ts';
import { erase } from './erase.ts';
import { exhausted } from './exhausted.ts';
import { limitNamed, override, revokeTopUp, topUp, usage } from './limits.ts';
import { losses, recover } from './losses.ts';
import { outlook } from './outlook.ts';
import { matches, pause, pauses, type PauseTarget, resume } from './pauses.ts';
import { prune } from './prune.ts';
import { reader } from './reader.ts';
import { RecentCalls } from './recent-calls.ts';
import { verify } from './verify.ts';
import type { Admin } from './admin.ts';
import { adjust, call, correct, reopen } from './charges.ts';
import { index, names } from './indexing.ts';
import { strict } from './strict.ts';

/** The options of `createAdmin`. */
export interface AdminOptions extends StoreOptions, LedgerOptions {
  /** The default is what the guards have recorded in the store, as it changes. */
  policy?: PolicySource | undefined;
}

/** Creates the operator's side of a store. Keep it out of the agent's reach. */
export function createAdmin(options: AdminOptions): Admin {
  const given = options?.policy === undefined ? undefined : new Rulebook(options.policy);
  return adminOn(new Ledger(options, given), given, 'given');
}

function adminOn(ledger: Ledger, given: Rulebook | undefined, prefers: Preference): Admin {
  const { shards } = ledger;
  const inForce = followPolicy(shards, given, prefers);
  const current = async (): Promise<AdminContext> => ({ ...(await inForce()), ledger });
  const plain = <S>(scope: S): S => plainScope(scope, shards.secret);
  // For what needs no policy, and so need not ask the store which is in force.
  const context: AdminContext = {
    shards,
    ledger,
    rulebook: given ?? new Rulebook({ version: 1, tools: {} }),
    recorded: [],
  };
  const recentCalls = new RecentCalls(shards);
  // A recorded policy that cannot be read must not stand between an operator and the kill switch.
  const checking = async (target?: PauseTarget): Promise<CheckingContext> => ({
    ...(await current().catch((error: unknown) => {
      // But only the record knows a tool's other names, so a store that fails for a moment has to be asked again.
      if (isObject(target) && 'tool' in target && error instanceof StoreUnavailableError) throw error;
      return context;
    })),
    recentCalls,
  });
  const admin: Admin = {
    policies: async () => structuredClone([...(await current()).recorded]),
    inForce: () => adminOn(ledger, given, 'recorded'),
    exhausted: async (query) => exhausted(await current(), query),
    usage: async (rule, scope, { at } = {}) => usage(await current(), rule, plain(scope), at),
    allUsage: async () => allUsage(ledger, (await current()).rulebook),
    async usagePage(query) {
      const now = await current();
      const rule = query?.rule === undefined ? undefined : limitNamed(now, query.rule).id;
      return usagePage(ledger, now.rulebook, { ...query, rule, scope: plain(query?.scope) });
    },
    override: async (rule, scope, input) => override(await current(), rule, plain(scope), input),
    topUp: async (rule, scope, input) => topUp(await current(), rule, plain(scope), input),
    revokeTopUp: async (rule, scope, id, signed) =>
      revokeTopUp(await current(), rule, plain(scope), id, signed),
    reader: (scope) => reader(current, scope),
    unknown: (query) => admin.openCalls({ ...query, state: ['unknown'] }),
    openCalls: async (query) => (await openCallPage(context, { ...query, limit: query?.limit ?? END })).rows,
    openCallPage: (query) => openCallPage(context, query),
    resolve: async (id, finding) => resolve(await current(), id, finding),
    resolveAll: async (ids, finding) => resolveAll(await current(), ids, finding),
    correct: async (id, correction) => correct(await current(), id, correction),
    reopen: async (id, signed) => reopen(await current(), id, signed),
    adjust: async (adjustment) => adjust(await current(), adjustment),
    call: async (name) => call(await current(), name),
    approvals: async (query) => (await approvalPage(context, { ...query, limit: query?.limit ?? END })).rows,
    approvalPage: (query) => approvalPage(context, query),
    approval: (id) => findApproval(context, id),
    outlook: async (id) => outlook(await current(), id),
    approve: async (id, approving) => approveRequest(await current(), id, approving),
    reject: async (id, signed) => rejectRequest(await current(), id, signed),
    pause: async (target, how) => pause(await checking(target), plain(target), how),
    matches: async (target) => matches(await checking(), plain(target)),
    resume: async (target, signed) => resume(await checking(target), plain(target), signed),
    pauses: () => pauses(context),
    breakers: async (query) => openBreakers(await current(), query),
    reset: async (rule, scope, signed) => reset(await current(), rule, plain(scope), signed),
    audit: (filter) => audit(ledger, filter),
    auditPage: (query) => auditPage(ledger, query),
    auditEnd: () => auditEnd(ledger),
    follow: (filter, from) => follow(ledger, filter, from),
    spend: (query) => spend(ledger, query),
    charges: (filter) => charges(ledger, filter),
    names: async () => names(await current()),
    index: async (how) => index(await current(), how),
    checkpoint: (how) => checkpoint(ledger, how),
    exportPages: () => exportPages(ledger),
    backlog: async () => backlog(await current()),
    verify: async (how) => verify(await current(), how),
    losses: () => losses(context),
    recover: (signed) => recover(context, signed),
    prune: async (how) => prune(await current(), how),
    erase: async (tenant, how) => erase(await current(), tenant, how),
  };
  return strict(admin, checking);
}
