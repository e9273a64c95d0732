import type { HeaderMap } from '@pawl/kit/http';

/** A shorter key may be a placeholder: an error may say `none`, and a model `not-needed`. */
const MIN_SECRET_LENGTH = { error: 8, other: 20 };
const NOTHING: Buffer = Buffer.alloc(0);

/** Keeps the gateway's own key, which some servers quote in an error, out of one reply. */
export class HiddenKey {
  readonly #key: string | undefined;
  #unsent = NOTHING;

  constructor(key: string | undefined, reply: keyof typeof MIN_SECRET_LENGTH) {
    this.#key = key && key.length >= MIN_SECRET_LENGTH[reply] ? key : undefined;
  }

  /** Removes the headers that have it. */
  inHeaders(headers: HeaderMap): HeaderMap {
    for (const name in headers)
      if (this.#key && String(headers[name]).includes(this.#key)) delete headers[name];
    return headers;
  }

  inBody(bytes: Buffer): Buffer {
    if (!this.#key || !bytes.includes(this.#key)) return bytes;
    // A chunk may end in the middle of a character.
    return Buffer.from(bytes.toString('latin1').replaceAll(this.#key, '[redacted]'), 'latin1');
  }

  /** The next chunk may complete the key, so this keeps back the last bytes of an unfinished line. */
  inChunk(chunk: Buffer): Buffer {
    if (!this.#key) return chunk;
    const bytes = this.inBody(this.#unsent.length > 0 ? Buffer.concat([this.#unsent, chunk]) : chunk);
    const end =
      Math.max(bytes.lastIndexOf('\n'), bytes.lastIndexOf('\r'), bytes.length - this.#key.length) + 1;
    this.#unsent = end < bytes.length ? bytes.subarray(end) : NOTHING;
    return bytes.subarray(0, end);
  }

  /** What `inChunk` has kept back, once the stream has ended. */
  get rest(): Buffer {
    return this.#unsent;
  }
}
