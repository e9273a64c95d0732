import { type Fields, fieldsOf, isFields } from '@pawl/kit';
import { Fault } from './errors.ts';
import { listOf } from './json.ts';
import type { Operation } from './operation.ts';
import { readId, spelling } from './request-body.ts';

const MAX_REFERENCES = 100;
const PUSH_FIELDS = ['taskPushNotificationConfig', 'pushNotificationConfig', 'pushNotification'];
const FILE_FIELDS = ['bytes', 'uri', 'fileWithBytes', 'fileWithUri'];

const checkMessage = spelling(
  'messageId',
  'taskId',
  'contextId',
  'parts',
  'content',
  'referenceTaskIds',
  'metadata',
);
const checkPart = spelling('text', 'raw', 'url', 'data', 'file');
const checkFile = spelling(...FILE_FIELDS);
const checkConfiguration = spelling('returnImmediately', 'blocking', ...PUSH_FIELDS);

/** A message that starts work, validated. */
export interface Send {
  message: Fields;
  /** The request's metadata, beside the message's own. */
  metadata: unknown;
  messageId: string;
  taskId: string | undefined;
  contextId: string | undefined;
  referenceTaskIds: string[];
  /** Whether the caller stays until the agent has finished with the message. */
  waits: boolean;
  pushConfigs: unknown[];
}

/** Validates what the gateway reads of a send. Fields that it does not know pass through. */
export function readSend({ kind, params, route }: Operation): Send {
  const message = params.message ?? params.request;
  if (!isFields(message) || (params.message && params.request))
    throw invalid('A send needs one message, which is an object.');
  checkMessage(message);
  const messageId = readId(message.messageId, 'message.messageId');
  if (messageId === undefined) throw invalid('message.messageId is required.');

  const parts = message.parts ?? message.content;
  if (!Array.isArray(parts) || (message.parts && message.content))
    throw invalid('A message needs one list of parts.');
  for (const part of parts) validatePart(part);

  const references = message.referenceTaskIds ?? [];
  if (!Array.isArray(references) || references.length > MAX_REFERENCES)
    throw invalid(`message.referenceTaskIds must be a list of at most ${MAX_REFERENCES} ids.`);

  const configuration = params.configuration ?? {};
  if (!isFields(configuration)) throw invalid('configuration must be an object.');
  checkConfiguration(configuration);
  const { returnImmediately, blocking } = configuration;
  if (typeof (returnImmediately ?? false) !== 'boolean' || typeof (blocking ?? false) !== 'boolean')
    throw invalid('returnImmediately and blocking must be true or false.');

  return {
    message,
    metadata: params.metadata,
    messageId,
    taskId: readId(message.taskId, 'message.taskId'),
    contextId: readId(message.contextId, 'message.contextId'),
    referenceTaskIds: listOf(references).flatMap((id) => readId(id, 'A referenced task id') ?? []),
    waits:
      kind === 'stream' || (route.legacy ? blocking === true || !params.configuration : !returnImmediately),
    pushConfigs: PUSH_FIELDS.flatMap((name) => configuration[name] ?? []),
  };
}

/** Servers turn a list or a number into text, which the gateway would then not have counted. */
function validatePart(part: unknown): void {
  if (!isFields(part)) throw invalid('Each part must be an object.');
  checkPart(part);
  const file = fieldsOf(part.file);
  checkFile(file);
  const texts = [part.text, part.raw, part.url, ...FILE_FIELDS.map((name) => file[name])];
  if (texts.some((text) => typeof (text ?? '') !== 'string'))
    throw invalid('The text, bytes or URL of a part must be a string.');
}

function invalid(message: string): Fault {
  return new Fault('INVALID_PARAMS', message);
}
