/** What `pawl doctor` found. `fail` breaks a promise; `warn` can, if something else goes wrong. */
export interface Result {
  level: 'ok' | 'warn' | 'fail';
  message: string;
}

/** Results by the names of their checks. */
export type Results = Record<string, Result>;

export const ok = (message: string): Result => ({ level: 'ok', message });
export const warn = (message: string): Result => ({ level: 'warn', message });
export const fail = (message: string): Result => ({ level: 'fail', message });
