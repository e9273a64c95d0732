import type { AuditEvent } from '@pawl/core';
import type { VNode } from 'preact';
import { amounts, dateTime, duration, errorInWords } from '../format.ts';
import { link } from '../state/route.ts';
import { labelOf } from './event-labels.ts';
import { Facts, ScopeTags } from './facts.tsx';
import { Text } from './text.tsx';

/** One event, which opens to its details. */
export function Line({ event, showScope }: { event: AuditEvent; showScope: boolean }): VNode {
  const { type, at, outcome, basis, scope, startedAt, percent } = event;
  const [label, tone = ''] = labelOf(event);
  const cost = amounts(event.cost) || (event.amount ?? '');
  const why = [
    type === 'resolve' && (outcome === 'done' ? 'it happened' : 'it did not happen'),
    type === 'deny' && event.code,
    event.count !== undefined && `${event.count} times`,
    !showScope && scope?.rootJob !== undefined && scope.rootJob !== scope.job && `in ${scope.job}`,
    percent !== undefined && `${percent}% used`,
    event.tool && event.rule && `rule ${event.rule}`,
    event.by && `by ${event.by}`,
    event.shadow && 'a shadow rule objected',
    event.invalidCharge && 'what was held is charged',
    event.overrun && 'cost more than was held',
  ];
  return (
    <li class={tone}>
      <details>
        <summary data-row>
          <time class="quiet">{dateTime(at)}</time>
          <span class={`badge ${tone}`}>{label}</span>
          <span class="what">
            <strong>
              <Text value={event.tool ?? event.rule} />
            </strong>
            <span class="quiet">
              <Text value={why.filter(Boolean).join(' · ')} />
            </span>
            {showScope && <ScopeTags scope={scope} />}
          </span>
          <span class={`cost ${basis?.estimated ? 'estimate' : basis ? '' : 'quiet'}`}>
            <Text value={cost && basis?.estimated ? `≈ ${cost}` : cost} />
          </span>
        </summary>
        <Facts
          of={{
            Scope: Object.keys(scope ?? {}).length > 0 && <ScopeTags scope={scope} linked />,
            Timeline: showScope && scope?.job && (
              <a href={link('job', { job: scope.job, tenant: scope.tenant })}>Open this job's timeline</a>
            ),
            Note: event.reason,
            Error: errorInWords(event.error),
            Model: basis?.model,
            'Request id': basis?.requestId ?? event.error?.requestId,
            Credit: event.credit,
            Event: [type, outcome, event.code].filter(Boolean).join(', '),
            'Cost from':
              basis &&
              [basis.source, basis.estimated ? 'an estimate' : 'a measurement', basis.priceVersion]
                .filter(Boolean)
                .join(', '),
            'Cost before': amounts(event.previous),
            Resource: event.resource,
            Recipients: event.recipients?.join(', '),
            Category: event.category,
            'Shadow rules': event.shadow?.map(({ rule, code }) => `${rule}: ${code}`).join(', '),
            'Result filtered by': event.filtered?.join(', '),
            Took: type === 'settle' && startedAt !== undefined && duration(at - startedAt),
            Expires: event.expiresAt !== undefined && dateTime(event.expiresAt),
            Call: event.id && <a href={link('call', { id: event.id })}>{event.id}</a>,
            Approval: event.approvalId && (
              <a href={link('call', { id: event.approvalId })}>{event.approvalId}</a>
            ),
            'Arguments hash': event.argsHash,
          }}
        />
      </details>
    </li>
  );
}
