-- A worker's Lua state: what jobs may use, and running one. bindings/c/native/workers.c calls it.
local ffi = require "ffi"
local C = require "neap.c"
local check = require "neap.check"
local codec = require "neap.data.codec"
local guard = require "neap.guard"
local host = require "neap.host"
local log = require "neap.log"
local named_call = require "neap.data.named_call"
local scripts = require "neap.scripts"

local worker = {}

local SHARED_GLOBALS = { Vec2 = true, Vec3 = true, Color = true, Log = true }
local INSTRUCTIONS_BETWEEN_CHECKS = 100000

local handle ---@type ffi.cdata*? The neap_worker.
local edition ---@type integer

---Ends a cancelled job, whatever `pcall` surrounds its loop. Compiled code calls no hook, and so runs on.
local function stop_if_cancelled()
  if not C.neap_worker_is_stopped(handle) then return end
  debug.sethook(stop_if_cancelled, "", 1)
  if not check.is_runtime(debug.getinfo(2, "S").source) then error("cancelled", 0) end
end

---@param ... any
local function post(...)
  local bytes = assert(codec.encode(...))
  C.neap_worker_post(handle, bytes, #bytes)
  if C.neap_worker_is_stopped(handle) then error("cancelled", 0) end
end

---@param what string
local function refuse(what) check.fail("%s can only be used on the game thread, not in a job", what) end

---@param name string
---@param functions table<string, function>? Those that work here.
---@return table
local function stand_in(name, functions)
  local function refuse_key(_, key) refuse(name .. "." .. tostring(key)) end
  return setmetatable(functions or {}, {
    __name = name,
    __index = refuse_key,
    __newindex = refuse_key,
    __call = function() refuse(name) end,
  })
end

local AVAILABLE = {
  Time = { Realtime = function() return C.neap_realtime() end },
  GameThread = {
    Post = function(module, ...)
      if type(module) == "function" then
        check.fail("GameThread.Post: a function cannot cross to the game thread; give a module's name and a function's")
      end
      post("call", named_call.pack("GameThread.Post", module, ...))
    end,
  },
}

---@param job table
local function boot(job)
  for _, level in ipairs({ "info", "warning", "error" }) do
    log[level] = function(text) post("log", level, text) end
  end
  for _, file in ipairs(host.embedded) do
    local name = file:match("^neap/globals/(%u%w*)%.lua$")
    if name and (name ~= "Test" or job.testing) then
      _G[name] = SHARED_GLOBALS[name] and require("neap.globals." .. name) or stand_in(name, AVAILABLE[name])
    end
  end
  if job.ordered then require("neap.replay.order").install() end
  scripts.install({ reloads = job.reloads })
  debug.sethook(stop_if_cancelled, "", INSTRUCTIONS_BETWEEN_CHECKS)
  edition = job.edition
end

---@param job table
---@return string results
local function perform(job)
  if job.edition ~= edition then
    edition = job.edition
    scripts.refresh()
  end
  math.randomseed(job.seed)
  return (named_call.copy("Jobs.Run", "result", 1, named_call.run("Jobs.Run", job.call)))
end

---@param pointer lightuserdata A neap_worker.
---@param bytes lightuserdata The job's neap_bytes.
---@return boolean ok
---@return string outcome The results, or the error.
function worker.run(pointer, bytes)
  local packed = ffi.cast("const neap_bytes *", bytes) --[[@as any]]
  local job = assert(codec.decode(ffi.string(packed.data, packed.size)))
  if not handle then
    handle = ffi.cast("neap_worker *", pointer)
    boot(job)
  end
  return xpcall(perform, guard.trace, job)
end

return worker
