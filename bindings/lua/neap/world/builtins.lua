-- Turns each table in neap/components into a type of component. docs/architecture.md describes those tables.
local C = require "neap.c"
local check = require "neap.check"
local classes = require "neap.world.classes"
local component = require "neap.world.component"
local context = require "neap.context"
local host = require "neap.host"
local kinds = require "neap.kinds"
local registry = require "neap.world.registry"

local getmetatable, type = debug.getmetatable, type
local world = context.world

---@class neap.Property
---@field [1] string
---@field [2] neap.Kind
---@field default any
---@field get (fun(state: any): any)?
---@field set (fun(state: any, value: any): string?)?
---@field readonly boolean?
---@field saved boolean?
---@field stored boolean?
---@field hints table?

---@class neap.Definition
---@field properties neap.Property[]
---@field methods table<string, function>?
---@field check (fun(values: table): string?)?
---@field children (fun(values: table): table[]?)?
---@field create fun(state: any)?
---@field running fun(state: any, on: boolean)?
---@field added fun(state: any)?
---@field removed fun(state: any)?
---@field reparented fun(state: any)?
---@field teleported fun(state: any)?
---@field free fun(state: any)?

---@class neap.Builtin: neap.Type
---@field definition neap.Definition
---@field properties table<string, neap.Property>
---@field messages table Empty.
---@field shared { __index: table } The metatable of its states, which gives the defaults that are no tables.
---@field unshared neap.Property[] Those whose defaults are.
---@field methods table<string, function> As scripts call them.

local builtins = {}

local loaded = classes.builtins
for _, file in ipairs(host.embedded) do
  local name = file:match("^neap/components/(%u%w*)%.lua$")
  if name then loaded[name] = false end
end

---@return string[] names Sorted.
function builtins.names() return kinds.sorted_keys(loaded) end

---The private state of a built-in component, for the modules that implement them.
---@param self table
---@return any
function builtins.state_of(self) return self.__state end

---@param self table
---@param member string
---@return any state Raises after teardown.
local function live_state(self, member)
  if self.__slot < 0 then component.slot_of(self, member) end
  return self.__state
end

local getters = {
  IsAlive = component.getters.IsAlive,
  Enabled = component.getters.Enabled,
  Entity = function(self) return live_state(self, "Entity").entity end,
  Transform = function(self) return live_state(self, "Transform").entity._transform end,
}

---@param self table
---@param key any
---@return any
local function read(self, key)
  local builtin = getmetatable(self)
  local method = builtin.methods[key]
  if method then return method end
  local property = builtin.properties[key]
  if property then
    local state = live_state(self, key)
    if property.get then return (property.get(state)) end
    -- A copy, since changing the stored table would bypass its check.
    return (kinds.copy(state[key]))
  end
  if not getters[key] then check.unknown(builtin.name, key, builtin.properties, builtin.methods, getters) end
  return (getters[key](self))
end

---Gives a state the defaults as its own, so that one can be set to nil.
---@param state table
local function stop_sharing(state)
  local shared = getmetatable(state)
  for key, default in next, shared and shared.__index or {} do
    if rawget(state, key) == nil then state[key] = default end
  end
  setmetatable(state, nil)
end

---@param self table
---@param key any
---@param value any
local function write(self, key, value)
  local builtin = getmetatable(self)
  local property = builtin.properties[key]
  if not property or property.readonly then
    if key == "Enabled" then return component.set_enabled(self, value) end
    if property or getters[key] or builtin.methods[key] then check.fail("%s.%s is read-only", builtin.name, key) end
    check.unknown(builtin.name, key, builtin.properties, getters)
  end
  local state = live_state(self, key)
  local converted, why = property[2].convert(value)
  if why then check.fail("%s.%s: %s", builtin.name, key, why) end
  local old = state[key]
  if converted == nil and property.default ~= nil then stop_sharing(state) end
  state[key] = converted
  if not property.set then return end
  why = property.set(state, converted)
  if type(why) ~= "string" then return end
  state[key] = old
  check.fail("%s.%s: %s", builtin.name, key, why)
end

---Keeps the script's frame on the stack while a method runs, which a tail call would not.
---@param ... any
---@return any ...
local function pass(...) return ... end

---@param name string
---@param definition neap.Definition
---@return neap.Builtin
local function define(name, definition)
  ---@type neap.Builtin
  local builtin = {
    __neap_type = true,
    __name = name,
    __index = read,
    __newindex = write,
    name = name,
    id = C.neap_world_add_class(world, false),
    is_a = { [name] = true },
    is_behaviour = false,
    definition = definition,
    properties = {},
    methods = {},
    messages = {},
    shared = { __index = {} },
    unshared = {},
  }
  rawset(builtin, "__metatable", builtin)
  C.neap_class_set_hook(world, builtin.id, C.NEAP_HOOK_ADDED_TO_SCENE, definition.added ~= nil)
  C.neap_class_set_hook(world, builtin.id, C.NEAP_HOOK_REMOVING_FROM_SCENE, definition.removed ~= nil)
  for _, property in ipairs(definition.properties) do
    builtin.properties[property[1]] = property
    if type(property.default) == "table" then
      table.insert(builtin.unshared, property)
    else
      builtin.shared.__index[property[1]] = property.default
    end
  end
  for key, method in next, component.methods do
    builtin.methods[key] = method
  end
  for key, method in next, definition.methods or {} do
    builtin.methods[key] = function(self, ...)
      if getmetatable(self) ~= builtin then check.bad_self(name .. ":" .. key, self) end
      return pass(method(live_state(self, key), ...))
    end
  end
  return builtin
end

---@param name any
---@return neap.Builtin?
function builtins.find(name)
  if loaded[name] == false then loaded[name] = define(name, require("neap.components." .. name)) end
  return loaded[name] or nil
end

---Makes an empty table hold each property's default. Most are shared, which keeps a component small and quick to make.
---@param values table
---@param builtin neap.Builtin
---@return table values
function builtins.give_defaults(values, builtin)
  local unshared = builtin.unshared
  for i = 1, #unshared do
    values[unshared[i][1]] = kinds.copy(unshared[i].default)
  end
  return setmetatable(values, builtin.shared)
end

---Tells the built-in components at and below an entity.
---@param slot integer
---@param event "reparented"|"teleported"
function builtins.notify(slot, event)
  local entity = registry.entities[slot]
  for i = 1, #entity do
    local definition = getmetatable(entity[i]).definition
    if definition and definition[event] then definition[event](entity[i].__state) end
  end
  local child = C.neap_world_first_child(world, slot)
  while child ~= 0 do
    builtins.notify(child, event)
    child = world.entities[child].next
  end
end

return builtins
