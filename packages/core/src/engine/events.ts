import type { Code } from './decision.ts';

/** Who a call is made for, under names that the host chooses. */
export type Scope = Readonly<Record<string, string>>;

/** Decimal amounts by meter. Meter names are in upper case. */
export type Amounts = Readonly<Record<string, string>>;

/** Where a charge's number came from. */
export interface Basis {
  /** `declared` (the call or its arguments), `charged`, `reconciled`, `operator`, or a cost tier. */
  source: string;
  /** False only for a number that the provider, or someone who asked it, reported. */
  estimated: boolean;
  /** The version of the price list behind the number. */
  priceVersion?: string | undefined;
  /** Who sends the invoice, such as `openai`. */
  provider?: string | undefined;
  /** The model that answered, which may not be the one that was asked for. */
  model?: string | undefined;
  /** The provider's tier of service that answered, such as `priority`. */
  serviceTier?: string | undefined;
  /** The provider's id for the request. */
  requestId?: string | undefined;
  /** Counts by class. `input` and `output` are totals, and a class such as `cache_read` is a part of one. */
  tokens?: Readonly<Record<string, number>> | undefined;
}

/** Who does something, and why. Both go into the audit. */
export interface Signed {
  by: string;
  reason?: string | undefined;
}

/** What the audit knows about a call. It never holds arguments, results or personal data. */
export interface CallFacts {
  tool: string;
  scope: Scope;
  argsHash: string;
  cost: Amounts;
  /** Hashed when it looks like personal data. */
  resource?: string | undefined;
  /** Each is hashed when it looks like personal data. */
  recipients?: readonly string[] | undefined;
  category?: string | undefined;
}

/** A billing period, in epoch milliseconds. It includes its start, and not its end. */
export interface Period {
  start: number;
  end: number;
}

/** What a lookup gave a limit for one call. */
export interface LookedUp {
  max?: string | undefined;
  period?: Period | undefined;
}

/** What is kept of a tool's error, to look it up at the provider. It never holds the error's message. */
export interface ErrorFacts {
  /** The error's name, or its class's. */
  name?: string | undefined;
  /** The HTTP status. */
  status?: number | undefined;
  code?: string | undefined;
  /** The provider's id for the request. */
  requestId?: string | undefined;
}

/** Every type of event. */
export const EVENT_TYPES = [
  'allow',
  'deny',
  'challenge',
  'replay',
  'renew',
  'settle',
  'resolve',
  'correct',
  'reopen',
  'adjust',
  'approve',
  'reject',
  'expiring',
  'expire',
  'pause',
  'resume',
  'override',
  'top_up',
  'draw',
  'revoke',
  'reset',
  'threshold',
  'halt',
  'breaker_open',
  'breaker_close',
  'copy',
  'merge',
  'loss',
  'lost',
  'recover',
  'prune',
  'rewrite',
  'erase',
] as const;

/** One line of the audit. `docs/audit.md` says which fields each type has. */
export interface AuditEvent extends Partial<CallFacts> {
  type: (typeof EVENT_TYPES)[number];
  /** The store's time, in epoch milliseconds. */
  at: number;
  /** The call's id, the same on its admission, its settlement and its replays. */
  id?: string | undefined;
  code?: Code | undefined;
  rule?: string | undefined;
  halt?: true | undefined;
  /** On a pause: it aborts running calls too. */
  abort?: true | undefined;
  approvalId?: string | undefined;
  /** On a challenge: the request already existed. */
  repeated?: true | undefined;
  /** `stale` is a report that came after the call was resolved or run again; it changed nothing. */
  outcome?: 'done' | 'no_effect' | 'unknown' | 'suspended' | 'stale' | undefined;
  /** The cost that this event replaces: what was held, or on a correction what was charged. */
  previous?: Amounts | undefined;
  basis?: Basis | undefined;
  /** On a correction: where the cost that it replaces came from. */
  previousBasis?: Basis | undefined;
  /** Its tenant was erased. Its money is left, with the hash that the whole event had. */
  erased?: true | undefined;
  seal?: string | undefined;
  /** On a rewrite: the pages in which an erase has reduced events. */
  pages?: readonly number[] | undefined;
  /** On a prune: the link of the last page that it removed. */
  chain?: string | undefined;
  /** On a refusal or a challenge of a keyed call: what the ids of that action's attempts begin with. */
  action?: string | undefined;
  /** The real cost was more than was held. */
  overrun?: true | undefined;
  /** The tool reported a cost that is not an amount, so what was held is charged. */
  invalidCharge?: true | undefined;
  /** A read with no cost threw. It is done all the same, since nothing about it is unknown. */
  failed?: true | undefined;
  /** What the tool threw. */
  error?: ErrorFacts | undefined;
  /** On a refusal: how many of its kind this one event stands for, since `startedAt`. */
  count?: number | undefined;
  /** On `lost`: the type of the event that the store has lost, which was written at `startedAt`. */
  was?: AuditEvent['type'] | undefined;
  /** When the call was admitted. */
  startedAt?: number | undefined;
  /** The keys of the limit counters on which the call's cost is held or charged. */
  counters?: readonly string[] | undefined;
  /** Where a credit paid for some of the cost: for each of `counters`, what each credit paid. */
  draws?: readonly (readonly (readonly [credit: string, amount: string])[])[] | undefined;
  /** The keys of the limits on calls that counted an attempt that is not done, or on a reset that start again. */
  attempts?: readonly string[] | undefined;
  /** The attempt that this one takes over from, with its hold, or the request that an approver changed. */
  replaces?: string | undefined;
  /** What rules in shadow mode would have done. */
  shadow?: readonly { rule: string; code: Code }[] | undefined;
  /** What the call's limits looked up, by rule. */
  lookups?: Readonly<Record<string, LookedUp>> | undefined;
  /** On an admission or a renewal: the length of the call's lease, if it is not the default. */
  leaseMs?: number | undefined;
  /** The id of a top-up. */
  credit?: string | undefined;
  /** On a top-up: the credits that had ended or run out, and that their counter now forgets. */
  lapsed?: readonly string[] | undefined;
  /** The call ran while the store was down, and is recorded afterwards. */
  offline?: true | undefined;
  /** The rules that redacted or withheld the result. */
  filtered?: readonly string[] | undefined;
  by?: string | undefined;
  reason?: string | undefined;
  /** A limit's maximum, a top-up's amount, or what was used at a threshold. */
  amount?: string | undefined;
  /** On a prune: the sinks that had yet to get some of the events. */
  missedBy?: readonly string[] | undefined;
  percent?: number | undefined;
  expiresAt?: number | undefined;
}
