/** What a column or a parameter holds. */
export type Cell = string | number | null;

/** A statement. `?` stands for each of its values, and `@name` for one of the ledger's tables. */
export interface Statement {
  text: string;
  values: readonly Cell[];
}

/** Many rows for one table, each with a cell for every column in order. */
export interface Insert {
  into: LedgerTable;
  rows: readonly (readonly Cell[])[];
  /** The clause that follows `on conflict`. */
  onConflict?: string | undefined;
}

/** The SQL database that holds a ledger. */
export interface SqlDatabase {
  readonly dialect: 'postgres' | 'sqlite';
  /** A whole number comes back as a number, however wide its column. */
  query<Row>(statement: Statement): Promise<Row[]>;
  /** Makes all the changes in one durable transaction, or none if the first statement changes no row. */
  write(condition: Statement, changes: readonly (Statement | Insert)[]): Promise<boolean>;
}

/** The database will not let this process use the ledger's tables as it asked. */
export class LedgerDeniedError extends Error {
  constructor(cause: unknown) {
    super(
      "The ledger's tables are read-only here, or this role has no rights to them. Use a role that can write them.",
      { cause },
    );
  }
}

export type LedgerTable = keyof typeof TABLES;

/** A table that orders some of the store's entries. */
const LISTING = {
  columns: {
    key: 'text',
    shard: 'int',
    seen: 'bigint',
    stale_at: 'bigint',
    rank: 'float8',
    since: 'bigint',
    kind: 'text',
    tool: 'text',
    tenant: 'text',
    words: 'text',
    scope: 'jsonb',
  },
  key: 'key',
  indexes: ['rank, key, shard, kind', 'kind, rank, key, shard, tool, since', 'shard, stale_at', 'tenant'],
} as const;

/** The ledger's own tables. Only the views `charges` and `events` are stable. */
export const TABLES = {
  /** How far each shard's log has been projected. */
  shards: {
    columns: {
      shard: 'int',
      round: 'bigint',
      seq: 'bigint',
      chain: 'text',
      tip: 'text',
      latest: 'bigint',
      disorder: 'bigint',
      pruned: 'bigint',
    },
    key: 'shard',
    indexes: [],
  },
  seals: { columns: { shard: 'int', seq: 'bigint', chain: 'text' }, key: 'shard, seq', indexes: [] },
  events: {
    columns: { shard: 'int', seq: 'bigint', place: 'int', at: 'bigint', type: 'text', event: 'text' },
    indexes: ['shard, seq', 'shard, at'],
  },
  /** `size` is the amount in billionths. It only ranks, since floats add up quickly, and whole ones in any order. */
  charges: {
    columns: {
      shard: 'int',
      seq: 'bigint',
      at: 'bigint',
      meter: 'text',
      size: 'float8',
      amount: 'numeric',
      estimated: 'int',
      tenant: 'text',
      tool: 'text',
      call_id: 'text',
      attempt: 'text',
      scope: 'jsonb',
      resource: 'text',
      category: 'text',
      tier: 'text',
      provider: 'text',
      model: 'text',
      service_tier: 'text',
      request_id: 'text',
      price_version: 'text',
      tokens: 'jsonb',
    },
    indexes: ['shard, seq', 'at', 'tenant, at, meter, size'],
  },
  /** Which runs of pages have a value. `places` has a bit for each event that has it, by its place modulo 32. */
  terms: {
    columns: {
      shard: 'int',
      part: 'int',
      term: 'int',
      last_seq: 'bigint',
      first_seq: 'bigint',
      places: 'int',
    },
    key: 'shard, part, term, last_seq, first_seq, places',
    indexes: [],
  },
  names: { columns: { kind: 'text', name: 'text' }, key: 'kind, name', indexes: [] },
  /** How far in each shard's log the next three tables have been kept. */
  followed: {
    columns: { name: 'text', shard: 'int', seq: 'bigint', version: 'text' },
    key: 'name, shard',
    indexes: [],
  },
  counters: LISTING,
  approvals: LISTING,
  calls: LISTING,
  /** The pages that have been moved out of the store. */
  pages: { columns: { shard: 'int', seq: 'bigint', json: 'text' }, key: 'shard, seq', indexes: [] },
} as const;

/** The statements that create the tables. `prefix` begins their names, and `typeOf` spells a column's type. */
export function createTables(
  prefix: string,
  typeOf: (type: string) => string,
  keyedSuffix: string = '',
): string {
  return Object.entries(TABLES)
    .flatMap(([name, table]) => {
      const columns = Object.entries(table.columns).map(([column, type]) => `${column} ${typeOf(type)}`);
      const end = 'key' in table ? `, primary key (${table.key}))${keyedSuffix}` : ')';
      const indexes = table.indexes.map(
        (on: string, index) =>
          `create index ${prefix.split('.').at(-1)}${name}_${index + 1} on ${prefix}${name} (${on});`,
      );
      return [`create table ${prefix}${name} (${columns.join(', ')}${end};`, ...indexes];
    })
    .join('\n');
}

/** The two documented views, as pairs of a name and a query. */
export function views(prefix: string, time: string, event: string, flag: string): [string, string][] {
  const field = (name: string, as: string = name): string => `${event} ->> '${name}' as "${as}"`;
  return [
    [
      'charges',
      `select call_id, ${time} as at, tool, scope, resource, meter, amount, ${flag} as estimated, tenant, category, tier,
  provider, model, service_tier, request_id, price_version, tokens, at as at_ms from ${prefix}charges`,
    ],
    [
      'events',
      `select shard, seq as page, place, ${time} as at, type, ${field('id', 'call_id')}, ${field('tool')},
  ${event} -> 'scope' as scope, ${event} -> 'cost' as cost, ${field('outcome')}, ${field('code')}, ${field('rule')},
  ${field('approvalId', 'approval_id')}, ${field('by', 'actor')}, ${event} as event, at as at_ms from ${prefix}events`,
    ],
  ];
}
