import type { Loss } from '@pawl/core';
import { lossText } from '../shared/format.ts';
import type { Finding } from './finding.ts';

/** The losses of data that processes have recorded. */
export function checkLosses(losses: readonly Loss[]): Finding[] {
  if (losses.length === 0)
    return [{ check: 'losses', level: 'ok', message: 'No process has noticed a loss of data.' }];
  return losses.map((loss) =>
    loss.status === 'pending'
      ? {
          check: 'losses',
          level: 'fail',
          message: `${lossText(loss)} Every call is denied until pawl recover.`,
        }
      : { check: 'losses', level: 'ok', message: `${lossText(loss)} It has been accepted.` },
  );
}
