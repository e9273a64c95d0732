import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SeenContent } from './seen-content.ts';

const byLetter = { count: async (text: string) => text.length };

test('text is counted once, however it is split into chunks, snapshots and delegations', async () => {
  const step = fc.record({ text: fc.string(), snapshot: fc.boolean(), newTurn: fc.boolean() });
  await fc.assert(
    fc.asyncProperty(fc.array(step), async (steps) => {
      let seen = new SeenContent(byLetter, 0);
      let [whole, charged] = ['', 0];
      for (const { text, snapshot, newTurn } of steps) {
        whole += text;
        seen.see('a', { text: snapshot ? whole : text, files: 0 }, !snapshot);
        if (!newTurn) continue;
        charged += (await seen.count())().tokens;
        seen = new SeenContent(byLetter, 0, seen.marks());
      }
      expect(charged + (await seen.count())().tokens).toBe(whole.length);
    }),
    { seed: 1 },
  );
});

test('a tokenizer that throws leaves a count of bytes, marked as rough', async () => {
  const seen = new SeenContent({ count: () => Promise.reject(new Error('broken')) }, 0);
  seen.see('a', { text: '漢字'.repeat(5), files: 0 }, false);
  expect((await seen.count())()).toEqual({ tokens: 10, rough: true });
});

test('artifacts past the bound on their number are still counted', async () => {
  const seen = new SeenContent(byLetter, 0);
  for (let index = 0; index < 12_000; index++) seen.see(String(index), { text: 'x', files: 0 }, false);
  expect([(await seen.count())().tokens, seen.marks().length]).toEqual([12_000, 500]);
});
