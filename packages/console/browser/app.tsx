import type { VNode } from 'preact';
import { useEffect, useLayoutEffect } from 'preact/hooks';
import { thousands } from './format.ts';
import { Approvals } from './pages/approvals.tsx';
import { Audit, Job } from './pages/audit.tsx';
import { Breakers } from './pages/breakers.tsx';
import { Budgets } from './pages/budgets.tsx';
import { Call } from './pages/call.tsx';
import { KillSwitch } from './pages/kill-switch.tsx';
import { Policy } from './pages/policy.tsx';
import { SignIn } from './pages/sign-in.tsx';
import { Spend } from './pages/spend.tsx';
import { Tenant } from './pages/tenant.tsx';
import { Unknown } from './pages/unknown.tsx';
import { Banners } from './parts/banners.tsx';
import { OpenQuestion, Toast } from './parts/dialog.tsx';
import { Status, StatusWarning } from './parts/status.tsx';
import { Text } from './parts/text.tsx';
import { useCell } from './state/cell.ts';
import { setServerTime } from './state/clock.ts';
import { operator } from './state/operator.ts';
import { link, route } from './state/route.ts';
import { missingLogin, query } from './state/server.ts';
import { useLive } from './state/use-live.ts';

const PAGES = [
  { name: 'approvals', title: 'Approvals', View: Approvals },
  { name: 'unknown', title: 'Unknown outcomes', View: Unknown },
  { name: 'budgets', title: 'Budgets', View: Budgets },
  { name: 'spend', title: 'Spend', View: Spend },
  { name: 'breakers', title: 'Breakers', View: Breakers },
  { name: 'audit', title: 'Audit', View: Audit },
  { name: 'pauses', title: 'Kill switch', View: KillSwitch },
  { name: 'tenant', title: 'Tenant', View: Tenant },
  { name: 'policy', title: 'Policy', View: Policy },
] as const;

/** Pages that are reached from others, and belong under the audit. */
const BELOW_AUDIT = new Map([
  ['job', { name: 'audit', title: 'Job', View: Job }],
  ['call', { name: 'audit', title: 'One action', View: Call }],
]);

export function App(): VNode {
  const { page, params } = useCell(route);
  const needs = useCell(missingLogin);
  const { data } = useLive({}, async (input, signal) => {
    const overview = await query('overview', input, signal).catch(({ message }: Error) => {
      // Without this answer there is no page, so its refusal is a failure and never live.
      throw new Error(message);
    });
    setServerTime(overview.now);
    const { by, readOnly, tenant } = overview;
    operator.value = { by, readOnly, tenant };
    return overview;
  });
  const current = BELOW_AUDIT.get(page) ?? PAGES.find(({ name }) => name === page) ?? PAGES[0];
  const counts: Partial<Record<string, number>> = data?.counts ?? {};
  const waiting = (counts.approvals ?? 0) + (counts.unknown ?? 0);

  useEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting}) ` : ''}${current.title} · Pawl`;
  }, [waiting, current]);
  useLayoutEffect(() => {
    document.querySelector('main')?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [page, params.id, params.offset, params.cursor]);

  if (needs) return <SignIn needs={needs} />;
  return (
    <div class="shell">
      <header class="side">
        <p class="brand">
          <img src="?asset=icon.svg" alt="" width={24} height={24} /> Pawl
        </p>
        <nav id="pages" aria-label="Pages">
          {PAGES.filter(({ name }) => name !== 'policy' || data?.tenant === undefined).map(
            ({ name, title }) => (
              <a key={name} href={link(name)} aria-current={name === current.name ? 'page' : undefined}>
                {title} {Boolean(counts[name]) && <span class="count">{thousands(counts[name] ?? 0)}</span>}
              </a>
            ),
          )}
        </nav>
        <p class="keys quiet">
          <kbd>1</kbd>–<kbd>9</kbd> pages, <kbd>/</kbd> search
          <br />
          <kbd>j</kbd> <kbd>k</kbd> next and previous row
        </p>
        <p class="who">
          <Status />{' '}
          <Text value={[data?.by, data?.tenant, data?.readOnly && 'read-only'].filter(Boolean).join(' · ')} />
        </p>
      </header>
      <main tabIndex={-1}>
        <div class="view stack">{data && <current.View params={params} />}</div>
        {/* These come and go, so they float below the page and never push its rows. */}
        <div class="notices">
          <Toast />
          <StatusWarning />
          {data && <Banners overview={data} />}
        </div>
      </main>
      <OpenQuestion />
    </div>
  );
}
