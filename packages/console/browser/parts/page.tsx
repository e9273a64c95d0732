import type { Scope } from '@pawl/core';
import type { ComponentChildren, VNode } from 'preact';
import type { Page } from '../../src/api/page-of.ts';
import { PAGE_SIZES } from '../../src/api/sizes.ts';
import { thousands } from '../format.ts';
import { linkWith, type Params } from '../state/route.ts';
import type { Live } from '../state/use-live.ts';
import { scopeOf } from './filters.tsx';
import { Text } from './text.tsx';

const [USUAL_SIZE, LARGE_SIZE] = PAGE_SIZES;

/** What every page is given. */
export interface PageProps {
  params: Params;
}

interface Paging {
  offset: number;
  size: (typeof PAGE_SIZES)[number];
}

export function PageHeader(props: {
  title: ComponentChildren;
  lead: string;
  children?: ComponentChildren;
}): VNode {
  return (
    <header class="page-header">
      <div>
        <h1>{props.title}</h1>
        <p class="quiet">{props.lead}</p>
      </div>
      {props.children}
    </header>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section class="stack">
      <h2 class="section">{title}</h2>
      {children}
    </section>
  );
}

/** Shows an answer once there is one, or why the question was refused. How current it is, the page's status says. */
export function Loaded<T>({
  live,
  children,
}: {
  live: Live<T>;
  children: (data: T) => ComponentChildren;
}): VNode {
  if (live.data !== undefined) return <>{children(live.data)}</>;
  return live.error ? (
    <p class="empty" role="alert">
      <Text value={live.error} />
    </p>
  ) : (
    <p class="empty loading">Loading…</p>
  );
}

/** Which rows a link asks for. A page with several lists has a parameter for the offset of each. */
export function pagingOf(params: Params, offset: string = 'offset'): Paging {
  return { offset: Number(params[offset]) || 0, size: params.size ? LARGE_SIZE : USUAL_SIZE };
}

/** The same with the link's search and exact values. */
export function listOf(
  params: Params,
  offset?: string,
): Paging & { search: string | undefined; scope: Scope } {
  return { ...pagingOf(params, offset), search: params.search, scope: scopeOf(params) };
}

/** The links to a list's other pages. */
export function Pager({
  page,
  param = 'offset',
}: {
  page: Page<unknown>;
  param?: string | undefined;
}): VNode | null {
  const { rows, total, offset, size } = page;
  return total <= size ? null : (
    <div class="pager">
      <span class="quiet">
        {thousands(offset + 1)}–{thousands(offset + rows.length)} of {thousands(total)}
      </span>
      {size < LARGE_SIZE && <PagerLink to={{ size: 'large' }} label={`Show ${LARGE_SIZE}`} />}
      {offset > 0 && <PagerLink to={{ [param]: String(Math.max(0, offset - size)) }} label="Previous" />}
      {offset + size < total && <PagerLink to={{ [param]: String(offset + size) }} label="Next" />}
    </div>
  );
}

export function PagerLink({ to, label }: { to: Params; label: string }): VNode {
  return (
    <a class="button" href={linkWith(to)}>
      {label}
    </a>
  );
}
