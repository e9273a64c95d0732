import { readVersions, standingOf } from '../commit/recorded-policy.ts';
import { Shards } from '../commit/shards.ts';
import { Rulebook } from '../engine/rulebook.ts';
import { readDocument } from '../policy/document.ts';
import type { Fault } from '../policy/faults.ts';
import type { PolicyIssue } from '../policy/policy-error.ts';
import { issuesOf } from '../policy/validate.ts';
import type { ShardedStore, Store } from '../stores/store.ts';

/** Finds the edits in a policy's text for which a guard on this store would refuse calls. It changes nothing. */
export async function reviewDeploy(
  text: string,
  store: Store | ShardedStore,
): Promise<{ errors: PolicyIssue[]; warnings: PolicyIssue[] }> {
  const rulebook = new Rulebook(text);
  const shards = new Shards({ store }, rulebook);
  const { doubts, shortened = [] } = await standingOf(rulebook, shards, 'read', await readVersions(shards));
  const indexOf = (id: string): number => rulebook.policy.rules?.findIndex((rule) => rule.id === id) ?? 0;
  const errors = doubts.map(({ about, name, message }): Fault => [
    about === 'tool' ? ['tools', name] : ['rules', indexOf(name)],
    `would have its calls refused. ${message.slice(0, -1)}`,
  ]);
  const warnings = shortened.map((part): Fault => [
    ['retention', part],
    `is shorter than in the policy in force. What is stored keeps its time, but new ${part === 'keys' ? 'actions can run again' : 'jobs are forgotten'} sooner`,
  ]);
  const document = readDocument(text);
  return { errors: issuesOf(errors, document), warnings: issuesOf(warnings, document) };
}
