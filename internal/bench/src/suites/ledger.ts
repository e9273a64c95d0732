import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';
import { DatabaseSync } from 'node:sqlite';
import { type Admin, createAdmin, migrateStore, type Store } from '@pawl/core';
import { postgresStore } from '@pawl/core/postgres';
import { sqliteStore } from '@pawl/core/sqlite';
import { startPostgres } from '@pawl/test-servers';
import { Pool } from 'pg';
import { generate, POLICY } from '../large-audit.ts';
import { figure, median, printTable, target } from '../measure.ts';

/** The sizes on Postgres, in events. SQLite gets a tenth of each. */
const SIZES = (process.env.LEDGER_EVENTS ?? '50000,500000').split(',').map(Number);
const EVENTS_PER_TENANT = 50;
const BATCHES_PER_LOOK = 80;
const DAY_MS = 86_400_000;

/** Arguments are searched in a copy that each process makes for itself. */
const FIRST_SEARCH = "Approvals, a process's first search";

type Sql = NonNullable<Store['sql']>;
type Figures = Record<string, number | string>;

interface Place {
  store: Store;
  append: (pages: string[]) => unknown;
  /** What the server would do by itself, given time. */
  settle: () => unknown;
  close: () => unknown;
}

const month = { since: Date.now() - 45 * DAY_MS, until: Date.now() - 15 * DAY_MS };
const newest = { reverse: true, timeoutMs: 60_000 };

/** Each with its target in milliseconds. */
const QUERIES: [string, number, (admin: Admin) => Promise<unknown>][] = [
  ['Audit, newest page', 100, (admin) => admin.auditPage(newest)],
  ['Audit, one tenant', 100, (admin) => admin.auditPage({ ...newest, scope: { tenant: 'tenant-77' } })],
  [
    'Audit, one tool and agent',
    100,
    (admin) => admin.auditPage({ ...newest, tool: 'tool.3', scope: { agent: 'agent-4' } }),
  ],
  [
    'Audit, a day long ago',
    100,
    (admin) => admin.auditPage({ since: month.since, until: month.since + DAY_MS }),
  ],
  ['Audit, a search with no match', 100, (admin) => admin.auditPage({ ...newest, search: 'ALLOW nothing' })],
  ["A job's timeline", 100, (admin) => admin.auditPage({ job: 'job-99', timeoutMs: 60_000 })],
  ['Usage, fullest', 100, (admin) => admin.usagePage()],
  ['Usage, a search', 100, (admin) => admin.usagePage({ search: 'ANT-77' })],
  ['Usage, one tenant', 100, (admin) => admin.usagePage({ scope: { tenant: 'tenant-77' } })],
  ['Approvals, oldest', 100, (admin) => admin.approvalPage()],
  ['Approvals, one tenant', 100, (admin) => admin.approvalPage({ scope: { tenant: 'tenant-78' } })],
  ['Approvals, a search of arguments', 100, (admin) => admin.approvalPage({ search: 'order-78' })],
  ['Unknown calls, oldest', 100, (admin) => admin.openCallPage({ state: ['unknown'] })],
  ['Unknown calls, a search', 100, (admin) => admin.openCallPage({ state: ['unknown'], search: 'ANT-77' })],
  ['The backlog', 100, (admin) => admin.backlog()],
  ["One action's story", 100, (admin) => admin.call({ tool: 'tool.0', key: 'first', tenant: 'tenant-0' })],
  [
    "One tenant's month, by day",
    100,
    (admin) => admin.spend({ ...month, tenant: 'tenant-77', period: 'day' }),
  ],
  [
    "One user's spend, by model",
    100,
    (admin) => admin.spend({ scope: { user: 'tenant-77-1' }, by: ['model'] }),
  ],
  ['A month by tenant, top 100', 3000, (admin) => admin.spend({ ...month, by: ['tenant'], limit: 100 })],
  ['A month by tenant, all', 3000, (admin) => admin.spend({ ...month, by: ['tenant'] })],
];

/** Times the projection and the admin's queries at each size. `LEDGER_PLANS=1` also prints how each reads its tables. */
export async function run(): Promise<void> {
  const columns: Record<string, Figures> = {};
  for (const [name, open, share] of [
    ['SQLite', sqlite, 0.1],
    ['Postgres', postgres, 1],
  ] as const)
    for (const events of SIZES.map((size) => size * share)) {
      const column = `${name}, ${figure(events)}`;
      const figures: Figures = (columns[column] = {});
      await measure(await open(), events, (row, value) => {
        figures[row] = value;
        console.error(`${column}: ${row}: ${figure(value)}`);
      });
    }

  const row = (name: string, goal?: string, meets?: (value: number) => boolean): Figures => {
    const cells = Object.entries(columns).map(([column, figures]) => [column, figures[name] ?? ''] as const);
    const isMet = cells.every(([, value]) => meets?.(Number(value)));
    return { Events: name, ...Object.fromEntries(cells), Target: goal ? target(goal, isMet) : '' };
  };
  printTable(`The ledger, with a tenant for each ${EVENTS_PER_TENANT} events; queries in ms`, [
    row('Events projected a second', 'over 20,000', (rate) => rate > 20_000),
    row('Most live heap meanwhile, MB'),
    row('Entries listed a second'),
    row(FIRST_SEARCH),
    ...QUERIES.map(([name, goalMs]) => row(name, `under ${figure(goalMs)}`, (ms) => ms < goalMs)),
  ]);
}

async function measure(
  { store, append, settle, close }: Place,
  events: number,
  report: (row: string, value: number) => void,
): Promise<void> {
  try {
    await migrateStore(store);
    const tenants = events / EVENTS_PER_TENANT;
    const start = performance.now();
    const spent = await generate(store, { events, tenants }, append);
    report('Seconds to make the data', (performance.now() - start) / 1000);
    const admin = createAdmin({ store, policy: POLICY, storeTimeoutMs: 60_000 });
    let [heap, batches] = [0, 0];
    const onProgress = (): void => {
      if (batches++ % BATCHES_PER_LOOK > 0) return;
      globalThis.gc?.();
      heap = Math.max(heap, process.memoryUsage().heapUsed);
    };
    report(
      'Events projected a second',
      (events * 1000) / (await timed(() => admin.checkpoint({ onProgress }))),
    );
    report('Most live heap meanwhile, MB', heap / 2 ** 20);
    report('Entries listed a second', (2 * tenants * 1000) / (await timed(() => admin.index())));
    await settle();
    const total = (await admin.spend()).rows[0]?.total;
    if (Number(total) !== spent) throw new Error(`Spend is ${total}, not ${spent}.`);
    report(FIRST_SEARCH, await timed(() => admin.approvalPage({ search: 'order' })));

    for (const [name, , query] of QUERIES) {
      const times = [
        await timed(() => query(admin)),
        await timed(() => query(admin)),
        await timed(() => query(admin)),
      ];
      report(
        name,
        median(times, (ms) => ms),
      );
      if (process.env.LEDGER_PLANS) console.log(`${name}: ${await scansOf(store, query)}`);
    }
  } finally {
    await close();
  }
}

/** How a query reads the large tables, from `explain` on each of its statements. */
async function scansOf(store: Store, query: (admin: Admin) => Promise<unknown>): Promise<string> {
  const db = store.sql as Sql;
  const scans = new Set<string>();
  const explaining: Sql = {
    ...db,
    async query(statement) {
      const text = `explain ${db.dialect === 'sqlite' ? 'query plan' : ''} ${statement.text}`;
      for (const step of await db.query<object>({ ...statement, text })) {
        const scan =
          /((?:Seq|Index|Index Only) Scan|SCAN|SEARCH)\b.*?(?:ledger_| )(events|terms|run|charges|counters|approvals|calls)/.exec(
            Object.values(step).join(),
          );
        if (scan) scans.add(`${scan[1]} ${scan[2]}`);
      }
      return db.query(statement);
    },
  };
  await query(createAdmin({ store: { ...store, sql: explaining }, policy: POLICY }));
  return [...scans].join(', ') || 'the log alone';
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function postgres(): Promise<Place> {
  const server = await startPostgres();
  const pool = new Pool({ connectionString: server.url });
  return {
    store: postgresStore({ pool }),
    append: (pages) =>
      pool.query('insert into pawl.audit (events) select unnest(string_to_array($1, chr(31)))', [
        pages.join('\x1f'),
      ]),
    settle: () =>
      pool
        .query('vacuum pawl.ledger_charges, pawl.ledger_counters, pawl.ledger_approvals, pawl.ledger_calls')
        .then(() => pool.query('analyze')),
    close: () => pool.end().then(() => server.stop()),
  };
}

function sqlite(): Place {
  const folder = mkdtempSync(join(tmpdir(), 'pawl-ledger-'));
  const path = join(folder, 'pawl.db');
  const store = sqliteStore({ path });
  return {
    store,
    append(pages) {
      const connection = new DatabaseSync(path);
      connection
        .prepare('insert into pawl_audit (events) select value from json_each(?)')
        .run(JSON.stringify(pages));
      connection.close();
    },
    settle() {},
    close() {
      store.close();
      rmSync(folder, { recursive: true });
    },
  };
}
