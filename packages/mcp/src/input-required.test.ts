import { createRequestStateCodec, inputRequired } from '@modelcontextprotocol/server';
import { describe, expect, it } from 'vitest';
import { refusalOf } from './index.ts';
import { DOORS, rig } from './testing/rig.fixture.ts';
import { replayOf, text } from './testing/shop.fixture.ts';

const ELICITATION = { elicitation: { form: {} } };
const QUESTION = { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } } as const;
const canAsk = DOORS.filter(
  ([, { server, over, client }]) => server === 'v2' && (over === 'stdio' || client === 'modern'),
);

describe.each(canAsk)('a server that asks for input: %s', (_name, door) => {
  function asking() {
    const all = rig();
    const codec = createRequestStateCodec({ key: 'k'.repeat(32) });
    all.shop.serverOptions = { requestState: { verify: codec.verify.bind(codec) } };
    all.shop.handle = async (_args, context) =>
      context.mcpReq.inputResponses
        ? text(`paid at ${context.mcpReq.requestState().step}`)
        : inputRequired({
            inputRequests: { sure: inputRequired.elicit(QUESTION) },
            requestState: await codec.mint({ step: 2 }),
          });
    return all;
  }

  it('is charged once, on one approval, and verifies its own state', async () => {
    const { enter, shop, admin, usage } = asking();
    const { client, call } = await enter(door, {}, ELICITATION);
    const args = { id: 'r1', amount: 40 };
    const meanwhile: unknown[] = [];
    client.setRequestHandler('elicitation/create', async () => {
      meanwhile.push(await usage(), refusalOf(await call('refund', args))?.decision.code);
      return { action: 'accept', content: {} };
    });
    await admin.approve(refusalOf(await call('refund', args))!.decision.approvalId!, { by: 'ops' });
    expect(await call('refund', args)).toMatchObject(text('paid at 2'));
    expect(await call('refund', args)).toMatchObject(replayOf('paid at 2'));
    expect(meanwhile).toEqual([{ spent: '0', held: '40' }, 'in_flight']);
    expect(shop.entered).toHaveLength(2);
    expect(await usage()).toEqual({ spent: '40', held: '0' });
  });

  it('leaves no hold behind for a call with no key, or a server with no state', async () => {
    const { enter, shop, admin } = asking();
    const { client, call } = await enter(door, {}, ELICITATION);
    client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: {} }));
    shop.handle = (_args, { mcpReq }) =>
      mcpReq.inputResponses
        ? text(`state ${mcpReq.requestState()}`)
        : inputRequired({ inputRequests: { sure: inputRequired.elicit(QUESTION) } });
    for (const _ of [1, 2]) expect(await call('lookup')).toMatchObject(text('state undefined'));
    expect(await admin.openCalls()).toEqual([]);
  });
});

it.each(canAsk.filter(([, { client }]) => client === 'modern'))(
  'runs a round once, although the client sends it again: %s',
  async (_name, door) => {
    const { enter, shop, usage } = rig();
    const { call } = await enter(door, {}, ELICITATION);
    const rounds: unknown[] = [];
    shop.handle = (_args, { mcpReq }) => {
      const state = mcpReq.requestState() ?? 'ask';
      rounds.push(state);
      if (state === 'receipt') return text('done');
      const inputRequests = { sure: inputRequired.elicit(QUESTION) };
      return inputRequired({ inputRequests, requestState: state === 'ask' ? 'pay' : 'receipt' });
    };
    const send = (requestState?: string) =>
      call('refund', { id: 'r1', amount: 10 }, { allowInputRequired: true }, { requestState });
    const { requestState: pay } = await send();
    const { requestState: receipt } = await send(pay);
    for (const stale of [pay, receipt.replace('receipt', 'pay')])
      expect(refusalOf(await send(stale))?.decision.code).toBe('in_flight');
    expect(await send(receipt)).toMatchObject(text('done'));
    expect(rounds).toEqual(['ask', 'pay', 'receipt']);
    expect(await usage()).toEqual({ spent: '10', held: '0' });
  },
);

it.each(DOORS.filter(([, { by, server }]) => by === 'proxy' && server === 'v1'))(
  "relays an old server's own question during a call: %s",
  async (_name, door) => {
    const { enter, shop, usage } = rig();
    const { client, call } = await enter(door, {}, ELICITATION);
    const { ElicitResultSchema } = await import('@modelcontextprotocol/sdk/types.js');
    client.fallbackRequestHandler = async () => ({ action: 'accept', content: {} });
    shop.handle = async (_args, extra) =>
      text(
        (await extra.sendRequest({ method: 'elicitation/create', params: QUESTION }, ElicitResultSchema))
          .action,
      );
    expect(await call('refund', { id: 'r1', amount: 10 })).toMatchObject(text('accept'));
    expect(await usage()).toEqual({ spent: '10', held: '0' });
  },
);

it.each(canAsk.filter(([, { client }]) => client === 'modern'))(
  'runs the retry of a call whose question the client had no capability for: %s',
  async (_name, door) => {
    const { enter, shop } = rig();
    const { call } = await enter(door);
    shop.handle = () =>
      shop.entered.length > 1
        ? text('paid')
        : inputRequired({ inputRequests: { sure: inputRequired.elicit(QUESTION) } });
    await expect(call('refund', { id: 'r1', amount: 10 })).rejects.toMatchObject({ code: -32021 });
    expect(await call('refund', { id: 'r1', amount: 10 })).toMatchObject(text('paid'));
  },
);
