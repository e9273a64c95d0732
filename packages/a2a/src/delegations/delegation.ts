import { type Guard, type Settlement, StoreUnavailableError } from '@pawl/core';
import { hashOf, sleep, units } from '@pawl/kit';
import { contentOf } from '../metering/content.ts';
import type { Count, SeenContent } from '../metering/seen-content.ts';
import type { Charge } from '../metering/tariff.ts';
import type { Limits } from '../options.ts';
import type { Credentials } from '../upstream/client.ts';
import type { Upstream } from '../upstream/upstream.ts';
import { textOf } from '../wire/json.ts';
import type { Phase, Sighting } from '../wire/reply.ts';
import { type DelegationRecord, NOTHING_PAID, type Records, type TaskRecord } from './records.ts';

const RETRY_MS = 1000;
/** How long a task may seem not to have left input-required, when nothing tells one status from the next. */
const UNMARKED_GRACE_MS = 30_000;
const NO_OUTPUT: Count = { tokens: 0, rough: false };

/** A hold's lease, in multiples of the time after which another gateway takes over. */
export const HOLD_LEASES = 5;

/** What every delegation of a gateway shares. */
export interface DelegationContext {
  guard: Guard;
  records: Records;
  limits: Limits;
  onError: (error: unknown) => void;
  /** Aborts when the gateway lets go of its delegations. */
  stopped: AbortSignal;
}

/** What the guard keeps in order to answer a repeat of the message. */
export interface Receipt {
  taskId: string | undefined;
  /** The first reply, if it was small, with the hash of the dialect and credentials that it was given to. */
  reply?: { status: number; text: string; audience: string } | undefined;
}

/** One admitted message, from its hold to its charge. */
export class Delegation {
  readonly record: DelegationRecord;
  readonly upstream: Upstream;
  output: SeenContent;
  /** Absent after a take-over, until the caller asks about the task again. */
  credentials: Credentials | undefined;
  /** What the send failed with, for whoever has to look it up. */
  error: unknown;
  /** Whether the agent has stopped working on the message. */
  ended = false;
  readonly #context: DelegationContext;
  readonly #namesTask: boolean;
  #phase: Phase | undefined;
  #waitsAt: string | undefined;
  #invites: boolean;
  #saved: boolean;
  #warned = false;
  #finishing: Promise<void> | undefined;

  constructor(
    context: DelegationContext,
    upstream: Upstream,
    record: DelegationRecord,
    task: TaskRecord | undefined,
    saved: boolean,
  ) {
    this.record = record;
    this.upstream = upstream;
    this.output = upstream.tariff.seenContent(task?.marks);
    this.#context = context;
    this.#namesTask = record.taskId !== undefined;
    this.#invites = !record.joined && !(saved && task);
    this.#saved = saved;
    this.#waitsAt = task?.waitsAt;
  }

  /** Whether the delegation is being settled, or has been. */
  get isOver(): boolean {
    return this.#finishing !== undefined;
  }

  /** Whether the store has yet to hear of the delegation's task, or that it waits for authorization. */
  get hasNews(): boolean {
    return this.#invites && this.record.taskId !== undefined;
  }

  /** Takes in a reply, an event or a poll. `isAnswer` says that the agent gave it as the end of a blocking send. */
  see(sighting: Sighting, isAnswer: boolean): void {
    const { record } = this;
    if (this.ended) return;
    if (sighting.kind === 'task' && !record.opens && sighting.taskId !== record.taskId) this.#startAfresh();
    record.taskId ??= sighting.taskId;
    record.contextId ??= sighting.contextId;
    for (const artifact of sighting.artifacts)
      this.output.see(`a${textOf(artifact.artifactId) ?? ''}`, contentOf(artifact), sighting.append);
    for (const message of sighting.messages) {
      const content = contentOf(message);
      this.output.see(`m${textOf(message.messageId) ?? hashOf(content.text)}`, content, false);
    }
    for (const value of sighting.reports) this.#seeReport(value);

    if (sighting.kind === 'message') this.ended = this.#phase === undefined;
    else if (sighting.kind !== 'artifact') this.#seeStatus(sighting, isAnswer || sighting.kind === 'status');
  }

  /** Stores the record, so that it outlives this process. It never rejects: the next heartbeat tries again. */
  async save(leaseMs: number = this.#context.limits.takeOverMs): Promise<void> {
    if (this.isOver) return;
    const invite = this.hasNews;
    this.#saved = true;
    if (invite) this.#invites = false;
    await this.#context.records.saveDelegation(this.record, leaseMs, invite).catch((error: unknown) => {
      this.#invites ||= invite;
      this.#context.onError(error);
    });
  }

  /** Extends the hold's lease and the record's. With no lease for the record, any gateway takes it over at once. */
  async renew(recordLeaseMs?: number): Promise<void> {
    const { guard, limits, onError } = this.#context;
    if (this.isOver) return this.#finishing;
    const hold = guard.renew(this.record.id, { leaseMs: HOLD_LEASES * limits.takeOverMs });
    await Promise.all([hold.catch(onError), this.save(recordLeaseMs)]);
  }

  /** Charges the delegation. After a failure the charge is at least the hold, since the work was not seen. */
  finish({ reply, failed = false }: { reply?: Receipt['reply']; failed?: boolean } = {}): Promise<void> {
    const value: Receipt = { taskId: this.record.taskId, reply };
    return this.#end(async () => {
      const { cost, basis } = await this.#charge(failed ? this.record.hold.USD : undefined, true);
      return { happened: true, value, outage: failed, cost, basis };
    });
  }

  /** Frees the hold of a message that provably started no work. */
  release(outage: boolean): Promise<void> {
    return this.#end(async () => ({ happened: false, outage, error: this.error }));
  }

  /** Lists the delegation as unknown, which keeps its money held and gives up its place. It can still be finished. */
  async markUnknown(): Promise<void> {
    if (this.record.unknown || this.isOver) return;
    this.record.unknown = true;
    const { guard, onError } = this.#context;
    await guard.settle(this.record.id, await this.#unknown()).catch(onError);
  }

  /** Stops following the delegation, and leaves it to an operator. */
  abandon(): Promise<void> {
    return this.#end(() => this.#unknown());
  }

  /** The agent has started a new task in place of the one that the message named, so nothing of it is paid for. */
  #startAfresh(): void {
    Object.assign(this.record, { opens: true, taskId: undefined, reportedBefore: '0', answers: undefined });
    this.output = this.upstream.tariff.seenContent();
    this.#invites = true;
  }

  #seeReport(value: unknown): void {
    const { record } = this;
    const report = this.upstream.tariff.readReport(value);
    if (report && units(report.usd) > units(record.report?.usd ?? record.reportedBefore))
      record.report = report;
    if (report || this.#warned) return;
    this.#warned = true;
    this.#context.onError(
      new Error(`The agent ${record.agent} gave a cost report that is not valid, for call ${record.id}.`),
    );
  }

  #seeStatus({ phase, statusMark }: Sighting, isNew: boolean): void {
    const { record } = this;
    const before = this.#phase;
    this.#phase = phase;
    if (phase === 'authorizing' && before !== 'authorizing') this.#invites = true;
    if (phase !== 'waiting') record.answers = undefined;
    else if (!isNew && record.answers !== undefined) {
      // A snapshot may still show the question that this delegation answers.
      if (record.answers === UNSEEN) record.answers = statusMark;
      if (record.answers === statusMark && (statusMark || Date.now() - record.startedAt < UNMARKED_GRACE_MS))
        return;
    }
    this.ended = phase === 'waiting' || phase === 'finished';
    this.#waitsAt = phase === 'waiting' ? statusMark : undefined;
  }

  async #unknown(): Promise<Settlement> {
    return { happened: 'unknown', error: this.error, ...(await this.#charge(this.record.hold.USD, false)) };
  }

  async #charge(atLeast: string | undefined, isFinal: boolean): Promise<Charge> {
    const { record, output } = this;
    const { tariff } = this.upstream;
    const { input, report, distrust } = record;
    const count = tariff.needsOutput(report, distrust) ? await output.count() : () => NO_OUTPUT;
    const chargeAfter = ({ paid, marks }: Pick<TaskRecord, 'paid' | 'marks'>): Charge =>
      tariff.charge({ input, output: count(marks), report, paid, distrust, atLeast });

    if (!isFinal) return chargeAfter({ paid: { ...NOTHING_PAID, USD: record.reportedBefore }, marks: [] });
    // A task that began and ended in one reply has no later delegation, and needs a record only to have an owner.
    const isAlone = !this.#saved && !this.#namesTask && this.#waitsAt === undefined;
    if (isAlone && record.caller === undefined) return chargeAfter({ paid: NOTHING_PAID, marks: [] });
    return this.#context.records.addCharge(
      record,
      { marks: output.marks(), waitsAt: this.#waitsAt, finished: this.#phase === 'finished' },
      chargeAfter,
    );
  }

  /** Settles once. It resolves after the first try, so a store that is down keeps no caller from its reply. */
  #end(settlement: () => Promise<Settlement>): Promise<void> {
    const { guard, records, onError, stopped } = this.#context;
    const attempt = async (): Promise<void> => {
      let ending: Settlement | undefined;
      try {
        ending = await settlement();
        await guard.settle(this.record.id, ending);
        if (this.#saved) await records.deleteDelegation(this.record.id);
      } catch (error) {
        onError(error);
        // The guard retries a settlement itself, and a record that is left behind is taken over and removed.
        if (ending === undefined && error instanceof StoreUnavailableError && !stopped.aborted)
          void sleep(RETRY_MS, stopped).then(attempt);
      }
    };
    return (this.#finishing ??= attempt());
  }
}

/** Stands for the mark of a question that was asked before the gateway knew the task. */
export const UNSEEN = '?';
