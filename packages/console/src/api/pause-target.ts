import type { Pause, Scope } from '@pawl/core';

export type Target = 'all' | Scope;

/** What a pause covers, as `resume` takes it. The browser reads this too. */
export function targetOf({ scope, tool }: Pause): Target {
  const values = tool === undefined ? scope : { ...scope, tool };
  return Object.keys(values).length === 0 ? 'all' : values;
}
