import type { Amounts, Basis } from './events.ts';

/** A cost that someone reported, and where they had it from. */
export interface Charge {
  cost: Amounts;
  basis: Basis;
}

/** The basis of a cost that nobody has reported. */
export const DECLARED: Basis = { source: 'declared', estimated: true };

/** The basis of what an unknown call held, when the policy charges that for want of an answer. */
export const UNRESOLVED: Basis = { source: 'onUnknown', estimated: true };

/** The basis of a cost after a charge. It is a measurement only if no amount in it is left from an estimate. */
export function basisAfter(cost: Amounts, charge: Charge | undefined, before: Basis = DECLARED): Basis {
  if (charge === undefined) return before;
  const isWhole = Object.keys(cost).every((meter) => charge.cost[meter] === cost[meter]);
  const basis = charge.basis.provider === undefined ? withRequestOf(before, charge.basis) : charge.basis;
  return isWhole || !before.estimated ? basis : { ...basis, estimated: true };
}

/** A corrected charge stays on its provider's invoice. It keeps its counts of tokens only if they were measured. */
function withRequestOf(before: Basis, basis: Basis): Basis {
  const { provider, model, serviceTier, requestId, tokens, estimated } = before;
  if ((provider ?? model ?? requestId) === undefined) return basis;
  return { provider, model, serviceTier, requestId, tokens: estimated ? undefined : tokens, ...basis };
}
