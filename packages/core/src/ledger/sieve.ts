import type { ScopeInput } from '../engine/action.ts';
import type { AuditEvent } from '../engine/events.ts';
import { boundsOf, type Period, scopeOf } from '../engine/admin-input.ts';
import type { Watched } from '../commit/log.ts';
import type { Needs } from './narrow.ts';
import { pairsOf, SHADOW, valuesOf } from './terms.ts';
import { searchOf } from './words.ts';

/** More conditions than this narrow a search no further. */
const MAX_NEEDS = 8;

/** Which events to read. An event has to match every field that is given. */
export interface AuditFilter extends Period, Watched {
  type?: AuditEvent['type'] | readonly AuditEvent['type'][] | undefined;
  /** A call's id or an approval's. */
  id?: string | undefined;
  tool?: string | undefined;
  rule?: string | undefined;
  code?: string | undefined;
  /** What a rule in shadow mode would have stopped: that rule, or with true any. */
  shadow?: string | true | undefined;
  scope?: ScopeInput | undefined;
  /** A job, with the sub-agents that name it as their `rootJob`. */
  job?: string | undefined;
  /** Whole values in any letter case, such as an id, a tool or a scope value. Each word has to match one. */
  search?: string | undefined;
  /** Where to start: from an earlier page, or from `auditEnd`. */
  cursor?: string | undefined;
  /** Newest first. */
  reverse?: boolean | undefined;
  limit?: number | undefined;
}

/** A filter, with what the index can tell of it. Only `matches` is exact. */
export interface Sieve {
  since: number;
  until: number;
  needs: Needs;
  matches: (event: AuditEvent) => boolean;
}

export function sieveFor(filter: AuditFilter): Sieve {
  const { id, tool, rule, code, shadow } = filter;
  const { since, until } = boundsOf(filter);
  const scope = scopeOf(filter.scope);
  const { job } = scopeOf({ job: filter.job });
  const types = filter.type === undefined ? undefined : [filter.type].flat();
  const search = searchOf(filter.search).toLowerCase();
  const words = search.match(/\S+/g) ?? [];
  const named = Object.entries(scope);

  const where = { tool, scope };
  const typePairs = types?.map((type) => pairsOf(where, type).at(-1) ?? type);
  const needs = [
    ...[id, job, shadow && SHADOW, ...pairsOf({ ...where, code, rule }, undefined)].flatMap((value) =>
      value ? [[value]] : [],
    ),
    ...words.map((word) => [word, search]),
    ...(typePairs?.length ? [typePairs] : []),
    ...[...Object.values(scope), rule, code, tool].flatMap((value) => (value ? [[value]] : [])),
  ];
  const hasWords = (event: AuditEvent): boolean => {
    const values = valuesOf(event).map((value) => value.toLowerCase());
    return values.includes(search) || words.every((word) => values.includes(word));
  };
  return {
    since,
    until,
    needs: needs.slice(0, MAX_NEEDS),
    matches: (event) =>
      event.at >= since &&
      event.at < until &&
      (types === undefined || types.includes(event.type)) &&
      (id === undefined || event.id === id || event.approvalId === id) &&
      (tool === undefined || event.tool === tool) &&
      (rule === undefined || event.rule === rule) &&
      (code === undefined || event.code === code) &&
      (!shadow || (event.shadow ?? []).some((one) => shadow === true || one.rule === shadow)) &&
      (job === undefined || event.scope?.job === job || event.scope?.rootJob === job) &&
      named.every(([name, value]) => event.scope?.[name] === value) &&
      (search === '' || hasWords(event)),
  };
}
