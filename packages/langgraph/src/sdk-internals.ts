// All that the adapter relies on and LangGraph or LangChain do not promise. The checks at the end run when a tool, a
// node or a model is wrapped. Methods that they declare for subclasses, such as `_generate` and `runTool`, are
// overridden where they are needed, and checked here.
import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { type Runnable, RunnableLambda } from '@langchain/core/runnables';
import { AsyncLocalStorageProviderSingleton } from '@langchain/core/singletons';
import { StructuredTool, tool } from '@langchain/core/tools';
import { Annotation, interrupt, START, StateGraph } from '@langchain/langgraph';
import type { CallContext } from './options.ts';

const CHECKPOINTER = '__pregel_checkpointer';
const SCRATCHPAD = '__pregel_scratchpad';
const SEND = '__pregel_send';
/** Only a run can show this one. If it moved, a tool's own `interrupt()` could get a stale answer, as it does unguarded. */
const RESUME_MAP = '__pregel_resume_map';
const RESUME = '__resume__';
const SEPARATE_CONFIG = '_separateRunnableConfigFromCallOptionsCompat';

/** The answers of one task, which LangGraph hands to its `interrupt()` calls by position. */
export interface Scratchpad {
  resume: unknown[];
  interruptCounter: number;
  /** A resume value that names no interrupt. */
  nullResume: unknown;
  consumeNullResume(): unknown;
}

/** A task that can pause. */
export interface Task {
  pad: Scratchpad;
  isResumedById: boolean;
  /** Saves the pad's answers for the next pass. */
  save(): void;
}

type Send = (writes: [channel: string, value: unknown][]) => void;

/** The task that a config belongs to, or undefined where nothing can pause. */
export function taskOf({ configurable }: CallContext): Task | undefined {
  const pad = configurable?.[SCRATCHPAD] as Scratchpad | undefined;
  if (!pad || !configurable?.[CHECKPOINTER]) return undefined;
  const send = configurable[SEND] as Send;
  return {
    pad,
    isResumedById: Boolean(configurable[RESUME_MAP]),
    save: () => send([[RESUME, [...pad.resume]]]),
  };
}

/** The `configurable` under which `interrupt()` reads another pad, and saves no answers. */
export function withPad({ configurable }: CallContext, pad: Scratchpad): Record<string, unknown> {
  const shared = configurable?.[SEND] as Send;
  const send: Send = (writes) => shared(writes.filter(([channel]) => channel !== RESUME));
  return { ...configurable, [SCRATCHPAD]: pad, [SEND]: send };
}

let wrapperSource: string | undefined;

/** Whether a tool's `func` is the wrapper that `tool()` adds, which drops the result after an abort. */
export function dropsLateResults(func: unknown): boolean {
  wrapperSource ??= String(tool(() => '', { name: 'probe', schema: { type: 'object' } }).func);
  return String(func) === wrapperSource;
}

/** A node that runs `run`, and in which LangGraph still finds the subgraph, since it looks among a node's steps. */
export function showingSubgraph(
  run: (state: unknown, config: CallContext) => unknown,
  subgraph: unknown,
): Runnable {
  return Object.assign(RunnableLambda.from(run), { steps: [subgraph] });
}

/** The first of these fields that a model was constructed with, as opposed to one that has a default. */
export function constructedWith(model: BaseChatModel, ...fields: string[]): unknown {
  return fields
    .map((field): unknown => model.lc_kwargs[field])
    .find((value) => value !== undefined && value !== null);
}

/** The method that makes a copy of a model pass the run's config on to `_generate`, as the option `key`. */
export function passingConfig(model: BaseChatModel, key: symbol): object {
  return {
    [SEPARATE_CONFIG](given: BaseChatModel['ParsedCallOptions']) {
      const [config, callOptions] = model[SEPARATE_CONFIG](given);
      return [config, { ...callOptions, [key]: config }];
    },
  };
}

/** Throws unless a chat model has the parts that metering replaces or reads. */
export function checkChatModel(model: BaseChatModel): void {
  checkLangGraph();
  for (const name of ['_generate', '_streamResponseChunks', '_streamChatModelEvents', SEPARATE_CONFIG])
    check(`a model's ${name}`, () => isOverridable(model, name));
  check("a model's _llmType", () => typeof model._llmType === 'function');
  check("a model's lc_kwargs", () => typeof model.lc_kwargs === 'object');
  check("a model's caller", () => typeof model.caller.callWithOptions === 'function');
}

/** Throws unless a `ToolNode` runs its turns and calls through the methods that are overridden. */
export function checkToolNode(node: object): void {
  for (const name of ['run', 'runTool']) check(`a ToolNode's ${name}`, () => isOverridable(node, name));
}

/** Whether an object has a method that one of its classes calls. Only a run would reach it, so the source has to tell. */
function isOverridable(object: object, name: string): boolean {
  if (typeof Reflect.get(object, name) !== 'function') return false;
  for (let kind: unknown = object.constructor; kind; kind = Object.getPrototypeOf(kind))
    if (typeof kind === 'function' && String(kind).includes(`this.${name}(`)) return true;
  return false;
}

let isChecked = false;

/** Throws unless LangGraph behaves as this file expects. It tries that once, on a task and a graph of its own. */
export function checkLangGraph(): void {
  if (isChecked) return;
  check("a task's answers to interrupt()", () => {
    const pad: Scratchpad = {
      resume: ['first'],
      interruptCounter: -1,
      nullResume: 'bare',
      consumeNullResume: () => 'bare',
    };
    const channels: string[] = [];
    const send: Send = (writes) => channels.push(...writes.map(([channel]) => channel));
    const configurable = { [CHECKPOINTER]: true, [SCRATCHPAD]: pad, [SEND]: send };
    const ask = (): unknown[] => [interrupt(''), interrupt('')];
    const answers = AsyncLocalStorageProviderSingleton.runWithConfig({ configurable }, ask);
    return [answers, pad.resume].every((list) => list.join() === 'first,bare') && channels.includes(RESUME);
  });
  // A tool reaches `_call` only after it has waited for its schema.
  check("a tool's _call", () => String(StructuredTool).includes('this._call('));
  check("a tool's signal", () => {
    const { signal } = new AbortController();
    let given: unknown;
    const { func } = tool((_, config) => (given = config.signal), {
      name: 'probe',
      schema: { type: 'object' },
    });
    void AsyncLocalStorageProviderSingleton.runWithConfig({ signal }, () =>
      func({}, undefined, { signal: undefined }),
    );
    return given === signal;
  });
  check("a node's subgraph", () => {
    const State = Annotation.Root({ field: Annotation<string> });
    const graphOf = (node: Runnable): Runnable & { getSubgraphs(): Iterable<unknown> } =>
      new StateGraph(State).addNode('probe', node).addEdge(START, 'probe').compile();
    const run = (): object => ({});
    const graph = graphOf(showingSubgraph(run, graphOf(RunnableLambda.from(run))));
    return [...graph.getSubgraphs()].length === 1;
  });
  isChecked = true;
}

function check(what: string, holds: () => boolean): void {
  let cause: unknown;
  try {
    if (holds()) return;
  } catch (error) {
    cause = error;
  }
  throw new Error(
    `Pawl cannot find ${what} in this version of LangGraph or LangChain. Upgrade @pawl/langgraph, or go back to a version that it supports.`,
    { cause },
  );
}
