import { withToolContext } from '../adapter/tool-context.ts';
import type { Shard } from '../commit/shards.ts';
import type { ApprovalRecord } from '../engine/approvals.ts';
import { callOf } from '../engine/approved-call.ts';
import { LISTS } from '../engine/keys.ts';
import { postpone } from '../engine/operations/postpone.ts';
import { admit } from '../guard/admission.ts';
import { Execution } from '../guard/execution.ts';
import type { Runtime } from '../guard/runtime.ts';
import { mostSpecific } from '../values/wildcard.ts';
import { type Duty, pagesOf, type DutyPass } from './duty.ts';
import { guardFor } from './guards.ts';
import type { WorkDone, WorkerTool } from './types.ts';

/** How soon to look again while calls are running, since one that is refused commits no event. */
const WHILE_RUNNING_MS = 1000;

/** Runs approved calls through the guard. A pass ends once it has started them, so a slow one delays no other. */
export class ApprovedCalls {
  readonly #toolFor: (name: string) => WorkerTool | undefined;
  readonly #concurrency: number;
  readonly #running = new Map<string, Promise<void>>();
  #oneEnded = Promise.withResolvers<void>();

  constructor(tools: Readonly<Record<string, WorkerTool>>, concurrency: number) {
    this.#toolFor = mostSpecific(tools);
    this.#concurrency = concurrency;
  }

  dutyOn(shard: Shard): Duty {
    return { restMs: 400, run: (pass) => this.#startDue(shard, pass) };
  }

  /** Resolves when the calls that are running have ended. */
  async ended(): Promise<void> {
    await Promise.all(this.#running.values());
  }

  async #startDue(shard: Shard, pass: DutyPass): Promise<number> {
    const { thorough, signal } = pass;
    let againInMs = Infinity;
    for await (const { page, now, guards } of pagesOf<ApprovalRecord>(shard, LISTS.approved, pass)) {
      for (const [, record] of page) {
        const { id, status, facts, expiresAt, retryAt = 0, refusal } = record;
        const runtime = guardFor(guards, facts.tool, record.rules);
        const name = runtime?.rulebook.currentTool(facts.tool) ?? facts.tool;
        const tool = this.#toolFor(name);
        if (tool === undefined || runtime === undefined || expiresAt <= now) continue;
        // An approval in use may belong to an attempt whose outcome is unknown, which only some tools may repeat.
        if (status !== 'approved' && !runtime.rulebook.findTool(name)?.retrySafeMs) continue;
        const dueAt = Math.max(retryAt, (!thorough && refusal?.retryAt) || 0);
        againInMs = Math.min(againInMs, dueAt > now ? dueAt - now : WHILE_RUNNING_MS);
        if (dueAt > now) continue;
        while (this.#running.size >= this.#concurrency) await this.#oneEnded.promise;
        if (signal.aborted) return Infinity;
        if (this.#running.has(id)) continue;
        const work = attempt(runtime, record, tool, pass.done).catch(pass.onError);
        this.#running.set(id, this.#track(id, work));
      }
    }
    return againInMs;
  }

  async #track(id: string, work: Promise<void>): Promise<void> {
    await work;
    this.#running.delete(id);
    this.#oneEnded.resolve();
    this.#oneEnded = Promise.withResolvers();
  }
}

async function attempt(
  runtime: Runtime,
  record: ApprovalRecord,
  tool: WorkerTool,
  done: WorkDone,
): Promise<void> {
  const call = callOf(record, runtime.rulebook.currentTool(record.facts.tool));
  if (call === undefined) return;
  const { id, facts, refusal } = record;
  const answer = await admit(runtime, call, 'take', { errand: { id, refusedWith: refusal?.code } });
  if ('decision' in answer) await runtime.shards.of(id).committer.submit(postpone(record, answer.decision));
  if (answer.status !== 'admitted') return;
  await new Execution(runtime, answer, {}).run((context) => {
    const given = Object.assign(context, { tool: call.tool, scope: { ...facts.scope } });
    return withToolContext(given, () => tool(call.args, given));
  });
  done.ran++;
}
