import type { Progress } from '@pawl/core';
import { count } from '@pawl/kit';

const QUIET_MS = 1000;

let progressShown = false;

/** Reports long work on stderr: in place on a terminal, and now and then in a log. Short work shows nothing. */
export function progress(task: string): (progress: Pick<Progress, 'events'> & Partial<Progress>) => void {
  const { isTTY } = process.stderr;
  let dueAt = Date.now() + QUIET_MS;
  return ({ events, fraction }) => {
    if (Date.now() < dueAt) return;
    dueAt = Date.now() + (isTTY ? 100 : 5000);
    const text = `${task}: ${count(events, 'event')}${fraction === undefined ? '' : `, ${Math.floor(fraction * 100)}%`}`;
    process.stderr.write(isTTY ? `\r\u001b[K${text}` : `${text}\n`);
    progressShown = isTTY;
  };
}

/** Passes events on, and reports how many have gone by. */
export async function* counted<T>(events: AsyncIterable<T>, task: string): AsyncGenerator<T> {
  const report = progress(task);
  let seen = 0;
  for await (const event of events) {
    if (++seen % 1000 === 0) report({ events: seen });
    yield event;
  }
}

/** Takes the progress line off the terminal. */
export function clearProgress(): void {
  if (progressShown) process.stderr.write('\r\u001b[K');
  progressShown = false;
}
