import type { Action } from './action.ts';
import type { Asker } from './asker.ts';
import type { Decision } from './decision.ts';
import type { Amounts, Scope } from './events.ts';
import type { Tool } from './tool.ts';
import type { NeedKeys, Txn } from './txn.ts';

/** How long state is kept after its last use. */
export interface Retention {
  keysMs: number;
  jobsMs: number;
}

/** What a rule asks of an approval. */
export interface Terms {
  ttlMs: number;
  approvers: number;
}

/** A rule's objection to a call. */
export interface Verdict {
  decision: Decision;
  /** Present when an approval can overcome the objection. */
  terms?: Terms | undefined;
  /** The job stays halted until an operator resets the rule. */
  stopsJob?: boolean;
}

/** How an attempt came out. */
export type Attempt = 'allowed' | 'replayed' | Decision;

/** Whether an attempt was stopped from outside. It must not count against the job once that has been lifted. */
export function wasStopped(attempt: Attempt): boolean {
  return typeof attempt === 'object' && (attempt.code === 'paused' || attempt.code === 'job_halted');
}

/** The part of a rule that depends on stored state or on the time, bound to one call. */
export interface Check {
  /** The key of its state, if it has any. */
  readonly key?: string | undefined;
  /** A second key that it may write. */
  readonly otherKey?: string | undefined;
  /** Objects, or not, and changes nothing. `earlier` is what an attempt that this one takes over still holds. */
  judge?(txn: Txn, earlier: readonly Claim[], asker?: Asker): Verdict | NeedKeys | undefined;
  /** Takes the call's share, once no rule has objected. */
  take?(txn: Txn, attempt: string, leaseEnd: number, startedAt: number): Claim | undefined;
  /** Notes an attempt, however it came out. Returns the key of a limit counter that it spent from. */
  observe?(txn: Txn, attempt: Attempt, asker?: Asker): string | undefined;
  /** Notes a refusal that the caller will wait out, in place of `observe`. */
  defer?(txn: Txn, refusal: Decision, asker: Asker): void;
}

/** What an admitted call holds under one rule. It is stored with the call, so any process can settle it. */
export interface Claim {
  readonly kind: string;
  readonly key: string;
}

/** The keys to lock in order to renew or settle claims. */
export function keysOf(claims: readonly Pick<Claim, 'key'>[]): string[] {
  return claims.map(({ key }) => key);
}

/** How a call ended, as its claims need to know it. */
export interface Ending {
  outcome: 'done' | 'no_effect' | 'unknown' | 'suspended';
  attempt: string;
  /** The latest time at which the effect can have happened. */
  at: number;
  cost: Amounts;
  /** What the call showed about the provider, if anything. */
  health: 'up' | 'down' | undefined;
  resultHash: string | undefined;
  failed?: true | undefined;
  /** Someone other than the tool says so. */
  resolved?: boolean;
  /** Its time is up, but its body has not ended. */
  stillRunning?: true | undefined;
}

/** What becomes of one kind of claim. This needs no policy, so a call outlives the rule that admitted it. */
export interface ClaimKind<C extends Claim> {
  renew?(txn: Txn, claim: C, attempt: string, leaseEnd: number): C;
  /** For a body that outlives its call: extends what it still occupies or, with no `leaseEnd`, frees it. */
  linger?(txn: Txn, claim: C, attempt: string, leaseEnd: number | undefined): void;
  /** Returns the claim if a later settlement or correction will need it. */
  settle(txn: Txn, claim: C, ending: Ending): C | undefined;
}

/** The behaviour of one rule. Its filter and its mode are applied around it. */
export interface Rule {
  /** Whether it has anything to say about a tool. The default is yes. */
  concerns?(tool: Tool): boolean;
  /** Judges what it can from the call alone, or returns the checks to run in the commit. */
  bind?(action: Action): Verdict | Check[] | undefined;
  /** It sees refused and replayed attempts too, and is judged before anything else can answer them. */
  countsAttempts?: boolean;
  /** How long a call that it refuses waits in line. */
  readonly waitMs?: number | undefined;
  /** The names that it keeps its state per. */
  readonly per?: { readonly names: readonly string[] };
  /** It asks what a job has read. */
  readsLabels?: boolean;
  /** A part of it that applies to calls whatever its filter says. */
  unfiltered?: Rule;
  /** It can halt a job for good. */
  stopsJobs?: boolean;
  /** Returns the result to hand over, and an objection if the rule matched. */
  filterResult?(value: unknown): { decision: Decision; redacted?: { value: unknown } } | undefined;
  /** It objects to a result of another shape than its paths describe, and so to a framework's object around one. */
  expectsShape?: boolean;
  /** Returns a part of a tool's error without what the rule keeps out of results. Throws if it cannot see into it. */
  redactError?: (part: unknown) => unknown;
  reset?(scope: Scope): Reset | Decision | undefined;
}

/** Where a rule's state for one scope is, and how an operator clears it. */
export interface Reset {
  key: string;
  apply(txn: Txn): void;
}

export function missingScope(rule: string, name: string): Decision {
  return { code: 'missing_scope', rule, message: `Rule "${rule}" needs ${name} in the call's scope.` };
}

export function missingFact(rule: string, fact: string): Decision {
  return {
    code: 'missing_fact',
    rule,
    message: `Rule "${rule}" needs ${fact}, which the call does not have.`,
  };
}
