import { memoryStore } from '@pawl/core';
import { decodePaymentResponseHeader } from '@x402/core/http';
import { UptoEvmScheme } from '@x402/evm';
import { describe, expect, test, vi } from 'vitest';
import { createPayingFetch } from './index.ts';
import { newBuyer, scope } from './testing/buyer.ts';
import { BASE, challenging, OFFER, SELLER, startRig, STRANGER } from './testing/rig.ts';

const TEN_YEARS = 315_360_000;
const KINDS = [
  ['v2 exact', {}],
  ['v2 exact through Permit2', { terms: { extra: { assetTransferMethod: 'permit2' } } }],
  ['v2 upto', { terms: { scheme: 'upto' } }],
  ['v1 exact', { v1: true }],
];

describe.each(KINDS)('%s', (_name, kind) => {
  test('is held before it is signed, settled by the facilitator and charged', async () => {
    let atSigning;
    const rig = await startRig({ ...kind, beforeSigning: async () => (atSigning = await rig.usage()) });
    const response = await rig.pay(rig.url);
    expect([response.url, await response.json()]).toEqual([rig.url, { report: 1 }]);
    const receipt = response.headers.get(kind.v1 ? 'x-payment-response' : 'payment-response');
    expect(decodePaymentResponseHeader(receipt)).toMatchObject({ success: true });
    expect(atSigning).toEqual({ spent: '0', held: '0.1' });
    expect(await rig.usage()).toEqual({ spent: '0.1', held: '0' });
    expect(rig.facilitator.ledger).toMatchObject([{ to: SELLER.toLowerCase(), amount: '100000' }]);
  });

  test('is not signed when it is over the budget', async () => {
    const rig = await startRig({ ...kind, max: '0.099999' });
    await expect(rig.pay(rig.url)).rejects.toMatchObject({
      status: 'denied',
      decision: { code: 'limit_exceeded', rule: 'real' },
    });
    expect(rig.signed).toEqual([]);
  });

  test('is valid for five minutes when the seller asks for ten years, and is still accepted', async () => {
    const rig = await startRig({ ...kind, terms: { ...kind.terms, maxTimeoutSeconds: TEN_YEARS } });
    const before = Math.floor(Date.now() / 1000);
    expect(await rig.buy()).toBe(200);
    const [{ validBefore }] = rig.facilitator.ledger;
    expect(validBefore).toBeGreaterThanOrEqual(before + 300);
    expect(validBefore).toBeLessThanOrEqual(Date.now() / 1000 + 300);
  });

  test('is refused by the facilitator when the signature is from another key', async () => {
    const rig = await startRig(kind);
    Object.assign(rig.signer, newBuyer().signer, { address: rig.signer.address });
    expect(await rig.buy()).toBe(402);
    expect(rig.facilitator.ledger).toEqual([]);
  });
});

test.each([
  [60, 600, 60],
  [TEN_YEARS, 90, 90],
])(
  'a lifetime of %i s under a cap of %i s is %i s',
  async (maxTimeoutSeconds, maxLifetimeSeconds, expected) => {
    const rig = await startRig({ terms: { maxTimeoutSeconds }, options: { maxLifetimeSeconds } });
    await rig.buy();
    expect(rig.facilitator.ledger[0].validBefore).toBeLessThanOrEqual(Date.now() / 1000 + expected);
  },
);

test('a free resource and a 402 of another protocol pass through with no decision', async () => {
  const rig = await startRig({
    seller: (request, response) =>
      void response.status(Number(request.query.status)).json({ error: 'card_declined' }),
  });
  for (const status of [200, 402]) {
    const response = await rig.pay(`${rig.url}?status=${status}`);
    expect([response.status, await response.json()]).toEqual([status, { error: 'card_declined' }]);
  }
  expect([...(await rig.events('allow')), ...(await rig.events('deny'))]).toEqual([]);
});

test("the paid request has the first one's method, headers and body, even from a stream", async () => {
  const rig = await startRig({
    handler: async (request, response) =>
      void response.json([request.method, request.get('x-note'), (await request.toArray()).join('')]),
  });
  const body = new Blob(['héllo']).stream();
  const response = await rig.pay(
    new Request(rig.url, { method: 'PUT', headers: { 'x-note': 'a' }, body, duplex: 'half' }),
  );
  expect(await response.json()).toEqual(['PUT', 'a', 'héllo']);
});

test('nothing is signed while the store is down', async () => {
  const rig = await startRig({
    store: { ...memoryStore(), withLock: () => Promise.reject(new Error('down')) },
  });
  expect(await rig.buy()).toBe('store_unavailable');
  expect(rig.signed).toEqual([]);
});

test("the scope can come from each request's context, and a missing one is denied", async () => {
  const rig = await startRig({ options: { scope: (context) => context } });
  expect([await rig.buy({ context: scope }), await rig.buy()]).toEqual([200, 'missing_scope']);
  expect((await rig.usage()).spent).toBe('0.1');
});

test('describe cannot change the cost or the recipient', async () => {
  const rig = await startRig({
    options: { describe: () => ({ cost: { USD: 0 }, recipient: 'friend', category: 'data' }) },
  });
  await rig.buy();
  expect(await rig.events('allow')).toMatchObject([
    { cost: { USD: '0.1' }, recipients: [SELLER.toLowerCase()], category: 'data' },
  ]);
});

describe('rules', () => {
  test.each([
    [{ allow: [SELLER.toLowerCase()] }, 200],
    [{ allow: [STRANGER] }, 'recipient_denied'],
    [{ deny: [SELLER.toUpperCase()] }, 'recipient_denied'],
  ])('on recipients apply to payTo in any letter case: %j', async (lists, expected) => {
    const rig = await startRig({ rules: [{ id: 'payees', type: 'recipients', ...lists }] });
    expect(await rig.buy()).toBe(expected);
    expect(rig.signed).toHaveLength(expected === 200 ? 1 : 0);
  });

  test("see the address that was requested, whatever the seller's challenge calls it", async () => {
    const rig = await startRig({
      seller: challenging(() => ({ resource: { url: 'https://good.example/report' } })),
      rules: [{ id: 'sites', type: 'domains', fields: ['$.url'], allow: ['good.example'] }],
    });
    expect(await rig.buy()).toBe('domain_denied');
    expect(await rig.events('deny')).toMatchObject([{ resource: new URL(rig.url).origin }]);
  });

  test('an approval pays once, and only that amount to that recipient', async () => {
    let change = {};
    const rig = await startRig({
      seller: challenging(() => ({ accepts: [{ ...OFFER, ...change }] })),
      rules: [{ id: 'big', type: 'approval', over: { USD: '0.05' } }],
    });
    const { status, decision } = await rig.pay(rig.url).catch((error) => error);
    expect(status).toBe('challenged');
    await rig.admin.approve(decision.approvalId, { by: 'ops' });
    const answers = [];
    for (change of [{ payTo: STRANGER }, { amount: '100001' }, {}, {}]) answers.push(await rig.buy());
    expect(answers).toEqual(['approval_required', 'approval_required', 200, 'approval_required']);
    expect(rig.signed).toHaveLength(1);
  });

  test('a wait for an approval ends with the payment, or with the reason of an abort', async () => {
    const rig = await startRig({
      rules: [{ id: 'big', type: 'approval', over: { USD: '0.05' } }],
      options: { waitForApprovalMs: 50_000 },
    });
    const challenged = (count) =>
      vi.waitUntil(async () => (await rig.events('challenge'))[count - 1], 30_000);
    const abort = new AbortController();
    const abandoned = rig.buy({ signal: abort.signal }).catch((error) => error);
    await challenged(1);
    abort.abort('gave up');
    expect([await abandoned, rig.signed]).toEqual(['gave up', []]);

    const waiting = rig.buy();
    await rig.admin.approve((await challenged(2)).approvalId, { by: 'ops' });
    expect(await waiting).toBe(200);
  });

  test.each([
    ['redact', '{"card":"[redacted'],
    ['deny', 'flow_denied'],
  ])('on results can %s a paid reply, which is still charged', async (action, expected) => {
    const rig = await startRig({
      handler: (_request, response) => void response.json({ card: '4242 4242 4242 4242' }),
      rules: [{ id: 'cards', type: 'flow', detect: ['card'], tools: ['x402.pay'], in: 'result', action }],
    });
    expect(
      await rig.pay(rig.url).then(
        (response) => response.text(),
        (error) => error.decision.code,
      ),
    ).toContain(expected);
    expect((await rig.usage()).spent).toBe('0.1');
  });
});

describe("the client's choice", () => {
  test('is what gets held, among offers that include unpayable ones', async () => {
    const accepts = [
      { ...OFFER, scheme: 'batch-settlement' },
      null,
      OFFER,
      { ...OFFER, amount: '20000', payTo: STRANGER },
    ];
    const rig = await startRig({ seller: challenging(() => ({ accepts })) });
    rig.client.registerPolicy((_version, offers) => offers.slice(1).map((offer) => ({ ...offer })));
    expect(await rig.buy()).toBe(200);
    expect(await rig.events('allow')).toMatchObject([{ cost: { USD: '0.02' }, recipients: [STRANGER] }]);
  });

  test.each([
    ['its own cap of $1', { price: '$1.50' }, () => {}, /spendControls/],
    [
      'a scheme on one network that hides the wildcard',
      {},
      ({ client, signer }) => client.register(BASE, new UptoEvmScheme(signer)),
      /No network\/scheme/,
    ],
  ])('of nothing, through %s, holds nothing', async (_name, terms, setUp, message) => {
    const rig = await startRig({ terms, max: '5' });
    setUp(rig);
    await expect(rig.buy()).rejects.toThrow(message);
    expect(await rig.events('allow')).toEqual([]);
  });
});

test.each([
  [{ client: {} }, /x402Client/],
  [{ maxLifetimeSeconds: Infinity }, /maxLifetimeSeconds/],
  [{ assets: [{ network: 'base', address: STRANGER, decimals: 6, meter: 'EUR' }] }, /assets\[0\]\.network/],
  [{ assets: [{ network: BASE, address: 'EURC', decimals: 6, meter: 'EUR' }] }, /assets\[0\]\.address/],
  [{ assets: [{ network: BASE, address: STRANGER, meter: 'EUR' }] }, /assets\[0\]\.decimals/],
  [
    { assets: [6, 18].map((decimals) => ({ network: BASE, address: STRANGER, decimals, meter: 'EUR' })) },
    /repeats/,
  ],
])('a bad option is named at once: %j', (options, message) => {
  expect(() => createPayingFetch({ scope, client: newBuyer().client, ...options })).toThrow(message);
});

test('signs only within the maximum that a lookup gives', async () => {
  let max;
  const rig = await startRig({ max: 'lookup', lookups: { real: () => ({ max }) } });
  await expect(rig.pay(rig.url)).rejects.toMatchObject({ decision: { code: 'lookup_failed' } });
  max = '0.15';
  expect(await rig.buy()).toBe(200);
  await expect(rig.pay(rig.url)).rejects.toMatchObject({ decision: { code: 'limit_exceeded' } });
  expect(rig.signed).toHaveLength(1);
});
