import { type HttpError } from '@pawl/kit/http';
import { type Api, CHAT_COMPLETIONS, EMBEDDINGS, MESSAGES, RESPONSES } from './apis.ts';

/** How one provider's clients and servers speak. */
export interface Provider {
  /** The APIs that can be metered, by their paths under `/v1`. */
  apis: ReadonlyMap<string, Api>;
  /** The environment variable with the gateway's own key. */
  keyVariable: string;
  keyHeaders(key: string): Record<string, string>;
  /** The path that stands for `/v1` at a server with this base path. */
  rootOf(basePath: string): string;
  errorBody(problem: HttpError): object;
}

/** The types that both providers give their errors. Any other 4xx is an invalid request. */
const ERROR_TYPES: Readonly<Record<number, string>> = {
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
};

const typeOf = (status: number): string =>
  ERROR_TYPES[status] ?? (status >= 500 ? 'api_error' : 'invalid_request_error');

export const PROVIDERS: Readonly<Record<'openai' | 'anthropic', Provider>> = {
  openai: {
    apis: new Map([
      ['/chat/completions', CHAT_COMPLETIONS],
      ['/responses', RESPONSES],
      ['/embeddings', EMBEDDINGS],
    ]),
    keyVariable: 'OPENAI_API_KEY',
    keyHeaders: (key) => ({ authorization: `Bearer ${key}` }),
    rootOf: (basePath) => basePath || '/v1',
    errorBody: ({ status, code, message }) => ({
      error: { message, type: typeOf(status), param: null, code },
    }),
  },
  anthropic: {
    apis: new Map([['/messages', MESSAGES]]),
    keyVariable: 'ANTHROPIC_API_KEY',
    keyHeaders: (key) => ({ 'x-api-key': key }),
    rootOf: (basePath) => (basePath.endsWith('/v1') ? basePath : `${basePath}/v1`),
    errorBody: ({ status, message }) => ({ type: 'error', error: { type: typeOf(status), message } }),
  },
};
