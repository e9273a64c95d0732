import {
  type Anchored,
  type Checkpoint,
  type ExportedPage,
  type Tampering,
  type Verification,
  verifyExport,
} from '@pawl/core';
import { count, tryParse } from '@pawl/kit';
import type { Command } from 'commander';
import { CliError, EXIT } from '../shared/failure.ts';
import { parseFile } from '../shared/files.ts';
import { lossText, scopeText } from '../shared/format.ts';
import { jsonLinesIn } from '../shared/json-lines.ts';
import { addAuditOptions, jsonOption, type StoreOptions } from '../shared/options.ts';
import { progress } from '../shared/progress.ts';
import { sayTable } from '../shared/table.ts';
import { say, sayJson } from '../shared/terminal.ts';
import { withAdmin } from '../shared/with-admin.ts';

const HOW: Record<Tampering['how'], string> = {
  changed: 'has been edited, or has changed places',
  removed: 'has been removed',
  added: 'has been added',
  checkpoint: 'or one before it is not what the checkpoint covered',
  tables: "is whole, but the ledger's tables do not match it. pawl index --rebuild mends them",
};

interface AnchorOptions {
  checkpoint?: string;
  publicKey?: string;
}

/** `pawl verify`. */
export function verify(command: Command): void {
  command
    .option('--checkpoint <file>', 'hold the audit to this too')
    .option('--public-key <file>', "the key for the checkpoint's signature, as PEM");
  addAuditOptions(command, 'needs policy').action(async (options: StoreOptions & AnchorOptions) => {
    const how = { ...anchorFrom(options), onProgress: progress('Verifying') };
    const result = await withAdmin(options, (admin) => admin.verify(how));
    if (result.differences.length > 0 || result.losses) process.exitCode = EXIT.refused;
    return options.json ? sayJson(result) : showVerification(result);
  });
}

/** `pawl checkpoint`. */
export function checkpoint(command: Command): void {
  command.option('--private-key <file>', 'sign it with this key, as PEM');
  addAuditOptions(command, 'no policy').action(async (options: StoreOptions & { privateKey?: string }) => {
    const privateKey = options.privateKey === undefined ? undefined : parseFile(options.privateKey, String);
    const how = { privateKey, onProgress: progress('Sealing the audit') };
    sayJson(await withAdmin(options, (admin) => admin.checkpoint(how)));
  });
}

/** `pawl verify-export`. */
export function verifyExported(command: Command): void {
  command
    .argument('<file>', 'what pawl export --format pages wrote')
    .requiredOption('--checkpoint <file>', 'what pawl checkpoint wrote')
    .option('--public-key <file>', "the key for the checkpoint's signature, as PEM")
    .addOption(jsonOption())
    .action(async (file: string, options: AnchorOptions & { json?: true }) => {
      const result = await verifyExport(pagesIn(file), anchorFrom(options));
      const { events, later, erased, tampered } = result;
      if (tampered) process.exitCode = EXIT.refused;
      if (options.json) sayJson(result);
      else if (tampered) say(tamperingText(tampered));
      else
        say(`The checkpoint vouches for ${count(events, 'event')}. Later ones: ${later}. Erased: ${erased}.`);
    });
}

function showVerification({ events, counters, differences: all, losses, tampered }: Verification): void {
  if (losses) say(...losses.map(lossText), 'Every call is denied until pawl recover.', '');
  if (tampered) say(tamperingText(tampered), '');
  const differences = all.filter(({ field }) => field !== 'page');
  const checked = `${count(counters, 'counter')} against ${count(events, 'event')}`;
  if (differences.length === 0) return tampered ? undefined : say(`Checked ${checked}: no difference.`);
  sayTable(
    differences.map(({ rule, scope, key, field, stored, audited, meter }) => ({
      rule,
      counter: scope === undefined ? key : scopeText(scope) || '(everyone)',
      differs: field === 'counter' ? 'counter is gone' : field,
      'in store': stored,
      'in audit': audited,
      meter,
    })),
  );
  say(
    '',
    `Checked ${checked}: ${count(differences.length, 'difference')}. Amounts are totals since each counter began.`,
  );
}

function tamperingText({ shard, page, how }: Tampering): string {
  return `Page ${page}${shard > 0 ? ` of shard ${shard}` : ''} ${HOW[how]}.`;
}

function anchorFrom({ checkpoint: path, publicKey }: AnchorOptions): Anchored {
  return {
    checkpoint: path === undefined ? undefined : readCheckpoint(path),
    publicKey: publicKey === undefined ? undefined : parseFile(publicKey, String),
  };
}

function readCheckpoint(path: string): Checkpoint {
  const value = parseFile(path, tryParse);
  if (value === undefined) throw new CliError(`${path} is not JSON.`);
  return value as Checkpoint;
}

async function* pagesIn(path: string): AsyncGenerator<ExportedPage> {
  for await (const { value, line } of jsonLinesIn(path)) {
    if (value === undefined) throw new CliError(`Line ${line} of ${path} is not JSON.`);
    yield value as ExportedPage;
  }
}
