import { randomUUID } from 'node:crypto';
import { findCall, readCharge } from '../commit/findings.ts';
import { mask, type ScopeInput } from '../engine/action.ts';
import { AdminError } from '../engine/admin-error.ts';
import { scopeOf, wholeNumber } from '../engine/admin-input.ts';
import type { Charge } from '../engine/basis.ts';
import type { CostInput } from '../engine/cost.ts';
import type { Basis, Signed } from '../engine/events.ts';
import { adjust as addAdjustment } from '../engine/operations/adjust.ts';
import { correctCharge, reopenCall } from '../engine/operations/correct.ts';
import type { FinishedCall } from '../engine/recalled-call.ts';
import { readCut } from '../commit/log.ts';
import { recallCall } from '../ledger/story.ts';
import { parseAmount } from '../values/amount.ts';
import { fold } from '../values/wildcard.ts';
import { type AdminContext, signature } from './context.ts';
import { explainNothing } from './filters.ts';

/** A new cost for a finished call. Meters that it leaves out stay as they are. */
export interface Correction extends Signed {
  cost: CostInput;
  basis?: Partial<Basis> | undefined;
}

/** A charge that belongs to no call, such as a fee. A negative amount is a rebate. */
export interface Adjustment
  extends Correction, Partial<Record<'tool' | 'resource' | 'category', string | undefined>> {
  scope?: ScopeInput | undefined;
  /** When it belongs. The default is now. */
  at?: number | undefined;
  /** A second adjustment with the same id and tenant adds nothing. */
  id?: string | undefined;
}

export async function correct(context: AdminContext, id: string, correction: Correction): Promise<void> {
  const [signed, charge] = [signature(correction), chargeOf(correction, 'operator')];
  const found = await finishedCall(context, id);
  await context.shards.of(id).committer.submit(correctCharge(context.rulebook, found, charge, signed));
}

export async function reopen(context: AdminContext, id: string, how: Signed): Promise<void> {
  const signed = signature(how);
  const found = await finishedCall(context, id);
  await context.shards.of(id).committer.submit(reopenCall(found, signed));
}

export async function adjust(context: AdminContext, given: Adjustment): Promise<boolean> {
  const { shards, rulebook } = context;
  const [signed, charge] = [signature(given), chargeOrRebateOf(given)];
  await explainNothing(context, { tool: given.tool, scope: given.scope });
  const scope = scopeOf(given.scope);
  const names = { tool: given.tool, resource: given.resource, category: given.category, id: given.id };
  const { tool, resource, category, id = randomUUID() } = scopeOf(names);
  const { store, committer } = shards.forScope(scope);
  const at = given.at === undefined ? undefined : wholeNumber('at', given.at, 0);
  if (at !== undefined && at < (await readCut(store)).before)
    throw new AdminError('invalid_input', 'The audit has been pruned past that time. Give a later one.');
  const facts = {
    tool,
    scope,
    resource: resource && mask(resource),
    category: category && mask(fold(category)),
  };
  return committer.submit(addAdjustment(rulebook, { id, at, ...facts, ...charge }, signed));
}

/** A charge cannot be negative, so the amounts are read without their signs, and then given them back. */
function chargeOrRebateOf(given: Adjustment): Charge {
  const entries = Object.entries(given.cost ?? {});
  const sizeOf = (amount: unknown): unknown =>
    typeof amount === 'number' ? Math.abs(amount) : String(amount).replace(/^-/, '');
  const sizes = Object.fromEntries(entries.map(([meter, amount]) => [meter, sizeOf(amount)])) as CostInput;
  if (Object.values(sizes).some((size) => parseAmount(size) === undefined))
    throw new AdminError('invalid_input', 'An amount is a decimal with no separators, such as "-1200.50".');
  const { cost: unsigned, basis } = chargeOf({ ...given, cost: sizes }, 'adjustment');
  if (Object.values(unsigned).every((size) => size === '0'))
    throw new AdminError('invalid_input', 'An adjustment needs a cost, such as { USD: "-12.50" }.');
  const cost = { ...unsigned };
  for (const [name, amount] of entries) {
    const meter = name.toUpperCase();
    if (String(amount).startsWith('-') && cost[meter] !== '0') cost[meter] = `-${cost[meter]}`;
  }
  return { cost, basis };
}

function chargeOf({ cost, basis }: Correction, source: string): Charge {
  const charge = readCharge(cost, basis, source);
  if (typeof charge === 'string') throw new AdminError('invalid_input', `The cost is not valid: ${charge}.`);
  return charge;
}

/** A call by its record or, once that has gone, by the audit. */
async function finishedCall({ shards, ledger, rulebook }: AdminContext, id: string): Promise<FinishedCall> {
  const stored = await findCall(shards, id);
  const isStored = stored && stored.record.attempt === stored.attempt;
  const found = (isStored ? undefined : await recallCall(ledger, rulebook, id)) ?? stored;
  if (found === undefined)
    throw new AdminError('not_found', 'Neither the store nor the audit has a charge with that id.');
  return found;
}
