import { McpServer as McpServerV1 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { McpServer } from '@modelcontextprotocol/server';
import { expect } from 'vitest';
import { z } from 'zod';

/** The two SDKs have unrelated types for the same things, and each test runs on both. */
// oxlint-disable-next-line typescript/no-explicit-any
export type Loose = any;

export const CARD = '4242 4242 4242 4242';

export const POLICY = `version: 1
tools:
  refund: { effect: pay, cost: { USD: $.amount }, key: [$.id] }
  customer: { effect: read }
  lookup: { effect: read }
  later*: { effect: pay, cost: { USD: "1" }, key: none }
rules:
  - { id: budget, type: limit, meter: USD, max: "100", per: [tenant] }
  - { id: large, type: approval, over: { USD: "25" } }
  - { id: cards, type: flow, detect: [card], action: redact }
  - { id: private, type: fields, tools: [customer], block: [$.structuredContent.note, $.structuredContent.age], action: redact }
`;

export const text = (value: string): Loose => ({ content: [{ type: 'text', text: value }] });

/** What a duplicate of the call that gave this text gets. */
export const replayOf = (value: string): Loose => ({
  content: [{ text: value }, { text: expect.stringContaining('The tool did not run again') }],
  _meta: { 'pawl/replayed': true },
});

/** A server's tools and what they have done. Tests replace `handle`. */
export class Shop {
  readonly entered: unknown[] = [];
  handle: (args: Loose, context: Loose) => Loose = ({ id }) => text(`refunded ${id}`);
  serverOptions: Loose = {};
  /** The latest one built. */
  server: Loose;

  build(sdk: 'v1' | 'v2'): Loose {
    const options = { capabilities: { logging: {} }, ...this.serverOptions };
    const server: Loose = new (sdk === 'v1' ? McpServerV1 : McpServer)(
      { name: 'shop', version: '1' },
      options,
    );
    const handler = async (args: Loose, context: Loose): Promise<Loose> => {
      this.entered.push(args);
      return this.handle(args, context);
    };
    const refund = z.object({ id: z.string(), amount: z.coerce.number().default(5000) });
    const customer = z.object({ name: z.string(), note: z.string().optional(), age: z.number().optional() });
    server.registerTool('refund', { inputSchema: refund }, handler);
    server.registerTool('lookup', { inputSchema: z.object({}) }, handler);
    server.registerTool('customer', { inputSchema: z.object({}), outputSchema: customer }, handler);
    server.registerTool('wipe', { outputSchema: customer, annotations: { readOnlyHint: true } }, handler);
    return (this.server = server);
  }
}

/** Sends a progress update from a handler of either SDK. */
export function progress(context: Loose, message: string): Promise<void> {
  const { _meta, notify = context.sendNotification } = context.mcpReq ?? context;
  return notify({
    method: 'notifications/progress',
    params: { progressToken: _meta.progressToken, progress: 1, message },
  });
}
