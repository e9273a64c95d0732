import type { Basis, Scope } from '../engine/events.ts';
import {
  CHARGE_FACTS,
  type ChargeFact,
  type ChargeFilter,
  chargesWhere,
  namesIn,
  valueNamed,
} from './charge-filter.ts';
import type { Ledger } from './ledger.ts';
import { joined, raw, sql } from './sql.ts';

const ROWS_PER_READ = 2000;

/** What one call, or one adjustment, costs in one meter, after any corrections. */
export interface ChargeRow
  extends Partial<Record<ChargeFact | 'requestId', string>>, Pick<Basis, 'estimated' | 'tokens'> {
  /** The call's id. An adjustment has none. */
  id?: string;
  at: number;
  scope: Scope;
  meter: string;
  amount: string;
}

/** Streams charges, oldest first. */
export async function* charges(ledger: Ledger, filter: ChargeFilter = {}): AsyncGenerator<ChargeRow> {
  const { db, where } = await ledger.current(filter, async (db) => ({
    db,
    where: await chargesWhere(ledger, db, filter, (await namesIn(db))('scope')),
  }));
  const facts = CHARGE_FACTS.map((name) => sql`${valueNamed(db, name, [])} as "${raw(name)}"`);
  type Row = Record<'attempt' | 'meter' | 'scope' | 'tokens', string> & Record<'at' | 'estimated', number>;
  for (let after = raw('true'), isLast = false; !isLast;) {
    const rows =
      await db.query<Row>(sql`select call_id as id, at, attempt, meter, cast(amount as text) as amount,
        estimated, cast(scope as text) as scope, ${joined(facts)}, request_id as "requestId", cast(tokens as text) as tokens
      from @charges where ${where} and ${after} order by at, attempt, meter limit ${ROWS_PER_READ}`);
    isLast = rows.length < ROWS_PER_READ;
    for (const { attempt, ...row } of rows) {
      const { at, meter } = row;
      const whole = {
        ...row,
        estimated: row.estimated === 1,
        scope: JSON.parse(row.scope),
        tokens: JSON.parse(row.tokens),
      };
      yield Object.fromEntries(
        Object.entries(whole).filter(([, value]) => value !== null),
      ) as unknown as ChargeRow;
      after = sql`at >= ${at} and (at, attempt, meter) > (${at}, ${attempt}, ${meter})`;
    }
  }
}
