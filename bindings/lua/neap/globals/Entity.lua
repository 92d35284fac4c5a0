local check = require "neap.check"
local kinds = require "neap.kinds"
local labels = require "neap.world.labels"
local spawn = require "neap.world.spawn"

return check.object("Entity", {
  functions = {
    Spawn = spawn.entity,
    Find = function(name) return labels._name:oldest(check.value("Entity.Find", kinds.string, name)) end,
    FindAllWithTag = function(tag) return labels._tag:all(check.value("Entity.FindAllWithTag", kinds.string, tag)) end,
  },
})
