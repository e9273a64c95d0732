import type { VNode } from 'preact';
import { dateTime, duration } from '../format.ts';
import { approve, approveAll, change, reject, rejectAll } from '../questions/approvals.tsx';
import { Ask } from '../parts/dialog.tsx';
import { Gone } from '../parts/fate.tsx';
import { Choice, chosen } from '../parts/fields.tsx';
import { Search } from '../parts/filters.tsx';
import { listOf, PageHeader, type PageProps } from '../parts/page.tsx';
import { Request } from '../parts/request.tsx';
import { Rows } from '../parts/rows.tsx';
import { ForSelected, Tick, useSelection } from '../parts/selection.tsx';
import { useCell } from '../state/cell.ts';
import { now } from '../state/clock.ts';
import { link } from '../state/route.ts';
import { useQuery } from '../state/use-live.ts';
import { Story } from './call.tsx';

const SOON_MS = 2 * 60_000;
const STATUSES = { pending: 'Waiting', approved: 'Approved, not run' };
/** A link from a webhook has a request's id as its search. */
const ID = /^[\w-]{20,}\.[\w-]+$/;

export function Approvals({ params }: PageProps): VNode {
  const status = chosen(STATUSES, params.status);
  const live = useQuery('approvals', { ...listOf(params), tool: params.tool, status });
  const selection = useSelection(live.data?.rows);
  const isPending = status === 'pending';
  const nothing = isPending ? 'Nothing is waiting for approval.' : 'No approved call is waiting to run.';
  return (
    <>
      <PageHeader
        title="Approvals"
        lead="These calls have not run. An approval covers one exact call, once."
      />
      <Search hint="Anything on a card" tool>
        <Choice name="status" label="Show" options={STATUSES} value={status} />
      </Search>
      {isPending && (
        <ForSelected selection={selection}>
          <Ask label="Reject selected" evenIfConfined question={() => rejectAll(selection.chosen)} />
          <Ask label="Approve selected" evenIfConfined question={() => approveAll(selection.chosen)} />
        </ForSelected>
      )}
      <Rows
        live={live}
        keyOf={({ id }) => id}
        empty={ID.test(params.search ?? '') ? <Story name={{ id: params.search }} /> : nothing}
        gone={(approval) => <Gone call={approval} />}
      >
        {(approval) => (
          <>
            <Request approval={approval} linked />
            <div class="actions">
              <span class="lead">
                {isPending && <Tick selection={selection} row={approval} />}
                <TimeLeft until={approval.expiresAt} />
                <a href={link('call', { id: approval.id })}>History</a>
              </span>
              {isPending && (
                <>
                  <Ask label="Reject" evenIfConfined question={() => reject(approval)} />
                  <Ask label="Change" question={() => change(approval)} />
                  <Ask label="Approve" evenIfConfined class="primary" question={() => approve(approval)} />
                </>
              )}
            </div>
          </>
        )}
      </Rows>
    </>
  );
}

function TimeLeft({ until }: { until: number }): VNode {
  const leftMs = until - useCell(now);
  return (
    <time class={leftMs < SOON_MS ? 'urgent' : 'quiet'} title={dateTime(until)}>
      {leftMs > 0 ? `${duration(leftMs)} left` : 'Expired'}
    </time>
  );
}
