import { performance } from 'node:perf_hooks';
import { backoffMs, sleep } from '../../values/waiting.ts';
import { StoreSetupError } from '../store.ts';
import type { Connection } from './connection.ts';
import { script } from './scripts.ts';

/** A count travels beside a commit, and costs Redis less than the commit does. */
const RECOUNT_MS = 250;
/** `WAIT` holds up its whole connection, so it waits a little at a time. */
const WAIT_MS = 200;
const PATIENCE_MS = 2000;
/** A replica that has left may have been promoted. Sentinel takes about ten seconds more to demote its old primary. */
const LEAVING_MS = 15_000;
/** A replica confirms the primary's pings only a second later. They take fewer bytes than this, and any commit takes more. */
const PING_BYTES = 100;

const STALLED =
  'A replica of Redis does not confirm writes, so a failover could lose them. Bring it back, or remove it and wait 15 seconds.';

/** A script goes to the node that has the namespace. */
const infoScript = script(`return redis.call('INFO', 'replication')`);

/** How many bytes a primary has written, and how many each replica that is online has confirmed. */
interface Offsets {
  primary: string | undefined;
  written: number;
  confirmed: number[];
}

/** The replicas of one namespace's primary, which a commit has to reach before it counts. */
export class Replicas {
  readonly #connection: Connection;
  readonly #root: string;
  #wanted = 0;
  #primary: string | undefined;
  #countedAt = -Infinity;
  #missedAt: number | undefined;

  constructor(connection: Connection, root: string) {
    this.#connection = connection;
    this.#root = root;
  }

  async count(): Promise<Offsets> {
    const now = (this.#countedAt = performance.now());
    const offsets = offsetsIn(String(await infoScript(this.#connection, [this.#root], [])));
    const [{ primary }, online] = [offsets, offsets.confirmed.length];
    const hasJustLeft =
      online < this.#wanted && primary === this.#primary && now - (this.#missedAt ??= now) < LEAVING_MS;
    if (!hasJustLeft) [this.#wanted, this.#primary, this.#missedAt] = [online, primary, undefined];
    return offsets;
  }

  /** Waits until the replicas have what has been read, with no need to write. False if a failover came first. */
  async catchUp(): Promise<boolean> {
    const [startedAt, primary] = [performance.now(), this.#primary];
    let offsets = await this.count();
    const wanted = offsets.written - PING_BYTES;
    for (let tries = 0; offsets.primary === primary; tries++) {
      if (offsets.confirmed.filter((offset) => offset >= wanted).length >= this.#wanted) return true;
      if (performance.now() - startedAt > PATIENCE_MS) throw new StoreSetupError(STALLED);
      await sleep(backoffMs(tries, WAIT_MS));
      offsets = await this.count();
    }
    return false;
  }

  /**
   * Sends a commit with a `WAIT` behind it, in one round trip. To wait longer it sends both again, since a `WAIT`
   * by itself could go out on a new connection, and confirm nothing.
   */
  async confirm(commit: (connection: Connection) => Promise<string[]>): Promise<string[]> {
    const startedAt = performance.now();
    const counting = startedAt - this.#countedAt > RECOUNT_MS ? this.count().catch(() => {}) : undefined;
    for (;;) {
      const wanted = this.#wanted;
      let reached = 0;
      const send: Connection['send'] = async (key, args) => {
        const wait = ['WAIT', String(wanted), String(WAIT_MS)];
        const [reply, count] = await this.#connection.sendBoth(key, args, wait);
        reached = Number(count);
        return reply;
      };
      const reply = await commit(wanted === 0 ? this.#connection : { ...this.#connection, send });
      if (counting) await counting;
      if (reply[0] !== 'committed') return reply;
      if (reached >= Math.max(wanted, this.#wanted)) {
        this.#missedAt = undefined;
        return reply;
      }
      await this.count();
      if (performance.now() - startedAt > PATIENCE_MS && reached < this.#wanted)
        throw new StoreSetupError(STALLED);
    }
  }
}

function offsetsIn(info: string): Offsets {
  const online = info.matchAll(/^slave\d+:.*state=online,offset=(\d+)/gm);
  return {
    primary: /^master_replid:(\S+)/m.exec(info)?.[1],
    written: Number(/^master_repl_offset:(\d+)/m.exec(info)?.[1]),
    confirmed: Array.from(online, ([, offset]) => Number(offset)),
  };
}
