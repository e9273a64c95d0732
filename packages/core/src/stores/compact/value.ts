/*
 * The text that Pawl's stores keep for an entry's value. It is JSON, but for a call's record, of which there is one
 * for each call: that is a line of cells with tabs between. Fields that are not named here go into one cell as JSON,
 * so the engine may add any, and a record that does not fit the cells is kept as JSON whole.
 */
import { DAY_MS } from '../../values/duration.ts';
import {
  isSame,
  isWord,
  keyCell,
  keyIn,
  othersOf,
  pairsCell,
  pairsIn,
  spanCell,
  spanIn,
  timeCell,
  timeIn,
} from './cells.ts';

type Pairs = Record<string, unknown>;

type Call = {
  state: string;
  attempt: string;
  facts: { tool: string; scope: Pairs; argsHash: string; cost: Pairs };
  startedAt: number;
  leaseEnd: number;
  keepMs: number;
  keyed: boolean;
  claims: Claim[];
  marks?: string;
  result?: string;
};

type Claim = {
  kind: string;
  key: string;
  meter: string;
  held: string;
  at: number;
  cellMs: number;
  keepMs?: number;
  from?: number;
  until?: number;
  max?: string;
  draws?: [id: string, amount: string][];
};

const STATES = ['running', 'suspended', 'unknown', 'done', 'released'];
const CALL_CELLS = new Set(
  'state attempt facts startedAt leaseEnd keepMs keyed claims marks result'.split(' '),
);
const FACT_CELLS = new Set(['tool', 'scope', 'argsHash', 'cost']);
const CLAIM_CELLS = new Set('kind key meter held at cellMs keepMs from until max draws'.split(' '));

/** Stored records count on these, whatever the defaults become. */
const USUAL = { leaseMs: 30_000, keepMs: 90 * DAY_MS };
/** The spans of a claim on a 24-hour window, which its cell leaves out if nothing follows them. */
const DAILY = { cellSpan: '864s', keep: '32d' };

/** The stores part their texts with control characters, and half a surrogate pair does not survive UTF-8. */
const NEEDS_ESCAPING = /[\p{Cc}\p{Cs}]/u;

/** The stored text of the value under a key. It holds no control character but tabs. */
export function valueText(key: string, value: unknown): string {
  return key.startsWith('call:') && fitsCells(value as Call)
    ? callLine(value as Call)
    : JSON.stringify(value);
}

/** The value that `valueText` was given. */
export function valueIn(text: string): unknown {
  return text[1] === '\t' ? callIn(text) : JSON.parse(text);
}

function fitsCells(call: Call): boolean {
  if (!STATES.includes(call?.state) || !Array.isArray(call.claims)) return false;
  const { attempt, facts, startedAt, leaseEnd, keepMs, marks, result } = call;
  return (
    isWord(attempt) &&
    isWord(facts?.tool) &&
    isWord(facts.argsHash) &&
    (marks === undefined || isWord(marks)) &&
    [startedAt, leaseEnd, keepMs].every(Number.isSafeInteger) &&
    (result === undefined || (result !== '' && !NEEDS_ESCAPING.test(result)))
  );
}

function callLine(call: Call): string {
  const { facts, startedAt } = call;
  let others = othersOf(call, CALL_CELLS);
  const otherFacts = othersOf(facts, FACT_CELLS);
  if (otherFacts) others = { ...others, facts: otherFacts };
  if (!call.keyed) others = { ...others, keyed: false };
  const cells = [
    String(STATES.indexOf(call.state)),
    call.attempt,
    timeCell(startedAt),
    spanCell(call.leaseEnd - startedAt, USUAL.leaseMs),
    spanCell(call.keepMs, USUAL.keepMs),
    facts.tool,
    pairsCell(facts.scope),
    facts.argsHash,
    pairsCell(facts.cost),
    call.marks ?? '',
    call.result ?? '',
    others ? JSON.stringify(others) : '',
  ];
  if (call.claims.length > 0) cells.push(claimCells(call));
  return cells.join('\t');
}

/** Calls that one agent makes together have the same claims, and comparing those is quicker than spelling them. */
let latest: { call: Call; cells: string } | undefined;

function claimCells(call: Call): string {
  if (latest === undefined || !hasSameClaims(call, latest.call))
    latest = { call, cells: call.claims.map((claim) => claimCell(claim, call)).join('\t') };
  return latest.cells;
}

/** This compares all that `claimCell` reads. */
function hasSameClaims(a: Call, b: Call): boolean {
  const isSameMoment = a.state === b.state && a.startedAt === b.startedAt;
  return isSameMoment && isSame(a.facts.scope, b.facts.scope) && isSame(a.claims, b.claims);
}

function callIn(line: string): Call {
  const [state, attempt, start, lease, keep, tool, scope, argsHash, cost, marks, result, json, ...claims] =
    line.split('\t');
  const startedAt = timeIn(start);
  const others = json ? JSON.parse(json) : undefined;
  const facts = { tool, scope: pairsIn(scope), argsHash, cost: pairsIn(cost), ...others?.facts };
  return {
    state: STATES[Number(state)],
    attempt,
    startedAt,
    leaseEnd: startedAt + spanIn(lease, USUAL.leaseMs),
    keepMs: spanIn(keep, USUAL.keepMs),
    keyed: true,
    claims: claims.map((cell) => claimIn(cell, startedAt, facts.scope)),
    ...(marks && { marks }),
    ...(result && { result }),
    ...others,
    facts,
  };
}

/** A claim on a limit is words with spaces between. Its key, `limit:RULE:METER:…`, gives its kind and its meter. */
function claimCell(claim: Claim, { state, startedAt, facts }: Call): string {
  const { kind, key, meter, held, at, cellMs, keepMs, from, until, max, draws } = claim;
  const fits =
    kind === 'limit' &&
    isWord(key) &&
    key.startsWith('limit:') &&
    key.startsWith(`:${meter}:`, key.indexOf(':', 'limit:'.length)) &&
    !meter.includes(':') &&
    isWord(held) &&
    [at, cellMs, keepMs ?? 0, from ?? 0, until ?? 0].every(Number.isSafeInteger) &&
    (from === undefined) === (until === undefined) &&
    (max === undefined || isWord(max)) &&
    (draws === undefined || (draws.length > 0 && draws.every(isDraw)));
  if (!fits) return JSON.stringify(claim);
  const others = othersOf(claim, CLAIM_CELLS);
  // Shortening a key takes time, which only a record that stays is worth.
  const name = state === 'done' ? keyCell(key, facts.scope) : key.slice('limit:'.length);
  const head = `${name} ${held === '0' ? '' : held} ${at - startedAt}`;
  const [cellSpan, keep] = [spanCell(cellMs), spanCell(keepMs)];
  const cell = `${head} ${cellSpan} ${keep}`;
  if (!(from !== undefined || max || draws || others))
    return cellSpan === DAILY.cellSpan && keep === DAILY.keep ? head : cell;
  const period = from === undefined ? ' ' : `${startedAt - from} ${spanCell((until as number) + 1 - from)}`;
  if (!(max || draws || others)) return `${cell} ${period}`;
  let drawn = '';
  for (const draw of draws ?? []) drawn += `${drawn && ';'}${draw[0]},${draw[1]}`;
  return `${cell} ${period} ${max ?? ''} ${drawn}${others ? ` ${JSON.stringify(others)}` : ''}`;
}

function isDraw(draw: unknown): boolean {
  return Array.isArray(draw) && draw.length === 2 && isWord(draw[0]) && isWord(draw[1]);
}

function claimIn(cell: string, startedAt: number, scope: Pairs): Claim {
  if (cell.startsWith('{')) return JSON.parse(cell);
  const [name = '', held = '', after, ...rest] = cell.split(' ');
  const [cellSpan = DAILY.cellSpan, keep = DAILY.keep, age, length, max, draws, ...json] = rest;
  const claim: Claim = {
    kind: 'limit',
    key: keyIn(name, scope),
    meter: name.split(':')[1] as string,
    held: held || '0',
    at: startedAt + Number(after),
    cellMs: spanIn(cellSpan),
  };
  if (keep) claim.keepMs = spanIn(keep);
  if (age) {
    claim.from = startedAt - Number(age);
    claim.until = claim.from + spanIn(length) - 1;
  }
  if (max) claim.max = max;
  if (draws) claim.draws = draws.split(';').map((draw) => draw.split(',') as [string, string]);
  return json.length > 0 ? { ...claim, ...JSON.parse(json.join(' ')) } : claim;
}
