-- What a window with the tools adds: files are watched, errors and reloads are shown, and F5 restarts.
local ffi = require "ffi"
local C = require "neap.c"
local context = require "neap.context"
local files = require "neap.files"
local log = require "neap.log"
local overlay = require "neap.reload.overlay"
local player = require "neap.player"
local problems = require "neap.reload.problems"
local raw = require "neap.input.raw"
local refusals = require "neap.reload.refusals"
local reload = require "neap.reload"

local window = {}

local LISTENER_ORDER = -200

local saved = ffi.new("neap_bytes") --[[@as any]]

---@return boolean
local function has_news() return C.neap_watcher_poll(context.player.watcher, C.neap_realtime(), saved) end

local function poll()
  if not (has_news() or C.neap_watcher_linger(context.player.watcher) and has_news()) then return end
  local paths = ffi.string(saved.data, saved.size)
  C.neap_bytes_free(saved)
  for path in paths:gmatch("%Z+") do
    files.changed(path)
    if path:find("^scripts/") or path:find("^assets/") or problems.mention(path) then player.file_saved() end
  end
end

---@param event neap.RawEvent
---@return boolean swallowed
local function hear(event)
  if event.kind ~= "key" or event.name ~= "f5" then return overlay.hear(event) end
  if event.down and not event.repeated then context.player.restart = true end
  return true
end

local hashes = {} ---@type table<string, integer|false> Of each asset that was saved; false while it is missing.

---@param path string
---@return integer|false hash Of what it held when the game first read it, if that is known.
local function original_hash(path)
  local bytes = ffi.new("neap_bytes") --[[@as any]]
  if not C.neap_files_original(context.files, path, bytes) then return false end
  local hash = bytes.data ~= nil and C.neap_hash_bytes(bytes.data, bytes.size)
  C.neap_bytes_free(bytes)
  return hash
end

---Call it at each save, before anything reads the asset again.
---@param path string
---@return boolean differs Whether it is there, and not known to hold what it did before.
local function note_asset(path)
  local before = hashes[path]
  if before == nil then before = original_hash(path) end
  local bytes = files.read(path)
  hashes[path] = bytes ~= nil and C.neap_hash_bytes(bytes, #bytes)
  return bytes ~= nil and hashes[path] ~= before
end

---@param paths string[]
local function announce(paths)
  if #paths == 0 then return end
  overlay.notify("Reloaded " .. (paths[2] and #paths .. " files" or paths[1]))
end

function window.install()
  if context.player.watcher ~= nil then player.between_frames(poll) end
  raw.listen(LISTENER_ORDER, hear)
  overlay.install()
  log.listen(function(level, text)
    if level ~= "error" then return end
    problems.add(text)
    if refusals.path_in(text) then overlay.notify(nil) end
  end)

  -- Whoever reads a saved asset logs its error again if it is still there.
  local edited = {} ---@type table<string, boolean>
  files.on_touch(function(path)
    if path:find("%.lua$") then return end
    problems.clear(path)
    edited[path] = path:find("^assets/") ~= nil and note_asset(path) or edited[path]
  end)
  local reloaded = {} ---@type string[]
  reload.on_working(function(path, has_changed, is_loaded)
    problems.clear(path, not has_changed)
    if has_changed and is_loaded then reloaded[#reloaded + 1] = path end
  end)
  files.on_changes(function(paths)
    for _, path in ipairs(paths) do
      if edited[path] and not problems.mention(path) then reloaded[#reloaded + 1] = path end
    end
    announce(reloaded)
    reloaded, edited = {}, {}
  end)
  if context.player.restarts > 0 then overlay.notify("Restarted") end
end

return window
