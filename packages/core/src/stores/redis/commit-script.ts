import { DAY_MS } from '../../values/duration.ts';
import { EARLIEST_LANDING_MS, LATEST_LANDING_MS } from '../store.ts';
import { MAX_ARGUMENTS } from './layout.ts';
import { type Script, script, SERVER_LIFE } from './scripts.ts';

/** An entry's expiry in milliseconds. The entries of one commit share very few. */
const EXPIRY = `
local expiries = {}
local function expiry_ms(text)
  local ms = expiries[text]
  if ms then return ms end
  ms = string.sub(text, -1) == 'd' and string.format('%.0f', string.sub(text, 1, -2) * ${DAY_MS}) or text
  expiries[text] = ms
  return ms
end`;

/**
 * Gives what to do with a key that is not as expected and what to say of it, or nothing if the proposal is stale.
 * See `Merge`. A table is a new head of the same length, and a line to append.
 */
const MERGE = String.raw`
local life = ARGV[#ARGV - 2]
local function merge(place, stored, action)
  local merges = ARGV[#ARGV - 3]
  local at = stored and string.find(merges, '\t' .. place .. '\n', 1, true)
  if not at then return end
  -- A pattern is slow over a long value, so those are cut by plain searches.
  local function line_end(text, from) return string.find(text, '\n', from, true) or #text + 1 end
  local run, ceiling, seen, weight, steps_at = string.match(merges, '^\t%d+\n(%S+)\n(%S+)\n(%S+)\n(%S+)\n()', at)
  local folded_at = line_end(merges, steps_at) + 1
  local steps = string.sub(merges, steps_at, folded_at - 2)
  local folded = string.sub(merges, folded_at, line_end(merges, folded_at) - 1)
  local version, expiry, text_at = string.match(stored, '^(%S+) (%S*) %S* ()')
  local id, count, total = string.match(version .. '/0/0', '^([^/]+)/([^/]+)/([^/]+)')
  total = tonumber(total)
  if id ~= run or total > tonumber(ceiling) then return end
  local first_unseen = version == seen and #stored + 1 or string.find(stored, '\n' .. seen .. '[', text_at, true)
  if not first_unseen then
    -- What the process saw has been folded, or else a failover has lost it.
    life = ${SERVER_LIFE}
    if life ~= ARGV[#ARGV - 2] then return end
  end
  if steps == '' then return action end

  if weight == 'Infinity' then
    id, total = ARGV[3], 0
  else
    weight = tonumber(weight)
    local sum = total + weight
    total = (sum - total < weight or sum - weight < total) and sum + math.abs(sum) * 2 ^ -52 or sum
  end
  local line = '\n' .. version .. steps
  local news = first_unseen and string.sub(stored, first_unseen) .. line
  local wanted, list = string.match(action, '^%S+ (%S*) (%S*)')
  if wanted ~= '' and (expiry == '' or tonumber(expiry_ms(wanted)) < tonumber(expiry_ms(expiry))) then wanted = expiry end
  local head = string.format('%s/%d/%.17g/%s ', id, count + 1, total, ARGV[3]) .. wanted .. ' ' .. list .. ' '
  if not news then return head .. string.sub(stored, text_at) .. line end
  if folded ~= '' then return head .. folded .. news, head .. news end
  -- Where it can, it spares the append-only file the whole value.
  if wanted == expiry and #head == text_at - 1 then return { head, line }, head .. news end
  return head .. string.sub(stored, text_at) .. line, head .. news
end`;

/**
 * Compares versions and writes. It gives a status, the time, a life, and the keys that were not as expected with
 * what they now hold.
 *
 * KEYS: the root, the lane, the entries, and then the listings and the log. ARGV: the marker, the time decided for,
 * the commit's id, the place in KEYS of the last entry, and that of the last one to read whole. Then two for each
 * entry: its version and a space, or nothing; and what to store, `-` to delete, or nothing. Then commands, each as its
 * name, its key's place, the number of its other arguments, and those. Then every `Merge`, each after a tab and its
 * key's place. Then the life that the entries were read in. The last two are the `LockHints`: the most bytes
 * to give back or 0, and 1 if urgent.
 */
export const commitScript: Script = script(`${EXPIRY}${MERGE}
-- A local is much quicker to reach than a global.
local KEYS, ARGV, call, find = KEYS, ARGV, redis.call, string.find
local last, last_whole = tonumber(ARGV[4]), tonumber(ARGV[5])
local now = now_text()
local stored = call('MGET', unpack(KEYS, 1, last_whole))
if stored[1] ~= ARGV[1] then return { 'wiped', now } end

local lag = now - ARGV[2]
local fits, differing, merged, told = lag >= -${EARLIEST_LANDING_MS} and lag <= ${LATEST_LANDING_MS}, {}, {}, {}
for i = 3, last do
  local head = i > last_whole and call('GETRANGE', KEYS[i], '0', '127') or stored[i] or ''
  local version = ARGV[2 * i]
  if head ~= version and (version == '' or find(head, version, 1, true) ~= 1) then
    if i > last_whole then stored[i] = call('GET', KEYS[i]) end
    differing[#differing + 1] = i
    if fits then merged[i], told[i] = merge(i, stored[i], ARGV[2 * i + 1]) end
    fits = merged[i]
  end
end
local function answer(status)
  local reply = { status, now, life }
  for _, i in ipairs(differing) do
    reply[#reply + 1] = KEYS[i]
    reply[#reply + 1] = stored[i] or ''
  end
  return reply
end
-- A client that reconnects may send a commit again.
if stored[2] == ARGV[3] then
  -- WAIT waits only for the writes of its own connection.
  call('PEXPIRE', KEYS[2], '60000')
  return answer('committed')
end
if not fits then
  local max_read, bytes = tonumber(ARGV[#ARGV - 1]), 0
  for _, i in ipairs(differing) do bytes = bytes + #(stored[i] or '') end
  if max_read == 0 or bytes <= max_read then return answer('stale') end
  for _, i in ipairs(differing) do stored[i] = tostring(#(stored[i] or '')) end
  return answer('large')
end

-- Redis refuses a script for lack of memory only at its first write, and only if that write can grow memory.
local has_written = false
local function write(...)
  if not has_written then
    if ARGV[#ARGV] == '1' then call('DEL', KEYS[2]) end
    call('SET', KEYS[2], ARGV[3], 'PX', '60000')
  end
  has_written = true
  call(...)
end
local lasting = {}
for i = 3, last do
  local action = merged[i] or ARGV[2 * i + 1]
  if action == '-' then
    write('DEL', KEYS[i])
  elseif type(action) == 'table' then
    stored[i] = told[i]
    write('SETRANGE', KEYS[i], '0', action[1])
    write('APPEND', KEYS[i], action[2])
  elseif action ~= '' then
    stored[i] = told[i] or action
    local expiry = string.match(action, '^%S+ (%S*)')
    if expiry ~= '' then
      write('SET', KEYS[i], action, 'PXAT', expiry_ms(expiry))
    elseif #lasting < ${MAX_ARGUMENTS} then
      lasting[#lasting + 1] = KEYS[i]
      lasting[#lasting + 1] = action
    else
      write('SET', KEYS[i], action)
    end
  end
end
if #lasting > 0 then write('MSET', unpack(lasting)) end
local at = 2 * last + 2
while at < #ARGV - 4 do
  local next_at = at + 3 + ARGV[at + 2]
  write(ARGV[at], KEYS[tonumber(ARGV[at + 1])], unpack(ARGV, at + 3, next_at - 1))
  at = next_at
end
return answer('committed')`);
