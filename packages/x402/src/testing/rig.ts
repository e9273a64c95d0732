import {
  type Admin,
  type AuditEvent,
  createAdmin,
  createGuard,
  type GuardOptions,
  memoryStore,
  type Store,
} from '@pawl/core';
import { listen } from '@pawl/kit/http';
import {
  decodePaymentSignatureHeader,
  encodePaymentRequiredHeader,
  encodePaymentResponseHeader,
} from '@x402/core/http';
import { HTTPFacilitatorClient } from '@x402/core/server';
import { getDefaultAsset } from '@x402/evm';
import { ExactEvmScheme } from '@x402/evm/exact/server';
import { UptoEvmScheme } from '@x402/evm/upto/server';
import { paymentMiddleware, x402ResourceServer } from '@x402/express';
import express, { type RequestHandler } from 'express';
import { onTestFinished } from 'vitest';
import { createPayingFetch, type PayingFetch, type PayingFetchOptions, RefusedError } from '../index.ts';
import { type Buyer, newBuyer, policyOf, scope } from './buyer.ts';
import { type Facilitator, startFacilitator } from './facilitator.ts';

export const BASE = 'eip155:8453';
export const BASE_SEPOLIA = 'eip155:84532';
export const MEGAETH = 'eip155:4326';
export const SELLER = '0xAb5801a7D398351b8bE11C439e05C5B3259aeC9B';
export const STRANGER = '0x00000000000000000000000000000000000000e1';

const NETWORKS = [BASE, BASE_SEPOLIA, MEGAETH];

/** Ten cents in USDC on Base, as a version 2 challenge states it. */
export const OFFER = {
  scheme: 'exact',
  network: BASE,
  amount: '100000',
  asset: getDefaultAsset(BASE).asset,
  payTo: SELLER,
  maxTimeoutSeconds: 300,
  extra: { name: 'USD Coin', version: '2' },
};

export interface RigOptions {
  max?: string;
  /** More of the tool's entry in the policy. */
  tool?: object;
  rules?: object[];
  store?: Store;
  lookups?: GuardOptions['lookups'];
  hooks?: GuardOptions['hooks'];
  options?: Partial<PayingFetchOptions>;
  beforeSigning?: () => unknown;
  /** The seller's terms, over ten cents on Base. */
  terms?: object;
  /** Sells with protocol v1. */
  v1?: boolean;
  /** Takes the place of the payment middleware. */
  seller?: RequestHandler;
  /** Answers a request that has paid. */
  handler?: RequestHandler;
}

/** A buyer, the official resource server and a facilitator, and the means to look at each. */
export interface Rig extends Buyer {
  url: string;
  pay: PayingFetch;
  admin: Admin;
  facilitator: Facilitator;
  /** The payment header of each request that had one. */
  payments: string[];
  /** Requests the resource, and gives the status or the refusal's code. */
  buy(init?: Parameters<PayingFetch>[1], path?: string): Promise<number | string>;
  usage(rule?: string): Promise<{ spent: string; held: string }>;
  events(type: string): Promise<AuditEvent[]>;
}

/** Answers unpaid requests with a challenge of the test's own making, and takes any payment on trust. */
export function challenging(challenge: () => object): RequestHandler {
  return (request, response) => {
    if (request.get('payment-signature')) return void response.json({ sold: true });
    const stated = { x402Version: 2, resource: { url: 'urn:report' }, accepts: [OFFER], ...challenge() };
    response
      .status(402)
      .set('payment-required', encodePaymentRequiredHeader(stated as never))
      .end();
  };
}

/** The official server speaks only version 2, so this is version 1's exchange on its facilitator client. */
function sellV1(facilitator: HTTPFacilitatorClient, terms: object | undefined): RequestHandler {
  const { amount, ...shared } = OFFER;
  const offer = {
    ...shared,
    network: 'base',
    maxAmountRequired: amount,
    resource: 'urn:report',
    description: '',
    ...terms,
  };
  return async (request, response, next) => {
    const header = request.get('x-payment');
    const receipt =
      header && (await facilitator.settle(decodePaymentSignatureHeader(header), offer as never));
    if (!receipt || !receipt.success)
      return void response.status(402).json({ x402Version: 1, accepts: [offer] });
    response.set('x-payment-response', encodePaymentResponseHeader(receipt));
    next();
  };
}

function sell(facilitator: HTTPFacilitatorClient, terms: object | undefined): RequestHandler {
  const server = new x402ResourceServer(facilitator as never);
  for (const network of NETWORKS)
    server
      .register(network as never, new ExactEvmScheme() as never)
      .register(network as never, new UptoEvmScheme() as never);
  const accepts = { scheme: 'exact', network: BASE, price: '$0.10', payTo: SELLER, ...terms } as const;
  return paymentMiddleware({ '/report': { accepts } }, server);
}

export async function startRig(given: RigOptions = {}): Promise<Rig> {
  const { max = '1', store = memoryStore(), hooks, lookups } = given;
  const facilitator = await startFacilitator(NETWORKS);
  const payments: string[] = [];
  let sold = 0;
  const app = express()
    .use((request, _response, next) => {
      const payment = request.get('payment-signature') ?? request.get('x-payment');
      if (payment) payments.push(payment);
      next();
    })
    .use(
      given.seller ??
        (given.v1 ? sellV1 : sell)(new HTTPFacilitatorClient({ url: facilitator.url }), given.terms),
      given.handler ?? ((_request, response) => void response.json({ report: ++sold })),
    );
  const seller = await listen(app);
  const policy = policyOf(max, given.tool, given.rules);
  const guard = createGuard({ store, policy, hooks, lookups });
  onTestFinished(async () => {
    await Promise.all([guard.close({ timeoutMs: 1 }), seller.close({ timeoutMs: 1 }), facilitator.close()]);
  });
  const admin = createAdmin({ store, policy });
  const buyer = newBuyer(given.beforeSigning);
  const pay = createPayingFetch({ guard, scope, client: buyer.client, ...given.options });

  return {
    ...buyer,
    url: `${seller.url}/report`,
    pay,
    admin,
    facilitator,
    payments,
    async buy(init, path = '/report') {
      try {
        const response = await pay(seller.url + path, init);
        await response.arrayBuffer();
        return response.status;
      } catch (error) {
        if (error instanceof RefusedError) return error.decision.code;
        throw error;
      }
    },
    async usage(rule = 'real') {
      const { spent, held } = await admin.usage(rule, scope);
      return { spent, held };
    },
    async events(type) {
      const events: AuditEvent[] = [];
      for await (const event of admin.audit()) if (event.type === type) events.push(event);
      return events;
    },
  };
}
