import { type Shard, timeOf } from '../commit/shards.ts';
import type { AuditEvent, Scope } from '../engine/events.ts';
import { type NeedKeys, Txn } from '../engine/txn.ts';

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
  /** The other key that reading an entry takes, if any. */
  otherKey?: (txn: Txn, key: string) => string | undefined;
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
  { read, otherKey }: Listing<Row>,
  all: readonly string[],
): Promise<Found<Row>> {
  const found: Found<Row> = [];
  for (let start = 0; start < all.length; start += KEYS_AT_ONCE) {
    const keys = all.slice(start, start + KEYS_AT_ONCE);
    const apply = (txn: Txn): Found<Row> | NeedKeys =>
      txn.lacks(keys.flatMap((key) => otherKey?.(txn, key) ?? [])) ??
      keys.map((key) => [key, read(txn, key)] as const);
    found.push(...(await committer.submit<Found<Row>>({ keys, repeatable: true, apply })));
  }
  return found;
}

/** Every entry of a shard, a page at a time. */
export async function* listAll<Row>(shard: Shard, listing: Listing<Row>): AsyncGenerator<Found<Row>> {
  const now = await timeOf(shard);
  for (const list of listing.lists) {
    for await (const page of shard.store.entries(list)) {
      const found: Found<Row> = [];
      const partial: string[] = [];
      for (const [key, entry] of page) {
        const txn = new Txn(new Set([key]), new Map([[key, entry]]), now);
        if (listing.otherKey?.(txn, key)) partial.push(key);
        else found.push([key, listing.read(txn, key)]);
      }
      yield [...found, ...(await readListed(shard, listing, partial))];
    }
  }
}
