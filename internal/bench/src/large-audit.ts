import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { createGuard, type Entry, memoryStore, type Store } from '@pawl/core';

const CALLS_A_PAGE = 16;
const PAGES_A_WRITE = 500;
const TENANTS_A_WRITE = 250;
const LOST = new Error('The reply was lost.');
const DAY_MS = 86_400_000;

/** The audit covers this many days up to now. */
export const DAYS = 90;

export const POLICY: string = `version: 1
tools:
  tool.*: { effect: pay, cost: { USD: $.amount }, key: [$.id] }
rules:
  - { id: plan, type: limit, meter: USD, max: "1000", per: [tenant] }
  - { id: large, type: approval, over: { USD: "998" }, ttl: 7d }
`;

/**
 * Fills a store. Each tenant's counter comes from a real call, of which half end unknown, and half of the tenants have
 * a request for approval. The events are as a real call's, with other ids, names, times and amounts. `append` adds
 * pages to the log directly, since a commit for each would take hours. It gives the dollars spent.
 */
export async function generate(
  store: Store,
  size: { events: number; tenants: number },
  append: (pages: string[]) => unknown,
): Promise<number> {
  const start = Date.now() - DAYS * DAY_MS;
  const firstId = await writeState(store, size.tenants);
  const calls = size.events / 2;
  let spent = 0;
  let pages: string[] = [];
  let writing: unknown;
  for (let first = 0; first < calls; first += CALLS_A_PAGE) {
    const at = start + Math.floor((first / calls) * DAYS * DAY_MS);
    const [allows, settles]: [string[], string[]] = [[], []];
    for (let index = first; index < Math.min(first + CALLS_A_PAGE, calls); index++) {
      const random = hash('sha256', String(index), 'base64url');
      const tenant = `tenant-${(index * 7919) % size.tenants}`;
      const units = 1 + ((index * 31) % 99_991);
      const id = index === 0 ? firstId : `00${random.slice(0, 32)}.${index.toString(36)}`;
      // Written as text, which takes a fraction of the time.
      const scope = `{"agent":"agent-${index % 20}","job":"job-${index >> 2}","tenant":"${tenant}","user":"${tenant}-${index % 3}"}`;
      const facts = `"id":"${id}","tool":"tool.${index % 7}","scope":${scope},"argsHash":"${random.slice(31)}","cost":{"USD":"${units / 10_000}"}`;
      const counters = `"counters":["limit:plan:USD:tenant:${tenant}"]`;
      const basis =
        index % 3 === 0
          ? `{"source":"usage","estimated":false,"model":"model-${index % 5}","requestId":"${random.slice(9, 33)}","tokens":{"input":${units},"output":${index % 900}}}`
          : '{"source":"declared","estimated":true}';
      allows.push(`{"type":"allow","at":${at},${facts},${counters}}`);
      settles.push(
        `{"type":"settle","at":${at + 1},${facts},"outcome":"done","basis":${basis},"startedAt":${at},${counters}}`,
      );
      spent += units;
    }
    if (pages.push(`[${allows.join()}]`, `[${settles.join()}]`) >= PAGES_A_WRITE) {
      await writing;
      writing = append(pages);
      pages = [];
      await setImmediate();
    }
  }
  await writing;
  await append(pages);
  return spent / 10_000;
}

/** Gives the id of the call that has the key `first`, for the tenant `tenant-0`. */
async function writeState(store: Store, tenants: number): Promise<string> {
  let firstId = '';
  let writing: unknown;
  for (let first = 0; first < tenants; first += TENANTS_A_WRITE) {
    const memory = memoryStore();
    const guard = createGuard({ store: memory, policy: POLICY, storeTimeoutMs: 60_000 });
    const call = async (index: number): Promise<void> => {
      const scope = { tenant: `tenant-${index}` };
      if (index % 2 === 0)
        await guard.request({ tool: 'tool.1', args: { id: `order-${index}`, amount: 999 }, scope });
      const args = { id: 'first', amount: index % 997 };
      await guard
        .run({ tool: 'tool.0', args, scope }, ({ id }) => {
          if (index === 0) firstId = id;
          if (index % 2 === 1) throw LOST;
        })
        .catch(() => {});
    };
    const count = Math.min(TENANTS_A_WRITE, tenants - first);
    await Promise.all(Array.from({ length: count }, (_, index) => call(first + index)));
    await guard.close();
    const writes = new Map<string, Entry>();
    for (const list of ['counters', 'approvals', 'open'])
      for await (const page of memory.entries(list)) for (const [key, entry] of page) writes.set(key, entry);
    await writing;
    writing = store.withLock([...writes.keys()], () => ({ writes, events: [], result: undefined }));
  }
  await writing;
  return firstId;
}
