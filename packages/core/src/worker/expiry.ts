import type { Shard } from '../commit/shards.ts';
import type { ApprovalRecord } from '../engine/approvals.ts';
import { LISTS } from '../engine/keys.ts';
import { expire, expiryDueAt } from '../engine/operations/expire.ts';
import { inParallel } from '../values/parallel.ts';
import { type Duty, pagesOf } from './duty.ts';

const AT_ONCE = 100;

/** Announces the requests that are about to expire, and ends those that have. */
export function expiry(shard: Shard): Duty {
  return {
    restMs: 400,
    async run(pass) {
      let againInMs = Infinity;
      for (const list of [LISTS.approvals, LISTS.approved]) {
        for await (const { page, now } of pagesOf<ApprovalRecord>(shard, list, pass)) {
          await inParallel(page, AT_ONCE, async ([, record]) => {
            const dueAt = expiryDueAt(record);
            if (dueAt > now) againInMs = Math.min(againInMs, dueAt - now);
            else if (await shard.committer.submit(expire(record))) pass.done.expired++;
          });
        }
      }
      return againInMs;
    },
  };
}
