import type { PolicyIssue, ShardedStore, Store } from '@pawl/core';
import { describeIssue, PolicyError, reviewDeploy, reviewPolicy } from '@pawl/core/tooling';
import { count } from '@pawl/kit';
import type { Command } from 'commander';
import { EXIT } from '../shared/failure.ts';
import { FileError, issueLine, parseFile } from '../shared/files.ts';
import { withOptionalStore } from '../shared/open-store.ts';
import { jsonOption } from '../shared/options.ts';
import { withoutSecrets } from '../shared/secrets.ts';
import { note, say, sayJson } from '../shared/terminal.ts';

/** `pawl validate`. */
export function define(command: Command): void {
  command
    .argument('<policy...>', 'policy files, as YAML or JSON')
    .option('--strict', 'fail on warnings too')
    .option('--store <url>', 'also find edits that would lose the keys or the budgets in this store')
    .addOption(jsonOption())
    .action(
      async (files: string[], { strict, json, store }: { strict?: true; json?: true; store?: string }) => {
        const reports = await withOptionalStore(store, (opened) =>
          Promise.all(files.map((file) => review(file, opened?.store))),
        );
        if (reports.some(({ errors, warnings }) => errors.length > 0 || (strict && warnings.length > 0)))
          process.exitCode = EXIT.refused;
        if (json) {
          const worded = (issue: PolicyIssue): PolicyIssue => ({ ...issue, message: describeIssue(issue) });
          return sayJson(
            reports.map(({ file, errors, warnings }) => ({
              file,
              valid: errors.length === 0,
              errors: errors.map(worded),
              warnings: warnings.map(worded),
            })),
          );
        }
        for (const { file, errors, warnings, summary } of reports) {
          for (const issue of errors) note(issueLine(file, 'error', issue));
          for (const issue of warnings) note(issueLine(file, 'warning', issue));
          if (summary) say(`${file} is valid: ${summary}.`);
        }
      },
    );
}

interface Report {
  file: string;
  errors: readonly PolicyIssue[];
  warnings: readonly PolicyIssue[];
  summary?: string;
}

async function review(file: string, store: Store | ShardedStore | undefined): Promise<Report> {
  try {
    const { text, policy, warnings } = parseFile(file, (text) => ({ text, ...reviewPolicy(text) }));
    const deploy = store && (await reviewDeploy(text, store));
    warnings.push(...(deploy?.warnings ?? []));
    if (deploy?.errors.length) return { file, errors: deploy.errors, warnings };
    const counts = [
      count(Object.keys(policy.tools).length, 'tool'),
      count(policy.rules?.length ?? 0, 'rule'),
      count(warnings.length, 'warning'),
    ];
    return { file, errors: [], warnings, summary: counts.join(', ') };
  } catch (error) {
    if (error instanceof FileError || error instanceof PolicyError)
      return { file: withoutSecrets(file, [file]), errors: error.issues, warnings: [] };
    throw error;
  }
}
