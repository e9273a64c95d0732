import type { Outlook } from '@pawl/core';
import type { VNode } from 'preact';
import type { ShownApproval } from '../../src/api/shown-approval.ts';
import { amounts, count } from '../format.ts';
import { AmountField, CostFields, filled } from '../parts/amount-field.tsx';
import type { Question } from '../parts/dialog.tsx';
import { fateOf, orFate } from '../parts/fate.tsx';
import { Field } from '../parts/fields.tsx';
import { Request } from '../parts/request.tsx';
import { answeredInWords, Listed } from '../parts/selection.tsx';
import { Text } from '../parts/text.tsx';
import { act, deadline, query, type QueryResult } from '../state/server.ts';

type Read = QueryResult<'requests'>[number];

const NO_WORKER = 'No worker runs this tool, so the call runs only if its agent repeats it in time.';

/** Reads requests again, for their whole arguments and for what would stop them. */
async function read(listed: readonly ShownApproval[]): Promise<[Read, ...Read[]]> {
  const ids = listed.map(({ id }) => id);
  const [first, ...rest] = await query('requests', { ids }, deadline());
  if (first === undefined) throw new Error(`That is no longer waiting. ${await fateOf(ids[0] ?? '')}`);
  return [first, ...rest];
}

function ToApprove({ request }: { request: Read }): VNode {
  return (
    <>
      <Request approval={request} />
      {request.outlook.refusal && (
        <p class="notice bad">
          <strong>As things stand, it would not run even if approved.</strong>{' '}
          <Text value={request.outlook.refusal.message} />
        </p>
      )}
    </>
  );
}

function whatFollows({ status, outlook }: { status: string; outlook?: Outlook | undefined }): string {
  if (status === 'pending') return 'Your approval is recorded. The call needs someone else too.';
  if (outlook?.refusal) return `Approved, but the call cannot run now. ${outlook.refusal.message}`;
  return outlook === undefined
    ? 'Approved.'
    : `Approved. ${outlook.hasWorker ? 'A worker will run the call.' : NO_WORKER}`;
}

export async function approve(listed: ShownApproval): Promise<Question> {
  const [request] = await read([listed]);
  const { id } = request;
  return {
    title: 'Approve this call?',
    body: <ToApprove request={request} />,
    confirm: request.outlook.refusal ? 'Approve anyway' : 'Approve',
    submit: async (reason) => whatFollows(await orFate(id, act('approve', { id, reason }))),
  };
}

export async function change(listed: ShownApproval): Promise<Question> {
  const [request] = await read([listed]);
  const { id, args = [] } = request;
  return {
    title: 'Approve it with other arguments?',
    body: (
      <>
        <ToApprove request={request} />
        {!request.outlook.hasWorker && (
          <p class="notice warn">
            No worker runs this tool, so the changed call runs only if its agent makes it.
          </p>
        )}
        {args
          .filter(({ canChange }) => canChange)
          .map(({ name, text, isString }) => {
            const field = {
              name: `change:${name}`,
              label: `New ${name}`,
              hint: isString || text.length < 30 ? 'Unchanged' : 'Unchanged, or JSON',
            };
            return /^\d+(\.\d+)?$/.test(text) ? (
              <AmountField key={name} {...field} beside={text} times={2} />
            ) : (
              <Field key={name} {...field} />
            );
          })}
        <details class="stack">
          <summary>What the host gave in code</summary>
          <CostFields cost={request.cost} label="Cost" />
          {['resource', 'recipient', 'category'].map((name) => (
            <Field key={name} name={`given:${name}`} label={`Its ${name}`} />
          ))}
        </details>
      </>
    ),
    confirm: 'Approve as changed',
    async submit(reason, fields) {
      const [changes, cost, given] = ['change:', 'cost:', 'given:'].map((prefix) => filled(fields, prefix));
      if (changes === undefined) throw new Error('Give at least one new value.');
      const approved = await orFate(id, act('approve', { id, reason, changes, cost, ...given }));
      return `The call is changed${amounts(approved.cost) && `, to ${amounts(approved.cost)}`}. ${whatFollows(approved)}`;
    },
  };
}

export function reject(approval: ShownApproval): Question {
  const { id } = approval;
  return {
    title: 'Reject this call?',
    body: <Request approval={approval} />,
    confirm: 'Reject',
    danger: true,
    submit: (reason) => orFate(id, act('reject', { id, reason })).then(() => 'Rejected.'),
  };
}

export async function approveAll(listed: readonly ShownApproval[]): Promise<Question> {
  const requests = await read(listed);
  const stopped = requests.filter(({ outlook }) => outlook.refusal).length;
  return {
    title: `Approve ${count(requests.length, 'call')}?`,
    body: (
      <>
        <Listed calls={requests}>{(request) => <ToApprove request={request} />}</Listed>
        {stopped > 0 && <p class="notice bad">As things stand, {count(stopped, 'call')} would not run.</p>}
        <p class="quiet">
          Each is checked against its budgets when it runs, so together they may not all fit.
        </p>
      </>
    ),
    confirm: `Approve ${requests.length}`,
    async submit(reason) {
      const answered = await act('approveAll', { ids: requests.map(({ id }) => id), reason });
      const waiting = answered.statuses.filter((status) => status === 'pending').length;
      const alone = requests.some(({ outlook }) => !outlook.hasWorker);
      return [
        answeredInWords(answered, 'approved'),
        waiting > 0 && `${waiting} of them need someone else too.`,
        alone && 'Those that no worker runs wait for their agents to repeat them.',
      ]
        .filter(Boolean)
        .join(' ');
    },
  };
}

export function rejectAll(approvals: readonly ShownApproval[]): Question {
  return {
    title: `Reject ${count(approvals.length, 'call')}?`,
    body: <Listed calls={approvals}>{(approval) => <Request approval={approval} />}</Listed>,
    confirm: `Reject ${approvals.length}`,
    danger: true,
    submit: async (reason) =>
      answeredInWords(await act('rejectAll', { ids: approvals.map(({ id }) => id), reason }), 'rejected'),
  };
}
