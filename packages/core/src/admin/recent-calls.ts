import { performance } from 'node:perf_hooks';
import type { Shards } from '../commit/shards.ts';
import { plainScope } from '../engine/audit-hashes.ts';
import type { AuditEvent, CallFacts } from '../engine/events.ts';
import { within } from '../values/waiting.ts';
import { eventsIn } from '../commit/log.ts';

const PAGES_AT_A_TIME = 20;
/** The audit only informs these checks, so a slow or unreadable one holds up no kill switch. */
const PATIENCE_MS = 1000;

/** The calls at the end of the audit, which show the names and values that hosts really use. */
export class RecentCalls {
  readonly #shards: Shards;
  #reading: Promise<CallFacts[]> | undefined;

  constructor(shards: Shards) {
    this.#shards = shards;
  }

  /** The calls of the last few commits. Those who ask at once share one read. */
  latest(): Promise<CallFacts[]> {
    return (this.#reading ??= this.#read().finally(() => (this.#reading = undefined)));
  }

  /** Whether any call passes the test, as far back as a second's reading goes. */
  async some(test: (call: CallFacts) => boolean): Promise<boolean> {
    return (await this.#read(test)).length > 0;
  }

  /** Reads each shard's last pages and, with a test, goes further back until a call passes it. */
  async #read(test?: (call: CallFacts) => boolean): Promise<CallFacts[]> {
    const deadline = performance.now() + PATIENCE_MS;
    const found: CallFacts[] = [];
    const { secret } = this.#shards;
    const plain = (call: CallFacts): CallFacts => ({
      ...plainScope(call, secret),
      recipients: call.recipients?.map((recipient) => plainScope({ recipient }, secret).recipient),
    });
    const reading = this.#shards.all.map(async ({ store }) => {
      let before: number | undefined;
      do {
        const pages = await store.readLog({ reverse: true, before, limit: PAGES_AT_A_TIME });
        const calls = pages.flatMap(eventsIn).filter(isCall).map(plain);
        found.push(...(test ? calls.filter(test) : calls));
        before = pages.at(-1)?.seq;
      } while (test && found.length === 0 && before !== undefined && performance.now() < deadline);
    });
    await within(PATIENCE_MS, Promise.allSettled(reading));
    return found;
  }
}

function isCall(event: AuditEvent): event is AuditEvent & CallFacts {
  return event.argsHash !== undefined && event.scope !== undefined && event.code !== 'undeclared_tool';
}
