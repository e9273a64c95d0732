import { createAdmin } from '../admin/create-admin.ts';
import { positive, type Shard, Shards } from '../commit/shards.ts';
import type { Sink } from '../commit/sinks.ts';
import { drain } from '../guard/drain.ts';
import { HOUR_MS } from '../values/duration.ts';
import { within } from '../values/waiting.ts';
import { ApprovedCalls } from './approved-calls.ts';
import type { Duty, DutyPass } from './duty.ts';
import { expiry } from './expiry.ts';
import { Guards } from './guards.ts';
import { Schedule } from './schedule.ts';
import { byCursor, feeding } from './sinks.ts';
import type { WorkDone, Worker, WorkerOptions } from './types.ts';
import { unknownCalls } from './unknown-calls.ts';
import { heartbeat, indexing, pruning } from './upkeep.ts';
import { watch } from './watch.ts';

/** While one pass waits for its calls, it feeds the sinks this often. */
const SLOW_CALLS_MS = 5000;

/** Creates a worker. It throws a `PolicyError` for a bad policy, and touches the store only when it runs. */
export function createWorker(options: WorkerOptions): Worker {
  const { name = 'default', tools = {}, sinks = [], concurrency = 50 } = options ?? {};
  checkOptions(name, tools, sinks);
  const shards = new Shards({ ...options, sinks: [] });
  const { home, onError, timeoutMs: storeTimeoutMs } = shards;
  const guards = new Guards(options, shards);
  const admin = createAdmin({ ...options, sinks: [] });
  const approved = new ApprovedCalls(tools, positive('concurrency', concurrency));
  const stop = new AbortController();

  const fed = byCursor(sinks, name);
  const cursors = fed.map(([cursor]) => cursor);
  const relaysOn = (shard: Shard): Duty[] => fed.map(([cursor, sink]) => feeding(shard, sink, cursor));
  const alive = heartbeat(home, name, Object.keys(tools));
  const upkeep = [pruning(admin, shards, name, cursors)];
  // No one else could read a temporary ledger.
  if (options.ledger ?? home.store.sql) upkeep.unshift(indexing(admin));
  const newPass = (thorough: boolean): DutyPass => ({
    thorough,
    signal: stop.signal,
    guards: () => guards.current(),
    onError,
    done: { ran: 0, resolved: 0, expired: 0, delivered: 0, pruned: 0 },
  });

  async function runOnce(): Promise<WorkDone> {
    if (stop.signal.aborted) throw new Error('The worker has been closed.');
    const pass = newPass(true);
    const failures: unknown[] = [];
    const run = (duties: Duty[]): Promise<unknown> =>
      Promise.all(duties.map((duty) => duty.run(pass).catch((error: unknown) => failures.push(error))));
    // Each step may leave work for the next: a finding gives an approval back, and every step leaves events.
    await run([alive]);
    if (failures.length > 0) throw failures[0];
    await run(shards.all.map(unknownCalls));
    const started = run(shards.all.map((shard) => approved.dutyOn(shard)));
    const haveEnded = started.then(() => approved.ended()).then(() => true);
    while (!(await within(SLOW_CALLS_MS, haveEnded))) await run([alive, ...shards.all.flatMap(relaysOn)]);
    await run(shards.all.map(expiry));
    await run(shards.all.flatMap(relaysOn));
    for (const duty of upkeep) await run([duty]);
    if (failures.length > 0) throw failures[0];
    return pass.done;
  }

  async function serve(shard: Shard): Promise<void> {
    const starter = new Schedule(approved.dutyOn(shard));
    const duties = [
      unknownCalls(shard),
      expiry(shard),
      ...relaysOn(shard),
      ...(shard === home ? [alive, ...upkeep] : []),
    ];
    const schedules = [starter, ...duties.map((duty) => new Schedule(duty))];
    for await (const news of watch(shard, stop.signal, onError)) {
      if (news.approved) starter.hurry();
      for (const schedule of schedules) {
        if (news.committed) schedule.notice();
        schedule.tick(() => newPass(false));
      }
    }
    await Promise.all(schedules.map((schedule) => schedule.ended()));
  }

  const passes = new Set<Promise<unknown>>();
  let serving: Promise<unknown> | undefined;
  let closing: Promise<void> | undefined;

  async function close(timeoutMs: number): Promise<void> {
    stop.abort();
    await Promise.all([
      within(timeoutMs, approved.ended()),
      within(Math.min(timeoutMs, storeTimeoutMs), Promise.allSettled([serving, ...passes])),
    ]);
    await Promise.all(guards.all.map((runtime) => drain(runtime, Math.min(timeoutMs, storeTimeoutMs))));
  }

  return {
    runOnce() {
      // The timers inside a pass do not keep a process alive by themselves.
      const keepAlive = setInterval(() => {}, HOUR_MS);
      const pass = runOnce().finally(() => {
        clearInterval(keepAlive);
        passes.delete(pass);
      });
      passes.add(pass);
      return pass;
    },
    start: () => void (serving ??= Promise.all(shards.all.map(serve))),
    close: ({ timeoutMs = 30_000 } = {}) => (closing ??= close(timeoutMs)),
  };
}

function checkOptions(name: string, tools: object, sinks: readonly Sink[]): void {
  if (typeof name !== 'string' || !/^[^\p{C}]{1,128}$/u.test(name))
    throw new TypeError('name must be text of 1 to 128 characters.');
  if (typeof tools !== 'object' || Object.values(tools).some((tool) => typeof tool !== 'function'))
    throw new TypeError('tools must map names to functions, such as { refund: (args, context) => … }.');
  if (!Array.isArray(sinks) || sinks.some((sink) => typeof sink !== 'function'))
    throw new TypeError('sinks must be an array of functions.');
}
