import type { VNode } from 'preact';
import { targetOf } from '../../src/api/pause-target.ts';
import { Ask } from '../parts/dialog.tsx';
import { PageHeader, type PageProps, pagingOf } from '../parts/page.tsx';
import { Rows } from '../parts/rows.tsx';
import { Covered, pause, Paused, pauseSome, resume } from '../questions/pauses.tsx';
import { useCell } from '../state/cell.ts';
import { operator } from '../state/operator.ts';
import { useQuery } from '../state/use-live.ts';

export function KillSwitch({ params }: PageProps): VNode {
  const { tenant } = useCell(operator);
  return (
    <>
      <PageHeader
        title="Kill switch"
        lead="A pause refuses every new call that it covers, approved ones too. It can abort those that are running."
      >
        <div class="actions">
          <Ask label="Pause some calls" question={pauseSome} />
          <Ask
            label={tenant ? 'Pause this tenant' : 'Pause everything'}
            class="danger"
            evenIfConfined
            question={() => pause(tenant ? { tenant } : 'all')}
          />
        </div>
      </PageHeader>
      <Pauses params={params} />
    </>
  );
}

/** The pauses, or those that can cover the link's tenant. */
export function Pauses({ params }: PageProps): VNode {
  const live = useQuery('pauses', { ...pagingOf(params, 'pauseOffset'), tenant: params.tenant });
  const isOfOne = (useCell(operator).tenant ?? params.tenant) !== undefined;
  return (
    <Rows
      live={live}
      param="pauseOffset"
      keyOf={targetOf}
      empty={isOfOne ? 'No pause names this tenant.' : 'Nothing is paused.'}
      gone={(row) => (
        <p>
          <Covered target={targetOf(row)} /> is no longer on this page.
        </p>
      )}
    >
      {(row) => (
        <div class="row">
          <Paused pause={row} />
          <Ask label="Resume" question={() => resume(row)} />
        </div>
      )}
    </Rows>
  );
}
