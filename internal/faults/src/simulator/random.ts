import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { randomId } from '../../../../packages/core/src/values/random-id.ts';

/** Choices that depend on a seed alone. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  /** From 0 up to 1: a counter, put through an integer hash. */
  next(): number {
    let bits = (this.#state = (this.#state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  below(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  pick<T>(items: readonly [T, ...T[]]): T;
  pick<T>(items: readonly T[]): T | undefined;
  pick<T>(items: readonly T[]): T | undefined {
    return items[this.below(items.length)];
  }

  weighted<T>(choices: readonly [weight: number, choice: T][]): T | undefined {
    let left = this.next() * choices.reduce((sum, [weight]) => sum + weight, 0);
    return choices.find(([weight]) => (left -= weight) < 0)?.[1];
  }
}

/** Takes over this process's sources of chance, so that ids and secrets repeat with the seed too. */
export function seedProcess(random: Random): void {
  const hex = (): string => (2 ** 32 + random.below(2 ** 32)).toString(16).slice(1);
  let wasAsked = false;
  Math.random = () => random.next();
  Object.assign(crypto, {
    randomUUID: () => `${hex()}-0000-4000-8000-${hex()}${hex().slice(4)}`,
    randomBytes(size: number) {
      wasAsked = true;
      return Buffer.from(Array.from({ length: size }, () => random.below(256)));
    },
  });
  syncBuiltinESMExports();
  // Ids are made in batches, and what is left of the last one is from before the seed.
  do randomId();
  while (!wasAsked);
}
