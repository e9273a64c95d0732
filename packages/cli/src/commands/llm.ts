import type { ModelPrice } from '@pawl/cost';
import { type Command, Option } from 'commander';
import { startModelGateway } from '../llm/gateway.ts';
import { PROVIDERS } from '../llm/providers.ts';
import { gatewayFlags, type GatewayFlags, serveUntilSignal, withGateway } from '../shared/gateway.ts';
import { policyOption, storeOption } from '../shared/options.ts';
import { integer, pairs, price } from '../shared/parsers.ts';

interface Flags extends GatewayFlags {
  provider: keyof typeof PROVIDERS;
  upstream: string;
  maxOutputTokens: number;
  billedBy?: string;
  price?: Map<string, ModelPrice>;
  unguarded?: string[];
}

/** `pawl llm`. */
export function define(command: Command): void {
  command
    .addOption(policyOption())
    .addOption(storeOption())
    .addOption(
      new Option('--provider <name>', 'whose API the clients speak')
        .choices(Object.keys(PROVIDERS))
        .makeOptionMandatory(),
    )
    .requiredOption('--upstream <url>', "the provider's base URL")
    .option('--max-output-tokens <n>', 'the output bound for requests that set none', integer(1), 4096)
    .option('--billed-by <provider>', "whose listed prices apply, such as groq (default: the provider's)")
    .option('--price <model=input/output>', 'USD per million tokens of one model; may be repeated', prices)
    .option('--unguarded <tools...>', 'hosted tools to allow although a request does not bound their cost');
  gatewayFlags(command).action(run);
}

function run(flags: Flags): Promise<void> {
  const apiKey = process.env[PROVIDERS[flags.provider].keyVariable]?.trim();
  return withGateway(flags, async (setup) =>
    serveUntilSignal(
      'The model gateway',
      await startModelGateway({ ...flags, ...setup, apiKey, prices: flags.price }),
    ),
  );
}

function prices(text: string, earlier: Flags['price']): Flags['price'] {
  const given = Object.entries(pairs(text)).map(([model, rates]) => [model, price(rates)] as const);
  return new Map([...(earlier ?? []), ...given]);
}
