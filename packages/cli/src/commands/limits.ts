import { type Admin, AdminError, type Usage, type UsagePage } from '@pawl/core';
import { count } from '@pawl/kit';
import type { Command } from 'commander';
import { relative, scopeText } from '../shared/format.ts';
import {
  addAuditOptions,
  addScopeOptions,
  addSignatureOptions,
  addStoreOptions,
  scopeFrom,
  type ScopeOptions,
  signatureFrom,
  type SignatureOptions,
  type StoreOptions,
} from '../shared/options.ts';
import { amount, integer } from '../shared/parsers.ts';
import { sayTable } from '../shared/table.ts';
import { note, say, sayJson } from '../shared/terminal.ts';
import { withAdmin } from '../shared/with-admin.ts';

const BAR_WIDTH = 16;
const CREDITS_SHOWN = 5;

type Change = StoreOptions & ScopeOptions & SignatureOptions;

/** `pawl usage`. */
export function usage(command: Command): void {
  addAuditOptions(addScopeOptions(command.argument('[rule]', 'one limit')), 'needs policy')
    .option('--limit <n>', 'how many to show, fullest first', integer(1), 50)
    .action(async (rule: string | undefined, options: StoreOptions & ScopeOptions & { limit: number }) => {
      const scope = scopeFrom(options);
      const { rows, total } = await withAdmin(options, (admin) => find(admin, rule, scope, options.limit));
      if (options.json) return sayJson({ rows, total });
      if (total === 0) return say('No counter matches. One appears when a call first uses its limit.');
      show(rows);
      if (total > rows.length)
        note(`The fullest ${rows.length} of ${count(total, 'counter')}. Use --limit or a filter for others.`);
    });
}

/** `pawl override`. */
export function override(command: Command): void {
  command
    .argument('<rule>', 'the limit')
    .argument('<max>', "an amount, unlimited, or none for the rule's own", amount)
    .option('--for <duration>', 'how long it lasts, such as 24h; the default is for good');
  addChangeOptions(command).action(async (rule: string, max: string, options: Change & { for?: string }) => {
    const input = { max: max === 'none' ? null : max, ttl: options.for, ...signatureFrom(options) };
    await change(options, (admin) => admin.override(rule, scopeFrom(options), input));
  });
}

/** `pawl top-up`. */
export function topUp(command: Command): void {
  command
    .argument('<rule>', 'the limit')
    .argument('<amount>', 'how much to add', amount)
    .option('--id <id>', 'such as the purchase; the same id is credited once')
    .option('--for <duration>', 'when it expires, such as 30d; the default is never');
  addChangeOptions(command).action(
    async (rule: string, extra: string, options: Change & { id?: string; for?: string }) => {
      const input = { amount: extra, id: options.id, ttl: options.for, ...signatureFrom(options) };
      await change(options, (admin) => admin.topUp(rule, scopeFrom(options), input));
    },
  );
}

/** `pawl revoke`. */
export function revoke(command: Command): void {
  command.argument('<rule>', 'the limit').argument('<id>', "the top-up's id, as pawl usage shows it");
  addChangeOptions(command).action(async (rule: string, id: string, options: Change) => {
    const signed = signatureFrom(options);
    await change(options, (admin) => admin.revokeTopUp(rule, scopeFrom(options), id, signed));
  });
}

function addChangeOptions(command: Command): Command {
  return addStoreOptions(addSignatureOptions(addScopeOptions(command)), 'needs policy');
}

async function change(options: StoreOptions, work: (admin: Admin) => Promise<Usage>): Promise<void> {
  const changed = await withAdmin(options, work);
  return options.json ? sayJson(changed) : show([changed]);
}

/** A rule with its whole scope names one counter, which is shown even if it has never been used. */
async function find(
  admin: Admin,
  rule: string | undefined,
  scope: Record<string, string>,
  limit: number,
): Promise<UsagePage> {
  try {
    if (rule !== undefined) return { rows: [await admin.usage(rule, scope)], total: 1 };
  } catch (error) {
    if (!(error instanceof AdminError) || error.code !== 'invalid_input') throw error;
  }
  return admin.usagePage({ rule, scope, limit });
}

function show(rows: readonly Usage[]): void {
  sayTable(
    rows.map((row) => ({
      rule: row.rule,
      scope: scopeText(row.scope) || '(everyone)',
      used: bar(row),
      spent: row.spent,
      held: row.held,
      left: row.remaining,
      max: row.max,
      meter: row.meter,
      resets: row.resetsAt === undefined ? undefined : relative(row.resetsAt),
      changes: [
        ...(row.override === undefined ? [] : [`override ${row.override}${ending(row.overrideEndsAt)}`]),
        ...row.credits
          .slice(0, CREDITS_SHOWN)
          .map(({ id, remaining, expiresAt }) => `+${remaining}${ending(expiresAt)} (${id})`),
        ...(row.credits.length > CREDITS_SHOWN
          ? [`${count(row.credits.length, 'credit')} in all; --json lists them`]
          : []),
      ].join(', '),
    })),
  );
}

function ending(at: number | undefined): string {
  return at === undefined ? '' : ` ends ${relative(at)}`;
}

/** The allowance: spent is solid and held is shaded. Only one that is used up shows 100%. */
function bar({ max, allowance: { spent, held, remaining } }: Usage): string {
  if (max === 'unlimited' || max === 'unknown') return '';
  const share = (part: number): number => (Number(max) === 0 ? 1 : part / Number(max));
  const used = share(Number(spent) + Number(held));
  const cells = (part: number): number => Math.min(BAR_WIDTH, Math.round(part * BAR_WIDTH));
  const drawn = '█'
    .repeat(cells(share(Number(spent))))
    .padEnd(cells(used), '▒')
    .padEnd(BAR_WIDTH, '·');
  const percent = Math.min(Math.round(used * 100), remaining === '0' ? Infinity : 99);
  return `${drawn} ${String(percent).padStart(3)}%`;
}
