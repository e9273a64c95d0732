import { type Admin, createAdmin } from '@pawl/core';
import { readPolicy } from './files.ts';
import { withLedger, withStore } from './open-store.ts';
import type { StoreOptions } from './options.ts';
import { clearProgress } from './progress.ts';

/** Runs `work` with an admin and disconnects. The store has to exist, unless it may `create` it. */
export function withAdmin<T>(
  options: StoreOptions,
  work: (admin: Admin) => Promise<T>,
  { create } = { create: false },
): Promise<T> {
  const policy = options.policy === undefined ? undefined : readPolicy(options.policy);
  return withStore(options.store, { create }, ({ store }) =>
    withLedger(options.ledger, (ledger) =>
      work(createAdmin({ store, ledger, policy })).finally(clearProgress),
    ),
  );
}
