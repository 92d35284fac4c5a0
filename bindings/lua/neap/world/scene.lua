-- The present scene, and the change to the next one at the end of step 9.
local C = require "neap.c"
local calls = require "neap.world.calls"
local context = require "neap.context"
local files = require "neap.files"
local frame = require "neap.frame"
local log = require "neap.log"
local plans = require "neap.world.plans"
local registry = require "neap.world.registry"
local scopes = require "neap.tasks.scopes"
local spawn = require "neap.world.spawn"
local teardown = require "neap.world.teardown"

local world = context.world

---@class neap.SceneRequest
---@field path string?
---@field roots neap.Node[]

local scene = {
  path = nil, ---@type string? Nil for a scene that came from a table.
  scope = scopes.new(),
}

local requested ---@type neap.SceneRequest?
local roots = {} ---@type neap.Node[] What the present scene was built from.

---Reads and checks a scene now, and has it swapped in at step 9.
---@param source string|table
---@return boolean? ok
---@return string? why
function scene.load(source)
  local path, checked, why
  if type(source) == "string" then
    path, why = files.resolve(source)
    if not path then return nil, why end
  end
  checked, why = plans.scene(path or source)
  if not checked then return nil, why end
  requested = { path = path, roots = checked }
  return true
end

---@return boolean? ok
---@return string? why
function scene.reload()
  if scene.path then return scene.load(scene.path) end
  requested = { roots = roots }
  return true
end

---Destroys the scene and runs its closing hooks, also those of whatever they spawn.
---@param persistent_too boolean
local function empty(persistent_too)
  local function destroy_roots()
    registry.any_destroyed = true
    C.neap_world_destroy_scene(world, persistent_too)
    registry.sync()
  end
  teardown.dismantle(destroy_roots)
  scopes.cancel(scene.scope)
  teardown.dismantle(destroy_roots)
end

---Builds the scene that was asked for, beside whatever is there.
function scene.enter()
  local request = requested
  if not request then return end
  requested = nil
  -- A file's plan would only take up memory, as reloading reads the file again.
  scene.path, roots = request.path, request.path and {} or request.roots
  local ok, why = spawn.scene(request.roots)
  if not ok then log.error("Scene.Load: " .. why) end
end

local function swap()
  empty(false)
  scene.scope = scopes.new()
  calls.run_outermost(C.neap_world_cross_scene(world, false))
  scene.enter()
  calls.run_outermost(C.neap_world_cross_scene(world, true))
end

---Tears everything down, at the end of a session.
function scene.close()
  empty(true)
  teardown.release()
end

frame.on("teardown", function()
  if registry.any_destroyed then teardown.dismantle() end
  if requested then
    swap()
    teardown.dismantle()
  end
  teardown.release()
end)

return scene
