import type { AuditEvent } from '../engine/events.ts';
import { splitId } from '../engine/keys.ts';

/** The index of terms is kept in parts of the log, so that new rows fall close together and old ones go at once. */
export const PAGES_PER_PART = 8192;

/** Every run of pages has this term. */
export const ANY_TERM = 0;

/** The value of an event that a rule in shadow mode objected to. */
export const SHADOW = '\nshadow';

export function partOf(seq: number): number {
  return Math.floor(seq / PAGES_PER_PART);
}

/** The values by which an event can be found. */
export function valuesOf(event: AuditEvent): string[] {
  const { type, id, approvalId, tool, rule, code, outcome, by, resource, category, basis } = event;
  return [
    type,
    id,
    approvalId,
    tool,
    rule,
    code,
    outcome,
    by,
    resource,
    category,
    basis?.model,
    basis?.requestId,
    event.failed && 'failed',
    event.invalidCharge && 'invalid_charge',
  ]
    .concat(event.recipients ?? [], Object.values(event.scope ?? {}))
    .filter((value) => value !== undefined);
}

/**
 * What happened, paired with where. Both halves of "denials for this tenant" can be common in every part of the
 * log although no event has the two together. Calls that pass are found wherever their tool or tenant is.
 */
export function pairsOf(
  {
    code,
    rule,
    tool,
    scope,
  }: Partial<Record<'code' | 'rule' | 'tool', string | undefined>> & Pick<AuditEvent, 'scope'>,
  type: string | undefined,
): string[] {
  const pairs: string[] = [];
  for (const what of [type === 'allow' || type === 'settle' ? undefined : type, code, rule])
    for (const where of [tool, scope?.tenant]) if (what && where) pairs.push(`${what}\n${where}`);
  return pairs;
}

/** The terms of some events, each with a bit for every event that has it. */
export function termsOf(events: readonly AuditEvent[]): Map<number, number> {
  const values = new Map<string, number>();
  events.forEach((event, place) => {
    const add = (value: string | undefined): unknown =>
      value && values.set(value, (values.get(value) ?? 0) | (1 << place));
    valuesOf(event).forEach(add);
    pairsOf(event, event.type).forEach(add);
    [event.action, event.replaces, event.shadow && SHADOW].forEach(add);
  });
  const terms = new Map([[ANY_TERM, -1]]);
  for (const [value, places] of values) {
    const term = termOf(value);
    terms.set(term, (terms.get(term) ?? 0) | places);
  }
  return terms;
}

/** A number for a value in any letter case. The ids of one slot share theirs with it, and others do by chance. */
export function termOf(value: string): number {
  const lower = value.toLowerCase();
  const text = (lower.includes('.') && splitId(lower)?.slot) || lower;
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}
