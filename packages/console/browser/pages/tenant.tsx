import type { VNode } from 'preact';
import { spanOf } from '../calendar.ts';
import { BudgetRows } from '../parts/budget.tsx';
import { Ask } from '../parts/dialog.tsx';
import { Field } from '../parts/fields.tsx';
import { Filters } from '../parts/filters.tsx';
import { PageHeader, type PageProps, pagingOf, Section } from '../parts/page.tsx';
import { SpendReport } from '../parts/spend-report.tsx';
import { pause } from '../questions/pauses.tsx';
import { useCell } from '../state/cell.ts';
import { operator } from '../state/operator.ts';
import { link } from '../state/route.ts';
import { useQuery } from '../state/use-live.ts';
import { Stopped } from './breakers.tsx';
import { Pauses } from './kill-switch.tsx';

const ELSEWHERE = { approvals: 'Its approvals', unknown: 'Its unknown outcomes', audit: 'Its audit' };

export function Tenant({ params }: PageProps): VNode {
  const own = useCell(operator).tenant;
  const tenant = own ?? params.tenant;
  return (
    <>
      <PageHeader title="Tenant" lead="One tenant's plan, credits and spend, and whatever stops its calls.">
        {own === undefined && (
          <Filters>
            <Field name="tenant" label="Exact name" value={tenant} />
          </Filters>
        )}
      </PageHeader>
      {tenant ? (
        <Details params={{ ...params, tenant }} tenant={tenant} />
      ) : (
        <p class="empty">Type a tenant's name, or follow its tag on any card.</p>
      )}
    </>
  );
}

function Details({ params, tenant }: PageProps & { tenant: string }): VNode {
  const plan = useQuery('plan', { ...pagingOf(params), tenant });
  return (
    <>
      <div class="actions">
        <span class="lead">
          {Object.entries(ELSEWHERE).map(([page, label]) => (
            <a key={page} href={link(page, { tenant })}>
              {label}
            </a>
          ))}
        </span>
        <Ask label="Pause this tenant" evenIfConfined question={() => pause({ tenant })} />
      </div>
      <Section title="Plan and credits">
        <BudgetRows live={plan} empty="No limit is counted per tenant." />
      </Section>
      <Section title="Pauses">
        <Pauses params={params} />
      </Section>
      <Stopped params={params} />
      <Section title="Spend in the last 30 days">
        <SpendReport
          params={params}
          span={() => spanOf('30d')}
          where={{ tenant }}
          by="tool"
          linkTo={(tool) => link('spend', { tenant, tool, period: '30d' })}
        />
      </Section>
    </>
  );
}
