import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

/** With half of this, collecting garbage takes twice as long. */
const MAX_YOUNG_BYTES = 32 << 20;
/** Loading a vocabulary would take the young generation past its limit before anything could stop it. */
const START_UP_MS = 2000;

/** Sets this process's garbage collector up for a gateway, whose objects last for one request. */
export function tuneHeap(): void {
  // V8 would see the first requests' objects survive, and make all later ones old, where they keep the young alive.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // By default, what large requests leave behind may grow to three times what is alive before it is collected.
  setFlagsFromString('--heap-growing-percent=50');
  // Open streams make the young generation grow past 100 MB, which one long stream then fills with garbage.
  // Its size can be limited only before Node starts, so it is let grow only while it is small.
  letGrow(false);
  const observer = new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
    letGrow(young !== undefined && 2 * young.space_size <= MAX_YOUNG_BYTES);
  });
  setTimeout(() => observer.observe({ type: 'gc' }), START_UP_MS).unref();
}

function letGrow(mayGrow: boolean): void {
  setFlagsFromString(`--semi-space-growth-factor=${mayGrow ? 2 : 1}`);
}
