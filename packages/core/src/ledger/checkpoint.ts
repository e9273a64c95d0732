import { type KeyLike, sign, verify } from 'node:crypto';
import { timeOf } from '../commit/shards.ts';
import { AdminError } from '../engine/admin-error.ts';
import { validated } from '../engine/admin-input.ts';
import type { Link } from './chain-check.ts';
import type { CatchUp, Ledger } from './ledger.ts';
import { readPosition } from './position.ts';

/** Where the chain of every shard had got to. Keep it away from the store. */
export interface Checkpoint {
  at: number;
  shards: Link[];
  /** Present if it was made with a private key. */
  signature?: string | undefined;
}

/** What to hold the audit to, besides the ledger's seals. */
export interface Anchored {
  checkpoint?: Checkpoint | undefined;
  /** The key that the checkpoint's signature has to pass. */
  publicKey?: KeyLike | undefined;
}

/** How to make a checkpoint. */
export interface CheckpointOptions extends CatchUp {
  /** Signs it in this process. The store never sees the key. */
  privateKey?: KeyLike | undefined;
}

export function checkpoint(ledger: Ledger, options: CheckpointOptions = {}): Promise<Checkpoint> {
  return ledger.current(options, async (db) => {
    const shards: Link[] = [];
    for (const shard of ledger.shards.all.keys()) {
      const { seq = 0, chain = '' } = (await readPosition(db, shard)) ?? {};
      shards.push({ page: seq, chain });
    }
    const unsigned = { at: await timeOf(ledger.shards.home), shards };
    const { privateKey } = options;
    if (privateKey === undefined) return unsigned;
    const signature = validated(() => sign(null, bytesOf(unsigned), privateKey));
    return { ...unsigned, signature: signature.toString('base64url') };
  });
}

/** The links of a checkpoint whose signature holds. */
export function linksOf({ checkpoint, publicKey }: Anchored): Link[] | undefined {
  if (checkpoint === undefined && publicKey === undefined) return undefined;
  const isLink = (link: Link | undefined): boolean =>
    Number.isInteger(link?.page) && typeof link?.chain === 'string';
  if (
    !Array.isArray(checkpoint?.shards) ||
    checkpoint.shards.length === 0 ||
    !checkpoint.shards.every(isLink)
  )
    throw new AdminError('invalid_input', 'Give a checkpoint, as pawl checkpoint wrote it.');
  if (publicKey === undefined && checkpoint.signature !== undefined)
    throw new AdminError('invalid_input', 'The checkpoint is signed. Give the public key too.');
  const signature = Buffer.from(String(checkpoint.signature), 'base64url');
  if (publicKey !== undefined && !validated(() => verify(null, bytesOf(checkpoint), publicKey, signature)))
    throw new AdminError(
      'invalid_input',
      'The checkpoint was not signed with that key, or has been changed since.',
    );
  return checkpoint.shards;
}

function bytesOf({ at, shards }: Checkpoint): Buffer {
  return Buffer.from(JSON.stringify(['pawl checkpoint', at, shards.map(({ page, chain }) => [page, chain])]));
}
