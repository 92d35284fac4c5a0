-- Checks the description of one component into a part, from which it can be built without failing.
local builtins = require "neap.world.builtins"
local check = require "neap.check"
local classes = require "neap.world.classes"
local hooks = require "neap.world.hooks"
local kinds = require "neap.kinds"
local problems = require "neap.world.problems"

---@class neap.Part Never changed once it is checked, so prefabs share theirs.
---@field type neap.Type
---@field enabled boolean
---@field values table<any, any> What was given, at any layer.
---@field copied table<any, true>? The keys whose tables each instance gets a copy of.
---@field references table<string, any>? By key: a neap.Reference, or lists that hold them. Their values are set last.
---@field own table<any, true> The keys that this layer gave, "Enabled" among them.
---@field base neap.Part? The prefab's part that it was merged into.
---@field file string|false Where this layer is written.

---@class neap.Reference
---@field id string
---@field offset integer From the referring entity to its target, in the depth-first order of the tree.

local parts = {}

local REFERENCE = {}

---@param value any
---@return boolean
function parts.is_reference(value) return getmetatable(value) == REFERENCE end

---@param wanted any A built-in component's name, a class's name or a class.
---@return neap.Type?
---@return string? why
function parts.find_type(wanted)
  if type(wanted) == "string" then
    local found = builtins.find(wanted) or classes.by_name[wanted]
    if found then return found end
    return classes.find(wanted, builtins.names())
  end
  local class = classes.record_of(wanted)
  if class then return class end
  return kinds.refuse("a class or a type's name", wanted)
end

---@param kind neap.Kind
---@return boolean
local function holds_entities(kind)
  if kind.element then return holds_entities(kind.element) end
  return kind.name == "entity"
end

---Converts a value in which an `Id` may stand for an entity.
---@param kind neap.Kind
---@param value any
---@param found neap.Reference[] Gets each reference.
---@return any
---@return string? why
local function convert_references(kind, value, found)
  if kind.name == "entity" and (type(value) == "string" or type(value) == "number") then
    found[#found + 1] = setmetatable({ id = tostring(value), offset = 0 }, REFERENCE)
    return found[#found]
  end
  if not kind.element then return kind.convert(value) end
  local element = { name = "data", convert = function(item) return convert_references(kind.element, item, found) end }
  return kinds.list(element).convert(value)
end

---@param part neap.Part
---@param name any
---@param value any
---@param copied boolean
local function give(part, name, value, copied)
  part.values[name], part.own[name] = value, true
  if part.references then part.references[name] = nil end
  if copied and not part.copied then part.copied = {} end
  if part.copied then part.copied[name] = copied or nil end
end

---@param reading neap.Reading
---@param part neap.Part
---@param key string As written.
---@param name string
---@param kind neap.Kind
---@param value any
---@param index integer The entity's place in the tree.
local function give_checked(reading, part, key, name, kind, value, index)
  local found = holds_entities(kind) and {} or nil
  local converted, why
  if found then
    converted, why = convert_references(kind, value, found)
  else
    converted, why = kind.convert(value)
  end
  if why then return problems.add(reading, key, "%s.%s: %s", part.type.name, name, why) end
  if reading.visit then reading.visit(part, name, kind, converted, { unpack(reading.keys) }, key) end
  if not (found and found[1]) then return give(part, name, converted, kinds.is_plain_table(converted)) end

  give(part, name, nil, false)
  part.references = part.references or {}
  part.references[name] = converted
  reading.pending = reading.pending or {}
  table.insert(reading.pending, { references = found, from = index, keys = { unpack(reading.keys) }, key = key })
end

---@param class neap.Class
---@param key any
---@return string? name The field that was once called `key`.
local function renamed(class, key)
  for _, name in ipairs(class.field_names) do
    if class.fields[name].hints.FormerName == key then return name end
  end
end

---@param reading neap.Reading
---@param part neap.Part
---@param description table
---@param key any
---@param index integer
local function read_entry(reading, part, description, key, index)
  local class = part.type --[[@as neap.Class]]
  local value = description[key]
  local name = class.fields[key] and key or renamed(class, key)
  if name then
    if name ~= key and description[name] ~= nil then return end
    return give_checked(reading, part, key, name, class.fields[name].kind, value, index)
  end
  if hooks.reserved[key] then return problems.add(reading, key, "%s.%s is read-only", class.name, key) end
  if reading.file and problems.is_news(reading, class.name .. "." .. key) then
    problems.warn(
      reading,
      key,
      ('%s declares no field "%s"%s'):format(class.name, key, check.suggest(key, class.fields))
    )
  end
  give(part, key, value, reading.file ~= false and type(value) == "table")
end

---@param reading neap.Reading
---@param part neap.Part
---@param description table
---@param key any
---@param index integer
local function read_property(reading, part, description, key, index)
  local builtin = part.type --[[@as neap.Builtin]]
  local property = builtin.properties[key]
  if not property then
    local advice = check.suggest(key, builtin.properties)
    return problems.add(reading, key, "%s has no property %s%s", builtin.name, check.describe(key), advice)
  end
  if property.readonly then return problems.add(reading, key, "%s.%s is read-only", builtin.name, key) end
  give_checked(reading, part, key, key, property[2], description[key], index)
end

---@param part neap.Part
---@param reading neap.Reading
---@param description table Its `Type` is not read.
---@param index integer The entity's place in the tree.
function parts.read_into(part, reading, description, index)
  local of = part.type
  local read = of.is_behaviour and read_entry or read_property
  for key, value in next, description do
    if key == "Enabled" then
      local _, why = kinds.bool.convert(value)
      if why then problems.add(reading, key, "%s", why) end
      part.enabled, part.own.Enabled = value ~= false, true
    elseif key ~= "Type" then
      read(reading, part, description, key, index)
    end
  end

  local definition = not of.is_behaviour and (of --[[@as neap.Builtin]]).definition
  local why = definition and definition.check and definition.check(parts.all_values(part))
  if why then problems.add(reading, nil, "%s: %s", of.name, why) end
end

---@param reading neap.Reading
---@param description table Its `Type` is not read.
---@param of neap.Type
---@param base neap.Part? The prefab's part to merge it into.
---@param index integer The entity's place in the tree.
---@return neap.Part
function parts.read(reading, description, of, base, index)
  ---@type neap.Part
  local part = {
    type = base and base.type or of,
    enabled = not base or base.enabled,
    values = base and kinds.shallow_copy(base.values) or {},
    copied = base and base.copied and kinds.shallow_copy(base.copied),
    references = base and base.references and kinds.shallow_copy(base.references),
    own = {},
    base = base,
    file = reading.file,
  }
  parts.read_into(part, reading, description, index)
  return part
end

---@param part neap.Part Of a built-in component.
---@return table values Every property's, but for references.
function parts.all_values(part)
  local values = builtins.give_defaults({}, part.type --[[@as neap.Builtin]])
  for key, value in next, part.values do
    values[key] = value
  end
  return values
end

return parts
