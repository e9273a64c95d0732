import { Relay } from '../commit/relay/relay.ts';
import type { Shard } from '../commit/shards.ts';
import type { Sink } from '../commit/sinks.ts';
import type { Duty } from './duty.ts';

/** Sinks by the names of their cursors. A durable one has its own wherever it is set up. Any other goes by its place among the rest. */
export function byCursor(sinks: readonly Sink[], worker: string): [name: string, sink: Sink][] {
  const plain = sinks.filter(({ durable }) => !durable);
  return sinks.map((sink) => [sink.durable?.id ?? `${worker}/${plain.indexOf(sink) + 1}`, sink]);
}

/** Gives a sink the events of one shard. */
export function feeding(shard: Shard, sink: Sink, cursor: string): Duty {
  return {
    restMs: 0,
    async run(pass) {
      const { delivered, againInMs } = await new Relay(shard, sink, cursor, pass.onError).pass(pass);
      pass.done.delivered += delivered;
      return againInMs;
    },
  };
}
