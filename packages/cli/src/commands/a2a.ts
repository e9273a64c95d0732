import { type GatewayConfig, parseConfig, startGateway } from '@pawl/a2a';
import { PolicyError } from '@pawl/core';
import { type Command, Option } from 'commander';
import { CliError, EXIT } from '../shared/failure.ts';
import { FileError, parseFile } from '../shared/files.ts';
import { gatewayFlags, type GatewayFlags, serveUntilSignal, withGateway } from '../shared/gateway.ts';
import { policyOption, storeOption } from '../shared/options.ts';
import { price } from '../shared/parsers.ts';

interface Flags extends GatewayFlags {
  publicUrl?: string;
  config?: string;
  upstream?: string;
  agent?: string;
  model?: string;
  holdPerTask?: string;
  price?: { input: string; output: string };
}

/** `pawl a2a`. */
export function define(command: Command): void {
  const ofOneAgent = (flags: string, description: string): Option =>
    new Option(flags, description).conflicts('config');
  command
    .addOption(policyOption())
    .addOption(storeOption())
    .addOption(ofOneAgent('--upstream <url>', "the specialist's address"))
    .addOption(ofOneAgent('--agent <name>', 'its name, which is the agent in the scope of each send'))
    .addOption(ofOneAgent('--model <provider:model>', 'the model that prices tasks with no cost report'))
    .addOption(ofOneAgent('--hold-per-task <usd>', 'run tasks in parallel, each holding this much'))
    .addOption(
      ofOneAgent(
        '--price <input/output>',
        'USD per million tokens, for a model with no listed price',
      ).argParser(price),
    )
    .option('--config <file>', 'several agents, callers and limits, as YAML or JSON')
    .option('--public-url <url>', 'the address that callers use, if it is another');
  gatewayFlags(command).action(run);
}

async function run(flags: Flags): Promise<void> {
  const config = flags.config === undefined ? oneAgent(flags) : await readConfig(flags.config);
  const { host = config.host, port = config.port } = flags;
  const title = `The A2A gateway for ${Object.keys(config.upstreams).join(', ')}`;
  await withGateway(
    flags,
    async ({ guard, callers }) => {
      const token = (callers.callers ?? callers.identify) ? undefined : callers.token;
      const publicUrl = flags.publicUrl ?? callers.publicUrl;
      await serveUntilSignal(
        title,
        await startGateway({ ...config, ...guard, ...callers, token, host, port, publicUrl }),
      );
    },
    config,
  );
}

function oneAgent({ upstream: url, agent, model, holdPerTask, price: rates }: Flags): GatewayConfig {
  if (url === undefined || agent === undefined || model === undefined)
    throw new CliError('Give --upstream, --agent and --model, or give --config.', EXIT.usage);
  return { upstreams: { [agent]: { url, model, holdPerTask, price: rates } } };
}

async function readConfig(path: string): Promise<GatewayConfig> {
  try {
    return await parseFile(path, (text) => parseConfig(text, { path }));
  } catch (error) {
    throw error instanceof PolicyError ? new FileError(path, error.issues) : error;
  }
}
