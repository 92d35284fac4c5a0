-- The game's files, and the news that some of them were saved.
local ffi = require "ffi"
local C = require "neap.c"
local context = require "neap.context"

local files = {}

local buffer = ffi.new("neap_bytes") --[[@as any]]

---@return string bytes What C left in the buffer, which is freed.
local function take()
  local bytes = buffer.size > 0 and ffi.string(buffer.data, buffer.size) or ""
  C.neap_bytes_free(buffer)
  return bytes
end

---@param path string
---@return string? why C would stop reading the path at a zero byte.
local function zero_in(path)
  return path:find("\0", 1, true) and path:gsub("%z", "\\0") .. ": a path cannot hold a zero byte" or nil
end

---Gives a path's one spelling, or `nil, why` if it leaves the game.
---@param path string
---@param from string? The file that it is relative to; the game's folder unless given.
---@return string? resolved
---@return string? why
function files.resolve(path, from)
  if zero_in(path) then return nil, zero_in(path) end
  if not C.neap_path_resolve(from, path, buffer, context.error) then return nil, context.message() end
  return take()
end

---@param path string
---@return string? bytes
---@return string? why
function files.read(path)
  if zero_in(path) then return nil, zero_in(path) end
  if not C.neap_files_read(context.files, path, buffer, context.error) then return nil, context.message() end
  return take()
end

---@param path string
---@return string? text In UTF-8, however it was saved.
---@return string? why
function files.read_text(path)
  if zero_in(path) then return nil, zero_in(path) end
  if not C.neap_files_read_text(context.files, path, buffer, context.error) then return nil, context.message() end
  return take()
end

---@param path string
---@return boolean
function files.exists(path) return not zero_in(path) and C.neap_files_exists(context.files, path) end

---@param folder string
---@return string[] paths Every file below it, sorted.
function files.list(folder)
  C.neap_files_list(context.files, folder, buffer)
  local paths = {}
  for path in take():gmatch("%Z+") do
    paths[#paths + 1] = path
  end
  return paths
end

local touch_listeners, batch_listeners = {}, {}
local pending, is_pending = {}, {}

---Calls `fn(path)` as soon as a save is known, for caches that the next read must not use.
---@param fn fun(path: string)
function files.on_touch(fn) touch_listeners[#touch_listeners + 1] = fn end

---Calls `fn(paths)` in step 1 with all that were saved since the last one, sorted.
---@param fn fun(paths: string[])
function files.on_changes(fn) batch_listeners[#batch_listeners + 1] = fn end

---Calls `fn(path)` in step 1 for each file that was saved, made or removed. Its contents may be the same as before.
---@param fn fun(path: string)
function files.on_change(fn)
  files.on_changes(function(paths)
    for _, path in ipairs(paths) do
      fn(path)
    end
  end)
end

---Tells the listeners of what was saved. The frame does so in step 1.
function files.apply()
  if not pending[1] then return end
  local paths = pending
  pending, is_pending = {}, {}
  table.sort(paths)
  for i = 1, #batch_listeners do
    require("neap.guard").call("applying saved files", batch_listeners[i], paths)
  end
end

local joined = false

---Notes that a file was saved.
---@param path string In its one spelling.
function files.changed(path)
  if not joined then require("neap.frame").on("edits", files.apply) end
  joined = true
  if not is_pending[path] then
    pending[#pending + 1], is_pending[path] = path, true
  end
  for i = 1, #touch_listeners do
    touch_listeners[i](path)
  end
end

---Acts as if the file had just been saved, without touching the disk.
---@param path string
---@param bytes string? Nil removes it.
---@return boolean? ok
---@return string? why
function files.set(path, bytes)
  local resolved, why = files.resolve(path)
  if not resolved then return nil, why end
  if not C.neap_files_overlay(context.files, resolved, bytes, bytes and #bytes or 0, context.error) then
    return nil, context.message()
  end
  files.changed(resolved)
  return true
end

return files
