/*
 * The limit of any guard with two durable steps: the same round trips as Pawl's, shared by the same callers, with
 * one plain statement or script and no decision. It keeps only what a finished call has to leave: a key with an
 * attempt, a time, the hash of the arguments and the result; a sum; and two lines of audit with the id and a hash.
 */
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import pg from 'pg';
import { createClient } from 'redis';
import { type Contender, DAY_SECONDS, type Manner, type Place, poolFor, refund } from './contender.ts';

const KEEP_MS = 90 * DAY_SECONDS * 1000;

/** Settings under which Postgres plans a statement once, and by its indexes. */
export const PLAIN_PLANS: string = [
  'enable_seqscan',
  'enable_bitmapscan',
  'enable_hashjoin',
  'enable_mergejoin',
  'jit',
]
  .map((setting) => `-c ${setting}=off`)
  .concat('-c plan_cache_mode=force_generic_plan')
  .join(' ');

/** A call's start or its end. */
interface Step {
  key: string;
  value: string;
  line: string;
  agent: string;
  isEnd: boolean;
}

/** The steps that share a round trip, with what their ends add to each agent's sum. */
interface Batch {
  starts: Step[];
  ends: Step[];
  sums: Map<string, number>;
  page: string;
}

/** A server that takes a batch in one round trip. */
interface BareServer extends Pick<Contender, 'prepare' | 'total'> {
  send: (batch: Batch) => Promise<unknown>;
  close: () => Promise<unknown>;
}

function batchOf(steps: readonly Step[]): Batch {
  const sums = new Map<string, number>();
  for (const { agent, isEnd } of steps) sums.set(agent, (sums.get(agent) ?? 0) + Number(isEnd));
  const [starts, ends] = [steps.filter(({ isEnd }) => !isEnd), steps.filter(({ isEnd }) => isEnd)];
  return { starts, ends, sums, page: steps.map(({ line }) => line).join() };
}

/** Calls whose steps go together, one batch at a time. */
export function bare(server: BareServer, { defers }: Manner): Contender {
  const waiting: Step[] = [];
  let next: Promise<unknown> = Promise.resolve();
  const sendWaiting = (): Promise<unknown> => server.send(batchOf(waiting.splice(0)));
  const commit = (step: Step): Promise<unknown> => {
    if (waiting.push(step) === 1) next = next.then(() => new Promise(setImmediate)).then(sendWaiting);
    return next;
  };
  return {
    ...server,
    async call(agent, id) {
      const digest = hash('sha512', id, 'base64url');
      const [slot, attempt, argsHash] = [digest.slice(0, 34), digest.slice(34, 45), digest.slice(45, 77)];
      const [key, line] = [`call:${slot}`, `${slot}.${attempt} ${argsHash.slice(-12)}`];
      const value = `${attempt} ${Date.now()} ${argsHash}`;
      await commit({ key, value, line, agent, isEnd: false });
      const result = JSON.stringify(await refund(id));
      const ended = commit({ key, value: `${value} ${result}`, line, agent, isEnd: true });
      if (!defers) await ended;
    },
    finish: () => next,
  };
}

export function barePostgres({ postgresUrl, name: schema }: Place): BareServer {
  const pool = new pg.Pool({ ...poolFor(postgresUrl), options: PLAIN_PLANS });
  const text = `with started as (insert into ${schema}.calls select * from unnest($1::text[], $2::text[])),
    ended as (update ${schema}.calls set value = ($4::text[])[array_position($3::text[], key)] where key = any ($3)),
    summed as (update ${schema}.sums set spent = spent + ($6::int[])[array_position($5::text[], agent)] where agent = any ($5))
    insert into ${schema}.audit (page) values ($7)`;
  const columns = (steps: Step[]): string[][] => [
    steps.map(({ key }) => key),
    steps.map(({ value }) => value),
  ];
  const send = ({ starts, ends, sums, page }: Batch): Promise<unknown> =>
    pool.query({
      name: schema,
      text,
      values: [...columns(starts), ...columns(ends), [...sums.keys()], [...sums.values()], page],
    });
  return {
    send,
    async prepare(agents) {
      await pool.query(`create schema if not exists ${schema};
        create table if not exists ${schema}.calls (key text collate "C" primary key, value text not null) with (fillfactor = 80);
        create table if not exists ${schema}.sums (agent text primary key, spent int not null);
        create table if not exists ${schema}.audit (seq bigserial primary key, page text not null);
        alter table ${schema}.audit alter page set storage external`);
      await pool.query(`insert into ${schema}.sums select unnest($1::text[]), 0 on conflict do nothing`, [
        agents,
      ]);
    },
    total: async () => Number((await pool.query(`select sum(spent) from ${schema}.sums`)).rows[0].sum),
    close: () => pool.end(),
  };
}

export function bareSqlite({ folder, name }: Place): BareServer {
  const file = new DatabaseSync(join(folder, `${name}.db`));
  file.exec(`pragma journal_mode = wal; pragma synchronous = full;
    create table if not exists calls (key text primary key, value text not null);
    create table if not exists sums (agent text primary key, spent int not null);
    create table if not exists audit (seq integer primary key, page text not null)`);
  const start = file.prepare('insert into calls values (?, ?)');
  const end = file.prepare('update calls set value = ? where key = ?');
  const add = file.prepare(
    'insert into sums values (?, ?) on conflict do update set spent = spent + excluded.spent',
  );
  const log = file.prepare('insert into audit (page) values (?)');
  return {
    async send({ starts, ends, sums, page }) {
      file.exec('begin immediate');
      for (const { key, value } of starts) start.run(key, value);
      for (const { key, value } of ends) end.run(value, key);
      for (const [agent, spent] of sums) add.run(agent, spent);
      log.run(page);
      file.exec('commit');
    },
    prepare: async () => {},
    total: async () => Number(file.prepare('select total(spent) as spent from sums').get()?.spent),
    close: async () => file.close(),
  };
}

/** KEYS: the log, and then the starts, the ends and the sums. ARGV: the page, a value for each key, and the rest. */
const SCRIPT = `local call, starts, ends, expiry = redis.call, tonumber(ARGV[#KEYS + 1]), tonumber(ARGV[#KEYS + 2]), ARGV[#KEYS + 3]
for i = 2, starts do call('SET', KEYS[i], ARGV[i], 'NX') end
for i = starts + 1, ends do call('SET', KEYS[i], ARGV[i], 'PXAT', expiry) end
for i = ends + 1, #KEYS do call('INCRBY', KEYS[i], ARGV[i]) end
return call('RPUSH', KEYS[1], ARGV[1])`;

export async function bareRedis({ redisUrl, name }: Place): Promise<BareServer> {
  const client = await createClient({ url: redisUrl }).connect();
  const sha = await client.scriptLoad(SCRIPT);
  const named = (key: string): string => `${name}:{${name}:0}:s:${key}`;
  const send = ({ starts, ends, sums, page }: Batch): Promise<unknown> => {
    const steps = [...starts, ...ends];
    const keys = ['log', ...steps.map(({ key }) => key), ...sums.keys()].map(named);
    const numbers = [...sums.values(), 1 + starts.length, 1 + steps.length, Date.now() + KEEP_MS].map(String);
    const values = steps.map(({ value }) => value);
    return client.sendCommand(['EVALSHA', sha, String(keys.length), ...keys, page, ...values, ...numbers]);
  };
  return {
    send,
    prepare: async () => {},
    total: async (agents) =>
      (await client.mGet(agents.map(named))).reduce((sum, one) => sum + Number(one), 0),
    close: () => client.close(),
  };
}
