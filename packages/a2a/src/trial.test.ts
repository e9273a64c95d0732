import { memoryStore } from '@pawl/core';
import { expect, test } from 'vitest';
import { ask, startRig } from './testing/rig.ts';

const policy = {
  version: 1,
  tools: { 'a2a.send': { effect: 'pay', whenStoreIsDown: 'allow' } },
  rules: [{ id: 'budget', type: 'limit', meter: 'USD', max: '0.1', per: ['agent'], mode: 'shadow' }],
};

test('a policy that is all in shadow mode lets sends through an outage, and charges them afterwards', async () => {
  const real = memoryStore();
  let isDown = false;
  const withLock = (keys, decide) =>
    isDown ? Promise.reject(new Error('The store is down.')) : real.withLock(keys, decide);
  const rig = await startRig({ store: { ...real, withLock }, gateway: { policy } });
  const client = await rig.client();
  await client.sendMessage(ask());
  isDown = true;
  await client.sendMessage(ask());
  isDown = false;
  await expect.poll(() => rig.usage(), { timeout: 20_000 }).toEqual({ spent: '0.8', held: '0' });
});
