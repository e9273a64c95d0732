import type { Basis } from '@pawl/core';
import { fieldsOf, formatAmount, units } from '@pawl/kit';
import { createPricer, type Pricer } from '@pawl/cost';
import type { UpstreamOptions } from '../options.ts';
import { type Count, type Mark, SeenContent } from './seen-content.ts';

/** A hold is never zero, or a budget that is exactly spent would admit it. */
const LEAST_HOLD = units('0.000000001');
/** A larger report is a fault in the agent, and charging it would close every budget that the agent shares. */
const MAX_REPORT_USD = 1_000_000;
const MAX_REPORT_TOKENS = 1e10;
const DECLARED: Basis = { source: 'declared', estimated: true };

/** Dollars and tokens, in the form that the guard takes. */
export type Cost = { USD: string; tokens: number };

/** A cost, and where its number came from. */
export interface Charge {
  cost: Cost;
  basis: Basis;
}

/** An agent's valid report of what a task has cost so far. */
export interface Report {
  usd: string;
  tokens: number | undefined;
  priceVersion?: string | undefined;
}

/** What is known of a delegation when it is charged. */
export interface Metered {
  input: Count;
  output: Count;
  /** The agent's report, if it rose during this delegation. */
  report: Report | undefined;
  /** What the task's other delegations were charged. */
  paid: Cost;
  /** The report may have come from the caller. */
  distrust: boolean;
  /** The hold, if the delegation's end was not seen and the charge must not be less. */
  atLeast: string | undefined;
}

/** The prices of one upstream. */
export class Tariff {
  readonly pricer: Pricer;
  readonly #options: UpstreamOptions;
  readonly #minimum: bigint;
  readonly #leastHold: bigint;
  /** The longest input so far that cost no more than the least hold. A shorter one needs no price. */
  #coveredTokens = 0;

  constructor(options: UpstreamOptions) {
    this.pricer = createPricer(options);
    this.#options = options;
    this.#minimum = units(options.minPerTask ?? 0);
    this.#leastHold = most(LEAST_HOLD, most(this.#minimum, units(options.holdPerTask ?? 0)));
  }

  seenContent(paid?: readonly Mark[]): SeenContent {
    return new SeenContent(this.pricer, this.#options.tokensPerFile ?? 1000, paid);
  }

  /** What a send holds. It depends on nothing but the message, so that a repeat asks for the same. */
  hold(input: Count): Cost {
    const tokens = Math.max(1, input.tokens);
    if (input.tokens > this.#coveredTokens) {
      const { USD } = this.pricer.estimated({ inputTokens: input.tokens, outputTokens: 0 }).cost;
      if (units(USD) > this.#leastHold) return { USD, tokens };
      this.#coveredTokens = input.tokens;
    }
    return { USD: formatAmount(this.#leastHold), tokens };
  }

  /** Validates a `metadata.cost`. Its dollars stand if it has any, and otherwise its tokens are priced. */
  readReport(value: unknown): Report | undefined {
    const { cost_usd, input_tokens, output_tokens } = fieldsOf(value);
    const usd = cost_usd ?? 0;
    const counts = [input_tokens ?? 0, output_tokens ?? 0];
    if (!isUpTo(usd, MAX_REPORT_USD)) return undefined;
    if (
      !counts.every((count): count is number => isUpTo(count, MAX_REPORT_TOKENS) && Number.isInteger(count))
    )
      return undefined;
    const tokens = counts.reduce((sum, count) => sum + count) || undefined;
    if (usd > 0) return { usd: formatAmount(units(usd)), tokens };
    const priced = this.pricer.reported({ inputTokens: input_tokens, outputTokens: output_tokens });
    return priced && { usd: priced.cost.USD, tokens, priceVersion: priced.basis.priceVersion };
  }

  /** Whether the charge depends on the count of the output. */
  needsOutput(report: Report | undefined, distrust: boolean): boolean {
    return report?.tokens === undefined || distrust || this.#options.floorAtEstimate === true;
  }

  /** One delegation's charge. A report is the task's running total, so the delegation pays what the others have not. */
  charge({ input, output, report, paid, distrust, atLeast }: Metered): Charge {
    const estimate = (): Charge => {
      const { cost, basis } = this.pricer.estimated({
        inputTokens: input.tokens,
        outputTokens: output.tokens,
      });
      return { cost, basis: input.rough || output.rough ? { ...basis, source: 'generic_fallback' } : basis };
    };
    let charge: Charge = report
      ? {
          cost: {
            USD: formatAmount(most(0n, units(report.usd) - units(paid.USD))),
            tokens:
              report.tokens === undefined
                ? input.tokens + output.tokens
                : Math.max(0, report.tokens - paid.tokens),
          },
          basis: { source: 'self_reported', estimated: false, priceVersion: report.priceVersion },
        }
      : estimate();
    if (report && (distrust || this.#options.floorAtEstimate)) {
      const counted = estimate();
      if (units(counted.cost.USD) > units(charge.cost.USD)) charge = counted;
    }
    const floor = most(this.#minimum - units(paid.USD), units(atLeast ?? 0));
    if (units(charge.cost.USD) >= floor) return charge;
    return { cost: { ...charge.cost, USD: formatAmount(floor) }, basis: DECLARED };
  }
}

/** The sum of two costs. */
export function addCosts(a: Cost, b: Cost): Cost {
  return { USD: formatAmount(units(a.USD) + units(b.USD)), tokens: a.tokens + b.tokens };
}

/** The larger of two amounts. */
export function most(a: bigint, b: bigint): bigint {
  return a > b ? a : b;
}

function isUpTo(value: unknown, max: number): value is number {
  return typeof value === 'number' && value >= 0 && value <= max;
}
