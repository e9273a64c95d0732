import type { Shard } from '../commit/shards.ts';
import { REWRITING_KEY } from '../engine/operations/erase.ts';
import { read } from '../engine/operations/read.ts';
import type { Cut } from '../engine/operations/prune.ts';
import type { SqlDatabase } from '../stores/sql.ts';
import { ChainCheck, type Link, type Tampering } from './chain-check.ts';
import type { Ledger } from './ledger.ts';
import { END, eventsIn, readPages } from '../commit/log.ts';
import { sql } from './sql.ts';

const SEALS_PER_READ = 5000;

/** Holds one shard's log to its seals and to a checkpoint. */
export async function checkSeals(
  ledger: Ledger,
  { index: shard, store, committer }: Shard,
  { through, chain = '' }: Cut,
  anchor: Link | undefined,
): Promise<{ tampered: Tampering | undefined; erased: number }> {
  const check = new ChainCheck(shard, { page: through, chain }, anchor);
  const seals = sealsAfter(ledger.existing, shard, through);
  let { value: seal } = await seals.next();

  const follow = async (): Promise<void> => {
    for await (const pages of readPages(store, { after: check.link.page, last: END })) {
      for (const page of pages) {
        try {
          check.add({ seq: page.seq, events: eventsIn(page) });
        } catch {
          // It is no longer a page of events.
          check.note(page.seq, 'changed');
        }
        if (seal && seal.page < page.seq) check.note(seal.page, 'removed');
        else if (seal && seal.page > page.seq) check.note(page.seq, 'added');
        else if (seal && seal.chain !== check.link.chain) check.note(page.seq, 'changed');
        if (seal) ({ value: seal } = await seals.next());
      }
    }
  };
  await follow();
  // An erase that is under way announces its pages after it has rewritten them, and newer pages may have been sealed.
  check.excuse((await committer.submit(read<number[]>(REWRITING_KEY))).value ?? []);
  const known = seal;
  await follow();
  if (seal && seal === known) check.note(seal.page, 'removed');
  return { tampered: check.end(), erased: check.erased };
}

async function* sealsAfter(
  db: SqlDatabase | undefined,
  shard: number,
  first: number,
): AsyncGenerator<Link, undefined> {
  for (let after: number | undefined = first; db && after !== undefined;) {
    const links: Link[] = await db.query(
      sql`select seq as page, chain from @seals where shard = ${shard} and seq > ${after} order by seq limit ${SEALS_PER_READ}`,
    );
    yield* links;
    after = links[SEALS_PER_READ - 1]?.page;
  }
}
