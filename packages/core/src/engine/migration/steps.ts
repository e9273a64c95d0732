import { dropDigest } from './drop-digest.ts';
import { claimCopies, copyJobCounters } from './job-counters.ts';
import { listApproved } from './list-approved.ts';
import { markMessageIds } from './message-ids.ts';
import { splitPauses } from './split-pauses.ts';
import type { Step } from './step.ts';
import { mergeStripes, moveStripedClaims } from './stripes.ts';
import { creditTopUps } from './top-ups.ts';
import { moveTaskCosts } from './task-costs.ts';
import { forgetCallersTenants, giveTasksTenants, noteCallersTenants } from './task-tenants.ts';

/** What turns format 1 into format 2, in order. Each step sees what those before it wrote. */
export const STEPS: readonly Step[] = [
  listApproved,
  splitPauses,
  moveStripedClaims,
  mergeStripes,
  copyJobCounters,
  claimCopies,
  creditTopUps,
  moveTaskCosts,
  markMessageIds,
  noteCallersTenants,
  giveTasksTenants,
  forgetCallersTenants,
  dropDigest,
];
