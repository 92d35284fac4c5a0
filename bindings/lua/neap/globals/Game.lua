local check = require "neap.check"
local context = require "neap.context"
local events = require "neap.tasks.events"
local kinds = require "neap.kinds"
local log = require "neap.log"
local player = require "neap.player"
local settings = require "neap.settings"
local stats = require "neap.stats"
local vec = require "neap.vec"
local waits = require "neap.tasks.waits"

local engine, world = context.engine, context.world

stats.provide("Entities", function() return world.entity_count end)
stats.provide("Behaviours", function() return world.behaviour_count end)

local error_event, args = events.new(), player.args()
log.listen(function(level, text)
  if level == "error" then waits.post(events.fire, error_event, text) end
end)

local exit_status = kinds.optional(
  kinds.where(
    "int",
    "a whole number from 0 to 255",
    function(n) return kinds.int.convert(n) and n >= 0 and n <= 255 end
  )
)

return check.object("Game", {
  functions = {
    Stats = stats.read,
    Quit = function(status)
      engine.quit_status = check.value("Game.Quit", exit_status, status) or 0
      engine.quitting = true
    end,
  },
  properties = {
    Args = { get = function() return args end },
    Error = { get = function() return error_event end },
    Size = { get = function() return vec.new2(settings.Size[1], settings.Size[2]) end },
  },
})
