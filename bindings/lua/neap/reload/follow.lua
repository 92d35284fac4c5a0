-- Works out which of a prefab's edited values an instance takes: those that it was not given, and has not changed.
local kinds = require "neap.kinds"
local parts = require "neap.world.parts"
local registry = require "neap.world.registry"
local vec = require "neap.vec"

local follow = {}

local TOLERANCE = 1e-6

---@param expected any
---@param actual any
---@return boolean holds Allowing for a number that has been through the physics or the transform and back.
local function still_holds(expected, actual)
  if type(expected) == "number" and type(actual) == "number" and math.abs(expected - actual) <= TOLERANCE then
    return true
  end
  if vec.is2(expected) and vec.is2(actual) then
    return still_holds(expected.X, actual.X) and still_holds(expected.Y, actual.Y)
  end
  return kinds.equal(expected, actual)
end

local ENTITY_KEYS = { "Name", "Tag", "Position", "Rotation", "Scale", "Active" }

---@param entity any
---@param key string
---@return any
local function get_value(entity, key)
  local transform = entity.Transform
  if key == "Scale" then return vec.new2(transform.ScaleX, transform.ScaleY) end
  return (key == "Position" or key == "Rotation") and transform[key] or entity[key]
end

---@param entity any
---@param key string
---@param value any
local function set_value(entity, key, value)
  if not entity.IsAlive then return end
  if key == "Scale" then
    entity.Transform.ScaleX, entity.Transform.ScaleY = value.X, value.Y
  elseif key == "Position" or key == "Rotation" then
    entity.Transform[key] = value
  else
    entity[key] = value
  end
end

---@param node neap.Node
---@param key string
---@return any value As the entity reads it back.
local function planned_for(node, key) return (key == "Name" or key == "Tag") and (node[key] or "") or node[key] end

---@param entity neap.EntityHandle
---@param old neap.Node
---@param new neap.Node
---@param given table<any, true>
---@param changes function[]
function follow.entity(entity, old, new, given, changes)
  for _, key in ipairs(ENTITY_KEYS) do
    local is_edited = not given[key] and not kinds.equal(old[key], new[key])
    if is_edited and still_holds(planned_for(old, key), get_value(entity, key)) then
      changes[#changes + 1] = function() set_value(entity, key, planned_for(new, key)) end
    end
  end
end

---@param value any
---@param convert fun(item: any): any
---@return any value With each item converted, if it is a list.
local function map(value, convert)
  if not kinds.is_plain_table(value) then return convert(value) end
  local list = {}
  for i = 1, #value do
    list[#list + 1] = map(value[i], convert)
  end
  return list
end

---@param value any
---@return any id For a reference or an entity.
local function id_of(value)
  if parts.is_reference(value) then return value.id end
  return kinds.is_entity(value) and value.Id and tostring(value.Id) or value
end

---@param entity any
---@param id string
---@return any entity It or the first below it with that Id.
local function find_below(entity, id)
  if id_of(entity) == id then return entity end
  for child in registry.children(entity._slot) do
    local found = child.IsAlive and find_below(child, id)
    if found then return found end
  end
end

---@param entity any
---@param id string
---@return any entity The nearest in its hierarchy, which is the one of the same instance of the prefab.
local function find_near(entity, id) return entity and (find_below(entity, id) or find_near(entity.Parent, id)) end

---@param part neap.Part
---@param key any
---@return any value What the part makes it, with Ids for entities.
---@return boolean is_reference
local function planned(part, key)
  if part.references and part.references[key] then return map(part.references[key], id_of), true end
  if part.values[key] ~= nil then return part.values[key], false end
  local of = part.type --[[@as any]]
  local declared = (of.fields or of.properties)[key]
  return declared and declared.default, false
end

---@param component any
---@param key any
---@param planned_value any
---@return any
local function running_value(component, key, planned_value)
  if getmetatable(component).is_behaviour then return rawget(component, key) end
  -- Unset, a property may read as something worked out, as a sprite's Size does.
  if planned_value == nil then return component.__state[key] end
  return component[key]
end

---@param old neap.Part
---@param new neap.Part
---@return any[] keys That either gives, in a fixed order.
local function keys_of(old, new)
  local given = {}
  for _, source in ipairs({ old.values, new.values, old.references or {}, new.references or {} }) do
    for key in next, source do
      given[key] = type(key) == "string" or nil
    end
  end
  return kinds.sorted_keys(given)
end

---@param component any
---@param edited { key: any, value: any, is_reference: boolean }[]
local function assign(component, edited)
  ---@param edit table
  local function set(edit)
    local value = kinds.copy(edit.value)
    if edit.is_reference then value = map(value, function(id) return find_near(component.Entity, id) end) end
    component[edit.key] = value
  end

  -- One property may be refused until another has been set, as a minimum above the old maximum is.
  local refused = {}
  for _, edit in ipairs(component.IsAlive and edited or {}) do
    if not pcall(set, edit) then refused[#refused + 1] = edit end
  end
  for _, edit in ipairs(refused) do
    set(edit)
  end
end

---@param component any
---@param old neap.Part
---@param new neap.Part
---@param given table<any, true>
---@param changes function[]
function follow.component(component, old, new, given, changes)
  local edited = {}
  for _, key in ipairs(keys_of(old, new)) do
    local before, was_reference = planned(old, key)
    local after, is_reference = planned(new, key)
    if not given[key] and not kinds.equal(before, after) then
      local running = running_value(component, key, before)
      if still_holds(before, was_reference and map(running, id_of) or running) then
        edited[#edited + 1] = { key = key, value = after, is_reference = is_reference }
      end
    end
  end
  if old.enabled ~= new.enabled and not given.Enabled and component.Enabled == old.enabled then
    edited[#edited + 1] = { key = "Enabled", value = new.enabled }
  end
  if edited[1] then changes[#changes + 1] = function() assign(component, edited) end end
end

return follow
