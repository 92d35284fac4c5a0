-- Builds plans. Everything is made and its fields are set before any hook runs.
local new_table = require "table.new"
local C = require "neap.c"
local behaviour = require "neap.world.behaviour"
local builtins = require "neap.world.builtins"
local calls = require "neap.world.calls"
local check = require "neap.check"
local context = require "neap.context"
local guard = require "neap.guard"
local kinds = require "neap.kinds"
local labels = require "neap.world.labels"
local parts = require "neap.world.parts"
local plans = require "neap.world.plans"
local registry = require "neap.world.registry"
local send = require("neap.world.messages").send
local sketch = require "neap.world.sketch"
local stock = require "neap.world.stock"

local next, rawset, setmetatable, type = next, rawset, setmetatable, type
local world, state, ENTITY = context.world, guard.state, kinds.entity_metatable
local entities, components, owners = registry.entities, registry.components, registry.owners
local running, positions, refresh = registry.running, registry.positions, registry.refresh
local world_spawn, add_component, open = C.neap_world_spawn, C.neap_world_add_component, C.neap_world_open
local MAX_ENTITIES, NOBODY, NONE = C.NEAP_MAX_ENTITIES, registry.NOBODY, {}

local spawn = {}

---@param node neap.Node
---@param parent integer
---@return neap.EntityHandle
local function make_entity(node, parent)
  local shared = stock.transform(node.class)
  shared.X, shared.Y, shared.Rotation, shared.ScaleX, shared.ScaleY =
    node.Position.X, node.Position.Y, node.Rotation, node.Scale.X, node.Scale.Y
  local slot = world_spawn(world, shared, parent, nil)
  -- The nil makes room for its first component. Finding SendMessage here spares a fifth of what a message costs.
  local entity = { nil, _slot = slot, _transform = shared, _sole = NOBODY, SendMessage = send } --[[@as any]]
  setmetatable(entity, ENTITY)
  entities[slot] = entity
  if node.Name then labels.set(entity, "_name", node.Name) end
  if node.Tag then labels.set(entity, "_tag", node.Tag) end
  if node.Id then rawset(entity, "_id", node.Id) end
  if not node.Active then C.neap_world_set_active(world, slot, false) end
  if context.reloads then registry.nodes[slot] = node end
  return entity
end

---@param value any A reference, an entity, or a list of these.
---@param made neap.EntityHandle[]
---@param index integer
---@return any
local function dereference(value, made, index)
  if parts.is_reference(value) then return made[index + value.offset] end
  if not kinds.is_plain_table(value) then return value end
  local list = {}
  for i = 1, #value do
    list[i] = dereference(value[i], made, index)
  end
  return list
end

---@param into table
---@param part neap.Part
---@param made neap.EntityHandle[]
---@param index integer
local function fill(into, part, made, index)
  local copied = part.copied or NONE
  for key, value in next, part.values do
    into[key] = copied[key] and kinds.copy(value) or value
  end
  for key, value in next, part.references or NONE do
    into[key] = dereference(value, made, index)
  end
end

---@param entity neap.EntityHandle
---@param part neap.Part
---@param slot integer
---@param made neap.EntityHandle[]
---@param index integer
---@return table
local function make_behaviour(entity, part, slot, made, index)
  local class = part.type --[[@as neap.Class]]
  local instance = stock.instance(class)
  instance.Entity, instance.Transform, instance.__slot = entity, entity._transform, slot
  if class.field_names[1] then behaviour.fill_defaults(instance, class) end
  if part.references or next(part.values) ~= nil then fill(instance, part, made, index) end
  local position = class.count + 1
  class.count, positions[slot] = position, position
  class.instances[position], class.ticking[position], class.slots[position] = instance, false, slot
  return instance
end

---@param entity neap.EntityHandle
---@param part neap.Part
---@param slot integer
---@param made neap.EntityHandle[]
---@param index integer
---@return table
local function make_builtin(entity, part, slot, made, index)
  local builtin = part.type --[[@as neap.Builtin]]
  local component = { __slot = slot, __state = false }
  local values = new_table(0, 8)
  values.entity, values.slot, values.id, values.is_running = entity, entity._slot, slot, false
  values.component, component.__state = component, builtins.give_defaults(values, builtin)
  fill(values, part, made, index)
  return component
end

-- The built-in components of the spawn in hand. No game code runs while it is in use, so one list serves them all.
local unfinished, unfinished_count = {}, 0

---@param entity neap.EntityHandle
---@param part neap.Part
---@param made neap.EntityHandle[]
---@param index integer
local function make_component(entity, part, made, index)
  local of = part.type
  local slot = add_component(world, entity._slot, of.id, part.enabled)
  local component =
    setmetatable((of.is_behaviour and make_behaviour or make_builtin)(entity, part, slot, made, index), of)
  rawset(entity, #entity + 1, component)
  components[slot], owners[slot], running[slot] = component, entity, false
  if context.reloads then registry.origins[slot] = part end
  if of.is_behaviour then
    refresh(slot)
  else
    unfinished_count = unfinished_count + 1
    unfinished[unfinished_count] = slot
  end
end

local function finish_builtins()
  local count = unfinished_count
  unfinished_count = 0
  for i = 1, count do
    local component = components[unfinished[i]]
    local create = getmetatable(component).definition.create
    if create then create(component.__state) end
  end
  for i = 1, count do
    refresh(unfinished[i])
  end
end

---Makes the entities of some trees, and appends them and their nodes in depth-first order.
---@param roots neap.Node[]
---@param parent integer
---@param made neap.EntityHandle[]
---@param nodes neap.Node[]
local function make_trees(roots, parent, made, nodes)
  for i = 1, #roots do
    local index = #made + 1
    made[index], nodes[index] = make_entity(roots[i], parent), roots[i]
    if roots[i].size > 1 then make_trees(roots[i].children, made[index]._slot, made, nodes) end
  end
end

---@param made neap.EntityHandle[]
---@param nodes neap.Node[]
---@return integer count
local function make_components(made, nodes)
  local count = 0
  for index = 1, #made do
    local list = nodes[index].parts
    for i = 1, #list do
      make_component(made[index], list[i], made, index)
    end
    count = count + #list
  end
  finish_builtins()
  return count
end

---Builds everything but the root's entity, and runs the opening hooks.
---@param node neap.Node
---@param entity neap.EntityHandle
local function complete(node, entity)
  local first = node.parts[1]
  if node.size == 1 and first and not node.parts[2] and first.type.is_behaviour and not first.references then
    -- The commonest spawn by far, and compiled code does best without a loop.
    make_component(entity, first, NONE, 1)
    calls.run(open(world, 1))
    return
  end
  local made, nodes = { entity }, { node }
  if node.size > 1 then make_trees(node.children, entity._slot, made, nodes) end
  calls.run(open(world, make_components(made, nodes)))
end

---@param call string
---@param size integer
local function check_room(call, size)
  if world.entity_count + size > MAX_ENTITIES then check.fail("%s: past the limit of 2,000,000 live entities", call) end
end

---Entity.Spawn
---@param source any A description, or a prefab's path.
---@param overrides any
---@return Entity
function spawn.entity(source, overrides)
  local node, why, root
  -- A reload needs to know what each entity was given, which only a plan of its own can tell.
  if type(source) == "string" then
    node, why = plans.prefab(source)
    if node and overrides ~= nil then
      root = not context.reloads and sketch.placement(overrides, node)
      if not root then
        node, why = plans.description(overrides, node)
      end
    end
  elseif overrides ~= nil then
    why = "overrides go with a prefab's path, not with " .. check.describe(source)
  else
    node = not context.reloads and sketch.description(source)
    if not node then
      node, why = plans.description(source)
    end
  end
  if not node then return check.fail("Entity.Spawn: %s", why) end

  check_room("Entity.Spawn", node.size)
  local depth = guard.enter("Entity.Spawn")
  local entity = make_entity(root or node, 0)
  complete(node, entity)
  state.depth = depth
  return entity
end

---Builds a node's parts and children on an entity that exists.
---@param call string
---@param entity neap.EntityHandle
---@param node neap.Node
local function extend(call, entity, node)
  -- Checking the node may have loaded scripts, which may have done anything.
  if not registry.entity_is_alive(entity._slot) then check.fail("%s: %s was destroyed", call, tostring(entity)) end
  if node.size > 1 then
    check_room(call, node.size - 1)
    if C.neap_world_depth(world, entity._slot) + node.height - 1 > C.NEAP_MAX_DEPTH then
      check.fail("%s: past the limit of %d levels of hierarchy", call, C.NEAP_MAX_DEPTH)
    end
  end
  local depth = guard.enter(call)
  complete(node, entity)
  state.depth = depth
end

---Entity:AddComponent
---@param entity neap.EntityHandle
---@param wanted any
---@param properties any
---@return table component
function spawn.component(entity, wanted, properties)
  local call, node = "Entity:AddComponent", nil
  local of, why = parts.find_type(wanted)
  if of and properties ~= nil and not kinds.is_plain_table(properties) then
    why = "expected a table of properties, got " .. check.describe(properties)
  elseif of then
    node, why = plans.component(of, properties or NONE)
  end
  if not node then return check.fail("%s: %s", call, why) end

  local index = #entity + 1
  extend(call, entity, node)
  return entity[index]
end

---Builds more children below an entity, as for a map's objects.
---@param call string
---@param entity neap.EntityHandle
---@param nodes neap.Node[] From `plans.list`.
function spawn.children(call, entity, nodes)
  local holder = { parts = NONE, children = nodes, size = 1, height = 1 }
  for _, node in ipairs(nodes) do
    holder.size, holder.height = holder.size + node.size, math.max(holder.height, node.height + 1)
  end
  extend(call, entity, holder --[[@as neap.Node]])
end

---Builds the roots of a scene together, from a phase.
---@param roots neap.Node[]
---@param persistent boolean? Whether they outlast scene changes.
---@return boolean? ok
---@return string? why
function spawn.scene(roots, persistent)
  local size = 0
  for _, root in ipairs(roots) do
    size = size + root.size
  end
  if world.entity_count + size > MAX_ENTITIES then return nil, "past the limit of 2,000,000 live entities" end
  local made, nodes = {}, {}
  make_trees(roots, 0, made, nodes)
  for _, entity in ipairs(persistent and made or NONE) do
    if not entity.Parent then C.neap_world_persist(world, entity._slot) end
  end
  calls.run_outermost(open(world, make_components(made, nodes)))
  return true
end

return spawn
