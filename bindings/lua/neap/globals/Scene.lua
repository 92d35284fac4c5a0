local check = require "neap.check"
local kinds = require "neap.kinds"
local messages = require "neap.world.messages"
local scene = require "neap.world.scene"

return check.object("Scene", {
  functions = {
    Load = function(source)
      if type(source) ~= "string" and not kinds.is_plain_table(source) then
        check.fail("Scene.Load: expected a path or a table, got %s", check.describe(source))
      end
      return scene.load(source)
    end,
    Reload = scene.reload,
    Snapshot = function() return require("neap.world.snapshot").take() end,
    Broadcast = function(name, ...) return (messages.broadcast("Scene.Broadcast", 0, name, ...)) end,
  },
  properties = {
    Path = { get = function() return scene.path end },
    Scope = { get = function() return scene.scope.handle end },
  },
})
