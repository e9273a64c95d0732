import type { Admin } from '@pawl/core';

/** Someone who uses the console, and how far they may go. */
export interface Operator {
  /** For the audit. */
  name: string;
  /** They may look, and change nothing. */
  readOnly?: boolean;
  /** They see only this tenant, and can only answer its requests and pause it. If the field is there, it has to hold a name. */
  tenant?: string;
}

/** A name alone is an operator who may do everything. Nothing at all refuses the request. */
export type Identity = Operator | string | null | undefined;

/** The options of `createConsole`. */
export interface ConsoleOptions {
  admin: Admin;
  /** Says who is signed in, on every request. */
  identify: (request: Request) => Identity | PromiseLike<Identity>;
  /** Your login page, such as `/login?next=/ops`. Whoever is not signed in is sent there. */
  loginUrl?: string | undefined;
  /** The origin in the operator's address bar, when a proxy makes it differ from `request.url`. */
  origin?: string | undefined;
  /** Told of each failure of the store or of `identify`, for your logs. The browser gets no detail. */
  onError?: ((error: unknown) => unknown) | undefined;
}

/** Answers GET and POST at the one URL where it is mounted. It never rejects. */
export type ConsoleHandler = (request: Request) => Promise<Response>;
