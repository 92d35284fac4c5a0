-- Checks the description of an entity, with its components and children, into a tree of nodes.
local C = require "neap.c"
local check = require "neap.check"
local kinds = require "neap.kinds"
local parts = require "neap.world.parts"
local problems = require "neap.world.problems"
local vec = require "neap.vec"

---Never changed once it is checked. A node over a prefab shares the prefab's children and untouched parts.
---@class neap.Node
---@field Name string?
---@field Tag string?
---@field Id (string|number)?
---@field Active boolean
---@field Position Vec2
---@field Rotation number
---@field Scale Vec2
---@field parts neap.Part[]
---@field class neap.Class? Of its first behaviour.
---@field children neap.Node[] The prefab's, then its own, then those that its components bring.
---@field written integer How many of the children are not brought by a component.
---@field size integer Entities, with itself.
---@field height integer Levels, with its own.
---@field levels integer Of the prefabs inside one another that it is made from.
---@field own table<string, true> The keys that this layer gave.
---@field base neap.Node? The prefab's root, if it is over one.
---@field file string|false Where this layer is written.
---@field ids table<string, integer|false>? On a prefab's root: the place of each `Id` in its file.

local nodes = {}

local MAX_DEPTH, MAX_ENTITIES, NONE = C.NEAP_MAX_DEPTH, C.NEAP_MAX_ENTITIES, {}

---The keys of a description that are plain values.
local VALUES = {
  Name = kinds.string,
  Tag = kinds.string,
  Id = kinds.where("string", "a string", function(id) return type(id) == "string" or kinds.int.convert(id) ~= nil end),
  Active = kinds.bool,
  Position = kinds.vec2,
  Rotation = kinds.float,
  Scale = kinds.vec2,
}
local KEYS = { "Name", "Tag", "Id", "Active", "Position", "Rotation", "Scale", "Prefab", "Components", "Children" }
local BLANK = { Active = true, Position = vec.new2(0, 0), Rotation = 0, Scale = vec.new2(1, 1), written = 0 }

local nesting = 0 -- Of descriptions that components bring.

---A description may name a prefab, which is a description in turn, so each of the two modules needs the other.
local function plans() return require "neap.world.plans" end

---@param reading neap.Reading
---@param key string
---@param value any
---@return table list Empty when it is none.
local function list_at(reading, key, value)
  if value == nil then return NONE end
  if kinds.is_list(value) then return value end
  problems.add(
    reading,
    key,
    "expected a list, got %s",
    kinds.is_plain_table(value) and "named keys, or a gap such as null" or check.describe(value)
  )
  return NONE
end

---@param reading neap.Reading
---@param key string
---@param index integer
local function descend(reading, key, index)
  local keys = reading.keys
  keys[#keys + 1] = key
  keys[#keys + 1] = index
end

---@param reading neap.Reading
local function ascend(reading)
  local keys = reading.keys
  keys[#keys] = nil
  keys[#keys] = nil
end

---@param reading neap.Reading
---@param description any
---@return neap.Type?
local function type_of(reading, description)
  if not kinds.is_plain_table(description) then
    problems.add(reading, nil, "expected a component such as { Type = ... }, got %s", check.describe(description))
  elseif description.Type == nil then
    local near = check.nearest("Type", description)
    problems.add(reading, nil, "a component needs a Type%s", near and ', not "' .. near .. '"' or "")
  else
    local found, why = parts.find_type(description.Type)
    if not found then problems.add(reading, "Type", "%s", why) end
    return found
  end
end

---@param reading neap.Reading
---@param node neap.Node
---@param descriptions table[]
---@param index integer
local function read_components(reading, node, descriptions, index)
  local inherited, list = node.parts, {}
  for i = 1, #inherited do
    list[i] = inherited[i]
  end
  node.parts = list
  for i = 1, #descriptions do
    descend(reading, "Components", i)
    local of = type_of(reading, descriptions[i])
    if of then
      local at = 1
      while inherited[at] and inherited[at].type ~= of do
        at = at + 1
      end
      local base = inherited[at] and list[at]
      list[base and at or #list + 1] = parts.read(reading, descriptions[i], of, base, index)
    end
    ascend(reading)
  end
end

---@param node neap.Node
---@param child neap.Node
local function adopt(node, child)
  if node.children == NONE then node.children = {} end
  node.children[#node.children + 1] = child
  node.size, node.height = node.size + child.size, math.max(node.height, child.height + 1)
  node.levels = math.max(node.levels, child.levels)
end

---@param definition neap.Definition
---@param part neap.Part
---@return neap.Node[]?
---@return string? why
local function plan_children(definition, part) return plans().list(definition.children(parts.all_values(part))) end

---Adds the children that a built-in component brings, such as a map's objects.
---@param reading neap.Reading
---@param node neap.Node
---@param part neap.Part
local function bring_children(reading, node, part)
  local definition = (part.type --[[@as neap.Builtin]]).definition
  if not (definition and definition.children) then return end
  if nesting >= 16 then
    return problems.add(reading, nil, "%s: its objects bring it again, without end", part.type.name)
  end
  nesting = nesting + 1
  local ok, brought, why = pcall(plan_children, definition, part)
  nesting = nesting - 1
  if not ok then error(brought, 0) end
  if not brought then return problems.add(reading, nil, "%s: %s", part.type.name, why) end
  for _, child in ipairs(brought) do
    adopt(node, child)
  end
end

---@param reading neap.Reading
---@param node neap.Node
---@param description table
---@param index integer
local function read_values(reading, node, description, index)
  for key, value in next, description do
    local kind = VALUES[key]
    if kind then
      local converted, why = kind.convert(value)
      if why then problems.add(reading, key, "%s", why) end
      if not why then
        node[key], node.own[key] = converted, true
      end
    elseif key ~= "Prefab" and key ~= "Components" and key ~= "Children" then
      if key ~= "Version" or reading.keys[1] or not reading.file then
        problems.add(reading, key, "a description has no key %s%s", check.describe(key), check.suggest(key, KEYS))
      end
    end
  end
  if node.own.Id then
    local ids, id = reading.ids or {}, tostring(node.Id)
    reading.ids, ids[id] = ids, ids[id] == nil and index
  end
end

---@param reading neap.Reading
---@param description any
---@param index integer Its place in the depth-first order of the whole plan.
---@param depth integer
---@param base neap.Node? A prefab to put it over, in place of its own `Prefab`.
---@return neap.Node
local function read_node(reading, description, index, depth, base)
  if not kinds.is_plain_table(description) then
    problems.add(reading, nil, "expected a description of an entity, got %s", check.describe(description))
    description = NONE
  elseif depth > MAX_DEPTH then
    problems.add(reading, nil, "past the limit of %d levels of hierarchy", MAX_DEPTH)
    description = NONE
  end
  if description.Prefab ~= nil then
    local why = "the prefab is given twice" ---@type string?
    if not base then
      base, why = plans().prefab(description.Prefab)
    end
    if why then problems.add(reading, "Prefab", "%s", why) end
  end

  local from = base or BLANK
  ---@type neap.Node
  local node = {
    Active = from.Active,
    Position = from.Position,
    Rotation = from.Rotation,
    Scale = from.Scale,
    parts = from.parts or NONE,
    children = NONE,
    written = 0,
    size = 1,
    height = 1,
    levels = base and base.levels + 1 or 0,
    own = {},
    file = reading.file,
  }
  if base then
    node.Name, node.Tag, node.Id, node.base = base.Name, base.Tag, base.Id, base
  end
  read_values(reading, node, description, index)

  local first_pending = reading.pending and #reading.pending + 1 or 1
  local components = list_at(reading, "Components", description.Components)
  if components[1] ~= nil then read_components(reading, node, components, index) end
  for i = first_pending, base and reading.pending and #reading.pending or 0 do
    reading.pending[i].prefab = base
  end

  for i = 1, from.written do
    adopt(node, from.children[i])
  end
  local children = list_at(reading, "Children", description.Children)
  for i = 1, #children do
    descend(reading, "Children", i)
    adopt(node, read_node(reading, children[i], index + node.size, depth + 1))
    ascend(reading)
    if index + node.size > MAX_ENTITIES + 1 then break end
  end
  node.written = #node.children
  for i = 1, #node.parts do
    local of = node.parts[i].type
    node.class = node.class or of.is_behaviour and of --[[@as neap.Class]] or nil
    bring_children(reading, node, node.parts[i])
  end

  if depth <= MAX_DEPTH and base and depth + node.height - 1 > MAX_DEPTH or depth == 1 and node.height > MAX_DEPTH then
    problems.add(reading, nil, "past the limit of %d levels of hierarchy", MAX_DEPTH)
  elseif index + node.size > MAX_ENTITIES + 1 then
    problems.add(reading, nil, "past the limit of 2,000,000 live entities")
  end
  return node
end

---Finds what each `Id` means: an entity of the same file or, failing that, of the prefab that is being overridden.
---@param reading neap.Reading
local function resolve_references(reading)
  if not reading.pending then return end
  local ids = reading.ids or NONE
  for _, pending in ipairs(reading.pending) do
    for _, reference in ipairs(pending.references) do
      local id, inner = reference.id, pending.prefab and pending.prefab.ids or NONE
      local target = ids[id]
      if target == nil and inner[id] then target = pending.from + inner[id] - 1 end
      if target then
        reference.offset = target - pending.from
      else
        reading.keys = pending.keys
        local why = target == nil and 'no entity here has the Id "%s"%s' or 'several entities have the Id "%s"%s'
        problems.add(reading, pending.key, why, id, target == nil and check.suggest(id, ids) or "")
      end
    end
  end
end

---@param reading neap.Reading
---@param description any
---@param base neap.Node? A prefab to put it over.
---@return neap.Node
function nodes.read_tree(reading, description, base)
  local node = read_node(reading, description, 1, 1, base)
  resolve_references(reading)
  return node
end

---@param reading neap.Reading
---@param descriptions any
---@param key string
---@return neap.Node[]
function nodes.read_trees(reading, descriptions, key)
  descriptions = list_at(reading, key, descriptions)
  if #descriptions > MAX_ENTITIES then
    problems.add(reading, nil, "past the limit of 2,000,000 live entities")
    return NONE
  end
  local roots, index = {}, 1
  for i, description in ipairs(descriptions) do
    descend(reading, key, i)
    roots[i] = read_node(reading, description, index, 1)
    index = index + roots[i].size
    ascend(reading)
  end
  resolve_references(reading)
  return roots
end

---@param of neap.Type
---@param properties table
---@return neap.Node
function nodes.read_component(of, properties)
  local reading = { file = false, keys = {} }
  local node = read_node(reading, NONE, 1, 1)
  node.parts = { parts.read(reading, properties, of, nil, 1) }
  bring_children(reading, node, node.parts[1])
  resolve_references(reading)
  return node
end

nodes.VALUES, nodes.BLANK = VALUES, BLANK

return nodes
