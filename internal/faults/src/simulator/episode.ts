import assert from 'node:assert/strict';
import { AdminError, NoEffectError, StoreUnavailableError, ToolTimeoutError } from '@pawl/core';
import { Fleet, isSetUpLate } from './fleet.ts';
import { Books } from './model/books.ts';
import { Model } from './model/model.ts';
import type { Version } from './model/rule-model.ts';
import { chooseRules } from './model/rules/index.ts';
import { Operator } from './operator.ts';
import { Provider } from './provider.ts';
import { Random, seedProcess } from './random.ts';
import type { Report } from './report.ts';
import { LARGE } from './terms.ts';
import { ProviderError, Tools } from './tools.ts';
import { nameIn, Versions } from './versions.ts';
import { type Action, Workload } from './workload.ts';
import { World } from './world.ts';

const EXPECTED_ERRORS = [AdminError, StoreUnavailableError, NoEffectError, ToolTimeoutError, ProviderError];

/** One seeded history: real guards and a real admin on a faulty network, checked against the model throughout. */
export class Episode {
  readonly #provider = new Provider();
  readonly #random: Random;
  readonly #report: Report;
  readonly #world: World;
  readonly #versions: Versions;
  readonly #workload: Workload;
  readonly #tools: Tools;
  readonly #fleet: Fleet;
  readonly #operator: Operator;

  constructor(seed: number, report: Report) {
    const random = (this.#random = new Random(seed));
    // Its own stream, so that an id more or less changes no choice.
    seedProcess(new Random(~seed));
    this.#report = report;
    const { time, server, weather } = (this.#world = new World(random, report));
    const books = new Books(this.#provider.ledger, weather);
    const model = new Model(books, time);
    const { latest } = (this.#versions = new Versions(random, chooseRules(books, random), report.count));
    this.#workload = new Workload(random);
    this.#tools = new Tools(random, time, this.#provider, books);
    this.#fleet = new Fleet(random, server, model, report, latest);
    this.#operator = new Operator(this.#fleet.startAdmin(latest), latest, books, this.#provider);
  }

  async run(steps: number): Promise<void> {
    const [random, world, versions, workload] = [this.#random, this.#world, this.#versions, this.#workload];
    const moves: [number, () => unknown][] = [
      [500, () => world.deliver()],
      [random.pick([250, 250, 20]), () => this.#tools.step()],
      [15, () => this.#tools.stepAll()],
      [150, () => this.#call(workload.next())],
      [80, () => world.pass(random.below(50))],
      [15, () => this.#watch(this.#operator.work(random, workload.job()))],
      [8, () => this.#watch(this.#operator.bill(random))],
      [2, () => Array.from({ length: 30 }, () => this.#call(workload.next()))],
      [2, () => world.pass(random.below(5000))],
      [1, () => world.jumpClock()],
      [3, () => world.jumpTo(random.pick([...versions.latest.rules.keys()])?.nextBoundary?.(world.time.now))],
      [2, () => this.#fleet.replaceWorker(versions.latest)],
      [1, () => this.#deploy(versions.edit())],
      [0.3, () => this.#fleet.replaceWorker(random.pick(versions.all) as Version)],
      [0.1, () => this.#fleet.replaceWorker(versions.forgetWas())],
    ];
    for (let step = 0; step < steps; step++) {
      await random.weighted(moves)?.();
      await world.rest();
    }
    await this.#finish();
  }

  /** Lets work go on in the background. It may be refused, but must not break in any other way. */
  #watch(work: Promise<unknown>): void {
    work.catch((error: unknown) => {
      const isExpected = EXPECTED_ERRORS.some((kind) => error instanceof kind) || isSetUpLate(error);
      if (!isExpected) this.#report.fail(error);
    });
  }

  /** The other workers go on with the versions that they have. */
  #deploy(version: Version): void {
    this.#fleet.replaceWorker(version);
    this.#operator.use(this.#fleet.startAdmin(version), version);
  }

  #call(action: Action): void {
    const { tool, args } = action;
    const { guard, process } = this.#fleet.anyWorker();
    // The scope tells the model when a call was made. An approval is bound to the scope, so a large call goes without.
    const scope =
      args.amount > LARGE ? action.scope : { ...action.scope, madeAt: `${this.#world.time.elapsedMs}` };
    const checked = guard
      .run({ tool: nameIn(process.version, tool), args, scope }, (context) =>
        this.#tools.run(action, process, context),
      )
      .then((outcome) => {
        if (!('value' in outcome)) {
          if (outcome.decision.code === 'store_unavailable')
            this.#report.count('refused with store_unavailable');
        } else if (tool === 'pay' || tool === 'safePay') {
          assert(outcome.value === args.key && this.#provider.ledger.has(args.key), 'A false result.');
        }
      });
    this.#watch(checked);
  }

  /** Ends the faults, gives the guards time to put things right, and checks what is left. */
  async #finish(): Promise<void> {
    const world = this.#world;
    for (let waitedMs = 0; waitedMs < 12_000; waitedMs += 250) {
      do {
        this.#tools.stepAll();
        await world.drain();
      } while (!this.#tools.isIdle);
      world.time.pass(250);
    }
    world.time.jump(3_600_000);
    let closed = false;
    this.#operator.closeBooks().then(() => (closed = true), this.#report.fail);
    await world.drain();
    assert(closed, 'The admin did not answer.');
  }
}
