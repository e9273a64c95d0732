import { AdminError } from '../engine/admin-error.ts';
import { passedBy } from '../engine/cursor.ts';
import { moveCut } from '../engine/operations/prune.ts';
import type { SqlDatabase } from '../stores/sql.ts';
import type { LogPage, Store } from '../stores/store.ts';
import { unconditional } from './archive.ts';
import type { Ledger } from './ledger.ts';
import { cursorsIn, readCut, readPages, trimPages } from '../commit/log.ts';
import { withPageLock } from './page-lock.ts';
import { readPosition } from './position.ts';
import { sql } from './sql.ts';

/** Moves sealed pages from the store into the ledger, but for those that a sink still needs. */
export function offloadPages({ shards, stores }: Ledger, db: SqlDatabase): Promise<void> {
  return withPageLock(shards, async (renewLock) => {
    for (const { index: shard, committer } of shards.all) {
      const store = stores[shard] as Store;
      const sealed = (await readPosition(db, shard))?.seq ?? 0;
      // The newest page stays, so that those who read only the store can still tell where its log ends.
      const last = Math.min(sealed - 1, ...(await cursorsIn(store)).map(passedBy));
      for await (const pages of readPages(store, { after: 0, last })) {
        const rows = pages.map(({ seq, json }) => [shard, seq, json]);
        const onConflict = '(shard, seq) do update set json = excluded.json';
        const { seq: offloaded } = pages.at(-1) as LogPage;
        await renewLock();
        if (!(await db.write(unconditional(shard), [{ into: 'pages', rows, onConflict }]))) return;
        for (let cut = await readCut(store); (cut.offloaded ?? 0) < offloaded;)
          cut = await committer.submit(moveCut(cut, { offloaded }));
        await trimPages(store, offloaded);
      }
    }
  });
}

/** Refuses to build a ledger again for a store that does not know of its pages. They are the only copy. */
export async function requireOwnArchive(db: SqlDatabase, stores: readonly Store[]): Promise<void> {
  for (const [shard, store] of stores.entries()) {
    const [page] = await db.query(sql`select seq from @pages where shard = ${shard} limit 1`);
    if (page && (await readCut(store)).offloaded === undefined)
      throw new AdminError(
        'conflict',
        'This ledger holds the pages of another store. Keep it, and use a new one.',
      );
  }
}
