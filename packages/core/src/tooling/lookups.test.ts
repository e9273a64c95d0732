import { expect, test } from 'vitest';
import { DAILY, DAY, OPS, Rig, spend } from '../rig.fixture.ts';
import { explainCall } from './explain-call.ts';
import { runScenario } from './run-scenario.ts';
import { parseScenarios } from './scenario-schema.ts';
import { simulate } from './simulate.ts';

const PLAN = { ...DAILY, max: 'lookup', window: 'lookup' };
const policy = {
  version: 1,
  tools: { spend: { effect: 'pay', cost: { USD: '$.amount' }, key: 'none' } },
  rules: [PLAN],
};

test('a scenario gives its limits their answers', async () => {
  const { scenarios } = parseScenarios(`
lookups: { daily: { max: 10, period: 30d } }
scope: { agent: support }
scenarios:
  - name: a month
    steps:
      - { call: spend, args: { amount: 10 }, expect: executed }
      - { advance: 29d }
      - { call: spend, args: { amount: 1 }, expect: { status: denied, code: limit_exceeded } }
      - { advance: 1d }
      - { call: spend, args: { amount: 10 }, expect: executed }
`);
  expect(await runScenario(policy, scenarios[0])).toEqual({ name: 'a month' });
});

test('a call is explained by what was last looked up', async () => {
  const rig = new Rig([PLAN], { lookups: { daily: () => ({ max: 10, period: { start: 0, end: 2e12 } }) } });
  await rig.run(spend(8));
  expect(await explainCall(policy, spend(3), rig.store)).toMatchObject({
    forecast: { decision: { remaining: '2' } },
    rules: [{ verdict: 'denies', message: expect.stringContaining('2 is left') }],
  });
});

test('a simulation replays the correction of a call whose record has expired', async () => {
  const rules = [{ ...PLAN, window: undefined }];
  const rig = new Rig(rules, { lookups: { daily: () => ({ max: 10 }) } });
  const { value: id } = await rig.run(spend(1), (tool) => tool.id);
  rig.advance(40 * DAY);
  await rig.admin.correct(id, { cost: { USD: 10 }, ...OPS });
  expect(await rig.code(spend(1))).toBe('limit_exceeded');
  expect(await simulate({ ...policy, rules }, rig.admin.audit())).toMatchObject({ blocked: [], allowed: [] });
});
