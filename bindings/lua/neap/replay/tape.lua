-- What this session records and what it follows, a frame at a time. In a run with neither, it passes everything by.
local ffi = require "ffi"
local C = require "neap.c"
local codec = require "neap.data.codec"
local context = require "neap.context"
local log = require "neap.log"
local random = require "neap.random"

local tape = {}

---@class neap.Delivery
---@field job integer
---@field posts integer
---@field ends boolean

---@class neap.Edit
---@field kind integer NEAP_RECORD_EDIT or NEAP_RECORD_COMMAND.
---@field path string
---@field bytes string?

---@class neap.Chapter What was recorded from one frame's input to the next one's.
---@field deliveries neap.Delivery[]
---@field answers table<string, table<integer, table>> By question, then by how many times the frame had asked it.
---@field edits neap.Edit[]
---@field hash integer? Of the world as the frame left it; nil if the run crashed in it.
---@field next_events table[]? Nil after the last frame.

local recording, playback ---@type any, any
local chapter ---@type neap.Chapter?
local written, read = ffi.new("neap_record"), ffi.new("neap_record") ---@type any, any
local events, event_room = ffi.new("neap_input_event[?]", 0), 0 ---@type any, integer

-- An answer is stored only when it differs from the last one to that question, so a game may poll its saves.
local times_asked, last_written, last_read = {}, {}, {}

local function add_written()
  if C.neap_recording_add(recording, written) then return end
  recording = nil
  log.warning("the recording has reached the limit of 256 MiB, and ends here")
end

---Makes what has been recorded outlast a crash.
local function flush()
  if not recording or C.neap_recording_flush(recording, context.error) then return end
  local write = context.player.options.record ~= nil and log.error or log.warning
  write("the replay ends here: " .. context.message())
end

---@param kind integer A neap_record_kind.
---@param name string
---@param bytes string?
function tape.write(kind, name, bytes)
  if not recording then return end
  written.kind, written.name, written.data, written.size = kind, name, bytes, bytes and #bytes or 0
  add_written()
  flush()
end

---@param hash integer
---@param list table[]
local function write_frame(hash, list)
  if #list > event_room then
    event_room = 2 * #list
    events = ffi.new("neap_input_event[?]", event_room)
  end
  for i = 1, #list do
    local from, to = list[i], events[i - 1]
    to.type, to.code, to.x, to.y = from.type, from.code, from.x, from.y
  end
  written.kind, written.hash, written.events, written.event_count = C.NEAP_RECORD_FRAME, hash, events, #list
  add_written()
  flush()
end

---@param value any
---@return boolean
local function is_count(value) return type(value) == "number" and value >= 0 and value % 1 == 0 end

---Adds the record just read to a chapter. What makes no sense is left out, and the replay then diverges.
---@param into neap.Chapter
local function sort_record(into)
  local kind, name = read.kind, ffi.string(read.name)
  local bytes = read.data ~= nil and ffi.string(read.data, read.size) or nil
  if kind == C.NEAP_RECORD_EDIT or kind == C.NEAP_RECORD_COMMAND then
    table.insert(into.edits, { kind = kind, path = name, bytes = bytes })
  elseif kind == C.NEAP_RECORD_DELIVERY or kind == C.NEAP_RECORD_ANSWER then
    local values = codec.decode_all(bytes or "") or {}
    if kind == C.NEAP_RECORD_DELIVERY and is_count(values[1]) and is_count(values[2]) then
      table.insert(into.deliveries, { job = values[1], posts = values[2], ends = values[3] == true })
    elseif kind == C.NEAP_RECORD_ANSWER and is_count(values[1]) and type(values[3] or "") == "string" then
      into.answers[name] = into.answers[name] or {}
      into.answers[name][values[1]] = { values[2], values[3] }
    end
  end
end

---@return neap.Chapter
local function read_chapter()
  local result = { deliveries = {}, answers = {}, edits = {} }
  while C.neap_playback_next(playback, read) do
    if read.kind == C.NEAP_RECORD_FRAME or read.kind == C.NEAP_RECORD_END then
      result.hash = read.hash
      result.next_events = read.kind == C.NEAP_RECORD_FRAME and {} or nil
      for i = 1, read.event_count do
        local event = read.events[i - 1]
        result.next_events[i] = { type = event.type, code = event.code, x = event.x, y = event.y }
      end
      break
    end
    sort_record(result)
  end
  return result
end

---@param replay any A neap_replay.
function tape.open(replay)
  recording = replay.recording ~= nil and replay.recording or nil
  playback = replay.playback ~= nil and replay.playback or nil
  chapter = playback and read_chapter()
end

---The game is live from here on.
function tape.stop_playing()
  playback, chapter = nil, nil
end

---@return boolean
function tape.is_playing() return chapter ~= nil end

---@return boolean
function tape.is_recording() return recording ~= nil end

---@return neap.Chapter? chapter Nil unless a recording is being followed.
function tape.chapter() return chapter end

---Begins a frame.
---@param hash integer Of the world as the frame before left it.
---@param live table[] The devices' events.
---@return table[] events Those that the game gets.
function tape.turn(hash, live)
  if next(times_asked) then times_asked = {} end
  if chapter then
    live = chapter.next_events or {}
    chapter = read_chapter()
  end
  if recording then write_frame(hash, live) end
  return live
end

---@return neap.Delivery[]? deliveries Those recorded for this frame; nil when the game is live.
function tape.deliveries() return chapter and chapter.deliveries end

---@param job integer
---@param posts integer
---@param ends boolean
function tape.note_delivery(job, posts, ends)
  if recording then tape.write(C.NEAP_RECORD_DELIVERY, "", (codec.encode(job, posts, ends))) end
end

---Gives what `fn` gives, or what it gave when recorded. Pictures are not part of a replay, so drawing always calls it.
---@param question string
---@param unrecorded any The answer to a question that the recording never heard.
---@param fn fun(...: any): any, string?
---@param ... any
---@return any value Plain data.
---@return string? message
function tape.ask(question, unrecorded, fn, ...)
  if not (recording or chapter) or random.is_drawing() then return fn(...) end
  local times = (times_asked[question] or 0) + 1
  times_asked[question] = times

  local answer
  if chapter then
    answer = chapter.answers[question] and chapter.answers[question][times] or last_read[question] or { unrecorded }
    last_read[question] = answer
  else
    answer = { fn(...) }
  end
  local last = last_written[question]
  if recording and not (last and last[1] == answer[1] and last[2] == answer[2]) then
    last_written[question] = answer
    tape.write(C.NEAP_RECORD_ANSWER, question, (codec.encode(times, answer[1], answer[2])))
  end
  return answer[1], answer[2]
end

return tape
