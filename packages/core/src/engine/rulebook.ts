import { durationMs } from '../values/duration.ts';
import { suggestion } from '../values/similar.ts';
import { anyOf, mostSpecific } from '../values/wildcard.ts';
import { AdminError } from './admin-error.ts';
import type { CallFacts } from './events.ts';
import { isTrial, parsePolicy, type Policy, type PolicySource } from './policy.ts';
import { StoredNames } from './recorded/names.ts';
import { NO_SUCCESSION, type Succession } from './recorded/succession.ts';
import type { Doubt } from './recorded/was.ts';
import { compileRule, type RulePolicy } from './rule-types.ts';
import type { Retention, Rule } from './rule.ts';
import { compileConditions } from './rules/common/conditions.ts';
import { Limit } from './rules/limit/limit.ts';
import { compileTool, type Tool } from './tool.ts';

const MAX_CACHED_SELECTIONS = 10_000;

/** A rule with its filter and its mode. */
export interface ListedRule {
  id: string;
  written: RulePolicy;
  rule: Rule;
  shadow: boolean;
  when: ReturnType<typeof compileConditions> | undefined;
  isForTool: ((name: string) => boolean) | undefined;
  isForCategory: ((name: string) => boolean) | undefined;
}

/** A policy, compiled. */
export class Rulebook {
  readonly policy: Policy;
  readonly retention: Retention;
  readonly names: StoredNames;
  /** The edits that the store's record calls into question. */
  readonly doubts: readonly Doubt[];
  readonly findTool: (name: string) => Tool | undefined;
  /** In an order that does not depend on how the policy lists them. */
  readonly rules: readonly ListedRule[];
  /** The limits among them, by the id that their counters are stored under. */
  readonly limits: ReadonlyMap<string, Limit>;
  /** The rules at which a call can wait in line. */
  readonly queueing: readonly ListedRule[];
  /** Whether any rule can halt a job. */
  readonly stopsJobs: boolean;
  /** Whether any rule asks what a job has read. */
  readonly tracksLabels: boolean;
  /** Whether it has rules, and all are in shadow mode. */
  readonly isTrial: boolean;
  /** What a trial takes a tool for that it does not list. It has a key only if its call gives one. */
  readonly unlistedTool: Tool | undefined;
  readonly #unfiltered: readonly ListedRule[];
  readonly #selections = new Map<string, readonly ListedRule[]>();

  constructor(source: PolicySource, { renames, doubts }: Succession = NO_SUCCESSION) {
    const policy = (this.policy = parsePolicy(source));
    this.names = new StoredNames(renames);
    this.doubts = doubts;
    this.retention = {
      keysMs: durationMs(policy.retention?.keys ?? '90d'),
      jobsMs: durationMs(policy.retention?.jobs ?? '30d'),
    };
    const { rules = [] } = policy;
    this.isTrial = isTrial(policy);
    this.findTool = mostSpecific(
      Object.fromEntries(
        Object.entries(policy.tools).map(([name, tool]) => [
          name,
          compileTool(tool, this.names, this.isTrial),
        ]),
      ),
    );
    this.rules = rules
      .toSorted((a, b) => (a.id < b.id ? -1 : 1))
      .map((written) => ({
        id: written.id,
        written,
        rule: compileRule(written, this.retention, this.names),
        shadow: written.mode === 'shadow',
        when: written.when && compileConditions(written.id, written.when, 'some'),
        isForTool: written.tools === undefined ? undefined : anyOf(written.tools),
        isForCategory: written.category === undefined ? undefined : anyOf(written.category),
      }));
    this.limits = new Map(
      this.rules.flatMap(({ id, rule }) => (rule instanceof Limit ? [[this.names.rule(id), rule]] : [])),
    );
    this.queueing = this.rules.filter(({ rule }) => rule.waitMs !== undefined);
    this.stopsJobs = this.rules.some(({ rule }) => rule.stopsJobs);
    this.tracksLabels = this.rules.some(({ rule }) => rule.readsLabels);
    this.unlistedTool = this.isTrial
      ? compileTool({ effect: 'write', key: 'none' }, this.names, true)
      : undefined;
    this.#unfiltered = this.rules.flatMap((listed) => {
      const rule = listed.rule.unfiltered;
      return rule ? { ...listed, rule, when: undefined, isForTool: undefined, isForCategory: undefined } : [];
    });
  }

  /** This policy as the successor of those that a store has recorded. */
  succeeding(succession: Succession): Rulebook {
    const lists = [succession.doubts, ...Object.values(succession.renames)];
    return lists.every((list) => list.length === 0) ? this : new Rulebook(this.policy, succession);
  }

  /** The name by which this policy knows the tool of a call that an earlier policy admitted. */
  currentTool(name: string): string {
    const aliases = this.names.aliases(name);
    const declared = aliases.find((alias) => Object.hasOwn(this.policy.tools, alias));
    return declared ?? aliases.find((alias) => this.findTool(alias)) ?? name;
  }

  /** The other names of the tools that a name, or a wildcard, stands for. */
  earlierTools(pattern: string): string[] {
    const isMeant = anyOf(pattern);
    const meant = [pattern, ...Object.keys(this.policy.tools).filter(isMeant)];
    return [...new Set(meant.flatMap((name) => this.names.aliases(name)))].filter((name) => !isMeant(name));
  }

  /** The rule that stored state names, under whichever id this policy has it. */
  findRule(id: string): ListedRule | undefined {
    return this.rules.find((listed) => this.names.rule(listed.id) === this.names.rule(id));
  }

  /** The id by which this policy knows such a rule. */
  currentRule(id: string): string {
    return this.findRule(id)?.id ?? id;
  }

  /** The rule that an operator names. Throws an `AdminError` if there is none, or if guards may not use its state. */
  named(id: string): ListedRule {
    const rule = this.rules.find((listed) => listed.id === id);
    if (rule === undefined)
      throw new AdminError(
        'not_found',
        `The policy has no rule "${id}". ${suggestion(
          String(id),
          this.rules.map((listed) => listed.id),
        )}`,
      );
    const doubt = this.doubts.find(({ about, name }) => about === 'rule' && name === id);
    if (doubt) throw new AdminError('conflict', doubt.message);
    return rule;
  }

  /**
   * The rules for a tool and a category, before their `when`. For a call with no category it includes the
   * rules that need one: those that name the tool, or all of them if the tool declares a category.
   */
  rulesFor({ tool: name, category }: CallFacts): readonly ListedRule[] {
    const cacheKey =
      category === undefined && !name.includes('\n') ? name : `\n${JSON.stringify([name, category])}`;
    let rules = this.#selections.get(cacheKey);
    if (rules === undefined) {
      const tool = this.findTool(name);
      rules = [...this.rules, ...this.#unfiltered].filter(({ rule, isForTool, isForCategory }) => {
        if (isForTool?.(name) === false || (tool && rule.concerns?.(tool) === false)) return false;
        if (isForCategory === undefined) return true;
        return category === undefined
          ? isForTool !== undefined || tool?.category !== undefined
          : isForCategory(category);
      });
      if (this.#selections.size >= MAX_CACHED_SELECTIONS) this.#selections.clear();
      this.#selections.set(cacheKey, rules);
    }
    return rules;
  }
}
