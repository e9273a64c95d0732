import { it } from 'vitest';
import { History } from './history.ts';

const SEEDS = Number(process.env.PAWL_SEEDS ?? 500);

it(
  'keeps each period within its maximum and credits while hosts disagree on the time',
  async () => {
    for (let seed = 1; seed <= SEEDS; seed++) {
      const history = new History(seed);
      try {
        await history.play(3);
      } catch (cause) {
        throw new Error(`Seed ${seed} failed after:\n${history.lines.join('\n')}`, { cause });
      } finally {
        await history.close();
      }
    }
  },
  SEEDS * 200,
);
