import { createWorker, type WorkDone, type Worker, type WorkerOptions } from '@pawl/core';
import { count } from '@pawl/kit';
import type { Command } from 'commander';
import { CliError, EXIT } from '../shared/failure.ts';
import { readPolicy } from '../shared/files.ts';
import { exitSoon, loadModule } from '../shared/load-module.ts';
import { withLedger, withOptionalStore } from '../shared/open-store.ts';
import { jsonOption, ledgerOption, recordedPolicyOption, storeOption } from '../shared/options.ts';
import { withoutSecrets } from '../shared/secrets.ts';
import { shutdownSignal } from '../shared/shutdown.ts';
import { note, say, sayJson } from '../shared/terminal.ts';

const MODULE_EXPORTS = ['tools', 'hooks', 'sinks', 'store', 'ledger', 'policy', 'lookups'];

interface Options {
  store?: string;
  ledger?: string;
  policy?: string;
  module?: string;
  once?: true;
  json?: true;
}

/** `pawl worker`. */
export function define(command: Command): void {
  command
    .addOption(storeOption().makeOptionMandatory(false))
    .addOption(ledgerOption())
    .addOption(recordedPolicyOption())
    .option('--module <file>', "a module that exports createWorker's options, such as tools, hooks and sinks")
    .option('--once', 'make one pass and exit, as for a cron job')
    .addOption(jsonOption())
    .action(async (options: Options) => {
      try {
        await serve(options);
      } finally {
        if (options.module !== undefined) exitSoon();
      }
    });
}

async function serve(options: Options): Promise<void> {
  const given: Partial<WorkerOptions> =
    options.module === undefined ? {} : await loadModule(options.module, MODULE_EXPORTS);
  const policy = options.policy === undefined ? given.policy : readPolicy(options.policy);
  const onError = (error: unknown): unknown => {
    note(withoutSecrets(String(error), [options.store ?? '', options.ledger ?? '']));
    return given.onError?.(error);
  };
  await withOptionalStore(options.store, (opened) =>
    withLedger(options.ledger, async (ledger = given.ledger) => {
      const store = opened?.store ?? given.store;
      if (store === undefined)
        throw new CliError('Give --store, or export store from the module.', EXIT.usage);
      const worker = create({ ...given, store, ledger, policy, onError });
      await run(worker, options, Object.keys(given.tools ?? {})).finally(() => worker.close());
    }),
  );
}

async function run(worker: Worker, { once, json }: Options, tools: readonly string[]): Promise<void> {
  if (once) return (json ? sayJson : show)(await worker.runOnce());
  const stopped = shutdownSignal();
  worker.start();
  const served = tools.join(', ') || 'no tool; see --module';
  note(`The worker is running, with approved calls of ${served}. Press Ctrl-C to stop.`);
  await stopped;
}

function create(options: WorkerOptions): Worker {
  try {
    return createWorker(options);
  } catch (error) {
    throw error instanceof TypeError ? new CliError(error.message, EXIT.usage) : error;
  }
}

function show({ ran, resolved, expired, delivered, pruned }: WorkDone): void {
  say(
    `Ran ${count(ran, 'approved call')}, resolved ${count(resolved, 'unknown outcome')}, expired ${count(expired, 'request')}, delivered ${count(delivered, 'event')} and pruned ${pruned}.`,
  );
}
