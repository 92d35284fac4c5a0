-- Lua's side of the C registry: the handle in each slot, and the copies that hot paths read, derived here alone.
--
-- An entity keeps its slot in `_slot` and a component in `__slot`. Teardown puts minus its serial there.
local C = require "neap.c"
local context = require "neap.context"
local kinds = require "neap.kinds"

local band, getmetatable = bit.band, debug.getmetatable
local world = context.world
local take_changed = C.neap_world_take_changed
local ALIVE, RUNNING, BEGUN = C.NEAP_ALIVE, C.NEAP_RUNNING, C.NEAP_STAGE_BEGUN

---@class neap.Type The metatable of a component: a neap.Class or a neap.Builtin.
---@field __neap_type true
---@field name string
---@field id integer In the C registry.
---@field is_a table<any, true?> The names and classes under which lookups find it.
---@field is_behaviour boolean

---An entity's components are its list part, in the order added.
---@class neap.EntityHandle: Entity
---@field _slot integer
---@field _transform any
---@field _sole table Its one running behaviour; else NOBODY, or SEVERAL if more than one has ever run at a time.
---@field [integer] table

-- All by slot, with false in a free one.
local entities = {} ---@type table<integer, any>
local components = {} ---@type table<integer, any>
local owners = {} ---@type table<integer, any> A component's entity.
local running = {} ---@type table<integer, boolean>
local positions = {} ---@type table<integer, integer> A behaviour's place in its class's lists.

-- They look like behaviours that have no messages.
local NOBODY, SEVERAL = setmetatable({}, { messages = {} }), setmetatable({}, { messages = {} })

local registry = {
  NOBODY = NOBODY,
  entities = entities,
  components = components,
  owners = owners,
  running = running,
  positions = positions,
  ---The node that built each entity and the part that built each component, kept while `context.reloads`.
  nodes = {}, ---@type table<integer, neap.Node|false>
  origins = {}, ---@type table<integer, neap.Part|false>
  ---False while everything that is not torn down is alive, which spares asking C.
  any_destroyed = false,
}

---@param value any
---@return neap.Type? type If the value is a behaviour or a built-in component.
function registry.type_of(value)
  local metatable = getmetatable(value)
  return type(metatable) == "table" and rawget(metatable, "__neap_type") and metatable or nil
end

---@param slot integer
---@return boolean
function registry.entity_is_alive(slot)
  return slot > 0 and (not registry.any_destroyed or band(world.entities[slot].flags, ALIVE) ~= 0)
end

---@param slot integer
---@return boolean
function registry.component_is_alive(slot)
  return slot > 0 and (not registry.any_destroyed or band(world.components[slot].flags, ALIVE) ~= 0)
end

---@param value any
---@return number? serial Its place in creation order, if it is an entity or a component, torn down or not.
function registry.serial_of(value)
  if kinds.is_entity(value) then
    local slot = value._slot
    return slot > 0 and world.entities[slot].serial or -slot
  elseif registry.type_of(value) then
    local slot = value.__slot
    return slot > 0 and world.components[slot].serial or -slot
  end
end

---@param slot integer An entity's, or 0 for the roots.
---@return fun(): any iterator Over its children in creation order, destroyed ones too. Change no parent meanwhile.
function registry.children(slot)
  local child = C.neap_world_first_child(world, slot)
  return function()
    if child == 0 then return nil end
    local entity = entities[child]
    child = world.entities[child].next
    return entity
  end
end

---@param slot integer
local function refresh(slot)
  local record = world.components[slot]
  local on = band(record.flags, RUNNING) ~= 0
  if on == running[slot] then return end
  running[slot] = on
  local component = components[slot]
  local class = getmetatable(component)
  if class.is_behaviour then
    local owner = owners[slot]
    if on then
      owner._sole = owner._sole == NOBODY and component or SEVERAL
    else
      owner._sole = owner._sole == component and NOBODY or SEVERAL
    end
    class.ticking[positions[slot]] = on and band(record.stages, BEGUN) ~= 0 and component
  else
    local state = component.__state
    state.is_running = on
    if class.definition.running then class.definition.running(state, on) end
  end
end
registry.refresh = refresh

---Brings the copies up to date after a change to the registry, before any hook hears of it.
function registry.sync()
  local slot = take_changed(world)
  if slot == 0 then return end
  refresh(slot) -- Most changes are to one component, and compiled code does best without a loop.
  slot = take_changed(world)
  while slot ~= 0 do
    refresh(slot)
    slot = take_changed(world)
  end
end

return registry
