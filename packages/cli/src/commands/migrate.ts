import { migrateStore } from '@pawl/core';
import type { Command } from 'commander';
import { CliError, EXIT } from '../shared/failure.ts';
import { withStore } from '../shared/open-store.ts';
import { jsonOption, storeOption } from '../shared/options.ts';
import { parseStoreUrl } from '../shared/store-url.ts';
import { say, sayJson } from '../shared/terminal.ts';

/** `pawl migrate`. */
export function define(command: Command): void {
  command
    .addOption(storeOption().makeOptionMandatory(false))
    .option('--sql', "print Postgres's SQL, for the URL's schema, and connect to nothing")
    .addOption(jsonOption().conflicts('sql'))
    .action(async ({ store, sql, json }: { store?: string; sql?: true; json?: true }) => {
      if (sql) {
        const address = parseStoreUrl(store ?? 'postgres://');
        if (address.kind !== 'postgres')
          throw new CliError('--sql is for Postgres. Run pawl migrate without it.', EXIT.usage);
        const { postgresMigrationSql } = await import('@pawl/core/postgres');
        process.stdout.write(postgresMigrationSql(address.schema));
        return;
      }
      if (store === undefined) throw new CliError('Name the store with --store, or pass --sql.', EXIT.usage);
      await withStore(store, { create: true }, async (opened) => {
        await migrateStore(opened.store);
        return json ? sayJson({ store: opened.label, ready: true }) : say(`${opened.label} is ready.`);
      });
    });
}
