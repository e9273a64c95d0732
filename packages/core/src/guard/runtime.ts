import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { MAX_RESULT_BYTES } from '../commit/findings.ts';
import { RecordedPolicy } from '../commit/recorded-policy.ts';
import { positive, Shards } from '../commit/shards.ts';
import { DEFAULT_LEASE_MS } from '../engine/call-record.ts';
import type { KnownCall } from '../engine/call-record.ts';
import type { Notices } from '../engine/notices.ts';
import { Rulebook } from '../engine/rulebook.ts';
import { AbortWatch } from './abort-watch.ts';
import { indexHooks, type ToolHooks } from './hooks.ts';
import { KnownStops } from './known-stops.ts';
import { Lines } from './lines.ts';
import { Finder } from './lookups.ts';
import { OfflineCalls } from './offline-calls.ts';
import type { GuardOptions } from './types.ts';

/** What the parts of one guard share. */
export class Runtime {
  readonly id: string = randomUUID().slice(-12);
  readonly lines: Lines = new Lines();
  readonly policy: RecordedPolicy;
  readonly shards: Shards;
  readonly abortWatch: AbortWatch;
  readonly hooksFor: (tool: string) => ToolHooks | undefined;
  readonly waitUntil: GuardOptions['waitUntil'];
  readonly finder: Finder;
  /** Present if the policy lets any call run while the store is down. */
  readonly knownStops: KnownStops | undefined;
  readonly offlineCalls: OfflineCalls;
  readonly leaseMs: number;
  readonly duplicateWaitMs: number;
  readonly reconcileTimeoutMs: number;
  readonly maxQueue: number;
  readonly maxArgsBytes: number;
  readonly maxResultBytes: number;
  /** Holds that `begin` took lately, so that settling one here needs no read first. */
  readonly holds: LRUCache<string, KnownCall> = new LRUCache({ max: 1000 });
  /** As the latest decision found them. */
  notices: Notices | undefined;
  /** `closing` refuses new calls; `closed` also ends the retries of settlements. */
  state: 'open' | 'closing' | 'closed' = 'open';
  /** Calls that have not returned to their callers. */
  running = 0;
  /** Settlements that failed and are being tried again. */
  retrying = 0;

  constructor(options: GuardOptions) {
    const rulebook = new Rulebook(options?.policy);
    const tools = Object.values(rulebook.policy.tools);
    if (rulebook.isTrial || tools.some(({ whenStoreIsDown }) => whenStoreIsDown === 'allow'))
      this.knownStops = new KnownStops();
    const onError = (error: unknown): unknown => {
      this.knownStops?.noteError(error);
      return options.onError?.(error);
    };
    this.shards = new Shards({ ...options, onError }, rulebook, 'guard');
    this.policy = new RecordedPolicy(rulebook, this.shards);
    this.abortWatch = new AbortWatch(this.shards, this.policy);
    this.hooksFor = indexHooks(options.hooks ?? {}, rulebook.policy);
    this.waitUntil = options.waitUntil;
    if (this.waitUntil !== undefined && typeof this.waitUntil !== 'function')
      throw new TypeError('waitUntil must be a function, such as (promise) => ctx.waitUntil(promise).');
    const lookupTimeoutMs = positive('lookupTimeoutMs', options.lookupTimeoutMs ?? 3000);
    this.finder = new Finder(options.lookups ?? {}, rulebook.policy, lookupTimeoutMs, this.shards.onError);
    this.leaseMs = positive('leaseMs', options.leaseMs ?? DEFAULT_LEASE_MS);
    this.duplicateWaitMs =
      options.duplicateWaitMs === 0 ? 0 : positive('duplicateWaitMs', options.duplicateWaitMs ?? 5000);
    this.reconcileTimeoutMs = positive('reconcileTimeoutMs', options.reconcileTimeoutMs ?? 10_000);
    this.maxQueue = positive('maxQueue', options.maxQueue ?? 50_000);
    this.offlineCalls = new OfflineCalls(options.maxQueue ?? 10_000, (error) =>
      // With no `onError`, this line is all that is left of the charge.
      options.onError ? this.shards.onError(error) : console.error(error.message),
    );
    this.maxArgsBytes = positive('maxArgsBytes', options.maxArgsBytes ?? 4 * 1024 * 1024);
    this.maxResultBytes = positive('maxResultBytes', options.maxResultBytes ?? MAX_RESULT_BYTES);
  }

  get rulebook(): Rulebook {
    return this.policy.rulebook;
  }
}
