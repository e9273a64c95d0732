import * as v from 'valibot';
import type { Trail } from '../values/path.ts';
import { asMeant } from './as-meant.ts';
import { type ParsedDocument, readDocument } from './document.ts';
import type { Fault } from './faults.ts';
import { PolicyError, type PolicyIssue } from './policy-error.ts';

/** Checks an object, or YAML or JSON text, against a schema and then for faults. Throws a `PolicyError`. */
export function validate<T>(
  source: unknown,
  schema: v.GenericSchema<unknown, T>,
  faultsOf: (value: T) => Iterable<Fault> = () => [],
): T {
  if (source instanceof Uint8Array)
    throw new PolicyError([{ path: [], message: "is bytes. Read its file with 'utf8'" }]);
  const document = typeof source === 'string' ? readDocument(source) : undefined;
  const result = v.safeParse(schema, asMeant(schema, document ? document.value : source), {
    abortPipeEarly: true,
  });
  const faults = result.success
    ? [...faultsOf(result.output)]
    : result.issues.flatMap((issue) => explain(issue, []));
  if (result.success && faults.length === 0) return result.output;
  throw new PolicyError(issuesOf(faults, document));
}

/** Faults as they are reported, with their lines if they are in a document. */
export function issuesOf(faults: readonly Fault[], document: ParsedDocument | undefined): PolicyIssue[] {
  return faults.map(([path, message]) => ({
    path,
    message,
    ...(document && { line: document.lineOf(path) }),
  }));
}

/** Where a field has several forms, the faults inside the form that was meant say more than "none fits". */
function explain(issue: v.BaseIssue<unknown>, parent: Trail): Fault[] {
  const path = [...parent, ...(issue.path ?? []).map(({ key }) => key as string | number)];
  const inner = issue.issues?.filter(
    (candidate) => candidate.path !== undefined && candidate.path !== issue.path,
  );
  return inner?.length ? inner.flatMap((candidate) => explain(candidate, path)) : [[path, issue.message]];
}
