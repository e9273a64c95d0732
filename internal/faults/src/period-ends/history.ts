import assert from 'node:assert/strict';
import { type Admin, createAdmin, createGuard, type Guard, type Policy, type Store } from '@pawl/core';
import { Random } from '../simulator/random.ts';
import { Server } from '../simulator/server.ts';
import { type Call, Tally } from './tally.ts';

const MINUTE = 60_000;
/** So far ahead that the server removes no entry by itself. */
const START = Date.UTC(2100, 0, 1);
const STEPS_PER_STAGE = 24;
const scope = { tenant: 'acme' };
const OPS = { by: 'ops' };
const policy: Policy = {
  version: 1,
  tools: { buy: { effect: 'pay', cost: { USD: '$.amount' }, key: 'none' } },
  rules: [{ id: 'plan', type: 'limit', meter: 'USD', max: 'lookup', window: 'lookup', per: ['tenant'] }],
};

type Host = { guard: Guard; admin: Admin; skewMs: number };
type Move = (host: Host) => unknown;

/** One seeded history of hosts that each look up the period by their own clock, and decide on what they remember. */
export class History {
  /** What has happened so far. */
  readonly lines: string[] = [];
  readonly #random: Random;
  readonly #tally = new Tally();
  readonly #hosts: [Host, ...Host[]];
  /** It reads under the lock, and so refreshes no host's memory. */
  readonly #auditor: Admin;
  readonly #periodMs: number;
  readonly #maxima: number[] = [];
  readonly #open = new Map<string, Call>();
  readonly #done = new Map<string, Call>();
  #now = START;

  constructor(seed: number) {
    const random = (this.#random = new Random(seed));
    this.#periodMs = random.pick([5 * MINUTE, 30 * 24 * 60 * MINUTE]);
    const clock = {
      get now() {
        return Date.now();
      },
    };
    const server = new Server(clock, { send: (_link, serve) => serve(true) }, () => {});
    const connect = (how: 'locking' | 'optimistic'): Store =>
      this.#atOwnTime(server[how]({ dead: false, duplicates: false }, () => {}));
    const host = (skewMs: number): Host => {
      const options = { store: connect('optimistic'), policy, storeTimeoutMs: MINUTE };
      const lookups = { plan: () => this.#lookUp(skewMs) };
      return { guard: createGuard({ ...options, lookups }), admin: createAdmin(options), skewMs };
    };
    this.#hosts = [
      host(MINUTE),
      host(0),
      host(random.below(MINUTE)),
      host(random.below(2 * MINUTE) - MINUTE),
    ];
    this.#auditor = createAdmin({ store: connect('locking'), policy, storeTimeoutMs: MINUTE });
  }

  async play(ends: number): Promise<void> {
    const random = this.#random;
    // The tally is most exact without these, so each is left out of some histories.
    const sometimes = (weight: number): number => random.pick([0, weight, 2 * weight]);
    const moves: [number, Move][] = [
      [10, (one) => this.#begin(one)],
      [4, (one) => this.#settle(one, (held) => held - random.pick([0, random.below(held)]))],
      [3, (one) => this.#settle(one, () => undefined)],
      [sometimes(3), (one) => this.#settle(one, (held) => held + 1 + random.below(6))],
      [sometimes(2), (one) => this.#correct(one)],
      [sometimes(2), (one) => this.#adjust(one)],
      [sometimes(1), ({ guard }) => guard.renew(random.pick([...this.#open.keys()]) ?? '', this.#lease())],
      [random.pick([0, 0.3, 2]), (one) => this.#topUp(one)],
      [sometimes(2), ({ skewMs }) => (this.#maxima[this.#periodAt(skewMs)] = this.#anyMax())],
      [sometimes(1), () => (this.#now += random.below(random.pick([1000, MINUTE / 2])))],
    ];
    let [host] = this.#hosts;
    for (let end = 1; end <= ends; end++) {
      for (const offsetMs of [-random.below(random.pick([MINUTE, 2 * MINUTE])), random.below(5000)]) {
        this.#now = Math.max(this.#now, START + end * this.#periodMs + offsetMs);
        for (let step = 0; step < STEPS_PER_STAGE; step++) {
          // While one host acts, the others' memory ages.
          if (random.chance(0.6)) host = random.pick(this.#hosts);
          await random.weighted(moves)?.(host);
        }
      }
    }
    while (this.#open.size > 0) await this.#settle(random.pick(this.#hosts), (held) => held);
    const { held } = await this.#auditor.usage('plan', scope);
    assert.equal(held, '0', 'Something stays held with no call running.');
    assert.deepEqual((await this.#auditor.verify()).differences, []);
  }

  async close(): Promise<void> {
    for (const { guard } of this.#hosts) await guard.close();
  }

  async #begin(host: Host): Promise<void> {
    const [period, amount] = [this.#periodAt(host.skewMs), 1 + this.#random.below(6)];
    const begun = await host.guard.begin({ tool: 'buy', args: { amount }, scope }, this.#lease());
    const code = 'decision' in begun ? begun.decision.code : begun.status;
    this.#note(host, `begins ${amount} in period ${period} of ${this.#maxima[period]}: ${code}`);
    if (period < this.#periodAt(0)) return assert.equal(code, 'lookup_failed');
    this.#tally.answer(period, this.#maxima[period] ?? 0);
    if (begun.status === 'held') return void this.#open.set(begun.id, this.#tally.admit(period, amount));
    assert.equal(code, 'limit_exceeded');
    this.#tally.refuse(period, amount);
  }

  async #settle(host: Host, costOf: (held: number) => number | undefined): Promise<void> {
    const [id, call] = this.#random.pick([...this.#open]) ?? [];
    if (!id || !call) return;
    const cost = costOf(call.held);
    await host.guard.settle(id, cost ? { happened: true, cost: { USD: cost } } : { happened: false });
    const drawn = await this.#drawn();
    this.#note(host, `settles ${call.held} of period ${call.period} at ${cost}, with ${drawn} of credit`);
    this.#tally.charge(call, cost ?? 0, drawn);
    this.#open.delete(id);
    if (cost) this.#done.set(id, call);
  }

  async #correct(host: Host): Promise<void> {
    const [id, call] = this.#random.pick([...this.#done].slice(-8)) ?? [];
    const cost = this.#random.below(9);
    if (!id || !call || cost === call.cost) return;
    await host.admin.correct(id, { cost: { USD: cost }, ...OPS });
    const drawn = await this.#drawn();
    this.#note(host, `corrects ${call.cost} of period ${call.period} to ${cost}, with ${drawn} of credit`);
    if (cost > call.cost) this.#tally.charge(call, cost - call.cost, drawn);
    else this.#tally.refund(call, call.cost - cost, -drawn);
  }

  async #adjust(host: Host): Promise<void> {
    const cost = 1 + this.#random.below(6);
    await host.admin.adjust({ scope, cost: { USD: cost }, ...OPS });
    const drawn = await this.#drawn();
    this.#note(host, `adjusts by ${cost}, with ${drawn} of credit`);
    this.#tally.charge({ period: this.#periodAt(0), held: 0, cost: 0, drawn: 0 }, cost, drawn);
  }

  async #topUp(host: Host): Promise<void> {
    const amount = 1 + this.#random.below(12);
    await host.admin.topUp('plan', scope, { amount, ...OPS });
    this.#note(host, `tops up ${amount}`);
    this.#tally.credit += amount;
  }

  /** What credits have paid that the tally has yet to be told. */
  async #drawn(): Promise<number> {
    const { credits } = await this.#auditor.usage('plan', scope);
    return credits.reduce((sum, one) => sum - Number(one.amount) + Number(one.spent), this.#tally.credit);
  }

  #lookUp(skewMs: number): { max: number; period: { start: number; end: number } } {
    const period = this.#periodAt(skewMs);
    const start = START + period * this.#periodMs;
    return { max: (this.#maxima[period] ??= this.#anyMax()), period: { start, end: start + this.#periodMs } };
  }

  #periodAt(skewMs: number): number {
    return Math.floor((this.#now + skewMs - START) / this.#periodMs);
  }

  #anyMax(): number {
    return this.#random.pick([0, 5, 10, 15, 30]);
  }

  #lease(): { leaseMs: number } {
    return { leaseMs: this.#random.pick([1000, 10 * MINUTE, 10 * MINUTE]) };
  }

  #note(host: Host, what: string): void {
    const [period, ms] = [this.#periodAt(0), (this.#now - START) % this.#periodMs];
    this.lines.push(`${period}+${ms}: host ${this.#hosts.indexOf(host)} ${what}`);
  }

  /** The server keeps the real time, so that a jump of this history's clock refreshes nothing. */
  #atOwnTime(store: Store): Store {
    return {
      ...store,
      withLock: (keys, decide) => store.withLock(keys, (entries) => decide(entries, this.#now)),
    };
  }
}
