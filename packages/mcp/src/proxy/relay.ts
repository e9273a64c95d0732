import { PausedError, NoEffectError, type ToolContext } from '@pawl/core';
import { brand, errorText, requireGuard } from '@pawl/core/adapter';
import { type Fields, fieldsOf, InFlight, isFields, within, writeJson } from '@pawl/kit';
import { guardCall, RetryError } from '../call/guard-call.ts';
import { unnest } from '../call/request-state.ts';
import { toolError } from '../call/results.ts';
import { type Filter, screen, screenNotification } from '../call/screen.ts';
import type { ClientCancel } from './client-cancel.ts';
import { META, newCallId } from './messages.ts';
import { type Limits, type ProxyOptions, readLimits } from './options.ts';
import { Schemas } from './schemas.ts';
import { withoutTasks } from './tasks.ts';

const IDEMPOTENCY_KEY = 'pawl/idempotencyKey';
const MAX_PAST_FILTERS = 100;
/** The guard's signal is costly to make, and a pause takes longer than this to reach it, so a quick call has none. */
const WATCH_AFTER_MS = 500;

/** A guarded call on its way to the server. */
export interface Dispatch {
  /** Its id, and its progress token, as the server knows them. */
  id: string;
  /** Prepares a notification or a request that the server sends during the call for the client. */
  screen(message: Fields): Fields;
}

/** What a transport knows of one client's call. */
export interface Client<Context> {
  context: Context;
  /** Stands for the credentials and the session. It is no principal: it only keeps schemas apart. */
  viewer: string;
  /** The client's own credentials, if the server is shown them. */
  reader?: string | undefined;
  cancel: ClientCancel;
  /** Gives the server's response. It rejects with `NoEffectError` only if the tool cannot have started. */
  send(dispatch: Dispatch, text: string): Promise<Fields>;
  /** Tells the server to stop a call that has been sent. */
  stop(dispatch: Dispatch): void;
}

/** A JSON-RPC error from the server, as classifiers see it. */
export class UpstreamError extends Error {
  static {
    brand(this, 'UpstreamError');
  }

  readonly code: unknown;
  readonly data: unknown;

  constructor({ code, message, data }: Fields) {
    super(typeof message === 'string' ? message : 'The server failed.');
    this.code = code;
    this.data = data;
  }
}

/** What a proxy does with messages, whatever carries them. */
export class Relay<Context> {
  readonly limits: Limits;
  readonly #options: ProxyOptions<Context>;
  readonly #schemas = new Schemas();
  /** Calls that are being decided, and requests that the server has not answered. */
  readonly #busy = new InFlight<Promise<unknown>>();

  /** The rules on results of the calls in flight, and of each tool's latest call. */
  readonly #filters = new InFlight<Filter>();
  readonly #pastFilters = new Map<unknown, Filter>();

  constructor(options: ProxyOptions<Context>) {
    requireGuard(options);
    this.limits = readLimits(options);
    this.#options = options;
  }

  /** Guards a `tools/call`, and gives the response for the client. It never rejects. */
  call(request: Fields, client: Client<Context>): Promise<Fields> {
    return this.#track(this.#call(request, client));
  }

  /** A server's message that answers no guarded call, as the client gets it. */
  pass(message: Fields, viewer: string): Fields {
    const { result, method } = message;
    if (method === 'notifications/tools/list_changed') this.#schemas.clear();
    if (!isFields(result)) return message;
    if (Array.isArray(result.tools)) this.#schemas.note(viewer, result.tools);
    if (!isFields(result.capabilities)) return message;
    return { ...message, result: { ...result, capabilities: withoutTasks(result.capabilities) } };
  }

  /** A log message outside a call's own stream does not say which call it is from, so the rules of all apply. */
  screenLog(message: Fields): Fields {
    if (message.method !== 'notifications/message') return message;
    const filters = [...this.#filters.all(), ...this.#pastFilters.values()];
    return filters.reduce((screened, filter) => screenNotification(filter, screened), message);
  }

  /** Waits for the calls in flight, but no longer than this. */
  async drain(timeoutMs: number): Promise<void> {
    await within(timeoutMs, Promise.allSettled(this.#busy.all()));
  }

  /** Tells the host of an error. */
  report(error: unknown): void {
    void (async () => this.#options.onError?.(error))().catch(() => {});
  }

  #track<T>(work: Promise<T>): Promise<T> {
    const done = (): void => this.#busy.delete(work);
    this.#busy.add(work);
    work.then(done, done);
    return work;
  }

  async #call(request: Fields, client: Client<Context>): Promise<Fields> {
    const { context, viewer, reader, cancel } = client;
    const params = fieldsOf(request.params);
    const name = params.name as string;
    const args = params.arguments ?? {};
    const round = unnest(params.requestState);
    // The server would refuse it too, but with an error that cannot be told from one after the effect.
    const misfit = this.#schemas.misfit(viewer, name, 'inputSchema', args);
    let filter: Filter | undefined;
    let result: Fields;
    try {
      result = await guardCall(this.#options, {
        name,
        args,
        context,
        round,
        reader,
        signal: cancel.signal,
        refuse:
          misfit === undefined
            ? undefined
            : {
                code: 'invalid_args',
                message: `The arguments break the tool's input schema at ${misfit}.`,
                canRun: true,
              },
        run: (running) => {
          filter = running.filter;
          const sent = {
            ...params,
            arguments: params.arguments ?? undefined,
            requestState: round.state ?? undefined,
          };
          return this.#track(this.#forward(sent, client, running));
        },
        fits: ({ structuredContent }) =>
          !this.#schemas.misfit(viewer, name, 'outputSchema', structuredContent),
      });
    } catch (error) {
      if ((error instanceof UpstreamError || error instanceof RetryError) && filter) {
        const data = error.data === undefined ? undefined : screen(filter, error.data);
        return {
          jsonrpc: '2.0',
          id: request.id,
          error: { code: error.code, message: errorText(error), data },
        };
      }
      if (error instanceof Error && error.cause !== undefined) this.report(error);
      result = toolError(errorText(error));
    }
    const isModern = META.version in fieldsOf(params._meta);
    return {
      jsonrpc: '2.0',
      id: request.id,
      result: isModern ? { resultType: 'complete', ...result } : result,
    };
  }

  async #forward(params: Fields, client: Client<Context>, running: ToolContext): Promise<unknown> {
    const { prefix = '', forwardCancel } = this.#options;
    const dispatch = prepare(params, running);
    const { cancel } = client;
    cancel.isHeeded = forwardCancel?.(prefix + (params.name as string)) === true;
    const { promise, resolve, reject } = Promise.withResolvers<Fields>();
    const giveUp = (reason: string): void => {
      reject(new Error(`${reason} Whether the call had its effect is unknown.`));
      client.stop(dispatch);
    };
    const cancelled = (): void => giveUp('The client cancelled.');
    const paused = (): void => {
      if (running.signal.reason instanceof PausedError) giveUp(running.signal.reason.message);
    };
    const { timeoutMs } = this.limits;
    const quickMs = Math.min(timeoutMs, WATCH_AFTER_MS);
    let watched: AbortSignal | undefined;
    let timer = setTimeout(() => {
      timer = setTimeout(giveUp, timeoutMs - quickMs, 'The server did not answer in time.');
      (watched = running.signal).addEventListener('abort', paused);
      paused();
    }, quickMs);
    if (cancel.isHeeded) cancel.signal.addEventListener('abort', cancelled);
    this.#filters.add(running.filter);
    try {
      client.send(dispatch, callText(dispatch.id, params, running)).then(resolve, reject);
      const { result, error } = await promise;
      if (error !== undefined && error !== null) throw new UpstreamError(fieldsOf(error));
      return result;
    } finally {
      clearTimeout(timer);
      watched?.removeEventListener('abort', paused);
      if (cancel.isHeeded) cancel.signal.removeEventListener('abort', cancelled);
      this.#retire(params.name, running.filter);
    }
  }

  #retire(tool: unknown, filter: Filter): void {
    const past = this.#pastFilters;
    this.#filters.delete(filter);
    if (past.size >= MAX_PAST_FILTERS) past.delete(tool);
    past.set(tool, filter);
    if (past.size > MAX_PAST_FILTERS) past.delete(past.keys().next().value);
  }
}

/** The notification that cancels a guarded call. */
export function cancellation({ id }: Dispatch): string {
  return writeJson({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } });
}

function prepare({ _meta }: Fields, { filter }: ToolContext): Dispatch {
  const id = newCallId();
  const { progressToken } = fieldsOf(_meta);
  const forClient = (message: Fields): Fields => {
    const screened = screenNotification(filter, message);
    const sent = fieldsOf(screened.params);
    return sent.progressToken === id ? { ...screened, params: { ...sent, progressToken } } : screened;
  };
  return { id, screen: forClient };
}

function callText(id: string, params: Fields, { idempotencyKey }: ToolContext): string {
  const meta = fieldsOf(params._meta);
  const { progressToken, [META.capabilities]: capabilities } = meta;
  const _meta = {
    ...meta,
    [IDEMPOTENCY_KEY]: idempotencyKey,
    ...(progressToken !== undefined && { progressToken: id }),
    ...(capabilities !== undefined && { [META.capabilities]: withoutTasks(capabilities) }),
  };
  try {
    return writeJson({ jsonrpc: '2.0', id, method: 'tools/call', params: { ...params, _meta } });
  } catch {
    throw new NoEffectError('The call is nested too deeply. It did not run.');
  }
}
