import { isDeepStrictEqual } from 'node:util';
import { readVersions, standingOf } from '../commit/recorded-policy.ts';
import type { Shards } from '../commit/shards.ts';
import { readPolicies } from '../engine/operations/record-policy.ts';
import { parsePolicy, type Policy } from '../engine/policy.ts';
import type { Pairs, Renames } from '../engine/recorded/names.ts';
import { outlineOf } from '../engine/recorded/outline-of.ts';
import { countsAlike } from '../engine/recorded/outline.ts';
import { inForce, type Version } from '../engine/recorded/versions.ts';
import type { Doubt } from '../engine/recorded/was.ts';
import { Rulebook } from '../engine/rulebook.ts';
import type { AdminContext } from './context.ts';

type PolicyContext = Pick<AdminContext, 'rulebook' | 'recorded'>;

/** Which policy an admin goes by when it was given one, and guards have recorded another. */
export type Preference = 'given' | 'recorded';

/** Gives a function that reads which policies are in force, and compiles them again only when that has changed. */
export function followPolicy(
  shards: Shards,
  given: Rulebook | undefined,
  prefers: Preference = 'given',
): () => Promise<PolicyContext> {
  const { committer } = shards.home;
  let latest: { hashes: string; context: PolicyContext } | undefined;

  return async () => {
    const versions = await readVersions(shards);
    if (versions) shards.secret = versions.secret;
    const current = inForce(versions?.list ?? []);
    const hashes = current.map(({ hash }) => hash).join();
    if (latest?.hashes === hashes) return latest.context;

    const recorded = (await committer.submit(readPolicies(current))).flatMap((text) => {
      try {
        return parsePolicy(JSON.parse(text) as Policy);
      } catch (error) {
        // A policy from a newer release must not stand between an operator and the kill switch.
        shards.onError(error);
        return [];
      }
    });
    const isReplaced = recorded.length > 0 && !recorded.some((one) => isDeepStrictEqual(one, given?.policy));
    const rulebook =
      given && !(isReplaced && prefers === 'recorded')
        ? given.succeeding(await standingOf(given, shards, 'read', versions))
        : merged(recorded, current);
    latest = { hashes, context: { rulebook, recorded } };
    return latest.context;
  };
}

/** One rulebook for all applications. Where two use one name, the one that started last has it. */
function merged(policies: readonly Policy[], versions: readonly Version[]): Rulebook {
  const oldestFirst = policies.toReversed();
  const rules = new Map(oldestFirst.flatMap((policy) => policy.rules ?? []).map((rule) => [rule.id, rule]));
  const pairs = (part: keyof Renames): Pairs => versions.toReversed().flatMap(({ renames }) => renames[part]);
  return new Rulebook(
    {
      version: 1,
      tools: Object.fromEntries(oldestFirst.flatMap(({ tools }) => Object.entries(tools))),
      rules: [...rules.values()].map((rule) => ({ ...rule, was: undefined })),
      retention: policies[0]?.retention,
    },
    {
      renames: { tools: pairs('tools'), rules: pairs('rules'), labels: [] },
      doubts: ambiguousRules(policies),
    },
  );
}

/** The ids that stand for different state in different applications, so that an operator could change the wrong one. */
function ambiguousRules(policies: readonly Policy[]): Doubt[] {
  if (policies.length < 2) return [];
  const rules = policies.flatMap((policy) => outlineOf(new Rulebook(policy)).rules);
  const stateful = rules.filter(({ per }) => per !== undefined);
  return [...Map.groupBy(stateful, ({ name }) => name)]
    .filter(([, named]) => named.some((one) => !named.every((other) => countsAlike(one, other))))
    .map(([name]) => ({
      about: 'rule',
      name,
      message: `Several applications have a rule "${name}", and count it differently. Give the policy of the one that you mean.`,
    }));
}
