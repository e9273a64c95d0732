import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { Text } from './text.tsx';

interface FieldProps {
  name: string;
  label: string;
  /** What the field starts with, and is set to when this changes. */
  value?: string | undefined;
}

/** Sets a field's value only when it changes, so that a live update never undoes what is being typed. */
function useValue<Element extends HTMLInputElement | HTMLSelectElement>(
  value: string,
): { current: Element | null } {
  const ref = useRef<Element>(null);
  useLayoutEffect(() => {
    if (ref.current && ref.current.value.trim() !== value) ref.current.value = value;
  }, [value]);
  return ref;
}

export function Field(
  props: FieldProps & {
    type?: 'search' | 'date' | 'password';
    hint?: string;
    required?: boolean;
    numeric?: boolean;
    /** Values to offer. Others can be typed too. */
    offers?: readonly string[] | undefined;
    onInput?: (text: string) => void;
  },
): VNode {
  const list = useId();
  return (
    <label class={`field ${props.type ?? ''}`}>
      <Text value={props.label} />
      <input
        ref={useValue<HTMLInputElement>(props.value ?? '')}
        name={props.name}
        type={(props.type ?? 'text') as 'text'}
        placeholder={props.hint}
        required={props.required}
        inputMode={props.numeric ? 'decimal' : undefined}
        autocomplete="off"
        autocapitalize="off"
        list={props.offers && list}
        onInput={(event) => props.onInput?.(event.currentTarget.value)}
      />
      {props.offers && (
        <datalist id={list}>
          {props.offers.map((offer) => (
            <option key={offer} value={offer} />
          ))}
        </datalist>
      )}
    </label>
  );
}

/** `options` maps each value to its label. The first is the default. */
export function Choice({
  name,
  label,
  value,
  options,
}: FieldProps & { options: Record<string, string> }): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <select ref={useValue<HTMLSelectElement>(chosen(options, value))} name={name}>
        {Object.entries(options).map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** The key that a link asks for, or the first if there is no such key. */
export function chosen<Key extends string>(options: Record<Key, unknown>, value: string | undefined): Key {
  return (value !== undefined && Object.hasOwn(options, value) ? value : Object.keys(options)[0]) as Key;
}

/** A form's values, without the spaces around them. */
export function fieldsOf(form: HTMLFormElement): Record<string, string> {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, (value as string).trim()]));
}
