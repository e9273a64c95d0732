import type { Shard } from '../commit/shards.ts';
import type { AuditEvent, Scope } from '../engine/events.ts';
import { readTime } from '../engine/operations/read.ts';
import { Txn } from '../engine/txn.ts';

const KEYS_AT_ONCE = 200;

/** An entry as people see it, with what it is ordered and found by. */
export interface Listed<Row> {
  row: () => Row;
  /** A counter's rule, or the state of a request or a call. */
  kind: string;
  /** The lowest comes first. */
  rank: number;
  /** When time alone may next change any of this. */
  staleAt: number;
  since?: number;
  tool?: string;
  scope: Scope;
  /** What a search finds besides the scope. `isPrivate` says that only this process can read the table. */
  text: (isPrivate: boolean) => string;
}

/** Some of a store's listings, and the table that orders them. The entries themselves stay the truth. */
export interface Listing<Row> {
  table: 'counters' | 'approvals' | 'calls';
  lists: readonly string[];
  /** Rows that were made under another version are all made again. */
  version?: string;
  /** With fewer rows than this, any new page has them all read again. */
  fewRows?: number;
  /** Undefined for an entry that is gone, or has left the list. */
  read: (txn: Txn, key: string) => Listed<Row> | undefined;
  /** Makes a reader of events, which keeps in `keys` those that they may have changed. */
  noting: (keys: Set<string>) => (event: AuditEvent) => void;
}

/** Entries by key. */
export type Found<Row> = (readonly [key: string, listed: Listed<Row> | undefined])[];

/** Reads entries as they are now, in the order of their keys. */
export async function readListed<Row>(
  { committer }: Shard,
  { read }: Listing<Row>,
  all: readonly string[],
): Promise<Found<Row>> {
  const found: Found<Row> = [];
  for (let start = 0; start < all.length; start += KEYS_AT_ONCE) {
    const keys = all.slice(start, start + KEYS_AT_ONCE);
    const apply = (txn: Txn): Found<Row> => keys.map((key) => [key, read(txn, key)]);
    found.push(...(await committer.submit({ keys, repeatable: true, apply })));
  }
  return found;
}

/** Every entry of a shard, a page at a time. */
export async function* listAll<Row>(
  { store, committer }: Shard,
  { lists, read }: Listing<Row>,
): AsyncGenerator<Found<Row>> {
  const now = await committer.submit(readTime);
  for (const list of lists)
    for await (const page of store.entries(list))
      yield page.map(([key, entry]) => [
        key,
        read(new Txn(new Set([key]), new Map([[key, entry]]), now), key),
      ]);
}
