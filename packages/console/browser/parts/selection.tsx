import type { CallFacts } from '@pawl/core';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Answered } from '../../src/api/actions.ts';
import { amounts, count, total } from '../format.ts';
import { useCell } from '../state/cell.ts';
import { operator } from '../state/operator.ts';

/** Which of the rows on screen are ticked. One that arrives later never is. */
export interface Selection<Row> {
  rows: readonly Row[];
  chosen: Row[];
  set: (rows: readonly Row[], isChosen: boolean) => void;
}

export function useSelection<Row extends { id: string }>(rows: readonly Row[] = []): Selection<Row> {
  const [ids, setIds] = useState<readonly string[]>([]);
  const set = (changed: readonly Row[], isChosen: boolean): void => {
    const some = changed.map(({ id }) => id);
    setIds(isChosen ? [...ids, ...some] : ids.filter((id) => !some.includes(id)));
  };
  return { rows, chosen: rows.filter(({ id }) => ids.includes(id)), set };
}

/** A box that ticks one row or, with none, all. */
export function Tick<Row>({ selection, row }: { selection: Selection<Row>; row?: Row }): VNode | null {
  const rows = row ? [row] : selection.rows;
  return useCell(operator).readOnly ? null : (
    <label class="check">
      <input
        type="checkbox"
        checked={rows.length > 0 && rows.every((one) => selection.chosen.includes(one))}
        onChange={(event) => selection.set(rows, event.currentTarget.checked)}
      />
      {row ? 'Select' : 'Select all on this page'}
    </label>
  );
}

/** What can be done with the ticked rows. It is always as high, so that ticking moves nothing. */
export function ForSelected<Row>({
  selection,
  children,
}: {
  selection: Selection<Row>;
  children: ComponentChildren;
}): VNode | null {
  return useCell(operator).readOnly ? null : (
    <div class="ends">
      <Tick selection={selection} />
      <fieldset class="actions" disabled={selection.chosen.length === 0}>
        {children}
      </fieldset>
    </div>
  );
}

/** What came of answering many, such as `2 calls approved. 1 was not: …`. */
export function answeredInWords({ done, refused }: Answered, verb: string): string {
  const reasons = [...new Set(refused.map(({ message }) => message))].join(' ');
  return `${count(done.length, 'call')} ${verb}.${refused.length > 0 ? ` ${refused.length} not: ${reasons}` : ''}`;
}

/** Every call that a question is about, and what they come to. */
export function Listed<Call extends CallFacts & { id: string }>(props: {
  calls: readonly Call[];
  children: (call: Call) => ComponentChildren;
}): VNode {
  return (
    <>
      {props.calls.map((call) => (
        <div key={call.id} class="card">
          {props.children(call)}
        </div>
      ))}
      <p class="ends">
        <span>{count(props.calls.length, 'call')} in all</span>
        <strong class="amount">{amounts(total(props.calls))}</strong>
      </p>
    </>
  );
}
