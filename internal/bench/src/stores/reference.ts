import pg from 'pg';
import { CAP, type Contender, type Place, poolFor, refund } from './contender.ts';

/** The usual budget guard on Postgres: lock the agent, sum its ledger, insert a hold, and settle it afterwards. */
export function reference({ postgresUrl, name: schema }: Place): Contender {
  const pool = new pg.Pool(poolFor(postgresUrl));

  async function hold(agent: string, amount: number): Promise<string> {
    const cap = Number(
      (await pool.query(`select cap from ${schema}.agents where id = $1`, [agent])).rows[0].cap,
    );
    const client = await pool.connect();
    try {
      await client.query('begin');
      await client.query('select pg_advisory_xact_lock(hashtextextended($1, 0))', [agent]);
      await client.query(
        `update ${schema}.ledger set status = 'released' where agent = $1 and status = 'held' and expires_at < now()`,
        [agent],
      );
      const used = await client.query(
        `select coalesce(sum(amount), 0) as used from ${schema}.ledger
         where agent = $1 and status <> 'released' and created_at > now() - interval '24 hours'`,
        [agent],
      );
      if (Number(used.rows[0].used) + amount > cap) throw new Error('The budget is spent.');
      const held = await client.query(
        `insert into ${schema}.ledger (agent, amount, status, expires_at) values ($1, $2, 'held', now() + interval '30 seconds') returning id`,
        [agent, amount],
      );
      await client.query('commit');
      return held.rows[0].id;
    } finally {
      client.release();
    }
  }

  return {
    async prepare(agents) {
      await pool.query(`create schema ${schema};
        create table ${schema}.agents (id text primary key, cap numeric not null);
        create table ${schema}.ledger (id bigserial primary key, agent text not null, amount numeric not null, status text not null,
          created_at timestamptz not null default now(), expires_at timestamptz not null);
        create index on ${schema}.ledger (agent, created_at);
        create index on ${schema}.ledger (agent, expires_at) where status = 'held'`);
      await pool.query(`insert into ${schema}.agents select unnest($1::text[]), $2`, [agents, CAP]);
    },
    async call(agent, id) {
      const held = await hold(agent, 1);
      await refund(id);
      await pool.query(`update ${schema}.ledger set status = 'spent' where id = $1`, [held]);
    },
    total: async () =>
      Number(
        (await pool.query(`select sum(amount) from ${schema}.ledger where status = 'spent'`)).rows[0].sum,
      ),
    close: () => pool.end(),
  };
}
