import { randomUUID } from 'node:crypto';
import type { BeginOptions, Call, Guard, Scope, Settlement } from '@pawl/core';
import type { Fields } from '@pawl/kit';
import type { Caller } from '@pawl/kit/callers';
import { HttpError } from '@pawl/kit/http';
import type { BODIES } from './schemas.ts';

/** A request whose caller is known and whose fields have their types. */
export interface Asked {
  caller: Caller;
  fields: Fields;
  /** Aborts when the caller leaves. */
  signal: () => AbortSignal;
}

/** The guard's methods, by name, each giving the body of its reply. */
export type Methods = Readonly<Record<keyof typeof BODIES, (asked: Asked) => Promise<unknown>>>;

/** The methods of a guard whose calls all have the scope `fixed`. */
export function methodsOf(guard: Guard, fixed: Scope): Methods {
  const ownNames = ['tenant', ...Object.keys(fixed)];
  // An id is no proof: a duplicate is told the id of the call that it repeats.
  const owns = async ({ scope }: Caller, id: string): Promise<boolean> => {
    const held = await guard.scopeOf(id);
    if (held === undefined || held.caller !== scope.caller) return false;
    return ownNames.every((name) => !scope[name] || held[name] === scope[name]);
  };

  return {
    check: async ({ caller, fields }) => guard.check(callOf(caller, fields)),

    async begin({ caller, fields: { leaseMs, waitForApprovalMs, requestKey, ...call }, signal }) {
      // The key also marks the hold as one that its caller may settle, which a gateway's or a worker's is not.
      requestKey ||= randomUUID();
      const options = { leaseMs, waitForApprovalMs, requestKey, signal: signal() } as BeginOptions;
      const answer = await guard.begin(callOf(caller, call), options);
      if (answer.status !== 'held') return answer;
      return { status: answer.status, id: answer.id, idempotencyKey: answer.idempotencyKey };
    },

    async renew({ caller, fields }) {
      const { id, leaseMs } = fields as { id: string; leaseMs?: number };
      return (await owns(caller, id)) && guard.renew(id, { leaseMs, throwIfAborted: true });
    },

    async settle({ caller, fields }) {
      const { id, ...settlement } = fields as { id: string } & Settlement;
      return (await owns(caller, id)) && guard.settle(id, settlement);
    },
  };
}

/** A call in its caller's scope. Only a caller with no name, which is the operator's own, may speak for any tenant. */
function callOf(caller: Caller, fields: Fields): Call {
  const scope: Fields = { ...(fields.scope as Fields | undefined), ...caller.scope };
  for (const name of caller.name === undefined ? ['caller'] : ['tenant']) {
    if ((scope[name] ?? '') !== '' && scope[name] !== caller.scope[name])
      throw new HttpError(
        403,
        'forbidden',
        `A caller cannot choose its own ${name}. The server gives it one.`,
      );
  }
  return { ...fields, scope } as Call;
}
