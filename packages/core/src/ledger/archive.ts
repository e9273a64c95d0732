import type { SqlDatabase, Statement } from '../stores/sql.ts';
import type { LogPage, LogRange, ShardedStore, Store } from '../stores/store.ts';
import { END, readCut } from '../commit/log.ts';
import type { Shard } from '../commit/shards.ts';
import { raw, sql } from './sql.ts';

/** A store whose log goes on, at its older end, in the pages that have been moved to a ledger. */
export function withArchive(store: Store | ShardedStore, db: SqlDatabase): Store | ShardedStore {
  return 'shards' in store
    ? { shards: store.shards.map((one, shard) => archived(one, shard, db)) }
    : archived(store, 0, db);
}

function archived(store: Store, shard: number, db: SqlDatabase): Store {
  function read({ after = 0, before = END, reverse, limit }: LogRange): Promise<LogPage[]> {
    return db.query<LogPage>(sql`select seq, json from @pages
      where shard = ${shard} and seq > ${after} and seq < ${Math.min(before, END)} order by seq ${raw(reverse ? 'desc' : '')} limit ${limit}`);
  }

  return {
    ...store,
    withLock: (keys, decide, hints) => store.withLock(keys, decide, hints),
    entries: (list) => store.entries(list),

    // A page is copied before it is removed, so reading the store first misses none.
    async readLog(range) {
      const { after = 0, before, reverse, limit } = range;
      const pages = await store.readLog(range);
      const oldest = pages.at(reverse ? -1 : 0)?.seq;
      if (oldest === after + 1 || (reverse && pages.length === limit)) return pages;
      // A store that was restored numbers its pages again, so the ledger's later ones are no part of its log.
      const start = oldest ?? (await store.readLog({ limit: 1 }))[0]?.seq ?? END;
      const older = await read({ ...range, before: Math.min(start, before ?? END) });
      return (reverse ? [...pages, ...older] : [...older, ...pages]).slice(0, limit);
    },

    async replaceLog(pages) {
      const changes = pages.map(
        ({ seq, json }) => sql`update @pages set json = ${json} where shard = ${shard} and seq = ${seq}`,
      );
      await db.write(unconditional(shard), changes);
      await store.replaceLog(pages);
    },

    async trimLog(seq) {
      await store.trimLog(seq);
      await db.write(unconditional(shard), [
        sql`delete from @pages where shard = ${shard} and seq <= ${seq}`,
      ]);
    },
  };
}

/** Removes the pages that name a tenant and are no part of the log, which a store that was set back leaves here. */
export async function eraseStrayPages(
  db: SqlDatabase,
  { index: shard, store }: Shard,
  tenant: string,
): Promise<void> {
  const { offloaded = 0 } = await readCut(store);
  await db.write(unconditional(shard), [
    sql`delete from @pages where shard = ${shard} and seq > ${offloaded} and replace(json, ${JSON.stringify(tenant)}, '') <> json`,
  ]);
}

/** The condition of a write that does not depend on how far the projection has got. */
export function unconditional(shard: number): Statement {
  return sql`update @shards set round = round where shard = ${shard}`;
}
