-- The sounds that have been read, by path. A bad file is reported once, and again only when it has been saved.
local ffi = require "ffi"
local C = require "neap.c"
local check = require "neap.check"
local context = require "neap.context"
local files = require "neap.files"
local log = require "neap.log"

local library = {}

---@class neap.Sound
---@field data any A neap_sound; nil if the file is missing or damaged.
---@field seconds number

local decoded, streams = {}, {} ---@type table<string, neap.Sound>, table<string, neap.Sound>
local reported = {} ---@type table<string, boolean>

---@param path string
---@param streamed boolean
---@return neap.Sound? sound
---@return string? why
function library.read(path, streamed)
  local data = C.neap_sound_load(context.files, path, streamed, context.error)
  if data == nil then return nil, context.message() end
  return { data = ffi.gc(data, C.neap_sound_release), seconds = C.neap_sound_seconds(data) }
end

---@param path string In its one spelling.
---@param streamed boolean
---@return neap.Sound
function library.get(path, streamed)
  local cache = streamed and streams or decoded
  if not cache[path] then
    local sound, why = library.read(path, streamed)
    if why and not reported[path] then log.error(check.locate(why)) end
    cache[path], reported[path] = sound or { seconds = 0 }, reported[path] or why ~= nil
  end
  return cache[path]
end

files.on_touch(function(path)
  decoded[path], streams[path], reported[path] = nil, nil, nil
end)

return library
