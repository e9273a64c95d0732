import { StoreUnavailableError } from '../commit/errors.ts';
import type { StoreOptions } from '../commit/shards.ts';
import { plainScope } from '../engine/audit-hashes.ts';
import type { PolicySource } from '../engine/policy.ts';
import { Rulebook } from '../engine/rulebook.ts';
import { exportPages } from '../ledger/export.ts';
import { Ledger, type LedgerOptions } from '../ledger/ledger.ts';
import { checkpoint } from '../ledger/checkpoint.ts';
import { allUsage } from '../ledger/usage.ts';
import { isObject } from '../values/path.ts';
import { approveRequest, findApproval, rejectRequest } from './approvals.ts';
import { backlog } from './backlog.ts';
import { call, resolve, resolveAll } from './calls.ts';
import type { AdminContext } from './context.ts';
import { openBreakers, reset } from './breakers.ts';
import { followPolicy, type Preference } from './current-policy.ts';
import { erase } from './erase.ts';
import { exhausted } from './exhausted.ts';
import { override, revokeTopUp, topUp, usage } from './limits.ts';
import { losses, recover } from './losses.ts';
import { COSTED, only, REMOVAL, SCOPED, SIGNED } from './options.ts';
import { outlook } from './outlook.ts';
import { matches, pause, pauses, type PauseTarget, resume } from './pauses.ts';
import { prune } from './prune.ts';
import { reader } from './reader.ts';
import { RecentCalls } from './recent-calls.ts';
import { reports } from './reports.ts';
import { requireNamesACall } from './slips.ts';
import { verify } from './verify.ts';
import type { Admin } from './admin.ts';
import { adjust, correct, reopen } from './charges.ts';
import { index, names } from './indexing.ts';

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
  const plain = <S>(scope: S): S => plainScope(scope, shards.secret);
  // For what needs no policy, and so need not ask the store which is in force.
  const asGiven: AdminContext = {
    shards,
    ledger,
    recentCalls: new RecentCalls(shards),
    rulebook: given ?? new Rulebook({ version: 1, tools: {} }),
    recorded: [],
  };
  const current = async (): Promise<AdminContext> => ({ ...asGiven, ...(await inForce()) });
  // A recorded policy that cannot be read must not stand between an operator and the kill switch.
  const currentOrGiven = (target?: PauseTarget): Promise<AdminContext> =>
    current().catch((error: unknown) => {
      // But only the record knows a tool's other names, so a store that fails for a moment has to be asked again.
      if (isObject(target) && 'tool' in target && error instanceof StoreUnavailableError) throw error;
      return asGiven;
    });
  return {
    ...reports(ledger, current, currentOrGiven),
    policies: async () => structuredClone([...(await current()).recorded]),
    inForce: () => adminOn(ledger, given, 'recorded'),
    exhausted: async (query) => exhausted(await current(), only(SCOPED, query)),
    async usage(rule, scope, options) {
      const context = await current();
      const found = await usage(context, rule, plain(scope), only(['at'], options)?.at);
      if (found.spent === '0' && found.held === '0') await requireNamesACall(context, found.scope);
      return found;
    },
    allUsage: async () => allUsage(ledger, (await current()).rulebook),
    override: async (rule, scope, how) =>
      override(await current(), rule, plain(scope), only([...SIGNED, 'max', 'ttl'], how)),
    topUp: async (rule, scope, how) =>
      topUp(await current(), rule, plain(scope), only([...SIGNED, 'amount', 'id', 'ttl'], how)),
    revokeTopUp: async (rule, scope, id, how) =>
      revokeTopUp(await current(), rule, plain(scope), id, only(SIGNED, how)),
    reader: (scope) => reader(current, scope),
    resolve: async (id, how) => resolve(await current(), id, only([...COSTED, 'happened', 'value'], how)),
    resolveAll: async (ids, how) => resolveAll(await current(), ids, only([...SIGNED, 'happened'], how)),
    correct: async (id, how) => correct(await current(), id, only(COSTED, how)),
    reopen: async (id, how) => reopen(await current(), id, only(SIGNED, how)),
    adjust: async (how) =>
      adjust(await current(), only([...COSTED, 'scope', 'tool', 'resource', 'category', 'at', 'id'], how)),
    call: async (name) =>
      call(await current(), typeof name === 'string' ? name : only(['id', 'tool', 'key', 'tenant'], name)),
    approval: (id) => findApproval(asGiven, id),
    outlook: async (id) => outlook(await current(), id),
    approve: async (id, how) =>
      approveRequest(
        await current(),
        id,
        only([...SIGNED, 'args', 'cost', 'resource', 'recipient', 'category'], how),
      ),
    reject: async (id, how) => rejectRequest(await current(), id, only(SIGNED, how)),
    pause: async (target, how) =>
      pause(await currentOrGiven(target), plain(target), only([...SIGNED, 'abort', 'force'], how)),
    matches: async (target) => matches(await currentOrGiven(), plain(target)),
    resume: async (target, how) =>
      resume(await currentOrGiven(target), plain(target), only([...SIGNED, 'pausedAt'], how)),
    pauses: () => pauses(asGiven),
    breakers: async (query) => openBreakers(await current(), only(SCOPED, query)),
    reset: async (rule, scope, how) =>
      reset(await current(), rule, plain(scope), only([...SIGNED, 'force'], how)),
    names: async () => names(await current()),
    index: async (how) =>
      index(await current(), only(['rebuild', 'reseal', 'offload', 'signal', 'onProgress'], how)),
    checkpoint: async (how) => checkpoint(ledger, only(['privateKey', 'signal', 'onProgress'], how)),
    exportPages: () => exportPages(ledger),
    backlog: async () => backlog(await current()),
    verify: async (how) => verify(await current(), only(['checkpoint', 'publicKey', 'onProgress'], how)),
    losses: () => losses(asGiven),
    recover: async (how) => recover(asGiven, only([...SIGNED, 'seen'], how)),
    prune: async (how) => prune(await current(), only([...REMOVAL, 'before'], how)),
    erase: async (tenant, how) => erase(await current(), tenant, only(REMOVAL, how)),
  };
}
