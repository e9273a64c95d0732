import { findCall, type Finding, MAX_RESULT_BYTES, requestFrom } from '../commit/findings.ts';
import { type Call, readAction } from '../engine/action.ts';
import { AdminError, type AdminErrorCode } from '../engine/admin-error.ts';
import { validated } from '../engine/admin-input.ts';
import type { Signed } from '../engine/events.ts';
import { requireKnownMeters } from '../engine/operations/correct.ts';
import { Settle } from '../engine/operations/settle.ts';
import { story, type Story } from '../ledger/story.ts';
import { inParallel } from '../values/parallel.ts';
import { type AdminContext, signature } from './context.ts';

const RESOLVED_AT_ONCE = 100;

/** An action, by its business key or by the id of an attempt or of a request for approval. */
export type ActionName =
  | string
  | { id: string }
  | { tool: string; key: NonNullable<Call['key']>; tenant?: string | undefined };

/** What came of resolving many calls. One that is refused stops no other. */
export interface ResolvedAll {
  resolved: string[];
  refused: { id: string; code: AdminErrorCode; message: string }[];
}

export function call({ ledger, rulebook }: AdminContext, name: ActionName): Promise<Story | undefined> {
  if (typeof name !== 'object' || name === null) return story(ledger, { id: name });
  if ('id' in name) return story(ledger, name);
  const { tool, key, tenant } = name;
  const { slot, fault } = readAction(
    { tool, key, scope: { tenant }, cost: { USD: 0 } },
    rulebook.findTool,
    Infinity,
  );
  if (slot !== undefined) return story(ledger, { slot });
  throw new AdminError(
    'invalid_input',
    fault?.message ?? "Give the tool and its business key, or a call's id. A read has no key.",
  );
}

export async function resolveAll(
  context: AdminContext,
  ids: readonly string[],
  finding: { happened: boolean } & Signed,
): Promise<ResolvedAll> {
  const signed = signature(finding);
  if (!Array.isArray(ids) || typeof finding.happened !== 'boolean')
    throw new AdminError('invalid_input', 'Give a list of ids, and happened as true or false.');
  const result: ResolvedAll = { resolved: [], refused: [] };
  await inParallel([...new Set<string>(ids)], RESOLVED_AT_ONCE, async (id) => {
    try {
      await resolve(context, id, { happened: finding.happened, ...signed });
      result.resolved.push(id);
    } catch (error) {
      if (!(error instanceof AdminError)) throw error;
      result.refused.push({ id, code: error.code, message: error.message });
    }
  });
  return result;
}

export async function resolve(context: AdminContext, id: string, finding: Finding & Signed): Promise<void> {
  const request = {
    ...signature(finding),
    ...validated(() => requestFrom(finding, 'operator', MAX_RESULT_BYTES)),
  };
  const found = await findCall(context.shards, id);
  if (found === undefined) throw new AdminError('not_found', 'There is no call with that id.');
  const { slot, attempt, record } = found;
  requireKnownMeters(context.rulebook, record, request.charge);
  const state = await context.shards
    .of(slot)
    .committer.submit(new Settle(context.rulebook, slot, attempt, record, request));
  if (state !== 'settled')
    throw new AdminError('not_unknown', `That call is ${state}. Only an unknown outcome can be resolved.`);
}
