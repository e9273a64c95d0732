import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { MUTANTS } from './mutants/mutants.ts';

// The simulator takes over the timers of its process, so it gets one of its own.
async function run(script: string, ...args: unknown[]) {
  const command = [fileURLToPath(new URL(script, import.meta.url)), ...args.map(String)];
  return (await promisify(execFile)(process.execPath, command, { maxBuffer: 1e8 })).stdout;
}

it('agrees with the model through every kind of fault', async () => {
  const report = await run('./simulate.ts', 160_000, 1);
  for (const seen of [
    'fault: crash',
    'fault: clock jump back',
    'fault: clock jump forward',
    'fault: clock jump to the end of a period',
    'fault: commit landed with no one waiting',
    'fault: duplicate after a commit',
    'fault: error after a commit',
    'fault: silence after a commit',
    'edit: settings',
    'edit: rename',
    'change appended',
    'change appended with a fold',
    'change not tolerated',
    'allow as a retry',
    'allow with an approval',
    'deny circuit_open',
    'deny concurrency_exceeded',
    'deny flow_denied',
    'deny job_halted',
    'deny limit_exceeded',
    'deny lookup_failed',
    'deny loop_detected',
    'deny outcome_unknown',
    'deny paused',
    'deny policy_changed',
    'resolve done',
    'resolve no_effect',
    'settle stale',
    'approve',
    'breaker_close',
    'correct',
    'draw',
    'revoke',
    'replay',
    'reset',
  ])
    expect(report).toContain(`${seen}: `);
  expect(report).toContain('160000 steps from seed 1 agree with the model.');
}, 180_000);

it('repeats a history exactly from its seed, alone or after others', async () => {
  const trace = (steps, seed) => run('./simulate.ts', steps, seed, '--trace');
  const [both, second] = await Promise.all([trace(8000, 7), trace(4000, 8)]);
  const events = (text) => text.split('\n').filter((line) => line.includes('{'));
  expect(events(second).length).toBeGreaterThan(500);
  expect(events(both).slice(-events(second).length)).toEqual(events(second));
});

it('has one place in the engine for each mutant', () => {
  for (const [name, [file, right]] of Object.entries(MUTANTS)) {
    const source = readFileSync(
      new URL(`../../../packages/core/src/engine/${file}`, import.meta.url),
      'utf8',
    );
    expect(source.split(right).length - 1, name).toBe(1);
  }
});

it('catches a fault that is planted in the engine, and gives its seed', async () => {
  expect(await run('./mutants/main.ts', 'forgets its holds')).toMatch(/^Caught at seed \d+: .* forbids/);
});
