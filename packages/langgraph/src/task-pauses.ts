import { isDeepStrictEqual } from 'node:util';
import { type GraphInterrupt, interrupt } from '@langchain/langgraph';
import type { CallContext } from './options.ts';
import type { Defaults } from './schema-defaults.ts';
import { type Scratchpad, type Task, taskOf, withPad } from './sdk-internals.ts';

// LangGraph keeps one list of answers for each task, and hands them to `interrupt()` calls by position. A call
// that is approved or replayed on a later pass skips its interrupts, which would pass its answers to the next
// one that asks. So each guarded call gets a list of its own, and the lists are saved as one ledger at the end of
// the task's list.

interface Ledger {
  pawl: 'answers';
  /** How many pauses came before. As many blanks follow the ledger, so that each pause has its own interrupt id. */
  round: number;
  /** Who gets the next resume value: no one, a subgraph or task that finds it by itself, or the call named. */
  waiting: 'approval' | 'nested' | { call: string };
  answers: [call: string, values: unknown[]][];
  /** By call. A ledger of an earlier release has none. */
  defaults?: Record<string, Defaults>;
}

const tasks = new WeakMap<Scratchpad, TaskPauses>();

/** The interrupts of one pass through one task. */
export class TaskPauses {
  readonly #pad: Scratchpad;
  readonly #task: Task;
  readonly #previous: Ledger | undefined;
  readonly #answers: Map<string, unknown[]>;
  readonly #defaults: Record<string, Defaults>;
  readonly #entries = new Map<string, number>();
  readonly #wasAnswered: boolean = false;
  #raised: GraphInterrupt | undefined;

  /** The pauses of the task that a config belongs to, or undefined where nothing can pause. */
  static of(config: CallContext): TaskPauses | undefined {
    const task = taskOf(config);
    if (task === undefined) return undefined;
    const { pad } = task;
    const at = pad.resume.findIndex((value) => (value as Partial<Ledger> | null)?.pawl === 'answers');
    const known = tasks.get(pad);
    if (known && at <= pad.interruptCounter) return known;
    // LangGraph offers a bare resume value again on every later pass, also on one that is resumed by id.
    if (at >= 0 && task.isResumedById) pad.consumeNullResume();
    const pauses = new TaskPauses(task, at);
    tasks.set(pad, pauses);
    return pauses;
  }

  private constructor(task: Task, ledgerAt: number) {
    const { pad } = task;
    const [ledger, ...after] = (ledgerAt < 0 ? [] : pad.resume.splice(ledgerAt)) as [Ledger?, ...unknown[]];
    this.#pad = pad;
    this.#task = task;
    this.#previous = ledger;
    this.#answers = new Map(ledger?.answers);
    this.#defaults = { ...ledger?.defaults };
    if (ledger === undefined) return;
    task.save();
    if (ledger.waiting === 'nested') return;
    const [answer = pad.consumeNullResume()] = after.slice(ledger.round);
    this.#wasAnswered = answer !== undefined;
    if (ledger.waiting !== 'approval' && this.#wasAnswered)
      this.#answers.set(ledger.waiting.call, [...(this.#answers.get(ledger.waiting.call) ?? []), answer]);
  }

  /** Whether the body of some call has paused this task, and so has been admitted already. */
  get hasStarted(): boolean {
    return this.#answers.size > 0;
  }

  /** What the schema has filled in for a call. Whatever is added to it is saved with the next pause. */
  defaultsOf(call: string): Defaults {
    return (this.#defaults[call] ??= {});
  }

  /** Pauses the graph. Whatever it is resumed with is dropped. */
  forApproval(value: unknown): GraphInterrupt {
    return this.#raise('approval', () => newInterrupt(value));
  }

  /** Gives a call its own answers. `call` must be the same on every pass. */
  lane(call: string, config: CallContext): Lane {
    const key = this.#enter(call);
    const own: Partial<Scratchpad> = { resume: [...(this.#answers.get(key) ?? [])], interruptCounter: -1 };
    if (this.#previous?.waiting !== 'nested') own.nullResume = undefined;
    const holder = (name: string | symbol): object => (name in own ? own : this.#pad);
    const pad = new Proxy(own as Scratchpad, {
      get: (_, name) => Reflect.get(holder(name), name) as unknown,
      set: (_, name, value) => Reflect.set(holder(name), name, value),
    });

    return {
      configurable: withPad(config, pad),
      paused: (error) => {
        this.#answers.set(key, pad.resume);
        if (!isPaused(pad)) return this.#raise('nested', () => error);
        return this.#raise({ call: key }, () => {
          const [{ id } = {}] = newInterrupt(undefined).interrupts;
          error.interrupts = error.interrupts.map((asked) => ({ ...asked, id }));
          return error;
        });
      },
    };
  }

  /** Tells apart the calls of one pass that have the same name. */
  #enter(call: string): string {
    const entry = (this.#entries.get(call) ?? 0) + 1;
    this.#entries.set(call, entry);
    return `${entry}:${call}`;
  }

  /** A task shows one interrupt at a time, so later ones repeat the first, and ask again on the next pass. */
  #raise(waiting: Ledger['waiting'], create: () => GraphInterrupt): GraphInterrupt {
    const pad = this.#pad;
    if (this.#raised) return this.#raised;
    // Code outside the guard has paused the task, and the next answer is its own.
    if (isPaused(pad)) return create();

    const unread = pad.consumeNullResume();
    if (unread !== undefined && this.#previous === undefined) pad.resume.push(unread);
    const { round: last = -1, waiting: waited } = this.#previous ?? {};
    // A question that is asked again without having been answered keeps its id.
    const round = !this.#wasAnswered && isDeepStrictEqual(waited, waiting) ? last : last + 1;
    const ledger: Ledger = {
      pawl: 'answers',
      round,
      waiting,
      answers: [...this.#answers],
      defaults: this.#defaults,
    };
    pad.resume.push(ledger, ...Array<null>(round).fill(null));
    pad.interruptCounter = pad.resume.length - 1;
    this.#task.save();
    return (this.#raised = create());
  }
}

/** One call's view of its task. */
export interface Lane {
  /** What the call's config has to hold. */
  configurable: Record<string, unknown>;
  /** Takes the interrupt that the call raised, and gives the one to throw. */
  paused(error: GraphInterrupt): GraphInterrupt;
}

function isPaused({ interruptCounter, resume }: Scratchpad): boolean {
  return interruptCounter >= resume.length;
}

function newInterrupt(value: unknown): GraphInterrupt {
  try {
    interrupt(value);
  } catch (error) {
    return error as GraphInterrupt;
  }
  throw new Error('interrupt() did not pause the graph. This version of LangGraph is not supported.');
}
