import { performance } from 'node:perf_hooks';
import { clearTimeout, setTimeout } from 'node:timers';
import { readCharge, storable } from '../commit/findings.ts';
import { isolate } from '../commit/sinks.ts';
import { basisAfter, type Charge } from '../engine/basis.ts';
import { idempotencyKeyOf, isWatchedForLoops } from '../engine/call-record.ts';
import { errorFacts } from '../engine/error-facts.ts';
import { denied } from '../engine/decision.ts';
import { joinId } from '../engine/keys.ts';
import { setReference } from '../engine/operations/reference.ts';
import { renew } from '../engine/operations/renew.ts';
import type { SettleRequest } from '../engine/operations/settle.ts';
import { filterResult } from '../engine/results.ts';
import { kindOf } from '../engine/rule-types.ts';
import { redactThrown } from '../engine/thrown.ts';
import { hashOf } from '../values/hash.ts';
import { isObject } from '../values/path.ts';
import { LOOK_EVERY_MS } from './abort-watch.ts';
import { type Admitted, atStep } from './applicant.ts';
import { ChargedError, NoEffectError, PausedError, ToolTimeoutError } from './errors.ts';
import { handOver, type Settling } from './hand-over.ts';
import { ask, looksLikeOutage } from './hooks.ts';
import { chargeLate } from './late-charge.ts';
import { passInTrial, settleSoon } from './retry.ts';
import type { Runtime } from './runtime.ts';
import type { FilteredValue, Outcome, RunOptions, ToolContext } from './types.ts';

const RENEWALS_PER_LEASE = 3;

let executions = 0;
/** The latest execution that each error has ended. */
const thrownBy = new WeakMap<object, number>();

/** One admitted call, from the start of its body to its settlement. */
export class Execution<T> {
  readonly #runtime: Runtime;
  readonly #admitted: Admitted;
  readonly #options: RunOptions;
  readonly #timeoutAt: number;
  readonly #number = ++executions;
  #controller: AbortController | undefined;
  #signal: AbortSignal | undefined;
  #timer: NodeJS.Timeout | undefined;
  #timedOut = false;
  #charge: Charge | undefined;
  #invalidCharge: true | undefined;
  /** The settlement, once the body has ended. */
  #ended: Settling | undefined;

  constructor(runtime: Runtime, admitted: Admitted, options: RunOptions) {
    this.#runtime = runtime;
    this.#admitted = admitted;
    this.#options = options;
    this.#timeoutAt = performance.now() + (admitted.plan.action.tool?.timeoutMs ?? 0);
  }

  /** Runs the body and settles. After a timeout the body goes on, and its end is still settled. */
  run(body: (context: ToolContext) => T | PromiseLike<T>): Promise<Outcome<T>> {
    return new Promise((resolve, reject) => {
      this.#attend(reject);
      this.#runBody(body).then(resolve, reject);
    });
  }

  async #runBody(body: (context: ToolContext) => T | PromiseLike<T>): Promise<Outcome<T>> {
    const { record, plan } = this.#admitted;
    let returned: T;
    try {
      returned = await body(this.#context());
    } catch (error) {
      const failure = this.#failure(error);
      const settling = (this.#ended = this.#settle(failure));
      // Another process may take a suspended call up as soon as it hears of it.
      await (failure.outcome === 'suspended' ? settling : handOver(this.#runtime, settling));
      throw failure.outcome === 'suspended' ? error : redactThrown(this.#admitted.plan.resultRules, error);
    }
    const { value, withheld, filtered, shadow } = filterResult(
      plan.resultRules,
      returned,
      this.#options.resultParts,
    );
    const watchedForLoops = isWatchedForLoops(record);
    const text =
      (record.keyed || watchedForLoops) && !withheld
        ? storable(value, this.#runtime.maxResultBytes)
        : undefined;
    const resultHash = watchedForLoops && text !== undefined ? hashOf(text) : undefined;
    this.#ended = this.#settle({
      outcome: 'done',
      result: record.keyed ? text : undefined,
      resultHash,
      health: 'up',
      filtered,
      shadow,
    });
    await handOver(this.#runtime, this.#ended);
    return withheld ? denied(withheld) : { status: 'executed', value: value as T };
  }

  #context(): ToolContext {
    const { slot, record, plan } = this.#admitted;
    return new Context(
      joinId(slot, record.attempt),
      idempotencyKeyOf(slot, record),
      () => this.#linkedSignal(),
      (cost, basis) => this.#noteCharge(readCharge(cost, basis, 'charged')),
      (text) => this.#setReference(text),
      <V>(value: V) => filterResult(plan.resultRules, value, this.#options.resultParts) as FilteredValue<V>,
    );
  }

  #noteCharge(charge: Charge | string): void {
    if (typeof charge === 'string') {
      this.#invalidCharge = true;
      return;
    }
    const cost = { ...this.#charge?.cost, ...charge.cost };
    this.#charge = { cost, basis: basisAfter(cost, charge, this.#charge?.basis) };
    const { slot, record } = this.#admitted;
    if (this.#ended) void chargeLate(this.#runtime, joinId(slot, record.attempt), charge, this.#ended);
  }

  async #setReference(text: string): Promise<void> {
    const { slot, record } = this.#admitted;
    const { shards, offlineCalls } = this.#runtime;
    if (offlineCalls.has(record.attempt)) return;
    const setting = shards.of(slot).committer.submit(setReference(slot, record.attempt, text));
    if (!(await passInTrial(this.#runtime, setting)))
      throw new Error('The call is no longer running: it has ended, or its lease has lapsed.');
  }

  #linkedSignal(): AbortSignal {
    const { signal } = (this.#controller ??= new AbortController());
    return (this.#signal ??= this.#options.signal ? AbortSignal.any([signal, this.#options.signal]) : signal);
  }

  #failure(thrown: unknown): SettleRequest {
    const isCharged = thrown instanceof ChargedError;
    const error = isCharged ? thrown.cause : thrown;
    const { onError } = this.#runtime.shards;
    const { pause, signal } = this.#options;
    if (ask(pause?.isPause, error, onError)) {
      // If `nextStep` throws, no step can take the call up.
      let resumeToken: string | undefined = 'none';
      isolate(() => (resumeToken = atStep(this.#admitted.resumeToken, pause?.nextStep?.(error))), onError);
      return { outcome: 'suspended', resumeToken };
    }
    const hooks = this.#runtime.hooksFor(this.#admitted.record.facts.tool);
    // An error from a guarded call inside this one speaks for that call, not for what this one did before it.
    const isNested = (thrown: object): boolean => (thrownBy.get(thrown) ?? 0) > this.#number;
    const nested = isObject(error) && isNested(error);
    if (isObject(error) && !nested) thrownBy.set(error, this.#number);
    const noEffect = !nested && (error instanceof NoEffectError || ask(hooks?.noEffect, error, onError));
    const outage = ask(hooks?.isOutage, error, onError) ?? ask(looksLikeOutage, error, onError) ?? true;
    const wasStopped = signal?.aborted || this.#controller?.signal.reason instanceof PausedError;
    const health = wasStopped ? undefined : outage ? 'down' : 'up';
    return {
      outcome: noEffect ? 'no_effect' : isCharged ? 'done' : 'threw',
      health,
      error: errorFacts(error, isNested),
    };
  }

  /**
   * Has the call watched for an abort, and kept alive. Most calls end before either is needed, and one that has
   * passed through the watch's map outlives the garbage collector's cheap passes, so they begin late if they can.
   */
  #attend(onTimeout: (error: ToolTimeoutError) => void): void {
    const { abortWatch, leaseMs } = this.#runtime;
    const { slot, record, plan } = this.#admitted;
    const [timeoutMs, renewInMs] = [plan.action.tool?.timeoutMs ?? 0, leaseMs / RENEWALS_PER_LEASE];
    const looks = Math.min(timeoutMs, renewInMs) > 2 * LOOK_EVERY_MS ? 1 : 0;
    const begin = (): void => {
      const { attempt, facts } = record;
      if (this.#runtime.state !== 'closed')
        abortWatch.add({ slot, attempt, facts, looks, abort: (why) => this.#abort(why) });
      this.#keepAlive(onTimeout, looks * LOOK_EVERY_MS);
    };
    if (looks === 0) return begin();
    this.#timer = setTimeout(begin, LOOK_EVERY_MS);
    if (timeoutMs > renewInMs) this.#timer.unref();
  }

  /** Renews the lease until the body ends. Past its timeout, that keeps only the slots that it occupies. */
  #keepAlive(onTimeout: (error: ToolTimeoutError) => void, passedMs: number = 0): void {
    const { leaseMs, shards } = this.#runtime;
    const { slot, record } = this.#admitted;
    const renewInMs = Math.ceil(leaseMs / RENEWALS_PER_LEASE) - passedMs;
    const leftMs = Math.max(0, this.#timeoutAt - performance.now());
    if (leftMs <= renewInMs && !this.#timedOut) {
      this.#timer = setTimeout(() => {
        const error = new ToolTimeoutError(
          `${record.facts.tool} timed out. Whether it had its effect is unknown.`,
        );
        void this.#settle({
          outcome: 'unknown',
          error: errorFacts(error),
          health: 'down',
          stillRunning: true,
        }).then(() => onTimeout(error));
        this.#timedOut = true;
        if (record.claims.some((claim) => kindOf(claim).linger !== undefined)) this.#keepAlive(onTimeout);
        this.#abort(error);
      }, Math.ceil(leftMs));
      return;
    }
    this.#timer = setTimeout(() => {
      if (this.#timedOut && this.#runtime.state === 'closed') return;
      this.#keepAlive(onTimeout);
      if (this.#runtime.offlineCalls.has(record.attempt)) return;
      shards
        .of(slot)
        .committer.submit(renew(slot, record.attempt, record.claims, leaseMs))
        .then(
          (renewed) =>
            renewed || this.#abort(new Error('The call was resolved or taken over after its lease lapsed.')),
          // The next renewal tries again.
          () => {},
        );
    }, renewInMs).unref();
  }

  #abort(reason: Error): void {
    (this.#controller ??= new AbortController()).abort(reason);
  }

  #settle(request: SettleRequest): Settling {
    clearTimeout(this.#timer);
    const { slot, record } = this.#admitted;
    if (!request.stillRunning) this.#runtime.abortWatch.remove(record.attempt);
    request.charge = this.#charge;
    request.invalidCharge = this.#invalidCharge;
    const settled = settleSoon(this.#runtime, slot, record.attempt, record, request);
    this.#runtime.lines.wakeFor(record.claims);
    return settled;
  }
}

/** An abort signal is costly to make and most tools never ask for one, so it is made on first use. */
class Context implements ToolContext {
  readonly id: string;
  readonly idempotencyKey: string;
  readonly charge: ToolContext['charge'];
  readonly reference: ToolContext['reference'];
  readonly filter: ToolContext['filter'];
  readonly #signal: () => AbortSignal;

  constructor(
    id: string,
    idempotencyKey: string,
    signal: () => AbortSignal,
    charge: ToolContext['charge'],
    reference: ToolContext['reference'],
    filter: ToolContext['filter'],
  ) {
    this.id = id;
    this.idempotencyKey = idempotencyKey;
    this.#signal = signal;
    this.charge = charge;
    this.reference = reference;
    this.filter = filter;
  }

  get signal(): AbortSignal {
    return this.#signal();
  }
}
