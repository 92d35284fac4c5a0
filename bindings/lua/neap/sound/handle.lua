-- The `Voice` that a script holds. It may be kept after the sound has ended, and then does nothing.
local check = require "neap.check"
local kinds = require "neap.kinds"
local voices = require "neap.sound.voices"

local handle = {}

local VOICE = {} -- The key under which a handle keeps its voice.
local WRITABLE = { Volume = voices.VOLUME, Pitch = voices.PITCH, Pan = voices.PAN }

local methods = {}
local metatable = { __name = "Voice", __tostring = function(self) return "Voice(" .. self[VOICE].path .. ")" end }

---@param call string
---@param seconds any
---@return number
function handle.fade(call, seconds)
  return seconds == nil and 0 or check.value(call .. ": fadeSeconds", kinds.non_negative, seconds)
end

---@param seconds number?
function methods:Stop(seconds)
  if getmetatable(self) ~= metatable then check.bad_self("Voice:Stop", self) end
  voices.stop(self[VOICE], handle.fade("Voice:Stop", seconds))
end

---@param key any
---@return any
function metatable:__index(key)
  if WRITABLE[key] then return self[VOICE][key] end
  if key == "IsPlaying" then return self[VOICE].playing end
  return methods[key] or check.unknown("Voice", key, WRITABLE, methods, { IsPlaying = true })
end

---@param key any
---@param value any
function metatable:__newindex(key, value)
  local voice = self[VOICE]
  if key == "IsPlaying" then check.fail("Voice.IsPlaying is read-only") end
  if not WRITABLE[key] then check.unknown("Voice", key, WRITABLE) end
  if key == "Pitch" and voice.streamed then check.fail("Voice.Pitch: music has no pitch") end
  voice[key] = check.value("Voice." .. key, WRITABLE[key], value)
  voices.update(voice)
end

---@param voice neap.Voice
---@return table
function handle.new(voice) return setmetatable({ [VOICE] = voice }, metatable) end

return handle
