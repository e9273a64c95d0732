import type { ListPage } from '@pawl/core';
import * as v from 'valibot';
import { optionalText, textRecord, wholeNumber } from './endpoint.ts';
import { PAGE_SIZES } from './sizes.ts';

export const paging = {
  offset: v.optional(wholeNumber, 0),
  size: v.optional(v.picklist(PAGE_SIZES), PAGE_SIZES[0]),
};

/** The one search, and exact values. The admin applies both. */
export const filtering = { search: optionalText, scope: v.optional(textRecord) };

interface Paging {
  offset: number;
  size: number;
}

/** One page of a list. */
export interface Page<Row> extends Paging, ListPage<Row> {}

/** The page that a query asks for, of a list that the admin pages. The rest of the query is its filter. */
export async function pageFrom<Query extends Paging, Row>(
  { offset: wanted, size, ...filter }: Query,
  read: (query: Omit<Query, keyof Paging> & { offset: number; limit: number }) => Promise<ListPage<Row>>,
): Promise<Page<Row>> {
  const asked = await read({ ...filter, offset: wanted, limit: size });
  const offset = clamp({ offset: wanted, size }, asked.total);
  const { rows, total } = offset === wanted ? asked : await read({ ...filter, offset, limit: size });
  return { rows, total, offset, size };
}

/** The same of a whole list. */
export function pageOf<Row>(paging: Paging, all: readonly Row[]): Page<Row> {
  const offset = clamp(paging, all.length);
  return { rows: all.slice(offset, offset + paging.size), total: all.length, offset, size: paging.size };
}

/** The offset itself, or that of the last page once a list has shrunk below it. */
function clamp({ offset, size }: Paging, total: number): number {
  return offset < total ? offset : Math.max(0, Math.ceil(total / size) - 1) * size;
}
