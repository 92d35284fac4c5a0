-- A listing of a world too large to list for each picture.
local C = require "neap.c"

local SHORTEST_LIFE, SHARE_OF_TIME = 0.1, 0.05

---@generic T
---@param make fun(): T
---@return fun(): T get Makes it anew often enough to look live, and seldom enough to take a twentieth of the time.
---@return fun() forget Has the next `get` make it anew.
return function(make)
  local value, expires = nil, 0
  local function get()
    local start = C.neap_realtime()
    if start >= expires then
      value = make()
      local now = C.neap_realtime()
      expires = now + math.max(SHORTEST_LIFE, (now - start) / SHARE_OF_TIME)
    end
    return value
  end
  return get, function() expires = 0 end
end
