import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { dataFolder, postgresUrl, redisUrl, uniqueName } from '@pawl/test-servers';
import { Redis } from 'ioredis';
import pg from 'pg';
import { onTestFinished } from 'vitest';
import { type Entry, memoryStore, type Store } from '../../index.ts';
import { eventsInText } from '../compact/page.ts';
import { postgresStore } from '../postgres/index.ts';
import { redisStore } from '../redis/index.ts';
import { sqliteStore } from '../sqlite/index.ts';
import { NAME } from './history.fixture.ts';

const FIXTURES: string = join(import.meta.dirname, 'fixtures');

/** A copy of a fixture, which nothing has opened yet. */
export interface Loaded {
  /** Its file, schema or prefix. */
  name: string;
  /** Opens it as one more process would. */
  open: (create?: boolean) => Store;
}

const textOf = (fixture: string, file: string, name: string): string =>
  readFileSync(join(FIXTURES, fixture, file), 'utf8').replaceAll(NAME, name);

/** What the process that wrote a fixture was told. A store with only the contract has SQLite's data. */
export function toldIn(fixture: string, kind: string): unknown {
  const told = JSON.parse(readFileSync(join(FIXTURES, fixture, 'told.json'), 'utf8'));
  return told[kind] ?? told.sqlite;
}

async function sqlite(fixture: string): Promise<Loaded> {
  const folder = dataFolder('format');
  const path = join(folder, 'pawl.db');
  copyFileSync(join(FIXTURES, fixture, 'sqlite.db'), path);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const open = (create?: boolean): Store => {
    const store = sqliteStore({ path, create });
    onTestFinished(() => store.close());
    return store;
  };
  return { name: path, open };
}

async function postgres(fixture: string): Promise<Loaded> {
  const [pool, schema] = [new pg.Pool({ connectionString: postgresUrl() }), uniqueName()];
  onTestFinished(() => pool.end());
  await pool.query(textOf(fixture, 'postgres.sql', schema));
  return { name: schema, open: (create) => postgresStore({ pool, schema, create }) };
}

async function redis(fixture: string): Promise<Loaded> {
  const [client, prefix] = [new Redis(redisUrl()), uniqueName()];
  onTestFinished(() => client.disconnect());
  const lines = textOf(fixture, 'redis.jsonl', prefix).trim().split('\n');
  await client.pipeline(lines.map((line) => ['call', ...JSON.parse(line)])).exec();
  return { name: prefix, open: (create) => redisStore({ client, prefix, create }) };
}

/** The SQLite fixture's entries and pages, in a store that has only the contract. */
async function other(fixture: string): Promise<Loaded> {
  const source = (await sqlite(fixture)).open();
  const store: Store = { ...memoryStore(), durability: undefined };
  const writes = new Map<string, Entry>();
  for await (const page of source.entries()) for (const [key, entry] of page) writes.set(key, entry);
  await store.withLock([...writes.keys()], () => ({ writes, events: [], result: undefined }));
  const pages = await source.readLog({ limit: 10_000 });
  for (let seq = 1; seq <= (pages.at(-1)?.seq ?? 0); seq++) {
    const events = eventsInText(pages.find((page) => page.seq === seq)?.json ?? '[{}]');
    await store.withLock([], () => ({ writes: new Map(), events, result: undefined }));
  }
  await store.trimLog((pages[0]?.seq ?? 1) - 1);
  return { name: 'other', open: () => store };
}

export const load: Record<'sqlite' | 'postgres' | 'redis' | 'other', (fixture: string) => Promise<Loaded>> = {
  sqlite,
  postgres,
  redis,
  other,
};
