import { AdminError } from '../engine/admin-error.ts';
import { compileWindow } from '../engine/rules/limit/window.ts';
import type { SqlDatabase, Statement } from '../stores/sql.ts';
import { isTimeZone } from '../values/local-time.ts';
import { type Period, wholeNumber } from '../engine/admin-input.ts';
import { sql } from './sql.ts';

const PERIODS = ['hour', 'day', 'week', 'month', 'year'] as const;
const MAX_PERIODS = 5000;

/** How to split spend over time: by the calendar, or by a fixed width. */
export interface Bucketing extends Period {
  /** A week begins on Monday. */
  period?: (typeof PERIODS)[number] | undefined;
  /** The calendar's time zone. The default is UTC. */
  timeZone?: string | undefined;
  /** The width of buckets that start at `since`, or else at the epoch. */
  intervalMs?: number | undefined;
}

/** The start of a charge's bucket. Periods are worked out here, so that they are the same as a limit's on every database. */
export async function bucketOf(
  db: SqlDatabase,
  where: Statement,
  { period, timeZone, intervalMs, since = 0 }: Bucketing,
): Promise<Statement | undefined> {
  const refuse = (message: string): never => {
    throw new AdminError('invalid_input', message);
  };
  if (period === undefined) {
    if (timeZone !== undefined) refuse('timeZone needs a period, such as day or month.');
    if (intervalMs === undefined) return undefined;
    const origin = Number.isFinite(since) ? Math.ceil(since) : 0;
    return sql`at - (at - ${origin}) % ${wholeNumber('intervalMs', intervalMs, 1000)}`;
  }
  if (intervalMs !== undefined) refuse('Give period or intervalMs, and not both.');
  if (!PERIODS.includes(period)) refuse(`period must be one of: ${PERIODS.join(', ')}.`);
  if (timeZone !== undefined && !isTimeZone(timeZone))
    refuse(`There is no time zone "${timeZone}". Use a name such as Europe/Paris.`);

  const [range] = await db.query<{ first: number | null; last: number | null }>(
    sql`select (select min(at) from @charges where ${where}) as first, (select max(at) from @charges where ${where}) as last`,
  );
  const calendar = compileWindow({ calendar: period, timeZone });
  const starts: number[] = [];
  for (let at = range?.first ?? 0; at <= (range?.last ?? 0);) {
    const { from, until = Infinity } = calendar.spanAt(at);
    if (starts.push(from) > MAX_PERIODS)
      refuse(`That is more than ${MAX_PERIODS} periods. Give since and until.`);
    at = until + 1;
  }
  return latestOf(starts);
}

/** The last of some times that is not after a charge's, by halves. */
function latestOf(starts: readonly number[]): Statement {
  const middle = starts.length >> 1;
  if (middle === 0) return sql`${starts[0] ?? 0}`;
  const [earlier, later] = [latestOf(starts.slice(0, middle)), latestOf(starts.slice(middle))];
  return sql`case when at < ${starts[middle] ?? 0} then ${earlier} else ${later} end`;
}
