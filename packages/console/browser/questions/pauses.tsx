import type { Pause, Scope } from '@pawl/core';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type Target, targetOf } from '../../src/api/pause-target.ts';
import type { Question } from '../parts/dialog.tsx';
import { Relative, ScopeTags } from '../parts/facts.tsx';
import { Choice, Field, fieldsOf } from '../parts/fields.tsx';
import { Text } from '../parts/text.tsx';
import { operator } from '../state/operator.ts';
import { act } from '../state/server.ts';
import { useAnswer } from '../state/use-live.ts';
import { useAfterTyping } from '../state/use-typing.ts';

const FIELDS = ['agent', 'tenant', 'job', 'tool', 'vendor', 'model'];
const RUNNING = { finish: 'Let them finish', abort: 'Abort them' };

export function Covered({ target }: { target: Target }): VNode {
  return target === 'all' ? <strong>Every call of every agent</strong> : <ScopeTags scope={target} />;
}

/** A pause that is set, the same on its row and in the dialog that lifts it. */
export function Paused({ pause }: { pause: Pause }): VNode {
  return (
    <div class="name">
      <p>
        <span class="badge bad">Paused</span> <Covered target={targetOf(pause)} />{' '}
        {pause.abort && <span class="badge bad">Aborts running calls</span>}
      </p>
      <p class="quiet">
        By <Text value={pause.by} />, <Relative at={pause.at} />. <Text value={pause.reason} />
      </p>
    </div>
  );
}

/** What a pause will match, and what to do with the calls that are running. */
function Effect({ target }: { target: Target | undefined }): VNode {
  const { data, error } = useAnswer('matches', target && { target });
  return (
    <>
      <p
        class={`notice matches ${data && data.running === 0 && !data.seenLately ? 'warn' : ''}`}
        aria-live="polite"
      >
        <Text
          value={
            data?.summary ??
            error ??
            (target ? 'Looking for what it matches…' : 'What it matches will be shown here.')
          }
        />
      </p>
      {operator.value.tenant === undefined ? (
        <Choice name="running" label="Running calls" options={RUNNING} />
      ) : (
        <p class="notice warn">Running calls finish. You cannot lift this pause yourself.</p>
      )}
    </>
  );
}

async function send(
  target: Target,
  reason: string | undefined,
  running: string | undefined,
): Promise<string> {
  const { changed, matches } = await act('pause', { target, reason, abort: running === 'abort' });
  return `${changed ? 'Paused.' : 'That was paused already.'} ${matches?.summary ?? ''}`;
}

export function pause(target: Target): Question {
  return {
    title: target === 'all' ? 'Pause everything?' : 'Pause these calls?',
    body: (
      <>
        <p>
          <Covered target={target} />
        </p>
        <Effect target={target} />
      </>
    ),
    confirm: 'Pause',
    danger: true,
    submit: (reason, { running }) => send(target, reason, running),
  };
}

export function pauseSome(): Question {
  return {
    title: 'Pause some calls',
    body: <TargetFields />,
    confirm: 'Pause',
    danger: true,
    async submit(reason, fields) {
      if (!fields.otherName !== !fields.otherValue)
        throw new Error('Give both the other name and its value, or neither.');
      const target = targetIn(fields);
      if (target === undefined) throw new Error('Fill in at least one field.');
      return send(target, reason, fields.running);
    },
  };
}

export function resume(pause: Pause): Question {
  const lifted = { target: targetOf(pause), at: pause.at };
  return {
    title: 'Resume these calls?',
    body: <Paused pause={pause} />,
    confirm: 'Resume',
    submit: async (reason) =>
      (await act('resume', { ...lifted, reason })) ? 'Resumed.' : 'That was no longer paused.',
  };
}

function TargetFields(): VNode {
  const names = useAnswer('names', {}).data;
  const [target, setTarget] = useState<Scope>();
  const afterTyping = useAfterTyping();
  const onInput = (event: Event): void => {
    const typed = targetIn(fieldsOf((event.target as HTMLInputElement).form as HTMLFormElement));
    afterTyping(() => setTarget(typed));
  };
  const others = [...(names?.scopeNames ?? []), 'resource', 'category', 'recipient'].filter(
    (name) => !FIELDS.includes(name),
  );
  return (
    <>
      <p>
        A call is paused when it matches every field that you fill in. Names must be exact, letter case too.
      </p>
      <div class="pairs" onInput={onInput}>
        <Field name="agent" label="Agent" />
        <Field name="tenant" label="Tenant" />
        <Field name="job" label="Job" />
        <Field name="tool" label="Tool" hint="* is a wildcard" offers={names?.tools} />
        <Field name="vendor" label="Vendor" offers={names?.vendors} />
        <Field name="model" label="Model" offers={names?.models} />
        <Field name="otherName" label="Another name" hint="user, resource…" offers={others} />
        <Field name="otherValue" label="Its value" />
      </div>
      <Effect target={target} />
    </>
  );
}

function targetIn(fields: Record<string, string>): Scope | undefined {
  const values = [...FIELDS.map((name) => [name, fields[name]]), [fields.otherName, fields.otherValue]];
  const given = values.filter(([name, value]) => name && value);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}
