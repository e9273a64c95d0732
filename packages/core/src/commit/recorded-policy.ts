import { read } from '../engine/operations/read.ts';
import { comparePolicy, putInForce, type Standing } from '../engine/operations/record-policy.ts';
import { outlineOf, presumedSuccession } from '../engine/recorded/outline-of.ts';
import { inForce, type Versions, VERSIONS_KEY } from '../engine/recorded/versions.ts';
import type { Rulebook } from '../engine/rulebook.ts';
import { hashOf } from '../values/hash.ts';
import type { Shards } from './shards.ts';
import { unrecordedOutline } from './unrecorded-outline.ts';

type Mode = 'record' | 'read';

/** A process's own policy, and what the store's record says of it. */
export class RecordedPolicy {
  /** It is replaced when the record shows renames or doubts. */
  rulebook: Rulebook;
  /** Whether calls may be admitted without asking the store about the policy. */
  isSettled = false;
  #isBorrowed = false;
  readonly #own: Rulebook;
  readonly #shards: Shards;
  #asked: { [mode in Mode]?: Promise<void> | undefined } = {};

  constructor(rulebook: Rulebook, shards: Shards) {
    this.#own = rulebook;
    // Until the store has answered, `was` is the best guess at the keys that the first call will need.
    const isRenamed = rulebook.rules.some(({ written }) => written.was?.length);
    this.rulebook = isRenamed ? rulebook.succeeding(presumedSuccession(rulebook)) : rulebook;
    this.#shards = shards;
    // The record may have been lost too. A process that kept its renames would use other keys than a new one.
    shards.onLossAccepted = () => {
      this.isSettled = this.#isBorrowed;
      this.#asked = {};
    };
  }

  /** Learns where the policy's state is kept. It writes nothing. */
  load(ahead?: readonly string[]): Promise<void> {
    return this.#consult('read', ahead);
  }

  /** The same, for a policy that was read from the record: calls may then be admitted under it. */
  async borrow(): Promise<void> {
    await this.load();
    this.isSettled = this.#isBorrowed = true;
  }

  /** Learns the same, and puts the policy in force. */
  record(ahead?: readonly string[]): Promise<void> {
    return this.#consult('record', ahead);
  }

  async #consult(mode: Mode, ahead?: readonly string[]): Promise<void> {
    if (this.isSettled) return;
    // Each caller reads for itself, so that one whose keys are stuck holds up no other.
    const seen = this.#asked[mode] ? undefined : await readVersions(this.#shards, ahead);
    await (this.#asked[mode] ??= this.#adopt(mode, seen).catch((error: unknown) => {
      this.#asked[mode] = undefined;
      throw error;
    }));
  }

  async #adopt(mode: Mode, seen: Versions | undefined): Promise<void> {
    const standing = await standingOf(this.#own, this.#shards, mode, seen);
    if (this.isSettled) return;
    if (standing.versions) this.#shards.secret = standing.versions.secret;
    this.rulebook = this.#own.succeeding(standing);
    this.isSettled = mode === 'record';
    // A doubt keeps the whole policy from being recorded, even if no call has yet been refused for it.
    for (const { message } of this.isSettled ? standing.doubts : []) this.#shards.onError(new Error(message));
  }
}

/** Reads the list of recorded policies. Fetching a call's keys `ahead` saves that call a round trip of its own. */
export async function readVersions(
  shards: Shards,
  ahead: readonly string[] = [],
): Promise<Versions | undefined> {
  const operation = { ...read<Versions>(VERSIONS_KEY), keys: [VERSIONS_KEY, ...ahead] };
  return (await shards.home.committer.submit(operation)).value;
}

/** What the store makes of a policy. For one that is among those `seen`, it waits for nothing and sends no policy. */
export async function standingOf(
  rulebook: Rulebook,
  shards: Shards,
  mode: Mode,
  seen: Versions | undefined,
): Promise<Standing> {
  const { committer } = shards.home;
  const text = JSON.stringify(rulebook.policy, (_key, value: unknown) =>
    typeof value === 'bigint' ? String(value) : value,
  );
  const hash = hashOf(text);
  const known = seen?.list.find((version) => version.hash === hash);
  if (seen && known) {
    // Nothing waits for this, so it shares the commit of the call that asked.
    if (mode === 'record' && !inForce(seen.list).includes(known))
      committer.submit(putInForce(hash)).catch(() => {});
    return { versions: seen, renames: known.renames, doubts: [] };
  }
  const unrecorded = seen ? undefined : await unrecordedOutline(shards);
  const candidate = { hash, text, outline: outlineOf(rulebook), unrecorded, secret: shards.secret };
  return committer.submit(comparePolicy(candidate, mode, seen));
}
