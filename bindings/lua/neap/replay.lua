-- Decides whether a session records, follows a recording or both, before any script of the game has run.
local context = require "neap.context"
local player = require "neap.player"

local replay = {}

function replay.prepare()
  local options = player.options
  local leaves_replay = not (options.headless or options.no_reload or options.replay)
  local takes_part = context.player.replay ~= nil and (leaves_replay or options.record or options.replay)
  if takes_part or options.testing then require("neap.replay.order").install() end
  if takes_part then require("neap.replay.session").join(leaves_replay) end
end

return replay
