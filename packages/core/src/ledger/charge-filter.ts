import type { ScopeInput } from '../engine/action.ts';
import { AdminError } from '../engine/admin-error.ts';
import type { SqlDatabase, Statement } from '../stores/sql.ts';
import { suggestion } from '../values/similar.ts';
import { boundsOf, type Period, scopeOf } from '../engine/admin-input.ts';
import type { Ledger } from './ledger.ts';
import type { Watched } from '../commit/log.ts';
import { keyedEvent } from '../engine/audit-hashes.ts';
import { readVersions } from '../commit/recorded-policy.ts';
import { storedValue } from '../engine/rules/common/per.ts';
import { type Needs, runsWith } from './narrow.ts';
import { readPosition } from './position.ts';
import type { NameKind } from './rows.ts';
import { allOf, fieldOf, joined, raw, sql } from './sql.ts';

/** With more runs than this, the index of times serves as well as that of values. */
const MAX_RUNS = 400;
const USUAL_SCOPE_NAMES = ['agent', 'tenant', 'job', 'rootJob', 'user'];

/** What a charge has besides its scope, and the columns for that. */
const COLUMNS = {
  tool: 'tool',
  resource: 'resource',
  category: 'category',
  tier: 'tier',
  provider: 'provider',
  model: 'model',
  serviceTier: 'service_tier',
  priceVersion: 'price_version',
} as const;

export type ChargeFact = keyof typeof COLUMNS;

/** What charges can be filtered and grouped by, besides the names in their scopes. */
export const CHARGE_FACTS = Object.keys(COLUMNS) as readonly ChargeFact[];

/** Which charges are meant. A call belongs to the time at which it was admitted. A tier is the `source` of its basis. */
export interface ChargeFilter
  extends Period, Watched, Partial<Record<ChargeFact | 'agent' | 'tenant' | 'meter', string | undefined>> {
  scope?: ScopeInput | undefined;
  /** A job, with the sub-agents that name it as their `rootJob`. */
  job?: string | undefined;
}

/** The names that the ledger has seen, by kind. */
export async function namesIn(db: SqlDatabase): Promise<(kind: NameKind) => string[]> {
  const rows = await db.query<{ kind: string; name: string }>(
    sql`select kind, name from @names order by kind, name`,
  );
  return (kind) => rows.filter((row) => row.kind === kind).map(({ name }) => name);
}

/** The value that charges have under a name: a fact's, or else the scope's. */
export function valueNamed(db: SqlDatabase, name: string, scopeNames: readonly string[]): Statement {
  if (name === 'model') return sql`coalesce(model, ${fieldOf(db, 'scope', name)})`;
  return Object.hasOwn(COLUMNS, name)
    ? raw(COLUMNS[name as ChargeFact])
    : inScope(db, name, scopeNames, CHARGE_FACTS);
}

/** Whether a filter goes by time and meter alone. */
export function isWhole({ scope, agent, tenant, job, ...facts }: ChargeFilter): boolean {
  const values = [agent, tenant, job, ...CHARGE_FACTS.map((name) => facts[name])];
  return [...values, ...Object.values(scope ?? {})].every((value) => value === undefined);
}

/** The condition for a filter. */
export async function chargesWhere(
  ledger: Ledger,
  db: SqlDatabase,
  filter: ChargeFilter,
  scopeNames: readonly string[],
): Promise<Statement> {
  const { since, until } = boundsOf(filter);
  // An invoice for a tenant whose name went missing must not have everyone's charges.
  for (const [name, value] of [...Object.entries(filter), ...Object.entries(filter.scope ?? {})])
    if (value === '' || value === null)
      throw new AdminError('invalid_input', `The filter's ${name} is empty.`);
  const { agent, tenant, job } = scopeOf({ agent: filter.agent, tenant: filter.tenant, job: filter.job });
  const scope = [...Object.entries(scopeOf(filter.scope)), ...Object.entries(scopeOf({ agent, tenant }))];
  const facts = CHARGE_FACTS.filter((name) => filter[name] !== undefined);
  const isJob = (name: string): Statement => sql`${fieldOf(db, 'scope', name)} = ${job ?? ''}`;
  const forms = new Map<ChargeFact, string[]>();
  for (const name of facts) forms.set(name, await auditedForms(ledger, name, String(filter[name])));
  const needs = [job && [job], forms.get('resource'), ...scope.map(([, value]) => [value])].filter((values) =>
    Array.isArray(values),
  );
  const hasOwnIndex = scope.length === needs.length && scope.every(([name]) => name === 'tenant');
  return allOf(
    since > -Infinity && sql`at >= ${wholeTime(since)}`,
    until < Infinity && sql`at < ${wholeTime(until)}`,
    filter.meter !== undefined && sql`meter = ${String(filter.meter).toUpperCase()}`,
    job !== undefined && sql`${isJob('job')} or ${isJob('rootJob')}`,
    ...scope.map(([name, value]) => sql`${inScope(db, name, scopeNames)} = ${value}`),
    ...Array.from(forms, ([name, values]) => sql`${valueNamed(db, name, [])} in (${joined(values)})`),
    !hasOwnIndex && (await inRunsWith(ledger, db, needs)),
  );
}

/** A value as the audit may have it: a category is in lower case, and personal data is a hash. */
async function auditedForms({ shards }: Ledger, name: ChargeFact, value: string): Promise<string[]> {
  const stored = storedValue(name, value);
  if (!stored.startsWith('hash:')) return [stored];
  const secret = (await readVersions(shards))?.secret ?? shards.secret;
  // Events of format 1 have the plain hash.
  return [stored, keyedEvent({ type: 'settle', at: 0, resource: stored }, secret).resource as string];
}

function inScope(
  db: SqlDatabase,
  name: string,
  seen: readonly string[],
  others: readonly string[] = [],
): Statement {
  const known = [...new Set([...USUAL_SCOPE_NAMES, ...seen, ...others])];
  if (!known.includes(name))
    throw new AdminError(
      'invalid_input',
      `No call has had the name "${name}". ${suggestion(String(name), known)}`,
    );
  return name === 'tenant' ? raw(name) : fieldOf(db, 'scope', name);
}

/** Narrows a query to the pages that have some values, if those are few. */
async function inRunsWith(ledger: Ledger, db: SqlDatabase, needs: Needs): Promise<Statement | undefined> {
  const found: Statement[] = [];
  for (const shard of ledger.shards.all.keys()) {
    const last = Math.max(0, (await readPosition(db, shard))?.seq ?? 0);
    // A correction that is projected from now on moves its charge past these runs.
    found.push(sql`(shard = ${shard} and seq > ${last})`);
    for await (const { runs } of runsWith(db, shard, needs, { after: 0, last }, true)) {
      if (found.length + runs.length > MAX_RUNS) return undefined;
      for (const run of runs)
        found.push(sql`(shard = ${shard} and seq > ${run.after} and seq <= ${run.last})`);
    }
  }
  return joined(found, ' or ');
}

function wholeTime(time: number): number {
  return Math.max(-Number.MAX_SAFE_INTEGER, Math.min(Math.ceil(time), Number.MAX_SAFE_INTEGER));
}
