import { expect, test, vi } from 'vitest';
import { actions } from './api/actions.ts';
import { queries } from './api/queries.ts';
import { createDesk, fail, policy, refund } from './testing/desk.ts';
import { mounted } from './testing/mounted.ts';

const OPS = { by: 'ops' };
const CAP = '  - { id: cap, type: limit, meter: calls, max: 20, per: [job] }\n';

/** Two tenants with one of everything. All that is the second's is named `secret`. */
async function twoTenants() {
  const desk = createDesk(policy + CAP);
  const { guard, admin } = desk;
  const fill = async (tenant: string, base: number) => {
    const scope = { tenant, agent: `${tenant}-bot`, job: `${tenant}-job` };
    const call = (id: number, amount: number) => ({ ...refund(base + id, amount, { note: tenant }), scope });
    let done = '';
    await guard.run(call(0, 5), ({ id }) => void (done = id));
    for (const id of [1, 2, 3, 4]) await guard.run(call(id, 101), () => {});
    for (const id of [5, 6]) await fail(guard, call(id, 7));
    await guard.run(call(7, 600), () => {});
    const looping = { ...scope, job: `${tenant}-loop` };
    for (let tries = 0; tries < 5; tries++)
      await guard.run({ tool: 'crm.lookup', args: {}, scope: looping }, () => 1);
    await admin.topUp('monthly', { tenant }, { ...OPS, amount: 1, id: 'credit' });
    await admin.pause({ tenant, job: `${tenant}-idle` }, OPS);
    const pausedAt = (await admin.pauses()).find((pause) => pause.scope.tenant === tenant)?.at;
    const ids = async (list) => (await list({ scope: { tenant } })).map(({ id }) => id);
    return {
      tenant,
      looping,
      base,
      done,
      pausedAt,
      asked: await ids((query) => admin.approvals(query)),
      open: await ids((query) => admin.unknown(query)),
    };
  };
  return { desk, own: await fill('acme', 0), other: await fill('secret', 100) };
}

/** For each endpoint, an input that is about one tenant. */
function inputsAbout({ tenant, looping, done, pausedAt, asked, open }) {
  const list = { scope: { tenant } };
  const counter = { rule: 'monthly', ...list };
  const spend = { since: 0, until: Date.now() + 1000, by: 'agent', where: { tenant } };
  return {
    queries: {
      overview: {},
      names: {},
      approvals: list,
      requests: { ids: asked },
      unknown: list,
      story: { id: done },
      pauses: { tenant },
      matches: { target: { tenant } },
      breakers: list,
      exhausted: list,
      usage: list,
      plan: { tenant },
      spend: { ...spend, period: 'day', timeZone: 'UTC' },
      spendCsv: spend,
      audit: list,
      verify: {},
      policies: {},
    },
    actions: {
      approve: { id: asked[0] },
      reject: { id: asked[1] },
      approveAll: { ids: [asked[2]] },
      rejectAll: { ids: [asked[3]] },
      resolve: { id: open[0], happened: true },
      resolveAll: { ids: [open[1]], happened: false },
      correct: { id: done, cost: { USD: '6' } },
      reopen: { id: done },
      pause: { target: { tenant } },
      resume: { target: { tenant, job: `${tenant}-idle` }, at: pausedAt },
      recover: { ids: [] },
      reset: { rule: 'runaway', scope: looping },
      topUp: { ...counter, amount: '1' },
      revokeTopUp: { ...counter, id: 'credit' },
      override: { ...counter, max: '9' },
    },
  };
}

const FOR_ALL_TENANTS = ['verify', 'policies'];
const EVEN_IF_CONFINED = ['approve', 'reject', 'approveAll', 'rejectAll', 'pause'];

test('every endpoint is tried here', async () => {
  const inputs = inputsAbout((await twoTenants()).own);
  expect(Object.keys(inputs.queries).sort()).toEqual(Object.keys(queries).sort());
  expect(Object.keys(inputs.actions).sort()).toEqual(Object.keys(actions).sort());
});

test.for(Object.keys(actions))(
  '%s is refused to a read-only operator, for another tenant, and to a confined one if it makes room',
  async (name) => {
    const { desk, own, other } = await twoTenants();
    const attempt = async (identity, about) => {
      const before = await desk.admin.auditEnd();
      const response = await mounted({ identify: () => identity }, desk).post(
        name,
        JSON.stringify(inputsAbout(about).actions[name]),
      );
      return {
        status: response.status,
        changed: before !== (await desk.admin.auditEnd()),
        text: await response.text(),
      };
    };
    const confined = { name: 'lead', tenant: 'acme' };

    expect(await attempt({ name: 'lead', readOnly: true }, own)).toMatchObject({
      status: 403,
      changed: false,
    });
    expect(await attempt({ ...confined, readOnly: true }, own)).toMatchObject({
      status: 403,
      changed: false,
    });
    expect(await attempt(confined, other)).toMatchObject({
      changed: false,
      text: expect.not.stringContaining('secret'),
    });
    const may = EVEN_IF_CONFINED.includes(name);
    expect(await attempt(confined, own)).toMatchObject({ status: may ? 200 : 403, changed: may });
    if (name !== 'recover')
      expect(await attempt('lead', other)).toMatchObject({ status: 200, changed: true });
  },
);

test.for(Object.keys(queries))('%s shows a confined operator nothing of another tenant', async (name) => {
  const { desk, own, other } = await twoTenants();
  const { get } = mounted({ identify: () => ({ name: 'lead', tenant: 'acme' }) }, desk);
  const about = inputsAbout(other).queries[name];
  const { scope: _scope, where: _where, tenant: _tenant, ...unfiltered } = about;

  for (const input of [about, unfiltered])
    expect(await (await get(name, input)).text()).not.toMatch(/secret|ret_10\d/);
  expect((await get(name, inputsAbout(own).queries[name])).status).toBe(
    FOR_ALL_TENANTS.includes(name) ? 403 : 200,
  );
  const looking = mounted({ identify: () => ({ name: 'lead', readOnly: true }) }, desk);
  expect((await looking.get(name, about)).status).toBe(200);
});

test('a confined operator reaches no other tenant by a key, a shared count, a wide pause or a suggestion', async () => {
  const { desk, other } = await twoTenants();
  const { read, post, admin } = mounted({ identify: () => ({ name: 'lead', tenant: 'acme' }) }, desk);
  await admin.pause('all', { by: 'secret', reason: 'secret' });
  const before = await admin.auditEnd();
  const shared = { rule: 'daily-refunds', scope: { tenant: 'acme', agent: 'secret-bot' } };

  expect(await read('story', { tool: 'stripe.refund', key: ['ret_100'], tenant: 'secret' })).toBeNull();
  expect(await read('story', { id: other.asked[0] })).toBeNull();
  const overview = await read('overview');
  expect(overview).toMatchObject({
    counts: { approvals: 4, unknown: 2, breakers: 1, pauses: 2 },
    pauseOfAll: {},
  });
  expect(JSON.stringify([overview, await read('approvals', { scope: { agent: 's*' } })])).not.toContain(
    'secret',
  );
  for (const [action, input] of [
    ['topUp', { ...shared, amount: '1' }],
    ['override', { ...shared, max: '1' }],
    ['reset', { rule: 'carrier', scope: { tenant: 'acme', tool: 'shipping.label' } }],
    ['pause', { target: 'all' }],
    ['pause', { target: { tenant: 'acme' }, abort: true }],
    ['pause', { target: { agent: 'acme-bot' } }],
    ['resume', { target: 'all', at: (overview.pauseOfAll as { at: number }).at }],
  ] as const)
    expect([action, (await post(action, JSON.stringify(input))).status]).toEqual([action, 403]);
  expect(await admin.auditEnd()).toBe(before);
});

test('a confined operator cannot approve past a limit, or approve other arguments', async () => {
  const soft = '  - { id: soft, type: limit, meter: USD, max: "200", per: [tenant], action: challenge }\n';
  const { guard, admin, post } = mounted(
    { identify: () => ({ name: 'lead', tenant: 'acme' }) },
    createDesk(policy + soft),
  );
  for (const amount of [101, 201]) await guard.run(refund(amount, amount), () => {});
  const idOf = async (amount) => (await admin.approvals()).find(({ cost }) => cost.USD === amount)?.id;
  const [within, past] = [await idOf('101'), await idOf('201')];

  for (const input of [
    { id: past },
    { id: within, changes: { returnId: 'ret_9' } },
    { id: within, cost: { USD: '0' } },
  ])
    expect((await post('approve', JSON.stringify(input))).status).toBe(403);
  expect(await (await post('approveAll', JSON.stringify({ ids: [past, within] }))).json()).toMatchObject({
    done: [within],
    refused: [{ id: past }],
  });
});

test("a confined operator gets the same answer for another tenant's names as for names that nobody has", async () => {
  const { guard, get } = mounted({ identify: () => ({ name: 'lead', tenant: 'acme' }) });
  await guard.run(refund(1, 5), () => {});
  await guard.run(
    { ...refund(2, 5), scope: { tenant: 'b', agent: 'b', user: 'ada', merger: 'x' } },
    () => {},
  );
  const answers = async (name, user) => {
    const period = { since: 0, until: Date.now() + 1000 };
    const asked = [
      ...['approvals', 'unknown', 'usage', 'audit'].flatMap((list) => [
        get(list, { scope: { user } }),
        get(list, { scope: { [name]: 'x' } }),
      ]),
      get('spendCsv', { ...period, by: 'agent', where: { user } }),
      get('spendCsv', { ...period, by: name }),
      get('spend', { ...period, by: 'tool', where: { [name]: 'x' }, period: 'day', timeZone: 'UTC' }),
    ];
    const texts = await Promise.all(asked.map(async (response) => (await response).text()));
    return texts.map((text) => text.replace(name, 'NAME'));
  };
  const ofOneReturn = { since: 0, until: Date.now() + 1000, by: 'tenant', where: { resource: 'ret_1' } };
  expect(await (await get('spendCsv', ofOneReturn)).text()).toContain('acme,USD,1,0,5,5');
  const ofNobody = await answers('nothing', 'EVE');
  expect(await answers('merger', 'ADA')).toEqual(ofNobody);
  expect(await answers('mergers', 'ada')).toEqual(ofNobody);
  expect(ofNobody.join()).not.toContain('merger');
});

test.for([
  {},
  { name: 'a', tenant: undefined },
  { name: 'a', tenant: '' },
  { name: 'a', readonly: true },
  { name: 'a', readOnly: 'yes' },
])('%j from identify opens nothing, and the log says why', async (identity) => {
  const onError = vi.fn();
  expect((await mounted({ identify: () => identity as never, onError }).get('overview')).status).toBe(503);
  expect(String(onError.mock.lastCall)).toContain('identify must give');
});
