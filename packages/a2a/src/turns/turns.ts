import { setMaxListeners } from 'node:events';
import { InFlight, sleep, within } from '@pawl/kit';
import type { Credentials } from '../upstream/client.ts';
import type { Upstream } from '../upstream/upstream.ts';
import { cancel, follow, pollOnce } from './follower.ts';
import type { Job, Party, TaskRecord } from './records.ts';
import { Turn, type TurnContext } from './turn.ts';

/** A turn that ends sooner than this is never stored or watched, which spares a quick task two commits. */
const SAVE_AFTER_MS = 100;
/** How long a caller's reply may be held up by a look at the task. */
const LOOK_MS = 1000;

/** The open turns of one gateway process: it keeps their leases, and takes over those of a process that died. */
export class Turns {
  readonly #stop = new AbortController();
  readonly #context: TurnContext;
  readonly #upstreams: ReadonlyMap<string, Upstream>;
  readonly #open = new InFlight<Turn>();
  #heartbeat: NodeJS.Timeout | undefined;

  constructor(context: Omit<TurnContext, 'stopped'>, upstreams: ReadonlyMap<string, Upstream>) {
    setMaxListeners(0, this.#stop.signal);
    this.#context = { ...context, stopped: this.#stop.signal };
    this.#upstreams = upstreams;
  }

  /** Takes over what earlier processes left, before any new task can take those tasks' turns. */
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

  /** Runs `exchange` with the upstream for a new turn. Whatever it leaves unfinished is followed by polling. */
  async run(
    upstream: Upstream,
    job: Job,
    task: TaskRecord | undefined,
    exchange: (turn: Turn) => Promise<void>,
  ): Promise<void> {
    const turn = new Turn(this.#context, upstream, job, task, false);
    const saving = setTimeout(() => {
      if (this.#stop.signal.aborted || turn.isOver) return;
      this.#watch(turn);
      void turn.save();
    }, SAVE_AFTER_MS);
    this.#open.add(turn);
    try {
      await exchange(turn);
    } finally {
      if (turn.isOver) clearTimeout(saving);
      this.#follow(turn);
    }
  }

  /** Deals with a turn whose reply was lost. Unless its task can be found at once, it is listed as unknown. */
  async lose(turn: Turn): Promise<void> {
    if (this.#stop.signal.aborted || turn.isOver || turn.job.taskId !== undefined) return;
    await within(LOOK_MS, pollOnce(turn, this.#context));
    if (turn.job.taskId === undefined) await turn.markUnknown();
  }

  /** A caller has been shown a task. Its turns here get credentials that work, and are charged now if it has ended. */
  async shown(party: Party, taskId: string, credentials: Credentials, hasEnded: boolean): Promise<void> {
    for (const turn of this.#open.all()) {
      const { job } = turn;
      if (job.taskId !== taskId || job.agent !== party.agent || job.route.tenant !== party.route.tenant)
        continue;
      turn.credentials = credentials;
      if (hasEnded) await within(LOOK_MS, pollOnce(turn, this.#context));
    }
  }

  /** Hands every open turn over to the next gateway process. */
  async stop(): Promise<void> {
    clearInterval(this.#heartbeat);
    this.#stop.abort();
    await Promise.all(this.#open.all().map((turn) => turn.renew(0)));
  }

  #watch(turn: Turn): void {
    const paused = this.#context.guard.watch(turn.job.id);
    paused.addEventListener('abort', () => void cancel(turn, this.#context));
  }

  #follow(turn: Turn): void {
    if (turn.isOver) this.#open.delete(turn);
    else
      void follow(turn, this.#context)
        .finally(() => this.#open.delete(turn))
        .catch(this.#context.onError);
  }

  #beat(): void {
    const { limits, onError } = this.#context;
    for (const turn of this.#open.all()) {
      void turn.renew();
      if (Date.now() - turn.job.startedAt > limits.taskTimeoutMs) turn.markUnknown().catch(onError);
    }
  }

  async #adopt(): Promise<void> {
    const { records, limits, onError, stopped } = this.#context;
    const isWanted = (job: Job): boolean => this.#upstreams.has(job.agent) && !this.#open.all().some((turn) => turn.job.id === job.id);
    const resume = async (job: Job): Promise<void> => {
      const [task] = await records.tasks(job, job.taskId === undefined ? [] : [job.taskId]);
      if (stopped.aborted) return;
      const turn = new Turn(this.#context, this.#upstreams.get(job.agent) as Upstream, job, task, true);
      this.#open.add(turn);
      this.#watch(turn);
      await turn.renew();
      this.#follow(turn);
    };
    try {
      for await (const jobs of records.adoptJobs(isWanted, limits.takeOverMs))
        await Promise.all(jobs.map(resume));
    } catch (error) {
      onError(error);
    }
  }
}
