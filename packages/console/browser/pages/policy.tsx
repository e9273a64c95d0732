import type { VNode } from 'preact';
import { count } from '../format.ts';
import { Relative, Shadow } from '../parts/facts.tsx';
import { Loaded, PageHeader, Section } from '../parts/page.tsx';
import { Text } from '../parts/text.tsx';
import type { QueryResult } from '../state/server.ts';
import { useQuery } from '../state/use-live.ts';

type InForce = QueryResult<'policies'>;

export function Policy(): VNode {
  return (
    <>
      <PageHeader title="Policy" lead="What is in force, as the guards that started last recorded it." />
      <Loaded live={useQuery('policies', {})}>
        {({ policies, backlog }) => (
          <>
            <Workers backlog={backlog} />
            {policies.length === 0 && <p class="empty">No guard has recorded its policy here yet.</p>}
            {policies.map(({ tools, rules }, index) => {
              const of = policies.length > 1 ? ` of application ${index + 1}` : '';
              return (
                <>
                  <InWords
                    title={`Rules${of}`}
                    lead="All apply together, and a denial beats a request for approval."
                    items={rules}
                  />
                  <InWords title={`Tools${of}`} lead="Any other tool is denied." items={tools} />
                </>
              );
            })}
          </>
        )}
      </Loaded>
    </>
  );
}

function InWords(props: { title: string; lead: string; items: InForce['policies'][number]['rules'] }): VNode {
  return (
    <Section title={props.title}>
      <div class="card">
        <p class="quiet">{props.lead}</p>
        {props.items.map(({ name, words, shadow }) => (
          <p key={name}>
            <strong>
              <Text value={name} />
            </strong>{' '}
            {shadow && <Shadow />}
            <br />
            <Text value={words} />
          </p>
        ))}
      </div>
    </Section>
  );
}

function Workers({ backlog: { workers, unservedTools, sinks } }: Pick<InForce, 'backlog'>): VNode {
  return (
    <Section title="Workers">
      <div class="card">
        {workers.length === 0 && <p>No worker has been seen.</p>}
        {workers.map(({ name, alive, seenAt, tools }) => (
          <p>
            <span class={`badge ${alive ? 'good' : 'bad'}`}>{alive ? 'Alive' : 'Gone'}</span>{' '}
            <strong>
              <Text value={name} />
            </strong>{' '}
            was seen <Relative at={seenAt} />. It runs <Text value={tools.join(', ') || 'no tools'} />.
          </p>
        ))}
        {unservedTools.length > 0 && (
          <p class="notice warn">
            Approved calls of <Text value={unservedTools.join(', ')} /> run only if their agents repeat them.
          </p>
        )}
        {sinks
          .filter(({ retrying }) => retrying > 0)
          .map(({ name, retrying }) => (
            <p key={name} class="notice warn">
              The sink <Text value={name} /> has yet to take {count(retrying, 'event')}.
            </p>
          ))}
      </div>
    </Section>
  );
}
