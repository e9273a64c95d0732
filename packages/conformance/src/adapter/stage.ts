import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import {
  type Admin,
  type Approval,
  type AuditEvent,
  createAdmin,
  createGuard,
  type Guard,
  type GuardOptions,
  type Lookup,
  type OpenCall,
  type Store,
} from '@pawl/core';
import type { AdapterDriver, Resumption, ScriptedCall, ToolArgs } from './driver.ts';
import type { StoreAddress } from './open-store.ts';
import { play, type Script, type Transcript } from './play.ts';
import { payment, policy, type TOOLS } from './policy.ts';
import type { WorkerJob, WorkerReport } from './resume-worker.ts';

const WORKER = fileURLToPath(new URL(`resume-worker${extname(import.meta.url)}`, import.meta.url));

/** What the scenarios on one store share. */
export interface Venue {
  driver: AdapterDriver;
  driverUrl: string;
  store: Store;
  address: StoreAddress;
  folder: string;
}

/** Scenarios by title. */
export type Scenarios = Readonly<Record<string, (stage: Stage) => Promise<void>>>;

/** A call for the model to make, under a new id unless one is given. */
export function call(
  tool: (typeof TOOLS)[number],
  id: string,
  amount: number,
  callId: string = `call_${randomUUID()}`,
): ScriptedCall {
  return { callId, tool, args: { id, amount } };
}

/** One scenario's tenant, guard and admin, on a store whose clock and health it controls. */
export class Stage {
  readonly scope: Readonly<Record<'tenant' | 'agent' | 'job', string>> = {
    tenant: randomUUID(),
    agent: 'support',
    job: 'case-1',
  };
  /** The arguments of every tool body that has run, in any process. */
  readonly effects: ToolArgs[] = [];
  /** The audit events that this process has committed. */
  readonly events: AuditEvent[] = [];
  readonly admin: Admin;
  clockAheadMs = 0;
  storeIsDown = false;
  /** The lookup of the limit `plan`, which applies to the agent `billed`. */
  lookup: Lookup = () => undefined;
  #guard: Guard;
  readonly #options: GuardOptions;
  readonly #venue: Venue;

  constructor(venue: Venue) {
    const { store: real } = venue;
    const store: Store = {
      ...real,
      withLock: (keys, decide) =>
        this.storeIsDown
          ? Promise.reject(new Error('The store is down.'))
          : real.withLock(keys, (entries, now) => decide(entries, now + this.clockAheadMs)),
    };
    const options = { store, policy, storeTimeoutMs: 30_000 };
    this.#venue = venue;
    this.#options = {
      ...options,
      lookups: { plan: (asked) => this.lookup(asked) },
      sinks: [(event) => this.events.push(event)],
    };
    this.#guard = createGuard(this.#options);
    this.admin = createAdmin(options);
  }

  /** Puts every rule in shadow mode, and lets `payout` run where its key cannot be checked. */
  async startTrial(): Promise<void> {
    await this.#guard.close();
    const rules = policy.rules?.map((rule) => ({ ...rule, mode: 'shadow' as const }));
    const tools = { ...policy.tools, payout: { ...payment, whenStoreIsDown: 'allow' as const } };
    this.#guard = createGuard({ ...this.#options, policy: { ...policy, tools, rules } });
  }

  /** Plays a run that the framework may reject. */
  attempt(script: Partial<Script>): Promise<Transcript> {
    return play(this.#venue.driver, this.#guard, this.effects, { scope: this.scope, ...script });
  }

  /** Plays a run that has to end with the model's final text, and gives the tool results that the model read. */
  async finish(script: Partial<Script>): Promise<readonly string[]> {
    const { end, read } = await this.attempt(script);
    if (end.status === 'finished') return read;
    throw new Error(`The run should have finished, but it ${end.status}.`, { cause: end });
  }

  /** Plays one response that has to pause the run, and gives the state and the one request that it filed. */
  async pause(...calls: ScriptedCall[]): Promise<{ state: string; approvalId: string }> {
    const { end } = await this.attempt({ turns: [calls] });
    if (end.status !== 'paused')
      throw new Error(`The run should have paused, but it ${end.status}.`, { cause: end });
    const [request, ...others] = await this.approvals();
    if (request === undefined || others.length > 0) throw new Error('The pause should file one request.');
    return { state: end.state, approvalId: request.id };
  }

  /** Resumes in a new OS process, which shares only the store and the state. */
  async resumeElsewhere(resumption: Resumption): Promise<Transcript> {
    const { driverUrl: driver, address, folder } = this.#venue;
    const output = join(folder, `${randomUUID()}.json`);
    const job: WorkerJob = { driver, address, script: { scope: this.scope, resumption }, output };
    const running = promisify(execFile)(process.execPath, [WORKER], { timeout: 100_000 });
    running.child.stdin?.end(JSON.stringify(job));
    await running;
    const { effects, ...transcript } = JSON.parse(await readFile(output, 'utf8')) as WorkerReport;
    this.effects.push(...effects);
    return transcript;
  }

  async usage(): Promise<{ spent: string; held: string }> {
    const { spent, held } = await this.admin.usage('budget', this.scope);
    return { spent, held };
  }

  async calls(state: OpenCall['state']): Promise<OpenCall[]> {
    const open = await this.admin.openCalls();
    return open.filter((one) => one.state === state && one.scope.tenant === this.scope.tenant);
  }

  async approvals(): Promise<Approval[]> {
    return (await this.admin.approvals()).filter(({ scope }) => scope.tenant === this.scope.tenant);
  }

  close(): Promise<void> {
    this.storeIsDown = false;
    return this.#guard.close({ timeoutMs: 5000 });
  }
}
