import { performance } from 'node:perf_hooks';
import { sleep } from '../values/waiting.ts';
import type { Runtime } from './runtime.ts';

const DRAIN_POLL_MS = 5;
const DEFAULT_TIMEOUT_MS = 30_000;
/** Short enough that the charges are still reported within the half minute that hosts give a process to stop. */
const DEFAULT_OFFLINE_WAIT_MS = 10_000;

/** Closes a guard: it refuses new calls, and waits for running ones, their settlements and the sinks. */
export async function drain(runtime: Runtime, timeoutMs: number | undefined): Promise<void> {
  const { shards } = runtime;
  const waitFor = async (isDone: () => boolean, deadline: number): Promise<void> => {
    while (!isDone() && performance.now() < deadline) await sleep(DRAIN_POLL_MS);
  };
  const deadline = performance.now() + (timeoutMs ?? DEFAULT_TIMEOUT_MS);
  runtime.state = 'closing';
  await waitFor(() => runtime.running === 0, deadline);
  await waitFor(
    () => runtime.offlineCalls.size === 0,
    Math.min(deadline, performance.now() + (timeoutMs ?? DEFAULT_OFFLINE_WAIT_MS)),
  );
  for (const { committer } of shards.all) void committer.flush();
  // A store that is down gets one more deadline. What cannot be settled by then lapses, and shows as unknown.
  const idle = (): boolean =>
    runtime.retrying === 0 && shards.all.every(({ committer }) => committer.pending === 0);
  await waitFor(idle, Math.min(deadline, performance.now() + shards.timeoutMs));
  runtime.state = 'closed';
  runtime.offlineCalls.abandon();
  runtime.abortWatch.stop();
  await shards.flush();
}
