import type { Readable, Writable } from 'node:stream';
import { NoEffectError } from '@pawl/core';
import { drainOrCut } from '@pawl/kit/http';
import { type Fields, fieldsOf, writeJson } from '@pawl/kit';
import { ClientCancel } from './client-cancel.ts';
import { idNear, lines } from './lines.ts';
import { answersCall, BadMessage, CODE, errorResponse, progressOf, readMessage } from './messages.ts';
import type { ProxyOptions } from './options.ts';
import { cancellation, type Dispatch, Relay } from './relay.ts';
import { type ServerCommand, type ServerProcess, startServer } from './server-process.ts';

const DRAIN_MS = 30_000;
const SETTLE_MS = 4000;

/** The options of `proxyStdio`. */
export interface StdioProxyOptions extends ProxyOptions<undefined>, ServerCommand {
  /** The client's two ends. The defaults are this process's standard input and output. */
  input?: Readable | undefined;
  output?: Writable | undefined;
}

/** A running stdio proxy. */
export interface StdioProxy {
  /** Resolves when the client has left or the server has ended, with the status to exit with. */
  readonly closed: Promise<number>;
  /** Stops reading, waits for calls in flight (by default up to 30 seconds), and ends the server. */
  close(options?: { timeoutMs?: number | undefined }): Promise<number>;
}

/** Starts a server, and relays between it and a client. It rejects if the command cannot be started. */
export async function proxyStdio(options: StdioProxyOptions): Promise<StdioProxy> {
  const relay = new Relay(options);
  const server = await startServer(options, relay.limits.maxReplyBytes, (error) => relay.report(error));
  return new Pipe(relay, server, options);
}

class Pipe implements StdioProxy {
  readonly closed: Promise<number>;
  readonly #relay: Relay<undefined>;
  readonly #server: ServerProcess;
  readonly #input: Readable;
  readonly #output: Writable;
  readonly #stopping = Promise.withResolvers<number>();
  /** By the server's id. */
  readonly #waiting = new Map<string, PromiseWithResolvers<Fields> & { dispatch: Dispatch }>();
  /** By the client's id. */
  readonly #cancels = new Map<unknown, ClientCancel>();
  #serverEnded = false;
  #isClosing = false;

  constructor(relay: Relay<undefined>, server: ServerProcess, options: StdioProxyOptions) {
    const { input = process.stdin, output = process.stdout, allowMethods } = options;
    const report = (error: unknown): void => {
      if (!this.#isClosing) relay.report(error);
    };
    this.#relay = relay;
    this.#server = server;
    this.#input = input;
    this.#output = output;
    output.on('error', () => void this.close());
    void this.#readClient(allowMethods)
      .catch(report)
      .then(() => this.close());
    void this.#readServer()
      .catch(report)
      .then(() => this.#lostServer());
    this.closed = this.#stopping.promise.then((timeoutMs) => this.#stop(timeoutMs));
  }

  close({ timeoutMs = DRAIN_MS }: { timeoutMs?: number | undefined } = {}): Promise<number> {
    this.#isClosing = true;
    this.#stopping.resolve(timeoutMs);
    return this.closed;
  }

  async #readClient(allowMethods: readonly string[] | undefined): Promise<void> {
    const { maxRequestBytes } = this.#relay.limits;
    for await (const line of lines(this.#input, maxRequestBytes)) {
      if (this.#isClosing) return;
      try {
        if (typeof line === 'string') throw tooLarge(line, maxRequestBytes);
        if (line.length <= 1 && line.toString().trim() === '') continue;
        const { message, text } = readMessage(line, allowMethods);
        if (message.method === 'notifications/cancelled')
          this.#cancels.get(fieldsOf(message.params).requestId)?.request();
        if (message.method === 'tools/call') void this.#call(message);
        else this.#server.stdin.write(`${text}\n`);
      } catch (error) {
        if (!(error instanceof BadMessage)) throw error;
        this.#tell(error.response);
      }
      await this.#keepUp(this.#server.stdin);
      await this.#keepUp(this.#output);
    }
  }

  async #call(request: Fields): Promise<void> {
    const cancel = new ClientCancel();
    this.#cancels.set(request.id, cancel);
    const response = await this.#relay.call(request, {
      context: undefined,
      viewer: '',
      cancel,
      send: (dispatch, text) => this.#send(dispatch, text),
      stop: (dispatch) => this.#stopCall(dispatch),
    });
    if (this.#cancels.get(request.id) === cancel) this.#cancels.delete(request.id);
    if (!cancel.isRequested) this.#tell(response);
  }

  async #send(dispatch: Dispatch, text: string): Promise<Fields> {
    const { stdin } = this.#server;
    if (this.#serverEnded || !stdin.writable)
      throw new NoEffectError('The server has ended. The call did not run.', { outage: true });
    const answer = Promise.withResolvers<Fields>();
    this.#waiting.set(dispatch.id, { ...answer, dispatch });
    stdin.write(`${text}\n`);
    return answer.promise;
  }

  #stopCall(dispatch: Dispatch): void {
    this.#waiting.delete(dispatch.id);
    this.#server.stdin.write(`${cancellation(dispatch)}\n`);
  }

  async #readServer(): Promise<void> {
    for await (const message of this.#server.messages) {
      const { id, failure } = message;
      if (!(failure instanceof Error)) this.#fromServer(message);
      else if (answersCall(message)) this.#take(message.id)?.reject(failure);
      else this.#tell(errorResponse(id, CODE.internal, failure.message));
      await this.#keepUp(this.#output);
    }
  }

  #fromServer(message: Fields): void {
    if (answersCall(message)) return this.#take(message.id)?.resolve(message);
    const progressing = progressOf(message);
    if (progressing !== undefined) {
      const dispatch = this.#waiting.get(progressing)?.dispatch;
      return dispatch && this.#tell(dispatch.screen(message));
    }
    this.#tell(this.#relay.screenLog(this.#relay.pass(message, '')));
  }

  #take(id: string): PromiseWithResolvers<Fields> | undefined {
    const answer = this.#waiting.get(id);
    this.#waiting.delete(id);
    return answer;
  }

  #tell(message: Fields): void {
    try {
      if (this.#output.writable) this.#output.write(`${writeJson(message)}\n`);
    } catch (error) {
      this.#relay.report(error);
      if (message.method === undefined)
        this.#tell(errorResponse(message.id, CODE.internal, 'The reply is nested too deeply.'));
    }
  }

  /** Reads no faster than the other side does. */
  #keepUp(sink: Writable): Promise<void> | undefined {
    return sink.writableNeedDrain ? drainOrCut(sink, this.#relay.limits.timeoutMs) : undefined;
  }

  #lostServer(): void {
    this.#serverEnded = true;
    for (const id of this.#waiting.keys())
      this.#take(id)?.reject(
        new Error('The server ended during the call. Whether it had its effect is unknown.'),
      );
    void this.close();
  }

  async #stop(timeoutMs: number): Promise<number> {
    const endedFirst = this.#serverEnded;
    await this.#relay.drain(timeoutMs);
    for (const cancel of this.#cancels.values()) cancel.request();
    const status = await this.#server.end();
    await this.#relay.drain(SETTLE_MS);
    this.#input.destroy();
    return endedFirst ? status : 0;
  }
}

function tooLarge(ends: string, maxBytes: number): BadMessage {
  const id = ends.includes('"method"') ? idNear(ends) : null;
  return new BadMessage(
    CODE.invalidRequest,
    `The message is larger than the limit of ${maxBytes} bytes.`,
    id,
  );
}
