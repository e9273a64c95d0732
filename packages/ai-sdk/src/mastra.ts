// The adapter uses only public parts of `ai`. This file has all that it knows of Mastra, which runs the same tools.
import { isDeepStrictEqual } from 'node:util';
import { type Decision, NoEffectError } from '@pawl/core';
import type { RefusedError } from '@pawl/core/adapter';
import type { AnyTool, CallContext } from './options.ts';

const MAX_HALTS = 1000;
const TOOL_MARKER = Symbol.for('mastra.core.tool.Tool');

/** Mastra's steps keep only the text of a tool's error, so the latest halts are kept here, by call id and text. */
const halts = new Map<string, Decision>();

/** Whether a tool came from Mastra's `createTool`. */
export function isMastraTool(tool: object): boolean {
  return TOOL_MARKER in tool || 'requireApproval' in tool;
}

/**
 * Throws if a tool came from a Mastra whose tools are not as this file expects. Only an agent's run can show the rest:
 * how a schema's error, the history and a tool's error look. Were those to change, every call would still be judged.
 */
export function checkMastraTool(tool: object): void {
  const Tool = TOOL_MARKER in tool ? rootClassOf(tool) : undefined;
  if (Tool === undefined) return;
  const missing =
    ['requireApproval', 'needsApprovalFn', 'beforeApproval'].find((field) => !(field in tool)) ??
    (passesContextOn(Tool) ? undefined : 'context') ??
    (stopsChangedInput(Tool) ? undefined : 'inputSchema');
  if (missing === undefined) return;
  throw new Error(
    `Pawl cannot find a tool's ${missing} in this version of Mastra. Upgrade @pawl/ai-sdk, or go back to a version that it supports.`,
  );
}

type ToolClass = new (definition: object) => AnyTool;

/** A tool that was copied with a spread has none. */
function rootClassOf(object: object): ToolClass | undefined {
  const parent: object | null = Object.getPrototypeOf(object);
  if (parent === null || parent === Object.prototype) return undefined;
  return rootClassOf(parent) ?? (parent.constructor as ToolClass);
}

/** Whether the body of a tool of our own starts at once, with the guard's signal and a `suspend` that can be watched. */
function passesContextOn(Tool: ToolClass): boolean {
  const { signal } = new AbortController();
  const context = { agent: { toolCallId: 'probe', messages: [], suspend: () => {} } };
  const hasSuspended = watchSuspension(context);
  const execute = (_input: unknown, given: CallContext): unknown =>
    given.abortSignal === signal && given.agent?.suspend?.();
  const probe = new Tool({ id: 'probe', description: 'Probe.', execute });
  Promise.resolve(startMastraTool(probe, {}, context, signal)).catch(() => {});
  return hasSuspended?.() === true;
}

/** Whether a tool of our own does not start with an input that its schema has changed. */
function stopsChangedInput(Tool: ToolClass): boolean {
  let wasParsed = false;
  const validate = (): object => {
    wasParsed = true;
    return { value: { isChanged: true } };
  };
  const jsonSchema = { input: () => ({ type: 'object' }), output: () => ({ type: 'object' }) };
  const inputSchema = { '~standard': { version: 1, vendor: 'pawl', validate, jsonSchema } };
  let hasStarted = false;
  const probe = new Tool({
    id: 'probe',
    description: 'Probe.',
    inputSchema,
    execute: () => (hasStarted = true),
  });
  Promise.resolve(startMastraTool(probe, {}, {}, new AbortController().signal)).catch(() => {});
  return wasParsed && !hasStarted;
}

/** Whether a tool's own `beforeApproval` has ended the call. */
export function isTurnedDown(answer: unknown): boolean {
  return (answer as { proceed?: unknown } | undefined)?.proceed === false;
}

/** A Mastra tool's own setting for approvals. That of an MCP client's tool is a function beside it. */
export function ownApproval({ needsApprovalFn, requireApproval }: AnyTool): AnyTool['needsApproval'] {
  return needsApprovalFn ?? requireApproval;
}

/** The part of a context that is about the call. Mastra nests it for its own kind of tool. */
export function callIn(context: CallContext | undefined): CallContext | undefined {
  return context?.agent ?? context;
}

/**
 * Starts a Mastra tool with the guard's signal. It parses its input again unless it gets the very context that the
 * agent made for the call. Should it parse all the same, it must not run what was never judged.
 */
export function startMastraTool(
  tool: AnyTool,
  input: unknown,
  context: CallContext,
  signal: AbortSignal,
): unknown {
  const { abortSignal } = context;
  const inputSchema = tool.inputSchema as Schema | undefined;
  try {
    if (inputSchema) Reflect.set(tool, 'inputSchema', keeping(input, inputSchema));
    return tool.execute(input, Object.assign(context, { abortSignal: signal }));
  } finally {
    context.abortSignal = abortSignal;
    if (inputSchema) Reflect.set(tool, 'inputSchema', inputSchema);
  }
}

/** A Standard Schema. Mastra refuses one that answers with a promise. */
interface Schema {
  '~standard'?: { validate(input: unknown): object };
}

/** A copy of a schema that throws where it would change the input. */
function keeping(input: unknown, schema: Schema): Schema {
  const standard = schema['~standard'];
  if (standard === undefined) return schema;
  const validate = (given: unknown): object => {
    const result = standard.validate(given);
    if ('issues' in result && result.issues) return result;
    if (!('value' in result) || isDeepStrictEqual(result.value, input)) return result;
    throw new NoEffectError(
      "The tool's schema changed its input after the policy had read it. Leave the call to an agent, or pass an input that the schema keeps.",
    );
  };
  return Object.create(schema, { '~standard': { value: { ...standard, validate } } }) as Schema;
}

/** Whether a Mastra tool has returned the error of one of its schemas, from before or after its own code. */
export function isValidationError(result: object): boolean {
  return 'validationErrors' in result && 'error' in result && result.error === true;
}

/** Lets a body tell that it has called `suspend`. Mastra then drops its result, and on resume runs it from the top. */
export function watchSuspension(context: CallContext | undefined): (() => boolean) | undefined {
  const call = callIn(context);
  const suspend = call?.suspend;
  if (call === undefined || suspend === undefined) return undefined;
  let hasSuspended = false;
  call.suspend = (...args) => {
    hasSuspended = true;
    return suspend(...args);
  };
  return () => hasSuspended;
}

/** The first of the calls that end the history unanswered. Without one, each call is a turn of its own. */
export function firstOpenCall({ getMessages }: CallContext): object | undefined {
  const parts = getMessages?.().at(-1)?.content.parts ?? [];
  return parts[parts.findLastIndex((part) => part.toolInvocation?.state !== 'call') + 1];
}

/** Notes a refusal that halts its run. */
export function noteHalt(toolCallId: string | undefined, { decision, message }: RefusedError): void {
  if (!decision.halt) return;
  const key = JSON.stringify([toolCallId, message]);
  halts.delete(key);
  halts.set(key, decision);
  if (halts.size > MAX_HALTS) halts.delete(halts.keys().next().value as string);
}

/** The halt that a tool's output stands for, if it is the text of one. */
export function notedHalt(toolCallId: string | undefined, output: unknown): Decision | undefined {
  const { type, value } = (output ?? {}) as { type?: unknown; value?: unknown };
  return type === 'error-text' && typeof value === 'string'
    ? halts.get(JSON.stringify([toolCallId, value]))
    : undefined;
}
