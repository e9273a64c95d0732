import type { RunContext } from '@openai/agents';

const turns = new WeakMap<RunContext['usage'], { requests: number }>();

/** An object that the calls of one response share. If the model counts no requests, each call is a turn of its own. */
export function turnOf({ usage }: RunContext): object | undefined {
  const { requests } = usage;
  if (requests > 0 && turns.get(usage)?.requests !== requests) turns.set(usage, { requests });
  return turns.get(usage);
}
