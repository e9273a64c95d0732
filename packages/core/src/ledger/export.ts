import { AdminError } from '../engine/admin-error.ts';
import { shownEvent } from '../engine/audit-hashes.ts';
import type { AuditEvent } from '../engine/events.ts';
import { ChainCheck, type Tampering } from './chain-check.ts';
import { type Anchored, linksOf } from './checkpoint.ts';
import type { Ledger } from './ledger.ts';
import { eventsIn, lastSeq, readCut, readPages } from '../commit/log.ts';

/** A line of an export that can be verified. Each shard's first has the `chain` where its log begins, and no events. */
export interface ExportedPage {
  shard: number;
  page: number;
  chain?: string;
  events: AuditEvent[];
}

/** What an export holds, and the first page that is not as it was. */
export interface ExportVerification {
  /** The events that the checkpoint vouches for, and those that came after it. */
  events: number;
  later: number;
  erased: number;
  tampered?: Tampering | undefined;
}

export async function* exportPages(ledger: Ledger): AsyncGenerator<ExportedPage> {
  for (const { index: shard, store } of ledger.shards.all) {
    await ledger.requireWhole(store);
    const { through, chain = '' } = await readCut(store);
    yield { shard, page: through, chain, events: [] };
    for await (const pages of readPages(store, { after: through, last: await lastSeq(store) }))
      for (const page of pages) yield { shard, page: page.seq, events: eventsIn(page).map(shownEvent) };
    if ((await readCut(store)).through !== through)
      throw new AdminError('conflict', 'A prune ran during the export. Export again.');
  }
}

/** Checks the pages of `admin.exportPages()` against a checkpoint. It needs no store. */
export async function verifyExport(
  pages: Iterable<ExportedPage> | AsyncIterable<ExportedPage>,
  anchored: Anchored,
): Promise<ExportVerification> {
  const links = linksOf(anchored ?? {});
  if (links === undefined)
    throw new AdminError('invalid_input', 'An export is verified against a checkpoint. Give one.');
  const checks = new Map<number, ChainCheck>();
  const counts = { events: 0, later: 0 };
  for await (const line of pages) {
    const { shard, page, chain, events } = line ?? {};
    const [check, link] = [checks.get(shard), links[shard]];
    if (!link || !Array.isArray(events) || (!check && (chain === undefined || events.length > 0)))
      throw new AdminError(
        'invalid_input',
        "This is not an export of pages, or not of the checkpoint's store.",
      );
    if (!check) checks.set(shard, new ChainCheck(shard, { page, chain: chain ?? '' }, link));
    else if (page > check.link.page) check.add({ seq: page, events });
    else check.note(page, 'changed');
    counts[page <= link.page ? 'events' : 'later'] += events.length;
  }
  const faults = links.map(({ page }, shard): Tampering | undefined =>
    checks.has(shard) ? checks.get(shard)?.end() : { shard, page, how: 'removed' },
  );
  const tampered = faults.find(Boolean);
  const erased = [...checks.values()].reduce((sum, check) => sum + check.erased, 0);
  return { ...counts, erased, ...(tampered && { tampered }) };
}
