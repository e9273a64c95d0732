import type { Guard } from '@pawl/core';
import { requireGuard } from '@pawl/core/adapter';
import type { Tool } from 'ai';
import { guardedExecute } from './guarded-execute.ts';
import { checkMastraTool } from './mastra.ts';
import { pauseSettings } from './needs-approval.ts';
import type { AnyTool, AnyToolOptions, WithGuardOptions } from './options.ts';

const guards = new WeakMap<object, Guard>();

/** Whether this guard already stands in front of a tool. */
export function isGuardedBy(tool: Tool, guard: Guard): boolean {
  return tool?.execute !== undefined && guards.has(tool.execute) && guards.get(tool.execute) === guard;
}

/**
 * A copy of the tool that runs only when the guard admits the call. A refusal is thrown as a `RefusedError`,
 * which the model reads as the tool's error. Throws for a tool that does not run in this process.
 */
export function withGuard<T extends Tool>(tool: T, options: WithGuardOptions<T>): T {
  const guard = requireGuard(options);
  const { name } = options;
  if (typeof name !== 'string' || name === '')
    throw new TypeError("Pass name: the tool's name in the policy. An AI SDK tool does not know its own.");
  if (typeof tool?.execute !== 'function' || ('isProviderExecuted' in tool && tool.isProviderExecuted)) {
    throw new TypeError(
      `The tool "${name}" runs at the provider or has no execute function, so it cannot be guarded. To use it anyway, list it under unguarded in guardTools().`,
    );
  }
  if (isGuardedBy(tool, guard))
    throw new TypeError(`The tool "${name}" has this guard already, and would be charged twice.`);

  checkMastraTool(tool);

  const [original, settings] = [tool as unknown as AnyTool, options as AnyToolOptions];
  const execute = guardedExecute(original, settings);
  guards.set(execute, guard);
  if (!options.pauseForApproval || !guard.mayChallenge(name)) return { ...tool, execute };
  return { ...tool, execute, ...pauseSettings(original, settings) };
}
