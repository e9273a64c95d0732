import type { Loss } from '@pawl/core';
import type { Command } from 'commander';
import { lossText } from '../shared/format.ts';
import {
  addSignatureOptions,
  addStoreOptions,
  signatureFrom,
  type SignatureOptions,
  type StoreOptions,
} from '../shared/options.ts';
import { say, sayJson } from '../shared/terminal.ts';
import { withAdmin } from '../shared/with-admin.ts';

/** `pawl recover`. */
export function define(command: Command): void {
  addSignatureOptions(addStoreOptions(command, 'no policy')).action(
    async (options: StoreOptions & SignatureOptions) => {
      const accepted = await withAdmin(options, (admin) => admin.recover(signatureFrom(options)));
      return options.json ? sayJson({ accepted }) : show(accepted);
    },
  );
}

function show(accepted: readonly Loss[]): void {
  if (accepted.length === 0)
    return say(
      'No process has noticed a loss. One that finds data missing from before now will record that, and go on.',
    );
  say(
    ...accepted.map(lossText),
    'Accepted, so calls run again. What was forgotten can be spent and run again: pawl audit --type lost lists it.',
  );
}
