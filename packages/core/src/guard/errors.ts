import type { CallFacts } from '../engine/events.ts';
import { brand } from '../values/brand.ts';

/** Thrown by a tool that knows that nothing happened. It releases the hold and frees the key. */
export class NoEffectError extends Error {
  static {
    brand(this, 'NoEffectError');
  }

  /** Whether the provider is at fault, so that failure breakers count it. By default `cause` tells. */
  readonly outage: boolean | undefined;

  constructor(
    message: string = 'The call had no effect.',
    options: ErrorOptions & { outage?: boolean } = {},
  ) {
    super(message, options);
    this.outage = options.outage;
  }
}

/**
 * Thrown by an adapter for a call that failed after `charge` was given what it cost. The call is done, so it waits
 * for no operator. Hooks and breakers judge `cause`.
 */
export class ChargedError extends Error {
  static {
    brand(this, 'ChargedError');
  }

  constructor(cause: unknown) {
    super('The call failed, and its charge stands.', { cause });
  }
}

/** A tool ran past its `timeout`. The outcome is unknown until the tool ends or someone resolves it. */
export class ToolTimeoutError extends Error {
  static {
    brand(this, 'ToolTimeoutError');
  }
}

/** The reason with which a running call's signal aborts when an operator pauses it with `abort`. */
export class PausedError extends Error {
  static {
    brand(this, 'PausedError');
  }
}

/** Tells `onError` of a call that ran while the store was down, and that the guard will not get to charge. */
export class UnchargedCallError extends Error {
  static {
    brand(this, 'UnchargedCallError');
  }

  /** What `admin.adjust` needs in order to charge it, but for `by`. */
  readonly adjustment: Pick<CallFacts, 'tool' | 'scope' | 'resource' | 'category' | 'cost'> & {
    id: string;
    at: number;
  };

  constructor(adjustment: UnchargedCallError['adjustment']) {
    super(
      `A call ran while the store was down, and is not charged. Give this to admin.adjust: ${JSON.stringify(adjustment)}`,
    );
    this.adjustment = adjustment;
  }
}
