import type { Backlog } from '@pawl/core';
import { count } from '@pawl/kit';
import { relative } from '../shared/format.ts';
import { ok, type Result, warn } from './result.ts';

/** Whether work waits for a worker that is not there, or for a tool or a sink that it lacks. */
export function checkWorker(backlog: Backlog): Result {
  const { workers, approved, unservedTools, expired, unknown, sinks, unattended } = backlog;
  const seen = workers[0]
    ? `A worker was last seen ${relative(workers[0].seenAt)}.`
    : 'No worker has been seen.';
  if (unattended) {
    const waiting = [
      approved > 0 && count(approved, 'approved call'),
      expired > 0 && count(expired, 'expired request'),
      unknown > 0 && count(unknown, 'unknown outcome'),
      ...sinks.map(({ name, waitingSince }) => waitingSince !== undefined && `events for ${name}`),
    ];
    return warn(`Work is waiting: ${waiting.filter(Boolean).join(', ')}. ${seen} Run pawl worker.`);
  }
  if (unservedTools.length > 0)
    return warn(
      `Approved calls of ${unservedTools.join(', ')} are waiting, and no worker has them in its tools.`,
    );
  const failing = sinks.find(({ retrying }) => retrying > 0);
  if (failing)
    return warn(`The sink ${failing.name} has failed to take ${count(failing.retrying, 'event')}.`);
  return ok(`Nothing is left unattended. ${seen}`);
}
