-- Checks descriptions, prefabs and scenes into plans, which can be built without failing, and keeps the prefabs'.
local new_table = require "table.new"
local C = require "neap.c"
local check = require "neap.check"
local classes = require "neap.world.classes"
local files = require "neap.files"
local json = require "neap.data.json"
local kinds = require "neap.kinds"
local nodes = require "neap.world.nodes"
local problems = require "neap.world.problems"

local plans = { VERSION = 1 }

local MAX_DEPTH, NONE = C.NEAP_MAX_DEPTH, {}

local TOO_MANY_LEVELS = ("past the limit of %d levels of prefabs"):format(MAX_DEPTH)

local prefabs = {} ---@type table<string, neap.Node> By path, as it was written and in its one spelling.
local prefabs_version = -1
local opening = {} ---@type string[] The prefabs that are being read, outermost first.

files.on_touch(function() prefabs = {} end)

---@param reading neap.Reading
---@param data any
---@return boolean known
local function check_version(reading, data)
  local version = kinds.is_plain_table(data) and data.Version or nil
  if version == nil or version == plans.VERSION then return true end
  problems.add(
    reading,
    "Version",
    "%s is unknown; this engine reads version %d",
    check.describe(version),
    plans.VERSION
  )
  return false
end

---@param reading neap.Reading
---@param description any
---@param base neap.Node?
---@return neap.Node
local function read_root(reading, description, base)
  if reading.file and not check_version(reading, description) then description = NONE end
  local node = nodes.read_tree(reading, description, base)
  if reading.file then node.ids = reading.ids end
  return node
end

---@param reading neap.Reading
---@param scene any
---@return neap.Node[]
local function read_scene(reading, scene)
  if not kinds.is_plain_table(scene) then
    problems.add(reading, nil, 'expected a scene such as { "Entities": [] }, got %s', check.describe(scene))
    return NONE
  end
  if not check_version(reading, scene) then return NONE end
  for key in next, scene do
    if key ~= "Version" and key ~= "Entities" then
      local advice = check.suggest(key, { "Version", "Entities" })
      problems.add(reading, key, "a scene has no key %s, only Version and Entities%s", check.describe(key), advice)
    end
  end
  return nodes.read_trees(reading, scene.Entities, "Entities")
end

---@param path any
---@param read fun(reading: neap.Reading, data: any): any
---@param findings string[]?
---@param visit neap.Visitor?
---@return any plan
---@return string? why
local function read_file(path, read, findings, visit)
  local data, why = json.read(path)
  if data ~= nil or not why then
    return problems.catch(read, { file = path, keys = {}, findings = findings, visit = visit }, data)
  end
  if findings then table.insert(findings, why) end
  return nil, why
end

---The plan of a prefab, which is kept until a file is saved or a class changes.
---@param path any
---@return neap.Node?
---@return string? why
function plans.prefab(path)
  if prefabs_version ~= classes.version then
    prefabs, prefabs_version = {}, classes.version
  end
  if prefabs[path] then return prefabs[path] end
  if type(path) ~= "string" then return kinds.refuse("a prefab's path", path) end
  local resolved, why = files.resolve(path)
  if not resolved then return nil, why end

  local level = #opening + 1
  for i = 1, #opening do
    if opening[i] == resolved then
      return nil, ("a cycle of prefabs: %s > %s"):format(table.concat(opening, " > ", i), resolved)
    end
  end
  if level > MAX_DEPTH then return nil, TOO_MANY_LEVELS end
  opening[level] = resolved
  local ok, node
  ok, node, why = pcall(read_file, resolved, read_root)
  opening[level] = nil
  if not ok then error(node, 0) end
  if node and node.levels >= MAX_DEPTH then why = TOO_MANY_LEVELS end
  -- Each level would put its own place in front.
  if why and why:find(TOO_MANY_LEVELS, 1, true) then return nil, resolved .. ": " .. TOO_MANY_LEVELS end
  if node then
    -- Reading it may have loaded its classes, which outdates the other plans but not this one.
    if prefabs_version ~= classes.version then
      prefabs, prefabs_version = {}, classes.version
    end
    prefabs[path], prefabs[resolved] = node, node
  end
  return node, why
end

---@param description any From a script.
---@param prefab neap.Node? What it overrides.
---@return neap.Node?
---@return string? why
function plans.description(description, prefab)
  return problems.catch(read_root, { file = false, keys = new_table(4, 0) }, description, prefab)
end

---@param descriptions table[]? They may refer to one another by `Id`.
---@param origin neap.Origin? Where they are written.
---@param findings string[]? With `visit`, as in `plans.audit`.
---@param visit neap.Visitor?
---@return neap.Node[]?
---@return string? why
function plans.list(descriptions, origin, findings, visit)
  local reading = { file = false, keys = {}, origin = origin, findings = findings, visit = visit }
  return problems.catch(nodes.read_trees, reading, descriptions or NONE, "Objects")
end

---@param scene string|table A path in its one spelling, or a scene from a script.
---@return neap.Node[]? roots
---@return string? why
function plans.scene(scene)
  if type(scene) == "string" then return read_file(scene, read_scene) end
  return problems.catch(read_scene, { file = false, keys = {} }, scene)
end

---The plan of `AddComponent`: a node that stands for the entity, with the one part.
---@param of neap.Type
---@param properties table
---@return neap.Node?
---@return string? why
function plans.component(of, properties) return problems.catch(nodes.read_component, of, properties) end

---Checks a file to its end, for `neap check`.
---@param path string
---@param sort "scene"|"prefab"
---@param visit neap.Visitor? Sees each good value of a field or a property that this file gives.
---@return string[] findings Each as "file:line: message", warnings too.
---@return neap.Node[] roots What could be made of it, which must not be built.
function plans.audit(path, sort, visit)
  local findings = {}
  local plan = read_file(path, sort == "scene" and read_scene or read_root, findings, visit)
  return findings, sort == "scene" and plan or { plan }
end

return plans
