/*
 * A process proves that the store still has what it committed by leaving a mark in each commit, and looking for
 * that mark in the next. Only this process writes its marks, so no other can cover a loss by writing more.
 *
 * A failover or a restore keeps the commits up to some point. So a commit that has survived vouches for all that
 * it read, the marks that it looked for among them. A key is not written while any commit may look for it, which
 * keeps overlapping commits from conflicting; a process that commits one at a time alternates between two.
 */
import type { AuditEvent } from '../engine/events.ts';
import type { Header } from '../engine/header.ts';
import type { Mark, Reached } from '../engine/losses.ts';
import type { Testimony } from '../engine/operations/loss.ts';
import { DAY_MS } from '../values/duration.ts';
import { randomId } from '../values/random-id.ts';

const MAX_RECENT = 1000;
const MAX_KEEP_MS = 30 * DAY_MS;

/** Events whose loss changes nothing that an operator could put right. */
const UNREMARKABLE: ReadonlySet<string> = new Set([
  'deny',
  'challenge',
  'replay',
  'renew',
  'settle',
  'draw',
  'threshold',
]);

/** One commit's part: what it has to find, and where it may leave its mark. */
export interface Visit {
  reached: Reached | undefined;
  key: string;
  /** Its own key, and those of the marks that it looks for. */
  keys: string[];
}

/** What one process knows of one store. */
export class Witness {
  readonly #name = randomId();
  readonly #keys: string[] = [];
  #visits: Visit[] = [];
  #reached: Reached | undefined;
  /** The latest commits' remarkable events. Older ones go at once, while the garbage collector still finds that cheap. */
  #recent: { mark: Mark; events: AuditEvent[] }[] = [];
  #recentEvents = 0;
  #count = 0;
  #losses = 0;
  #firstAt: number | undefined;

  begin(): Visit {
    const reached = this.#reached;
    const keys = reached?.marks.map(({ key }) => key) ?? [];
    let key = this.#keys.find((one) => !keys.includes(one) && !this.#isInUse(one));
    if (key === undefined) this.#keys.push((key = `~${this.#name}.${this.#keys.length}`));
    keys.push(key);
    const visit = { reached, key, keys };
    this.#visits.push(visit);
    return visit;
  }

  /** If the commit had no answer, the next takes its key, so that it is refused should it arrive after that one. */
  end(visit: Visit): void {
    this.#visits = this.#visits.filter((other) => other !== visit);
    this.#keys.unshift(...this.#keys.splice(this.#keys.indexOf(visit.key), 1));
  }

  /** A mark is kept for a day longer than its process has lived, so that brief processes leave little behind. */
  markFor({ key }: Visit, now: number): Mark {
    const keepMs = DAY_MS + Math.min(Math.max(0, now - (this.#firstAt ??= now)), MAX_KEEP_MS);
    return { key, count: ++this.#count, expiresAt: Math.ceil((now + keepMs) / DAY_MS) * DAY_MS };
  }

  /** Notes a commit that found the store whole. */
  confirm(visit: Visit, header: Header, at: number, mark?: Mark, events: readonly object[] = []): void {
    const marks = this.#reached?.marks ?? [];
    const unvouched = mark ? [...marks.filter((one) => !visit.reached?.marks.includes(one)), mark] : marks;
    this.#reached = { header, at, marks: unvouched };
    const remarkable = (events as AuditEvent[]).filter(({ type }) => !UNREMARKABLE.has(type));
    if (!mark || remarkable.length === 0) return;
    this.#recent.push({ mark, events: remarkable });
    this.#recentEvents += remarkable.length;
    while (this.#recentEvents - (this.#recent[0]?.events.length ?? 0) >= MAX_RECENT)
      this.#recentEvents -= this.#recent.shift()?.events.length ?? 0;
  }

  testify(relaxed: boolean): Testimony | undefined {
    const id = `${this.#name}.${this.#losses}`;
    const recent = this.#recent.flatMap(({ mark, events }) => events.map((event) => ({ event, mark })));
    return this.#reached && { id, reached: this.#reached, recent: recent.slice(-MAX_RECENT), relaxed };
  }

  /** Takes the store as it now stands, once a loss is accepted. */
  forget(): void {
    this.#reached = undefined;
    this.#recent = [];
    this.#recentEvents = 0;
    this.#losses++;
  }

  #isInUse(key: string): boolean {
    return this.#visits.some(({ keys }) => keys.includes(key));
  }
}
