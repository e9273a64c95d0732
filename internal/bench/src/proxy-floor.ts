import { createGuard } from '@pawl/core';
import { sqliteStore } from '@pawl/core/sqlite';
import { listen, readBody } from '@pawl/kit/http';
import { UpstreamClient } from '@pawl/kit/upstream';
import { tuneHeap } from '@pawl/kit/tune-heap';
import { POLICY } from './mcp-servers.ts';

/**
 * The least that a durable gateway can do. It reads no message, and makes the two commits that a quick A2A task and an
 * MCP call both need: a hold under a key, and a settlement that keeps the reply for a repeat.
 */
export function floor({ url, path }: { url: string; path: string }): Promise<{ url: string }> {
  tuneHeap();
  const guard = createGuard({ store: sqliteStore({ path }), policy: POLICY });
  const upstream = new UpstreamClient(url, { maxReplyBytes: 1e7 });
  let id = 0;
  return listen(async (request, response) => {
    const body = await readBody(request, 1e7);
    const outcome = await guard.run(
      { tool: 'buy', args: { id: id++ }, scope: { agent: 'buyer' } },
      async () => String((await upstream.send({ method: 'POST', headers: {}, body }).reply).bytes),
    );
    response.end('value' in outcome ? outcome.value : '');
  });
}
