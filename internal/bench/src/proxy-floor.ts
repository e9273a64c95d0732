import { createGuard, type Guard } from '@pawl/core';
import { sqliteStore } from '@pawl/core/sqlite';
import { createPricer } from '@pawl/cost';
import { listen, readBody } from '@pawl/kit/http';
import { UpstreamClient } from '@pawl/kit/upstream';
import { tuneHeap } from '@pawl/kit/tune-heap';
import { POLICY } from './mcp-servers.ts';

const scope = { agent: 'buyer' };

/** The upstream, and the file of the store. */
interface Places {
  url: string;
  path: string;
}

/**
 * The least that a durable gateway can do. It reads no message, and makes the two commits that a quick A2A task and an
 * MCP call both need: a hold under a key, and a settlement that keeps the reply for a repeat.
 */
export function floor(places: Places): Promise<{ url: string }> {
  let id = 0;
  return start(places, (guard, _body, send) => guard.run({ tool: 'buy', args: { id: id++ }, scope }, send));
}

/** The least for MCP. Beside those commits, the policy has to see the arguments, and an error must not pass for a result. */
export function mcpFloor(places: Places): Promise<{ url: string }> {
  return start(places, (guard, body, send) => {
    const { name, arguments: args } = JSON.parse(body.toString()).params;
    return guard.run({ tool: name, args, scope }, async () => {
      const reply = await send();
      if (JSON.parse(reply).result.isError) throw new Error('The tool failed.');
      return reply;
    });
  });
}

/** The least for A2A. Beside those commits, it has to show the policy the message, hold its tokens, and charge the report. */
export function a2aFloor(places: Places): Promise<{ url: string }> {
  const pricer = createPricer({ model: 'openai:gpt-4o' });
  return start(places, async (guard, body, send) => {
    const { message } = JSON.parse(body.toString()).params;
    const cost = { USD: '1', tokens: await pricer.count(message.parts[0].text) };
    return guard.run(
      { tool: 'buy', args: message, key: message.messageId, cost, scope },
      async ({ charge }) => {
        const reply = await send();
        const { cost_usd, input_tokens, output_tokens } = JSON.parse(reply).result.task.metadata.cost;
        charge({ USD: cost_usd, tokens: input_tokens + output_tokens });
        return reply;
      },
    );
  });
}

/** The least for a model. It has to count the prompt, hold the most that the request allows, and charge the usage. */
export function llmFloor(places: Places): Promise<{ url: string }> {
  const pricer = createPricer({ model: 'openai:gpt-4o' });
  return start(places, async (guard, body, send) => {
    const { model, messages, max_tokens: outputTokens } = JSON.parse(body.toString());
    const { cost } = pricer.estimated({ inputTokens: await pricer.count(messages[0].content), outputTokens });
    let value = '';
    await guard.run({ tool: 'model', args: { model }, cost, scope }, async ({ charge }) => {
      value = await send();
      charge(pricer.reported(JSON.parse(value).usage)?.cost ?? cost);
    });
    return { value };
  });
}

function start(
  { url, path }: Places,
  guarded: (guard: Guard, body: Buffer, send: () => Promise<string>) => Promise<object>,
): Promise<{ url: string }> {
  tuneHeap();
  const policy = { ...POLICY, tools: { ...POLICY.tools, model: { effect: 'read' } } };
  const guard = createGuard({ store: sqliteStore({ path }), policy });
  const upstream = new UpstreamClient(url, { maxReplyBytes: 1e7 });
  return listen(async (request, response) => {
    const body = await readBody(request, 1e7);
    const send = async (): Promise<string> =>
      String((await upstream.send({ method: 'POST', headers: {}, body }).reply).bytes);
    const outcome = await guarded(guard, body, send);
    response.end('value' in outcome ? outcome.value : '');
  });
}
