import { randomUUID } from 'node:crypto';
import { createGuard, memoryStore, type Policy } from '@pawl/core';
import { rulesForTool } from '@pawl/core/tooling';
import {
  draftPolicy,
  type HttpProxy,
  proxyHttp,
  proxyStdio,
  type ServerCommand,
  serverEnvironment,
} from '@pawl/mcp';
import { type Command, Option } from 'commander';
import { CliError, EXIT } from '../shared/failure.ts';
import {
  gatewayFlags,
  type GatewayFlags,
  type GatewaySetup,
  serveUntilSignal,
  withGateway,
} from '../shared/gateway.ts';
import { policyOption, storeOption } from '../shared/options.ts';
import { integer } from '../shared/parsers.ts';
import { shutdownSignal } from '../shared/shutdown.ts';
import { note } from '../shared/terminal.ts';

const DAY_S = 86_400;
const EPILOGUE = `
  pawl mcp --policy pawl.yaml --store sqlite:pawl.db -- COMMAND [ARGS…]
  pawl mcp --policy pawl.yaml --store sqlite:pawl.db --upstream URL
  pawl mcp --policy pawl.yaml --store sqlite:pawl.db --port N -- COMMAND [ARGS…]
  pawl mcp --draft -- COMMAND [ARGS…] > pawl.yaml

With --port or --host, a stdio server is shared over HTTP.
PAWL_TOKEN or PAWL_MCP_TOKEN is the bearer token that HTTP clients must send, and PAWL_MCP_UPSTREAM_TOKEN the server's.`;

interface Flags extends Partial<GatewayFlags> {
  upstream?: string;
  draft?: true;
  prefix?: string;
  wait?: number;
  timeout?: number;
  cancel: 'reads' | 'all' | 'none';
  allowMethod?: string[];
}

/** `pawl mcp`. */
export function define(command: Command): void {
  const gather = (name: string, earlier: string[] = []): string[] => [...earlier, name];
  command
    .argument('[command...]', 'the command that starts a stdio server')
    .passThroughOptions()
    .addOption(policyOption().makeOptionMandatory(false))
    .addOption(storeOption().makeOptionMandatory(false))
    .option('--upstream <url>', 'the endpoint of a streamable HTTP server, in place of a command')
    .option('--draft', "print a policy drafted from the server's tools, and stop")
    .option('--prefix <text>', "goes before each tool's name in the policy")
    .option('--wait <seconds>', 'how long a challenged call waits for an approval', integer(1, DAY_S))
    .option('--timeout <seconds>', 'when a call with no answer is given up (default: 600)', integer(1, DAY_S))
    .addOption(
      new Option('--cancel <tools>', "which tools a client's cancel reaches")
        .choices(['reads', 'all', 'none'])
        .default('reads'),
    )
    .option('--allow-method <name>', "let an extension's method through, unguarded; may be repeated", gather)
    .addHelpText('after', EPILOGUE);
  gatewayFlags(command).action(run);
}

async function run(words: string[], flags: Flags): Promise<void> {
  const { upstream, policy, store } = flags;
  const [command, ...args] = words;
  if ((command === undefined) === (upstream === undefined))
    throw usage('Give either a command after --, or --upstream.');
  if (upstream !== undefined && !/^https?:$/.test(URL.parse(upstream)?.protocol ?? ''))
    throw usage('--upstream must be a URL that starts with http:// or https://.');
  const server = upstream ?? { command: command ?? '', args, env: serverEnvironment(store ? [store] : []) };
  if (flags.draft) return draft(server, flags);
  if (policy === undefined) throw usage('Give --policy. To draft one from the server, use --draft.');
  if (store === undefined) throw usage('Give --store, such as sqlite:pawl.db, or set PAWL_STORE.');
  const token = process.env.PAWL_MCP_TOKEN?.trim();
  await withGateway({ ...flags, policy, store }, (setup) => serve(server, flags, setup), { token });
}

async function serve(server: string | ServerCommand, flags: Flags, setup: GatewaySetup): Promise<void> {
  const { host, port } = flags;
  const { callers } = setup;
  const { policy, onError } = setup.guard;
  const isPiped = typeof server === 'object' && (host ?? port) === undefined;
  if (isPiped && (callers.callers ?? callers.identify ?? flags.scopeHeader))
    throw usage('A proxy on stdio has one caller. Give its --scope, or serve HTTP with --port.');
  const hasJob = callers.scope?.job ?? callers.scopeHeaders?.job ?? callers.callers ?? callers.identify;
  if (!hasJob && Object.values(policy.tools).some(({ key }) => key === 'args'))
    note('Tools with key: args will be denied. They need --scope job=NAME.');
  const guard = createGuard(setup.guard);
  const options = {
    guard,
    onError,
    prefix: flags.prefix,
    allowMethods: flags.allowMethod,
    waitForApprovalMs: flags.wait && flags.wait * 1000,
    timeoutMs: flags.timeout && flags.timeout * 1000,
    forwardCancel: flags.cancel === 'reads' ? isReadIn(policy) : () => flags.cancel === 'all',
  };
  try {
    if (isPiped) {
      const proxy = await proxyStdio({ ...options, ...server, scope: callers.scope ?? {} }).catch(
        cannotStart,
      );
      void shutdownSignal().then(() => proxy.close());
      process.exitCode = await proxy.closed;
    } else {
      const settings = { ...callers, upstream: server, headers: upstreamHeaders(), host, port };
      await serveUntilSignal(
        'The MCP proxy',
        await proxyHttp({ ...options, ...settings }).catch(cannotStart),
      );
    }
  } finally {
    await guard.close();
  }
}

/** A stdio server is listed through a proxy that admits nothing, which ends it and all that it has started. */
async function draft(server: string | ServerCommand, { prefix }: Flags): Promise<void> {
  const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
  const client = new Client({ name: 'pawl', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  const token = randomUUID();
  let proxy: HttpProxy | undefined;
  try {
    if (typeof server === 'object') {
      const guard = createGuard({ store: memoryStore(), policy: { version: 1, tools: {} } });
      proxy = await proxyHttp({ guard, token, upstream: server });
    }
    const headers = proxy ? { authorization: `Bearer ${token}` } : upstreamHeaders();
    await client.connect(
      new StreamableHTTPClientTransport(new URL(proxy?.url ?? (server as string)), {
        requestInit: { headers },
      }),
    );
    const { tools } = await client.listTools();
    if (tools.length === 0) throw new Error('It has none.');
    process.stdout.write(draftPolicy(tools, { prefix }));
  } catch (error) {
    throw new CliError(`The server's tools cannot be listed: ${(error as Error).message}`);
  } finally {
    await client.close();
    await proxy?.close();
  }
}

function cannotStart(error: NodeJS.ErrnoException): never {
  throw error.syscall?.startsWith('spawn')
    ? new CliError(`The server cannot be started: ${error.message}`)
    : error;
}

/** It is asked only about calls that the policy has admitted, but a wildcard admits any number of names. */
function isReadIn(policy: Policy): (tool: string) => boolean {
  const known = new Map<string, boolean>();
  return (tool) => {
    if (known.size > 10_000) known.clear();
    if (!known.has(tool)) known.set(tool, rulesForTool(policy, tool).effect === 'read');
    return known.get(tool) === true;
  };
}

function upstreamHeaders(): Record<string, string> {
  const token = process.env.PAWL_MCP_UPSTREAM_TOKEN;
  return token ? { authorization: `Bearer ${token}` } : {};
}

function usage(message: string): CliError {
  return new CliError(message, EXIT.usage);
}
