import { DETECTORS } from '../detect/detectors.ts';
import { Scanner } from '../detect/scanner.ts';
import { mailboxesIn } from '../values/addresses.ts';
import { digitsOf, encodeCanonical, UnencodableError } from '../values/codec.ts';
import { hashOf } from '../values/hash.ts';
import { isObject } from '../values/path.ts';
import { fold } from '../values/wildcard.ts';
import { type Cost, type CostInput, NO_COST, readCost } from './cost.ts';
import type { Code, Decision } from './decision.ts';
import type { CallFacts, LookedUp, Scope } from './events.ts';
import { marksOf } from './field-marks.ts';
import { tenantTag } from './keys.ts';
import type { Tool } from './tool.ts';

const MAX_NAME_LENGTH = 256;
const MAX_KEY_LENGTH = 1024;
const MAX_SCOPE_NAMES = 32;
const MAX_RECIPIENTS = 100;

/** A scope as a host writes it. A name whose value is undefined or empty counts as absent. */
export type ScopeInput = Readonly<Record<string, string | number | undefined>>;

/** One tool call, as the guard is asked about it. */
export interface Call {
  tool: string;
  args?: unknown;
  /** Who the call is for. Set by the host, never by the model. */
  scope?: ScopeInput | undefined;
  /** Overrides the cost that the policy reads from the arguments. */
  cost?: CostInput | undefined;
  /** The business key: calls with the same tenant, tool and key are one action. Ignored on a read. */
  key?: string | number | readonly (string | number)[] | undefined;
  resource?: string | undefined;
  recipient?: string | readonly string[] | undefined;
  category?: string | undefined;
  /** With false, the call never takes over an unknown outcome, even if its tool is declared `retrySafe`. */
  retrySafe?: false | undefined;
  /** Says that `cost` is only the least that the call will cost. Such calls run one at a time on each budget. */
  openEnded?: OpenEnded | undefined;
  /** Who may be given the stored result, where the scope does not say. A duplicate with another gets `already_done`. */
  reader?: string | undefined;
  /** Set by `describeCall`: when the model made the call. Loop rules count the refusals of one turn once. */
  madeAt?: number | undefined;
  /**
   * For adapters: the call could not be described, and is to be denied, and audited, for this reason. `onError` gets
   * the cause. With `canRun`, a policy that is all in shadow mode only notes the reason, and runs the call.
   * `mayHaveKey` says that what failed might have given it a key.
   */
  refuse?:
    | (Pick<Decision, 'code' | 'message'> & { cause?: unknown; canRun?: true; mayHaveKey?: boolean })
    | undefined;
}

/** The terms of a call whose cost is known only at its end. */
interface OpenEnded {
  /** How long it waits in line. The default is not at all. */
  waitMs?: number | undefined;
  /** Names calls that cost about the same. One is refused if less is left than the cheapest of the last five cost. */
  kind?: string | undefined;
}

/** What a host can say about a call in code, over what the policy reads from its arguments. */
export type Overrides = Omit<Call, 'tool' | 'args' | 'scope' | 'madeAt' | 'refuse'>;

/** A call as the rules see it. */
export interface Action {
  facts: CallFacts;
  /** Undefined for a tool that the policy does not list. */
  tool: Tool | undefined;
  args: unknown;
  /** The arguments in canonical form, taken before the tool could change them. */
  argsText: string;
  cost: Cost;
  /** In folded form, and not hashed. */
  recipients: readonly string[];
  /** What duplicates share, or undefined when every call runs. */
  slot: string | undefined;
  /** Whether the slot comes from a business key. */
  businessKey: boolean;
  /** With a business key, the marks of the arguments' fields. */
  marks?: string | undefined;
  /** The hash of the call's `reader`. */
  reader?: string;
  openEnded?: OpenEnded;
  /** By rule id, a lookup's answer or why there is none. They are filled in between the plan and the commit. */
  lookups?: ReadonlyMap<string, LookedUp | string>;
  /** Only a request for approval keeps them. */
  overrides?: Overrides;
  /** What a trial has let pass, and only notes. */
  waived?: Code | undefined;
  /** Set when the call cannot be judged at all. The other fields then hold what could be read. */
  fault: Decision | undefined;
}

class Fault extends Error {
  readonly code: Code;

  constructor(code: Code, message: string) {
    super(message);
    this.code = code;
  }
}

/** Reads and validates a call. It never throws. In a trial, `standIn` serves for a tool that is not listed. */
export function readAction(
  call: Call,
  findTool: (name: string) => Tool | undefined,
  maxArgsBytes: number,
  standIn?: Tool,
): Action {
  const facts: CallFacts = { tool: '', scope: {}, argsHash: '', cost: NO_COST.amounts };
  const action: Action = {
    facts,
    tool: undefined,
    args: undefined,
    argsText: '',
    cost: NO_COST,
    recipients: [],
    slot: undefined,
    businessKey: false,
    marks: undefined,
    overrides: call,
    fault: undefined,
  };
  try {
    if (!isObject(call))
      throw new Fault('invalid_call', 'A call is an object such as { tool, args, scope }.');
    facts.scope = readScope(call.scope);
    if (typeof call.tool !== 'string')
      throw new Fault('invalid_call', 'The call needs the name of its tool.');
    facts.tool = readName(call.tool, 'The tool name', MAX_NAME_LENGTH) ?? '';
    action.tool = facts.tool === '' ? undefined : findTool(facts.tool);
    action.args = call.args;
    const fields: string[] = [];
    action.argsText = encodeCanonical(action.args, maxArgsBytes, fields);
    facts.argsHash = hashOf(action.argsText);
    if (call.refuse) throw new Fault(call.refuse.code, call.refuse.message);
    if (action.tool === undefined && standIn && facts.tool !== '') {
      action.tool = standIn;
      action.waived = 'undeclared_tool';
    }
    if (action.tool === undefined) {
      throw new Fault(
        'undeclared_tool',
        `The tool ${JSON.stringify(facts.tool)} is not listed under tools in the policy.`,
      );
    }
    if (call.retrySafe === false) action.tool = { ...action.tool, retrySafeMs: 0 };
    const noCost = readCostOf(call, action.tool, action);
    if (noCost && standIn === undefined) throw new Fault('invalid_cost', noCost);
    if (noCost) action.waived ??= 'invalid_cost';
    if (call.openEnded !== undefined) action.openEnded = readOpenEnded(call.openEnded);
    readDeclaredFacts(call, action.tool, action);
    readSlot(call, action.tool, action);
    if (action.businessKey) action.marks = marksOf(fields);
    if (action.slot && call.reader !== undefined) action.reader = hashOf(action.slot + call.reader);
  } catch (error) {
    action.fault =
      error instanceof Fault
        ? { code: error.code, message: error.message }
        : {
            code: 'invalid_args',
            message: `The argument value cannot be used: ${error instanceof UnencodableError ? error.message : 'reading it threw an error'}.`,
          };
    if (standIn) waiveFault(call, action, findTool, standIn);
  }
  return action;
}

/** Lets a trial run a call that could not be read, with no key. One that may have a key needs its tool's consent. */
function waiveFault(
  call: Call,
  action: Action,
  findTool: (name: string) => Tool | undefined,
  standIn: Tool,
): void {
  if (typeof call?.tool !== 'string' || call.tool === '' || (call.refuse && !call.refuse.canRun)) return;
  const { facts } = action;
  const name = call.tool.slice(0, MAX_NAME_LENGTH);
  const tool = action.tool ?? findTool(name) ?? standIn;
  const code = action.fault?.code;
  const hasKey =
    call.key !== undefined || (tool.key === undefined ? call.refuse?.mayHaveKey : tool.key !== 'none');
  const isKeyed = tool.effect !== 'read' && hasKey;
  const lacksKey = !call.refuse && (code === 'missing_key' || code === 'missing_scope');
  if (isKeyed && !lacksKey && !tool.runsOffline) return;
  facts.tool = name;
  action.tool = tool;
  action.waived = code;
  action.fault = undefined;
  try {
    action.args = call.args;
    readCostOf(call, action.tool, action);
  } catch {
    // Its cost stays unknown.
  }
  if (facts.argsHash === '') action.args = undefined;
}

/** Validates a scope and returns it with its names sorted. Throws with a message that names the fault. */
export function readScope(input: unknown): Scope {
  if (input === undefined) return {};
  const names =
    isObject(input) && !Array.isArray(input) && !('then' in input) ? Object.keys(input) : undefined;
  if (names === undefined || names.length > MAX_SCOPE_NAMES) {
    throw new Fault('invalid_call', `A scope is an object with at most ${MAX_SCOPE_NAMES} names.`);
  }
  const scope: Record<string, string> = {};
  for (const name of names.sort()) {
    if (name.length > MAX_NAME_LENGTH) throw new Fault('invalid_call', 'A name in the scope is too long.');
    const value = readName((input as Record<string, unknown>)[name], `The scope's ${name}`, MAX_NAME_LENGTH);
    if (value !== undefined) scope[name] = value;
  }
  return scope;
}

function readName(
  value: unknown,
  what: string,
  maxLength: number,
  code: Code = 'invalid_call',
): string | undefined {
  if (value === undefined || value === null || value === '') return undefined;
  const text =
    typeof value === 'bigint' ? digitsOf(value) : Number.isFinite(value) ? String(value as number) : value;
  if (typeof text === 'string' && text.length <= maxLength) return text;
  throw new Fault(code, `${what} must be text or a number, of at most ${maxLength} characters.`);
}

/** Gives the reason, if the call has no valid cost. */
function readCostOf(call: Call, tool: Tool, action: Action): string | undefined {
  const cost = call.cost === undefined ? tool.cost(action.args) : readCost(call.cost);
  if (typeof cost === 'string') return `The cost is not valid: ${cost}.`;
  if (tool.effect === 'pay' && cost.units.size === 0)
    return 'A pay tool needs a cost. Declare it in the policy, or pass cost on the call.';
  action.cost = cost;
  action.facts.cost = cost.amounts;
  return undefined;
}

function readOpenEnded(given: OpenEnded): OpenEnded {
  const waitMs = isObject(given) ? (given.waitMs ?? 0) : undefined;
  if (typeof waitMs !== 'number' || !(waitMs >= 0))
    throw new Fault('invalid_call', 'openEnded is an object such as { waitMs: 60000, kind: "research" }.');
  return { waitMs, kind: readName(given.kind, 'The kind of an open-ended call', MAX_NAME_LENGTH) };
}

function readDeclaredFacts(call: Call, tool: Tool, action: Action): void {
  const read = (given: unknown, declared: Tool['resource'], what: string, most: number): string[] => {
    if (given === undefined && declared === undefined) return [];
    const found = (given === undefined ? (declared?.(action.args) ?? []) : [given]).flat();
    const values = [...new Set(found)].filter((value) => (value ?? '') !== '');
    if (values.length > most) throw new Fault('invalid_call', `${what} has more than ${most} values.`);
    return values.flatMap((value) => readName(value, what, MAX_KEY_LENGTH) ?? []);
  };
  const { facts } = action;
  const [resource] = read(call.resource, tool.resource, 'The resource', 1);
  if (resource !== undefined) facts.resource = mask(resource);
  const [category] = read(call.category, tool.category, 'The category', 1);
  if (category !== undefined) facts.category = mask(fold(category));
  const recipients = read(call.recipient, tool.recipients, 'The recipient', MAX_RECIPIENTS);
  if (recipients.length === 0) return;
  action.recipients = [...new Set(recipients.map(fold))].sort();
  // One person counts as one recipient, however the address is written.
  const mailboxes = action.recipients.flatMap((text) => mailboxesIn(text) ?? text);
  if (mailboxes.length > MAX_RECIPIENTS)
    throw new Fault('invalid_call', `The recipient has more than ${MAX_RECIPIENTS} values.`);
  facts.recipients = [...new Set(mailboxes)].sort().map(mask);
}

function readSlot(call: Call, tool: Tool, action: Action): void {
  if (tool.effect === 'read') return;
  const { scope, argsHash } = action.facts;
  const name = tool.stored.tool(action.facts.tool);
  let identity: unknown[];
  if (call.key !== undefined || typeof tool.key === 'object') {
    const paths = typeof tool.key === 'object' && call.key === undefined ? tool.key : undefined;
    const values: unknown[] = paths ? paths.map((path) => path.read(action.args)) : [call.key].flat();
    const what = paths ? tool.keyName : 'The key';
    const parts = values.map((part) =>
      readName(typeof part === 'boolean' ? `${part}` : part, what, MAX_KEY_LENGTH, 'missing_key'),
    );
    if (parts.length === 0 || parts.includes(undefined))
      throw new Fault('missing_key', `${what} is missing or empty, or is also given in another letter case.`);
    identity = [scope.tenant ?? '', name, parts];
    action.businessKey = true;
  } else if (tool.key === 'args') {
    if (scope.job === undefined)
      throw new Fault('missing_scope', 'A tool with key: args needs a job in the scope.');
    identity = [scope, name, argsHash];
  } else if (tool.key === 'none') {
    return;
  } else {
    throw new Fault(
      'missing_key',
      `A ${tool.effect} tool must say what makes two calls the same action. Set key in the policy (paths, args or none), or pass key on the call.`,
    );
  }
  action.slot = tenantTag(scope) + hashOf(JSON.stringify(identity));
}

const personalData = new Scanner(DETECTORS);

/** A declared fact as it may be stored: itself, or its hash when it looks like personal data. */
export function mask(fact: string): string {
  return personalData.find(fact) === undefined ? fact : `hash:${hashOf(fact)}`;
}
