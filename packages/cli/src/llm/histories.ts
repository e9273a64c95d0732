import type { OwnRecords } from '@pawl/core/adapter';
import { type Fields, fieldsOf, hashOf } from '@pawl/kit';

/** As long as OpenAI keeps a response. */
const KEEP_MS = 30 * 86_400_000;

/**
 * The size of each conversation that the Responses API keeps. A request that continues one is billed for all of it.
 * The sizes are in the store, since the next request may come to another gateway.
 */
export class Histories {
  readonly #records: OwnRecords;

  constructor(records: OwnRecords) {
    this.#records = records;
  }

  /** The tokens that a request continues, if a gateway relayed them. Rejects if the store is down. */
  async before(request: Fields): Promise<number | undefined> {
    const key = keyOf(conversationOf(request) ?? request.previous_response_id);
    return key === undefined ? undefined : this.#records.update([key], (state) => state.get<number>(key));
  }

  /** Gives what takes note of a request's whole reply, or of an event that carries one. */
  after(request: Fields, onError: (error: unknown) => void): (reply: Fields) => void {
    const [isStored, conversation] = [request.store !== false, conversationOf(request)];
    return (reply) => {
      const { object, id, usage } = fieldsOf(reply.response ?? reply);
      const { total_tokens } = fieldsOf(usage);
      if (object !== 'response' || !Number.isSafeInteger(total_tokens)) return;
      const keys = [isStored && id, conversation].flatMap((one) => keyOf(one) ?? []);
      if (keys.length === 0) return;
      this.#records
        .update(keys, (state) => {
          for (const key of keys) state.put(key, total_tokens, state.keepFor(KEEP_MS));
        })
        .catch(onError);
    };
  }
}

function conversationOf({ conversation }: Fields): unknown {
  return fieldsOf(conversation).id ?? conversation;
}

function keyOf(id: unknown): string | undefined {
  return typeof id === 'string' ? `llm:history:${hashOf(id)}` : undefined;
}
