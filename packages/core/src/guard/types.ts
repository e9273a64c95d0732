import type { Finding } from '../commit/findings.ts';
import type { StoreOptions } from '../commit/shards.ts';
import type { Call } from '../engine/action.ts';
import type { ApprovalRecord } from '../engine/approvals.ts';
import type { CostInput } from '../engine/cost.ts';
import type { Decision, Refused, Replayed } from '../engine/decision.ts';
import type { Amounts, Basis, Scope } from '../engine/events.ts';
import type { PolicySource } from '../engine/policy.ts';
import type { ResultParts } from '../engine/results.ts';
import type { ToolHooks } from './hooks.ts';
import type { Lookups } from './lookups.ts';

/** The options of `createGuard`. */
export interface GuardOptions extends StoreOptions {
  policy: PolicySource;
  /** Classifiers and `reconcile`, by tool name. `*` is a wildcard, and the most specific name wins. */
  hooks?: Readonly<Record<string, ToolHooks>> | undefined;
  /** By rule id, what gives a limit its `max: lookup` or `window: lookup`. Each is asked for every call, before any lock. */
  lookups?: Lookups | undefined;
  /** How long a lookup may take. The default is 3 seconds. */
  lookupTimeoutMs?: number | undefined;
  /** As on Vercel and Cloudflare. With it, `run` answers once the tool has, and hands over the settlement's promise. */
  waitUntil?: ((promise: Promise<unknown>) => unknown) | undefined;
  /** How long after a process's last sign of life its call becomes unknown. The default is 30 seconds. */
  leaseMs?: number | undefined;
  /** How long a duplicate waits for the call in flight before it gets `in_flight`. The default is 5 seconds. */
  duplicateWaitMs?: number | undefined;
  /** How long `reconcile` may take. The default is 10 seconds. */
  reconcileTimeoutMs?: number | undefined;
  /** How many calls may wait for the store before new ones get `overloaded`. The default is 50,000, and 10,000 for calls that ran through an outage. */
  maxQueue?: number | undefined;
  /** The largest arguments that are accepted. The default is 4 MiB. */
  maxArgsBytes?: number | undefined;
  /** The largest result that is stored for replay. The default is 1 MiB. */
  maxResultBytes?: number | undefined;
}

/** A value after the policy's rules on results. */
export interface FilteredValue<T> {
  value: T;
  /** Set when the value must not be handed over. */
  withheld?: Decision | undefined;
}

/** What a tool's body is given. */
export interface ToolContext {
  /** The call's id in the audit and in `admin.unknown()`. */
  readonly id: string;
  /** Pass it to the provider. Attempts at one action share it, until the tool says that one had no effect. */
  readonly idempotencyKey: string;
  /** Aborts when the caller's signal does, at the tool's timeout, at a pause with `abort`, or when the call has been taken over. */
  readonly signal: AbortSignal;
  /** Reports the real cost. The last report for a meter stands; one that is not an amount is ignored and audited. */
  readonly charge: (cost: CostInput, basis?: Partial<Basis>) => void;
  /**
   * Stores what an operator should look for at a provider that takes no idempotency key. Await it before the
   * effect: it rejects if the store is down or the call is no longer running.
   */
  readonly reference: (text: string) => Promise<void>;
  /** Applies the rules on results to a part that is handed over early, such as a progress update. */
  readonly filter: <T>(value: T) => FilteredValue<T>;
}

/** The options of one call. */
export interface CallOptions {
  /** Ends any wait and reaches the tool. A call that is aborted before it starts is denied with `aborted`. */
  signal?: AbortSignal | undefined;
  /** Waits this long for a person to answer a challenge, and then decides the call again. */
  waitForApprovalMs?: number | undefined;
}

/** The options of `guard.run`. */
export interface RunOptions extends CallOptions {
  /** For frameworks that wrap a result in objects of their own. It finds what paths in the policy are written for. */
  resultParts?: ResultParts | undefined;
  /**
   * For frameworks that pause a tool by throwing, and later run it again from the top. Such a throw keeps the
   * hold for a day, and only the same call with the same token may take it up.
   */
  pause?:
    | {
        token: string;
        isPause: (error: unknown) => boolean;
        /** Makes each pause good for one return: the next call has to bring what this gave as its `step`. */
        nextStep?: ((error: unknown) => string) | undefined;
        step?: string | undefined;
      }
    | undefined;
}

/** The options of `guard.begin`. */
export interface BeginOptions extends CallOptions {
  /** How long until the hold becomes unknown, unless it is renewed or settled. The default is the guard's lease. */
  leaseMs?: number | undefined;
  /** Random text for one request that may be sent again. While its hold runs, the same call with it is given that hold. */
  requestKey?: string | undefined;
}

/** The options of `guard.renew`. */
export interface RenewOptions {
  /** The default is the guard's lease. */
  leaseMs?: number | undefined;
  /** Rejects with a `PausedError`, after extending the lease, if an operator has paused the call with `abort`. */
  throwIfAborted?: boolean | undefined;
}

/** What became of a call. */
export type Outcome<T> = { status: 'executed'; value: T } | Replayed<T> | Refused;

/** What would become of a call. */
export type Forecast = { status: 'allowed' } | { status: 'replayed' } | Refused;

/** An admitted call that its caller will run and settle. */
export interface Hold {
  status: 'held';
  id: string;
  idempotencyKey: string;
  /** Applies the rules on results to a value before it is handed over. */
  filter: ToolContext['filter'];
}

/** How a held call ended. `outage` tells failure breakers that the provider was at fault. */
export type Settlement = (
  | Finding
  | { happened: 'unknown'; cost?: CostInput | undefined; basis?: Partial<Basis> | undefined }
) & {
  outage?: boolean | undefined;
  /** What the call failed with, or just its `status` and `code`. The tool's `noEffect` in the policy applies to it. */
  error?: unknown;
};

/** Where a request for approval stands. */
export type ApprovalStatus = ApprovalRecord['status'];

/** Decides tool calls. It can neither approve nor erase anything. */
export interface Guard {
  /** Runs `tool` if the policy allows it. The tool's own error is rethrown unchanged. */
  run<T>(
    call: Call,
    tool: (context: ToolContext) => T | PromiseLike<T>,
    options?: RunOptions,
  ): Promise<Outcome<Awaited<T>>>;
  /** The decision that `run` would get now, with what it would hold and no result. It holds, consumes and records nothing. */
  check(
    call: Call,
  ): Promise<{ status: 'replayed' } | (({ status: 'allowed' } | Refused) & { cost: Amounts })>;
  /** Like `check`, but it files the request if the call needs an approval. For pausing before a tool is entered. */
  request(call: Call): Promise<Forecast>;
  /** Whether any rule could ask for an approval of this tool. If not, there is no need to call `request`. */
  mayChallenge(tool: string): boolean;
  /** Whether the policy declares this tool with `effect: read`, so that its body may run again. */
  isRead(tool: string): boolean;
  /** Admits a call that the caller runs itself. Nothing renews the hold but `renew`. */
  begin(call: Call, options?: BeginOptions): Promise<Hold | Replayed<unknown> | Refused>;
  /** Extends a hold's lease, from any process. False if the call has been settled. Rejects if the store is down. */
  renew(id: string, options?: RenewOptions): Promise<boolean>;
  /** The scope of a hold that this guard gave, or that any gave for a `requestKey`, or else undefined. Rejects if the store is down. */
  scopeOf(id: string): Promise<Scope | undefined>;
  /** A signal that aborts, with a `PausedError`, when an operator pauses a hold with `abort`. It works in any process. */
  watch(id: string): AbortSignal;
  /**
   * Settles a hold, from any process. False if it was settled already or is not known. If the store is down
   * it rejects, and keeps trying until the guard closes.
   */
  settle(id: string, settlement: Settlement): Promise<boolean>;
  /** Waits until a request is no longer pending, the time is up or the signal aborts, and gives its status. */
  waitForApproval(
    approvalId: string,
    options: { timeoutMs: number; signal?: AbortSignal | undefined },
  ): Promise<ApprovalStatus>;
  /** Asks each tool's `reconcile` hook about its unknown outcomes, and gives how many it resolved. */
  reconcile(): Promise<number>;
  /** Refuses new calls and waits, by default up to 30 seconds, for running ones to settle. The store stays open. */
  close(options?: { timeoutMs?: number | undefined }): Promise<void>;
}
