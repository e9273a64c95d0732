import type { Cluster, Redis } from 'ioredis';
import { fail, ok, type Results, warn } from './result.ts';

const NEARLY_FULL = 0.9;

/** What can go wrong on Redis beyond the eviction and durability settings that the store itself refuses. */
export async function checkRedis(
  client: Redis | Cluster,
  durability: 'strict' | 'relaxed' = 'strict',
): Promise<Results> {
  const nodes = 'nodes' in client ? client.nodes('master') : [client];
  // The store's own check says so if the user may not ask.
  const infos = await Promise.all(nodes.map((node) => node.info())).catch((error: Error) => {
    if (!error.message.startsWith('NOPERM')) throw error;
  });
  if (infos === undefined) return {};
  const servers = infos.map(
    (info) => new Map(Array.from(info.matchAll(/^(\w+):(\S+)/gm), ([, name, value]) => [name, value])),
  );
  const any = (test: (field: (name: string) => string) => boolean): boolean =>
    servers.some((server) => test((name) => server.get(name) ?? ''));
  const hasReplicas = any((field) => Number(field('connected_slaves')) > 0);
  return {
    writable: any((field) => field('role') !== 'master')
      ? fail('This is a replica, so every call is denied. Use the primary.')
      : ok('The server is a primary.'),
    disk: any(
      (field) => field('aof_last_write_status') === 'err' || field('rdb_last_bgsave_status') === 'err',
    )
      ? fail('The last write to disk failed. Check its space and permissions.')
      : ok('No write to disk has failed.'),
    memory: any(
      (field) => Number(field('used_memory')) > NEARLY_FULL * (Number(field('maxmemory')) || Infinity),
    )
      ? warn(
          'Memory is over 90% of maxmemory. When it is full, every call is denied. Raise it, or run pawl prune.',
        )
      : ok('Memory is not near maxmemory.'),
    failover:
      hasReplicas && durability === 'relaxed'
        ? warn(
            'With relaxed durability no commit waits for a replica, so a failover can forget recent spend and keys.',
          )
        : ok(hasReplicas ? 'Commits wait for the replicas.' : 'No replica is connected.'),
  };
}
