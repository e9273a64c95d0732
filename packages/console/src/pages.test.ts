import { getRequestListener } from '@hono/node-server';
import { listen } from '@pawl/kit/http';
import axe from 'axe-core';
import type { Browser, BrowserContextOptions } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { createConsole, serveConsole } from './index.ts';
import { launchBrowser } from './testing/browser.ts';
import { busyDesk, createDesk, fail, policy, refund } from './testing/desk.ts';
import { goTo, openPage, perform, submitDialog } from './testing/open-page.ts';

const WAIT = { timeout: 20_000 };
let browser: Browser;
beforeAll(async () => void (browser = await launchBrowser()));
afterAll(() => browser.close());

async function open(desk = createDesk(), options?: BrowserContextOptions) {
  const server = await serveConsole({ admin: desk.admin, by: 'lead' });
  onTestFinished(() => server.close());
  return { ...desk, server, page: await openPage(browser, server.url, options) };
}

async function deskWith(...calls: ReturnType<typeof refund>[]) {
  const desk = createDesk();
  for (const call of calls) {
    await desk.guard.run(call, () => {});
    desk.clock.offsetMs += 10;
  }
  return desk;
}

test.for([
  { width: 1280, colorScheme: 'light' },
  { width: 320, colorScheme: 'dark' },
] as const)(
  'every page fits $width pixels and passes axe in $colorScheme',
  { timeout: 120_000 },
  async ({ width, colorScheme }) => {
    const desk = await busyDesk();
    await desk.guard.run(refund(7, 101, { ['k'.repeat(200)]: 'v'.repeat(500) }, 'a'.repeat(200)), () => {});
    const { page } = await open(desk, { viewport: { width, height: 700 }, colorScheme });
    await page.evaluate(axe.source);
    const check = async (place: string) => {
      const faults = await page.evaluate(
        `axe.run().then(({ violations }) => violations.map((one) => one.id + one.nodes[0].html))`,
      );
      const overflows = await page.evaluate('document.documentElement.scrollWidth > innerWidth');
      expect({ place, faults, overflows }).toEqual({ place, faults: [], overflows: false });
    };
    for (const title of [
      'Approvals',
      'Unknown outcomes',
      'Budgets',
      'Spend',
      'Breakers',
      'Audit',
      'Kill switch',
      'Policy',
    ]) {
      await goTo(page, title);
      await page.locator('.card, .events').first().waitFor();
      await check(title);
    }
    for (const hash of ['#/tenant?tenant=acme', '#/call?tool=stripe.refund&key=ret_1039&tenant=acme']) {
      await page.evaluate(`location.hash = '${hash}'`);
      await page.locator(hash.includes('key') ? '.timeline' : '.chart').waitFor();
      await check(hash);
    }
    await goTo(page, 'Kill switch');
    await page.getByRole('button', { name: 'Pause some calls…' }).click();
    await page.getByRole('dialog').waitFor();
    await check('dialog');
  },
);

test('arguments are text, with every hidden character marked and every type kept', async () => {
  const args = {
    html: '<b>bold</b> & <img src="x">',
    'pay\u200bTo': 'ab\u202ecd\u00a0\u{e0041}\ufe0f\u3164\ud800\r\nnext',
    nested: { big: 2n ** 70n, at: new Date(0), map: new Map([['k', 'v\u2066']]), nan: Number.NaN },
    hebrew: '12 א 34',
  };
  const { page } = await open(await deskWith(refund(1, 101, args, 'sup\u200dport')));
  const card = page.getByRole('article');
  const text = await card.innerText();

  expect(await card.locator('b, img').count()).toBe(0);
  expect(await card.locator('mark').allInnerTexts()).toEqual([
    'U+200D',
    'U+2066',
    'U+200B',
    'U+202E',
    'U+00A0 U+E0041 U+FE0F U+3164 U+D800 U+000D',
  ]);
  for (const shown of [
    args.html,
    '1180591620717411303424n',
    '1970-01-01T00:00:00.000Z',
    "'k' =>",
    'NaN',
    '↵\nnext',
    'hidden characters',
    'right-to-left',
  ])
    expect(text).toContain(shown);
});

test('long arguments are shown whole before they can be approved', async () => {
  const long = `${'x\u200b '.repeat(30_000)}the end`;
  const { page } = await open(
    await deskWith(refund(1, 101, { long, list: Array.from({ length: 500 }, (_, index) => index) })),
  );
  await page.getByText('The arguments are long.').waitFor();
  await page.getByRole('button', { name: 'Approve…' }).click();
  const text = await page.getByRole('dialog').textContent();

  expect(text?.includes(long.replaceAll('\u200b', '⟨U+200B⟩'))).toBe(true);
  expect(text).toContain('498, 499');
});

test('a dialog keeps its own request while the inbox changes, and says when someone else was first', async () => {
  const { page, admin } = await open(await deskWith(refund(1, 101), refund(2, 202)));
  const [first, second] = await admin.approvals();
  await page.getByRole('button', { name: 'Approve…' }).first().click();
  await page.getByLabel('Note').fill('half typed');
  await admin.reject(first!.id, { by: 'other' });
  await expect.poll(() => page.locator('article').count(), WAIT).toBe(1);
  expect(await page.getByLabel('Note').inputValue()).toBe('half typed');
  await submitDialog(page);

  expect(await page.getByRole('dialog').getByRole('alert').innerText()).toMatch(
    /Rejected by other, .* It has not run/,
  );
  expect(await admin.approvals()).toMatchObject([{ id: second!.id, approvals: [] }]);
});

test('a request can be found and approved by keyboard, and a stray Enter confirms nothing', async () => {
  const { page, admin } = await open(await deskWith(refund(1, 101), refund(2, 202)));
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.getByText('Live').waitFor();
  await press('6');
  await page.getByRole('heading', { name: 'Audit' }).waitFor();
  await press('/', '1');
  expect(await page.getByLabel('Search').inputValue()).toBe('1');
  await press('Backspace', 'Shift+Tab', '1');
  await page.getByRole('article').nth(1).waitFor();
  await press('j', 'j', ...Array(8).fill('Tab'), 'Enter');
  await page.getByRole('dialog').waitFor();
  await press('Enter', 'Escape');
  await page.locator('dialog').waitFor({ state: 'detached' });
  expect(await admin.approvals()).toHaveLength(2);
  await press('Enter');
  await page.getByRole('dialog').waitFor();
  await page.locator('dialog.open').waitFor();
  await press('Tab', 'Enter');
  await page.getByRole('status').getByText('Approved.').waitFor();

  expect(await admin.approvals()).toMatchObject([{ cost: { USD: '101' } }]);
});

test('rejecting, releasing and resetting reach the guard', async () => {
  const { page, guard } = await open(await busyDesk());
  await perform(page, 'Reject…');
  const rejected = refund(1042, 149.99, { reason: 'Arrived with a cracked screen.' }, 'returns');
  expect(await guard.check(rejected)).toMatchObject({ decision: { code: 'approval_rejected' } });

  await goTo(page, 'Unknown outcomes');
  await page.getByLabel('Search').fill('stripe');
  await page.keyboard.press('Enter');
  await expect.poll(() => page.getByRole('article').count(), WAIT).toBe(1);
  await perform(page, 'It did not happen…');
  expect(await guard.check(refund(1039, 64.5))).toMatchObject({ status: 'allowed' });

  await goTo(page, 'Breakers');
  await perform(page, 'Reset…');
  await page.getByText('Breaker open').waitFor({ state: 'detached' });
  await perform(page, 'Reset…');
  await page.getByText('No breaker is open and no job is halted.').waitFor();
  const scope = { tenant: 'acme', agent: 'returns', job: 'case-1040' };
  for (const tool of ['shipping.label', 'crm.lookup'])
    expect(await guard.check({ tool, args: {}, scope })).toMatchObject({ status: 'allowed' });
});

test('a budget takes a top-up and its own maximum, shows every digit, and refuses an ambiguous amount', async () => {
  const { page } = await open(await deskWith(refund(1, '0.000000000000000001')));
  await goTo(page, 'Budgets');
  await page.getByLabel('Search').fill('support');
  await page.keyboard.press('Enter');
  await page.waitForURL(/search=support/);
  await expect.poll(() => page.getByRole('article').count(), WAIT).toBe(1);
  await page.getByRole('button', { name: 'Top up…' }).click();
  await submitDialog(page, { 'Extra amount': '1,000' });
  await page.getByRole('alert').getByText('must be an amount').waitFor();
  await submitDialog(page, { 'Extra amount': '1000' });
  await page.getByText('1,499.999999999999999999 USD left').waitFor();
  await perform(page, 'Set maximum…', { 'Maximum in USD': '50' });
  await page.getByText('of 50.00').waitFor();
  await perform(page, 'Set maximum…', { 'Maximum in USD': '' });

  expect(await page.getByRole('status').innerText()).toBe('The maximum is now 500.00 USD.');
});

test('an empty target pauses nothing, and a pause of everything shows on every page until it is resumed', async () => {
  const { page, admin, guard } = await open();
  await goTo(page, 'Kill switch');
  await page.getByRole('button', { name: 'Pause some calls…' }).click();
  await submitDialog(page, { Agent: '  ' });
  await page.getByText('Fill in at least one field.').waitFor();
  await page.keyboard.press('Escape');
  expect(await admin.pauses()).toEqual([]);

  await perform(page, 'Pause everything…');
  expect(await guard.check(refund(1, 1))).toMatchObject({ decision: { code: 'paused' } });
  await goTo(page, 'Spend');
  await page.getByText('Everything is paused').waitFor();
  await perform(page, 'Resume…');
  expect(await guard.check(refund(1, 1))).toMatchObject({ status: 'allowed' });
});

test('the chart draws estimates hatched and measurements solid, each to scale', async () => {
  const desk = await deskWith(refund(1, 10));
  await desk.guard.run(refund(2, 30), ({ charge }) => charge({ USD: 30 }));
  const { page } = await open(desk);
  await goTo(page, 'Spend');
  const drawn = (kind: string) =>
    page
      .locator(`.column .${kind}`)
      .evaluate((bar) => [bar.offsetHeight, getComputedStyle(bar).backgroundImage] as const);
  const [[estimated, hatch], [measured, none]] = [await drawn('estimated'), await drawn('solid')];

  expect(measured / estimated).toBeCloseTo(3, 0);
  expect([hatch, none]).toEqual([expect.stringContaining('repeating-linear-gradient'), 'none']);
});

test('long lists come a page at a time, with no row lost or repeated', async () => {
  const desk = createDesk();
  for (let id = 0; id < 30; id++) await fail(desk.guard, refund(id, 1));
  const { page } = await open(desk);
  await goTo(page, 'Unknown outcomes');
  await page.getByRole('link', { name: 'Next' }).click();
  await page.getByText('26–30 of 30').waitFor();
  expect(await page.getByRole('article').count()).toBe(5);

  await goTo(page, 'Audit');
  await page.getByRole('link', { name: 'Older' }).waitFor();
  const lines = await page.locator('summary').allInnerTexts();
  await page.getByRole('link', { name: 'Older' }).click();
  await page.getByRole('link', { name: 'Newest' }).waitFor();
  lines.push(...(await page.locator('summary').allInnerTexts()));
  expect([lines.length, new Set(lines).size]).toEqual([60, 60]);
});

test('while the store is down the page says that it is out of date, and then recovers', async () => {
  const desk = await deskWith(refund(1, 101));
  vi.spyOn(desk.admin, 'inForce').mockReturnValue(desk.admin);
  const { page, admin } = await open(desk);
  await page.getByRole('article').waitFor();
  const down = vi.spyOn(admin, 'approvalPage').mockRejectedValue(new Error('down'));
  await page.getByText('may be out of date').waitFor();
  await page.getByText('Offline').waitFor();
  expect(await page.getByRole('article').count()).toBe(1);
  down.mockRestore();
  await page.getByRole('alert').waitFor({ state: 'detached' });
  await expect.poll(() => page.title(), WAIT).toBe('(1) Approvals · Pawl');
});

test('the token leaves the address bar and survives a reload, and a tab without it is asked for it', async () => {
  const { page, server } = await open(await deskWith(refund(1, 101)));
  await page.getByRole('article').waitFor();
  expect(page.url()).not.toContain('token');
  await page.reload();
  await page.getByRole('article').waitFor();

  const other = await openPage(browser, page.url());
  await other.getByLabel('Link or token').fill('wrong ✓');
  await other.keyboard.press('Enter');
  await other.getByText('That token was not accepted.').waitFor();
  await other.getByLabel('Link or token').fill(server.url);
  await other.keyboard.press('Enter');
  expect(await other.getByRole('article').innerText()).toContain('101.00 USD');
});

test.for(['/ops/pawl', '/a/b/'])('mounted at %s, the host says who approves', async (path) => {
  const { guard, admin } = createDesk(policy.replace('ttl: 15m', 'ttl: 15m, approvers: 2'));
  await guard.run(refund(1, 101), () => {});
  let user: string | undefined = 'first';
  const handler = createConsole({ admin, identify: async () => user });
  const host = await listen(
    getRequestListener(
      (request) =>
        new URL(request.url).pathname === path ? handler(request) : new Response(null, { status: 404 }),
      { overrideGlobalObjects: false },
    ),
  );
  onTestFinished(() => host.close());
  const page = await openPage(browser, host.url + path);
  await perform(page, 'Approve…');
  await page.getByText('1 of 2: first').waitFor();
  expect(await guard.check(refund(1, 101))).toMatchObject({ status: 'challenged' });
  user = 'second';
  await perform(page, 'Approve…');
  expect(await guard.check(refund(1, 101))).toMatchObject({ status: 'allowed' });
  user = undefined;
  await page.getByText('You are signed out').waitFor();
});
