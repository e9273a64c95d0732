import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createGuard, memoryStore } from '../../index.ts';
import { load } from '../formats/load.fixture.ts';
import { eventsInText, pageText } from './page.ts';
import { valueIn, valueText } from './value.ts';

const SEEDED = { seed: 12, numRuns: 500 };
const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));

const text = fc.oneof(
  fc.constantFrom(
    'a',
    'b',
    'USD',
    '',
    'a b',
    'a=b',
    'a\tb',
    'a\nb',
    '{',
    '\x1f',
    '\0',
    '\ud800',
    '😀',
    '__proto__',
  ),
  fc.string(),
);
const word = fc.oneof({ arbitrary: fc.constantFrom('a', 'b-_', '1.5'), weight: 12 }, text);
const pairs = fc.dictionary(word, word, { maxKeys: 2 });
const time = fc.oneof(
  { arbitrary: fc.integer({ min: -1, max: 2 ** 42 }), weight: 8 },
  { arbitrary: fc.constantFrom(0, 1000, 30_000, 86_400_000, 7_776_000_000), weight: 8 },
  fc.constantFrom(0.5, 1e21),
);

/** The keys and texts that these ordinary calls leave, made all at once. */
async function leftBy(calls: number, agentOf = (_id: number) => 'support') {
  const store = memoryStore();
  const guard = createGuard({
    store,
    policy: {
      version: 1,
      tools: { refund: { effect: 'pay', cost: { USD: '$.amount' }, key: ['$.id'] } },
      rules: [{ id: 'daily', type: 'limit', meter: 'USD', max: 1000, window: '24h', per: ['agent'] }],
    },
  });
  const call = (id: number) =>
    guard.run({ tool: 'refund', args: { id, amount: 1 }, scope: { agent: agentOf(id) } }, () => 'ok');
  await Promise.all(Array.from({ length: calls }, (_, id) => call(id)));
  const entries = (await Array.fromAsync(store.entries())).flat().filter(([key]) => key.startsWith('call:'));
  return {
    records: entries.map(([key, { value }]) => valueText(key, value)),
    log: (await store.readLog({ limit: 10 })).map(({ json }) => json).join(''),
  };
}

describe("a call's record", () => {
  const claim = fc.record(
    {
      kind: fc.constantFrom('limit', 'limit', 'loop'),
      key: fc.oneof(
        fc.constantFrom(
          'limit:daily:USD:agent:a',
          'limit:daily:USD:a:b-_',
          'limit:daily:USD:a',
          'limit:USD',
          'limit:a:b:c:d',
        ),
        text,
      ),
      meter: fc.oneof(fc.constantFrom('USD', 'USD', 'b:c'), text),
      held: fc.oneof(fc.constant('0'), word),
      at: time,
      cellMs: fc.oneof(time, fc.constant(864_000)),
      keepMs: fc.oneof(time, fc.constant(32 * 86_400_000)),
      from: time,
      until: time,
      max: word,
      draws: fc.array(fc.tuple(word, word), { maxLength: 2 }),
      laterField: text,
    },
    { requiredKeys: ['kind', 'key', 'meter', 'held', 'at', 'cellMs'] },
  );
  const facts = fc.record(
    { tool: word, scope: pairs, argsHash: word, cost: pairs, resource: text },
    { requiredKeys: ['tool', 'scope', 'argsHash', 'cost'] },
  );
  const required = {
    state: fc.constantFrom('running', 'done', 'released', 'a later state'),
    attempt: word,
    facts,
    startedAt: time,
    leaseEnd: time,
    keepMs: time,
    keyed: fc.boolean(),
    claims: fc.array(claim, { maxLength: 3 }),
  };
  const record = fc.record(
    { ...required, marks: word, result: text, laterField: pairs },
    { requiredKeys: Object.keys(required) as never[] },
  );

  it('comes back whole, whatever its texts hold and whatever fields it gains', async () => {
    let inCells = 0;
    await fc.assert(
      fc.property(record, (value) => {
        const stored = valueText('call:a', value);
        if (!stored.startsWith('{')) inCells++;
        expect(asJson(valueIn(Buffer.from(stored).toString()))).toEqual(asJson(value));
        for (const separator of '\n\x1f\0') expect(stored).not.toContain(separator);
      }),
      SEEDED,
    );
    expect(inCells).toBeGreaterThan(100);
  });

  it('comes back whole after a record that differs from it in one thing', () => {
    const limit = { kind: 'limit', key: 'limit:a:USD:agent:x', meter: 'USD', held: '1', at: 9, cellMs: 5 };
    const first = {
      state: 'done',
      attempt: 'a',
      facts: { tool: 't', scope: { agent: 'x' }, argsHash: 'h', cost: {} },
      startedAt: 1,
      leaseEnd: 2,
      keepMs: 3,
      keyed: true,
      claims: [{ ...limit, draws: [['c', '1']] }],
    };
    for (const change of [
      {},
      { startedAt: 2 },
      { facts: { ...first.facts, scope: { agent: 'y' } } },
      { claims: [{ ...limit, draws: [['c', '2']] }] },
      { claims: [limit] },
      { claims: [...first.claims, limit] },
    ])
      for (const value of [first, { ...first, ...change }])
        expect(valueIn(valueText('call:a', value))).toEqual(value);
  });

  it('leaves any other value under such a key as JSON', () => {
    for (const value of [null, 1, 'a\tb', [], { state: 'done' }, { state: 'done', claims: [] }])
      expect(valueText('call:a', value)).toBe(JSON.stringify(value));
  });
});

describe('a page of the log', () => {
  const event = fc.record(
    {
      type: fc.constantFrom('allow', 'settle', 'deny'),
      at: fc.constantFrom(1, 2),
      id: word,
      scope: fc.constantFrom({ a: '1', b: '2' }, { b: '2', a: '1' }, { a: '1' }, { a: '2' }, { a: 3 }, null),
      argsHash: word,
      outcome: fc.constantFrom('done', 'unknown', undefined),
      counters: fc.constantFrom(
        [],
        ['a'],
        ['a', 'b'],
        { 0: 'a' },
        [1],
        ['limit:r:USD:a:1'],
        ['limit:r:USD:a:2', 'limit:r:USD:a.b:1:2', 'limit:r:USD:'],
      ),
    },
    { requiredKeys: ['type', 'at'] },
  );
  const runs = fc.tuple(
    event,
    fc.array(fc.record({ id: word, argsHash: word }), { maxLength: 2 }),
    fc.boolean(),
  );

  it('gives back the same JSON, so that its hash stays the same', async () => {
    await fc.assert(
      fc.property(fc.array(runs), (some) => {
        const events = some.flatMap(([first, changes, isNew]) => [
          isNew ? { ...first, laterField: 1 } : first,
          ...changes.map((change) => ({ ...first, ...change })),
        ]);
        expect(JSON.stringify(eventsInText(pageText(events)))).toBe(JSON.stringify(events));
      }),
      { ...SEEDED, numRuns: 200 },
    );
  });

  it('gives events that share no part', () => {
    const events = ['a', 'b'].map((id) => ({
      type: 'allow',
      at: 1,
      id,
      scope: { agent: 'a' },
      argsHash: id,
    }));
    const [first, second] = eventsInText(pageText(events)) as typeof events;
    first!.scope.agent = 'changed';
    expect(second).toEqual(events[1]);
  });
});

// A new field of every call fails these. Give it a cell or a column, or leave it out of the ordinary call.
it('keeps an ordinary call short', async () => {
  const [alone, together] = [await leftBy(1), await leftBy(64)];
  expect(alone.records[0]?.length).toBeLessThanOrEqual(116);
  expect(alone.log.length).toBeLessThanOrEqual(350);
  expect(together.log.length / 64).toBeLessThanOrEqual(130);
  expect((await leftBy(64, (id) => `agent-${id}`)).log.length / 64).toBeLessThanOrEqual(195);
});

it.each(['1', '1-busy'])(
  'reads, and stores again, all that the earlier release wrote in %s',
  async (fixture) => {
    const store = (await load.sqlite(fixture)).open();
    const entries = (await Array.fromAsync(store.entries())).flat();
    expect(entries.filter(([key, { value }]) => valueText(key, value)[1] === '\t').length).toBeGreaterThan(2);
    for (const [key, { value }] of entries) expect(valueIn(valueText(key, value))).toEqual(value);
    for (const { json } of await store.readLog({ limit: 10_000 })) {
      expect(JSON.stringify(eventsInText(json))).toBe(json);
      expect(JSON.stringify(eventsInText(pageText(JSON.parse(json))))).toBe(json);
    }
  },
);
