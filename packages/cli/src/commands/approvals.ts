import type { Approval } from '@pawl/core';
import type { Command } from 'commander';
import { CliError } from '../shared/failure.ts';
import { costText, relative, scopeText, time } from '../shared/format.ts';
import {
  addListOptions,
  addSignatureOptions,
  addStoreOptions,
  type ListOptions,
  queryFrom,
  signatureFrom,
  type SignatureOptions,
  type StoreOptions,
} from '../shared/options.ts';
import { costs, data } from '../shared/parsers.ts';
import { sayFields, sayTable } from '../shared/table.ts';
import { jsonLines, note, say, sayJson } from '../shared/terminal.ts';
import { withAdmin } from '../shared/with-admin.ts';

interface AnswerOptions extends StoreOptions, SignatureOptions {
  args?: { value: unknown };
  cost?: Record<string, string>;
}

/** `pawl approvals`. */
export function list(command: Command): void {
  command
    .argument('[id]', 'one request, to show with its exact arguments')
    .option('--approved', 'list the calls that are approved and have not run');
  addStoreOptions(addListOptions(command), 'no policy').action(
    async (id: string | undefined, options: StoreOptions & ListOptions & { approved?: true }) => {
      if (id === undefined) {
        const status = options.approved ? 'approved' : 'pending';
        const all = await withAdmin(options, (admin) => admin.approvals({ status, ...queryFrom(options) }));
        return options.json ? sayJson(all) : showAll(all, status);
      }
      const approval = await withAdmin(options, (admin) => admin.approval(id));
      if (approval === undefined)
        throw new CliError('There is no request with that id. pawl approvals lists the pending ones.');
      return options.json ? sayJson(approval) : showOne(approval);
    },
  );
}

/** `pawl approve`. */
export function approve(command: Command): void {
  command
    .option('--args <json>', 'approve the call with these arguments in place of its own', data)
    .option('--cost <meter=amount>', "the changed call's cost, if the host gave that in code", costs);
  answer(command, 'approve');
}

/** `pawl reject`. */
export function reject(command: Command): void {
  answer(command, 'reject');
}

function answer(command: Command, verb: 'approve' | 'reject'): void {
  addStoreOptions(addSignatureOptions(command.argument('<id>', 'the request')), 'needs policy').action(
    async (id: string, options: AnswerOptions) => {
      const given = { ...signatureFrom(options), args: options.args?.value, cost: options.cost };
      const approval = await withAdmin(options, (admin) => admin[verb](id, given));
      return options.json ? sayJson(approval) : showAnswered(approval);
    },
  );
}

function showAnswered({ status, tool, cost, scope, approvers, approvals, expiresAt }: Approval): void {
  const call = [tool, costText(cost), scopeText(scope)].filter(Boolean).join(', ');
  if (status === 'rejected') return say(`Rejected: ${call}.`);
  if (status === 'pending') return say(`Recorded ${approvals.length} of ${approvers} approvals: ${call}.`);
  say(
    `Approved: ${call}.`,
    `A worker runs it once, or the agent does if it repeats the call. The approval expires ${relative(expiresAt)}.`,
  );
}

function showAll(approvals: readonly Approval[], status: 'pending' | 'approved'): void {
  if (approvals.length === 0)
    return say(
      status === 'pending' ? 'No request is waiting for approval.' : 'No approved call is waiting to run.',
    );
  sayTable(
    approvals.map((one) => ({
      id: one.id,
      tool: one.tool,
      cost: costText(one.cost),
      scope: scopeText(one.scope),
      rule: one.rules.join(', '),
      approvals: one.approvers > 1 ? `${one.approvals.length} of ${one.approvers}` : undefined,
      expires: relative(one.expiresAt),
      note: one.refusal?.code ?? (one.earlierRejection && 'rejected before'),
    })),
  );
  note('pawl approvals ID shows the exact arguments.');
}

function showOne(approval: Approval): void {
  const signed = ({ by, at, reason }: Approval['approvals'][number]): string =>
    `${by} at ${time(at)}${reason ? ` (${reason})` : ''}`;
  sayFields({
    Request: approval.id,
    Status: approval.status,
    Tool: approval.tool,
    Cost: costText(approval.cost),
    Scope: scopeText(approval.scope),
    Resource: approval.resource,
    Recipients: approval.recipients?.join(', '),
    Why: approval.reasons.join(' '),
    Asked: `${time(approval.createdAt)} (${relative(approval.createdAt)})`,
    Expires: `${time(approval.expiresAt)} (${relative(approval.expiresAt)})`,
    Approvals: [
      `${approval.approvals.length} of ${approval.approvers}`,
      ...approval.approvals.map(signed),
    ].join('; '),
    Rejected: approval.rejection && signed(approval.rejection),
    'Replaced by': approval.replacedBy,
    'Rejected before':
      approval.earlierRejection &&
      `${costText(approval.earlierRejection.cost)}, by ${signed(approval.earlierRejection)}`,
    'Not run because': approval.refusal?.message,
  });
  if (approval.args !== undefined) say('', 'Arguments, as the model wrote them:', jsonLines(approval.args));
}
