import type { Finding } from '../commit/findings.ts';
import type { ScopeInput } from '../engine/action.ts';
import type { AuditEvent, Signed } from '../engine/events.ts';
import type { Loss } from '../engine/losses.ts';
import type { Pause } from '../engine/pauses.ts';
import type { Policy } from '../engine/policy.ts';
import type { Usage } from '../engine/rules/limit/usage.ts';
import type { Checkpoint, CheckpointOptions } from '../ledger/checkpoint.ts';
import type { ChargeFilter } from '../ledger/charge-filter.ts';
import type { ChargeRow } from '../ledger/charges.ts';
import type { ExportedPage } from '../ledger/export.ts';
import type { AuditFilter } from '../ledger/sieve.ts';
import type { SpendQuery, SpendReport } from '../ledger/spend.ts';
import type { Story } from '../ledger/story.ts';
import type { ListPage, ListQuery, ScopeQuery } from '../ledger/list-page.ts';
import type { UsageQuery } from '../ledger/usage.ts';
import type { Approval, ApprovalQuery, Approving } from './approvals.ts';
import type { AuditPage, AuditQuery } from '../ledger/audit.ts';
import type { FollowOptions } from '../ledger/follow.ts';
import type { Backlog } from './backlog.ts';
import type { ActionName, ResolvedAll } from './calls.ts';
import type { Adjustment, Correction } from './charges.ts';
import type { OpenBreaker, ResetOptions } from './breakers.ts';
import type { Erased, EraseOptions } from './erase.ts';
import type { Exhausted } from './exhausted.ts';
import type { IndexOptions, Names } from './indexing.ts';
import type { Override, TopUp } from './limits.ts';
import type { RecoverOptions } from './losses.ts';
import type { Outlook } from './outlook.ts';
import type { OpenCall, OpenCallQuery } from './open-calls.ts';
import type { Matches, PauseOptions, PauseTarget, ResumeOptions } from './pauses.ts';
import type { Pruned, PruneOptions } from './prune.ts';
import type { Reader } from './reader.ts';
import type { Verification, VerifyOptions } from './verify.ts';

/** What operators can see and do. Each change is audited in its commit; a refusal rejects with `AdminError`. */
export interface Admin {
  /** The policy in force of each application on the store, as its guards recorded it. */
  policies(): Promise<Policy[]>;
  /** This admin under the policies in force. A policy that it was given serves only until guards record another. */
  inForce(): Admin;

  /** Where a limit stands for a scope. `at` picks the previous period of a window that has periods. */
  usage(rule: string, scope?: ScopeInput, options?: { at?: number | undefined }): Promise<Usage>;
  /** Where every limit stands, for every scope that has used it. */
  allUsage(): Promise<Usage[]>;
  /** The same, filtered and paged, with the fullest first. */
  usagePage(query?: UsageQuery): Promise<ListPage<Usage>>;
  /** The limits that refused one of the last day's calls and still have no room for it, the latest first. */
  exhausted(query?: ScopeQuery): Promise<Exhausted[]>;
  /** Gives one scope its own maximum, for good or for a while. */
  override(rule: string, scope: ScopeInput, override: Override): Promise<Usage>;
  /** Gives one scope a credit, which is spent once, after its allowance. */
  topUp(rule: string, scope: ScopeInput, topUp: TopUp): Promise<Usage>;
  /** Takes away what is left of a credit. */
  revokeTopUp(rule: string, scope: ScopeInput, id: string, signed: Signed): Promise<Usage>;
  /** What one scope may see of itself, for a tenant's own page. */
  reader(scope: ScopeInput): Reader;

  /** The calls that may or may not have happened, oldest first. */
  unknown(query?: ListQuery): Promise<OpenCall[]>;
  /** Every call that holds something: running, suspended or unknown. */
  openCalls(query?: OpenCallQuery): Promise<OpenCall[]>;
  /** A page of the same, and how many match. */
  openCallPage(query?: OpenCallQuery): Promise<ListPage<OpenCall>>;
  /** Says what became of an unknown call. With a `value`, duplicates get it as a replay. */
  resolve(id: string, finding: Finding & Signed): Promise<void>;
  /** Says the same of many unknown calls. Those that happened are charged what they hold. */
  resolveAll(ids: readonly string[], finding: { happened: boolean } & Signed): Promise<ResolvedAll>;
  /** Changes what a finished call was charged, in the window where it was charged, for as long as the audit has it. */
  correct(id: string, correction: Correction): Promise<void>;
  /** Says that a finished call did not happen after all. Its charge goes, and it can run again under a new provider key. */
  reopen(id: string, signed: Signed): Promise<void>;
  /** Adds a charge or a rebate that belongs to no call. False if one with that id was made before. */
  adjust(adjustment: Adjustment): Promise<boolean>;
  /** One action's whole story. Undefined if nothing is known of it. */
  call(name: ActionName): Promise<Story | undefined>;

  /** The pending requests, or those that are approved and have not run, oldest first. */
  approvals(query?: ApprovalQuery): Promise<Approval[]>;
  /** A page of the same, and how many match. */
  approvalPage(query?: ApprovalQuery): Promise<ListPage<Approval>>;
  /** One request, in any state. */
  approval(id: string): Promise<Approval | undefined>;
  /** What would follow if a request were approved now. It changes nothing. */
  outlook(id: string): Promise<Outlook>;
  /** Approves a request. It stays pending until as many people as its rule asks for have done so. */
  approve(id: string, approving: Approving): Promise<Approval>;
  /** Rejects a request, and with it every open request for the same business key. */
  reject(id: string, signed: Signed): Promise<Approval>;

  /** Stops calls from the next decision on, approved ones too. False if the target was paused already. It rejects one that can match nothing. */
  pause(target: PauseTarget, options: PauseOptions): Promise<boolean>;
  /** What a target matches: the policy's tools, running calls and recent ones. */
  matches(target: PauseTarget): Promise<Matches>;
  /** Clears the pause with exactly this target. False if there was none. */
  resume(target: PauseTarget, options: ResumeOptions): Promise<boolean>;
  /** The kill switches that are set. */
  pauses(): Promise<Pause[]>;
  /** The open failure breakers and the halted jobs. */
  breakers(query?: ScopeQuery): Promise<OpenBreaker[]>;
  /** Closes a breaker, or lets a halted job go on. */
  reset(rule: string, scope: ScopeInput, options: ResetOptions): Promise<void>;

  /** Streams the audit, oldest first unless reversed. */
  audit(filter?: AuditFilter): AsyncIterable<AuditEvent>;
  /** One page of the audit, in bounded time. */
  auditPage(query?: AuditQuery): Promise<AuditPage>;
  /** A cursor after the newest event. */
  auditEnd(): Promise<string>;
  /** Streams events as they are committed, until the signal aborts. */
  follow(
    filter?: Omit<AuditFilter, 'reverse' | 'limit' | 'cursor'>,
    options?: FollowOptions,
  ): AsyncIterable<AuditEvent>;
  /** What finished calls cost, by group and over time, with estimates apart from measurements. */
  spend(query?: SpendQuery): Promise<SpendReport>;
  /** Streams the charges behind `spend`, oldest first, with their request ids and price versions. */
  charges(filter?: ChargeFilter): AsyncIterable<ChargeRow>;
  /** The tools, vendors, models and other names that there are to filter and group by. */
  names(): Promise<Names>;
  /** Brings the ledger up to date and seals the new pages, so that the next query need not. */
  index(options?: IndexOptions): Promise<void>;
  /** Where the audit's chain has got to, for `verify` and `verifyExport` to hold it to later. */
  checkpoint(options?: CheckpointOptions): Promise<Checkpoint>;
  /** Streams the whole audit in the form that `verifyExport` takes. */
  exportPages(): AsyncIterable<ExportedPage>;
  /** The work that waits for a worker, and the workers that have been seen. */
  backlog(): Promise<Backlog>;
  /** Checks the audit's chain, and recomputes every counter from it. It is safe under live traffic. */
  verify(options?: VerifyOptions): Promise<Verification>;
  /** The losses of data that processes have noticed in the last 90 days, oldest first. A pending one stops all calls. */
  losses(): Promise<Loss[]>;
  /** Accepts the store as it stands after a loss of data, and lets calls run again. It gives the losses that were pending. */
  recover(options: RecoverOptions): Promise<Loss[]>;
  /** Removes old audit events, and nothing that enforces. */
  prune(options: PruneOptions): Promise<Pruned>;
  /** Removes a tenant's names and state, and keeps its money in the totals. It needs `force` if any of that state still enforces. */
  erase(tenant: string, options: EraseOptions): Promise<Erased>;
}
