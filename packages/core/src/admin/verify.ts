import { type Advance, progressOver, readCut, type Watched } from '../commit/log.ts';
import type { Shard } from '../commit/shards.ts';
import { AdminError } from '../engine/admin-error.ts';
import { isKeyOfTenant } from '../engine/keys.ts';
import type { Loss } from '../engine/losses.ts';
import type { Link, Tampering } from '../ledger/chain-check.ts';
import { type Anchored, linksOf } from '../ledger/checkpoint.ts';
import { type Difference, recount } from '../ledger/recount.ts';
import { checkSeals } from '../ledger/seals.ts';
import { checkTables } from '../ledger/table-check.ts';
import type { AdminContext } from './context.ts';
import { beingErased } from './erase.ts';
import { pendingLosses } from './losses.ts';

/** The options of `admin.verify`. */
export interface VerifyOptions extends Watched, Anchored {}

/** What `verify` read, and what it found. */
export interface Verification {
  events: number;
  counters: number;
  differences: Difference[];
  /** The first page of the audit that is not as it was sealed, or that the tables do not match. */
  tampered?: Tampering | undefined;
  /** How many events an erase has reduced, if any. */
  erased?: number | undefined;
  /** Present while a loss of data waits for `recover`. Counters and events are lost together, so they still agree. */
  losses?: Loss[];
}

export async function verify(context: AdminContext, options: VerifyOptions = {}): Promise<Verification> {
  const { shards, ledger } = context;
  const links = linksOf(options);
  if (links && links.length !== shards.all.length)
    throw new AdminError('invalid_input', 'The checkpoint is of a store with another number of shards.');
  const losses = await pendingLosses(context);
  const erasing = await beingErased(context);
  const advanceOf = progressOver(shards.all.length, options);
  const results: Verification[] = [];
  for (const shard of shards.all)
    results.push(await verifyShard(context, shard, links?.[shard.index], advanceOf(shard.index)));
  // An erase takes a tenant's events before its counters, so the two differ meanwhile.
  erasing.push(...(await beingErased(context)));
  const stands = ({ key }: Difference): boolean => !erasing.some((tenant) => isKeyOfTenant(key, tenant));
  const total = (name: 'events' | 'counters' | 'erased'): number =>
    results.reduce((sum, result) => sum + (result[name] ?? 0), 0);
  const tampered = results.find((result) => result.tampered)?.tampered;
  // What has been found whole is sealed, so that the next check can hold the log to it.
  if (ledger.existing && !tampered) await ledger.catchUp(ledger.existing, {}).catch(shards.onError);
  return {
    events: total('events'),
    counters: total('counters'),
    differences: [
      ...(tampered ? [asDifference(tampered)] : []),
      ...results.flatMap((one) => one.differences).filter(stands),
    ],
    ...(tampered && { tampered }),
    ...(total('erased') > 0 && { erased: total('erased') }),
    ...(losses.length > 0 && { losses }),
  };
}

async function verifyShard(
  { ledger, rulebook }: AdminContext,
  shard: Shard,
  anchor: Link | undefined,
  advance: Advance,
): Promise<Verification> {
  await ledger.requireWhole(shard.store);
  for (;;) {
    const cut = await readCut(shard.store);
    const { tampered, erased } = await checkSeals(ledger, shard, cut, anchor);
    const counted = await recount(rulebook, shard, advance).catch((error: unknown) => {
      // A page that has been tampered with may not be readable at all.
      if (tampered === undefined) throw error;
      return { events: 0, counters: 0, differences: [] };
    });
    const result = { ...counted, tampered: tampered ?? (await checkTables(ledger, shard, cut)), erased };
    // A prune meanwhile has taken away events that this pass counted on.
    if ((await readCut(shard.store)).generation === cut.generation) return result;
  }
}

/** So that a check for no differences fails too. */
function asDifference({ page, how }: Tampering): Difference {
  return { rule: '', meter: '', key: `page ${page}`, field: 'page', stored: how, audited: 'sealed' };
}
