-- All that exists of the tools until one is asked for: their keys.
local context = require "neap.context"
local player = require "neap.player"

local start = {}

local LISTENER_ORDER = -100

---@param module string
---@return function
local function toggle(module)
  return function() require(module).toggle() end
end

local KEYS = {
  f1 = toggle("neap.tools.workbench"),
  f2 = toggle("neap.tools.shapes"),
  f3 = toggle("neap.tools.profiler"),
  f7 = toggle("neap.tools.pause"),
  f8 = function() require("neap.tools.pause").step() end,
}

---@param event table From neap.input.raw.
---@return boolean swallowed
local function hear(event)
  local action = event.kind == "key" and KEYS[event.name]
  if not action then return false end
  if event.down and (not event.repeated or event.name == "f8") then action() end
  return true
end

function start.install()
  if player.options.profile then player.before_start(require("neap.tools.trace").start) end
  if not player.options.tools then return end
  require("neap.input.raw").listen(LISTENER_ORDER, hear)
  if context.player.paused then require("neap.tools.pause").set(true) end
end

return start
