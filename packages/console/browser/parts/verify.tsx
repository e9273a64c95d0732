import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { thousands } from '../format.ts';
import { query, type QueryResult } from '../state/server.ts';
import type { Live } from '../state/use-live.ts';
import { ScopeTags } from './facts.tsx';
import { Loaded } from './page.tsx';

/** Recomputes the counters from the audit when asked. */
export function Verify(): VNode {
  const [result, setResult] = useState<Live<QueryResult<'verify'>>>();
  const isRunning = result !== undefined && !result.data && !result.error;
  const run = (): void => {
    if (isRunning) return;
    setResult({});
    query('verify', {}).then(
      (data) => setResult({ data }),
      (error: Error) => setResult({ error: error.message }),
    );
  };
  return (
    <section class="stack" aria-live="polite">
      <p>
        <button onClick={run} aria-disabled={isRunning}>
          Check against the audit
        </button>
      </p>
      {result && (
        <Loaded live={result}>
          {({ events, counters, total, differences, tampered }) => (
            <div class={`notice ${total === 0 && !tampered ? 'good' : 'bad'}`}>
              {total === 0 ? 'No difference' : `Differences: ${thousands(total)}`} between{' '}
              {thousands(counters)} counters and {thousands(events)} events.
              {tampered && (
                <p>
                  The audit's chain is broken at page {tampered.page} ({tampered.how}).
                </p>
              )}
              {differences.map(({ rule, scope, field, stored, audited }) => (
                <p>
                  {rule} <ScopeTags scope={scope} /> {field}: {stored} in the store, {audited} in the audit
                </p>
              ))}
            </div>
          )}
        </Loaded>
      )}
    </section>
  );
}
