import type { OwnRecords, RecordsChange } from '@pawl/core/adapter';
import { formatAmount, hashOf, units } from '@pawl/kit';
import type { Count, Mark } from '../metering/seen-content.ts';
import { addCosts, type Charge, type Cost, most, type Report } from '../metering/tariff.ts';
import type { Route } from '../wire/operation.ts';

const OPEN_LIST = 'a2a-jobs';
const KEYED_BY_ID = 'a2a:keyed-by-id';
const DAY_MS = 86_400_000;
const KEEP_MS = 90 * DAY_MS;
const KEEP_OPEN_MS = 30 * DAY_MS;
const REMEMBERED_CHARGES = 16;

/** Who asks, and of which agent and tenant. Task and context ids mean nothing outside of one. */
export interface Party {
  agent: string;
  route: Pick<Route, 'tenant'>;
  caller: string | undefined;
  /** Of the call's scope, a record keeps only the tenant, by which `erase` finds it. */
  scope?: { tenant?: string | undefined } | undefined;
}

/** Whose a task or a context is. */
interface Owned extends Pick<Party, 'scope'> {
  owner: string | undefined;
}

/** Whether a record is a caller's own. Two tenants may have callers of one name. */
export function owns({ caller, scope }: Party, record: Owned | undefined): boolean {
  return record?.owner === caller && (record?.scope === undefined || record.scope.tenant === scope?.tenant);
}

/** The scope that a party's records keep. */
export function keptScope({ scope }: Party): Party['scope'] {
  return scope?.tenant === undefined ? undefined : { tenant: scope.tenant };
}

/** What another gateway process needs to carry on a delegation. It holds no content and no credential. */
export interface DelegationRecord extends Party {
  /** The id of the guard's hold. */
  id: string;
  route: Route;
  startedAt: number;
  hold: Cost;
  input: Count;
  /** The hash of the message's id and content, by which its task can be found if the reply is lost. */
  fingerprint: string;
  /** The caller put a cost into its own metadata, which an agent may echo. */
  distrust: boolean;
  /** The delegation shares the place of another delegation of its task. */
  joined: boolean;
  /** The delegation starts its task. */
  opens: boolean;
  taskId: string | undefined;
  contextId: string | undefined;
  /** The task's report when the delegation began. */
  reportedBefore: string;
  /** The mark of the input-required status that this delegation answers. Absent for a task's first delegation. */
  answers?: string | undefined;
  /** The highest report so far, if it is above `reportedBefore`. */
  report?: Report | undefined;
  /** The caller has had its reply, although the delegation goes on. */
  replied?: boolean | undefined;
  /** The guard has been told that the outcome is unknown. The delegation may still end, and is then charged. */
  unknown?: boolean | undefined;
}

/** What the gateway remembers of a task between its delegations. */
export interface TaskRecord extends Owned {
  /** The hold of the delegation that started it. */
  openedBy?: string | undefined;
  finished?: boolean | undefined;
  paid: Cost;
  /** The highest report that has been charged. */
  reported: string;
  marks: readonly Mark[];
  /** The mark of the status in which the task waits for input, if it does. */
  waitsAt?: string | undefined;
  /** A delegation is open, and one message may join it without waiting. */
  joinable?: boolean | undefined;
  /** The latest charges by hold, so that a delegation which is finished twice is added once. */
  charges: readonly (readonly [id: string, charge: Charge])[];
}

/** Its key, its list and its first field have the names that format 1 gave them. */
interface StoredDelegation extends Pick<Party, 'scope'> {
  job: DelegationRecord;
  leaseEnd: number;
}

export const NOTHING_PAID: Cost = { USD: '0', tokens: 0 };

/** The gateway's records in the guard's store. Every update is safe to repeat. */
export class Records {
  readonly #state: OwnRecords;

  constructor(state: OwnRecords) {
    this.#state = state;
  }

  /** Whether the upgrade from format 1 found messages of callers with no name, which are keyed by their ids alone. */
  hasKeysById(): Promise<boolean> {
    return this.#state.update([KEYED_BY_ID], (state) => state.get(KEYED_BY_ID) !== undefined);
  }

  /** The records of some tasks, in order. */
  tasks(party: Party, taskIds: readonly string[]): Promise<(TaskRecord | undefined)[]> {
    const keys = taskIds.map((id) => keyOf('task', party, id));
    return this.#state.update([...new Set(keys)], (state) => keys.map((key) => state.get<TaskRecord>(key)));
  }

  /** Makes a context the caller's, unless it is someone else's. */
  claimContext(party: Party, contextId: string): Promise<boolean> {
    const key = keyOf('context', party, contextId);
    return this.#state.update([key], (state) => claim(state, key, party));
  }

  /** Sets whether a message may join a task's open delegation, and gives what it was. */
  setJoinable(party: Party, taskId: string, joinable: boolean): Promise<boolean> {
    const key = keyOf('task', party, taskId);
    return this.#state.update([key], (state) => {
      const task = state.get<TaskRecord>(key);
      const was = task?.joinable ?? false;
      if (task && was !== joinable) state.put(key, { ...task, joinable }, state.keepFor(KEEP_MS));
      return was;
    });
  }

  /** Stores a delegation under a lease. With `invite`, it also stores its task and lets one message join it. */
  saveDelegation(record: DelegationRecord, leaseMs: number, invite: boolean): Promise<void> {
    const stored = { ...record };
    return this.#state.update([delegationKey(record.id), ...(invite ? taskKeys(stored) : [])], (state) => {
      putDelegation(state, stored, leaseMs);
      if (invite) changeTask(state, stored, (task) => ({ ...task, joinable: true }));
    });
  }

  delegation(id: string): Promise<DelegationRecord | undefined> {
    return this.#state.update(
      [delegationKey(id)],
      (state) => state.get<StoredDelegation>(delegationKey(id))?.job,
    );
  }

  deleteDelegation(id: string): Promise<void> {
    return this.#state.update([delegationKey(id)], (state) => state.delete(delegationKey(id)));
  }

  /** Takes over the wanted delegations whose lease has lapsed. */
  async *adoptDelegations(
    isWanted: (record: DelegationRecord) => boolean,
    leaseMs: number,
  ): AsyncGenerator<DelegationRecord[]> {
    for await (const page of this.#state.list(OPEN_LIST)) {
      const lapsed = page.filter(
        ([, { value }]) =>
          (value as StoredDelegation).leaseEnd <= Date.now() && isWanted((value as StoredDelegation).job),
      );
      const taken = lapsed.map(([key]) =>
        this.#state.update([key], (state) => {
          const stored = state.get<StoredDelegation>(key);
          if (stored === undefined || stored.leaseEnd > state.now) return [];
          putDelegation(state, stored.job, leaseMs);
          return [{ ...stored.job }];
        }),
      );
      yield (await Promise.all(taken)).flat();
    }
  }

  /** Adds a delegation's charge to its task, once, and gives the charge that stands. */
  addCharge(
    record: DelegationRecord,
    end: Pick<TaskRecord, 'marks' | 'waitsAt' | 'finished'>,
    chargeAfter: (task: TaskRecord) => Charge,
  ): Promise<Charge> {
    return this.#state.update(taskKeys(record), (state) => {
      const { charges } = changeTask(state, record, (task) => {
        if (task.charges.some(([id]) => id === record.id)) return task;
        const charge = chargeAfter(task);
        return {
          ...task,
          ...end,
          paid: addCosts(task.paid, charge.cost),
          reported: formatAmount(most(units(task.reported), units(record.report?.usd ?? 0))),
          joinable: record.joined && task.joinable,
          charges: [...task.charges.slice(1 - REMEMBERED_CHARGES), [record.id, charge]],
        };
      });
      return charges.find(([id]) => id === record.id)?.[1] as Charge;
    });
  }
}

function keyOf(kind: 'task' | 'context', { agent, route }: Party, id: string): string {
  return `a2a:${kind}:${hashOf(JSON.stringify([agent, route.tenant, id]))}`;
}

function delegationKey(id: string): string {
  return `a2a:job:${id}`;
}

function taskKeys(record: DelegationRecord): string[] {
  const keys = record.taskId ? [keyOf('task', record, record.taskId)] : [];
  return record.caller && record.contextId ? [...keys, keyOf('context', record, record.contextId)] : keys;
}

function putDelegation(state: RecordsChange, record: DelegationRecord, leaseMs: number): void {
  const stored: StoredDelegation = {
    job: record,
    scope: record.scope,
    leaseEnd: leaseMs && state.now + leaseMs,
  };
  state.put(delegationKey(record.id), stored, state.keepFor(KEEP_OPEN_MS), OPEN_LIST);
}

function changeTask(
  state: RecordsChange,
  record: DelegationRecord,
  change: (task: TaskRecord) => TaskRecord,
): TaskRecord {
  const key = record.taskId && keyOf('task', record, record.taskId);
  const stored = key ? state.get<TaskRecord>(key) : undefined;
  // Some agents give out an id again, such as after a restart. What the earlier task paid is not this one's.
  const isStale =
    record.opens && stored?.openedBy !== record.id && (stored?.openedBy !== undefined || stored?.finished);
  const known =
    stored && !isStale
      ? stored
      : { owner: record.caller, paid: NOTHING_PAID, reported: '0', marks: [], charges: [] };
  const task = change({ scope: record.scope, ...known, ...(record.opens && { openedBy: record.id }) });
  if (key) state.put(key, task, state.keepFor(KEEP_MS));
  if (record.caller && record.contextId) claim(state, keyOf('context', record, record.contextId), record);
  return task;
}

function claim(state: RecordsChange, key: string, party: Party): boolean {
  const context = state.get<Owned>(key);
  if (context && !owns(party, context)) return false;
  state.put(key, { owner: party.caller, scope: keptScope(party) } satisfies Owned, state.keepFor(KEEP_MS));
  return true;
}
