import { createAdmin, type Loss, StoreSetupError } from '@pawl/core';
import type { Command } from 'commander';
import { fail, ok, type Result, type Results } from '../doctor/result.ts';
import { checkWorker } from '../doctor/worker.ts';
import { EXIT } from '../shared/failure.ts';
import { lossText } from '../shared/format.ts';
import { connect, type Connected, touch, unusable } from '../shared/open-store.ts';
import { jsonOption, storeOption } from '../shared/options.ts';
import { parseStoreUrl, type StoreAddress } from '../shared/store-url.ts';
import { sayTable } from '../shared/table.ts';
import { sayJson } from '../shared/terminal.ts';

type Checked = Result & { check: string };

/** `pawl doctor`. */
export function define(command: Command): void {
  command
    .addOption(storeOption())
    .option('--strict', 'fail on warnings too')
    .addOption(jsonOption())
    .action(async ({ store, strict, json }: { store: string; strict?: true; json?: true }) => {
      const address = parseStoreUrl(store);
      const findings = await examine(address, checkAll);
      if (address.kind === 'redis' && address.durability === 'relaxed' && findings[0]?.level === 'ok') {
        // The store's own check says what relaxing lets through.
        const { level, message } = await examine({ ...address, durability: 'strict' }, setUp);
        if (level !== 'ok') findings.push({ check: 'durability', level: 'warn', message });
      }
      if (findings.some(({ level }) => level === 'fail' || (strict && level === 'warn')))
        process.exitCode = EXIT.refused;
      if (json) sayJson({ store: address.label, findings });
      else
        sayTable(
          findings.map(({ level, check, message }) => ({
            result: level === 'ok' ? level : level.toUpperCase(),
            check,
            detail: message,
          })),
        );
    });
}

async function examine<T>(address: StoreAddress, look: (connected: Connected) => Promise<T>): Promise<T> {
  const connected = await connect(address, false);
  try {
    return await look(connected);
  } catch (error) {
    throw unusable(address, error);
  } finally {
    await connected.close();
  }
}

async function checkAll(connected: Connected): Promise<Checked[]> {
  const results = { store: await setUp(connected), ...(await settings(connected)) };
  const found = Object.entries(results).map(([check, result]) => ({ check, ...result }));
  if (results.store.level !== 'ok') return found;
  const admin = createAdmin({ store: connected.store });
  return [
    ...found,
    ...checkLosses(await admin.losses()).map((result) => ({ check: 'losses', ...result })),
    { check: 'worker', ...checkWorker(await admin.backlog()) },
  ];
}

function checkLosses(losses: readonly Loss[]): Result[] {
  if (losses.length === 0) return [ok('No process has noticed a loss of data.')];
  return losses.map((loss) =>
    loss.status === 'pending'
      ? fail(`${lossText(loss)} Every call is denied until pawl recover.`)
      : ok(`${lossText(loss)} It has been accepted.`),
  );
}

async function setUp({ store }: Connected): Promise<Result> {
  try {
    await touch(store);
    return ok("It holds Pawl's data, and a guard accepts it.");
  } catch (error) {
    if (error instanceof StoreSetupError) return fail(error.message);
    throw error;
  }
}

async function settings(connected: Connected): Promise<Results> {
  if (connected.kind === 'sqlite') return (await import('../doctor/sqlite.ts')).checkSqlite(connected.path);
  if (connected.kind === 'redis')
    return (await import('../doctor/redis.ts')).checkRedis(connected.client, connected.durability);
  return (await import('../doctor/postgres.ts')).checkPostgres(connected.pool, connected.schema);
}
