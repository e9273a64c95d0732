import { setMaxListeners } from 'node:events';
import { InFlight, sleep, within } from '@pawl/kit';
import type { Credentials } from '../upstream/client.ts';
import type { Upstream } from '../upstream/upstream.ts';
import { cancel, follow, pollOnce } from './follower.ts';
import type { DelegationRecord, Party, TaskRecord } from './records.ts';
import { Delegation, type DelegationContext } from './delegation.ts';

/** A delegation that ends sooner than this is never stored or watched, which spares a quick task two commits. */
const SAVE_AFTER_MS = 100;
/** How long a caller's reply may be held up by a look at the task. */
const LOOK_MS = 1000;

/** The open delegations of one gateway process: it keeps their leases, and takes over those of a process that died. */
export class Delegations {
  readonly #stop = new AbortController();
  readonly #context: DelegationContext;
  readonly #upstreams: ReadonlyMap<string, Upstream>;
  readonly #open = new InFlight<Delegation>();
  #heartbeat: NodeJS.Timeout | undefined;

  constructor(context: Omit<DelegationContext, 'stopped'>, upstreams: ReadonlyMap<string, Upstream>) {
    setMaxListeners(0, this.#stop.signal);
    this.#context = { ...context, stopped: this.#stop.signal };
    this.#upstreams = upstreams;
  }

  /** Takes over what earlier processes left, before any new task can take those tasks' places. */
  async start(): Promise<void> {
    const { limits, stopped } = this.#context;
    await this.#adopt();
    this.#heartbeat = setInterval(() => this.#beat(), limits.takeOverMs / 3);
    void (async () => {
      while (!stopped.aborted) {
        await sleep(limits.takeOverMs / 6, stopped);
        if (!stopped.aborted) await this.#adopt();
      }
    })();
  }

  /** Runs `exchange` with the upstream for a new delegation. Whatever it leaves unfinished is followed by polling. */
  async run(
    upstream: Upstream,
    record: DelegationRecord,
    task: TaskRecord | undefined,
    exchange: (delegation: Delegation) => Promise<void>,
  ): Promise<void> {
    const delegation = new Delegation(this.#context, upstream, record, task, false);
    const saving = setTimeout(() => {
      if (this.#stop.signal.aborted || delegation.isOver) return;
      this.#watch(delegation);
      void delegation.save();
    }, SAVE_AFTER_MS);
    this.#open.add(delegation);
    try {
      await exchange(delegation);
    } finally {
      if (delegation.isOver) clearTimeout(saving);
      this.#follow(delegation);
    }
  }

  /** Deals with a delegation whose reply was lost. Unless its task can be found at once, it is listed as unknown. */
  async lose(delegation: Delegation): Promise<void> {
    if (this.#stop.signal.aborted || delegation.isOver || delegation.record.taskId !== undefined) return;
    await within(LOOK_MS, pollOnce(delegation, this.#context));
    if (delegation.record.taskId === undefined) await delegation.markUnknown();
  }

  /** A caller has been shown a task. Its delegations get credentials that work, and are charged if it has ended. */
  async shown(party: Party, taskId: string, credentials: Credentials, hasEnded: boolean): Promise<void> {
    for (const delegation of this.#open.all()) {
      const { record } = delegation;
      if (
        record.taskId !== taskId ||
        record.agent !== party.agent ||
        record.route.tenant !== party.route.tenant
      )
        continue;
      delegation.credentials = credentials;
      if (hasEnded) await within(LOOK_MS, pollOnce(delegation, this.#context));
    }
  }

  /** Hands every open delegation over to the next gateway process. */
  async stop(): Promise<void> {
    clearInterval(this.#heartbeat);
    this.#stop.abort();
    await Promise.all(this.#open.all().map((delegation) => delegation.renew(0)));
  }

  #watch(delegation: Delegation): void {
    const paused = this.#context.guard.watch(delegation.record.id);
    paused.addEventListener('abort', () => void cancel(delegation, this.#context));
  }

  #follow(delegation: Delegation): void {
    if (delegation.isOver) this.#open.delete(delegation);
    else
      void follow(delegation, this.#context)
        .finally(() => this.#open.delete(delegation))
        .catch(this.#context.onError);
  }

  #beat(): void {
    const { limits, onError } = this.#context;
    for (const delegation of this.#open.all()) {
      void delegation.renew();
      if (Date.now() - delegation.record.startedAt > limits.taskTimeoutMs)
        delegation.markUnknown().catch(onError);
    }
  }

  async #adopt(): Promise<void> {
    const { records, limits, onError, stopped } = this.#context;
    const isWanted = (record: DelegationRecord): boolean =>
      this.#upstreams.has(record.agent) &&
      !this.#open.all().some((delegation) => delegation.record.id === record.id);
    const resume = async (record: DelegationRecord): Promise<void> => {
      const [task] = await records.tasks(record, record.taskId === undefined ? [] : [record.taskId]);
      if (stopped.aborted) return;
      const delegation = new Delegation(
        this.#context,
        this.#upstreams.get(record.agent) as Upstream,
        record,
        task,
        true,
      );
      this.#open.add(delegation);
      this.#watch(delegation);
      await delegation.renew();
      this.#follow(delegation);
    };
    try {
      for await (const adopted of records.adoptDelegations(isWanted, limits.takeOverMs))
        await Promise.all(adopted.map(resume));
    } catch (error) {
      onError(error);
    }
  }
}
