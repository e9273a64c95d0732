import type { Backend, Opened } from '../optimistic.ts';
import { isRead, type Proposal } from '../proposal.ts';
import { replyIn } from '../reply.ts';
import type { LockHints } from '../store.ts';
import { parseStored } from '../versioned.ts';
import { commitScript } from './commit-script.ts';
import type { Connection } from './connection.ts';
import { commitArguments } from './layout.ts';
import type { Replicas } from './replicas.ts';
import { readScript } from './scripts.ts';

/** One namespace on a server. */
export interface Namespace {
  connection: Connection;
  /** The key of its marker, and the prefix of all its other keys. */
  root: string;
  /** Those that it waits for. A store that is `relaxed` has none. */
  replicas: Replicas | undefined;
  /** Throws if the servers' settings have become unsafe. */
  check: () => Promise<void> | undefined;
  /** Checks the servers, and gives the marker that the store's data carries. */
  open: () => Promise<string>;
}

/** Reads entries as they stand at one moment, whether or not they have expired. */
export async function readEntries(
  { connection, root }: Namespace,
  keys: readonly string[],
): Promise<Opened & { entries: NonNullable<Opened['entries']> }> {
  const names = [root, ...keys.map((key) => `${root}s:${key}`)];
  const [now, life = '', ...stored] = (await readScript(connection, names, [])) as string[];
  return { now: Number(now), life, entries: stored.map(parseStored) };
}

/** Commits through one script. */
export function redisBackend(namespace: Namespace): Backend {
  const { connection, root, replicas, check } = namespace;
  let marker = '';
  // A lane carries one commit at a time, so the server need remember only the last commit of each.
  const idleLanes: string[] = [];

  async function send(proposal: Proposal, { maxReadBytes = 0, urgent }: LockHints): Promise<string[]> {
    const lane = idleLanes.pop() ?? proposal.id;
    const { keys, args } = commitArguments({ root, marker, lane }, proposal);
    args.push(proposal.life, String(maxReadBytes), urgent ? '1' : '');
    const commit = (over: Connection): Promise<string[]> =>
      commitScript(over, keys, args) as Promise<string[]>;
    const reply = await (replicas && !isRead(proposal) ? replicas.confirm(commit) : commit(connection));
    idleLanes.push(lane);
    return reply;
  }

  return {
    async open(keys) {
      const rest = Promise.all([readEntries(namespace, keys), replicas?.count()]);
      // The checks say better what is wrong with a server.
      rest.catch(() => {});
      marker = await namespace.open();
      return (await rest)[0];
    },

    async propose(proposal, hints) {
      const checking = check();
      if (checking) await checking;
      let reply = await send(proposal, hints);
      if (reply[0] === 'wiped') {
        // Made again, the store has another identity, and can be told what it has lost.
        marker = await namespace.open();
        reply = await send(proposal, hints);
      }
      if (reply[0] === 'wiped') throw new Error('Redis was wiped again.');
      return replyIn(reply, `${root}s:`.length);
    },
  };
}
