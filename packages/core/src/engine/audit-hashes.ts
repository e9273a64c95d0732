/*
 * State is found by plain hashes, which anyone can work out from a guess. The audit travels further than the
 * state does, so its hashes are keyed with a secret that never leaves the store.
 */
import { createCipheriv, createDecipheriv } from 'node:crypto';
import { hashOf } from '../values/hash.ts';
import { AdminError } from './admin-error.ts';
import type { AuditEvent } from './events.ts';

const PLAIN = /^hash:[\w-]{32}$/;
const KEYED = /^hash:[\w-]{43}$/;
const MASKED_NAMES = ['recipient', 'resource', 'category'];
/** A counter's key, up to the values that it is counted per, if one of those may be a plain hash. */
const COUNTER_PER_FACT = /^(limit:[^:]*:[^:]*:[^:]*(?:~|\b(?:recipient|resource|category|args)\b)[^:]*):.*/;

/** Equal values have to stay equal, so that the audit can be grouped by them. */
const FIXED_IV = Buffer.alloc(16);

/** An event as the audit keeps it. */
export function keyedEvent(event: AuditEvent, secret: string): AuditEvent {
  const { argsHash, resource, category, recipients, scope } = event;
  if (argsHash === undefined && resource === undefined && scope === undefined) return event;
  const keyed = { ...event };
  if (argsHash) keyed.argsHash = keyedArgs(argsHash, secret);
  if (resource) keyed.resource = keyedHash(resource, secret);
  if (category) keyed.category = keyedHash(category, secret);
  if (recipients) keyed.recipients = recipients.map((one) => keyedHash(one, secret));
  // The scope of an event that is not about a call names a rule's group, or a pause's target.
  if (scope && argsHash === undefined) {
    const group = mapMasked(scope, (value) => keyedHash(value, secret));
    keyed.scope = scope.args === undefined ? group : { ...group, args: keyedArgs(scope.args, secret) };
  }
  return keyed;
}

/** A hash of arguments as the audit keeps it. 72 bits are enough, since nobody can try guesses without the secret. */
export function keyedArgs(argsHash: string, secret: string): string {
  return hashOf(secret + argsHash).slice(0, 12);
}

/** An event as it is handed out. The log keeps whole counter keys for `verify`, but they hold plain hashes. */
export function shownEvent(event: AuditEvent): AuditEvent {
  const shown = { ...event };
  for (const field of ['counters', 'attempts'] as const) {
    if (event[field]) shown[field] = event[field].map((key) => key.replace(COUNTER_PER_FACT, '$1'));
  }
  return shown;
}

/** A scope that an operator may have copied from the audit, with the hashes that state is found by. */
export function plainScope<S>(scope: S, secret: string): S {
  if (typeof scope !== 'object' || scope === null) return scope;
  return mapMasked(scope, (value) => (KEYED.test(value) ? plainHash(value, secret) : value));
}

function mapMasked<S extends object>(scope: S, change: (value: string) => string): S {
  let changed = scope;
  for (const name of MASKED_NAMES) {
    const value = (scope as Record<string, unknown>)[name];
    if (typeof value === 'string') changed = { ...changed, [name]: change(value) };
  }
  return changed;
}

/** The hash is encrypted and not hashed again, so that the admin can get back to it. */
function keyedHash(value: string, secret: string): string {
  if (!PLAIN.test(value)) return value;
  return through(createCipheriv('aes-192-cbc', Buffer.from(secret, 'base64url'), FIXED_IV), value);
}

function plainHash(value: string, secret: string): string {
  try {
    const plain = through(createDecipheriv('aes-192-cbc', Buffer.from(secret, 'base64url'), FIXED_IV), value);
    if (PLAIN.test(plain)) return plain;
  } catch {
    // Its padding is wrong, which the next line reports.
  }
  throw new AdminError('invalid_input', `${value} is not from this store's audit.`);
}

function through(cipher: { update(data: Buffer): Buffer; final(): Buffer }, hash: string): string {
  const bytes = Buffer.from(hash.slice('hash:'.length), 'base64url');
  return `hash:${Buffer.concat([cipher.update(bytes), cipher.final()]).toString('base64url')}`;
}
