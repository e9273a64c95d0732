import type { AuditEvent } from '@pawl/core';
import { costText, scopeText, time } from './format.ts';

/** What an event says, apart from its time, type, tool, scope and id. */
function detailOf(event: AuditEvent): string {
  const { basis, previous, percent, amount, type } = event;
  const cost = costText(event.cost);
  return [
    event.outcome,
    event.was,
    event.code,
    event.count !== undefined && `${event.count} times`,
    event.rule && `rule ${event.rule}`,
    cost && `${cost}${basis ? (basis.estimated ? ' (estimated)' : ' (measured)') : ''}`,
    costText(previous) && `was ${costText(previous)}`,
    event.overrun && 'OVERRUN',
    percent !== undefined && `${percent}%`,
    type === 'prune' || type === 'erase' ? `events ${amount}` : amount,
    event.pages && `pages ${event.pages.length}`,
    event.shadow?.map(({ rule, code }) => `shadow ${rule}: ${code}`).join(', '),
    event.by && `by ${event.by}`,
    event.reason && JSON.stringify(event.reason),
    event.erased && 'tenant erased',
  ]
    .filter(Boolean)
    .join(', ');
}

/** An event as the cells of a spreadsheet's row. Amounts of money get a column to themselves, to be summed. */
export function cellsOf(event: AuditEvent): Record<string, string | undefined> {
  const { scope = {}, cost = {}, basis } = event;
  const { tenant, agent, job, user, ...others } = scope;
  const meter = Object.keys(cost).find((name) => name !== 'TOKENS' && name !== 'RECORDS');
  return {
    time: new Date(event.at).toISOString(),
    type: event.type,
    tool: event.tool,
    tenant,
    agent,
    job,
    user,
    other_scope: scopeText(others),
    outcome: event.outcome,
    code: event.code,
    rule: event.rule,
    amount: meter === undefined ? event.amount : cost[meter],
    meter,
    cost: costText(cost),
    previous: costText(event.previous),
    tier: basis?.source,
    estimated: basis && String(basis.estimated),
    resource: event.resource,
    recipients: event.recipients?.join(' '),
    category: event.category,
    by: event.by,
    reason: event.reason,
    id: event.id,
    approval_id: event.approvalId,
    provider: basis?.provider,
    model: basis?.model,
    request_id: basis?.requestId,
    price_version: basis?.priceVersion,
    tokens: scopeText(basis?.tokens),
  };
}

/** An event as a row of a table. */
export function rowOf(event: AuditEvent): Record<string, string | undefined> {
  return {
    time: time(event.at),
    event: event.type,
    tool: event.tool,
    scope: scopeText(event.scope),
    detail: detailOf(event),
    id: event.id ?? event.approvalId,
  };
}
