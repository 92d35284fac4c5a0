-- All that exists of the tools until one is asked for: their keys.
local context = require "neap.context"
local player = require "neap.player"

local start = {}

local LISTENER_ORDER = -100

---Those that are opened again after a restart. Each has the bit of its place here in the player's `open_tools`.
local LASTING = { "workbench", "shapes", "profiler" }

---@param place integer
---@return boolean
local function is_open(place) return bit.band(context.player.open_tools, 2 ^ place) ~= 0 end

---@param place integer
local function toggle(place)
  context.player.open_tools = bit.bxor(context.player.open_tools, 2 ^ place)
  require("neap.tools." .. LASTING[place]).toggle()
end

local KEYS = {
  f1 = function()
    toggle(1)
    if is_open(1) then require("neap.tools.console").take_keyboard() end
  end,
  f2 = function() toggle(2) end,
  f3 = function() toggle(3) end,
  f7 = function() require("neap.tools.pause").toggle() end,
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
  for place, name in ipairs(LASTING) do
    if is_open(place) then require("neap.tools." .. name).toggle() end
  end
end

return start
