-- Keeps the entities that a map spawned in step with its objects.
local blueprints = require "neap.maps.blueprints"
local kinds = require "neap.kinds"
local plans = require "neap.world.plans"
local spawn = require "neap.world.spawn"
local tile_sprites = require "neap.maps.tile_sprites"

local population = {}

---@param state neap.Tilemap
---@return table<string, Entity> by_id The living children, by the ids of their objects.
local function census(state)
  local by_id = {}
  for _, child in ipairs(state.entity:Children()) do
    -- A snapshot tells two maps' ids apart as "7#1".
    local id = child.IsAlive and child.Id and tostring(child.Id):match("^[^#]*")
    if id then by_id[id] = child end
  end
  return by_id
end

---Sets each value on every behaviour, at or below the entity, that declares it.
---@param entity any
---@param values table<string, any>
---@param by_id table<string, Entity>
local function set_fields(entity, values, by_id)
  local function reference(id) return by_id[id] end
  for i = 1, #entity do
    local class = getmetatable(entity[i])
    for _, name in ipairs(class.field_names or {}) do
      local kind, value = class.fields[name].kind, blueprints.value_for(class, name, values)
      if value ~= nil then rawset(entity[i], name, (kind.convert(blueprints.fit(kind, value, reference)))) end
    end
  end
  for _, child in ipairs(entity:Children()) do
    set_fields(child, values, by_id)
  end
end

---Sets the fields that the descriptions of newly built objects could not.
---@param state neap.Tilemap
---@param list neap.Blueprint[]
function population.complete(state, list)
  local by_id
  for _, blueprint in ipairs(list) do
    if blueprint.reaches_further then
      by_id = by_id or census(state)
      local entity = by_id[blueprint.object.id]
      if entity then set_fields(entity, blueprint.values, by_id) end
    end
  end
end

---Once the components of its objects exist.
---@param state neap.Tilemap
function population.dress(state)
  if state.blueprints[1] then tile_sprites.attach(state, census(state)) end
end

---@param old neap.Blueprint
---@param new neap.Blueprint
---@return boolean
local function needs_respawning(old, new)
  if old.object.class ~= new.object.class or old.tile ~= new.tile then return true end
  for name in next, old.values do
    if new.values[name] == nil then return true end
  end
  return false
end

---Gives a living entity what was edited in its object.
---@param entity Entity
---@param old neap.Blueprint
---@param new neap.Blueprint
---@param by_id table<string, Entity>
local function amend(entity, old, new, by_id)
  local before, after, edited = old.description, new.description, {}
  if after.Name ~= before.Name then entity.Name = after.Name or "" end
  if after.Rotation ~= before.Rotation then entity.Transform.Rotation = after.Rotation or 0 end
  if not kinds.equal(after.Position, before.Position) then
    entity.Transform.Position = after.Position
    entity.Transform:Teleport(entity.Transform.WorldPosition)
  end
  for name, value in next, new.values do
    if not kinds.equal(value, old.values[name]) then edited[name] = value end
  end
  set_fields(entity, edited, by_id)
end

---A copy of a blueprint in which references to objects that are not being spawned are to their entities.
---@param blueprint neap.Blueprint
---@param reference fun(id: string): any
---@return neap.Blueprint
local function rebind(blueprint, reference)
  local copy = { line = blueprint.line, description = kinds.copy(blueprint.description) }
  for _, component in ipairs(copy.description.Components) do
    local fields = type(component.Type) == "table" and getmetatable(component.Type).record.fields or {}
    for name, field in next, fields do
      component[name] = blueprints.fit(field.kind, component[name], reference)
    end
  end
  return copy
end

---@param state neap.Tilemap
---@param list neap.Blueprint[]
---@param by_id table<string, Entity> Those that live on.
local function spawn_more(state, list, by_id)
  local is_new, rebound = {}, {}
  for _, blueprint in ipairs(list) do
    is_new[blueprint.object.id or blueprint] = true
  end
  for i, blueprint in ipairs(list) do
    rebound[i] = rebind(blueprint, function(id) return is_new[id] and id or by_id[id] end)
  end
  spawn.children("Tilemap", state.entity, assert(plans.list(blueprints.descriptions(state.map, rebound))))
  population.complete(state, list)
end

---Goes from the objects of `before` to those of `state.blueprints`. This calls game code.
---@param state neap.Tilemap
---@param before neap.Blueprint[]
---@param is_same_map boolean Whether an id means the same object in both.
function population.update(state, before, is_same_map)
  local by_id, old_by_id, fresh, kept = census(state), {}, {}, {}
  for _, old in ipairs(is_same_map and before or {}) do
    old_by_id[old.object.id or old] = old
  end
  for _, new in ipairs(state.blueprints) do
    local id = new.object.id
    local old = old_by_id[id]
    if old and not (by_id[id] and needs_respawning(old, new)) then
      kept[old] = new
    elseif id or not is_same_map then
      fresh[#fresh + 1] = new
    end
  end
  for _, old in ipairs(before) do
    local entity = not kept[old] and by_id[old.object.id]
    if entity then
      by_id[old.object.id] = nil
      entity:Destroy()
    end
  end
  if fresh[1] then spawn_more(state, fresh, by_id) end
  by_id = state.entity.IsAlive and census(state) or {}
  for _, old in ipairs(before) do
    local entity = kept[old] and by_id[old.object.id]
    if entity then amend(entity, old, kept[old], by_id) end
  end
  tile_sprites.attach(state, by_id)
end

return population
