/** Redis runs a script as one atomic step. Each is given every key that it touches. */

/** The braces keep all keys in one slot, which scripts need behind a sharding proxy. */
export const PREFIX = 'typesafe:{workflow}:';

/** KEYS: the record, its owner's waiting calls, all waiting calls. */
export const INSERT = `
local id, owner, endsAt, body, now, maxWaiting = unpack(ARGV)
if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end
local limit = tonumber(maxWaiting)
if limit > 0 and redis.call('ZCOUNT', KEYS[2], now, '+inf') >= limit then return 0 end
redis.call('HSET', KEYS[1], 'owner', owner, 'state', 'waiting', 'endsAt', endsAt, 'body', body)
redis.call('ZADD', KEYS[2], endsAt, id)
redis.call('ZADD', KEYS[3], endsAt, id)
return 1`;

/**
 * KEYS: the record, the index that it leaves, all waiting calls, the count of changes, and the index that it
 * joins, if any. Returns that count.
 */
export const REPLACE = `
local id, expected, state, endsAt, body = unpack(ARGV)
if redis.call('HGET', KEYS[1], 'body') ~= expected then return 0 end
if state then
  redis.call('HSET', KEYS[1], 'state', state, 'endsAt', endsAt, 'body', body)
else
  redis.call('DEL', KEYS[1])
end
redis.call('ZREM', KEYS[2], id)
redis.call('ZREM', KEYS[3], id)
if state then redis.call('ZADD', KEYS[5], endsAt, id) end
if state == 'waiting' then redis.call('ZADD', KEYS[3], endsAt, id) end
return redis.call('INCR', KEYS[4])`;

/** KEYS: the counters, the writer's last sequence number. Names and amounts follow the first two ARGV. */
export const ADD_COUNTS = `
local sequence, memorySeconds = ARGV[1], ARGV[2]
if tonumber(redis.call('GET', KEYS[2]) or 0) >= tonumber(sequence) then return 0 end
redis.call('SET', KEYS[2], sequence, 'EX', memorySeconds)
for i = 3, #ARGV, 2 do redis.call('HINCRBY', KEYS[1], ARGV[i], ARGV[i + 1]) end
return 1`;

/** KEYS: the document, the indexes that it leaves, and those that it joins. A position for each follows the first four ARGV. */
export const REPLACE_DOCUMENT = `
local expected, body, positions, left = unpack(ARGV, 1, 4)
if (redis.call('HGET', KEYS[1], 'body') or '') ~= expected then return 0 end
if body == '' then redis.call('DEL', KEYS[1]) else redis.call('HSET', KEYS[1], 'body', body, 'positions', positions) end
for i = 2, #KEYS do
  if i - 1 <= tonumber(left) then redis.call('ZREM', KEYS[i], ARGV[i + 3]) else redis.call('ZADD', KEYS[i], 0, ARGV[i + 3]) end
end
return 1`;

/** KEYS: two that nothing else uses. It makes the writes of a hold, and undoes them. */
export const PROBE = `
redis.call('EXISTS', KEYS[1])
redis.call('ZCOUNT', KEYS[2], 0, 0)
redis.call('HSET', KEYS[1], 'body', '')
redis.call('ZADD', KEYS[2], 0, '')
return redis.call('DEL', KEYS[1], KEYS[2])`;
