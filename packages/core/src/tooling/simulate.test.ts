import { expect, it } from 'vitest';
import { BY, POLICY, World } from '../admin/world.fixture.ts';
import { NoEffectError } from '../index.ts';
import { call, DAILY, HOUR, OPS, Rig, SCOPE, spend } from '../rig.fixture.ts';
import { simulate } from './simulate.ts';

const withRule = (rule) => `${POLICY}  - ${rule}\n`;
const summary = (changes) =>
  changes.map(({ agent, status, rule, code, calls }) => [agent, status, rule ?? code, calls]);

it('blocks nothing under the policy that made the audit', async () => {
  const policy = withRule('{ id: tight, type: limit, meter: USD, max: 700, window: 1h }');
  const world = new World(policy);
  await world.call(600, {}, { key: 'large' });
  await world.admin.approve((await world.admin.approvals())[0].id, BY);
  await world.call(600, {}, { key: 'large' });
  await world.call(100, {}, { error: new NoEffectError('declined') });
  await world.call(100, {}, { tool: 'retried', key: 'again', error: new Error('lost') });
  await world.call(100, {}, { tool: 'retried', key: 'again', charge: { USD: '40' } });
  await world.admin.resolve(await world.call(60, {}, { error: new Error('lost') }), {
    happened: false,
    ...BY,
  });
  await world.call(60);
  await world.call(1);
  world.now += 3_700_000;
  await world.call(400);
  expect(await simulate(policy, world.admin.audit())).toEqual({
    calls: 7,
    blocked: [],
    allowed: [],
    unjudged: [],
  });
});

it('blocks exactly the calls that a guard with the new policy refuses', async () => {
  const stricter = withRule('{ id: new, type: limit, meter: USD, max: 30, window: 10m, per: [agent] }');
  const [recorded, actual] = [new World(POLICY), new World(stricter)];
  for (const world of [recorded, actual]) {
    for (let index = 0; index < 200; index++, world.now += 20_000)
      await world.call(
        1 + (index % 7),
        { agent: `a${index % 3}` },
        { charge: index % 4 ? undefined : { USD: '1' } },
      );
  }
  const refused = Object.groupBy(await actual.events({ type: 'deny' }), ({ scope }) => scope.agent);
  const { blocked } = await simulate(stricter, recorded.admin.audit());
  expect(blocked).toHaveLength(3);
  for (const { agent, calls, firstAt } of blocked)
    expect([calls, firstAt]).toEqual([refused[agent].length, refused[agent][0].at]);
  const { allowed } = await simulate(POLICY, actual.admin.audit());
  expect(summary(allowed)).toEqual(blocked.map(({ agent, calls }) => [agent, 'allowed', 'new', calls]));
});

it('reports new challenges, dropped tools and loop caps that count replays', async () => {
  const world = new World(POLICY);
  await world.call(50, { agent: 'a' }, { key: 'k' });
  await world.call(50, { agent: 'a' }, { key: 'k' });
  await world.call(1, { agent: 'b' }, { tool: 'search' });
  const blockedBy = async (policy) => summary((await simulate(policy, world.admin.audit())).blocked);
  expect(await blockedBy(POLICY.replace('"500"', '"10"'))).toEqual([['a', 'challenged', 'large', 1]]);
  expect(await blockedBy(POLICY.replace('search:', 'find:'))).toEqual([
    ['b', 'denied', 'undeclared_tool', 1],
  ]);
  expect(await blockedBy(POLICY.replace('max: 1000000', 'max: 2'))).toEqual([['b', 'denied', 'steps', 1]]);
});

it('names the rules that it cannot judge, and blocks nothing for them', async () => {
  const world = new World(POLICY);
  await world.call(5);
  const policy = `version: 1
tools:
  refund: { effect: pay, cost: { USD: $.amount }, key: [$.id], recipient: $.to }
rules:
  - { id: some, type: limit, meter: USD, max: 1, when: { $.kind: card } }
  - { id: domain, type: domains, fields: [$.to], allow: [example.com] }
  - { id: payees, type: recipients, allow: [acme] }
  - { id: agents, type: condition, require: { scope.agent: support } }
`;
  const { blocked, unjudged } = await simulate(policy, world.admin.audit());
  expect(blocked).toEqual([]);
  expect(unjudged.map(({ rule }) => rule).sort()).toEqual(['domain', 'payees', 'some']);
});

it('an unchanged policy shows no difference, whatever was looked up, credited, corrected or adjusted', async () => {
  const rules = [
    { id: 'plan', type: 'limit', meter: 'USD', max: 'lookup', window: 'lookup', per: ['tenant'] },
  ];
  const billing = { max: 10, period: { start: 0, end: Date.parse('2027-02-01') } };
  const rig = new Rig(rules, { lookups: { plan: () => billing } });
  const { admin } = rig;
  const fill = async (room) =>
    expect(await rig.codes(spend(room), spend(1))).toEqual(['executed', 'limit_exceeded']);
  const { value: id } = await rig.run(spend(10), (context) => context.id);
  billing.max = 20;
  await fill(10);
  for (const [credit, ttl] of [
    ['a', undefined],
    ['b', undefined],
    ['c', '1h'],
  ])
    await admin.topUp('plan', SCOPE, { id: credit, amount: 5, ttl, ...OPS });
  await admin.revokeTopUp('plan', SCOPE, 'b', OPS);
  rig.advance(HOUR);
  await fill(5);
  await admin.correct(id, { cost: { USD: 7 }, ...OPS });
  await fill(3);
  await admin.override('plan', SCOPE, { max: 30, ttl: '1h', ...OPS });
  await fill(10);
  rig.advance(1000);
  await admin.reopen(id, OPS);
  await admin.adjust({ cost: { USD: 2 }, scope: SCOPE, ...OPS });
  await fill(5);

  const [policy] = await admin.policies();
  expect(await simulate(policy, admin.audit())).toEqual({ calls: 6, blocked: [], allowed: [], unjudged: [] });
  const lately = await simulate(policy, admin.audit(), { since: rig.clock.now });
  expect(lately).toEqual({ calls: 1, blocked: [], allowed: [], unjudged: [] });
  const renamed = { ...policy, rules: [{ ...rules[0], id: 'other' }] };
  expect((await simulate(renamed, admin.audit())).unjudged).toMatchObject([{ rule: 'other', calls: 6 }]);
});

it('an unchanged trial shows no difference for a tool that it does not list', async () => {
  const rig = new Rig([{ ...DAILY, mode: 'shadow' }]);
  await rig.run(call('unlisted'));
  const [policy] = await rig.admin.policies();
  expect(await simulate(policy, rig.admin.audit())).toMatchObject({ calls: 1, blocked: [] });
  const enforced = { ...policy, rules: [DAILY] };
  expect((await simulate(enforced, rig.admin.audit())).blocked).toMatchObject([{ code: 'undeclared_tool' }]);
  expect((await simulate(enforced, rig.admin.audit(), { since: rig.clock.now + 1 })).calls).toBe(0);
});

it.each([
  ['a cap', { id: 'one', type: 'concurrency', max: 1 }, 'concurrency_exceeded'],
  ['a short window', { ...DAILY, id: 'one', max: 10, window: '1m' }, 'limit_exceeded'],
])(
  'an unchanged policy with %s shows no difference, whatever the leases were',
  async (_name, rule, refusal) => {
    const rig = new Rig([rule, DAILY]);
    const after = (ms) => (rig.advance(ms), rig.code(spend(6)));
    const long = await rig.guard.begin(spend(6), { leaseMs: HOUR });
    expect(await after(HOUR / 2)).toBe(refusal);
    await rig.guard.settle(long.id, { happened: false });

    const renewed = await rig.guard.begin(spend(6));
    for (let n = 0; n < 10; n++, rig.advance(20_000)) await rig.guard.renew(renewed.id);
    expect(await after(0)).toBe(refusal);
    await rig.guard.renew(renewed.id, { leaseMs: HOUR });
    expect([await after(HOUR / 2), await after(HOUR)]).toEqual([refusal, 'executed']);

    rig.advance(HOUR);
    const short = await rig.guard.begin(spend(6), { leaseMs: 1000 });
    rig.advance(2000);
    await rig.admin.resolve(short.id, { happened: false, ...OPS });
    expect(await after(0)).toBe('executed');

    const [policy] = await rig.admin.policies();
    expect(await simulate(policy, rig.admin.audit())).toEqual({
      calls: 5,
      blocked: [],
      allowed: [],
      unjudged: [],
    });
    expect((await rig.admin.verify()).differences).toEqual([]);
  },
);
