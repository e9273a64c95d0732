import { crc32 } from 'node:zlib';
import type { Pricer } from '@pawl/cost';
import type { Content } from './content.ts';

/** Past this much text in one delegation, bytes stand in for tokens: a tokenizer would hold a long stream back. */
const MAX_COUNTED_CHARS = 2 * 1024 * 1024;
const BYTES_PER_TOKEN = 3;
const FLUSH_CHARS = 32 * 1024;
const MAX_ITEMS = 10_000;
const MAX_MARKS = 500;

/** How much of one artifact or message has been seen: its length, its checksum and its number of files. */
export type Mark = readonly [id: string, chars: number, crc: number, files: number];

/** A number of tokens. It is `rough` if any of it is a guess from bytes or files. */
export interface Count {
  tokens: number;
  rough: boolean;
}

interface Item {
  chars: number;
  crc: number;
  files: number;
  /** The rest is about what no earlier delegation has paid for. */
  newFiles: number;
  tokens: number;
  uncounted: string;
}

/** Counts the content of a delegation once, however often and in whatever pieces it is seen. Its memory is bounded. */
export class SeenContent {
  readonly #pricer: Pick<Pricer, 'count'>;
  readonly #tokensPerFile: number;
  readonly #items = new Map<string, Item>();
  readonly #dirty = new Set<Item>();
  #counting: Promise<void> = Promise.resolve();
  #uncountedChars = 0;
  #countedChars = 0;
  #unreadBytes = 0;
  #rough = false;

  /** `paid` is what earlier delegations of the task were charged for. */
  constructor(pricer: Pick<Pricer, 'count'>, tokensPerFile: number, paid: readonly Mark[] = []) {
    this.#pricer = pricer;
    this.#tokensPerFile = tokensPerFile;
    for (const [id, chars, crc, files] of paid) this.#items.set(id, { ...emptyItem(), chars, crc, files });
  }

  /** Takes the next piece of an item, or all of it. A whole that is not an extension replaces what was there. */
  see(name: string, { text, files }: Content, append: boolean): void {
    const isOverflow = this.#items.size >= MAX_ITEMS && !this.#items.has(name);
    const id = isOverflow ? '' : name.length > 64 ? String(crc32(name)) : name;
    let item = this.#items.get(id) ?? emptyItem();
    if (!append && !isOverflow) {
      if (crc32(text.slice(0, item.chars)) !== item.crc || files < item.files) {
        this.#dirty.delete(item);
        item = emptyItem();
      }
      text = text.slice(item.chars);
      files -= item.files;
    }
    this.#items.set(id, item);
    item.files += files;
    item.newFiles += files;
    if (text === '') return;
    item.chars += text.length;
    item.crc = crc32(text, item.crc);
    item.uncounted += text;
    this.#uncountedChars += text.length;
    this.#dirty.add(item);
  }

  /** Takes output that was too large to read. */
  seeUnread(bytes: number): void {
    this.#unreadBytes += bytes;
  }

  /** Counts the waiting text if there is much of it. A reader awaits this between chunks. */
  async keepUp(): Promise<void> {
    if (this.#uncountedChars >= FLUSH_CHARS) await this.#flush();
  }

  /** Counts everything, and gives the count of what is not among some marks, such as another delegation's. */
  async count(): Promise<(paid?: readonly Mark[]) => Count> {
    await this.#flush();
    return (paid = []) => {
      const covered = new Set(paid.map((mark) => mark.join()));
      let tokens = this.#unreadBytes / BYTES_PER_TOKEN;
      let files = 0;
      for (const [id, item] of this.#items) {
        if (covered.size > 0 && covered.has(markOf(id, item).join())) continue;
        tokens += item.tokens;
        files += item.newFiles;
      }
      return {
        tokens: Math.ceil(tokens) + files * this.#tokensPerFile,
        rough: this.#rough || files > 0 || this.#unreadBytes > 0,
      };
    };
  }

  /** What a later delegation needs in order not to count the same content again. */
  marks(): Mark[] {
    return [...this.#items].slice(-MAX_MARKS).map(([id, item]) => markOf(id, item));
  }

  #flush(): Promise<void> {
    return (this.#counting = this.#counting.then(async () => {
      this.#uncountedChars = 0;
      for (const item of this.#dirty) {
        const text = item.uncounted;
        item.uncounted = '';
        this.#dirty.delete(item);
        item.tokens += await this.#tokensIn(text);
      }
    }));
  }

  async #tokensIn(text: string): Promise<number> {
    if ((this.#countedChars += text.length) <= MAX_COUNTED_CHARS) {
      const tokens = await this.#pricer.count(text).catch(() => undefined);
      if (tokens !== undefined) return tokens;
    }
    this.#rough = true;
    return Buffer.byteLength(text) / BYTES_PER_TOKEN;
  }
}

function emptyItem(): Item {
  return { chars: 0, crc: 0, files: 0, newFiles: 0, tokens: 0, uncounted: '' };
}

function markOf(id: string, { chars, crc, files }: Item): Mark {
  return [id, chars, crc, files];
}
