import { once } from 'node:events';
import { createGuard } from '@pawl/core';
import { listen, readBody } from '@pawl/kit/http';
import { tuneHeap } from '@pawl/kit/tune-heap';
import { sqliteStore } from '@pawl/core/sqlite';
import { proxyHttp } from '@pawl/mcp';
import { prose } from './a2a-servers.ts';

export const POLICY = {
  version: 1,
  tools: { buy: { effect: 'pay', cost: { USD: '1' }, key: ['$.id'] } },
  rules: [{ id: 'daily', type: 'limit', meter: 'USD', max: '1000000', window: '24h', per: ['agent'] }],
};

const EVENT_CHARS = 50_000;

/**
 * A server whose tool does no work. Given `stream`, it first sends that many characters of progress, or with none
 * stays open until `/finish` is requested.
 */
export function shop(): Promise<{ url: string }> {
  const result = { content: [{ type: 'text', text: `PAID ${prose(1000)}` }] };
  const message = prose(EVENT_CHARS);
  const finish = Promise.withResolvers<void>();

  return listen(async (request, response) => {
    if (request.url === '/finish') finish.resolve();
    if (request.method !== 'POST') return void response.writeHead(404).end();
    const { id, params } = JSON.parse((await readBody(request, 1e7)).toString());
    const { stream } = params.arguments as { stream?: number };
    const answer = JSON.stringify({ jsonrpc: '2.0', id, result });
    if (stream === undefined)
      return void response.writeHead(200, { 'content-type': 'application/json' }).end(answer);

    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    for (let progress = 0; progress < stream; progress += EVENT_CHARS) {
      const update = {
        jsonrpc: '2.0',
        method: 'notifications/progress',
        params: { ...params._meta, progress, message },
      };
      if (!response.write(`data: ${JSON.stringify(update)}\n\n`)) await once(response, 'drain');
    }
    if (stream === 0) await finish.promise;
    response.end(`data: ${answer}\n\n`);
  });
}

/** The HTTP proxy on SQLite. Each call has a hold and a key, and its result is stored. */
export async function proxy({ url, path }: { url: string; path: string }): Promise<{ url: string }> {
  // As `pawl mcp` does.
  tuneHeap();
  const guard = createGuard({ store: sqliteStore({ path }), policy: POLICY });
  const started = await proxyHttp({
    guard,
    scope: { agent: 'buyer' },
    upstream: url,
    onError: console.error,
  });
  return { url: new URL(started.url).origin };
}
