import type { Call, Decision } from '@pawl/core';

/** One call that waits for a person. Its first four fields are those of LangChain's own `tool_approval`. */
export interface ApprovalRequest {
  /** Empty for a node. */
  tool_call_id: string;
  name: string;
  /** The parsed arguments, as JSON. */
  args: unknown;
  description: string;
  /** What to give to `admin.approve` or `admin.reject`. */
  approvalId: string;
  /** In epoch milliseconds. */
  expiresAt: number;
}

/** The value of the guard's interrupt: the first waiting call, and in `requests` all of them. */
export interface ApprovalInterrupt extends ApprovalRequest {
  type: 'tool_approval';
  requests: ApprovalRequest[];
}

/** What a challenge shows in an interrupt. */
export function approvalRequest(call: Call, decision: Decision, toolCallId = ''): ApprovalRequest {
  const { message, approvalId = '', expiresAt = 0 } = decision;
  const json = JSON.stringify(call.args ?? null, (_, value: unknown) =>
    typeof value === 'bigint' ? String(value) : value,
  );
  const args: unknown = JSON.parse(json);
  return { tool_call_id: toolCallId, name: call.tool, args, description: message, approvalId, expiresAt };
}

/** The interrupt for one or more requests. */
export function approvalInterrupt(first: ApprovalRequest, ...others: ApprovalRequest[]): ApprovalInterrupt {
  return { type: 'tool_approval', ...first, requests: [first, ...others] };
}
