import { findCall } from '../commit/findings.ts';
import type { Charge } from '../engine/basis.ts';
import { correctCharge } from '../engine/operations/correct.ts';
import type { Settling } from './hand-over.ts';
import type { Runtime } from './runtime.ts';

/** Records, as a correction, a charge that came after its call was settled. If it cannot, `onError` is told. */
export async function chargeLate(
  runtime: Runtime,
  id: string,
  charge: Charge,
  settled: Settling,
): Promise<void> {
  const { shards, rulebook } = runtime;
  runtime.running++;
  try {
    await (
      await settled
    )?.retries;
    const found = await findCall(shards, id);
    if (found === undefined) throw new Error('A call with no key and no cost leaves no record.');
    await shards.of(found.slot).committer.submit(correctCharge(rulebook, found, charge, { by: 'tool' }));
  } catch (cause) {
    const message = `A charge for the call ${id} came after its body had ended, and may not be counted. Charge before the body ends.`;
    shards.onError(new Error(message, { cause }));
  } finally {
    runtime.running--;
  }
}
