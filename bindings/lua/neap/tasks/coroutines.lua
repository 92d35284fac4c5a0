-- Keeps a script's own coroutines apart from the engine's: `coroutine.yield` may leave neither a task nor a hook.
local check = require "neap.check"
local guard = require "neap.guard"

local running, yield, state = coroutine.running, coroutine.yield, guard.state

local coroutines = {
  ---Asking which coroutine is running ends a trace, so a wait does that only once the game has made one of its own.
  in_use = false,
}

---The guard's depth at which each was last resumed.
---@type table<thread, integer>
local depths = setmetatable({}, { __mode = "k" })

---@param ... any
---@return any ...
local function resumed(...)
  depths[running()] = state.depth
  return ...
end

for _, name in ipairs({ "create", "wrap" }) do
  local make = coroutine[name]
  _G.coroutine[name] = function(fn)
    if type(fn) ~= "function" then check.fail("coroutine.%s: expected a function, got %s", name, check.describe(fn)) end
    coroutines.in_use = true
    return make(function(...) return fn(resumed(...)) end)
  end
end

---@param ... any
---@return any ...
rawset(_G.coroutine, "yield", function(...)
  if depths[running()] ~= state.depth then
    check.fail(
      "coroutine.yield: not in a script's own coroutine; wait with Scope:NextFrame, in a task from Scope:Spawn"
    )
  end
  return resumed(yield(...))
end)

return coroutines
