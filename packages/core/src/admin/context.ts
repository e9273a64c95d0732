import { type Shards, timeOf } from '../commit/shards.ts';
import { AdminError } from '../engine/admin-error.ts';
import type { Signed } from '../engine/events.ts';
import type { Policy } from '../engine/policy.ts';
import type { Rulebook } from '../engine/rulebook.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { RecentCalls } from './recent-calls.ts';

const MAX_NAME_LENGTH = 256;
const MAX_REASON_LENGTH = 2000;

/** What the parts of one admin share. */
export interface AdminContext {
  /** The policy that the admin was given or, with none, the recorded ones together. */
  rulebook: Rulebook;
  /** The policy in force of each application on the store. */
  recorded: readonly Policy[];
  shards: Shards;
  ledger: Ledger;
  recentCalls: RecentCalls;
}

export function policiesOf({ rulebook, recorded }: AdminContext): Policy[] {
  return [rulebook.policy, ...recorded];
}

export function signature(input: Signed): Signed {
  const { by, reason } = input ?? {};
  if (typeof by !== 'string' || by.trim() === '' || by.length > MAX_NAME_LENGTH) {
    throw new AdminError(
      'invalid_input',
      `by must say who does this, in at most ${MAX_NAME_LENGTH} characters.`,
    );
  }
  if (reason !== undefined && (typeof reason !== 'string' || reason.length > MAX_REASON_LENGTH)) {
    throw new AdminError('invalid_input', `reason must be text of at most ${MAX_REASON_LENGTH} characters.`);
  }
  return { by: by.trim(), reason };
}

/** Turns one listing of every shard into rows. A row that is undefined is left out. */
export async function collect<V, R>(
  { shards }: AdminContext,
  list: string,
  toRow: (key: string, value: V, now: number) => R | undefined,
): Promise<R[]> {
  const rows: R[] = [];
  for (const shard of shards.all) {
    const now = await timeOf(shard);
    for await (const page of shard.store.entries(list)) {
      for (const [key, { value }] of page) {
        const row = toRow(key, value as V, now);
        if (row !== undefined) rows.push(row);
      }
    }
  }
  return rows;
}
