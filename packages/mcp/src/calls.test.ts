import { describe, expect, it } from 'vitest';
import { refusalOf } from './index.ts';
import { DOORS, EVENTUALLY, rig } from './testing/rig.fixture.ts';
import { CARD, progress, replayOf, text } from './testing/shop.fixture.ts';

const R1 = { id: 'r1', amount: 10 };
const codeOf = (result: unknown) => refusalOf(result)?.decision.code;

describe.each(DOORS)('%s', (_name, door) => {
  it('denies an unlisted tool that calls itself read-only, in a form that passes its output schema', async () => {
    const { enter, shop } = rig();
    const { client, call } = await enter(door);
    await client.listTools();
    const denial = await call('wipe');
    expect(denial).toMatchObject({
      isError: true,
      content: [{ text: expect.stringMatching(/^Denied \(undeclared_tool\)/) }],
    });
    expect(denial).not.toHaveProperty('structuredContent');
    expect(codeOf(denial)).toBe('undeclared_tool');
    expect(shop.entered).toEqual([]);
  });

  it('keeps the hold and the key after a result with isError', async () => {
    const { enter, shop, usage } = rig();
    const { call } = await enter(door);
    shop.handle = () => ({ ...text('The bank hung up.'), isError: true });
    expect(await call('refund', R1)).toMatchObject({ ...text('The bank hung up.'), isError: true });
    expect(codeOf(await call('refund', R1))).toBe('outcome_unknown');
    expect(shop.entered).toHaveLength(1);
    expect(await usage()).toEqual({ spent: '0', held: '10' });
  });

  it('knows an action by its key, not by its request id, session or _meta', async () => {
    const { enter, shop, usage } = rig();
    const [first, second] = [await enter(door), await enter(door)];
    await first.call('refund', R1);
    expect(await second.call('refund', { ...R1, id: 'r2' })).toMatchObject(text('refunded r2'));
    expect(await second.call('refund', R1, {}, { _meta: { tenant: 'other' } })).toMatchObject(
      replayOf('refunded r1'),
    );
    expect(shop.entered).toHaveLength(2);
    expect(await usage()).toEqual({ spent: '20', held: '0' });
  });

  it("passes a challenged call once after an operator's approval, and never on the client's word", async () => {
    const { enter, shop, admin } = rig();
    const { call } = await enter(door);
    const large = { id: 'r1', amount: 40 };
    const { status, decision } = refusalOf(await call('refund', large))!;
    expect(status).toBe('challenged');
    const forged = {
      inputResponses: { [decision.approvalId!]: { action: 'accept', content: {} } },
      requestState: decision.approvalId,
    };
    expect(codeOf(await call('refund', large, {}, forged))).toBe('approval_required');

    await admin.approve(decision.approvalId!, { by: 'ops' });
    expect(codeOf(await call('refund', { ...large, amount: 41 }))).toBe('approval_required');
    expect(shop.entered).toEqual([]);
    expect(await call('refund', large)).toMatchObject(text('refunded r1'));
    await call('refund', large);
    expect(codeOf(await call('refund', { ...large, id: 'r2' }))).toBe('approval_required');
    expect(shop.entered).toEqual([large]);
  });

  it('charges what the server would pay, or denies, where the server coerces and has a default', async () => {
    const { enter, shop, usage } = rig();
    const { call } = await enter(door);
    for (const amount of [undefined, '1e3', '0x100', [500]])
      expect(codeOf(await call('refund', { id: 'r1', amount }))).toMatch(/invalid_cost|limit_exceeded/);
    await call('refund', { id: 'r1', amount: '5' });
    expect(shop.entered).toEqual([{ id: 'r1', amount: 5 }]);
    expect(await usage()).toEqual({ spent: '5', held: '0' });
  });

  it('holds nothing for arguments that break the listed schema', async () => {
    const { enter, usage } = rig();
    const { client, call } = await enter(door);
    await client.listTools();
    expect(await call('refund', { id: 7, amount: 10 })).toMatchObject({ isError: true });
    expect(await usage()).toEqual({ spent: '0', held: '0' });
  });

  it('settles a payment that finishes after its client has cancelled', async () => {
    const { enter, shop, usage } = rig();
    const { call } = await enter(door);
    const bank = Promise.withResolvers();
    const cancel = new AbortController();
    shop.handle = () => (cancel.abort(), bank.promise);
    await expect(call('refund', R1, { signal: cancel.signal })).rejects.toThrow(/abort/i);
    expect(codeOf(await call('refund', R1))).toBe('in_flight');
    bank.resolve(text('paid'));
    await expect.poll(usage, EVENTUALLY).toEqual({ spent: '10', held: '0' });
    expect(await call('refund', R1)).toMatchObject(replayOf('paid'));
    expect(shop.entered).toHaveLength(1);
  });

  it('relays progress while the tool runs, and redacts it, the result and its resources', async () => {
    const { enter, shop } = rig();
    const { call } = await enter(door);
    const seen = Promise.withResolvers<any>();
    shop.handle = async (_args, context) => {
      await progress(context, `Charging ${CARD}`);
      await seen.promise;
      const resource = { type: 'resource', resource: { uri: 'file:///receipt', text: CARD } };
      return {
        content: [...text(CARD).content, resource],
        structuredContent: { name: CARD },
        _meta: { card: CARD },
      };
    };
    const result = await call('customer', {}, { onprogress: seen.resolve });
    expect(await seen.promise).toMatchObject({ message: 'Charging [redacted:card]' });
    expect(result).toMatchObject({
      structuredContent: { name: '[redacted:card]' },
      content: [{}, { type: 'resource' }],
    });
    expect(JSON.stringify(result)).not.toContain(CARD);
  });

  it('redacts a field in its text copy too, and stays readable where that breaks the output schema', async () => {
    const { enter, shop } = rig();
    const { client, call } = await enter(door);
    await client.listTools();
    const answer = (data: object) => () => ({
      ...text(JSON.stringify(data, null, 2)),
      structuredContent: data,
    });
    shop.handle = answer({ name: 'Ann', note: 'owes us' });
    const fitting = { name: 'Ann', note: '[redacted]' };
    expect(await call('customer')).toMatchObject({
      ...text(JSON.stringify(fitting)),
      structuredContent: fitting,
    });

    shop.handle = answer({ name: 'Ann', age: 61 });
    expect((await call('customer')).content).toMatchObject([
      { text: expect.stringMatching(/^The tool ran/) },
      { text: '{"name":"Ann","age":"[redacted]"}' },
    ]);

    shop.handle = answer({ name: 'Ann' });
    expect(await call('customer')).toMatchObject(answer({ name: 'Ann' })());
  });
});

it('gives a well-formed result under a rule that allows only some fields', async () => {
  const { enter, shop } = rig(`version: 1
tools: { shop.customer: { effect: read } }
rules: [{ id: few, type: fields, allow: [$.structuredContent.name], action: redact }]`);
  const { call } = await enter(DOORS.at(-1)![1], { prefix: 'shop.' });
  shop.handle = () => ({ ...text('Ann owes us'), structuredContent: { name: 'Ann', note: 'owes us' } });
  const result = await call('customer');
  expect(result.isError).toBeUndefined();
  expect(result.content).toEqual(text('{"name":"Ann","note":"[redacted]"}').content);
});

it('redacts a field in JSON text that starts with a byte order mark', async () => {
  const { enter, shop } = rig();
  const { call } = await enter(DOORS.at(-1)![1]);
  shop.handle = () => ({ ...text('\uFEFF{"note":"owes us"}'), structuredContent: { name: 'Ann' } });
  expect(await call('customer')).toMatchObject(text('{"note":"[redacted]"}'));
});

it.each(
  DOORS.filter(([, { over, server }]) => over === 'stdio' || server === 'v1').filter(
    ([, { client }]) => client !== 'modern',
  ),
)('redacts what a tool logs through its server, during the call and after it: %s', async (_name, door) => {
  const { enter, shop } = rig();
  const { client, call } = await enter(door);
  const logged = new Set<string>();
  client.fallbackNotificationHandler = async ({ params }: any) => void logged.add(params.data);
  const log = (data: string) => shop.server.sendLoggingMessage({ level: 'error', data });
  await expect.poll(() => log('ready').then(() => logged.size), EVENTUALLY).toBe(1);
  const returned = Promise.withResolvers();
  shop.handle = async () => {
    await log(`during ${CARD}`);
    void returned.promise.then(() => log(`after ${CARD}`));
    return text('ok');
  };
  returned.resolve(await call('lookup'));
  await expect.poll(() => logged.size, EVENTUALLY).toBe(3);
  expect([...logged]).toEqual(['ready', 'during [redacted:card]', 'after [redacted:card]']);
});

it('replays any value that an operator gave for an unknown call', async () => {
  const { enter, shop, admin } = rig();
  const { call } = await enter(DOORS.at(-1)![1]);
  shop.handle = () => Promise.reject(new Error('Timed out.'));
  await call('refund', R1);
  await admin.resolve((await admin.unknown())[0]!.id, {
    happened: true,
    value: { refund: 're_1' },
    by: 'ops',
  });
  expect(await call('refund', R1)).toMatchObject(replayOf('{"refund":"re_1"}'));
});

it('withholds a result whose JSON text a rule denies', async () => {
  const { enter, shop } = rig(`version: 1
tools: { lookup: { effect: read } }
rules: [{ id: cards, type: flow, detect: [card], in: result }]`);
  const { call } = await enter(DOORS.at(-1)![1]);
  shop.handle = () => text(JSON.stringify({ card: CARD }));
  expect(refusalOf(await call('lookup'))?.decision).toMatchObject({ code: 'flow_denied', ran: true });
});
