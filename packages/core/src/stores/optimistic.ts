import { performance } from 'node:perf_hooks';
import { completed, type Proposal, proposalOf, type View } from './proposal.ts';
import { Remembered } from './remembered.ts';
import type { Reply } from './reply.ts';
import {
  type Commit,
  type Decide,
  type Entry,
  isLive,
  type LockHints,
  type Store,
  StoreBusyError,
} from './store.ts';
import type { Versioned } from './versioned.ts';

/** After losing for this long, a commit gives way so that its batch can be split. */
const MAX_CONTEST_MS = 1000;
const MIN_ROUNDS = 4;

/** What a server says when it is opened. */
export interface Opened {
  now: number;
  life: string;
  /** What the keys that it was asked for hold, in their order, if it could read them on the way. */
  entries?: (Versioned | undefined)[] | undefined;
}

/** A server that can compare versions and write in one step. */
export interface Backend {
  /** Checks or prepares the server. */
  open(keys: readonly string[]): Promise<Opened>;
  propose(proposal: Proposal, hints: LockHints): Promise<Reply>;
}

/**
 * `withLock` in one round trip: decide on remembered entries and an estimate of the server's time, and let the
 * server check both. A decision that writes nothing is checked too, so stale memory never decides.
 */
export function optimisticLock(backend: Backend): {
  withLock: Store['withLock'];
  open: () => Promise<unknown>;
} {
  const memory = new Remembered();
  /** The server's clock minus the monotonic one, at least. */
  let offset = 0;
  let opening: Promise<Opened> | undefined;
  let isOpen = false;

  const open = (keys: readonly string[] = []): Promise<Opened> =>
    (opening ??= backend.open(keys).then(
      (opened) => {
        offset = opened.now - performance.now();
        memory.enter(opened.life);
        opened.entries?.forEach((entry, index) => memory.set(keys[index] as string, entry));
        isOpen = true;
        return opened;
      },
      (error: unknown) => {
        opening = undefined;
        throw error;
      },
    ));

  const serverTime = (): number => Math.floor(performance.now() + offset);

  async function propose(proposal: Proposal, hints: LockHints): Promise<Reply> {
    const reply = await backend.propose(proposal, hints);
    const observed = reply.now - performance.now();
    offset = reply.now < proposal.now ? observed : Math.max(offset, observed);
    memory.enter(reply.life);
    const fresh = reply.fresh.length > 0 ? new Map(reply.fresh) : undefined;
    for (const item of proposal.items) {
      if (fresh?.has(item.key) && !(reply.committed && item.action === 'delete'))
        memory.set(item.key, completed(fresh.get(item.key), item));
      else if (reply.committed) memory.keep(item);
    }
    return reply;
  }

  async function withLock<T>(keys: readonly string[], decide: Decide<T>, hints: LockHints = {}): Promise<T> {
    const opens = opening === undefined;
    const opened = isOpen ? undefined : await open(keys);
    const read = opens ? opened?.entries : undefined;
    const startedAt = performance.now();
    let view: View = {
      keys,
      entries: read ?? keys.map((key) => memory.get(key)),
      now: serverTime(),
      life: memory.life,
      isCurrent: read !== undefined,
    };
    for (let round = 1; ; round++) {
      const commit = decide(liveEntries(view), view.now);
      if (view.isCurrent && isEmpty(commit)) return commit.result;
      const reply = await propose(proposalOf(view, commit), hints);
      if (reply.committed) return commit.result;

      const fresh = new Map(reply.fresh);
      if (round >= MIN_ROUNDS && performance.now() - startedAt >= MAX_CONTEST_MS)
        throw new StoreBusyError([...fresh.keys()]);
      const { entries: earlier } = view;
      const entries = keys.map((key, index) => (fresh.has(key) ? fresh.get(key) : earlier[index]));
      view = { keys, entries, now: serverTime(), life: reply.life, isCurrent: true };
    }
  }

  return { withLock, open };
}

function liveEntries({ keys, entries, now }: View): Map<string, Entry> {
  const live = new Map<string, Entry>();
  keys.forEach((key, index) => {
    const entry = entries[index]?.entry;
    if (entry !== undefined && isLive(entry, now)) live.set(key, entry);
  });
  return live;
}

function isEmpty({ writes, events }: Commit<unknown>): boolean {
  return writes.size === 0 && events.length === 0;
}
