import { AdminError, type Approval } from '@pawl/core';
import { ambiguityOf } from '@pawl/kit';
import * as v from 'valibot';
import { Forbidden } from '../access/operator.ts';
import { withChanges } from './changed-arguments.ts';
import {
  type Caller,
  endpoint,
  ids,
  optionalText,
  optionalText as reason,
  target,
  textRecord,
  wholeNumber,
} from './endpoint.ts';

const amount = v.pipe(
  v.string(),
  v.check(
    (text) => !ambiguityOf(text),
    ({ input }) => ambiguityOf(input) ?? '',
  ),
);
const cost = v.pipe(textRecord, v.record(v.string(), amount));
const counter = { rule: v.string(), scope: textRecord, reason };
const one = { id: v.string(), reason };

/** What came of answering many. One that is refused stops no other. */
export interface Answered {
  done: string[];
  refused: { id: string; message: string }[];
}

/** What the page can change. Each is signed with the caller's name, which the page cannot supply. */
export const actions = {
  approve: endpoint(
    {
      ...one,
      changes: v.optional(textRecord),
      cost: v.optional(cost),
      resource: optionalText,
      recipient: optionalText,
      category: optionalText,
    },
    async ({ admin, by }, { id, changes, ...how }) => {
      const asked = changes && (await admin.approval(id));
      // A request that has ended has no arguments, and approving it says what became of it.
      const args = changes && asked?.status === 'pending' ? withChanges(asked.args, changes) : undefined;
      const { status, cost, id: approved } = await admin.approve(id, { ...how, args, by });
      // The approval stands by now, so a failure to say what follows is not the action's.
      return { status, cost, outlook: await admin.outlook(approved).catch(() => undefined) };
    },
  ),
  reject: endpoint(one, async ({ admin, by }, { id, reason }) => {
    await admin.reject(id, { by, reason });
  }),
  approveAll: endpoint({ ids, reason }, (caller, input) => answerAll(caller, 'approve', input)),
  rejectAll: endpoint({ ids, reason }, (caller, input) => answerAll(caller, 'reject', input)),

  resolve: endpoint(
    { ...one, happened: v.boolean(), cost: v.optional(cost) },
    ({ admin, by }, { id, ...finding }) => admin.resolve(id, { ...finding, by }),
  ),
  resolveAll: endpoint(
    { ids, happened: v.boolean(), reason },
    async ({ admin, by }, { ids, ...finding }): Promise<Answered> => {
      const { resolved, refused } = await admin.resolveAll(ids, { ...finding, by });
      return { done: resolved, refused };
    },
  ),
  correct: endpoint({ ...one, cost }, ({ admin, by }, { id, ...how }) => admin.correct(id, { ...how, by })),
  reopen: endpoint(one, ({ admin, by }, { id, reason }) => admin.reopen(id, { by, reason })),

  pause: endpoint(
    { target, reason, abort: v.optional(v.boolean()) },
    async ({ admin, by }, { target, ...how }) => {
      const changed = await admin.pause(target, { ...how, by });
      // The pause is set by now, so a failure to describe it is not the action's.
      return { changed, matches: await admin.matches(target).catch(() => undefined) };
    },
  ),
  resume: endpoint({ target, at: wholeNumber, reason }, ({ admin, by }, { target, at, reason }) =>
    admin.resume(target, { by, reason, pausedAt: at }),
  ),
  recover: endpoint({ ids: v.array(v.string()), reason }, async ({ admin, by }, { ids, reason }) => {
    await admin.recover({ by, reason, seen: ids });
  }),

  reset: endpoint(counter, ({ admin, by }, { rule, scope, reason }) =>
    admin.reset(rule, scope, { by, reason }),
  ),
  topUp: endpoint(
    { ...counter, amount, id: optionalText, ttl: optionalText },
    ({ admin, by }, { rule, scope, ...topUp }) => admin.topUp(rule, scope, { ...topUp, by }),
  ),
  revokeTopUp: endpoint({ ...counter, id: v.string() }, ({ admin, by }, { rule, scope, id, reason }) =>
    admin.revokeTopUp(rule, scope, id, { by, reason }),
  ),
  override: endpoint(
    { ...counter, max: v.nullable(amount), ttl: optionalText },
    ({ admin, by }, { rule, scope, ...override }) => admin.override(rule, scope, { ...override, by }),
  ),
};

async function answerAll(
  { admin, by }: Caller,
  answer: 'approve' | 'reject',
  { ids, reason }: { ids: string[]; reason?: string | undefined },
): Promise<Answered & { statuses: Approval['status'][] }> {
  const result: Answered & { statuses: Approval['status'][] } = { done: [], refused: [], statuses: [] };
  for (const id of new Set(ids)) {
    try {
      result.statuses.push((await admin[answer](id, { by, reason })).status);
      result.done.push(id);
    } catch (error) {
      if (!(error instanceof AdminError || error instanceof Forbidden)) throw error;
      result.refused.push({ id, message: error.message });
    }
  }
  return result;
}
