import { userInfo } from 'node:os';
import { serveConsole } from '@pawl/console';
import type { Command } from 'commander';
import { CliError, EXIT } from '../shared/failure.ts';
import {
  byOption,
  ledgerOption,
  recordedPolicyOption,
  storeOption,
  type StoreOptions,
} from '../shared/options.ts';
import { integer } from '../shared/parsers.ts';
import { withoutSecrets } from '../shared/secrets.ts';
import { shutdownSignal } from '../shared/shutdown.ts';
import { note, say } from '../shared/terminal.ts';
import { withAdmin } from '../shared/with-admin.ts';

/** `pawl console`. */
export function define(command: Command): void {
  command
    .addOption(storeOption())
    .addOption(ledgerOption())
    .addOption(recordedPolicyOption())
    .addOption(byOption())
    .option('--port <n>', 'the port on 127.0.0.1; 0 takes any free one', integer(0, 65_535), 0)
    .addHelpText('after', '\nThe link holds a new random token, or PAWL_CONSOLE_TOKEN if that is set.')
    .action((options: StoreOptions & { by?: string; port: number }) =>
      withAdmin(
        options,
        async (admin) => {
          const { port, by = ownLogin() } = options;
          const token = process.env.PAWL_CONSOLE_TOKEN;
          const onError = (error: unknown): void =>
            note(withoutSecrets(String(error), [options.store, options.ledger ?? '']));
          const server = await serveConsole({ admin, by, port, token, onError }).catch(
            (error: NodeJS.ErrnoException) => {
              throw error.code === 'EADDRINUSE'
                ? new CliError(`Port ${port} is in use. Choose another with --port.`, EXIT.usage)
                : error;
            },
          );
          const stopped = shutdownSignal();
          say(server.url);
          note(
            `Open that link. Whoever has it acts ${by === undefined ? 'under the name that they give' : `as ${by}`}. Press Ctrl-C to stop.`,
          );
          await stopped;
          await server.close();
        },
        { create: true },
      ),
    );
}

/** `root` is nobody's name, so under it the page asks for one. */
function ownLogin(): string | undefined {
  const { uid, username } = userInfo();
  return uid === 0 ? undefined : username;
}
