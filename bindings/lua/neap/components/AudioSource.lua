local frame = require "neap.frame"
local handle = require "neap.sound.handle"
local kinds = require "neap.kinds"
local library = require "neap.sound.library"
local roster = require "neap.world.roster"
local settings = require "neap.settings"
local view = require "neap.render.view"
local voices = require "neap.sound.voices"

-- Something at the side of the view is still heard in both ears.
local PAN_AT_EDGE = 0.75

local sounding = roster.new()

---Sets the voice from the properties, and from where the entity is to a listener in the middle of the view.
---@param state table
local function place(state)
  local voice = state.voice
  if not voice then return end
  local position = state.entity.Transform.WorldPosition
  local half_width, half_height = settings.Size[1] / 2, settings.Size[2] / 2
  local distance = position:Distance({ view.to_world(half_width, half_height) })
  local across = (view.to_view(position.X, position.Y) - half_width) / half_width
  voice.Volume = state.Volume * math.max(0, 1 - distance / state.Range)
  voice.Pan = math.max(-1, math.min(1, across * PAN_AT_EDGE))
  voice.Pitch, voice.Loop, voice.Bus = state.Pitch, state.Loop, state.Bus
  voices.update(voice)
end

---@param state table
---@param fade number
local function stop(state, fade)
  if state.voice then voices.stop(state.voice, fade) end
end

---@param state table
local function play(state)
  stop(state, 0)
  if not (state.Sound and state.is_running) then return end
  state.voice = { path = state.Sound, streamed = false }
  place(state)
  voices.start(state.voice, 0)
  sounding:set(state, true)
end

---@param state table
---@return boolean
local function is_playing(state) return state.voice ~= nil and state.voice.playing end

frame.on("end", function()
  for _, state in ipairs(sounding:list()) do
    if is_playing(state) then
      place(state)
    else
      sounding:set(state, false)
    end
  end
end)

return {
  properties = {
    {
      "Sound",
      kinds.path("sound"),
      set = function(state)
        local is_same = state.voice and state.voice.path == state.Sound
        if not is_same and (state.AutoPlay or is_playing(state)) then play(state) end
      end,
    },
    { "Volume", voices.VOLUME, default = 1 },
    { "Pitch", voices.PITCH, default = 1 },
    { "Loop", kinds.bool, default = false, set = place },
    { "Bus", kinds.string, default = "sfx" },
    { "Range", kinds.positive, default = 1000 },
    { "AutoPlay", kinds.bool, default = true },
    { "IsPlaying", kinds.bool, readonly = true, get = is_playing },
  },
  methods = {
    Play = play,
    Stop = function(state, seconds) stop(state, handle.fade("AudioSource:Stop", seconds)) end,
  },
  create = function(state)
    if state.Sound then library.get(state.Sound, false) end
  end,
  running = function(state, on)
    if on and state.AutoPlay then play(state) end
    if not on then stop(state, 0) end
  end,
}
