import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { startGateway } from '@pawl/a2a';
import { listen, readBody } from '@pawl/kit/http';
import { tuneHeap } from '@pawl/kit/tune-heap';
import { sqliteStore } from '@pawl/core/sqlite';

export const POLICY = {
  version: 1,
  tools: { 'a2a.send': { effect: 'pay' } },
  rules: [{ id: 'daily', type: 'limit', meter: 'USD', max: '1000000', window: '24h', per: ['agent'] }],
};

const CHUNK_CHARS = 50_000;
const SENTENCE = 'The committee reviewed 14 claims, and asked the auditor for a second opinion on each. ';

/** English text of a length. */
export function prose(length: number): string {
  return SENTENCE.repeat(Math.ceil(length / SENTENCE.length)).slice(0, length);
}

/**
 * An agent that does no work and reports a dollar a task. A stream's message says how many characters to send. With
 * none, it stays open until `/finish` is requested.
 */
export function specialist(): Promise<{ url: string }> {
  const artifactOf = (length: number): object => ({ artifactId: 'answer', parts: [{ text: prose(length) }] });
  const [small, large] = [artifactOf(1000), artifactOf(CHUNK_CHARS)];
  const done = {
    status: { state: 'TASK_STATE_COMPLETED' },
    metadata: { cost: { input_tokens: 250, output_tokens: 250, cost_usd: 1 } },
  };
  const finish = Promise.withResolvers<void>();

  const stream = async (
    response: ServerResponse,
    id: unknown,
    taskId: string,
    length: number,
  ): Promise<void> => {
    const emit = (result: object): boolean =>
      response.write(`data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    emit({ task: { id: taskId, status: { state: 'TASK_STATE_WORKING' }, artifacts: [small] } });
    for (let sent = 0; sent < length; sent += CHUNK_CHARS)
      if (!emit({ artifactUpdate: { taskId, artifact: large, append: true } })) await once(response, 'drain');
    if (length === 0) await finish.promise;
    emit({ statusUpdate: { taskId, ...done } });
    response.end();
  };

  return listen(async (request, response) => {
    if (request.url === '/finish') finish.resolve();
    if (request.method !== 'POST') return void response.writeHead(404).end();
    const { id, method, params } = JSON.parse((await readBody(request, 1e7)).toString());
    const taskId = crypto.randomUUID();
    if (method === 'SendStreamingMessage')
      return stream(response, id, taskId, Number(params.message.parts[0].text));
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(
      JSON.stringify({ jsonrpc: '2.0', id, result: { task: { id: taskId, artifacts: [small], ...done } } }),
    );
  });
}

/** The gateway on SQLite, with a hold per task and OpenAI's tokenizer. */
export function gateway({ url, path }: { url: string; path: string }): Promise<{ url: string }> {
  // As `pawl a2a` does.
  tuneHeap();
  return startGateway({
    store: sqliteStore({ path }),
    policy: POLICY,
    upstreams: { expert: { url, model: 'openai:gpt-4o', holdPerTask: '1' } },
    onError: console.error,
  });
}
