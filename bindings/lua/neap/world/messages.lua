-- Messages: methods called by name, at once. A receiver's error never reaches the sender.
local C = require "neap.c"
local calls = require "neap.world.calls"
local check = require "neap.check"
local context = require "neap.context"
local guard = require "neap.guard"
local kinds = require "neap.kinds"
local log = require "neap.log"
local registry = require "neap.world.registry"
local waits = require "neap.tasks.waits"

local getmetatable, rawget, type, xpcall = debug.getmetatable, rawget, type, xpcall
local world, state, trace, enter = context.world, guard.state, guard.trace, guard.enter
local running, ENTITY = registry.running, kinds.entity_metatable

local messages = {}

---@param call string
---@param name any
local function check_name(call, name)
  if type(name) ~= "string" then check.fail("%s: expected a message's name, got %s", call, check.describe(name)) end
end

---@param call string
---@param behaviour table
---@param fn function
---@param name string
---@param ... any
local function deliver(call, behaviour, fn, name, ...)
  local depth = enter(call)
  local ok, report = xpcall(fn, trace, behaviour, ...)
  state.depth = depth
  if not ok then calls.failed(behaviour, name, report) end
end

---@param component table?
---@param name string
---@param ... any
---@return integer answered
local function offer(component, name, ...)
  local fn = component and getmetatable(component).messages[name]
  if not (component and fn and running[component.__slot]) then return 0 end
  deliver("SendMessage", component, fn, name, ...)
  return 1
end

---@param entity neap.EntityHandle
---@param name string
---@param ... any
---@return integer answered
local function send_to_each(entity, name, ...)
  -- Compiled code does best without a loop. A component that a receiver adds is too late for this message.
  local count, a, b, c, d = #entity, rawget(entity, 1), rawget(entity, 2), rawget(entity, 3), rawget(entity, 4)
  local answered = offer(a, name, ...) + offer(b, name, ...) + offer(c, name, ...) + offer(d, name, ...)
  for i = 5, count do
    answered = answered + offer(entity[i], name, ...)
  end
  return answered
end

---Entity:SendMessage
---@param entity any
---@param name any
---@param ... any
---@return integer answered
function messages.send(entity, name, ...)
  local sole = type(entity) == "table" and rawget(entity, "_sole")
  local fn, depth = sole and getmetatable(sole).messages[name], state.depth
  if fn and depth > 0 and depth < state.limit then
    state.depth = depth + 1
    local ok, report = xpcall(fn, trace, sole, ...)
    state.depth = depth
    return ok and 1 or calls.failed(sole, name, report) or 1
  end
  if getmetatable(entity) ~= ENTITY then check.bad_self("Entity:SendMessage", entity) end
  check_name("Entity:SendMessage", name)
  return (send_to_each(entity, name, ...))
end

---Behaviour:InvokeMessage
---@param behaviour table Not torn down.
---@param name any
---@param ... any
---@return boolean answered
function messages.invoke(behaviour, name, ...)
  check_name("Behaviour:InvokeMessage", name)
  local fn = getmetatable(behaviour).messages[name]
  if not fn or not registry.component_is_alive(behaviour.__slot) then return false end
  deliver("InvokeMessage", behaviour, fn, name, ...)
  return true
end

---Appends the behaviours at and below an entity that have the message, parents first.
---@param slot integer
---@param name string
---@param found table[]
local function collect(slot, name, found)
  local entity = registry.entities[slot]
  for i = 1, entity and #entity or 0 do
    local class = getmetatable(entity[i])
    if class.is_behaviour and class.messages[name] then found[#found + 1] = entity[i] end
  end
  local child = C.neap_world_first_child(world, slot)
  while child ~= 0 do
    collect(child, name, found)
    child = world.entities[child].next
  end
end

---Reaches those that were there when it began, and still run when their turn comes.
---@param call string
---@param slot integer An entity's, or 0 for everyone.
---@param name any
---@param ... any
---@return integer answered
function messages.broadcast(call, slot, name, ...)
  check_name(call, name)
  local receivers, answered = {}, 0
  collect(slot, name, receivers)
  for i = 1, #receivers do
    local behaviour = receivers[i]
    local fn = running[behaviour.__slot] and getmetatable(behaviour).messages[name]
    if fn then
      answered = answered + 1
      deliver(call, behaviour, fn, name, ...)
    end
  end
  return answered
end

---Entity:PostMessage
---@param entity neap.EntityHandle
---@param name any
---@param ... any
function messages.post(entity, name, ...)
  check_name("Entity:PostMessage", name)
  waits.post(messages.send, entity, name, ...)
end

---Sends, from a phase, a message that an asset names. It warns once if the entity has nobody who could answer.
---@param entity neap.EntityHandle
---@param name string
---@param ... any
---@return integer answered
function messages.from_asset(entity, name, ...)
  state.turn = state.turn + 1
  local answered = messages.send(entity, name, ...)
  if answered > 0 or not registry.entity_is_alive(entity._slot) then return answered end
  local known = {}
  for i = 1, #entity do
    for message in next, getmetatable(entity[i]).messages or {} do
      known[message] = true
    end
  end
  if not known[name] then
    local owner = entity.Name == "" and "an entity" or '"' .. entity.Name .. '"'
    local text = ('no behaviour of %s answers the message "%s"%s'):format(owner, name, check.suggest(name, known))
    log.warn_once(text, "message " .. name)
  end
  return 0
end

return messages
