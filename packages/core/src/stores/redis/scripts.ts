import { hash } from 'node:crypto';
import type { Connection } from './connection.ts';

/** Runs a script on one namespace. `keys` are all that it touches, and share a cluster slot. */
export type Script = (
  connection: Connection,
  keys: readonly string[],
  args: readonly string[],
) => Promise<unknown>;

export function script(body: string): Script {
  // Times stay strings on the way out, since Lua would round a long number.
  const source = `local function now_text()
  local time = redis.call('TIME')
  return time[1] .. string.format('%03d', math.floor(time[2] / 1000))
end
${body}`;
  const sha = hash('sha1', source);
  return (connection, keys, args) => {
    const send = (...head: string[]): Promise<unknown> =>
      connection.send(keys[0] ?? '', head.concat(String(keys.length), keys, args));
    return send('EVALSHA', sha).catch((error: unknown) => {
      if (!(error as Error).message.includes('NOSCRIPT')) throw error;
      return send('EVAL', source);
    });
  };
}

/** Gives the namespace's marker. ARGV, to replace it: the marker as it was found, and the new one. */
export const markerScript: Script = script(`
local root = KEYS[1]
if ARGV[1] == (redis.call('GET', root) or '') then redis.call('SET', root, ARGV[2]) end
return redis.call('GET', root) or ''`);

/** Differs after a restart or a failover. A server that does not say has no life. */
export const SERVER_LIFE = `(string.match(tostring(redis.pcall('INFO', 'replication')), 'master_replid:(%x+)') or '')`;

/** KEYS: the root, and then entries. Gives the time, the server's life, and what each entry holds. */
export const readScript: Script = script(`
local reply = { now_text(), ${SERVER_LIFE} }
for i = 2, #KEYS do reply[i + 1] = redis.call('GET', KEYS[i]) or '' end
return reply`);

/** One page of a scan. KEYS: the root, and a listing if there is one. ARGV: a cursor. Gives the next, and keys without the root. */
export const scanScript: Script = script(`
local scan = KEYS[2] and redis.call('ZSCAN', KEYS[2], ARGV[1], 'COUNT', 1000)
  or redis.call('SCAN', ARGV[1], 'MATCH', KEYS[1] .. 's:*', 'COUNT', 1000)
local page = { scan[1] }
for i = 1, #scan[2], KEYS[2] and 2 or 1 do
  page[#page + 1] = KEYS[2] and scan[2][i] or string.sub(scan[2][i], #KEYS[1] + 3)
end
return page`);

/** The scripts of the log take two keys: the log, and the count of pages that were trimmed from it. */
const LOG = `local log = KEYS[1]
local trimmed = tonumber(redis.call('GET', KEYS[2]) or '0')
local length = redis.call('LLEN', log)`;

/** ARGV: after, before, limit, and 1 to take from the end. Gives the first page's number, the pages in order, and the log's last number. */
export const readLogScript: Script = script(`${LOG}
local first, last = math.max(ARGV[1] - trimmed, 0), math.min(ARGV[2] - trimmed - 2, length - 1)
if ARGV[4] == '1' then first = math.max(first, last - ARGV[3] + 1) else last = math.min(last, first + ARGV[3] - 1) end
return { first + trimmed + 1, first <= last and redis.call('LRANGE', log, first, last) or {}, trimmed + length }`);

/** ARGV: pairs of a page's number and its new events. */
export const replaceLogScript: Script = script(`${LOG}
-- This changes nothing, and a full server lets a script go on once it has written.
redis.call('LTRIM', log, 0, -1)
for i = 1, #ARGV, 2 do
  local index = ARGV[i] - trimmed - 1
  if index >= 0 and index < length then redis.call('LSET', log, index, ARGV[i + 1]) end
end`);

/** ARGV: the last page to remove. */
export const trimLogScript: Script = script(`${LOG}
local count = math.min(ARGV[1] - trimmed, length)
if count > 0 then
  -- A full server allows these only in this order.
  redis.call('LTRIM', log, count, -1)
  redis.call('INCRBY', KEYS[2], count)
end`);
