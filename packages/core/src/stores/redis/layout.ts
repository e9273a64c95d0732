/*
 * Under a namespace's root: `s:KEY` is a string of an entry's version, expiry, listing and text, with spaces
 * between, and the expiry in days if they are whole; `list:NAME` is a sorted set of a listing's keys, scored by expiry; `log` is a list of pages.
 */
import { DAY_MS } from '../../values/duration.ts';
import { type Item, mergeText, type Proposal, versionWanted } from '../proposal.ts';
import { isLive } from '../store.ts';

/** Lua can spread only so many arguments into one command. */
export const MAX_ARGUMENTS = 2000;
/** Of an entry larger than this, a commit reads only the version. */
const MAX_WHOLE_BYTES = 4096;
/** The score of what never expires. Redis reads a whole number much faster than `+inf`. */
const NEVER = Number.MAX_SAFE_INTEGER;

/** A proposal as the commit script takes it. See there for the order. */
export function commitArguments(
  { root, marker, lane }: { root: string; marker: string; lane: string },
  proposal: Proposal,
): { keys: string[]; args: string[] } {
  const { id, now, items } = proposal;
  const small = items.filter((item) => !isLarge(item));
  const ordered = small.length === items.length ? items : [...small, ...items.filter(isLarge)];
  const keys = [root, `${root}lane:${lane}`];
  const wholes = Math.min(small.length, MAX_ARGUMENTS);
  const args = [marker, String(now), id, String(keys.length + items.length), String(keys.length + wholes)];
  const [prefix, firstOther] = [`${root}s:`, keys.length + items.length];
  let merges = '';
  for (const item of ordered) {
    keys.push(prefix + item.key);
    // Redis has removed an entry that has expired.
    const version = item.expected && isLive(item.expected.entry, now) ? `${versionWanted(item)} ` : '';
    args.push(version, actionOf(item));
    if (version !== '' && item.merge) merges += `\t${keys.length}\n${mergeText(item.merge)}`;
  }
  for (const [name = '', target, ...rest] of commandsOf(proposal)) {
    const key = root + target;
    if (!keys.includes(key, firstOther)) keys.push(key);
    args.push(name, String(keys.lastIndexOf(key) + 1), String(rest.length), ...rest);
  }
  args.push(merges);
  return { keys, args };
}

function isLarge({ expected }: Item): boolean {
  return expected !== undefined && expected.bytes > MAX_WHOLE_BYTES;
}

function actionOf({ action, written, text }: Item): string {
  if (written === undefined) return action === 'delete' ? '-' : '';
  const { expiresAt, list = '' } = written.entry;
  return `${written.version} ${expiresAt === undefined ? '' : expiryText(expiresAt)} ${list} ${text}`;
}

function expiryText(ms: number): string {
  return ms > 0 && ms % DAY_MS === 0 ? `${ms / DAY_MS}d` : String(Math.max(1, ms));
}

/** As few commands as will keep the listings and the log. Each has its key, without the root, after its name. */
function commandsOf({ now, items, log }: Proposal): string[][] {
  const commands: string[][] = [];
  const open = new Map<string, string[]>();
  const command = (name: string, list: string, option: string = ''): string[] => {
    const kind = name + option + list;
    let args = open.get(kind);
    if (args === undefined || args.length > MAX_ARGUMENTS) {
      open.set(kind, (args = option ? [name, `list:${list}`, option] : [name, `list:${list}`]));
      commands.push(args);
    }
    return args;
  };
  const expiring = new Set<string>();

  for (const { key, expected, action, written, merge } of items) {
    if (action === 'read') continue;
    const { expiresAt, list } = written?.entry ?? {};
    const old = expected?.entry;
    if (old?.list !== undefined && old.list !== list) command('ZREM', old.list).push(key);
    if (list === undefined || (old?.list === list && old.expiresAt === expiresAt)) continue;
    // A change never brings an expiry forward.
    command('ZADD', list, merge && 'GT').push(String(expiresAt ?? NEVER), key);
    if (expiresAt !== undefined) expiring.add(list);
  }
  for (const list of expiring) commands.push(['ZREMRANGEBYSCORE', `list:${list}`, '-inf', `(${now}`]);
  if (log !== '') commands.push(['RPUSH', 'log', log]);
  return commands;
}
