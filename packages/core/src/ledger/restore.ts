import { END, eventsIn, readCut, readPages } from '../commit/log.ts';
import type { AuditEvent } from '../engine/events.ts';
import { restoreCharge } from '../engine/operations/restore.ts';
import type { SqlDatabase } from '../stores/sql.ts';
import type { Ledger } from './ledger.ts';
import { chargeKey, isCharge } from './rows.ts';
import { checkSeals } from './seals.ts';
import { sql } from './sql.ts';

const EVENTS_PER_READ = 2000;

interface EventRow {
  seq: number;
  place: number;
  event: string;
}

/** Puts back into the log the charges that only a separate ledger still has, so that they outlive a rebuild. */
export async function restoreLostCharges(ledger: Ledger, db: SqlDatabase): Promise<void> {
  for (const shard of ledger.shards.all) {
    const { store, committer } = shard;
    const { tampered } = await checkSeals(ledger, shard, await readCut(store), undefined);
    if (tampered === undefined) continue;
    const logged = new Map<string, number>();
    for await (const pages of readPages(store, { after: tampered.page - 1, last: END }))
      for (const event of pages.flatMap(eventsIn).filter(isCharge)) logged.set(chargeKey(event), event.at);

    // Newest first, since only the last word on a charge counts.
    for (let before: { seq: number; place: number } | undefined = { seq: END, place: 0 }; before;) {
      const { seq, place } = before;
      const rows: EventRow[] = await db.query(
        sql`select seq, place, event from @events where shard = ${shard.index} and seq between ${tampered.page} and ${seq}
          and (seq, place) < (${seq}, ${place}) order by seq desc, place desc limit ${EVENTS_PER_READ}`,
      );
      const restoring: Promise<void>[] = [];
      for (const event of rows.map((row) => JSON.parse(row.event) as AuditEvent).filter(isCharge)) {
        if ((logged.get(chargeKey(event)) ?? -1) >= event.at) continue;
        logged.set(chargeKey(event), Infinity);
        restoring.push(committer.submit(restoreCharge(event)));
      }
      await Promise.all(restoring);
      before = rows[EVENTS_PER_READ - 1];
    }
  }
}
