import type { actions } from '../../src/api/actions.ts';
import type { queries } from '../../src/api/queries.ts';
import { Cell } from './cell.ts';

const TOKEN_KEY = 'pawl-token';
const NAME_KEY = 'pawl-name';
const TIMEOUT_MS = 30_000;

type Queries = typeof queries;
type Actions = typeof actions;

export type QueryName = keyof Queries;
export type QueryInput<Name extends keyof Queries> = Parameters<Queries[Name]>[1];
export type QueryResult<Name extends keyof Queries> = Awaited<ReturnType<Queries[Name]>>;

/** The server understood, and said no. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** What the server last asked for, if it refused the operator. */
export const missingLogin = new Cell<'token' | 'host' | undefined>(undefined);

/** Counts the times that what is on screen has gone out of date. */
export const changes = new Cell(0);

/** Keeps the token for this tab only. */
export function keepToken(token: string): void {
  sessionStorage.setItem(TOKEN_KEY, token.replace(/[^!-~]/g, ''));
  changes.value++;
}

/** Keeps the name of a token's holder, for a server that was given none. */
export function keepName(name: string): void {
  sessionStorage.setItem(NAME_KEY, name);
}

export function query<Name extends keyof Queries>(
  name: Name,
  input: QueryInput<Name>,
  signal?: AbortSignal,
): Promise<QueryResult<Name>> {
  return send({ query: name, input: JSON.stringify(input) }, { signal });
}

export async function act<Name extends keyof Actions>(
  name: Name,
  input: Parameters<Actions[Name]>[1],
): Promise<Awaited<ReturnType<Actions[Name]>>> {
  try {
    return await send<never>(
      { action: name },
      { method: 'POST', body: JSON.stringify(input), signal: deadline() },
    );
  } finally {
    changes.value++;
  }
}

/** A signal that ends a request which has had long enough. */
export function deadline(): AbortSignal {
  return AbortSignal.timeout(TIMEOUT_MS);
}

async function send<T>(parameters: Record<string, string>, init: RequestInit): Promise<T> {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const name = sessionStorage.getItem(NAME_KEY);
  const doubt =
    init.method === 'POST' ? ' The change may have been made: look at the audit before you repeat it.' : '';
  const unanswered = (): never => {
    throw new Error(`The console's server did not answer.${doubt}`);
  };
  const response = await fetch(`?${new URLSearchParams(parameters)}`, {
    ...init,
    redirect: 'manual',
    headers: {
      'content-type': 'application/json',
      ...(token && { authorization: `Bearer ${token}` }),
      ...(name && { 'pawl-operator': new URLSearchParams({ name }).toString() }),
    },
  }).catch(unanswered);

  // A host's login may answer with a redirect to its own page.
  const isRefused = response.status === 401 || response.type === 'opaqueredirect';
  const wantsToken = response.headers.get('www-authenticate') === 'Bearer realm="pawl"';
  if (isRefused || response.ok) missingLogin.value = response.ok ? undefined : wantsToken ? 'token' : 'host';
  if (response.ok) return response.json().catch(unanswered);
  const { message = `The server answered ${response.status}.` } = await response.json().catch(() => ({}));
  if (response.status >= 500) throw new Error(message + doubt);
  throw isRefused ? new Error(message) : new Refusal(response.status, message);
}
