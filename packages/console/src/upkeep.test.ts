import { createAdmin, createGuard, createWorker } from '@pawl/core';
import { redisStore } from '@pawl/core/redis';
import { redisUrl, uniqueName } from '@pawl/test-servers';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { serveConsole } from './index.ts';
import { launchBrowser } from './testing/browser.ts';
import { policy, refund } from './testing/desk.ts';
import { mounted } from './testing/mounted.ts';
import { openPage, perform } from './testing/open-page.ts';

test('every page says when work waits for a worker, and when the store waits to be recovered', async () => {
  const [client, prefix] = [new Redis(redisUrl()), uniqueName()];
  const options = () => ({ store: redisStore({ client, prefix }), policy });
  const guard = createGuard({ ...options(), onError() {} });
  await guard.run(refund(1, 101), () => {});
  await guard.run(refund(2, 102), () => {});
  const server = await serveConsole({ admin: createAdmin(options()), by: 'lead' });
  const browser = await launchBrowser();
  const worker = createWorker({ ...options(), tools: { 'stripe.refund': () => 're_1' } });
  onTestFinished(async () => {
    await Promise.all([browser.close(), server.close(), guard.close(), worker.close()]);
    client.disconnect();
  });
  const page = await openPage(browser, server.url);

  await perform(page, 'Approve…');
  await page.getByRole('status').getByText('No worker runs this tool').waitFor();
  await page.getByText('no worker is running: 1 approved call').waitFor();
  await worker.runOnce();
  await page.getByText('no worker is running').waitFor({ state: 'detached' });
  await perform(page, 'Approve…');
  await page.getByRole('status').getByText('A worker will run the call.').waitFor();

  await client.del(await client.keys(`*${prefix}*`));
  expect(await guard.run(refund(3, 1), () => {})).toMatchObject({ decision: { code: 'store_unavailable' } });
  await page.getByText('The store has lost data.').waitFor();
  const unseen = await mounted({ admin: createAdmin(options()) }).post('recover', '{"ids":["another"]}');
  expect(unseen.status).toBe(409);
  await perform(page, 'Recover…');
  expect(await guard.run(refund(3, 1), () => {})).toMatchObject({ status: 'executed' });
});
