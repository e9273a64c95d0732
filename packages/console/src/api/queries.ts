import { AdminError, type AuditEvent, type OpenBreaker, type Story } from '@pawl/core';
import { ruleInWords, toolInWords } from '@pawl/core/tooling';
import * as v from 'valibot';
import { endpoint, ids, optionalText, target, wholeNumber } from './endpoint.ts';
import { filtering, pageFrom, pageOf, paging } from './page-of.ts';
import { targetOf } from './pause-target.ts';
import { showApproval } from './shown-approval.ts';
import { PAGE_SIZES } from './sizes.ts';
import { spend, spendCsv } from './spend.ts';

const MAX_EVENTS = 100;

const list = { ...filtering, ...paging };
const calls = { ...list, tool: optionalText };

/** What the page can read. No answer but a CSV file grows with the size of the store. */
export const queries = {
  overview: endpoint({}, async ({ admin, by, readOnly, tenant }) => {
    const seesAll = tenant === undefined;
    const [approvals, unknown, breakers, pauses, losses, backlog, policies] = await Promise.all([
      admin.approvalPage({ limit: 1 }),
      admin.openCallPage({ state: ['unknown'], limit: 1 }),
      admin.breakers(),
      admin.pauses(),
      admin.losses(),
      seesAll ? admin.backlog() : undefined,
      seesAll ? admin.policies() : undefined,
    ]);
    return {
      by,
      readOnly,
      tenant,
      now: Date.now(),
      counts: {
        approvals: approvals.total,
        unknown: unknown.total,
        breakers: breakers.filter(({ shadow }) => !shadow).length,
        pauses: pauses.length,
      },
      backlog,
      losses: losses.filter(({ status }) => status === 'pending'),
      pauseOfAll: pauses.find((pause) => targetOf(pause) === 'all'),
      isUnused: policies?.length === 0,
    };
  }),
  names: endpoint({}, ({ admin }) => admin.names()),

  approvals: endpoint(
    { ...calls, status: v.optional(v.picklist(['pending', 'approved'])) },
    async ({ admin }, input) => {
      const page = await pageFrom(input, (query) => admin.approvalPage(query));
      return { ...page, rows: page.rows.map((approval) => showApproval(approval, 'list')) };
    },
  ),
  /** Requests with their whole arguments, and what approving each would lead to. */
  requests: endpoint({ ids }, async ({ admin }, { ids }) => {
    const found = await Promise.all(ids.map((id) => admin.approval(id)));
    return Promise.all(
      found
        .flatMap((approval) => (approval?.status === 'pending' ? approval : []))
        .map(async (approval) => ({
          ...showApproval(approval, 'alone'),
          outlook: await admin.outlook(approval.id),
        })),
    );
  }),
  unknown: endpoint(calls, ({ admin }, input) =>
    pageFrom(input, (query) => admin.openCallPage({ ...query, state: ['unknown'] })),
  ),
  story: endpoint(
    { id: optionalText, tool: optionalText, key: v.optional(v.array(v.string())), tenant: optionalText },
    async (
      { admin },
      { id, tool, key, tenant },
    ): Promise<(Omit<Story, 'result'> & { leftOut: number }) | null> => {
      const name = id ?? (tool && key && { tool, key, tenant });
      if (!name) throw new AdminError('invalid_input', 'Give an id, or a tool and its key.');
      const found = await admin.call(name);
      if (found === undefined) return null;
      // A result belongs to the call's user.
      const { result: _result, events, ...story } = found;
      // Any number of replays and refusals must not push an approval or a charge out of the story.
      const repeats = events.filter(
        ({ type }) => type === 'replay' || type === 'deny' || type === 'challenge',
      );
      const dropped = new Set(repeats.slice(MAX_EVENTS / 4, -MAX_EVENTS / 4));
      const shown = events.filter((event) => !dropped.has(event)).slice(-MAX_EVENTS);
      return { ...story, events: shown, leftOut: events.length - shown.length };
    },
  ),

  pauses: endpoint({ ...paging, tenant: optionalText }, async ({ admin }, { tenant, ...paged }) => {
    const all = (await admin.pauses()).reverse();
    // A pause that names no tenant, such as one on a tool, stops this one's calls too.
    return pageOf(paged, tenant ? all.filter(({ scope }) => (scope.tenant ?? tenant) === tenant) : all);
  }),
  matches: endpoint({ target }, ({ admin }, { target }) => admin.matches(target)),
  breakers: endpoint(list, async ({ admin }, { search, scope, ...paged }) => {
    const open = await admin.breakers({ search, scope });
    // The store lists in no set order, and a row must not change pages.
    const keyOf = (row: OpenBreaker): string => JSON.stringify([row.kind, row.rule, row.scope]);
    open.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
    return pageOf(paged, open);
  }),
  exhausted: endpoint(list, async ({ admin }, { search, scope, ...paged }) =>
    pageOf(paged, await admin.exhausted({ search, scope })),
  ),

  usage: endpoint(list, ({ admin }, input) => pageFrom(input, (query) => admin.usagePage(query))),
  /** A tenant's own limits, also those that it has not used. */
  plan: endpoint({ ...paging, tenant: v.string() }, async ({ admin }, { tenant, ...paged }) => {
    const width = ({ scope }: { scope: object }): number => Object.keys(scope).length;
    const limits = (await admin.reader({ tenant }).allUsage()).sort((a, b) => width(a) - width(b));
    return pageOf(paged, limits);
  }),
  spend,
  spendCsv,

  audit: endpoint(
    {
      ...filtering,
      tool: optionalText,
      job: optionalText,
      type: v.optional(v.array(v.string())),
      shadow: v.optional(v.literal(true)),
      since: v.optional(wholeNumber),
      until: v.optional(wholeNumber),
      reverse: v.optional(v.boolean()),
      cursor: optionalText,
      limit: v.optional(v.pipe(wholeNumber, v.minValue(1), v.maxValue(MAX_EVENTS)), MAX_EVENTS),
    },
    ({ admin }, { type, ...filter }) =>
      admin.auditPage({ ...filter, type: type as AuditEvent['type'][] | undefined }),
  ),
  verify: endpoint({}, async ({ admin }) => {
    const { events, counters, differences: all, tampered } = await admin.verify();
    return { events, counters, tampered, total: all.length, differences: all.slice(0, PAGE_SIZES[0]) };
  }),
  policies: endpoint({}, async ({ admin }) => ({
    backlog: await admin.backlog(),
    policies: (await admin.policies()).map(({ tools, rules = [] }) => ({
      tools: Object.entries(tools).map(([name, tool]) => ({ name, words: toolInWords(tool), shadow: false })),
      rules: rules.map((rule) => ({
        name: rule.id,
        words: ruleInWords(rule),
        shadow: rule.mode === 'shadow',
      })),
    })),
  })),
};
