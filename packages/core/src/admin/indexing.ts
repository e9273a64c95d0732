import { AdminError } from '../engine/admin-error.ts';
import { namesIn } from '../ledger/charge-filter.ts';
import type { CatchUp } from '../ledger/ledger.ts';
import { offloadPages, requireOwnArchive } from '../ledger/offload.ts';
import { refresh } from '../ledger/refresh.ts';
import { restoreLostCharges } from '../ledger/restore.ts';
import { sql } from '../ledger/sql.ts';
import { counters } from '../ledger/usage.ts';
import { APPROVALS } from './approvals.ts';
import { OPEN_CALLS } from './open-calls.ts';
import { type AdminContext, policiesOf } from './context.ts';

/** The options of `admin.index`. */
export interface IndexOptions extends CatchUp {
  /** Fills the tables again from the log, after it has been given back any charges that it has lost. The seals stay. */
  rebuild?: boolean | undefined;
  /** The same, and seals the log as it now is. That ends a report of tampering. */
  reseal?: boolean | undefined;
  /** Then moves the log's pages out of the store and into the `ledger`, but for those that a sink still needs. */
  offload?: boolean | undefined;
}

/** What there is to filter and group by: the names in the policies, and those that the audit has had. */
export type Names = Record<
  'tools' | 'vendors' | 'providers' | 'models' | 'tiers' | 'meters' | 'scopeNames' | 'tokenClasses',
  string[]
>;

export async function index(
  { ledger, rulebook, recorded }: AdminContext,
  options: IndexOptions = {},
): Promise<void> {
  const { rebuild, reseal = false, offload } = options;
  if (offload && ledger.separate === undefined)
    throw new AdminError(
      'invalid_input',
      'offload needs a ledger apart from the store, as ledger or --ledger.',
    );
  const db = ledger.database;
  if (rebuild || reseal) {
    if (ledger.separate) {
      await requireOwnArchive(db, ledger.stores);
      await restoreLostCharges(ledger, db);
    }
    await ledger.restart(db, reseal);
  }
  await ledger.catchUp(db, options);
  const listing = counters(ledger, rulebook);
  // The workers of several applications would each list every counter again under their own policy, on every pass.
  const others = sql`select 1 from @followed where name = ${listing.table} and version not in ('', ${listing.version ?? ''})`;
  if (recorded.length < 2 || (await db.query(others)).length === 0) await refresh(ledger, db, listing);
  if (db !== ledger.separate)
    await Promise.all([refresh(ledger, db, APPROVALS), refresh(ledger, db, OPEN_CALLS)]);
  if (offload) await offloadPages(ledger, db);
}

export async function names(context: AdminContext): Promise<Names> {
  const seen = await context.ledger.current({}, namesIn);
  const tools = policiesOf(context).flatMap((policy) => Object.entries(policy.tools));
  const sorted = (all: string[]): string[] => [...new Set(all)].sort();
  return {
    tools: sorted([...seen('tool'), ...tools.map(([name]) => name).filter((name) => !name.includes('*'))]),
    vendors: sorted(tools.flatMap(([, { vendor }]) => vendor ?? [])),
    providers: seen('provider'),
    models: seen('model'),
    tiers: seen('tier'),
    meters: seen('meter'),
    scopeNames: seen('scope'),
    tokenClasses: seen('tokens'),
  };
}

/** Has tables that are in use follow a removal at once. The admin's next query would, but an analyst's would not. */
export async function followRemoval(context: AdminContext): Promise<void> {
  const db = context.ledger.existing;
  const used = await db?.query(sql`select shard from @shards union all select shard from @followed`);
  // Whichever policy the counters were listed under.
  if (used?.length) await index({ ...context, recorded: [] });
}
