import { hashOf, type Fields, fieldsOf, isFields } from '@pawl/kit';
import { codeOf } from './errors.ts';
import { listOf, textOf } from './json.ts';
import type { Dialect } from './operation.ts';

/** What a task's state means for its hold. `authorizing` is auth-required, which may resume with no message. */
export type Phase = 'working' | 'authorizing' | 'waiting' | 'finished';

const PHASES: ReadonlyMap<string, Phase> = new Map([
  ...['completed', 'failed', 'canceled', 'cancelled', 'rejected'].map(
    (state) => [state, 'finished'] as const,
  ),
  ['input-required', 'waiting'],
  ['auth-required', 'authorizing'],
]);

/** The enum's names by number, which protobuf's JSON form may give in their place. */
const NUMBERED = [
  '',
  '',
  '',
  'completed',
  'failed',
  'canceled',
  'input-required',
  'rejected',
  'auth-required',
];

/** One reply or stream event, in a form that is the same for every version and binding. */
export interface Sighting {
  kind: 'task' | 'status' | 'artifact' | 'message';
  taskId: string | undefined;
  contextId: string | undefined;
  phase: Phase;
  /** Tells one status from the next. Empty if the agent gives nothing to tell them by. */
  statusMark: string;
  artifacts: readonly Fields[];
  /** The artifact's parts follow its earlier ones. */
  append: boolean;
  /** The agent's own messages. */
  messages: readonly Fields[];
  /** The values of `metadata.cost` in what the agent wrote. */
  reports: readonly unknown[];
}

/** A reply without its JSON-RPC envelope. */
export function resultOf({ binding }: Dialect, json: unknown): Fields {
  return fieldsOf(binding === 'JSONRPC' ? fieldsOf(json).result : json);
}

/** A reply with another result in it. */
export function withResult({ binding }: Dialect, json: unknown, result: unknown): unknown {
  return binding === 'JSONRPC' ? { ...fieldsOf(json), result } : result;
}

/** The JSON-RPC code of an A2A error in any dialect, or undefined if the JSON is not one. */
export function errorCodeOf(json: unknown): number | undefined {
  const { code, details } = fieldsOf(fieldsOf(json).error ?? json);
  if (typeof code !== 'number') return undefined;
  return codeOf(fieldsOf(listOf(details)[0]).reason) ?? code;
}

/** Reads a result, or gives undefined if it is not a task, a message or an update. */
export function readSighting(result: Fields): Sighting | undefined {
  const wrapped = result.task ?? result.statusUpdate ?? result.artifactUpdate ?? result.message ?? result.msg;
  const body = isFields(wrapped) ? wrapped : result;
  const kind = kindOf(body);
  if (kind === undefined) return undefined;

  const status = fieldsOf(body.status);
  const latest = kind === 'message' ? body : status.message;
  const state = typeof status.state === 'number' ? NUMBERED[status.state] : textOf(status.state);
  const phase =
    PHASES.get(state?.toLowerCase().replace('task_state_', '').replace('_', '-') ?? '') ?? 'working';
  const marks = [textOf(status.timestamp), textOf(fieldsOf(status.message).messageId)];
  return {
    kind,
    taskId: textOf(kind === 'task' ? body.id : body.taskId),
    contextId: textOf(body.contextId),
    phase,
    statusMark: phase === 'waiting' && marks.some(Boolean) ? hashOf(marks.join()) : '',
    artifacts: (kind === 'artifact' ? [body.artifact] : listOf(body.artifacts)).filter(isFields),
    append: body.append === true,
    messages: [...listOf(body.history), latest].filter(isFromAgent),
    reports: [body, isFromAgent(status.message) && status.message].flatMap((holder) => {
      const { cost } = fieldsOf(fieldsOf(holder).metadata);
      return cost === undefined ? [] : [cost];
    }),
  };
}

function kindOf(body: Fields): Sighting['kind'] | undefined {
  if (isFields(body.artifact)) return 'artifact';
  if (isFields(body.status)) return textOf(body.id) ? 'task' : 'status';
  return textOf(body.messageId) || Array.isArray(body.parts) ? 'message' : undefined;
}

function isFromAgent(message: unknown): message is Fields {
  return isFields(message) && message.role !== 'user' && message.role !== 'ROLE_USER' && message.role !== 1;
}
