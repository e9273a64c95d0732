import type { VNode } from 'preact';
import { amounts, count, dateTime } from '../format.ts';
import { CostFields, filled } from '../parts/amount-field.tsx';
import { Ask, type Question } from '../parts/dialog.tsx';
import { EventList } from '../parts/events.tsx';
import { CallHeading, Facts } from '../parts/facts.tsx';
import { answerTo, type ShownStory, STATES } from '../parts/fate.tsx';
import { Field } from '../parts/fields.tsx';
import { Filters } from '../parts/filters.tsx';
import { Loaded, PageHeader, type PageProps } from '../parts/page.tsx';
import { useCell } from '../state/cell.ts';
import { operator } from '../state/operator.ts';
import { link } from '../state/route.ts';
import { act, type QueryInput } from '../state/server.ts';
import { useAnswer, useQuery } from '../state/use-live.ts';

export function Call({ params }: PageProps): VNode {
  const { id, tool, key } = params;
  const tenant = useCell(operator).tenant ?? params.tenant;
  const names = useAnswer('names', id ? undefined : {}).data;
  const name = id ? { id } : tool && key ? { tool, key: key.split(/\s+\+\s+/), tenant } : undefined;
  return (
    <>
      <PageHeader
        title="One action"
        lead="Every request, attempt and charge of one action, from its start."
      />
      {!id && (
        <Filters>
          <Field name="tool" label="Tool" offers={names?.tools} value={tool} />
          <Field name="key" label="Business key" hint="ret_1, or order + line" value={key} />
          <Field name="tenant" label="Tenant" value={tenant} />
        </Filters>
      )}
      {name && <Story name={name} />}
    </>
  );
}

export function Story({ name }: { name: QueryInput<'story'> }): VNode {
  return (
    <Loaded live={useQuery('story', name)}>
      {(story) =>
        story === null ? (
          <p class="empty">Neither the store nor the audit has that action.</p>
        ) : (
          <div class="stack story">
            <div class="card">
              <Summary story={story} answer={answerTo(name.id, story)} linked />
              <div class="actions">
                {story.state === 'unknown' && <a href={link('unknown', { search: story.id })}>Resolve it</a>}
                {story.state === 'done' && <Ask label="Reopen" question={() => reopen(story)} />}
                {story.state === 'done' && amounts(story.cost) && (
                  <Ask label="Correct the charge" question={() => correct(story)} />
                )}
              </div>
            </div>
            {story.leftOut > 0 && (
              <p class="notice">
                This leaves out {count(story.leftOut, 'event')}, repeats first. The audit has all.
              </p>
            )}
            <EventList events={story.events} newestFirst={false} />
          </div>
        )
      }
    </Loaded>
  );
}

function Summary({
  story,
  answer,
  linked,
}: {
  story: ShownStory;
  answer?: string | undefined;
  linked?: boolean;
}): VNode {
  const { tool = '', scope = {}, cost, basis, events, idempotencyKey } = story;
  const [first] = events;
  // An earlier request for the same action may have had other arguments.
  const latest = events.findLast(({ id, type }) => (story.id ? id === story.id && type === 'allow' : true));
  return (
    <>
      <CallHeading call={{ tool, scope, cost }} linked={linked} />
      <Facts
        of={{
          Answer: answer,
          Now: STATES[story.state],
          'Cost from':
            story.state === 'done' &&
            basis &&
            `${basis.source}, ${basis.estimated ? 'an estimate' : 'a measurement'}`,
          Began: first && dateTime(first.at),
          Resource: latest?.resource,
          Recipients: latest?.recipients?.join(', '),
          'Idempotency key': idempotencyKey && <code class="select">{idempotencyKey}</code>,
        }}
      />
    </>
  );
}

function correct(story: ShownStory): Question {
  return {
    title: 'Correct this charge?',
    body: (
      <>
        <Summary story={story} />
        <CostFields cost={story.cost} label="Right cost" />
      </>
    ),
    confirm: 'Correct',
    async submit(reason, fields) {
      const cost = filled(fields, 'cost:');
      if (cost === undefined) throw new Error('Give the right cost.');
      await act('correct', { id: story.id ?? '', cost, reason });
      return `The charge is now ${amounts({ ...story.cost, ...cost })}.`;
    },
  };
}

function reopen(story: ShownStory): Question {
  return {
    title: 'Record that it did not happen after all?',
    body: (
      <>
        <Summary story={story} />
        <p class="notice warn">
          Its charge is given back and the agent may run it again. If it did happen, it would then happen
          twice.
        </p>
      </>
    ),
    confirm: 'Reopen',
    danger: true,
    submit: (reason) =>
      act('reopen', { id: story.id ?? '', reason }).then(() => 'Reopened. It may run again.'),
  };
}
