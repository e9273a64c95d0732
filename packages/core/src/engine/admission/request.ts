import type { Errand } from '../approved-call.ts';
import type { Asker } from '../asker.ts';
import type { CallRecord } from '../call-record.ts';
import type { Decision, Refused } from '../decision.ts';
import type { Notices } from '../notices.ts';

/** The refusals with one code, from one rule if it names one. */
export type RefusalKind = Pick<Decision, 'code' | 'rule'>;

export function isOfKind({ code, rule }: Decision, kind: RefusalKind): boolean {
  return code === kind.code && (kind.rule === undefined || rule === kind.rule);
}

/** How one call asks to be admitted. */
export interface AdmitRequest {
  /** `take` holds what the call needs, `ask` only files a request for approval, and `check` changes nothing. */
  mode: 'take' | 'ask' | 'check';
  slot: string;
  attempt: string;
  leaseMs: number;
  /** Refusals that the caller will try to overcome, so they are neither final nor recorded. */
  provisional: readonly RefusalKind[];
  asker: Asker;
  /** The notices when the caller last looked, which spare it a round trip. */
  notices?: Notices | undefined;
  /** Stands for one request to begin this call, however often it is sent. */
  requestHash?: string | undefined;
  resumeToken?: string | undefined;
  errand?: Errand | undefined;
  /** The call began while the store was down, this long ago, so it is counted and not judged. */
  offline?: { ageMs: number } | undefined;
}

export type Admission =
  | { status: 'admitted'; record: CallRecord; leaseLeftMs: number }
  | { status: 'allowed' }
  | { status: 'occupied'; tryAt?: string }
  | { status: 'replayed'; result: string }
  | Refused;
