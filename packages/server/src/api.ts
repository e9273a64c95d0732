import type { IncomingHttpHeaders } from 'node:http';
import { createGuard, type Guard, type GuardOptions } from '@pawl/core';
import { writeJson } from '@pawl/kit';
import { type CallerOptions, Callers } from '@pawl/kit/callers';
import { BodyTooLargeError, HttpError, invalid, isFromThisMachine } from '@pawl/kit/http';
import { failureOf } from './failure.ts';
import { type Methods, methodsOf } from './methods.ts';
import { openapi } from './openapi.ts';
import { readFields } from './read-fields.ts';
import { BODIES } from './schemas.ts';

const MAX_BODY_BYTES = 4 * 1024 * 1024;
/** The end of the path, so that the API can be mounted under any prefix. */
const ROUTE = /^[^?]*\/v1\/(check|begin|renew|settle|openapi\.json)(?:\?|$)/;

/** A guard's options, and who may use it. */
export interface ApiOptions extends Omit<GuardOptions, 'waitUntil'>, CallerOptions {}

/** A request, from either kind of server. */
export interface ApiRequest {
  method: string | undefined;
  url: string | undefined;
  headers: IncomingHttpHeaders;
  body(maxBytes: number): Promise<Uint8Array>;
  signal: () => AbortSignal;
}

/** A reply, for either kind of server. */
export interface ApiReply {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** Answers requests with a guard of its own. It has no admin. */
export class Api {
  readonly callers: Callers;
  readonly guard: Guard;
  readonly #methods: Methods;
  readonly #onError: GuardOptions['onError'];

  constructor({ scope, token, callers, identify, scopeHeaders, publicUrl, ...options }: ApiOptions) {
    this.callers = new Callers({ scope, token, callers, identify, scopeHeaders, publicUrl });
    this.guard = createGuard(options);
    this.#methods = methodsOf(this.guard, scope ?? {});
    this.#onError = options.onError;
  }

  /** It never rejects. */
  async reply(request: ApiRequest): Promise<ApiReply> {
    try {
      return json(200, await this.#answer(request));
    } catch (error) {
      const { status, code, message, headers } = failureOf(error) ?? this.#ownFault(error);
      return json(status, { error: { code, message } }, headers);
    }
  }

  async #answer(request: ApiRequest): Promise<unknown> {
    const { method, url = '', headers, signal } = request;
    if (!this.callers.authenticates && !isFromThisMachine(headers))
      throw new HttpError(
        403,
        'forbidden',
        'With no token set, the server answers only programs on its machine.',
      );
    const name = ROUTE.exec(url)?.[1] as keyof Methods | 'openapi.json' | undefined;
    if (name === undefined)
      throw new HttpError(404, 'not_found', 'There is no such path. GET /v1/openapi.json lists them.');
    const allow = name === 'openapi.json' ? 'GET' : 'POST';
    if (method !== allow) throw new HttpError(405, 'method_not_allowed', `Use ${allow}.`, { allow });
    if (name === 'openapi.json') return openapi;

    if (Number(headers['content-length']) > MAX_BODY_BYTES) throw new BodyTooLargeError(MAX_BODY_BYTES);
    const body = await request.body(MAX_BODY_BYTES).catch((error: unknown) => {
      throw error instanceof BodyTooLargeError ? error : invalid('The body was cut short.');
    });
    const caller = await this.callers.of(request, body).catch((error: unknown) => this.#report(error));
    if (caller === undefined)
      throw new HttpError(401, 'unauthorized', 'The token is missing or wrong.', {
        'www-authenticate': 'Bearer',
      });
    return this.#methods[name]({ caller, fields: readFields(body, BODIES[name]), signal });
  }

  #ownFault(error: unknown): HttpError {
    this.#report(error);
    return new HttpError(500, 'internal', 'The server failed. Its log says why.');
  }

  #report(error: unknown): undefined {
    Promise.resolve(error)
      .then(this.#onError)
      .catch(() => {});
  }
}

function json(status: number, value: unknown, headers?: HttpError['headers']): ApiReply {
  return { status, headers: { 'content-type': 'application/json', ...headers }, body: writeJson(value) };
}
