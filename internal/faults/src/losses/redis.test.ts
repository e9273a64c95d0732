import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createAdmin } from '@pawl/core';
import { redisStore } from '@pawl/core/redis';
import { sqliteStore } from '@pawl/core/sqlite';
import {
  freePort,
  redisCommand,
  type Server,
  startProxy,
  startRedis,
  startRedisCluster,
  startSentinel,
} from '@pawl/test-servers';
import { payment, payments } from '@pawl/test-servers/payments';
import openStore, { openRedis } from '@pawl/test-servers/stores';
import { Redis } from 'ioredis';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Fleet, PATIENCE, STOPPED } from './fleet.ts';

async function started<S extends { stop(): Promise<void> }>(starting: Promise<S>) {
  const server = await starting;
  onTestFinished(() => server.stop());
  return server;
}

const startPrimary = () => started(startRedis({ 'repl-diskless-sync-delay': '0' }));

/** A replica whose link can be silenced. */
async function replicaOf(primary: Pick<Server, 'url'>) {
  const link = await started(startProxy(primary.url));
  const replica = await started(startRedis());
  await redisCommand(replica.url, 'REPLICAOF', '127.0.0.1', new URL(link.url).port);
  await expect.poll(() => redisCommand(primary.url, 'INFO', 'replication'), PATIENCE).toMatch(/state=online/);
  await expect
    .poll(() => redisCommand(replica.url, 'INFO', 'replication'), PATIENCE)
    .toMatch(/link_status:up/);
  return { link, replica };
}

describe.each(['node-redis', 'ioredis'] as const)('through %s', (client) => {
  it('admits only what the replica has, so a failover loses nothing', async () => {
    const primary = await startPrimary();
    const { link, replica } = await replicaOf(primary);
    const address = await started(startProxy(primary.url));
    const fleet = new Fleet('pawl', { client, url: address.url });
    const { pay, admin } = await fleet.start();
    expect(await pay('a')).toBe('executed');
    link.silence();
    expect(await pay('b')).toMatch(/^store_unavailable.*replica/);
    // To the old primary, a replica that is promoted has merely left.
    await redisCommand(replica.url, 'REPLICAOF', 'NO', 'ONE');
    await redisCommand(primary.url, 'CLIENT', 'KILL', 'TYPE', 'replica');
    expect(await pay('c')).toMatch(/^store_unavailable.*replica/);
    address.leadTo(replica.url);
    await expect.poll(() => pay('a'), PATIENCE).toBe('replayed');
    expect([await pay('b'), fleet.effects, await admin.losses()]).toEqual(['executed', ['a', 'b'], []]);
  });
});

it('builds on no unconfirmed change that a failover has lost', async () => {
  const primary = await startPrimary();
  const { link, replica } = await replicaOf(primary);
  const address = await started(startProxy(primary.url));
  const fleet = new Fleet('pawl', { client: 'ioredis', url: address.url });
  const [writer, reader] = [await fleet.start(), await fleet.start()];
  await reader.pay('a');
  const { id } = await writer.guard.begin(payment('b', 8));
  await writer.guard.settle(id, { happened: true });
  link.silence();
  await expect(writer.admin.correct(id, { cost: { USD: 0 }, by: 'ops' })).rejects.toThrow('replica');
  expect(await reader.admin.usage('budget', { tenant: 'acme' })).toMatchObject({ spent: '1' });

  await redisCommand(replica.url, 'REPLICAOF', 'NO', 'ONE');
  address.leadTo(replica.url);
  await expect.poll(() => reader.pay('a', 1, 'other'), PATIENCE).toBe('executed');
  expect(await reader.pay('c', 8)).toMatch(/^limit_exceeded/);
});

it('seals no page that the replica lacks, so a failover is not taken for tampering', async () => {
  const primary = await startPrimary();
  const { link, replica } = await replicaOf(primary);
  const address = await started(startProxy(primary.url));
  const { store, close } = await openStore('pawl', { client: 'ioredis', url: address.url });
  onTestFinished(close);
  const ledger = sqliteStore({ path: join(primary.folder, 'ledger.db') });
  onTestFinished(() => ledger.close());
  const admin = createAdmin({ store, ledger });
  const { pay } = await new Fleet('pawl', { client: 'ioredis', url: address.url }).start();
  await pay('a');
  await admin.index();
  link.silence();
  expect(await pay('b')).toMatch(/^store_unavailable.*replica/);
  await expect(admin.index()).rejects.toThrow('replica');

  await redisCommand(replica.url, 'REPLICAOF', 'NO', 'ONE');
  address.leadTo(replica.url);
  await expect.poll(() => pay('c'), PATIENCE).toBe('executed');
  await admin.index();
  expect(await admin.verify()).not.toHaveProperty('tampered');
});

it("reads the pages that the replica has, without waiting for another application's writes", async () => {
  const primary = await startPrimary();
  const { link } = await replicaOf(primary);
  const settings = { client: 'ioredis', url: primary.url } as const;
  const { pay } = await new Fleet('pawl', settings).start();
  const { store, close } = await openStore('pawl', settings);
  onTestFinished(close);
  await pay('a');
  const [first] = await store.readLog({ limit: 1 });
  link.silence();
  await redisCommand(primary.url, 'SET', 'other', 'x'.repeat(200));
  expect(await store.readLog({ after: first.seq, limit: 1 })).toHaveLength(1);
});

it('stops everyone when a replica that it did not know of is promoted', async () => {
  const primary = await startPrimary();
  const address = await started(startProxy(primary.url));
  const fleet = new Fleet('pawl', { client: 'ioredis', url: address.url });
  const old = await fleet.start();
  await old.pay('a');
  const { replica } = await replicaOf(primary);
  await redisCommand(replica.url, 'REPLICAOF', 'NO', 'ONE');
  await redisCommand(primary.url, 'CLIENT', 'KILL', 'TYPE', 'replica');
  await expect.poll(() => old.pay('b'), PATIENCE).toBe('executed');
  address.leadTo(replica.url);
  await fleet.expectStop(old, 'b');
});

it('waits for a replica that came while it was idle, and goes on some time after that one has left', async () => {
  const primary = await startPrimary();
  const { pay } = await new Fleet('pawl', { client: 'ioredis', url: primary.url }).start();
  await pay('a');
  const { link, replica } = await replicaOf(primary);
  link.silence();
  const monotonic = performance.now.bind(performance);
  let skippedMs = 300;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => monotonic() + skippedMs);
  onTestFinished(() => clock.mockRestore());
  expect(await pay('b')).toMatch(/^store_unavailable.*replica/);
  await replica.crash();
  await redisCommand(primary.url, 'CLIENT', 'KILL', 'TYPE', 'replica');
  await expect.poll(() => ((skippedMs += 16_000), pay('c')), PATIENCE).toBe('executed');
});

/** Copies a server's log, and gives the way to restore it. */
function backUp(server: Server) {
  const [log, copy] = [join(server.folder, 'appendonlydir'), join(server.folder, 'copy')];
  cpSync(log, copy, { recursive: true });
  return async () => {
    await server.crash();
    rmSync(log, { recursive: true });
    cpSync(copy, log, { recursive: true });
    await server.restart();
  };
}

it('stops everyone when an older log is restored', async () => {
  const server = await startPrimary();
  const fleet = new Fleet('pawl', { client: 'node-redis', url: server.url });
  const old = await fleet.start();
  await old.pay('a');
  const restore = backUp(server);
  await old.pay('b');
  await restore();
  await fleet.expectStop(old, 'b');
});

it.each(['strict', 'relaxed'] as const)(
  'decides nothing on a counter that it remembers from before a restore, if %s',
  async (durability) => {
    const server = await startPrimary();
    const fleet = new Fleet('pawl', { client: 'node-redis', url: server.url, durability });
    const old = await fleet.start();
    await old.pay('a');
    const restore = backUp(server);
    // The counter is left as it was, though its changes weigh 8.
    const { id } = await old.guard.begin(payment('b', 8));
    await old.guard.settle(id, { happened: true });
    await old.admin.correct(id, { cost: { USD: 0 }, by: 'ops' });
    await restore();
    const fresh = await fleet.start();
    expect(await fresh.pay('c', 8)).toBe('executed');
    if (durability === 'strict') {
      await expect.poll(() => old.pay('a', 1, 'other'), PATIENCE).toMatch(STOPPED);
      await fresh.admin.recover({ by: 'ops' });
    }
    await expect.poll(() => old.pay('a', 1, 'other'), PATIENCE).toBe('executed');
    expect(await old.pay('d', 8)).toMatch(/^limit_exceeded/);
  },
);

it('keeps a strict guard whole through Sentinel, and has a relaxed one record its loss and go on', async () => {
  const primary = await startPrimary();
  const { link, replica } = await replicaOf(primary);
  const sentinel = await started(startSentinel(primary));
  const [strict, relaxed] = (['strict', 'relaxed'] as const).map((durability) => {
    const client = new Redis({ name: 'pawl', sentinels: [{ host: '127.0.0.1', port: sentinel.port }] });
    onTestFinished(() => client.disconnect());
    return payments(redisStore({ client, durability }));
  });
  expect([await relaxed.pay('a'), await strict.pay('b')]).toEqual(['executed', 'executed']);
  link.silence();
  expect(await relaxed.pay('c', 4)).toBe('executed');
  expect(await strict.pay('d')).toMatch(/^store_unavailable/);
  // Sentinel promotes only a replica that names the primary as its own.
  await primary.crash();
  await redisCommand(replica.url, 'REPLICAOF', '127.0.0.1', String(primary.port));

  await expect.poll(() => strict.pay('b'), PATIENCE).toBe('replayed');
  await expect.poll(() => relaxed.pay('e'), PATIENCE).not.toMatch(/^store_unavailable/);
  expect(await strict.pay('d')).not.toMatch(STOPPED);
  expect([strict.paid, relaxed.paid]).toEqual([
    ['b', 'd'],
    ['a', 'c', 'e'],
  ]);
  expect(await strict.admin.losses()).toMatchObject([{ status: 'accepted', calls: 1, cost: { USD: '4' } }]);
});

it("waits for each node's own replicas in a cluster", async () => {
  const busPort = String(await freePort());
  const [cluster, replica] = await Promise.all([
    started(startRedisCluster()),
    started(startRedis({ 'cluster-enabled': 'yes', 'cluster-port': busPort })),
  ]);
  const { url } = cluster.nodes[1];
  await redisCommand(url, 'CONFIG', 'SET', 'repl-diskless-sync-delay', '0');
  await redisCommand(url, 'CLUSTER', 'MEET', '127.0.0.1', String(replica.port), busPort);
  const id = String(await redisCommand(url, 'CLUSTER', 'MYID'));
  await expect.poll(() => redisCommand(replica.url, 'CLUSTER', 'REPLICATE', id), PATIENCE).toBe('OK');
  await expect.poll(() => redisCommand(url, 'INFO', 'replication'), PATIENCE).toMatch(/state=online/);

  for (const client of ['ioredis cluster', 'node-redis cluster'] as const) {
    const { store, close } = await openRedis(client.slice(0, 2), { client, url }, 'tenant');
    onTestFinished(() => void close());
    await redisCommand(url, 'CONFIG', 'RESETSTAT');
    await redisCommand(url, 'SCRIPT', 'FLUSH');
    const { pay } = payments(store);
    for (const tenant of 'abcdefgh') expect(await pay('a', 1, tenant)).toBe('executed');
    expect(await redisCommand(url, 'INFO', 'commandstats')).toMatch(/cmdstat_wait/);
  }
});
