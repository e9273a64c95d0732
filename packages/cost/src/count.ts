import { performance } from 'node:perf_hooks';
import { setImmediate } from 'node:timers/promises';
import { countBytes, type CountSlice } from './tokenizers.ts';

/** Tokenizers take more than linear time on a long run without spaces, so a slice has to be short. */
const SLICE_LENGTH = 1024;
const TURN_MS = 1;
const SAMPLE_LENGTH = 128;
const MIN_SAMPLES = 16;
const MAX_SAMPLES = 128;
/** A sample stands for at most this much text, until there are `MAX_SAMPLES`. */
const LENGTH_PER_SAMPLE = 2048;
const SAMPLE_MARGIN = 1.1;

let lastTurn: Promise<void> = Promise.resolve();

/** Counts a text of any length, and lets the event loop run between slices. */
export async function countInSlices(text: string, count: CountSlice, signal?: AbortSignal): Promise<number> {
  let tokens = 0;
  let turnEndsAt = 0;
  for (let start = 0; start < text.length;) {
    if (start > 0 && performance.now() >= turnEndsAt) {
      await nextTurn();
      signal?.throwIfAborted();
      turnEndsAt = performance.now() + TURN_MS;
    }
    const end = sliceEnd(text, start);
    tokens += count(copyOf(text, start, end));
    start = end;
  }
  return Math.ceil(tokens);
}

/**
 * A count for a hold, which every call waits for. A short text is counted. A long one is judged from samples that
 * are spread over it, with a margin, and never at less than the count of its bytes.
 */
export function countForHold(text: string, count: CountSlice): number {
  if (text.length <= MIN_SAMPLES * SAMPLE_LENGTH || count === countBytes) return Math.ceil(count(text));
  const samples = Math.min(MAX_SAMPLES, Math.max(MIN_SAMPLES, Math.ceil(text.length / LENGTH_PER_SAMPLE)));
  let tokens = 0;
  for (let index = 0; index < samples; index++) {
    const start = Math.floor((index * (text.length - SAMPLE_LENGTH)) / (samples - 1));
    tokens += count(copyOf(text, start, start + SAMPLE_LENGTH));
  }
  const scaled = (tokens * text.length) / (samples * SAMPLE_LENGTH);
  return Math.ceil(Math.max(scaled * SAMPLE_MARGIN, countBytes(text)));
}

/**
 * A plain slice points into its whole text. Tokenizers remember thousands of rare words, each of which would keep a
 * prompt in memory. Slicing a joined string makes V8 copy it first.
 */
function copyOf(text: string, start: number, end: number): string {
  return ` ${text.slice(start, end)}`.slice(1);
}

/** All counts share one queue, so that many at once hold up the event loop no longer than one does. */
function nextTurn(): Promise<void> {
  return (lastTurn = lastTurn.then(() => setImmediate()));
}

/** Ends a slice before a space that starts a word, where tokenizers split anyway, and never inside a character. */
function sliceEnd(text: string, start: number): number {
  const limit = start + SLICE_LENGTH;
  if (limit >= text.length) return text.length;
  for (let end = limit; end > start + SLICE_LENGTH / 2; end--) {
    if (text[end] === ' ' && text[end + 1]?.trim()) return end;
  }
  return (text.codePointAt(limit - 1) ?? 0) > 0xffff ? limit - 1 : limit;
}
