-- F6. The game restarts, follows its own recording silently and at full speed to five seconds ago, and then hears of
-- the files that were edited since.
local C = require "neap.c"
local context = require "neap.context"
local log = require "neap.log"
local player = require "neap.player"
local raw = require "neap.input.raw"
local tape = require "neap.replay.tape"

local rewind = {}

local SECONDS = 5
local LISTENER_ORDER, OVERLAY_ORDER = -100, 1000
local BAR_WIDTH, BAR_HEIGHT = 320, 8

local replay = context.player.replay
local held_back = {} ---@type function[]

---@return boolean
local function is_under_way() return replay.rewind_to > 0 end

---Logs now or, since a rewind is silent, when it lands.
---@param write fun(text: string)
---@param text string
function rewind.aloud(write, text)
  if not is_under_way() then return write(text) end
  held_back[#held_back + 1] = function() write(text) end
end

---Asked again on the way, it goes five seconds further back.
local function begin()
  local now = context.clock.frame
  if context.player.broken or context.player.restart or now == 0 then return end
  if not (tape.is_recording() or player.options.replay) then return log.warning("there is no recording to rewind") end
  if not is_under_way() then replay.was_paused = context.player.paused end
  replay.rewind_to = math.max(1, (is_under_way() and replay.rewind_to or now) - math.ceil(SECONDS * context.clock.rate))
  replay.rewinds_next = replay.rewind_to <= now
  context.player.restart = replay.rewinds_next
end

---@param first_difference number? The first frame that was not as recorded.
function rewind.land(first_difference)
  C.neap_player_land(context.player)
  if replay.was_paused then require("neap.tools.pause").set(true) end
  local edited = 0
  if not player.options.replay then
    tape.stop_playing()
    raw.resync()
    edited = require("neap.replay.edits").catch_up()
  end
  local keeping = edited > 0 and (", keeping the edits to %d %s"):format(edited, edited == 1 and "file" or "files")
    or ""
  log.info(("rewound to frame %d%s"):format(context.clock.frame, keeping))
  require("neap.reload.overlay").notify("Rewound" .. keeping)
  if first_difference and not player.options.replay then
    local cause = "something in the game follows the wall clock, a file or the pictures"
    log.warning(("the rewind is not exact, from frame %d on: %s"):format(first_difference, cause))
  end
  for _, write in ipairs(held_back) do
    write()
  end
end

---@param event neap.RawEvent
---@return boolean swallowed
local function hear(event)
  if event.kind ~= "key" or event.name ~= "f6" then return false end
  if event.down and not event.repeated then begin() end
  return true
end

---What the game printed the first time is not printed again. Scripts may keep these in locals, so they stay wrapped.
local function hush()
  local print, write = _G.print, _G.io.write
  _G.print = function(...)
    if not is_under_way() then print(...) end
  end
  rawset(_G.io, "write", function(...)
    if is_under_way() and io.output() == io.stdout then return io.stdout end
    return write(...)
  end)
end

---@param width number
---@param height number
local function draw_progress(width, height)
  if not is_under_way() then return end
  local Draw, vec = require "neap.globals.Draw", require "neap.vec"
  local left, top = (width - BAR_WIDTH) / 2, height / 2
  local share = math.min(1, context.clock.frame / replay.rewind_to)
  Draw.Rect(vec.new2(0, 0), vec.new2(width, height), { Color = "#101018d0" })
  Draw.Text(("Rewinding  %d%%"):format(100 * share), vec.new2(left, top - 32), { FontSize = 18 })
  Draw.Rect(vec.new2(left, top), vec.new2(BAR_WIDTH, BAR_HEIGHT), { Color = "#ffffff40" })
  Draw.Rect(vec.new2(left, top), vec.new2(BAR_WIDTH * share, BAR_HEIGHT), { Color = "#6cb8ff" })
end

function rewind.join()
  raw.listen(LISTENER_ORDER, hear)
  if not is_under_way() then return end
  hush()
  player.between_frames(function()
    if not (context.player.broken and is_under_way()) then return end
    C.neap_player_land(context.player)
    log.error("the rewind failed, since the game could not start again")
  end)
  require("neap.render.picture").overlay(OVERLAY_ORDER, draw_progress)
end

return rewind
