-- Takes a session through its recording, its replay or its rewind.
local ffi = require "ffi"
local C = require "neap.c"
local context = require "neap.context"
local files = require "neap.files"
local frame = require "neap.frame"
local hash = require "neap.replay.hash"
local input = require "neap.input"
local log = require "neap.log"
local player = require "neap.player"
local rewind = require "neap.replay.rewind"
local settings = require "neap.settings"
local tape = require "neap.replay.tape"

local session = {}

local options, replay = player.options, context.player.replay
local first_difference ---@type number?

---A game that names itself nowhere goes by its folder's name, which a copy does not keep.
---@return string fingerprint Empty for a game with an Id or a Title.
local function fingerprint()
  if settings.Title ~= ffi.string(context.player.name) or settings.Id ~= settings.Title then return "" end
  local names = table.concat(files.list("scripts"), "\n") .. "\n" .. (settings.Scene or "")
  return tostring(C.neap_hash_bytes(names, #names))
end

local function refuse_another_game()
  local game, theirs = ffi.string(replay.game), ffi.string(replay.fingerprint)
  if game == player.id() or theirs ~= "" and theirs == fingerprint() then return end
  context.engine.quitting = true
  error(('%s: the replay is of another game, "%s", and this is "%s"'):format(options.replay, game, player.id()), 0)
end

---@return string? path
local function leave_replay()
  local folder, why = player.save_folder()
  if folder and C.neap_player_leave_replay(context.player, folder, context.error) then
    return folder .. "/last.replay"
  end
  log.warning("this run leaves no replay: " .. (why or context.message()))
end

---@param leaves_replay boolean
local function begin_recording(leaves_replay)
  if not C.neap_player_record(context.player, player.id(), fingerprint(), context.error) then
    context.engine.quitting = true
    error(context.message(), 0)
  end
  local last = leaves_replay and leave_replay()
  local path = options.record or last
  if path then C.neap_log_set_error_note(context.log, "the replay of this run is " .. path) end
end

---@param how string
local function diverge(how)
  if first_difference then return end
  first_difference = context.clock.frame
  if not options.replay then return end
  context.player.diverged = true
  local message = ("the replay diverged at frame %d: %s"):format(first_difference, how)
  rewind.aloud(log.error, message)
end

---@param chapter neap.Chapter
local function follow(chapter)
  if chapter.next_events and context.engine.quitting then diverge("the game quit, and in the recording it went on") end
  if chapter.hash and chapter.hash ~= replay.hash then diverge("the world is not as it was in the recording") end
  if context.clock.frame == replay.rewind_to then return rewind.land(first_difference) end
  if chapter.next_events then return end
  if not chapter.hash then log.warning("the replay ends here: its run was cut short, as by a crash") end
  context.engine.quitting = true
end

local function join_frames()
  frame.on("edits", function()
    local chapter = tape.chapter()
    if chapter and chapter.edits[1] then require("neap.replay.edits").play(chapter.edits) end
  end)
  input.tap(function(events) return tape.turn(replay.hash, events) end)
  frame.on("end", function()
    replay.hash = hash.of_world()
    local chapter = tape.chapter()
    if chapter then follow(chapter) end
  end)
end

---@param leaves_replay boolean Whether the run is kept as last.replay.
function session.join(leaves_replay)
  local records = leaves_replay or options.record
  -- A NaN must be undone in the same frame with a window and without.
  context.world.sweeps = true
  if records and (options.tools or options.replay_edits) then require("neap.replay.edits").record() end
  if options.tools then rewind.join() end
  join_frames()
  player.before_start(function()
    if options.replay then refuse_another_game() end
    if records then begin_recording(leaves_replay) end
    tape.open(replay)
    if options.replay and replay.playback.frames == 0 then context.engine.quitting = true end
  end)
end

return session
