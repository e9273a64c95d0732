import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createAdmin } from '@pawl/core';
import { sqliteStore } from '@pawl/core/sqlite';
import { type Row, type ServerProcess, startProcess } from './proxy-overhead.ts';

/** Gives its rows, and how many calls it made. */
export type Scenario = (
  proxy: ServerProcess,
  upstream: string,
  folder: string,
) => Promise<{ rows: Row[]; calls: number }>;

/** A module of servers, the names of the two exports to start, and whose `daily` limit pays a dollar a call. */
export interface Servers {
  module: URL;
  upstream: string;
  proxy: string;
  policy: Parameters<typeof createAdmin>[0]['policy'];
  agent: string;
}

/** Plays each scenario on fresh servers and a fresh SQLite file. It throws if the totals are wrong. */
export async function playScenarios(servers: Servers, scenarios: Scenario[]): Promise<Row[]> {
  const rows: Row[] = [];
  for (const scenario of scenarios) rows.push(...(await play(servers, scenario)));
  return rows;
}

async function play({ module, policy, agent, ...names }: Servers, scenario: Scenario): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'pawl-bench-'));
  const path = join(folder, 'pawl.db');
  const store = sqliteStore({ path });
  const upstream = await startProcess(module, names.upstream);
  const proxy = await startProcess(module, names.proxy, { url: upstream.url, path });
  try {
    const { rows, calls } = await scenario(proxy, upstream.url, folder);
    const { spent, held } = await createAdmin({ store, policy }).usage('daily', { agent });
    if (spent !== String(calls) || held !== '0')
      throw new Error(`${calls} calls at a dollar left ${spent} spent and ${held} held.`);
    return rows;
  } finally {
    for (const server of [proxy, upstream]) await server[Symbol.asyncDispose]();
    store.close();
    rmSync(folder, { recursive: true });
  }
}
