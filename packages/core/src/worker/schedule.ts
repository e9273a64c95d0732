import { performance } from 'node:perf_hooks';
import type { Duty, DutyPass } from './duty.ts';

/** Every duty has a pass this often, whatever it expects. */
const LONGEST_WAIT_MS = 60_000;
const WAIT_AFTER_FAILURE_MS = 2000;
/** A pass that only looked rests this many times as long as it took, so that long lists cost the store little. */
const REST_FACTOR = 10;
const LONGEST_REST_MS = 10_000;

/** When one duty has its next pass: once work may have come or is due, and it has rested. */
export class Schedule {
  readonly #duty: Duty;
  #running: Promise<void> | undefined;
  #dueAt = 0;
  #restedAt = 0;
  #isUrgent = false;

  constructor(duty: Duty) {
    this.#duty = duty;
  }

  /** Resolves when the pass that is under way has ended. */
  async ended(): Promise<void> {
    await this.#running;
  }

  /** Something was committed that may be work. */
  notice(): void {
    this.#dueAt = 0;
  }

  /** There is work that must not wait for a rest. */
  hurry(): void {
    this.#isUrgent = true;
  }

  /** Starts a pass if it is time for one. */
  tick(newPass: () => DutyPass): void {
    const isTime = this.#isUrgent || performance.now() >= Math.max(this.#dueAt, this.#restedAt);
    if (isTime) this.#running ??= this.#pass(newPass()).finally(() => (this.#running = undefined));
  }

  async #pass(pass: DutyPass): Promise<void> {
    const start = performance.now();
    [this.#dueAt, this.#isUrgent] = [Infinity, false];
    let [againInMs, restMs] = [0, WAIT_AFTER_FAILURE_MS];
    try {
      againInMs = Math.min(await this.#duty.run(pass), LONGEST_WAIT_MS);
      const onlyLooked = Object.values(pass.done).every((count) => count === 0);
      restMs = onlyLooked ? Math.min((performance.now() - start) * REST_FACTOR, LONGEST_REST_MS) : 0;
      restMs = Math.max(this.#duty.restMs, restMs);
    } catch (error) {
      pass.onError(error);
    }
    this.#dueAt = Math.min(this.#dueAt, start + againInMs);
    this.#restedAt = performance.now() + restMs;
  }
}
