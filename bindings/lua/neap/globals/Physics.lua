-- Physics: gravity and queries. The world behind them is made on first use.
local check = require "neap.check"
local values = require "neap.physics.values"

local functions = {}
local queries ---@type table<string, function>?

for _, name in ipairs({ "Raycast", "RaycastAll", "CircleCast", "OverlapPoint", "OverlapCircle", "OverlapBox" }) do
  functions[name] = function(...)
    queries = queries or require "neap.physics.queries"
    return (queries[name](...))
  end
end

return check.object("Physics", {
  functions = functions,
  properties = {
    Gravity = {
      values.point,
      get = function() return require("neap.physics.system").gravity end,
      set = function(gravity) require("neap.physics.system").set_gravity(gravity) end,
    },
  },
})
