import { retrySafeFor, type ToolPolicy } from '../policy/tool-schema.ts';
import { durationMs, HOUR_MS } from '../values/duration.ts';
import { Path } from '../values/path.ts';
import { fold } from '../values/wildcard.ts';
import { compileCost, type Cost } from './cost.ts';
import type { StoredNames } from './recorded/names.ts';

type Reader = (args: unknown) => unknown[];

/** A tool's declaration, ready to read calls. */
export interface Tool {
  effect: ToolPolicy['effect'];
  /** The names that its calls' state is stored under, which a rename does not change. */
  stored: StoredNames;
  cost: (args: unknown) => Cost | string;
  key: 'args' | 'none' | readonly Path[] | undefined;
  /** How a message names a key that is read from paths. */
  keyName: string;
  resource: Reader | undefined;
  recipients: Reader | undefined;
  category: Reader | undefined;
  vendor: string | undefined;
  reads: readonly string[];
  sendsTo: readonly string[];
  /** For how long after its first attempt an unknown outcome may be tried again. */
  retrySafeMs: number;
  timeoutMs: number;
  /** It may run while the store is down. In a trial, it may also run wherever else its key cannot be checked. */
  runsOffline: boolean;
  /** The statuses, ranges and codes that prove that nothing happened, in lower case. */
  noEffect: readonly string[];
  onUnknown: { afterMs: number; ending: 'release' | 'charge' | 'keep' } | undefined;
}

export function compileTool(tool: ToolPolicy, names: StoredNames, isTrial: boolean): Tool {
  const { key, onUnknown } = tool;
  const reads = [tool.reads ?? []].flat().map(fold);
  const retrySafe = retrySafeFor(tool);
  return {
    effect: tool.effect,
    stored: names,
    cost: compileCost(tool.cost),
    key:
      key === undefined || key === 'args' || key === 'none'
        ? key
        : [key].flat().map((text) => new Path(text)),
    keyName: `The key (${[key].flat().join(', ')})`,
    resource: reader(tool.resource),
    recipients: reader(tool.recipient),
    category: reader(tool.category),
    vendor: tool.vendor,
    // An earlier version of the policy that is still running knows a label by its earlier name.
    reads: [...reads, ...names.earlierLabels((label) => reads.includes(label))],
    sendsTo: [tool.sendsTo ?? []].flat().map(fold),
    retrySafeMs: retrySafe === undefined ? 0 : durationMs(retrySafe),
    timeoutMs: tool.timeout === undefined ? (isTrial ? Infinity : HOUR_MS) : durationMs(tool.timeout),
    runsOffline: tool.whenStoreIsDown === 'allow',
    noEffect: [tool.noEffect ?? []].flat().map((listed) => String(listed).toLowerCase()),
    onUnknown: onUnknown && {
      afterMs: onUnknown.after ? durationMs(onUnknown.after) : 0,
      ending: onUnknown.then,
    },
  };
}

/** Reads the values at some paths. A source that is not a path is a fixed value. */
function reader(sources: string | readonly string[] | undefined): Reader | undefined {
  if (sources === undefined) return undefined;
  const parts = [sources].flat().map((source) => (source.startsWith('$') ? new Path(source) : source));
  return (args) => parts.flatMap((part) => (typeof part === 'string' ? part : part.readAll(args)));
}
