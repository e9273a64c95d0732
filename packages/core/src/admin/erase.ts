import type { Shard } from '../commit/shards.ts';
import { AdminError } from '../engine/admin-error.ts';
import { scopeOf } from '../engine/admin-input.ts';
import { plainScope } from '../engine/audit-hashes.ts';
import type { Scope, Signed } from '../engine/events.ts';
import { isKeyOfTenant, LISTS } from '../engine/keys.ts';
import { noteErased } from '../engine/operations/erase.ts';
import { liftPause, setPause } from '../engine/operations/pause.ts';
import { removeKeys } from '../engine/operations/prune.ts';
import type { Watched } from '../commit/log.ts';
import { withPageLock } from '../ledger/page-lock.ts';
import type { Entry, Store } from '../stores/store.ts';
import { hashOf } from '../values/hash.ts';
import { audit } from '../ledger/audit.ts';
import { forgetInBaseline } from '../ledger/baseline.ts';
import { type AdminContext, signature } from './context.ts';
import { onEveryShard, pauses } from './pauses.ts';
import { eraseEvents } from '../ledger/erase-events.ts';
import { followRemoval } from './indexing.ts';

const PAUSE_REASON = 'An erase has begun.';
const KEYS_PER_COMMIT = 100;

/** How to erase a tenant. */
export interface EraseOptions extends Signed, Watched {
  /** Only counts what would be erased. */
  dryRun?: boolean | undefined;
  /** Accepts that the tenant's budgets start again and that its finished actions could run again. */
  force?: boolean | undefined;
}

/** What an erase removes, or of events reduces to their money. All but the events still enforce something. */
export interface Erased {
  events: number;
  counters: number;
  /** The records that keep finished actions from running twice. */
  calls: number;
  approvals: number;
  /** Halts, labels, loop state and breakers. */
  other: number;
  /** Calls that are running or unknown. Nothing is erased while there are any. */
  openCalls: number;
  /** Counters that the tenant used and that are not counted per tenant. They stay, with their names. */
  sharedCounters: number;
}

type State = Omit<Erased, 'events' | 'sharedCounters'>;

export async function erase(context: AdminContext, name: string, options: EraseOptions): Promise<Erased> {
  const signed = signature(options);
  const { tenant } = scopeOf({ tenant: name });
  if (tenant === undefined) throw new AdminError('invalid_input', 'Name the tenant to erase.');
  const shard = context.shards.forScope({ tenant });
  await context.ledger.requireWhole(shard.store);
  const found = await stateOf(shard.store, tenant);
  if (options.dryRun)
    return { ...found.counts, ...(await eraseEvents(context.ledger, tenant, found.keys, options)) };
  refuseToDrop(found.counts, options.force);
  if (found.keys.size === 0 && !(await wasEverKnown(context, tenant)))
    throw new AdminError(
      'not_found',
      'Nothing is stored for that tenant. Its name has to be exact, letter case too.',
    );

  return withPageLock(context.shards, async (renewLock) => {
    // The pause keeps the tenant's calls out meanwhile, and stays if the erase is interrupted.
    const target = { scope: { tenant } };
    const pause = { by: signed.by, reason: PAUSE_REASON, erasing: true } as const;
    const resume = (): Promise<boolean> =>
      onEveryShard(context, (shard) => liftPause(target, signed, { ...shard, audited: false }));
    const paused = await onEveryShard(context, (shard) =>
      setPause(target, pause, { ...shard, audited: false }),
    );
    const { keys, counts } = await stateOf(shard.store, tenant, renewLock);
    try {
      refuseToDrop(counts, options.force);
    } catch (error) {
      if (paused) await resume();
      throw error;
    }

    // The state goes last, since it tells a second run which counters were the tenant's.
    const erased = { ...counts, ...(await eraseEvents(context.ledger, tenant, keys, options, renewLock)) };
    await forgetInBaseline(context.rulebook, shard, (key) => keys.has(key) || isKeyOfTenant(key, tenant));
    // A gateway keeps its own records in the first shard, whichever the tenant's is.
    const { home } = context.shards;
    if (home !== shard) await remove(home, (await stateOf(home.store, tenant, renewLock)).keys);
    await remove(shard, keys);
    await shard.committer.submit(noteErased(tenant, erased.events, signed));
    if ((await beingErased(context)).includes(tenant)) await resume();
    // The name is not gone until the tables have followed, so their failure is the erase's.
    await followRemoval(context);
    return erased;
  });
}

/** The tenants whose erase has begun and not ended. */
export async function beingErased(context: AdminContext): Promise<string[]> {
  return (await pauses(context)).flatMap(
    ({ scope, reason }) => (reason === PAUSE_REASON && scope.tenant) || [],
  );
}

async function remove({ committer }: Shard, keys: Iterable<string>): Promise<void> {
  for (const all = [...keys]; all.length > 0;)
    await committer.submit(removeKeys(all.splice(-KEYS_PER_COMMIT)));
}

/** Whether a tenant with no state has events, or an erase that has begun or finished. */
async function wasEverKnown(context: AdminContext, tenant: string): Promise<boolean> {
  if ((await pauses(context)).some(({ scope }) => scope.tenant === tenant)) return true;
  for await (const _event of audit(context.ledger, { scope: { tenant }, limit: 1 })) return true;
  for await (const event of audit(context.ledger, { type: 'erase' }))
    if (plainScope(event, context.shards.secret).resource === `hash:${hashOf(tenant)}`) return true;
  return false;
}

function refuseToDrop(
  { openCalls, counters, calls, approvals, other }: State,
  force: boolean | undefined,
): void {
  if (openCalls > 0) {
    throw new AdminError(
      'still_enforcing',
      `The tenant has calls that are running or unknown (${openCalls}). Let them finish or resolve them, and erase again.`,
    );
  }
  if (force !== true && counters + calls + approvals + other > 0) {
    throw new AdminError(
      'still_enforcing',
      `The tenant has state that still enforces: counters ${counters}, finished calls ${calls}, approvals ${approvals}, other ${other}. Without it, budgets start again and actions can run twice. Pass force to accept that.`,
    );
  }
}

async function stateOf(
  store: Store,
  tenant: string,
  renewLock?: () => Promise<void>,
): Promise<{ keys: Set<string>; counts: State }> {
  const keys = new Set<string>();
  const counts: State = { counters: 0, calls: 0, approvals: 0, other: 0, openCalls: 0 };
  for await (const page of store.entries()) {
    await renewLock?.();
    for (const [key, entry] of page) {
      const value = entry.value as { scope?: Scope; facts?: { scope: Scope } } | null;
      const isOwn = (value?.facts ?? value)?.scope?.tenant === tenant;
      if (isOwn) counts[kindOf(key, entry)]++;
      if (isOwn || isKeyOfTenant(key, tenant)) keys.add(key);
    }
  }
  return { keys, counts };
}

function kindOf(key: string, { list }: Entry): keyof State {
  if (list === LISTS.openCalls) return 'openCalls';
  if (list === LISTS.counters) return 'counters';
  return key.startsWith('call:') ? 'calls' : key.startsWith('approval:') ? 'approvals' : 'other';
}
