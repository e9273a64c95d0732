import { type Fields, fieldsOf, isCount, isObject, itemsOf } from './fields.ts';
import { type HostedTool, hostedTools } from './hosted-tools.ts';
import { type CacheLifetime, lifetimeOf, type Prompt } from './prompt.ts';
import { readTier } from './service-tiers.ts';

const MAX_DEPTH = 4;
/** These hold what people or models wrote, where a field may have any name. */
const CONTENT =
  /^(?:messages|input|contents|system|prompt|tools|functions|metadata|responseformat|format|\w*schema)$/;
/** The models that reason unless they are told not to, and show at most a summary of it. */
const REASONS_UNSEEN =
  /(?:^|[./:])(?:o\d|codex|gpt-[5-9](?!.*chat)|gemini-(?:2\.5(?!-flash-lite)|[3-9])|grok-(?:3-mini|code|[4-9])(?!.*non-reasoning)|claude-[a-z]+-[5-9])/;
/** These stream all their reasoning. */
const REASONS_OPENLY = /deepseek|gpt-oss|qwen/;
/** These search on every request, for a fee that the price list does not have. */
export const ALWAYS_SEARCHES: RegExp = /-search-|:online$/;

/** What a request allows, beyond its input and its output bound, that bears on its cost. */
export interface Terms {
  serviceTier: string | undefined;
  /** The longest lifetime that it asks a cache for. */
  cacheWrite: CacheLifetime | undefined;
  attachments: number;
  /** How many answers it asks for, each of which may fill the output bound. */
  choices: number;
  hosted: HostedTool[];
  /** Whether the provider may first sum up the conversation, which is billed as a further pass. */
  compacts: boolean;
  /** Whether the model may spend output that a stream does not show. */
  reasonsUnseen: boolean;
}

/** Reads the terms of a request, whose tools and settings may have any API's or framework's shape. */
export function readTerms(model: string, prompt: Prompt, tools: unknown, settings: unknown): Terms {
  const all = flatten(settings);
  const lifetimes = [prompt.cacheWrite, lifetimeOf(all.get('cachecontrol'))];
  return {
    serviceTier: readTier(
      all.get('latency') === 'optimized' ? 'optimized' : all.get('servicetier'),
      all.get('speed'),
      all.get('inferencegeo'),
    ),
    cacheWrite: lifetimes.includes('1h') ? '1h' : lifetimes.find(Boolean),
    attachments: prompt.attachments,
    choices: [all.get('n'), all.get('candidatecount')].find(isCount) || 1,
    hosted: hostedTools([...itemsOf(tools), ...toolsInSettings(model, all)], all.get('maxtoolcalls')),
    compacts: itemsOf(fieldsOf(all.get('contextmanagement')).edits).some(({ type }) =>
      String(type).startsWith('compact'),
    ),
    reasonsUnseen: !REASONS_OPENLY.test(model) && (asksForReasoning(all) ?? REASONS_UNSEEN.test(model)),
  };
}

/**
 * Settings by their names in lower case and without `_`, however deep each framework keeps them. One that is nearer
 * the top stands, so that a field which the provider ignores cannot hide it.
 */
function flatten(settings: unknown): Map<string, unknown> {
  const all = new Map<string, unknown>();
  const levels = [{ fields: fieldsOf(settings), depth: 0 }];
  for (const { fields, depth } of levels) {
    for (const [field, value] of Object.entries(fields)) {
      const name = field.replaceAll('_', '').toLowerCase();
      if ((value ?? null) === null || CONTENT.test(name)) continue;
      if (!all.has(name)) all.set(name, value);
      if (isObject(value) && depth < MAX_DEPTH) levels.push({ fields: value, depth: depth + 1 });
    }
  }
  return all;
}

/** Some APIs turn a hosted tool on with a setting, or with the model's name. */
function toolsInSettings(model: string, all: Map<string, unknown>): Fields[] {
  const searches =
    ALWAYS_SEARCHES.test(model) ||
    all.has('websearchoptions') ||
    (fieldsOf(all.get('searchparameters')).mode ?? 'off') !== 'off' ||
    itemsOf(all.get('plugins')).some(({ id }) => id === 'web');
  const servers = itemsOf(all.get('mcpservers')).map(({ name }) => ({ type: 'mcp', name }));
  return searches ? [{ type: 'web_search' }, ...servers] : servers;
}

/** Undefined if the request leaves it to the model. */
function asksForReasoning(all: Map<string, unknown>): boolean | undefined {
  const { type } = fieldsOf(all.get('thinking') ?? all.get('reasoningconfig'));
  const reasoning = all.get('reasoning');
  const level = isObject(reasoning) ? reasoning.effort : reasoning;
  const asked = type ?? all.get('thinkingbudget') ?? all.get('reasoningeffort') ?? level;
  if (asked === undefined || asked === 'provider-default') return undefined;
  return asked !== 'disabled' && asked !== 'none' && asked !== 0;
}
