import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Cell, useCell } from '../state/cell.ts';
import { operator } from '../state/operator.ts';
import { route } from '../state/route.ts';
import { keepName } from '../state/server.ts';
import { Field, fieldsOf } from './fields.tsx';
import { Text } from './text.tsx';

const TOAST_MS = 12_000;
/** Longer than a double tap takes. */
const READING_MS = 700;

/** A change to confirm. It holds its own copy of its subject, so a live update cannot swap that for another. */
export interface Question {
  title: string;
  body: ComponentChildren;
  confirm: string;
  danger?: boolean;
  /** Makes the change, and gives the words that say it is done. */
  submit: (reason: string | undefined, fields: Record<string, string>) => Promise<string>;
}

const asked = new Cell<Question | undefined>(undefined);
const said = new Cell<{ text: string } | undefined>(undefined);
/** A question that is slow to load must not open in answer to a later click. */
let clicks = 0;

// Back closes a dialog. A filter that was typed just before it opened does not.
addEventListener('hashchange', () => (asked.value = undefined));

export function say(text: string): void {
  said.value = { text };
}

/** The one way to change anything: a button that asks first. An operator who may not make the change does not get it. */
export function Ask(props: {
  label: string;
  class?: string;
  /** An operator who is confined to one tenant may do this too. */
  evenIfConfined?: boolean;
  question: () => Question | Promise<Question>;
}): VNode | null {
  const { readOnly, tenant } = useCell(operator);
  const open = async (): Promise<void> => {
    const [click, { page }] = [++clicks, route.value];
    const question = await props.question();
    if (click === clicks && route.value.page === page) asked.value ??= question;
  };
  return readOnly || (tenant !== undefined && !props.evenIfConfined) ? null : (
    <button class={props.class} onClick={() => open().catch((error: Error) => say(error.message))}>
      {props.label}…
    </button>
  );
}

/** The last thing that was done. */
export function Toast(): VNode {
  const toast = useCell(said);
  useEffect(() => {
    const timer = setTimeout(() => (said.value = undefined), TOAST_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <div class="toast" role="status">
      {toast && <Text value={toast.text} />}
    </div>
  );
}

export function OpenQuestion(): VNode | null {
  const question = useCell(asked);
  return question ? <Dialog question={question} /> : null;
}

function Dialog({ question }: { question: Question }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [error, setError] = useState<string>();
  const [stage, setStage] = useState<'opening' | 'open' | 'saving'>('opening');
  const [needsName] = useState(operator.value.by === '');
  // The title takes the focus, so that the dialog opens at its top and a stray Enter confirms nothing.
  useLayoutEffect(() => dialog.current?.showModal(), []);
  useEffect(() => {
    const timer = setTimeout(() => setStage('open'), READING_MS);
    return () => clearTimeout(timer);
  }, []);

  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (stage !== 'open') return;
    const { reason, operatorName, ...fields } = fieldsOf(event.currentTarget as HTMLFormElement);
    if (operatorName) keepName(operatorName);
    setStage('saving');
    try {
      say(await question.submit(reason || undefined, fields));
      dialog.current?.close();
      document.querySelector('main')?.focus({ preventScroll: true });
    } catch (failure) {
      const { message } = failure as Error;
      if (!dialog.current?.open) say(message);
      setError(message);
      setStage('open');
    }
  };

  // A change that has been sent cannot be called back, so nothing offers to.
  const isSaving = stage === 'saving';
  return (
    <dialog
      ref={dialog}
      class={stage}
      aria-labelledby="question"
      onKeyDown={(event) => isSaving && event.key === 'Escape' && event.preventDefault()}
      onClose={() => (asked.value = undefined)}
    >
      <form onSubmit={submit}>
        <h1 id="question" tabIndex={-1} autofocus>
          {question.title}
        </h1>
        {question.body}
        {needsName && <Field name="operatorName" label="Your name, for the audit" required />}
        <Field name="reason" label="Note for the audit (optional)" />
        {error && (
          <p class="notice bad" role="alert">
            <Text value={error} />
          </p>
        )}
        <div class="actions">
          <button type="button" disabled={isSaving} onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button class={question.danger ? 'danger' : 'primary'} aria-disabled={stage !== 'open'}>
            {isSaving ? 'Saving…' : question.confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}
