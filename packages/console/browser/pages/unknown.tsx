import type { OpenCall } from '@pawl/core';
import type { VNode } from 'preact';
import { amounts, count, dateTime, errorInWords } from '../format.ts';
import { CostFields, filled } from '../parts/amount-field.tsx';
import { Ask, type Question } from '../parts/dialog.tsx';
import { CallHeading, Facts, Relative } from '../parts/facts.tsx';
import { Gone, orFate } from '../parts/fate.tsx';
import { Search } from '../parts/filters.tsx';
import { listOf, PageHeader, type PageProps } from '../parts/page.tsx';
import { Rows } from '../parts/rows.tsx';
import { answeredInWords, ForSelected, Listed, Tick, useSelection } from '../parts/selection.tsx';
import { useCell } from '../state/cell.ts';
import { operator } from '../state/operator.ts';
import { link } from '../state/route.ts';
import { act } from '../state/server.ts';
import { useQuery } from '../state/use-live.ts';

const TWICE =
  'The hold is released and the agent may run the call again. If it did happen, it would then happen twice.';

export function Unknown({ params }: PageProps): VNode {
  const live = useQuery('unknown', { ...listOf(params), tool: params.tool });
  const selection = useSelection(live.data?.rows);
  const canResolve = useCell(operator).tenant === undefined;
  return (
    <>
      <PageHeader
        title="Unknown outcomes"
        lead="These calls may have happened. Check each with its provider; its cost is held until then."
      />
      <Search hint="Anything on a card" tool />
      {canResolve && (
        <ForSelected selection={selection}>
          <Ask label="None happened" question={() => resolveAll(selection.chosen, false)} />
          <Ask label="All happened" question={() => resolveAll(selection.chosen, true)} />
        </ForSelected>
      )}
      <Rows
        live={live}
        keyOf={({ id }) => id}
        empty="Every call has a known outcome."
        gone={(call) => <Gone call={call} />}
      >
        {(call) => (
          <>
            <UnknownCall call={call} linked />
            <div class="actions">
              <span class="lead quiet">
                {canResolve && <Tick selection={selection} row={call} />}
                <Relative at={call.startedAt} />
                <a href={link('call', { id: call.id })}>History</a>
              </span>
              <Ask label="It did not happen" question={() => didNotHappen(call)} />
              <Ask label="It happened" question={() => happened(call)} />
            </div>
          </>
        )}
      </Rows>
    </>
  );
}

function UnknownCall({ call, linked }: { call: OpenCall; linked?: boolean }): VNode {
  return (
    <>
      <CallHeading call={call} linked={linked} />
      <Facts
        of={{
          Cause: call.lapsed
            ? 'Its process stopped reporting.'
            : errorInWords(call.error) || 'It ended in an error or a timeout.',
          'Request id': call.error?.requestId,
          Started: dateTime(call.startedAt),
          Resource: call.resource,
          Recipients: call.recipients?.join(', '),
          'Idempotency key': <code class="select">{call.idempotencyKey}</code>,
          Reference: call.reference,
        }}
      />
    </>
  );
}

function happened(call: OpenCall): Question {
  const { id } = call;
  return {
    title: 'Record that it happened?',
    body: (
      <>
        <UnknownCall call={call} />
        <p>
          The call is marked as done.{' '}
          {amounts(call.cost) && 'Without a real cost, what was held is charged as an estimate.'}
        </p>
        <CostFields cost={call.cost} label="Real cost" />
      </>
    ),
    confirm: 'It happened',
    async submit(reason, fields) {
      const cost = filled(fields, 'cost:');
      await orFate(id, act('resolve', { id, happened: true, cost, reason }));
      const charged = amounts({ ...call.cost, ...cost });
      return `Recorded as done${charged && `, for ${charged}`}.`;
    },
  };
}

function didNotHappen(call: OpenCall): Question {
  const { id } = call;
  return {
    title: 'Record that it did not happen?',
    body: (
      <>
        <UnknownCall call={call} />
        <p class="notice warn">{TWICE}</p>
      </>
    ),
    confirm: 'It did not happen',
    danger: true,
    submit: (reason) =>
      orFate(id, act('resolve', { id, happened: false, reason })).then(() => 'The hold is released.'),
  };
}

function resolveAll(calls: readonly OpenCall[], happened: boolean): Question {
  return {
    title: `Record that ${count(calls.length, 'call')} ${happened ? 'happened' : 'did not happen'}?`,
    body: (
      <>
        <Listed calls={calls}>{(call) => <UnknownCall call={call} />}</Listed>
        {happened ? (
          <p>Each is charged what it holds, as an estimate.</p>
        ) : (
          <p class="notice warn">{TWICE}</p>
        )}
      </>
    ),
    confirm: happened ? 'All happened' : 'None happened',
    danger: !happened,
    async submit(reason) {
      const answered = await act('resolveAll', { ids: calls.map(({ id }) => id), happened, reason });
      return answeredInWords(answered, happened ? 'recorded as done' : 'released');
    },
  };
}
