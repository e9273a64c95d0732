import { Shards, type StoreOptions } from '../commit/shards.ts';
import { AdminError } from '../engine/admin-error.ts';
import type { Rulebook } from '../engine/rulebook.ts';
import { LedgerDeniedError, type SqlDatabase } from '../stores/sql.ts';
import { temporaryLedger } from '../stores/sqlite/ledger.ts';
import type { Store } from '../stores/store.ts';
import { withArchive } from './archive.ts';
import { progressOver, readCut, type Watched } from '../commit/log.ts';
import { readPosition, UNBUILT } from './position.ts';
import { DivergedError, project } from './project.ts';
import { sql } from './sql.ts';

/** The option of what reads or feeds the ledger. */
export interface LedgerOptions {
  /** A Postgres or SQLite store to keep the ledger in, for a store that has no SQL. The default is a temporary file. */
  ledger?: Store | undefined;
}

/** How to bring the ledger up to date. */
export interface CatchUp extends Watched {
  /** Stops the work, which then rejects. What was indexed by then is kept. */
  signal?: AbortSignal | undefined;
}

const temporary = new WeakMap<Store, SqlDatabase>();

/** The tables that one admin queries, and the log that they come from. */
export class Ledger {
  /** Their logs include the pages that have been moved to a separate ledger. */
  readonly shards: Shards;
  /** The shards' stores as they were given. */
  readonly stores: readonly Store[];
  /** The database of the option `ledger`. */
  readonly separate: SqlDatabase | undefined;
  /** The database that outlives this process, if there is one. */
  readonly lasting: SqlDatabase | undefined;
  /** Queries of one admin queue at each table, or each would read the same pages. */
  readonly #queues = new Map<string, Promise<unknown>>();
  #hasWarned = false;

  constructor(options: StoreOptions & LedgerOptions, rulebook: Rulebook | undefined) {
    const { store, ledger } = options;
    this.stores = store && 'shards' in store ? store.shards : [store];
    if (ledger && this.stores[0]?.sql)
      throw new TypeError('This store keeps its own ledger. Leave out ledger.');
    if (ledger && !ledger.sql) throw new TypeError('ledger must be a postgresStore(…) or a sqliteStore(…).');
    this.separate = ledger?.sql;
    this.lasting = this.separate ?? this.stores[0]?.sql;
    this.shards = new Shards(
      this.separate ? { ...options, store: withArchive(store, this.separate) } : options,
      rulebook,
    );
  }

  get database(): SqlDatabase {
    return this.lasting ?? this.temporary;
  }

  /** The tables as far as they have got, if there are any. */
  get existing(): SqlDatabase | undefined {
    return this.lasting ?? temporary.get(this.stores[0] as Store);
  }

  /** Runs work that may write. A role that cannot gets a temporary ledger, so that its answers are right all the same. */
  async use<T>(work: (db: SqlDatabase) => Promise<T>): Promise<T> {
    try {
      return await work(this.database);
    } catch (cause) {
      if (!(cause instanceof LedgerDeniedError)) throw cause;
      const message =
        'This role cannot bring the ledger up to date. A temporary one is used, which is slower.';
      if (!this.#hasWarned) this.shards.onError(new Error(message, { cause }));
      this.#hasWarned = true;
      return work(this.temporary);
    }
  }

  /** The same for the lists of what waits for a person, which must work while a separate ledger is away. */
  useOwn<T>(work: (db: SqlDatabase) => Promise<T>): Promise<T> {
    return this.separate ? work(this.temporary) : this.use(work);
  }

  /** Runs a query on tables that hold every commit which has been answered. */
  current<T>(options: CatchUp, query: (db: SqlDatabase) => Promise<T>): Promise<T> {
    return this.use(async (db) => {
      for (;;) {
        const ends = await this.catchUp(db, options);
        const result = await query(db);
        // A rebuild that began meanwhile has taken rows from under the query.
        const positions = await Promise.all(ends.map((_, shard) => readPosition(db, shard)));
        if (ends.every((end, shard) => (positions[shard]?.seq ?? UNBUILT) >= end)) return result;
      }
    });
  }

  /** Gives the page that each shard's tables have reached, at least. */
  catchUp(db: SqlDatabase, options: CatchUp): Promise<number[]> {
    return this.serially('events', async () => {
      const advanceOf = progressOver(this.shards.all.length, options);
      const ends: number[] = [];
      for (const { index: shard, store } of this.shards.all) {
        await this.requireWhole(store);
        const run = (): Promise<number> => project({ db, shard, store }, advanceOf(shard), options.signal);
        ends[shard] = await run().catch(async (error: unknown) => {
          if (!(error instanceof DivergedError) || db === this.lasting) throw error;
          await this.restart(db, true);
          return run();
        });
      }
      return ends;
    });
  }

  serially<T>(table: string, work: () => Promise<T>): Promise<T> {
    const result = Promise.resolve(this.#queues.get(table)).then(work);
    this.#queues.set(
      table,
      result.catch(() => {}),
    );
    return result;
  }

  /** Has the tables filled again from the log. With `reseal`, the log is taken as it now is. */
  async restart(db: SqlDatabase, reseal: boolean): Promise<void> {
    await db.write(sql`update @shards set seq = ${UNBUILT}, round = round + 1`, [
      sql`delete from @names`,
      sql`update @followed set seq = -1`,
      ...(reseal ? [sql`delete from @seals`] : []),
    ]);
  }

  /** Refuses a log whose older pages are in a ledger that this admin was not given. */
  async requireWhole(store: Store): Promise<void> {
    if (this.stores[0]?.sql) return;
    const { through, offloaded = 0 } = await readCut(store);
    if (offloaded <= through) return;
    if ((await store.readLog({ after: offloaded - 1, before: offloaded + 1, limit: 1 })).length === 0)
      throw new AdminError(
        'invalid_input',
        "The audit's older pages have been moved to a ledger. Give that one as ledger, or as --ledger.",
      );
  }

  /** Tables that only this process can read, and that go with it. */
  get temporary(): SqlDatabase {
    const db = temporary.get(this.stores[0] as Store) ?? temporaryLedger();
    temporary.set(this.stores[0] as Store, db);
    return db;
  }
}
