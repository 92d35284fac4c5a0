---@meta
-- Sound: effects, music, buses and sounds with a place.

---@class MusicOptions
---@field Volume? number From 0 to 16; 1 is as recorded.
---@field Pan? number From -1, left alone, to 1.
---@field Loop? boolean True for music and false for a sound, unless set.
---@field Bus? string "music" for music and "sfx" for a sound, unless set. Any name makes a bus.
---@field Fade? number Seconds in which it rises from silence. The music that it replaces fades out meanwhile.

---@class SoundOptions: MusicOptions
---@field Pitch? number A multiple of its speed, from 1/64 to 64; 2 is an octave up.

---Plays WAV, Ogg, MP3 and FLAC files. A missing or damaged one logs one error and stays silent.
---@class Audio
Audio = {}

---Plays a sound. Its file is decoded on first use, and kept.
---@param path string
---@param options? SoundOptions
---@return Voice
function Audio.Play(path, options) end

---Streams a piece of music in place of the present one. A loop that is playing already goes on.
---@param path string
---@param options? MusicOptions
---@return Voice
function Audio.PlayMusic(path, options) end

---Stops the music, if there is any.
---@param fadeSeconds? number
function Audio.StopMusic(fadeSeconds) end

---Scales every voice of a bus, now and later. "master" scales all buses.
---@param bus string
---@param volume number From 0 to 16.
function Audio.SetVolume(bus, volume) end

---A bus's volume; 1 unless it was set.
---@param bus string
---@return number
function Audio.GetVolume(bus) end

---Decodes a sound now, so that playing it first does not hold up a frame.
---@param path string
function Audio.Preload(path) end

---One playing of a sound. It may be kept after the sound has ended.
---@class Voice
---@field Volume number From 0 to 16.
---@field Pitch number From 1/64 to 64. Music has none.
---@field Pan number From -1 to 1.
---@field IsPlaying boolean Read-only. Reckoned in frames, so it is the same with no sound device.
local Voice = {}

---Ends it, at once or after fading out.
---@param fadeSeconds? number
function Voice:Stop(fadeSeconds) end

---Plays from its entity's place, as heard from the middle of the view. It stops when it is disabled or destroyed.
---@class AudioSource: Component
---@field Sound? string The file.
---@field Volume number 1 unless set.
---@field Pitch number 1 unless set.
---@field Loop boolean False unless set.
---@field Bus string "sfx" unless set.
---@field Range number The distance at which it has faded to nothing; 1,000 pixels unless set.
---@field AutoPlay boolean Whether it plays when it is spawned, enabled or given a sound. True unless set.
---@field IsPlaying boolean Read-only.
local AudioSource = {}

---Plays the sound from its beginning, if the component is enabled.
function AudioSource:Play() end

---Ends the sound, at once or after fading out.
---@param fadeSeconds? number
function AudioSource:Stop(fadeSeconds) end
