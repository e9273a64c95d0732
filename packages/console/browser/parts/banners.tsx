import type { Backlog, Loss } from '@pawl/core';
import type { VNode } from 'preact';
import { amounts, count, dateTime } from '../format.ts';
import { act, type QueryResult } from '../state/server.ts';
import { Ask, type Question } from './dialog.tsx';
import { resume } from '../questions/pauses.tsx';
import { Text } from './text.tsx';

/** What is wrong with the store as a whole, on every page. */
export function Banners({ overview }: { overview: QueryResult<'overview'> }): VNode {
  const { losses, pauseOfAll, backlog, isUnused } = overview;
  return (
    <>
      {losses.length > 0 && <DataLost losses={losses} />}
      {pauseOfAll && (
        <div class="notice bad ends" role="alert">
          <span>
            <strong>Everything is paused</strong> by <Text value={pauseOfAll.by} />.{' '}
            <Text value={pauseOfAll.reason} />
          </span>
          <Ask label="Resume" question={() => resume(pauseOfAll)} />
        </div>
      )}
      {backlog?.unattended && <Unattended backlog={backlog} />}
      {isUnused && (
        <p class="notice warn">
          No guard has recorded its policy here yet. Check that this is the right store.
        </p>
      )}
    </>
  );
}

/** A store that has lost data, and runs no call until someone accepts that. */
function DataLost({ losses }: { losses: Loss[] }): VNode {
  return (
    <div class="notice bad ends" role="alert">
      <span>
        <strong>The store has lost data.</strong> No call runs until it is recovered.
      </span>
      <Ask label="Recover" question={() => recover(losses)} />
    </div>
  );
}

/** Work that waits for a worker, when none is alive. */
function Unattended({ backlog: { approved, expired, unknown, sinks } }: { backlog: Backlog }): VNode {
  const behind = sinks.filter(({ waitingSince, retrying }) => waitingSince !== undefined || retrying > 0);
  const waiting = [
    approved > 0 && count(approved, 'approved call'),
    expired > 0 && count(expired, 'expired request'),
    unknown > 0 && count(unknown, 'unknown outcome'),
    behind.length > 0 && `events for ${count(behind.length, 'sink')}`,
  ];
  return (
    <p class="notice warn">
      <strong>Work is waiting, and no worker is running:</strong> {waiting.filter(Boolean).join(', ')}. Start{' '}
      <code>pawl worker</code>.
    </p>
  );
}

function recover(losses: Loss[]): Question {
  return {
    title: 'Accept the store as it stands?',
    body: (
      <>
        {losses.map(({ id, at, message, calls, cost, changes }) => (
          <p key={id}>
            {dateTime(at)}: <Text value={message} /> At least {count(calls, 'call')}
            {amounts(cost) && ` for ${amounts(cost)}`} and {count(changes, 'other change')} are forgotten.
          </p>
        ))}
        <p class="notice warn">
          A forgotten call can run again, and its cost is in no budget. Check the audit's lost events with
          their providers first.
        </p>
      </>
    ),
    confirm: 'Recover',
    danger: true,
    submit: (reason) =>
      act('recover', { ids: losses.map(({ id }) => id), reason }).then(
        () => 'Recovered. Calls may run again.',
      ),
  };
}
