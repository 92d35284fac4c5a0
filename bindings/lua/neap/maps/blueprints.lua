-- Works out which of a map's objects are spawned, and describes each as an entity.
local classes = require "neap.world.classes"
local files = require "neap.files"
local kinds = require "neap.kinds"
local log = require "neap.log"
local objects = require "neap.maps.objects"
local plans = require "neap.world.plans"
local properties = require "neap.maps.properties"
local scripts = require "neap.scripts"
local tile_sprites = require "neap.maps.tile_sprites"

local blueprints = {}

---@class neap.Blueprint
---@field object neap.MapObject
---@field line integer
---@field tile integer With its flips; 0 for none.
---@field description table
---@field values table<string, any> The object's properties.
---@field reaches_further boolean? Some belong to a behaviour that a description cannot address, such as a child's.

---@class neap.Spawnable What a class of objects stands for.
---@field prefab string?
---@field classes neap.Class[] Those that a description can address.
---@field further neap.Class[] The rest.
---@field fields table<string, string> The names of them all, also by their lower case.
---@field has_sprite boolean? Anywhere.
---@field root_has_sprite boolean?

---@param node neap.Node
---@param into neap.Spawnable
---@param addressed table<neap.Type, true>? For the root, whose first component of each type can be addressed.
local function survey(node, into, addressed)
  for _, part in ipairs(node.parts) do
    local of = part.type
    if of.is_behaviour then
      table.insert(addressed and not addressed[of] and into.classes or into.further, of)
      if addressed then addressed[of] = true end
    elseif of.name == "Sprite" then
      into.has_sprite, into.root_has_sprite = true, into.root_has_sprite or addressed ~= nil
    end
  end
  for _, child in ipairs(node.children) do
    survey(child, into)
  end
end

---@param name string
---@return neap.Spawnable|false
---@return string? why
local function find_spawnable(name)
  local path = "assets/prefabs/" .. name .. ".json"
  if name == "" then return false end
  if files.resolve(path) == path and files.exists(path) then
    local node, why = plans.prefab(path)
    local spawnable = { prefab = path, classes = {}, further = {} }
    if node then survey(node, spawnable, {}) end
    return node ~= nil and spawnable, why
  end
  if not classes.by_name[name] then
    local ran, problem, why = pcall(scripts.load_type, name)
    if not ran then return false, tostring(problem) end
    if why and why:find("^there are several") then return false, why end
  end
  return classes.by_name[name] ~= nil and { classes = { classes.by_name[name] }, further = {} }
end

local BOOLEANS = { ["true"] = true, ["false"] = false }

---@param text string Such as "1, 2", since Tiled has no type for vectors.
---@return number[]?
local function numbers_in(text)
  local numbers = {}
  for word in (text .. ","):gmatch("(.-),") do
    if not tonumber(word) then return nil end
    numbers[#numbers + 1] = tonumber(word)
  end
  return numbers
end

---@param class neap.Class
---@param name string A field's.
---@param values table<string, any> An object's properties.
---@return any
function blueprints.value_for(class, name, values)
  if values[name] ~= nil then return values[name] end
  return values[class.fields[name].hints.FormerName]
end

---Tiled's types are looser than a field's. What cannot be made to fit is left as it is, for the field to refuse.
---@param kind neap.Kind
---@param value any
---@param reference fun(id: string): any What an entity field gets for an object's id.
---@return any
function blueprints.fit(kind, value, reference)
  local name, given = kind.name, type(value)
  if name == "entity" and (given == "string" or given == "number") then return reference(tostring(value)) end
  if (name == "float" or name == "int") and given == "string" then return tonumber(value) or value end
  if name == "bool" and BOOLEANS[value] ~= nil then return BOOLEANS[value] end
  if (name == "vec2" or name == "vec3") and given == "string" then return numbers_in(value) or value end
  if not kinds.is_plain_table(value) then return value end
  if (name == "vec2" or name == "vec3") and not value[1] then
    -- Tiled leaves out the members of a class that have their default.
    return { value.x or value.X or 0, value.y or value.Y or 0, name == "vec3" and (value.z or value.Z or 0) or nil }
  end
  if not kind.element or not kinds.is_list(value) then return value end
  local list = {}
  for _, item in ipairs(value) do
    list[#list + 1] = blueprints.fit(kind.element, item, reference)
  end
  return list
end

---@param map neap.Map
---@param entry neap.MapObject
---@param spawnable neap.Spawnable
---@param order number
---@return table description With no behaviours yet.
local function outline(map, entry, spawnable, order)
  local object = map.data.objects[entry.index]
  local sprite, turned = tile_sprites.describe(map, entry, order)
  if sprite and spawnable.has_sprite then
    local is_flipped = spawnable.root_has_sprite and (sprite.FlipX or sprite.FlipY)
    sprite = is_flipped and { Type = "Sprite", FlipX = sprite.FlipX or nil, FlipY = sprite.FlipY or nil } or nil
  end
  return {
    Prefab = spawnable.prefab,
    Id = entry.id,
    Name = entry.name ~= "" and entry.name or not spawnable.prefab and entry.class or nil,
    Position = { objects.centre(map, entry) },
    Rotation = turned or object.rotation ~= 0 and object.rotation or nil,
    Components = { sprite },
  }
end

---@param blueprint neap.Blueprint
---@param spawnable neap.Spawnable
---@param reference fun(id: string): string?
---@return string? why
local function add_behaviours(blueprint, spawnable, reference)
  for _, class in ipairs(spawnable.classes) do
    local component = { Type = class.proxy }
    for _, name in ipairs(class.field_names) do
      component[name] =
        blueprints.fit(class.fields[name].kind, blueprints.value_for(class, name, blueprint.values), reference)
    end
    table.insert(blueprint.description.Components, component)
  end
  for _, class in ipairs(spawnable.further) do
    for _, name in ipairs(class.field_names) do
      local kind, value = class.fields[name].kind, blueprints.value_for(class, name, blueprint.values)
      blueprint.reaches_further = blueprint.reaches_further or value ~= nil
      local why = value ~= nil and select(2, kind.convert(blueprints.fit(kind, value, function() end)))
      if why then return ("%s.%s: %s"):format(class.name, name, why) end
    end
  end
end

---@param spawnable neap.Spawnable
---@return table<string, string> fields
local function fields_of(spawnable)
  local fields = {}
  for _, list in ipairs({ spawnable.further, spawnable.classes }) do
    for _, class in ipairs(list) do
      for _, name in ipairs(class.field_names) do
        fields[name:lower()], fields[name] = fields[name:lower()] or name, name
      end
    end
  end
  return fields
end

---@param name string A class of objects that stands for nothing.
---@return string? meant The prefab or behaviour that differs from it only in letter case.
local function spawnable_in_another_case(name)
  local wanted = name:lower()
  for _, path in ipairs(name ~= "" and files.list("assets/prefabs") or {}) do
    if path:lower() == "assets/prefabs/" .. wanted .. ".json" then return path:sub(#"assets/prefabs/" + 1, -6) end
  end
  for _, known in ipairs(name ~= "" and scripts.type_names() or {}) do
    if known ~= name and known:lower() == wanted and known:find("^%u") then return known end
  end
end

---@param map neap.Map
---@param order number
---@return neap.Blueprint[] list
---@return string[] problems
---@return string[] warnings
local function draw_up(map, order)
  local list, problems, warnings, spawnables, line = {}, {}, { unpack(map.warnings) }, {}, 0
  local warned = {}
  local function warn_of_case(what, name, meant)
    if not meant or meant == name or warned[what .. name] then return end
    warned[what .. name] = true
    table.insert(warnings, properties.case_warning(map.path, line, what, name, meant))
  end
  local function complain(why) problems[#problems + 1] = why and ("%s:%d: %s"):format(map.path, line, why) or nil end
  for _, entry in ipairs(objects.list(map)) do
    if spawnables[entry.class] == nil then
      local why
      spawnables[entry.class], why = find_spawnable(entry.class)
      line = map.data.objects[entry.index].line
      complain(why)
      local spawnable = spawnables[entry.class]
      if spawnable then spawnable.fields = fields_of(spawnable) end
      if not spawnable and not why then warn_of_case("class", entry.class, spawnable_in_another_case(entry.class)) end
    end
  end

  -- An id that no object has is passed on, to be refused as any dangling one is.
  local function reference(id)
    local target = objects.find(map, id)
    if not target or spawnables[target.class] then return target and target.id or id end
    log.warn_once(("%s:%d: object %s is not spawned, so the field that refers to it is nil"):format(map.path, line, id))
  end

  for _, entry in ipairs(objects.list(map)) do
    local spawnable, object = spawnables[entry.class], map.data.objects[entry.index]
    if spawnable then
      line = object.line
      local blueprint = { object = entry, line = line, tile = object.tile }
      blueprint.values = properties.of_object(map.data, object)
      blueprint.description = outline(map, entry, spawnable, order)
      complain(add_behaviours(blueprint, spawnable, reference))
      for _, name in ipairs(kinds.sorted_keys(blueprint.values)) do
        warn_of_case("property", name, spawnable.fields[name] or spawnable.fields[name:lower()])
      end
      list[#list + 1] = blueprint
    end
  end
  return list, problems, warnings
end

local drawn_up = setmetatable({}, { __mode = "k" })
files.on_touch(function() drawn_up = setmetatable({}, { __mode = "k" }) end)

---@param map neap.Map
---@param order number The Tilemap's, for the sprites of tile objects.
---@return neap.Blueprint[] list Not to be changed.
---@return string[] problems Each as "file:line: cause".
---@return string[] warnings The same.
function blueprints.of(map, order)
  local known = drawn_up[map]
  if not known or known.version ~= classes.version or known.order ~= order or known.problems[1] then
    local list, problems, warnings = draw_up(map, order)
    known = { list = list, problems = problems, warnings = warnings, version = classes.version, order = order }
    drawn_up[map] = known
  end
  return known.list, known.problems, known.warnings
end

---@param map neap.Map
---@param list neap.Blueprint[]
---@return table[] descriptions
---@return neap.Origin origin
function blueprints.descriptions(map, list)
  local descriptions, lines = {}, {}
  for i, blueprint in ipairs(list) do
    descriptions[i], lines[i] = blueprint.description, blueprint.line
  end
  return descriptions, { file = map.path, lines = lines }
end

return blueprints
