/*
 * In format 1 the A2A gateway's records named no tenant, so `erase` could not find them. Each gets the tenant of a
 * call that it names. A context names none, and a call's record may be gone, so those get their caller's tenant if
 * the caller had only one.
 */
import { hashOf } from '../../values/hash.ts';
import type { CallFacts } from '../events.ts';
import { callKey, slotOfId, tenantTag } from '../keys.ts';
import type { Txn } from '../txn.ts';
import type { EntryStep } from './step.ts';

const CALLERS = 'a2a-callers';
const GATEWAY_KEY = /^a2a:(?:task|context|job):/;

/** The fields of a task, a context or a running task that tell whose it is. */
interface GatewayRecord {
  owner?: string;
  openedBy?: string;
  charges?: [id: string, charge: unknown][];
  job?: { id: string; caller?: string };
}

/** What is known of one caller. The tags in its calls' ids also show the tenants of other shards. */
interface Seen {
  tenants: string[];
  tags: string[];
}

const callerKey = (caller: string = ''): string => `a2a:caller:${hashOf(caller)}`;
const callerKeyOf = ({ job, owner }: GatewayRecord): string => callerKey(job?.caller ?? owner);
const callIdOf = ({ job, charges, openedBy }: GatewayRecord): string | undefined =>
  job?.id ?? charges?.at(-1)?.[0] ?? openedBy;

export const noteCallersTenants: EntryStep = {
  from: 'all',
  *convert(key, { value }) {
    if (key.startsWith('call:')) {
      const { facts } = value as { facts?: CallFacts };
      if (facts?.tool !== 'a2a.send') return;
      const caller = callerKey(facts.scope.caller);
      yield { keys: [caller], apply: (txn) => note(txn, caller, 'tenants', facts.scope.tenant ?? '') };
    } else if (GATEWAY_KEY.test(key)) {
      const [caller, id] = [callerKeyOf(value as GatewayRecord), callIdOf(value as GatewayRecord)];
      if (id) yield { keys: [caller], apply: (txn) => note(txn, caller, 'tags', id.slice(0, 2)) };
    }
  },
};

function note(txn: Txn, key: string, field: keyof Seen, value: string): void {
  const seen = txn.get<Seen>(key) ?? { tenants: [], tags: [] };
  if (seen[field].length < 2 && !seen[field].includes(value))
    txn.put(key, { ...seen, [field]: [...seen[field], value] }, undefined, CALLERS);
}

export const giveTasksTenants: EntryStep = {
  from: 'all',
  *convert(key, { value, expiresAt, list }) {
    if (!GATEWAY_KEY.test(key)) return;
    const record = value as GatewayRecord;
    const [caller, id] = [callerKeyOf(record), callIdOf(record)];
    const call = id && callKey(slotOfId(id));
    yield {
      keys: [key, caller, ...(call ? [call] : [])],
      apply(txn) {
        const facts = call ? txn.get<{ facts?: CallFacts }>(call)?.facts : undefined;
        const tenant = facts ? facts.scope.tenant : onlyTenantIn(txn.get<Seen>(caller));
        if (!tenant) return;
        const scope = { tenant };
        txn.put(
          key,
          { ...record, scope, ...(record.job && { job: { ...record.job, scope } }) },
          expiresAt,
          list,
        );
      },
    };
  },
};

function onlyTenantIn(seen: Seen | undefined): string | undefined {
  const [tenant, another] = seen?.tenants ?? [];
  if (!tenant || another !== undefined) return undefined;
  return seen?.tags.every((tag) => tag === tenantTag({ tenant })) ? tenant : undefined;
}

export const forgetCallersTenants: EntryStep = {
  from: { list: CALLERS },
  *convert(key) {
    yield { keys: [key], apply: (txn) => txn.delete(key) };
  },
};
