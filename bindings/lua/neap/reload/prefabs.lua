-- Carries a prefab's edited values to its live instances, and keeps its last good version while it is saved broken.
--
-- Each entity and component remembers the plan that built it: layers of overrides on a prefab's node or part.
-- That node is looked up in the prefab as it is now, the two are compared, and the overrides are laid over the new one.
local context = require "neap.context"
local files = require "neap.files"
local follow = require "neap.reload.follow"
local guard = require "neap.guard"
local kinds = require "neap.kinds"
local plans = require "neap.world.plans"
local registry = require "neap.world.registry"
local refusals = require "neap.reload.refusals"
local values = require "neap.reload.values"

local prefabs = {}

---@class neap.reload.Address Where a node is in its prefab.
---@field parent neap.reload.Address?
---@field id (string|number)?
---@field name string?
---@field namesake integer Which of the siblings of that name it is.
---@field index integer
---@field names table<string, true> Of all the siblings.
---@field count integer

local address_of = values.weak_record() ---@type table<neap.Node, neap.reload.Address|false> False for a root.
local ordinal_of = values.weak_record() ---@type table<neap.Part, integer> Among its node's parts of that type.
local last_good = {} ---@type table<string, neap.Node>
local is_broken = {} ---@type table<string, string> By path: the text that could not be applied.

local read_prefab = plans.prefab

---@param node neap.Node
---@return neap.Node[] children Those written in its own file.
local function own_children(node)
  return table.move(node.children, node.base and node.base.written + 1 or 1, node.written, 1, {})
end

---@param node neap.Node
---@param address neap.reload.Address?
local function index(node, address)
  address_of[node] = address or false
  local types, namesakes, children = {}, {}, own_children(node)
  for _, part in ipairs(node.parts) do
    types[part.type] = (types[part.type] or 0) + 1
    ordinal_of[part] = types[part.type]
  end
  for i, child in ipairs(children) do
    local name = child.Name or ""
    namesakes[name] = (namesakes[name] or 0) + 1
    local place = { id = child.Id, name = name, namesake = namesakes[name], index = i, count = #children }
    place.parent, place.names = address, namesakes
    index(child, place)
  end
end

---@param path any
---@return neap.Node?
---@return string? why
local function remembering(path)
  local node, why = read_prefab(path)
  if not node then
    local resolved = type(path) == "string" and files.resolve(path)
    if is_broken[resolved] then return last_good[resolved] end
    return nil, why
  end
  if address_of[node] == nil then
    index(node)
    last_good[node.file] = node
  end
  return node
end

---@param root neap.Node?
---@param address neap.reload.Address|false|nil
---@return neap.Node? node The one with that Id, or else that name, or else that place if it has only been renamed.
local function find(root, address)
  if not (root and address) then return root end
  local parent = find(root, address.parent)
  local children, namesakes = parent and own_children(parent) or {}, {}
  for _, child in ipairs(children) do
    if address.id and child.Id == address.id then return child end
    if (child.Name or "") == address.name then namesakes[#namesakes + 1] = child end
  end
  if namesakes[address.namesake] then return namesakes[address.namesake] end
  local child = #children == address.count and children[address.index]
  return child and not address.names[child.Name or ""] and child or nil
end

---@param node neap.Node
---@param old neap.Part
---@return neap.Part?
local function find_part(node, old)
  for _, part in ipairs(node.parts) do
    if part.type == old.type and ordinal_of[part] == ordinal_of[old] then return part end
  end
end

---@param layer any A node or a part.
---@param old table One of its bases, or itself.
---@param new table
---@return any layer Over `new` instead.
local function rebase(layer, old, new)
  if layer == old then return new end
  local moved = kinds.shallow_copy(layer)
  moved.base = rebase(layer.base, old, new)
  for _, kept in ipairs(moved.values and { "values", "references" } or {}) do
    moved[kept] = kinds.shallow_copy(moved.base[kept] or {})
    for key in next, moved.own do
      moved[kept][key] = layer[kept] and layer[kept][key]
    end
  end
  return moved
end

---@param layer any A node or a part, if there is one.
---@param known table
---@return any prefab_layer The topmost that is a prefab's.
---@return table<any, true> given The keys that the layers above it give.
local function split(layer, known)
  local given = {}
  while layer and known[layer] == nil do
    for key in next, layer.own do
      given[key] = true
    end
    layer = layer.base
  end
  return layer or nil, given
end

---@param node neap.Node|false|nil
---@param edited table<string, true>
---@return boolean
local function draws_on(node, edited) return node and (edited[node.file] or draws_on(node.base, edited)) or false end

---@param entity neap.EntityHandle
---@param changes function[] Gets what is to be done to it.
---@param found table<neap.Node, neap.Node|false>
local function compare(entity, changes, found)
  local node = registry.nodes[entity._slot]
  local old, given = split(node, address_of)
  if not old then return end
  if found[old] == nil then found[old] = find(remembering(old.file), address_of[old]) or false end
  local new = found[old]
  if not new then return end
  registry.nodes[entity._slot] = rebase(node, old, new)
  follow.entity(entity, old, new, given, changes)
  for _, component in ipairs(entity) do
    local part = registry.origins[component.__slot]
    local old_part, given_to_part = split(part, ordinal_of)
    local new_part = old_part and find_part(new, old_part)
    if old_part and new_part then
      registry.origins[component.__slot] = rebase(part, old_part, new_part)
      follow.component(component, old_part, new_part, given_to_part, changes)
    end
  end
end

---@param path string
---@return boolean is_good
local function read_again(path)
  local text, was_broken = files.read_text(path) or "", is_broken[path]
  is_broken[path] = nil
  local node, why = remembering(path)
  if node then return true end
  is_broken[path] = text
  if text:find("%S") and text ~= was_broken then refusals.log(path, why) end
  return false
end

---@param paths string[]
local function apply(paths)
  local edited = {}
  for _, path in ipairs(paths) do
    if last_good[path] and read_again(path) then edited[path] = true end
  end
  -- Changes may run hooks, which may spawn, so they wait until all are known.
  local changes, found = {}, {}
  for slot = 1, next(edited) and context.world.entity_slots - 1 or 0 do
    local entity = registry.entities[slot]
    if entity and registry.entity_is_alive(slot) and draws_on(registry.nodes[slot], edited) then
      compare(entity, changes, found)
    end
  end
  for _, change in ipairs(changes) do
    guard.call("applying an edited prefab", change)
  end
end

function prefabs.install()
  plans.prefab = remembering
  files.on_changes(apply)
end

return prefabs
