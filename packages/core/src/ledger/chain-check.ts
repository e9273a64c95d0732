import { AdminError } from '../engine/admin-error.ts';
import { hashOfPage, linkAfter, type Page } from './chain.ts';

/** A place in one shard's chain. */
export interface Link {
  page: number;
  chain: string;
}

/** The first page that is not as it was sealed. */
export interface Tampering {
  shard: number;
  page: number;
  /**
   * `changed` covers pages that have swapped places. With `checkpoint`, it may be any page up to this one.
   * With `tables`, the log is whole and the ledger's rows are not.
   */
  how: 'changed' | 'removed' | 'added' | 'checkpoint' | 'tables';
}

/** Follows one shard's chain from where its log begins, and keeps the first fault. */
export class ChainCheck {
  link: Link;
  /** How many events an erase has reduced. */
  erased: number = 0;
  #fault: Tampering | undefined;
  readonly #shard: number;
  readonly #anchor: Link | undefined;
  #isAnchored: boolean;
  /** The cut, until the event of its prune is seen. */
  #unannouncedCut: Link | undefined;
  readonly #unannounced = new Set<number>();

  constructor(shard: number, start: Link, anchor: Link | undefined) {
    if (anchor && anchor.page < start.page)
      throw new AdminError(
        'invalid_input',
        'All that the checkpoint covers has been pruned. Use a later one.',
      );
    this.link = start;
    this.#shard = shard;
    this.#anchor = anchor;
    this.#isAnchored = anchor === undefined || (anchor.page === start.page && anchor.chain === start.chain);
    this.#unannouncedCut = start.chain === '' ? undefined : start;
  }

  add(page: Page): void {
    this.link = { page: page.seq, chain: linkAfter(this.link.chain, hashOfPage(page)) };
    if (this.#anchor?.page === page.seq) this.#isAnchored = this.#anchor.chain === this.link.chain;
    for (const { type, seal, pages, chain } of page.events) {
      if (seal !== undefined) {
        this.erased++;
        this.#unannounced.add(page.seq);
      }
      if (type === 'rewrite') this.excuse(pages ?? []);
      if (type === 'prune' && chain === this.#unannouncedCut?.chain) this.#unannouncedCut = undefined;
    }
  }

  /** Accepts that an erase has rewritten some pages. */
  excuse(pages: readonly number[]): void {
    for (const seq of pages) this.#unannounced.delete(seq);
  }

  note(page: number, how: Tampering['how']): void {
    if (this.#fault === undefined || page < this.#fault.page) this.#fault = { shard: this.#shard, page, how };
  }

  /** The first fault, once every page has been added. */
  end(): Tampering | undefined {
    if (this.#unannouncedCut) this.note(this.#unannouncedCut.page, 'removed');
    for (const seq of this.#unannounced) this.note(seq, 'changed');
    if (!this.#isAnchored) this.note(this.#anchor?.page ?? 0, 'checkpoint');
    return this.#fault;
  }
}
