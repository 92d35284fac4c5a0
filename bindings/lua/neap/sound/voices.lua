-- What is playing, reckoned in frames. Scripts read only this, and the mixer is told to follow: so a game runs the same
-- with a sound device, without one, and in a replay.
local ffi = require "ffi"
local C = require "neap.c"
local context = require "neap.context"
local files = require "neap.files"
local frame = require "neap.frame"
local kinds = require "neap.kinds"
local library = require "neap.sound.library"

local voices = {
  VOLUME = kinds.range(0, 16),
  PAN = kinds.range(-1, 1),
  PITCH = kinds.range(1 / 64, 64),
}

---@class neap.Voice
---@field path string
---@field streamed boolean
---@field Volume number
---@field Pitch number
---@field Pan number
---@field Loop boolean
---@field Bus string
---@field playing boolean? Until it has ended or faded out.
---@field sound neap.Sound?
---@field position number? In seconds of the sound.
---@field fade_left number? Seconds until it is silent, once it has been stopped.
---@field number integer? The mixer's.

local EPSILON = 1e-9

local settings = ffi.new("neap_voice_settings") --[[@as any]]
local live = {} ---@type neap.Voice[]
local bus_volumes = {} ---@type table<string, number>
local joined, was_muted = false, false

---@return any mixer Nil in a headless run, and until the window has opened.
local function find_mixer()
  local player = context.player
  return player and player.mixer ~= nil and player.mixer or nil
end

---@return boolean muted True while a rewind plays the game again.
function voices.is_muted()
  local mixer = find_mixer()
  return mixer ~= nil and C.neap_mixer_is_muted(mixer)
end

---@param bus string
---@return number
function voices.bus_volume(bus) return bus_volumes[bus:lower()] or 1 end

---@param voice neap.Voice
---@return any settings
local function settings_of(voice)
  local bus_volume = voice.Bus:lower() == "master" and 1 or voices.bus_volume(voice.Bus)
  settings.volume = voice.Volume * bus_volume * voices.bus_volume("master")
  settings.pan, settings.pitch, settings.loop = voice.Pan, voice.Pitch, voice.Loop
  return settings
end

---Has the mixer take the voice up at the place that it has reached.
---@param voice neap.Voice
---@param fade number
local function sound_out(voice, fade)
  local mixer = find_mixer()
  if not mixer then return end
  if voice.number then C.neap_mixer_stop(mixer, voice.number, 0) end
  was_muted = was_muted or C.neap_mixer_is_muted(mixer)
  local data = not voice.fade_left and voice.sound.data
  voice.number = data and C.neap_mixer_play(mixer, data, settings_of(voice), voice.position, fade) or nil
end

---Call it after changing a voice's Volume, Pitch, Pan, Loop or Bus.
---@param voice neap.Voice
function voices.update(voice)
  if voice.number then C.neap_mixer_change(find_mixer(), voice.number, settings_of(voice)) end
end

---@param voice neap.Voice
---@param seconds number
---@return boolean playing
local function advance(voice, seconds)
  local length = voice.sound.seconds
  voice.position = voice.position + seconds * voice.Pitch
  if voice.Loop then voice.position = length > 0 and voice.position % length or 0 end
  voice.fade_left = voice.fade_left and voice.fade_left - seconds
  return (voice.Loop or voice.position < length - EPSILON) and (voice.fade_left or 1) > EPSILON
end

local function advance_all()
  local muted = voices.is_muted()
  local resuming, kept = was_muted and not muted, 0
  was_muted = muted
  for i = 1, #live do
    local voice = live[i]
    live[i] = nil
    voice.playing = voice.playing and advance(voice, context.clock.unscaled_delta)
    if voice.playing then
      kept = kept + 1
      live[kept] = voice
      if resuming then sound_out(voice, 0) end
    end
  end
end

---@param voice neap.Voice
---@param fade number Seconds in which it rises from silence.
---@return neap.Voice voice
function voices.start(voice, fade)
  if not joined then frame.on("input", advance_all) end
  joined = true
  voice.sound, voice.position = library.get(voice.path, voice.streamed), 0
  -- A loop waits in silence for a file that is missing.
  voice.playing = voice.sound.data ~= nil or voice.Loop
  if voice.playing then live[#live + 1] = voice end
  sound_out(voice, fade)
  return voice
end

---@param voice neap.Voice
---@param fade number
function voices.stop(voice, fade)
  if voice.number then C.neap_mixer_stop(find_mixer(), voice.number, fade) end
  voice.fade_left = math.min(voice.fade_left or fade, fade)
  voice.playing = voice.playing and fade > 0
end

---@param bus string
---@param volume number
function voices.set_bus_volume(bus, volume)
  bus_volumes[bus:lower()] = volume
  for _, voice in ipairs(live) do
    voices.update(voice)
  end
end

files.on_change(function(path)
  for _, voice in ipairs(live) do
    if voice.path == path and voice.playing then
      voice.sound = library.get(path, voice.streamed)
      sound_out(voice, 0)
    end
  end
end)

return voices
