import { hashOf } from '../values/hash.ts';
import { listed } from '../values/words.ts';
import { type Action, mask } from './action.ts';
import type { CallRecord } from './call-record.ts';
import { sameAmounts } from './cost.ts';
import { compareFields } from './field-marks.ts';

const MAX_NAMED = 8;

/** Why a call cannot be the action that its key stands for, or undefined if it can. */
export function conflictWith(record: CallRecord, action: Action): string | undefined {
  const [earlier, { facts }] = [record.facts, action];
  const differences: string[] = [];
  if (earlier.argsHash !== facts.argsHash) differences.push(changedArguments(record, action));
  if (!sameAmounts(earlier.cost, facts.cost)) differences.push('the cost');
  if (!isSameFact(earlier.resource, facts.resource)) differences.push('the resource');
  if (!isSameFact(earlier.recipients, facts.recipients)) differences.push('the recipients');
  if (differences.length === 0) return undefined;
  // Field by field, someone else could guess what the first caller sent.
  const what = isSameCaller(record, action) ? listed(differences, 'and') : 'its details';
  return `This action was already requested, and this call differs in ${what}. It did not run. Repeat the first call unchanged for its outcome, or ask a person. Do not make up or change an id to get past this.`;
}

/** Which facts are stored as hashes depends on the detectors, and those change between releases. */
function isSameFact(a: string | readonly string[] = [], b: string | readonly string[] = []): boolean {
  return String([a].flat().map(masked)) === String([b].flat().map(masked));
}

function masked(fact: string): string {
  return fact.startsWith('hash:') ? fact : `hash:${hashOf(fact)}`;
}

/** Whether a call comes from whoever made the recorded one. */
export function isSameCaller(record: CallRecord, { facts, reader }: Action): boolean {
  return record.facts.scope.user === facts.scope.user && record.reader === reader;
}

function changedArguments({ marks }: CallRecord, { argsText }: Action): string {
  if (marks === undefined) return 'the arguments';
  const { changed, hasFewer } = compareFields(argsText, marks);
  // A field's name may itself be data, such as an address.
  const names = changed
    .filter((name) => /^[\w-]{1,64}$/.test(name) && mask(name) === name)
    .slice(0, MAX_NAMED);
  if (names.length === 0)
    return changed.length === 0 && hasFewer ? 'arguments that it leaves out' : 'the arguments';
  return `the argument${changed.length > 1 ? 's' : ''} ${names.join(', ')}${names.length < changed.length ? ' and more' : ''}`;
}
