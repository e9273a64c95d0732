import type { Amounts } from '@pawl/core';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { decimal, money, unit } from '../format.ts';
import { Field } from './fields.tsx';

interface AmountProps {
  name: string;
  label: string;
  meter?: string;
  /** The amount that it stands beside, and how many times more or less than that is no surprise. */
  beside: string;
  times: number;
  value?: string | undefined;
  hint?: string;
  required?: boolean;
}

/** An amount that is repeated back. One that looks like a slip of the decimal point has to be confirmed by itself. */
export function AmountField({ meter, beside, times, ...field }: AmountProps): VNode {
  const [typed, setTyped] = useState('');
  const isPlain = (amount: string): boolean => /^\d+(\.\d+)?$/.test(amount);
  const shown = (amount: string): string =>
    !isPlain(amount) ? amount : meter ? money(amount, meter) : decimal(amount, '');
  const ratio = Number(typed) / Number(beside);
  const isOdd = Number(beside) > 0 && ratio !== 0 && (ratio > times || ratio < 1 / times / 10);
  return (
    <div class="name">
      <Field {...field} numeric onInput={(text) => setTyped(text.trim())} />
      {isOdd ? (
        <label key={typed} class="notice warn check">
          <input type="checkbox" required />
          <span>
            <strong>{shown(typed)}</strong> is far {ratio > 1 ? 'more' : 'less'} than {shown(beside)}. Tick
            this if it is right.
          </span>
        </label>
      ) : (
        <p class="quiet echo">{isPlain(typed) && `That is ${shown(typed)}.`}</p>
      )}
    </div>
  );
}

/** A field for each meter of a cost. */
export function CostFields({ cost, label }: { cost: Amounts; label: string }): VNode {
  return (
    <>
      {Object.entries(cost).map(([meter, amount]) => (
        <AmountField
          key={meter}
          name={`cost:${meter}`}
          label={`${label} in ${unit(meter)}`}
          meter={meter}
          beside={amount}
          times={2}
        />
      ))}
    </>
  );
}

/** The filled fields whose names have a prefix, such as `cost:`, if there are any. */
export function filled(fields: Record<string, string>, prefix: string): Record<string, string> | undefined {
  const given = Object.entries(fields).filter(([name, text]) => name.startsWith(prefix) && text !== '');
  return given.length > 0
    ? Object.fromEntries(given.map(([name, text]) => [name.slice(prefix.length), text]))
    : undefined;
}
