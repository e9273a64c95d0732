import { followPolicy } from '../admin/current-policy.ts';
import type { Shards } from '../commit/shards.ts';
import type { Policy } from '../engine/policy.ts';
import { matchesATool } from '../guard/hooks.ts';
import { isLimitIn } from '../guard/lookups.ts';
import { Runtime } from '../guard/runtime.ts';
import type { WorkerOptions } from './types.ts';

const ANY_TOOL = { version: 1, tools: { '*': { effect: 'read' } } };

/** The guards that a worker acts through: one for its own policy or, if it has none, one for each that is in force. */
export class Guards {
  /** Every guard that has been made, so that closing can wait for their settlements. */
  readonly all: Runtime[] = [];
  readonly #options: WorkerOptions;
  readonly #onError: (error: unknown) => void;
  readonly #inForce: () => Promise<{ recorded: readonly Policy[] }>;
  #following: { policies: readonly Policy[]; guards: Runtime[] } | undefined;

  constructor(options: WorkerOptions, shards: Shards) {
    this.#options = options;
    this.#onError = shards.onError;
    this.#inForce = followPolicy(shards, undefined);
    // With no policy this one is not kept, but making it checks the options.
    const own = new Runtime({
      ...options,
      policy: options.policy ?? ANY_TOOL,
      lookups: options.policy === undefined ? {} : options.lookups,
      sinks: [],
    });
    const stray = this.#strayName([own.rulebook.policy]);
    if (stray) throw stray;
    if (options.policy !== undefined) this.all.push(own);
  }

  /** The guards to use now. Asking also learns the secret that the worker's own events are keyed with. */
  async current(): Promise<readonly Runtime[]> {
    const { recorded } = await this.#inForce();
    if (this.#options.policy !== undefined) {
      await Promise.all(this.all.map(({ policy }) => policy.load()));
      return this.all;
    }
    const { guards } = this.#following?.policies === recorded ? this.#following : this.#follow(recorded);
    await Promise.all(guards.map(({ policy }) => policy.borrow()));
    return guards;
  }

  #follow(policies: readonly Policy[]): { policies: readonly Policy[]; guards: Runtime[] } {
    const guards = policies.map((policy) => {
      const hooks = Object.entries(this.#options.hooks ?? {}).filter(([name]) => matchesATool(name, policy));
      const lookups = Object.entries(this.#options.lookups ?? {}).filter(([name]) => isLimitIn(policy, name));
      const own = { hooks: Object.fromEntries(hooks), lookups: Object.fromEntries(lookups) };
      return new Runtime({ ...this.#options, ...own, policy, sinks: [] });
    });
    const stray = policies.length > 0 && this.#strayName(policies);
    if (stray) this.#onError(stray);
    this.all.push(...guards);
    return (this.#following = { policies, guards });
  }

  #strayName(policies: readonly Policy[]): TypeError | undefined {
    const { tools, hooks } = this.#options;
    const name = Object.keys({ ...tools, ...hooks }).find(
      (one) => !policies.some((policy) => matchesATool(one, policy)),
    );
    return name === undefined
      ? undefined
      : new TypeError(
          `The worker has "${name}", which matches no tool. Check the spelling, or list the tool.`,
        );
  }
}

/** The guard of the application that made a call: its policy has the rules that asked, and names the tool itself. */
export function guardFor(
  runtimes: readonly Runtime[],
  tool: string,
  askedBy: readonly string[] = [],
): Runtime | undefined {
  const fitOf = ({ rulebook }: Runtime): number => {
    const name = rulebook.currentTool(tool);
    if (rulebook.findTool(name) === undefined) return 0;
    const asked = askedBy.some((rule) => rulebook.findRule(rule));
    return 1 + Number(Object.hasOwn(rulebook.policy.tools, name)) + 2 * Number(asked);
  };
  return runtimes.toSorted((a, b) => fitOf(b) - fitOf(a))[0];
}
