import { type Shard, timeOf } from '../commit/shards.ts';
import type { Runtime } from '../guard/runtime.ts';
import type { Pass } from '../commit/relay/relay.ts';
import type { WorkDone } from './types.ts';

/** One pass of one duty. */
export interface DutyPass extends Pass {
  /** The guards for the policies in force. */
  guards: () => Promise<readonly Runtime[]>;
  onError: (error: unknown) => void;
  /** Where it counts what it does. */
  done: WorkDone;
}

/** One kind of work. */
export interface Duty {
  /** The least time between two passes. */
  restMs: number;
  /** Does what is due, and says how soon more will be, even if nothing is committed meanwhile. */
  run(pass: DutyPass): Promise<number>;
}

/** The entries of a listing, a page at a time and each with the store's time and the guards, until the pass is ended. */
export async function* pagesOf<V>(
  shard: Shard,
  list: string,
  pass: DutyPass,
): AsyncGenerator<{ page: [key: string, value: V][]; now: number; guards: readonly Runtime[] }> {
  for await (const page of shard.store.entries(list)) {
    if (pass.signal.aborted) return;
    if (page.length === 0) continue;
    const [now, guards] = await Promise.all([timeOf(shard), pass.guards()]);
    yield { page: page.map(([key, { value }]) => [key, value as V]), now, guards };
  }
}
