import { randomUUID } from 'node:crypto';
import type { Shards } from '../commit/shards.ts';
import { lockPages, unlockPages } from '../engine/operations/erase.ts';

/**
 * Runs one erase or offload at a time. Each writes pages that it has read, and the later write would bring back
 * what the other took out. `work` calls `renewLock` between reading pages and writing them.
 */
export async function withPageLock<T>(
  shards: Shards,
  work: (renewLock: () => Promise<void>) => Promise<T>,
): Promise<T> {
  const { committer } = shards.home;
  const token = randomUUID();
  await committer.submit(lockPages(token, false));
  try {
    return await work(() => committer.submit(lockPages(token, true)));
  } finally {
    // It lapses by itself.
    await committer.submit(unlockPages(token)).catch(() => {});
  }
}
