// Writes the fixtures for a new storage format: node --conditions=pawl-source write-format-fixtures.ts NUMBER
// NUMBER-busy has calls under way, NUMBER-jobs has jobs, and NUMBER-billing has plans and a ledger.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { postgresProgram, startPostgres, startRedis } from '@pawl/test-servers';
import { Redis } from 'ioredis';
import pg from 'pg';
import { writeBilling } from '../src/stores/formats/billing.fixture.ts';
import { writeBusy } from '../src/stores/formats/busy.fixture.ts';
import { NAME, writeHistory } from '../src/stores/formats/history.fixture.ts';
import { writeJobs } from '../src/stores/formats/jobs.fixture.ts';
import { postgresStore } from '../src/stores/postgres/index.ts';
import { redisStore } from '../src/stores/redis/index.ts';
import { sqliteStore } from '../src/stores/sqlite/index.ts';

// This fails if the folder exists: the fixtures of a released format are never written again.
const folder = join(import.meta.dirname, '../src/stores/formats/fixtures', process.argv[2] ?? '');
mkdirSync(folder);
const writers = { busy: writeBusy, jobs: writeJobs, billing: writeBilling };
const write = Object.entries(writers).find(([name]) => folder.endsWith(`-${name}`))?.[1] ?? writeHistory;
const told: Record<string, unknown> = {};

const sqlite = sqliteStore({ path: join(folder, 'sqlite.db') });
told.sqlite = await write(sqlite);
sqlite.close();

const postgres = await startPostgres();
const pool = new pg.Pool({ connectionString: postgres.url });
told.postgres = await write(postgresStore({ pool, schema: NAME }));
const dump = ['--dbname', postgres.url, '--schema', NAME, '--inserts', '--no-owner', '--no-privileges'];
const sql = execFileSync(postgresProgram('pg_dump'), dump, { encoding: 'utf8' });
// Comments, psql's commands and the session's settings are left out.
const statements = sql.replace(/^(?:--.*|\\.*|SET .*|SELECT pg_catalog\.set_config.*|)\n/gm, '');
writeFileSync(join(folder, 'postgres.sql'), `SET LOCAL check_function_bodies = false;\n${statements}`);
await pool.end();
await postgres.stop();

const redis = await startRedis();
const client = new Redis(redis.url);
told.redis = await write(redisStore({ client, prefix: NAME }));
const commands: (string | null)[][] = [];
for (const key of (await client.keys('*')).filter((name) => !name.includes(':lane:')).sort()) {
  const type = await client.type(key);
  if (type === 'string') commands.push(['SET', key, await client.get(key)]);
  if (type === 'list')
    for (const page of await client.lrange(key, 0, -1)) commands.push(['RPUSH', key, page]);
  for (const member of type === 'zset' ? await client.zrangebyscore(key, '-inf', '+inf') : []) {
    commands.push(['ZADD', key, await client.zscore(key, member), member]);
  }
  const expiresAt = await client.pexpiretime(key);
  if (expiresAt > 0) commands.push(['PEXPIREAT', key, String(expiresAt)]);
}
writeFileSync(
  join(folder, 'redis.jsonl'),
  commands.map((command) => `${JSON.stringify(command)}\n`).join(''),
);
client.disconnect();
await redis.stop();
if (told.sqlite) writeFileSync(join(folder, 'told.json'), `${JSON.stringify(told, null, 2)}\n`);
