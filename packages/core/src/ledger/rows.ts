import { DECLARED } from '../engine/basis.ts';
import type { AuditEvent } from '../engine/events.ts';
import { attemptOf } from '../engine/keys.ts';
import type { Cell, Insert, Statement } from '../stores/sql.ts';
import { type Page, shownText } from './chain.ts';
import { cleanJson, joined, jsonCell, sql, textCell } from './sql.ts';
import { partOf, termsOf } from './terms.ts';

/** The index finds runs of pages with about this many events. */
const EVENTS_PER_RUN = 32;
const REMOVALS_PER_STATEMENT = 100;

/** The kinds of name that the ledger has seen. */
export type NameKind =
  | 'tool'
  | 'provider'
  | 'model'
  | 'tier'
  | 'serviceTier'
  | 'priceVersion'
  | 'meter'
  | 'scope'
  | 'tokens';

/** Whether an event says what its call now costs, or is a charge by itself. */
export function isCharge({ type, outcome }: AuditEvent): boolean {
  if (type === 'settle' || type === 'resolve') return outcome === 'done';
  return type === 'correct' || type === 'reopen' || type === 'adjust';
}

/** Whether a charge may take the place of an earlier one. A resolved call has one if the store lost its settlement. */
export function isCorrection(event: AuditEvent): boolean {
  return isCharge(event) && event.type !== 'settle' && event.type !== 'adjust';
}

/** What a call's charges are found by, through its corrections and an erase. */
export function chargeKey({ id, at, startedAt = at }: AuditEvent): string {
  return `${startedAt} ${attemptOf(id)}`;
}

/** Gathers the changes that some of a shard's pages make to the ledger's tables. */
export class Rows {
  readonly #shard: number;
  readonly #since: number;
  readonly #events: Cell[][] = [];
  readonly #terms: Cell[][] = [];
  readonly #names = new Set<string>();
  /** By attempt, so that the last word on a call stands. */
  readonly #charges = new Map<string, Cell[][]>();
  readonly #replaced: Statement[] = [];
  #run: Page[] = [];
  #inRun = 0;

  /** Calls from before `since` have been pruned, and a correction may be all that is left of one. */
  constructor(shard: number, since: number) {
    this.#shard = shard;
    this.#since = since;
  }

  get size(): number {
    return this.#events.length;
  }

  get events(): readonly Cell[][] {
    return this.#events;
  }

  /** The rows of each charge, by `chargeKey`. */
  get charges(): ReadonlyMap<string, Cell[][]> {
    return this.#charges;
  }

  /** Adds a page. `isCharged` picks the events whose charges are wanted. Gives each event's `shownText`. */
  add(page: Page, isCharged: (event: AuditEvent) => boolean = () => true): string[] {
    const { seq, events } = page;
    if (this.#run[0] && (this.#inRun >= EVENTS_PER_RUN || partOf(this.#run[0].seq) !== partOf(seq)))
      this.#endRun();
    this.#run.push(page);
    this.#inRun += events.length;
    return events.map((event, place) => {
      const text = shownText(event);
      this.#events.push([this.#shard, seq, place, event.at, event.type, cleanJson(text)]);
      if (event.type === 'allow') this.#nameCall(event);
      if (isCharge(event) && isCharged(event)) this.#charge(seq, event);
      return text;
    });
  }

  changes(): (Statement | Insert)[] {
    this.#endRun();
    const removals: Statement[] = [];
    for (let start = 0; start < this.#replaced.length; start += REMOVALS_PER_STATEMENT) {
      const some = this.#replaced.slice(start, start + REMOVALS_PER_STATEMENT);
      removals.push(sql`delete from @charges where ${joined(some, ' or ')}`);
    }
    // In one order, so that two shards' transactions cannot each wait for the other.
    const names = [...this.#names].sort().map((pair) => pair.split('\0'));
    return [
      ...removals,
      { into: 'events', rows: this.#events },
      { into: 'charges', rows: [...this.#charges.values()].flat() },
      // Neighbours in the index are quicker to insert.
      { into: 'terms', rows: this.#terms.sort((a, b) => (a[2] as number) - (b[2] as number)) },
      { into: 'names', rows: names, onConflict: 'do nothing' },
    ];
  }

  #charge(seq: number, event: AuditEvent): void {
    const { type, id, scope = {}, cost = {}, basis = DECLARED, startedAt: at = event.at } = event;
    const { source, provider, model, serviceTier, requestId, priceVersion, tokens } = basis;
    const attempt = attemptOf(id);
    if (at < this.#since) return;
    if (isCorrection(event) || event.erased) this.#replaced.push(sql`(at = ${at} and attempt = ${attempt})`);
    const shared = [
      Number(basis.estimated),
      ...[scope.tenant, event.tool, type === 'adjust' ? undefined : id, attempt].map(textCell),
      jsonCell(scope),
      ...[event.resource, event.category, source, provider, model, serviceTier, requestId, priceVersion].map(
        (text) => textCell(text || undefined),
      ),
      jsonCell(tokens),
    ];
    const rows = Object.entries(cost).map(([meter, amount]) => [
      this.#shard,
      seq,
      at,
      meter,
      Number(`${amount}e9`),
      amount,
      ...shared,
    ]);
    this.#charges.set(chargeKey(event), rows);
    if (type !== 'settle') this.#nameCall(event);
    this.#name('tier', source);
    this.#name('provider', provider);
    this.#name('model', model ?? scope.model);
    this.#name('serviceTier', serviceTier);
    this.#name('priceVersion', priceVersion);
    for (const meter in cost) this.#name('meter', meter);
    for (const name in tokens) this.#name('tokens', name);
  }

  #nameCall({ tool, scope }: AuditEvent): void {
    this.#name('tool', tool);
    for (const name in scope) this.#name('scope', name);
  }

  #name(kind: NameKind, name: string | undefined): void {
    if (name) this.#names.add(`${kind}\0${textCell(name)}`);
  }

  #endRun(): void {
    const [first, last] = [this.#run[0]?.seq, this.#run.at(-1)?.seq];
    if (first === undefined || last === undefined) return;
    for (const [term, places] of termsOf(this.#run.flatMap(({ events }) => events)))
      this.#terms.push([this.#shard, partOf(last), term, last, first, places]);
    [this.#run, this.#inRun] = [[], 0];
  }
}
