import type { AuditEvent } from '@pawl/core';

type Label = readonly [text: string, tone?: 'good' | 'warn' | 'bad'];

const TYPES: Record<AuditEvent['type'], Label> = {
  allow: ['Allowed'],
  deny: ['Denied', 'bad'],
  challenge: ['Needs approval', 'warn'],
  replay: ['Replayed'],
  renew: ['Lease renewed'],
  settle: ['Settled'],
  reopen: ['Reopened', 'warn'],
  adjust: ['Adjusted'],
  resolve: ['Resolved', 'good'],
  correct: ['Corrected'],
  approve: ['Approved', 'good'],
  reject: ['Rejected', 'bad'],
  expiring: ['About to expire', 'warn'],
  expire: ['Expired', 'bad'],
  pause: ['Paused', 'bad'],
  resume: ['Resumed', 'good'],
  override: ['Maximum set'],
  top_up: ['Topped up'],
  draw: ['Paid by a credit'],
  revoke: ['Credit revoked'],
  reset: ['Reset'],
  threshold: ['Threshold', 'warn'],
  halt: ['Job halted', 'bad'],
  breaker_open: ['Breaker open', 'bad'],
  breaker_close: ['Breaker closed', 'good'],
  copy: ['Count copied'],
  merge: ['Counts merged'],
  loss: ['Data lost', 'bad'],
  lost: ['Forgotten', 'bad'],
  recover: ['Recovered', 'good'],
  rewrite: ['Audit rewritten'],
  prune: ['Pruned'],
  erase: ['Erased'],
};

const OUTCOMES: Record<NonNullable<AuditEvent['outcome']>, Label> = {
  done: ['Done', 'good'],
  no_effect: ['No effect'],
  unknown: ['Unknown', 'warn'],
  suspended: ['Suspended'],
  stale: ['Late report', 'warn'],
};

const FLAGS: Record<'failed' | 'invalid_charge', Label> = {
  failed: ['Failed', 'bad'],
  invalid_charge: ['Invalid charge', 'warn'],
};

export function labelOf({ type, outcome, failed, invalidCharge }: AuditEvent): Label {
  if (failed) return FLAGS.failed;
  if (invalidCharge) return FLAGS.invalid_charge;
  return (type === 'settle' && outcome ? OUTCOMES[outcome] : TYPES[type]) ?? [type];
}

/** A search with the labels that a line shows, such as `Denied`, put in the audit's own words. */
export function inAuditWords(search: string): string {
  const labels = Object.entries<Label>({ ...TYPES, ...OUTCOMES, ...FLAGS });
  return labels.reduce(
    (text, [word, [label]]) => text.replace(new RegExp(`(?<!\\S)${label}(?!\\S)`, 'gi'), word),
    search,
  );
}
