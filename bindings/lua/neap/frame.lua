-- Where the runtime joins the C loop: one crossing for each phase that somebody listens to.
local C = require "neap.c"
local context = require "neap.context"
local guard = require "neap.guard"

local frame = {}

local state = guard.state
local handlers = {} ---@type table<integer, function[]>

---Calls `fn` in each frame from now on, after those that joined the phase earlier.
---@param phase string A neap_phase in lower case, such as "contacts".
---@param fn function
function frame.on(phase, fn)
  local index = C["NEAP_PHASE_" .. phase:upper()]
  handlers[index] = handlers[index] or {}
  table.insert(handlers[index], fn)
  context.engine.script_phases = bit.bor(context.engine.script_phases, bit.lshift(1, index))
end

---Called by the loop.
---@param phase integer
function frame.run(phase)
  local list = handlers[phase]
  for i = 1, #list do
    state.turn = state.turn + 1
    list[i]()
  end
end

-- Its call goes somewhere else in each phase, so a trace through it would only sprout side traces.
jit.off(frame.run)

local depth, limit = 0, state.limit

---Called around each frame.
function frame.enter()
  depth, limit = guard.open()
end
function frame.leave() guard.close(depth, limit) end

return frame
