import { expect, test } from 'vitest';
import { call, DAILY, OPS, Rig, SCOPE, spend } from '../rig.fixture.ts';

async function used() {
  const rules = [DAILY, { ...DAILY, id: 'global', per: [] }, { ...DAILY, id: 'each', per: ['tool'] }];
  const rig = new Rig(rules, { tools: { 'stripe.charge': { effect: 'read' } } });
  await rig.codes(spend(1), call('stripe.charge'));
  return rig;
}
const TOP_UP = { amount: 1, ttl: '1h', ...OPS };

test.each([
  [({ admin }) => admin.prune({ before: 1, dryrun: true, ...OPS }), 'mean dryRun?'],
  [({ admin }) => admin.erase('acme', { dryRun: 'yes', force: true, ...OPS }), 'true or false'],
  [({ admin }) => admin.erase('acmee', { force: true, ...OPS }), 'Nothing is stored'],
  [({ admin }) => admin.pause('all', { abrot: true, ...OPS }), 'mean abort?'],
  [({ admin }) => admin.override('daily', { agent: '*' }, { max: 5, ...OPS }), 'wildcard'],
  [({ admin }) => admin.override('global', { tenant: 'acme' }, { max: 5, ...OPS }), 'for everyone'],
  [({ admin }) => admin.override('each', { tool: 'charge' }, { max: 5, ...OPS }), 'mean stripe.charge?'],
  [({ admin }) => admin.topUp('daily', { agent: 'Support' }, TOP_UP), 'mean support?'],
  [({ admin }) => admin.topUp('daily', SCOPE, { ...TOP_UP, amount: 0 }), 'more than 0'],
  [({ admin }) => admin.usage('daly', SCOPE), 'mean daily?'],
  [({ admin }) => admin.usage('daily', { agent: '*' }), 'wildcard'],
  [({ admin }) => admin.usage('each', { tool: 'charge' }), 'mean stripe.charge?'],
  [({ admin }) => admin.usagePage({ scope: { agnet: 'support' } }), 'mean agent?'],
  [({ admin }) => admin.spend({ agnet: 'support' }), 'mean agent?'],
  [({ admin }) => admin.spend({ tenant: 'Acme' }), 'mean acme?'],
  [({ admin }) => admin.spend({ tool: 'spnd' }), 'mean spend?'],
  [({ admin }) => admin.spend({ tenant: '' }), 'tenant is empty'],
  [({ admin }) => admin.spend({ scope: { user: null } }), 'user is empty'],
  [({ admin }) => admin.spend({ model: 'gpt-9' }), 'No charge has had the model'],
  [({ admin }) => admin.spend({ tier: 'Declared' }), 'mean declared?'],
  [({ admin }) => admin.spend({ meter: 'calls' }), 'No charge has had the meter'],
  [({ admin }) => admin.spend({ resource: 'openai:*' }), 'wildcard'],
  [({ admin }) => admin.spend({ job: 'j*' }), 'wildcard'],
  [({ admin }) => admin.auditPage({ shadow: 'Daily' }), 'mean daily?'],
  [({ admin }) => admin.auditPage({ type: [] }), 'empty list'],
  [({ admin }) => admin.unknown({ tool: 'charge' }), 'mean stripe.charge?'],
  [({ admin }) => admin.auditPage({ rule: 'Daily' }), 'mean daily?'],
  [(rig) => rig.events({ tenant: 'acme' }), 'no option "tenant"'],
  [(rig) => rig.events({ type: 'Deny' }), 'mean deny?'],
  [(rig) => rig.events({ code: 'limit-exceeded' }), 'mean limit_exceeded'],
  [(rig) => rig.events({ tool: 'charge' }), 'mean stripe.charge?'],
  [(rig) => rig.events({ tool: 'stripe.*' }), 'wildcard'],
  [(rig) => rig.events({ scope: { tenantId: 'acme' } }), 'mean tenant?'],
])('%s is refused, and changes nothing', async (act, hint) => {
  const rig = await used();
  const before = await rig.events();
  await expect(act(rig)).rejects.toThrow(hint);
  expect(await rig.events()).toEqual(before);
});

test('a filter or a scope that is merely unused is no error, nor is erasing twice', async () => {
  const rig = await used();
  for (const filter of [{ tool: 'set' }, { tool: 'retired' }, { rule: 'gone' }, { scope: { tenant: 'new' } }])
    expect(await rig.events(filter)).toEqual([]);
  expect((await rig.admin.spend({ tier: 'generic_fallback', meter: 'usd' })).rows).toEqual([]);
  expect(await rig.admin.topUp('daily', { agent: 'new' }, TOP_UP)).toMatchObject({ remaining: '101' });
  await rig.admin.erase('acme', { force: true, ...OPS });
  expect(await rig.admin.erase('acme', OPS)).toMatchObject({ events: 0 });
});
