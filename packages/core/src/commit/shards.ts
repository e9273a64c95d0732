import { randomBytes } from 'node:crypto';
import { keyedEvent } from '../engine/audit-hashes.ts';
import { tenantTag } from '../engine/keys.ts';
import type { AuditEvent, Scope } from '../engine/events.ts';
import { readTime } from '../engine/operations/read.ts';
import type { Rulebook } from '../engine/rulebook.ts';
import { PolicyError } from '../policy/policy-error.ts';
import { OwnRelay } from './relay/own-relay.ts';
import type { ShardedStore, Store } from '../stores/store.ts';
import { within } from '../values/waiting.ts';
import { type Committed, Committer } from './committer.ts';
import { foldedStore } from './folded-store.ts';
import { isDurable, isolate, publish, type Sink } from './sinks.ts';
import { type Role, StoreChecks } from './store-checks.ts';

const DEFAULT_TIMEOUT_MS = 5000;

/** The options that a guard and an admin share. */
export interface StoreOptions {
  store: Store | ShardedStore;
  /** Functions that get each audit event after its commit. */
  sinks?: readonly Sink[] | undefined;
  /** How long to wait for the store. The default is 5 seconds. */
  storeTimeoutMs?: number | undefined;
  /** Told of each failure of the store, a sink or a hook, for your logs. */
  onError?: ((error: unknown) => unknown) | undefined;
}

/** One store, and the way to change it. */
export interface Shard {
  /** Its place among the store's shards. */
  index: number;
  store: Store;
  committer: Committer;
}

/** A store's shards, of which an ordinary store has one. */
export class Shards {
  readonly all: readonly Shard[];
  /** The first, which keeps what belongs to no tenant, such as the policy in force. */
  readonly home: Shard;
  readonly timeoutMs: number;
  readonly onError: (error: unknown) => void;
  readonly #sinks: readonly Sink[];
  readonly #relays: OwnRelay[] = [];
  /** Keys the audit's hashes. The first guard stores its own, and every other process then takes that one. */
  secret: string = randomBytes(24).toString('base64url');
  /** Called once a loss of data is accepted, for what the process has kept of the store. */
  onLossAccepted: () => void = () => {};

  constructor(
    {
      store,
      sinks = [],
      storeTimeoutMs,
      onError,
      waitUntil,
    }: StoreOptions & { waitUntil?: ((work: Promise<unknown>) => unknown) | undefined },
    rulebook?: Rulebook,
    role: Role = 'admin',
  ) {
    const stores = store && 'shards' in store ? store.shards : [store];
    if (stores.length === 0 || stores.some((one) => typeof one?.withLock !== 'function')) {
      throw new TypeError(
        'There is no default store. Pass store: postgresStore(…), redisStore(…), sqliteStore(…) or memoryStore().',
      );
    }
    if (!Array.isArray(sinks) || sinks.some((sink) => typeof sink !== 'function')) {
      throw new TypeError('sinks must be an array of functions.');
    }
    if ('shards' in store && rulebook) requirePerTenant(rulebook);
    this.#sinks = sinks.filter((sink) => !isDurable(sink));
    this.timeoutMs = positive('storeTimeoutMs', storeTimeoutMs ?? DEFAULT_TIMEOUT_MS);
    this.onError = (error) =>
      isolate(
        () => onError?.(error),
        () => {},
      );
    const toAudit = (event: object): object => keyedEvent(event as AuditEvent, this.secret);
    const siblings: StoreChecks[] = [];
    this.all = stores.map((one, index) => {
      const announce = (events: readonly Committed[]): void => {
        publish(this.#sinks, events, this.onError);
        for (const relay of relays) {
          isolate(() => {
            const sending = relay.notice(events.map(({ event }) => event));
            return sending && events[0]?.context.runInAsyncScope(() => waitUntil?.(sending));
          }, this.onError);
        }
      };
      const onEvents = sinks.length > 0 ? announce : undefined;
      const options = { timeoutMs: this.timeoutMs, toAudit, onEvents, onError: this.onError };
      const onAccepted = (): void => this.onLossAccepted();
      const checks = new StoreChecks(foldedStore(one), { ...options, role, siblings, onAccepted });
      siblings.push(checks);
      const checked = checks.wrap();
      const shard = {
        index,
        store: checked,
        committer: new Committer(checked, options),
      };
      const relays = sinks.filter(isDurable).map((sink) => new OwnRelay(shard, sink, this.onError));
      this.#relays.push(...relays);
      return shard;
    });
    this.home = this.all[0] as Shard;
  }

  /** Gives the sinks a bounded time to deliver what they have. */
  async flush(): Promise<void> {
    const flush = async (sink: Sink): Promise<unknown> => sink.flush?.();
    await Promise.all([
      within(this.timeoutMs, Promise.all(this.#sinks.map((sink) => flush(sink).catch(this.onError)))),
      ...this.#relays.map((relay) => relay.close(this.timeoutMs)),
    ]);
  }

  /** The shard of a call or an approval, from its slot or its id. */
  of(slot: string): Shard {
    return this.all[
      this.all.length === 1 ? 0 : Number.parseInt(slot.slice(0, 2), 16) % this.all.length
    ] as Shard;
  }

  forScope(scope: Scope): Shard {
    return this.of(tenantTag(scope));
  }
}

/** The store's time. */
export function timeOf({ committer }: Shard): Promise<number> {
  return committer.submit(readTime);
}

/** Checks an option that has to be a whole number above zero, and small enough for a timer. */
export function positive(name: string, value: number): number {
  if (Number.isInteger(value) && value > 0 && value < 2 ** 31) return value;
  throw new TypeError(`${name} must be a whole number from 1 to ${2 ** 31 - 1}.`);
}

function requirePerTenant({ policy, rules }: Rulebook): void {
  const issues = rules.flatMap(({ id, written, rule: { per } }) => {
    if (per === undefined || per.names.includes('tenant') || per.names.includes('call')) return [];
    const message = `lets rule "${id}" span tenants, which a store sharded by tenant cannot count. Add tenant, or remove shardBy`;
    return { path: ['rules', policy.rules?.indexOf(written) ?? 0, 'per'], message };
  });
  if (issues.length > 0) throw new PolicyError(issues);
}
