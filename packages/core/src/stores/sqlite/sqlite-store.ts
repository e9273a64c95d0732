import { resolve } from 'node:path';
import { performance } from 'node:perf_hooks';
import { sleep } from '../../values/waiting.ts';
import { pageText } from '../compact/page.ts';
import { valueText } from '../compact/value.ts';
import {
  type Decide,
  durabilityOf,
  type Entry,
  isLive,
  type LogPage,
  type Store,
  StoreBusyError,
  toEntry,
} from '../store.ts';
import { type Database, openDatabase } from './database.ts';
import { explained, resultCode } from './faults.ts';
import { sqliteLedger } from './ledger.ts';

const PAGE_SIZE = 1000;
const BUSY_TIMEOUT_MS = 4000;
const SWEEP_EVERY_WRITES = 512;
const SQLITE_BUSY = 5;

/** The options of `sqliteStore`. */
export interface SqliteStoreOptions {
  /** The file. Every process that uses it must be on the same machine, and the disk must be local. */
  path: string;
  /** With false, a missing file or missing tables are an error and nothing is created. */
  create?: boolean | undefined;
  /** After a loss of data, `relaxed` records it and goes on. The default, `strict`, stops all calls. */
  durability?: 'strict' | 'relaxed' | undefined;
}

/** A store in a SQLite file. */
export interface SqliteStore extends Store {
  /** Closes the file. Close the guard first. */
  close(): void;
}

type Row = { key: string; value: string; expiry: number | null; list: string | null };

/** The embedded store, on `node:sqlite`. Each commit is on disk before it is answered. */
export function sqliteStore({ path, create = true, durability }: SqliteStoreOptions): SqliteStore {
  if (typeof path !== 'string' || path === '') throw new TypeError('sqliteStore needs the path of its file.');
  // The file may be opened again after the process has changed its folder.
  const file = path === ':memory:' ? path : resolve(path);
  let database: Database | undefined;
  let unswept = SWEEP_EVERY_WRITES;

  function close(): void {
    database?.connection.close();
    database = undefined;
  }

  /** Runs `work`, letting the event loop turn for as long as another process has the file. */
  async function use<T>(work: (database: Database) => T): Promise<T> {
    for (const deadline = performance.now() + BUSY_TIMEOUT_MS; ; await sleep(1)) {
      try {
        if (database?.isReplaced()) close();
        return work((database ??= openDatabase(file, create)));
      } catch (error) {
        if (database?.connection.isTransaction) database.connection.exec('rollback');
        if (resultCode(error) !== SQLITE_BUSY) throw explained(error);
        if (performance.now() > deadline) throw new StoreBusyError([]);
      }
    }
  }

  function transact<T>(db: Database, keys: readonly string[], decide: Decide<T>): T {
    db.begin.run();
    const now = Date.now();
    const entries = new Map<string, Entry>();
    for (const key of keys) {
      const row = db.get.get(key) as Row | undefined;
      const entry = row && toEntry(row.value, row.expiry, row.list);
      if (entry && isLive(entry, now)) entries.set(key, entry);
    }
    const { writes, events, result } = decide(entries, now);
    for (const [key, entry] of writes) write(db, key, entries.get(key), entry);
    if (events.length > 0) db.append.run(pageText(events));
    if (writes.size > 0 && (unswept += writes.size) >= SWEEP_EVERY_WRITES) {
      db.sweep.run(now, unswept * 2);
      unswept = 0;
    }
    db.commit.run();

    return result;
  }

  return {
    durability: durabilityOf(durability),

    sql: sqliteLedger((work) => use(({ connection }) => work(connection))),
    withLock: (keys, decide) => use((db) => transact(db, keys, decide)),

    async *entries(list) {
      for (let after: string | undefined = ''; after !== undefined;) {
        const page = { after, limit: PAGE_SIZE };
        const rows = (await use((db) =>
          list === undefined ? db.all.all(page) : db.listed.all({ ...page, list }),
        )) as Row[];
        const entries = rows.map((row): [string, Entry] => [
          row.key,
          toEntry(row.value, row.expiry, row.list),
        ]);
        yield entries.filter(([, entry]) => isLive(entry, Date.now()));
        after = rows[PAGE_SIZE - 1]?.key;
      }
    },

    readLog: ({ after = 0, before = Number.MAX_SAFE_INTEGER, reverse, limit }) =>
      use((db) => (reverse ? db.backward : db.forward).all(after, before, limit) as unknown as LogPage[]),

    replaceLog: (pages) =>
      use((db) => {
        db.begin.run();
        for (const { seq, json } of pages) db.replace.run(json, seq);
        db.commit.run();
      }),

    trimLog: (seq) => use((db) => void db.trim.run(seq)),

    close,
  };
}

/** Writes one entry with the statement that touches the fewest indexes. */
function write(db: Database, key: string, old: Entry | undefined, entry: Entry | undefined): void {
  if (entry === undefined) {
    db.remove.run(key);
    return;
  }
  const { expiresAt = null, list = null } = entry;
  const text = valueText(key, entry.value);
  if (old === undefined) db.put.run(key, text, expiresAt, list);
  else if (old.expiresAt === entry.expiresAt && old.list === entry.list) db.setValue.run(text, key);
  else db.update.run(text, expiresAt, list, key);
}
