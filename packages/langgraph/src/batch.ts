import { announcePause, pausesOnChallenge } from '@pawl/core/adapter';
import { approvalInterrupt, type ApprovalRequest, approvalRequest } from './approvals.ts';
import type { Caller } from './guard-tools.ts';
import { Halt } from './refusals.ts';
import type { TaskPauses } from './task-pauses.ts';

/** One call's place in a batch. */
export interface Seat extends Caller {
  /** Waits until no call of the batch needs an approval. For a call that the guard does not decide. */
  skip(): Promise<void>;
}

/** The calls of one model turn. LangGraph runs them all again after a pause, so none starts while one waits. */
export class Batch {
  readonly #requests: Promise<ApprovalRequest | undefined>[] = [];
  readonly #results: Promise<unknown>[] = [];
  readonly #cleared: Promise<void> | undefined;
  #settled: Promise<PromiseSettledResult<unknown>[]> | undefined;
  readonly #complete = Promise.withResolvers<void>();

  /** `pauses` is given if approvals are to be asked for before any call runs. */
  constructor(pauses: TaskPauses | undefined) {
    this.#cleared = pauses && this.#clear(pauses);
    this.#cleared?.catch(() => {});
  }

  /** Runs one call. All calls have to be added in one tick. It rejects only once every call has ended. */
  async add<T>(toolCallId: string | undefined, run: (seat: Seat) => Promise<T>): Promise<T> {
    const request = Promise.withResolvers<ApprovalRequest | undefined>();
    const skip = async (): Promise<void> => {
      request.resolve(undefined);
      await this.#cleared;
    };
    const beforeRun: Seat['beforeRun'] = async (call, options, config) => {
      const pausesAtOnce = pausesOnChallenge(options) && options.waitForApprovalMs === undefined;
      const hasSiblings = this.#requests.length > 1;
      if (this.#cleared && hasSiblings && pausesAtOnce && options.guard.mayChallenge(call.tool)) {
        const forecast = await options.guard.request(call);
        if (forecast.status === 'challenged') {
          announcePause(options, forecast.decision, config);
          request.resolve(approvalRequest(call, forecast.decision, toolCallId));
        }
      }
      await skip();
    };
    this.#requests.push(request.promise);
    this.#complete.resolve();
    const result = run({ skip, beforeRun }).finally(() => request.resolve(undefined));
    this.#results.push(result);

    try {
      return await result;
    } catch (error) {
      const ends = await (this.#settled ??= Promise.allSettled(this.#results));
      const halted = ends.find((end) => end.status === 'rejected' && end.reason instanceof Halt);
      throw halted ? (halted as PromiseRejectedResult).reason : error;
    }
  }

  async #clear(pauses: TaskPauses): Promise<void> {
    await this.#complete.promise;
    const [first, ...others] = (await Promise.all(this.#requests)).filter((request) => request !== undefined);
    if (first) throw pauses.forApproval(approvalInterrupt(first, ...others));
  }
}
