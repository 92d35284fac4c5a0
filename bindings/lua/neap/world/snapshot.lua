-- Describes live entities as plain data, in the shape that scenes have.
local C = require "neap.c"
local color = require "neap.color"
local context = require "neap.context"
local kinds = require "neap.kinds"
local log = require "neap.log"
local plans = require "neap.world.plans"
local registry = require "neap.world.registry"
local transform = require "neap.world.transform"
local vec = require "neap.vec"

local world = context.world

local snapshot = {}

---@class neap.Taking
---@field descriptions table<Entity, table> Of each entity that is in the snapshot.
---@field entities neap.EntityHandle[] Those, depth first.
---@field uses table<string, integer> How many have each `Id`.
---@field made_up integer

---@param taking neap.Taking
---@param entity neap.EntityHandle
---@return table description Without its components.
local function outline(taking, entity)
  local shared, children = entity._transform, {}
  local sum = shared.X + shared.Y + shared.Rotation + shared.ScaleX + shared.ScaleY
  if sum - sum ~= 0 then transform.getters.WorldPosition(shared) end -- Reading it undoes the NaN.
  local description = {
    Name = rawget(entity, "_name"),
    Tag = rawget(entity, "_tag"),
    Id = entity.Id,
    Position = { shared.X, shared.Y },
    Rotation = shared.Rotation ~= 0 and shared.Rotation or nil,
    Scale = (shared.ScaleX ~= 1 or shared.ScaleY ~= 1) and { shared.ScaleX, shared.ScaleY } or nil,
  }
  if not entity.Active then description.Active = false end
  if entity.Id then taking.uses[tostring(entity.Id)] = (taking.uses[tostring(entity.Id)] or 0) + 1 end
  taking.descriptions[entity], taking.entities[#taking.entities + 1] = description, entity
  for child in registry.children(entity._slot) do
    if child.IsAlive then children[#children + 1] = outline(taking, child) end
  end
  description.Children = children[1] and children or nil
  return description
end

---@param taking neap.Taking
---@param entity Entity
---@return (string|number)? id One that names it alone; nil if it is not in the snapshot.
local function id_of(taking, entity)
  local description, uses = taking.descriptions[entity], taking.uses
  if not description then return nil end
  local old = description.Id and tostring(description.Id)
  if old and uses[old] == 1 then return description.Id end
  if old then uses[old] = uses[old] - 1 end
  repeat
    taking.made_up = taking.made_up + 1
    description.Id = (old or "") .. "#" .. taking.made_up
  until not uses[description.Id]
  uses[description.Id] = 1
  return description.Id
end

---@param taking neap.Taking
---@param kind neap.Kind
---@param value any
---@return any plain
---@return string? why
local function flatten(taking, kind, value)
  if kind.name == "entity" and kinds.is_entity(value) then return id_of(taking, value) end
  if kind.element and kinds.is_list(value) then
    local list = {}
    for i = 1, #value do
      local item, why = flatten(taking, kind.element, value[i])
      if why then return nil, "item " .. i .. ": " .. why end
      list[#list + 1] = item
    end
    return list
  end
  local converted, why = kind.convert(value)
  if vec.is2(converted) then return { converted.X, converted.Y } end
  if vec.is3(converted) then return { converted.X, converted.Y, converted.Z } end
  if color.is(converted) then return { converted.R, converted.G, converted.B, converted.A } end
  return converted, why
end

---@param taking neap.Taking
---@param component table
---@return table
local function describe_component(taking, component)
  local of = getmetatable(component)
  local description = { Type = of.name }
  if not component.Enabled then description.Enabled = false end

  local function keep(name, kind, value)
    local plain, why = flatten(taking, kind, value)
    if why and kind.name == "int" and type(value) == "number" then
      log.warn_once(("Scene.Snapshot rounds %s.%s: %s"):format(of.name, name, why), "round " .. of.name .. name)
      plain, why = flatten(taking, kind, math.floor(value + 0.5))
    end
    if why then log.warn_once(("Scene.Snapshot leaves out %s.%s: %s"):format(of.name, name, why)) end
    description[name] = plain
  end

  if of.is_behaviour then
    for _, name in ipairs(of.field_names) do
      keep(name, of.fields[name].kind, rawget(component, name))
    end
    return description
  end
  for _, property in ipairs(of.definition.properties) do
    if not property.readonly and property.saved ~= false then
      local value = component.__state[property[1]]
      if property.get and not property.stored then value = property.get(component.__state) end
      if value ~= nil then keep(property[1], property[2], value) end
    end
  end
  return description
end

---@param roots neap.EntityHandle[]
---@return table[] descriptions
local function describe_all(roots)
  local taking, descriptions = { descriptions = {}, entities = {}, uses = {}, made_up = 0 }, {}
  for i, root in ipairs(roots) do
    descriptions[i] = outline(taking, root)
  end
  for _, entity in ipairs(taking.entities) do
    local components = {}
    for i = 1, #entity do
      if entity[i].IsAlive then components[#components + 1] = describe_component(taking, entity[i]) end
    end
    taking.descriptions[entity].Components = components[1] and components or nil
  end
  return descriptions
end

---@param entity neap.EntityHandle
---@return table description Of it and its descendants. References to anything else are left out.
function snapshot.describe(entity) return describe_all({ entity })[1] end

---@return table scene
function snapshot.take()
  local roots = {}
  for root in registry.children(0) do
    local persistent = bit.band(world.entities[root._slot].flags, C.NEAP_PERSISTENT) ~= 0
    if root.IsAlive and not persistent then roots[#roots + 1] = root end
  end
  return { Version = plans.VERSION, Entities = describe_all(roots) }
end

return snapshot
