/** Redis runs a script as one atomic step. Each is given every key that it touches. */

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

/** KEYS: the record, the index that it leaves, all waiting calls, and the index that it joins, if any. */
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
if state then redis.call('ZADD', KEYS[4], endsAt, id) end
if state == 'waiting' then redis.call('ZADD', KEYS[3], endsAt, id) end
return 1`;

/** KEYS: the counters, the writer's last sequence number. Names and amounts follow the first two ARGV. */
export const ADD_COUNTS = `
local sequence, memorySeconds = ARGV[1], ARGV[2]
if tonumber(redis.call('GET', KEYS[2]) or 0) >= tonumber(sequence) then return 0 end
redis.call('SET', KEYS[2], sequence, 'EX', memorySeconds)
for i = 3, #ARGV, 2 do redis.call('HINCRBY', KEYS[1], ARGV[i], ARGV[i + 1]) end
return 1`;
