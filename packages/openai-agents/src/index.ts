export { findRefusal, RefusedError, toolContext } from '@pawl/core/adapter';
export { guardTools, type GuardToolsOptions } from './guard-tools.ts';
export { guardedTool, type GuardedToolOptions } from './guarded-tool.ts';
export { type ToolGuardrails, toolGuardrails, type ToolGuardrailsOptions } from './tool-guardrails.ts';
