-- The beginning and the end of a session, as bindings/c/session.c and the player call them.
local context = require "neap.context"
local frame = require "neap.frame"
local guard = require "neap.guard"
local host = require "neap.host"
local log = require "neap.log"

local boot = {}

---Installs the API. No game script has run when it returns.
function boot.open()
  -- Each class has loops of its own, so a game needs far more traces than LuaJIT allows by default.
  require("jit.opt").start("maxtrace=32000", "maxmcode=65536", "sizemcode=512", "maxrecord=8000", "maxsnap=2000")
  jit.off() -- Nothing here runs twice.
  local options = require("neap.player").options
  context.reloads = options.tools or options.testing or options.replay_edits or false

  require "neap.world.entity"
  require "neap.world.ticks"
  require("neap.scripts").install()
  for _, file in ipairs(host.embedded) do
    local name = file:match("^neap/globals/(%w+)%.lua$")
    local value = name and require("neap.globals." .. name)
    -- A module that returns false defines nothing in this run, and `require` gives true for it.
    if value and value ~= true then rawset(_G, name, value) end
  end

  local report_spoiled = require("neap.world.transform").report_spoiled
  frame.on("end", report_spoiled)
  jit.on()
end

---@param scene_path string?
---@return boolean? ok
---@return string? why
local function start(scene_path)
  local plans, scene = require "neap.world.plans", require "neap.world.scene"
  local autoload = {}
  for i, path in ipairs(require("neap.settings").Autoload or {}) do
    local root, why = plans.prefab(path)
    if not root then return nil, "Autoload: " .. why end
    autoload[i] = root
  end
  if scene_path then
    local ok, why = scene.load(scene_path)
    if not ok then return nil, why end
  end
  local ok, why = require("neap.world.spawn").scene(autoload, true)
  if ok then scene.enter() end
  return ok, why
end

---Spawns `Autoload`, then the first scene. If either is bad, nothing is spawned.
---@param scene_path string?
---@return boolean? ok
---@return string? why
function boot.start(scene_path)
  local depth, limit = guard.open()
  local ran, ok, why = xpcall(start, guard.trace, scene_path)
  guard.close(depth, limit)
  if not ran then return nil, tostring(ok) end
  return ok, why
end

---Tears the world down, with its hooks.
function boot.close()
  guard.open()
  require("neap.world.scene").close()
  log.flush()
end

return boot
