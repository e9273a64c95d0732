import type { Readable } from 'node:stream';
import { brand } from '../../../../packages/core/src/values/brand.ts';

/** A body is larger than its reader accepts. */
export class BodyTooLargeError extends Error {
  static {
    brand(this, 'BodyTooLargeError');
  }

  constructor(maxBytes: number) {
    super(`The body is larger than the limit of ${maxBytes} bytes.`);
  }
}

/**
 * Reads a whole body. Past `maxBytes` it rejects with `BodyTooLargeError` and discards the rest, leaving the
 * stream open so that a server can still answer. It also rejects if the stream fails or is cut short.
 */
export function readBody(stream: Readable, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let chunks: Buffer[] = [];
    let size = 0;
    const cutShort = (): void => reject(new Error('The body was cut short.'));
    const keep = (chunk: Buffer): void => {
      if ((size += chunk.length) <= maxBytes) return void chunks.push(chunk);
      chunks = [];
      stream.off('data', keep);
      reject(new BodyTooLargeError(maxBytes));
    };
    if (stream.destroyed) return cutShort();
    stream.on('data', keep).on('error', reject).once('close', cutShort);
    stream.once('end', () => {
      // A request lasts as long as its reply, and any listener would keep the body alive with it.
      stream.off('data', keep).off('error', reject).off('close', cutShort);
      resolve(joined(chunks));
    });
  });
}

/** Most bodies come in one chunk, which needs no copy. */
export function joined(chunks: readonly Buffer[]): Buffer {
  return chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
}
