export type { Approval, ApprovalQuery, Approving } from './admin/approvals.ts';
export type { AuditPage, AuditQuery } from './ledger/audit.ts';
export type { FollowOptions } from './ledger/follow.ts';
export type { Backlog, SinkStatus } from './admin/backlog.ts';
export type { ActionName, ResolvedAll } from './admin/calls.ts';
export type { Adjustment, Correction } from './admin/charges.ts';
export type { OpenBreaker, ResetOptions } from './admin/breakers.ts';
export type { Matches, PauseOptions, PauseTarget, ResumeOptions } from './admin/pauses.ts';
export type { Admin } from './admin/admin.ts';
export { type AdminOptions, createAdmin } from './admin/create-admin.ts';
export type { Erased, EraseOptions } from './admin/erase.ts';
export type { IndexOptions, Names } from './admin/indexing.ts';
export type { Override, TopUp } from './admin/limits.ts';
export type { RecoverOptions } from './admin/losses.ts';
export type { Exhausted } from './admin/exhausted.ts';
export type { OpenCall, OpenCallQuery } from './admin/open-calls.ts';
export type { Outlook } from './admin/outlook.ts';
export type { Pruned, PruneOptions } from './admin/prune.ts';
export type { Reader, ReaderSpendQuery } from './admin/reader.ts';
export type { Verification, VerifyOptions } from './admin/verify.ts';
export type { Difference } from './ledger/recount.ts';
export { StoreUnavailableError } from './commit/errors.ts';
export type { Finding } from './commit/findings.ts';
export { migrateStore } from './commit/migrate.ts';
export type { Durability, DurableSink, Sink } from './commit/sinks.ts';
export type { Call, ScopeInput } from './engine/action.ts';
export { AdminError, type AdminErrorCode } from './engine/admin-error.ts';
export type { CostInput } from './engine/cost.ts';
export type { Code, Decision, Refused, Replayed } from './engine/decision.ts';
export type {
  Amounts,
  AuditEvent,
  Basis,
  CallFacts,
  ErrorFacts,
  LookedUp,
  Period,
  Scope,
  Signed,
} from './engine/events.ts';
export type { Loss } from './engine/losses.ts';
export type { Pause } from './engine/pauses.ts';
export { parsePolicy, type Policy, type PolicySource } from './engine/policy.ts';
export type { RulePolicy } from './engine/rule-types.ts';
export type { Balance, Credit, Usage } from './engine/rules/limit/usage.ts';
export { createGuard } from './guard/create-guard.ts';
export { NoEffectError, PausedError, ToolTimeoutError, UnchargedCallError } from './guard/errors.ts';
export type { ReconcileRequest, ToolHooks } from './guard/hooks.ts';
export { type HttpRefusal, httpRefusal } from './guard/http-refusal.ts';
export type { Lookup, LookupAnswer, LookupRequest, Lookups } from './guard/lookups.ts';
export type * from './guard/types.ts';
export type { Tampering } from './ledger/chain-check.ts';
export type { ChargeFilter } from './ledger/charge-filter.ts';
export type { ChargeRow } from './ledger/charges.ts';
export { type ExportedPage, type ExportVerification, verifyExport } from './ledger/export.ts';
export type { Progress } from './commit/log.ts';
export type { Anchored, Checkpoint, CheckpointOptions } from './ledger/checkpoint.ts';
export type { AuditFilter } from './ledger/sieve.ts';
export type { SpendDimension, SpendQuery, SpendReport, SpendRow } from './ledger/spend.ts';
export type { Story } from './ledger/story.ts';
export type { ListPage, ListQuery, ScopeQuery } from './ledger/list-page.ts';
export type { UsagePage, UsageQuery } from './ledger/usage.ts';
export { PolicyError, type PolicyIssue } from './policy/policy-error.ts';
export type { ToolPolicy } from './policy/tool-schema.ts';
export { memoryStore, type MemoryStoreOptions } from './stores/memory.ts';
export {
  type Change,
  type Commit,
  type Decide,
  type Entry,
  type LockHints,
  type LogPage,
  type LogRange,
  type ShardedStore,
  type Store,
  StoreBusyError,
  StoreSetupError,
  TooMuchToRead,
} from './stores/store.ts';
export type { AmountInput } from './values/amount.ts';
export { createWorker } from './worker/create-worker.ts';
export type * from './worker/types.ts';
