import {
  type Admin,
  createAdmin,
  createGuard,
  type Guard,
  type Store,
  StoreUnavailableError,
} from '@pawl/core';
import type { Model } from './model/model.ts';
import type { Process, Version } from './model/rule-model.ts';
import { type Link, LOST } from './network.ts';
import type { Random } from './random.ts';
import type { Report } from './report.ts';
import type { Server } from './server.ts';
import { TIMES } from './terms.ts';
import { nameIn } from './versions.ts';

const WORKERS = 3;

/** A fault in a store's first commit makes guards and reports alike give up waiting for it. */
export function isSetUpLate(error: unknown): boolean {
  return /still being set up/.test(String(error));
}

type Kinds = readonly ['locking' | 'optimistic', ...'optimistic'[]];

export interface Worker {
  guard: Guard;
  process: Process;
}

/** The processes that share the store. Each keeps the version of the policy that it starts with. */
export class Fleet {
  readonly #random: Random;
  readonly #server: Server;
  readonly #model: Model;
  readonly #report: Report;
  readonly #kinds: Kinds;
  readonly #workers: Worker[];

  constructor(random: Random, server: Server, model: Model, report: Report, version: Version) {
    this.#random = random;
    this.#server = server;
    this.#model = model;
    this.#report = report;
    this.#kinds = random.pick<Kinds>([
      ['locking'],
      ['optimistic'],
      ['optimistic'],
      ['locking', 'optimistic'],
    ]);
    this.#workers = Array.from({ length: WORKERS }, () => this.#start(version));
  }

  anyWorker(): Worker {
    return this.#random.pick(this.#workers) as Worker;
  }

  /** Kills a worker at whatever step its calls are, and starts another. */
  replaceWorker(version: Version): void {
    const [{ guard, process }] = this.#workers.splice(
      this.#random.below(WORKERS),
      1,
      this.#start(version),
    ) as [Worker];
    process.dead = true;
    void guard.close({ timeoutMs: 0 });
    this.#report.count('fault: crash');
  }

  startAdmin(version: Version): Admin {
    const store = this.#connect({ version, dead: false, duplicates: false, lastCommitAt: 0 });
    return createAdmin({ store, policy: version.policy, ...TIMES });
  }

  #start(version: Version): Worker {
    const process = { version, dead: false, duplicates: true, lastCommitAt: 0 };
    // A guard turns a fault in the engine into a refusal, and tells only `onError`.
    const onError = (error: unknown): void => {
      const isExpected =
        error instanceof StoreUnavailableError || isSetUpLate(error) || /has timed out/.test(String(error));
      const isDoubt = version.forgotten && /looks like/.test(String(error));
      if (error !== LOST && !isExpected && !isDoubt) this.#report.fail(error);
    };
    const lookups = Object.fromEntries(
      [...version.rules.keys()].flatMap((model) =>
        model.lookup ? [[nameIn(version, model.id), model.lookup.bind(model)]] : [],
      ),
    );
    return {
      process,
      guard: createGuard({
        store: this.#connect(process),
        policy: version.policy,
        lookups,
        onError,
        ...TIMES,
      }),
    };
  }

  #connect(process: Process & Link): Store {
    const report = this.#report;
    const kind = this.#random.pick(this.#kinds);
    const store = this.#server[kind](process, (events, isAwaited, begunAfter) => {
      if (events.length > 0 && !isAwaited) report.count('fault: commit landed with no one waiting');
      for (const event of events) report.event(event);
      try {
        this.#model.observe(events, process, begunAfter);
      } catch (error) {
        report.fail(error);
      }
    });
    // Only a durable store's commits carry their process's mark, which shuts out one that arrives after its retry.
    return { ...store, durability: 'strict', pipelines: true };
  }
}
