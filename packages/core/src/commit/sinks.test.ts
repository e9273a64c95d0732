import { AsyncLocalStorage } from 'node:async_hooks';
import { expect, test } from 'vitest';
import type { AuditEvent } from '../index.ts';
import { call, Rig } from '../rig.fixture.ts';

const TENANTS = ['a', 'b', 'c'];

/** The tenant of each event that a sink got, with the tenant whose context it was called in. */
async function contextsSeenBy(fields: object) {
  const request = new AsyncLocalStorage<string>();
  const seen: unknown[][] = [];
  const sink = ({ type, scope }: AuditEvent) =>
    type === 'allow' && seen.push([scope?.tenant, request.getStore()]);
  const rig = new Rig([], { sinks: [Object.assign(sink, fields)] });
  await Promise.all(
    TENANTS.map((tenant) => request.run(tenant, () => rig.run(call('search', {}, { tenant })))),
  );
  await expect.poll(() => seen.length).toBe(TENANTS.length);
  await rig.guard.close();
  return seen;
}

test('a sink gets each event of a shared commit in the context of its own caller', async () => {
  expect(await contextsSeenBy({})).toEqual(TENANTS.map((tenant) => [tenant, tenant]));
});

test("a durable sink, which is fed from the log, is in no caller's context", async () => {
  const durable = { id: 'hook', backfillMs: 60_000, wants: () => true, retry: () => 1 };
  expect(await contextsSeenBy({ durable })).toEqual(TENANTS.map((tenant) => [tenant, undefined]));
});
