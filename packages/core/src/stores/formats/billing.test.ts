import { expect, it } from 'vitest';
import { createAdmin, createGuard, createWorker } from '../../index.ts';
import { bill, billing } from './billing.fixture.ts';
import { THEN } from './history.fixture.ts';
import { load, toldIn } from './load.fixture.ts';

it.each(['sqlite', 'postgres', 'redis'])('keeps the plans and the ledger of format 2 on %s', async (kind) => {
  const { open, checkpoint } = toldIn('2-billing', kind);
  const options = billing((await load[kind]('2-billing')).open(), THEN + 60_000);
  const [guard, admin] = [createGuard(options), createAdmin(options)];
  const [acme, ops] = [{ tenant: 'acme' }, { by: 'ops' }];

  expect(await admin.usage('plan', acme)).toMatchObject({
    allowance: { spent: '20', remaining: '0' },
    credits: [
      { id: 'soon', spent: '3', held: '7', remaining: '0' },
      { id: 'lasting', spent: '0', held: '2', remaining: '28' },
    ],
  });
  expect((await admin.spend({})).rows).toMatchObject([{ meter: 'USD', total: '30' }]);
  const verified = await admin.verify(kind === 'redis' ? {} : { checkpoint });
  expect([verified.differences, verified.tampered]).toEqual([[], undefined]);

  const delivered: string[] = [];
  const worker = createWorker({ ...options, sinks: [({ type }) => void delivered.push(type)] });
  await admin.topUp('plan', acme, { id: 'revoked', amount: '100', ...ops });
  expect(await guard.run(bill('renamed', '15'), () => 'again')).toMatchObject({ value: 'first receipt' });
  await worker.runOnce();
  await worker.close();
  expect(delivered).toEqual(['replay']);

  expect(await guard.run(bill('new', '28.01'), () => {})).toMatchObject({ status: 'denied' });
  expect(await guard.run(bill('failed-later', '4', 'globex'), () => {})).toMatchObject({
    status: 'executed',
  });
  expect(await guard.settle(open, { happened: false })).toBe(true);
  expect(await admin.usage('plan', acme)).toMatchObject({ spent: '23', held: '0', remaining: '37' });
  expect(await admin.usage('plan', { tenant: 'globex' })).toMatchObject({ spent: '6' });
  expect((await admin.verify()).differences).toEqual([]);
});
