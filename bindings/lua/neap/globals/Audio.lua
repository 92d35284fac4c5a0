local check = require "neap.check"
local handle = require "neap.sound.handle"
local kinds = require "neap.kinds"
local library = require "neap.sound.library"
local voices = require "neap.sound.voices"

local PATH = kinds.path("sound")
local OPTIONS = {
  Volume = voices.VOLUME,
  Pitch = voices.PITCH,
  Pan = voices.PAN,
  Loop = kinds.bool,
  Bus = kinds.string,
  Fade = kinds.non_negative,
}

---@param call string
---@param path any
---@return string
local function path_of(call, path)
  if path == nil then check.fail("%s: path: expected a path, got nil", call) end
  return check.value(call .. ": path", PATH, path)
end

---@param call string
---@param path any
---@param options any
---@param streamed boolean
---@return table voice Not yet started.
local function describe(call, path, options, streamed)
  local voice = { path = path_of(call, path), streamed = streamed, Volume = 1, Pitch = 1, Pan = 0, Fade = 0 }
  voice.Loop, voice.Bus = streamed, streamed and "music" or "sfx"
  if options == nil then return voice end
  if not kinds.is_plain_table(options) then
    check.fail("%s: options: expected a table, got %s", call, check.describe(options))
  end
  for name, value in next, options do
    if not OPTIONS[name] then
      check.fail("%s: there is no option %s%s", call, check.describe(name), check.suggest(name, OPTIONS))
    end
    if streamed and name == "Pitch" then check.fail("%s: music has no Pitch", call) end
    voice[name] = check.value(call .. ": " .. name, OPTIONS[name], value)
  end
  return voice
end

local Audio = {}

local music, music_handle ---@type neap.Voice?, table?

---@param path string
---@param options table?
---@return table
function Audio.Play(path, options)
  local voice = describe("Audio.Play", path, options, false)
  return handle.new(voices.start(voice, voice.Fade))
end

---@param path string
---@param options table?
---@return table?
function Audio.PlayMusic(path, options)
  local voice = describe("Audio.PlayMusic", path, options, true)
  if music and music.path == voice.path and music.Loop and voice.Loop and not music.fade_left then
    music.Volume, music.Pan, music.Bus = voice.Volume, voice.Pan, voice.Bus
    voices.update(music)
    return music_handle
  end
  if music then voices.stop(music, voice.Fade) end
  music, music_handle = voices.start(voice, voice.Fade), handle.new(voice)
  return music_handle
end

---@param seconds number?
function Audio.StopMusic(seconds)
  local fade = handle.fade("Audio.StopMusic", seconds)
  if music then voices.stop(music, fade) end
end

---@param bus string
---@param volume number
function Audio.SetVolume(bus, volume)
  check.value("Audio.SetVolume: bus", kinds.string, bus)
  voices.set_bus_volume(bus, check.value("Audio.SetVolume: volume", voices.VOLUME, volume))
end

---@param bus string
---@return number
function Audio.GetVolume(bus) return voices.bus_volume(check.value("Audio.GetVolume: bus", kinds.string, bus)) end

---@param path string
function Audio.Preload(path) library.get(path_of("Audio.Preload", path), false) end

return check.object("Audio", { functions = Audio })
