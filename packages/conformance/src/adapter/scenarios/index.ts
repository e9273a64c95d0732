import type { Scenarios } from '../stage.ts';
import { approvalScenarios } from './approvals.ts';
import { callScenarios } from './calls.ts';
import { failureScenarios } from './failures.ts';
import { planScenarios } from './plans.ts';

/** Every scenario of the adapter suite. */
export const scenarios: Scenarios = {
  ...callScenarios,
  ...failureScenarios,
  ...approvalScenarios,
  ...planScenarios,
};
