import { type Fields, isObject } from './fields.ts';

const MAX_DEPTH = 100;
const MEDIA_PART =
  /^(?:input_|computer_)?(?:image|file|audio|video|media|document|screenshot)(?:[-_](?:url|data|id))?$/;
const ENCODED = /^(?:data:[^,]{0,200};base64,|[\w+/=-]{256})/;

const CACHE_MARKS: ReadonlySet<string> = new Set(['cache_control', 'cacheControl', 'cachePoint']);

/** How long a provider is asked to keep a prompt in its cache. */
export type CacheLifetime = '5m' | '1h';

/** What a model is sent or answers, reduced to what can be counted. */
export interface Prompt {
  text: string;
  /** Images, audio and files. Providers do not bill their bytes as text. */
  attachments: number;
  /** The longest lifetime among its marks for the cache. */
  cacheWrite: CacheLifetime | undefined;
}

/**
 * Collects the text of messages, tools and schemas in any framework's shape. Field names are kept: they are
 * real input in a schema or a tool's result, and elsewhere they stand in for the provider's framing.
 */
export function readPrompt(input: unknown): Prompt {
  const words: string[] = [];
  const ancestors: object[] = [];
  let attachments = 0;
  let cacheWrite: CacheLifetime | undefined;

  const visit = (value: unknown, inMedia: boolean): void => {
    if (typeof value === 'string') {
      if (!inMedia || !ENCODED.test(value)) words.push(value);
    } else if (typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint') {
      words.push(String(value));
    } else if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) {
      if (!inMedia) attachments++;
    } else if (typeof value === 'object' && value !== null && !ancestors.includes(value)) {
      if (ancestors.length >= MAX_DEPTH) throw new RangeError(`The prompt is nested over ${MAX_DEPTH} deep.`);
      const { type } = value as { type?: unknown };
      const isMedia = !inMedia && typeof type === 'string' && MEDIA_PART.test(type);
      if (isMedia) attachments++;
      ancestors.push(value);
      for (const name of Object.keys(value)) {
        const field = (value as Fields)[name];
        if (field === undefined) continue;
        if (CACHE_MARKS.has(name) && cacheWrite !== '1h') cacheWrite = lifetimeOf(field) ?? cacheWrite;
        if (!Array.isArray(value)) words.push(`${name}:`);
        visit(field, inMedia || isMedia);
      }
      ancestors.pop();
    }
  };
  visit(input, false);
  return { text: words.join(' '), attachments, cacheWrite };
}

/** The lifetime that a mark for the cache asks for. */
export function lifetimeOf(mark: unknown): CacheLifetime | undefined {
  if (!isObject(mark)) return undefined;
  return mark.ttl === '1h' ? '1h' : '5m';
}
