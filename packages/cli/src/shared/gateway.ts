import type { GuardOptions, Policy } from '@pawl/core';
import type { CallerOptions, Identify } from '@pawl/kit/callers';
import { type CallersConfig, readCallers } from '@pawl/kit/config-file';
import { tuneHeap } from '@pawl/kit/tune-heap';
import type { Command } from 'commander';
import { CliError, EXIT } from './failure.ts';
import { parseFile, readPolicy } from './files.ts';
import { exitSoon, loadModule } from './load-module.ts';
import { openStore } from './open-store.ts';
import { integer, pairs } from './parsers.ts';
import { withoutSecrets } from './secrets.ts';
import { shutdownSignal } from './shutdown.ts';
import { note, say } from './terminal.ts';

const MODULE_EXPORTS = ['identify', 'hooks', 'lookups', 'sinks'];

/** The flags that every gateway has. */
export interface GatewayFlags {
  policy: string;
  store: string;
  create?: boolean | undefined;
  scope?: Record<string, string> | undefined;
  scopeHeader?: Record<string, string> | undefined;
  callers?: string | undefined;
  module?: string | undefined;
  host?: string | undefined;
  port?: number | undefined;
}

/** What the flags, the environment and the files give a gateway. */
export interface GatewaySetup {
  guard: GuardOptions & { policy: Policy; onError: (error: unknown) => void };
  callers: CallerOptions;
}

/** Adds the flags that say where a gateway listens, whether it creates its store, and who its calls are for. */
export function gatewayFlags(command: Command): Command {
  return command
    .option('--scope <name=value>', 'the scope of every call; may be repeated', pairs)
    .option('--callers <file>', 'callers with their tokens or wallets and their scopes, as YAML or JSON')
    .option(
      '--scope-header <name=header>',
      'a scope name that authenticated callers set by a header; may be repeated',
      pairs,
    )
    .option('--module <file>', `a module that exports any of: ${MODULE_EXPORTS.join(', ')}`)
    .option('--no-create', 'refuse a store that holds no Pawl data, as a wrong address would')
    .option('--port <n>', 'the port to listen on (default: any free one)', integer(0, 65_535))
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)');
}

/** Runs a gateway on an open store. A TypeError from `serve` is wrong usage. `config` is from a file of its own. */
export async function withGateway(
  flags: GatewayFlags,
  serve: (setup: GatewaySetup) => Promise<void>,
  config: CallersConfig = {},
): Promise<void> {
  const listed = { ...config, ...(flags.callers !== undefined && parseFile(flags.callers, readCallers)) };
  const policy = readPolicy(flags.policy);
  const { store, close } = await openStore(flags.store, { create: flags.create ?? true });
  const onError = (error: unknown): void => note(withoutSecrets(describe(error), [flags.store]));
  try {
    const given: Record<string, unknown> =
      flags.module === undefined ? {} : await loadModule(flags.module, MODULE_EXPORTS);
    const exported = Object.entries(given).filter(([name]) => MODULE_EXPORTS.includes(name));
    const { identify = listed.identify, ...ofGuard }: CallerOptions = Object.fromEntries(exported);
    const guard = { ...ofGuard, store, policy, onError };
    const callers = {
      scope: { ...listed.scope, ...flags.scope },
      token: listed.token ?? process.env.PAWL_TOKEN?.trim(),
      callers: listed.callers,
      identify: await withWallets(listed, guard, identify),
      scopeHeaders: { ...listed.scopeHeaders, ...flags.scopeHeader },
      publicUrl: listed.publicUrl,
    };
    tuneHeap();
    await serve({ guard, callers });
  } catch (error) {
    throw error instanceof TypeError ? new CliError(error.message, EXIT.usage) : error;
  } finally {
    await close();
    if (flags.module !== undefined) exitSoon();
  }
}

/** Prints a server's address, and closes it gracefully at SIGINT or SIGTERM. */
export async function serveUntilSignal(
  title: string,
  server: { url: string; close(): Promise<unknown> },
): Promise<void> {
  const stopping = shutdownSignal();
  say(`${title} is listening on ${server.url}`);
  await stopping;
  note('Waiting for open requests. Another signal stops at once.');
  await server.close();
}

async function withWallets(
  { callers = {}, audience }: CallersConfig,
  { store, onError }: GuardOptions,
  otherwise: Identify | undefined,
): Promise<Identify | undefined> {
  const wallets = Object.entries(callers).flatMap(([name, { wallet }]) => (wallet ? [[name, wallet]] : []));
  if (wallets.length === 0) return otherwise;
  if (audience === undefined)
    throw new TypeError('Callers with wallets need an audience: the name of this service in what they sign.');
  const { walletIdentity } = await import('@pawl/x402/wallet');
  const byWallet = walletIdentity({ store, onError, audience, wallets: Object.fromEntries(wallets) });
  return async (request) => (await byWallet(request)) ?? otherwise?.(request);
}

function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause instanceof Error ? `${error.message} (${describe(error.cause)})` : error.message;
}
