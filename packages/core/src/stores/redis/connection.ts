import { clearTimeout, setTimeout } from 'node:timers';
import { explained } from './errors.ts';

const TIMEOUT_MS = 4000;

/** Undoes any mapping of replies, to maps or buffers, that a node-redis client was given. */
const PLAIN = { typeMapping: {} };

/** A connected node-redis or ioredis client, for one server or a cluster. */
export interface RedisClient {
  sendCommand: (...args: never[]) => unknown;
  on(event: 'error', listener: () => void): unknown;
}

/** One way to talk to either library. */
export interface Connection {
  /** Sends a command to the node that holds `key`. */
  send: (key: string, args: string[]) => Promise<unknown>;
  /** Sends two commands in one round trip, on one connection. */
  sendBoth: (key: string, first: string[], second: string[]) => Promise<unknown[]>;
  /** Sends a command to every primary. */
  sendToAll: (args: string[]) => Promise<unknown[]>;
}

interface IoRedis {
  call(command: string, args: string[]): Promise<unknown>;
  pipeline(commands: string[][]): { exec(): Promise<[Error | null, unknown][]> };
  nodes?(role: 'master'): IoRedis[];
  options?: { keyPrefix?: string };
}

interface NodeRedis {
  sendCommand(args: string[], options: typeof PLAIN): Promise<unknown>;
}

interface ClusterPipeline {
  addCommand(key: string, readOnly: boolean, args: string[]): ClusterPipeline;
  execAsPipeline(): Promise<unknown[]>;
}

interface NodeRedisCluster {
  sendCommand(key: string, readOnly: boolean, args: string[], options: typeof PLAIN): Promise<unknown>;
  withTypeMapping?(mapping: object): NodeRedisCluster;
  multi(): ClusterPipeline;
  masters: unknown[];
  nodeClient(node: unknown): Promise<NodeRedis>;
}

const watched = new WeakSet<RedisClient>();

/** Wraps a client, and keeps a lost connection from crashing the process through its error event. */
export function connectionTo(client: RedisClient): Connection {
  if (typeof client?.sendCommand !== 'function')
    throw new TypeError('redisStore needs a node-redis or ioredis client.');
  if (!watched.has(client)) client.on('error', () => {});
  watched.add(client);
  const {
    send,
    sendBoth = (key, ...commands) => Promise.all(commands.map((args) => send(key, args))),
    sendToAll,
  } = adapt(client);
  return {
    send: (key, args) => inTime(send(key, args)),
    sendBoth: (key, first, second) => inTime(sendBoth(key, first, second)),
    sendToAll: (args) => inTime(sendToAll(args)),
  };
}

function adapt(client: object): Omit<Connection, 'sendBoth'> & Partial<Connection> {
  if ('call' in client) {
    const io = client as IoRedis;
    if (io.options?.keyPrefix)
      throw new TypeError('redisStore cannot use a client with keyPrefix. Pass prefix to the store instead.');
    const call = (node: IoRedis, [command = '', ...args]: string[]): Promise<unknown> =>
      node.call(command, args);
    return {
      send: (_key, args) => call(io, args),
      // ioredis keeps a pipeline on one node, and never sends half of one again.
      async sendBoth(_key, ...commands) {
        const replies = await io
          .pipeline(commands.map(([name = '', ...args]) => [name.toLowerCase(), ...args]))
          .exec();
        for (const [error] of replies) if (error) throw error;
        return replies.map(([, reply]) => reply);
      },
      async sendToAll(args) {
        // A cluster client knows its nodes only once it has been answered.
        if (io.nodes) await call(io, ['PING']);
        return Promise.all((io.nodes?.('master') ?? [io]).map((node) => call(node, args)));
      },
    };
  }
  if ('masters' in client) {
    const cluster = client as NodeRedisCluster;
    return {
      send: (key, args) => cluster.sendCommand(key, false, args, PLAIN),
      // Sent by itself, WAIT would go to every node.
      sendBoth: (key, first, second) =>
        (cluster.withTypeMapping?.({}) ?? cluster)
          .multi()
          .addCommand(key, false, first)
          .addCommand(key, false, second)
          .execAsPipeline(),
      sendToAll: (args) =>
        Promise.all(
          cluster.masters.map(async (node) => (await cluster.nodeClient(node)).sendCommand(args, PLAIN)),
        ),
    };
  }
  if ('getMasterNode' in client)
    throw new TypeError('redisStore cannot use a node-redis Sentinel client. Use ioredis with sentinels.');
  const single = client as NodeRedis;
  return {
    send: (_key, args) => single.sendCommand(args, PLAIN),
    sendToAll: async (args) => [await single.sendCommand(args, PLAIN)],
  };
}

function inTime<T>(reply: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('Redis did not answer in time.')), TIMEOUT_MS).unref();
    reply.then(
      (answer) => {
        clearTimeout(timer);
        resolve(answer);
      },
      (error: unknown) => {
        clearTimeout(timer);
        reject(explained(error));
      },
    );
  });
}
