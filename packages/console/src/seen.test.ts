import { getRequestListener } from '@hono/node-server';
import { listen } from '@pawl/kit/http';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createConsole } from './index.ts';
import { launchBrowser } from './testing/browser.ts';
import { busyDesk, createDesk, refund } from './testing/desk.ts';
import { goTo, openPage, perform, submitDialog } from './testing/open-page.ts';

let browser: Browser;
beforeAll(async () => void (browser = await launchBrowser()));
afterAll(() => browser.close());

/** A mounted console. `host` stands between it and the browser. */
async function open(admin, hash, { identity = 'lead', host = (_url, answer) => answer() }: any = {}) {
  const handler = createConsole({ admin, identify: () => identity });
  const route = (request: Request) => host(request.url, () => handler(request));
  const server = await listen(getRequestListener(route, { overrideGlobalObjects: false }), {});
  onTestFinished(() => server.close({ timeoutMs: 100 }));
  return openPage(browser, `${server.url}/#/${hash}`);
}

test('Resume lifts the pause that it showed, and not one that a colleague has set since', async () => {
  const { admin, clock } = createDesk();
  await admin.pause('all', { by: 'ada', reason: 'A drill.' });
  const page = await open(admin, 'pauses');
  await page.getByRole('button', { name: 'Resume…' }).first().click();
  await page.getByRole('dialog').waitFor();
  const shown = await page.getByRole('dialog').innerText();

  await admin.resume('all', { by: 'ada' });
  clock.offsetMs += 1000;
  await admin.pause('all', { by: 'ben', reason: 'Fraud.' });
  await submitDialog(page);
  await page.getByText('ben has paused these calls anew').waitFor();
  expect(await admin.pauses()).toMatchObject([{ by: 'ben' }]);
  expect(shown).toContain('A drill.');
});

test('the dialog that opens is that of the last click, however slow an earlier one is', async () => {
  const { admin, guard } = createDesk();
  for (const id of [1, 2]) await guard.run(refund(id, 101), () => {});
  const held: (() => void)[] = [];
  const host = async (url, answer) => {
    if (url.includes('query=requests')) await new Promise<void>((resolve) => held.push(resolve));
    return answer();
  };
  const page = await open(admin, 'approvals', { host });
  for (const [index, name] of ['ret_1', 'ret_2'].entries()) {
    await page
      .getByRole('article')
      .filter({ hasText: name })
      .getByRole('button', { name: 'Approve…' })
      .click();
    await expect.poll(() => held.length).toBe(index + 1);
  }
  const answered = page.waitForEvent('requestfinished', (one) => one.url().includes('query=requests'));
  held[0]!();
  await answered;
  held[1]!();
  expect(await page.getByRole('dialog').innerText()).toContain('ret_2');
});

test('an action is shown with the recipient that was paid, and with its approval after any number of replays', async () => {
  const { admin, guard } = createDesk(`
    version: 1
    tools: { pay: { effect: pay, cost: { USD: $.amount }, key: [$.id], recipient: $.to } }
    rules: [{ id: all, type: approval }, { id: cap, type: limit, meter: USD, max: "9" }]`);
  const pay = (to) => guard.run({ tool: 'pay', args: { id: 'p1', amount: 5, to } }, () => 'paid');
  expect(await pay('wrong@example.com')).toMatchObject({ status: 'challenged' });
  await admin.reject((await admin.approvals())[0]!.id, { by: 'ada' });
  await pay('right@example.com');
  await admin.approve((await admin.approvals())[0]!.id, { by: 'ben' });
  for (let times = 0; times < 120; times++) await pay('right@example.com');

  const page = await open(admin, 'call?tool=pay&key=p1');
  await page.getByRole('button', { name: 'Reopen…' }).click();
  const paid = (await admin.auditPage({ type: 'allow' })).events[0]!.recipients![0]!;
  expect(await page.getByRole('dialog').innerText()).toContain(paid);
  expect(await page.locator('main').innerText()).toMatch(/leaves out \d+ events[^]*by ada[^]*by ben/);
});

test.for([
  ['refuses', () => Response.json({ message: 'Not from here.' }, { status: 403 }), 'Not from here.'],
  ['sends its own page', () => new Response('<h1>Hello</h1>'), "The console's server did not answer."],
] as const)('when the host %s, the page says so and is not live', async ([, response, words]) => {
  const host = (url, answer) => (url.includes('query=') ? response() : answer());
  const page = await open(createDesk().admin, 'approvals', { host });
  await page.getByRole('alert').getByText(words).waitFor();
  expect(await page.locator('.state').innerText()).toBe('Offline');
});

test('an odd amount is questioned however it is spelled', async () => {
  const { admin, guard } = createDesk();
  await guard.run(refund(1, 101), () => {});
  const page = await open(admin, 'approvals');
  await page.getByRole('button', { name: 'Change…' }).click();
  await page.getByLabel('New amount').fill('4e2');
  await page.getByText('4e2 is far more than 101').waitFor();
});

test("a tenant's page has the pauses that name no tenant and stop it all the same", async () => {
  const { admin } = createDesk();
  await admin.pause({ tool: 'stripe.refund' }, { by: 'ada' });
  await admin.pause({ tenant: 'other' }, { by: 'ben' });
  const page = await open(admin, 'tenant?tenant=acme');
  await page.getByText('By ada').waitFor();
  expect(await page.getByText('By ben').count()).toBe(0);
});

test('a confined operator is offered only what the server allows', async () => {
  const { admin } = await busyDesk();
  const page = await open(admin, 'pauses', { identity: { name: 'lead', tenant: 'acme' } });
  await perform(page, 'Pause this tenant…');
  const offered = new Set<string>();
  for (const title of [
    'Approvals',
    'Unknown outcomes',
    'Budgets',
    'Spend',
    'Breakers',
    'Kill switch',
    'Tenant',
  ]) {
    await goTo(page, title);
    await page.locator('.card').first().waitFor();
    for (const label of await page.getByRole('button', { name: /…$/ }).allInnerTexts()) offered.add(label);
  }
  expect([...offered].join('')).toBe('Reject selected…Approve selected…Reject…Approve…Pause this tenant…');
});
