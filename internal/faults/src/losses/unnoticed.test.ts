import { postgresUrl, redisCommand, redisUrl, uniqueName } from '@pawl/test-servers';
import pg from 'pg';
import { describe, expect, it } from 'vitest';
import { Fleet } from './fleet.ts';

const ACME = { tenant: 'acme' };

async function sql(text: string) {
  const client = new pg.Client({ connectionString: postgresUrl() });
  await client.connect();
  await client.query(text).finally(() => client.end());
}

/** Each copies a store's entries, and gives the way to put them back. */
async function backUpPostgres(schema: string) {
  await sql(`create table ${schema}.copy as table ${schema}.state`);
  return () => sql(`delete from ${schema}.state; insert into ${schema}.state table ${schema}.copy`);
}

async function backUpRedis(prefix: string) {
  const each = (pattern: string, command: string) =>
    redisCommand(
      redisUrl(),
      'EVAL',
      `for _, key in ipairs(redis.call('KEYS', '${pattern}')) do redis.call(${command}) end`,
      '0',
    );
  await each(`*${prefix}*s:*`, `'COPY', key, 'copy' .. key`);
  return async () => {
    await each(`[^c]*${prefix}*s:*`, `'DEL', key`);
    await each(`copy*${prefix}*`, `'RENAME', key, string.sub(key, 5)`);
  };
}

describe.each([
  ['pg', postgresUrl(), backUpPostgres],
  ['node-redis', redisUrl(), backUpRedis],
] as const)('through %s, after a loss that no process can notice', (client, url, backUp) => {
  it('what a report read before it does not replace the charges made since', async () => {
    const name = uniqueName();
    const fleet = new Fleet(name, { client, url });
    const [reader, gone, later] = [await fleet.start(), await fleet.start(), await fleet.start()];
    await reader.pay('a');
    const restore = await backUp(name);
    await gone.pay('lost');
    await reader.admin.usage('budget', ACME);
    await restore();

    await later.pay('b', 5);
    expect(await reader.pay('c')).toBe('executed');
    expect(await later.admin.usage('budget', ACME)).toMatchObject({ spent: '7' });
    expect(await reader.pay('d', 4)).toMatch(/^limit_exceeded/);
  });
});
