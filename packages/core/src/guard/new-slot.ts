import type { Scope } from '../engine/events.ts';
import { tenantTag } from '../engine/keys.ts';
import { preciseNow } from '../values/precise-now.ts';
import { randomId } from '../values/random-id.ts';

/** The slot of a call that has no duplicates. It begins with the time, so that a commit's calls share a page of an index. */
export function newSlot(scope: Scope): string {
  return tenantTag(scope) + Math.floor(preciseNow()).toString(36) + randomId() + randomId();
}
