import { randomBytes } from 'node:crypto';

const LENGTH = 11;
/** Asking for random bytes is slow, so each answer serves this many ids. */
const IDS_AT_ONCE = 256;

let unused = '';

/** 66 random bits, in 11 characters that are safe in a store key and a URL. */
export function randomId(): string {
  if (unused === '') unused = randomBytes((IDS_AT_ONCE * LENGTH * 6) / 8).toString('base64url');
  const id = unused.slice(0, LENGTH);
  unused = unused.slice(LENGTH);
  return id;
}
