import type { AuditEvent } from '../engine/events.ts';
import { describeKey } from '../engine/keys.ts';
import { noteRewrite } from '../engine/operations/erase.ts';
import { eraseStrayPages } from './archive.ts';
import { remnantOf } from './chain.ts';
import { eventsIn, lastSeq, progressOver, readPages, type Watched } from '../commit/log.ts';
import { pageText } from '../stores/compact/page.ts';
import type { LogPage } from '../stores/store.ts';
import type { Ledger } from './ledger.ts';

const PAGES_PER_REWRITE = 100;

/** Reduces a tenant's events to their remnants. Without `renewLock`, which holds the lock, it only counts. */
export async function eraseEvents(
  ledger: Ledger,
  tenant: string,
  ownKeys: ReadonlySet<string>,
  options: Watched,
  renewLock?: () => Promise<void>,
): Promise<{ events: number; sharedCounters: number }> {
  const shared = new Set<string>();
  let count = 0;
  const isShared = (key: string): boolean => !ownKeys.has(key) && !describeKey(key).per.includes('tenant');
  const rewrite = (event: AuditEvent): AuditEvent => {
    if (event.scope?.tenant !== tenant) return event;
    count++;
    const [counters, attempts] = [event.counters?.filter(isShared), event.attempts?.filter(isShared)];
    for (const key of [...(counters ?? []), ...(attempts ?? [])]) shared.add(key);
    return { ...remnantOf(event), counters, attempts };
  };

  // Pauses are recorded on the first shard, whichever one holds the tenant.
  const shards = [...new Set([ledger.shards.home, ledger.shards.forScope({ tenant })])];
  const advanceOf = progressOver(shards.length, options);
  for (const [index, shard] of shards.entries()) {
    const { store, committer } = shard;
    const changed: LogPage[] = [];
    const replace = async (): Promise<void> => {
      const pages = changed.splice(0, PAGES_PER_REWRITE);
      if (renewLock === undefined) return;
      await renewLock();
      await committer.submit(noteRewrite(pages.map(({ seq }) => seq)));
      if (pages.length > 0) await store.replaceLog(pages);
    };
    const stretch = { after: 0, last: await lastSeq(store) };
    for await (const pages of readPages(store, stretch)) {
      for (const page of pages) {
        const events = eventsIn(page);
        advanceOf(index)(events.length, page.seq, stretch);
        if (events.some(({ scope }) => scope?.tenant === tenant))
          changed.push({ seq: page.seq, json: pageText(events.map(rewrite)) });
      }
      await renewLock?.();
      while (changed.length >= PAGES_PER_REWRITE) await replace();
    }
    if (changed.length > 0) await replace();
    // With nothing left, this announces the last pages.
    await replace();
    if (renewLock && ledger.separate) await eraseStrayPages(ledger.separate, shard, tenant);
  }
  return { events: count, sharedCounters: shared.size };
}
