import type { SqlDatabase, Statement } from '../stores/sql.ts';
import { joined, raw, sql } from './sql.ts';

/** How far one shard's log has been projected. Every change to the shard's rows is made on the condition of it. */
export interface Position {
  shard: number;
  /** Rises with each change of position. */
  round: number;
  /** The last page that is in the tables, with its link in the chain and its own hash. `UNBUILT` while they are emptied. */
  seq: number;
  chain: string;
  tip: string;
  /** The latest time of an event, and the most that any event was older than one before it. */
  latest: number;
  disorder: number;
  /** The prune that the tables reflect, by its generation. */
  pruned: number;
}

export const UNBUILT = -1;

export async function readPosition(db: SqlDatabase, shard: number): Promise<Position | undefined> {
  return (await db.query<Position>(sql`select * from @shards where shard = ${shard}`))[0];
}

export async function createPosition(db: SqlDatabase, shard: number): Promise<void> {
  await db.write(
    sql`insert into @shards values (${shard}, 0, 0, '', '', 0, 0, 0) on conflict do nothing`,
    [],
  );
}

/** The statement that moves a position on, unless another process has. */
export function moving(from: Position, to: Partial<Position> = {}): Statement {
  const round = Object.keys(to).length === 0 ? from.round : from.round + 1;
  const changes = Object.entries({ ...to, round }).map(([name, value]) => sql`${raw(name)} = ${value}`);
  return sql`update @shards set ${joined(changes)} where shard = ${from.shard} and round = ${from.round}`;
}
