import { clearTimeout, setTimeout } from 'node:timers';
import { LRUCache } from 'lru-cache';
import type { Call } from '../engine/action.ts';
import type { Amounts, CallFacts, Scope } from '../engine/events.ts';
import type { Plan } from '../engine/plan.ts';
import type { Policy } from '../engine/policy.ts';
import type { Limit } from '../engine/rules/limit/limit.ts';
import type { Found } from '../engine/rules/limit/lookup.ts';
import type { AmountInput } from '../values/amount.ts';

const RESOLVED = Promise.resolve();

/** What a lookup is asked: the call, with its scope and cost as the guard has read them. */
export interface LookupRequest extends Pick<Call, 'tool' | 'args' | 'key' | 'resource' | 'category'> {
  scope: Scope;
  cost: Amounts;
  /** Aborts when the guard stops waiting. */
  readonly signal: AbortSignal;
}

/** What a limit allows a call. `max` may be `unlimited`. A period includes its start, and not its end. */
export interface LookupAnswer {
  max?: AmountInput | undefined;
  period?: { start: Date | number; end: Date | number } | undefined;
}

/** Gives a limit its `max: lookup`, its `window: lookup` or both. No answer is a denial. */
export type Lookup = (
  call: LookupRequest,
) => LookupAnswer | undefined | null | PromiseLike<LookupAnswer | undefined | null>;

/** Lookups by rule id. */
export type Lookups = Readonly<Record<string, Lookup>>;

export function isLimitIn({ rules = [] }: Policy, name: string): boolean {
  return rules.some(({ id, type }) => id === name && type === 'limit');
}

/** Asks the host's lookups, before any lock. */
export class Finder {
  readonly #lookups: ReadonlyMap<string, Lookup>;
  readonly #timeoutMs: number;
  readonly #onError: (error: unknown) => void;
  /** The tools that declare no cost under a rule, and have turned out to be counted by it. */
  readonly #charging = new LRUCache<string, true>({ max: 10_000 });

  constructor(lookups: Lookups, policy: Policy, timeoutMs: number, onError: (error: unknown) => void) {
    this.#lookups = new Map(Object.entries(lookups));
    this.#timeoutMs = timeoutMs;
    this.#onError = onError;
    for (const [name, lookup] of this.#lookups) {
      if (typeof lookup !== 'function') throw new TypeError(`lookups.${name} must be a function.`);
      if (!isLimitIn(policy, name))
        throw new TypeError(`lookups has "${name}", which is not the id of a limit. Check the spelling.`);
    }
  }

  /** Puts the answers that a call needs into its action, and gives the rules that it has not asked. It never rejects. */
  ask({ lookups = [], action }: Plan, call: Call): Promise<string[]> {
    const answers = (action.lookups = new Map<string, Found>());
    const unasked: string[] = [];
    return new Promise((resolve) => {
      const give = ({ id }: Limit, found: Found): void => {
        if (answers.set(id, found).size + unasked.length === lookups.length) resolve(unasked);
      };
      for (const { limit, isNeeded } of lookups) {
        if (isNeeded || this.#charging.has(`${limit.id} ${action.facts.tool}`))
          this.#find(limit, new Request(call, action.facts), give);
        else unasked.push(limit.id);
      }
      if (answers.size + unasked.length === lookups.length) resolve(unasked);
    });
  }

  noteCharging(rule: string, tool: string): void {
    this.#charging.set(`${rule} ${tool}`, true);
  }

  /** Gives what it finds, once. An answer from a cache costs no timer. */
  #find(limit: Limit, request: Request, give: (limit: Limit, found: Found) => void): void {
    const lookup = this.#lookups.get(limit.id);
    if (lookup === undefined) return give(limit, `is missing. Give the guard lookups: { ${limit.id} }`);
    let timer: NodeJS.Timeout | undefined;
    let isOver = false;
    const end = (found: Found): void => {
      if (timer) clearTimeout(timer);
      if (!isOver) give(limit, found);
      isOver = true;
    };
    const fail = (error: unknown): void => {
      if (!isOver) this.#onError(error);
      end('failed');
    };
    const read = (answer: unknown): void => {
      try {
        end(limit.readLookedUp(answer));
      } catch (error) {
        fail(error);
      }
    };
    const startTimer = (): void => {
      if (isOver) return;
      timer = setTimeout(() => {
        end('did not answer in time');
        Request.abort(request);
      }, this.#timeoutMs);
    };
    try {
      Promise.resolve(lookup(request)).then(read, fail);
      void RESOLVED.then(startTimer);
    } catch (error) {
      fail(error);
    }
  }
}

/** An abort signal is costly to make and most lookups never ask for one, so it is made on first use. */
class Request implements LookupRequest {
  readonly tool: string;
  readonly args: unknown;
  readonly scope: Scope;
  readonly cost: Amounts;
  readonly key: Call['key'];
  readonly resource: string | undefined;
  readonly category: string | undefined;
  #controller: AbortController | undefined;

  constructor(call: Call, facts: CallFacts) {
    this.tool = facts.tool;
    this.args = call.args;
    this.scope = { ...facts.scope };
    this.cost = { ...facts.cost };
    this.key = call.key;
    this.resource = call.resource ?? facts.resource;
    this.category = facts.category;
  }

  get signal(): AbortSignal {
    return (this.#controller ??= new AbortController()).signal;
  }

  static abort(request: Request): void {
    (request.#controller ??= new AbortController()).abort();
  }
}
