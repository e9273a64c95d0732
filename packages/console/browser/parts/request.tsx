import type { VNode } from 'preact';
import type { ShownApproval, ShownArgument } from '../../src/api/shown-approval.ts';
import { amounts, count, dateTime } from '../format.ts';
import { CallHeading, Facts } from './facts.tsx';
import { hasHidden, hasRightToLeft, Text } from './text.tsx';

/** A request for approval, the same on its card and in every dialog about it. */
export function Request({ approval, linked }: { approval: ShownApproval; linked?: boolean }): VNode {
  const {
    args,
    rules,
    reasons,
    approvals,
    approvers,
    earlierRejection: earlier,
    status,
    failures,
  } = approval;
  const given = approvals.map(({ by, reason }) => (reason ? `${by} (${reason})` : by)).join(', ');
  return (
    <>
      <CallHeading call={approval} linked={linked} />
      {earlier && (
        <p class="notice warn">
          <Text value={earlier.by} /> rejected this action
          {amounts(earlier.cost) && ` for ${amounts(earlier.cost)}`} on {dateTime(earlier.at)}.{' '}
          <Text value={earlier.reason} />
        </p>
      )}
      {args ? (
        <Arguments args={args} />
      ) : (
        <p class="notice">The arguments are long. Approve… shows them in full before you confirm.</p>
      )}
      <Facts
        of={{
          Rule: rules.join(', '),
          Why: reasons.join(' '),
          Resource: approval.resource,
          Recipients: approval.recipients?.join(', '),
          Approvers:
            status === 'pending' &&
            approvers > 1 &&
            `${approvals.length} of ${approvers}${given && `: ${given}`}`,
          'Approved by': status === 'approved' && given,
          Tried: failures !== undefined && `${count(failures, 'time')}, with no result`,
          'Held up': approval.refusal?.message,
        }}
      />
    </>
  );
}

function Arguments({ args }: { args: ShownArgument[] }): VNode {
  const some = (test: (text: string) => boolean): boolean =>
    args.some(({ name = '', text }) => test(name) || test(text));
  return (
    <>
      {some(hasHidden) && (
        <p class="notice warn">The arguments hold hidden characters. Each is marked below by its code.</p>
      )}
      {some(hasRightToLeft) && (
        <p class="notice warn">
          The arguments hold right-to-left letters, which can change the order in which numbers beside them
          appear.
        </p>
      )}
      <dl class="arguments">
        {args.map(({ name, text, isString }) => (
          <div key={name}>
            <dt>{name === undefined ? 'Arguments' : <Text value={name} />}</dt>
            <dd class={isString ? 'string' : undefined}>
              <Text value={text} laidOut={!isString} />
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}
