-- Values that fit an annotated type, and values that do not.
local api = require "api"

local types = {}

local NAN = 0 / 0

-- The alternatives of a type, with aliases written out.
function types.alternatives(annotation, list)
  list = list or {}
  local depth, start = 0, 1
  for at, character in (annotation .. "|"):gmatch("()([|(){}<>])") do
    depth = depth + (character:find("[({<]") and 1 or character ~= "|" and -1 or 0)
    if character == "|" and depth == 0 then
      local part = annotation:sub(start, at - 1):match("^%s*(.-)%s*$")
      start = at + 1
      if part:find("%?$") and not part:find("^fun%(") then list[#list + 1] = "nil" end
      part = part:gsub("%?$", "")
      local inner = api.aliases[part] or part:find("^%b()$") and part:sub(2, -2)
      if inner then
        types.alternatives(inner, list)
      else
        list[#list + 1] = part
      end
    end
  end
  return list
end

local SORTS = { integer = "number", Vec2 = "vector", Vec3 = "vector", ["true"] = "boolean", ["false"] = "boolean" }
for _, name in ipairs({ "nil", "any", "number", "string", "boolean", "function", "table" }) do
  SORTS[name] = name
end

local function sort_of(part)
  if SORTS[part] or part == "Color" then return SORTS[part] or "color" end
  if part:find("%[%]$") or part:find("^table<") or part:find("^[{[]") then return "table" end
  if part:find("^fun%(") then return "function" end
  if part:find('^"') then return "choice" end
  if part:find("^`") then return "string" end
  if part:find("^%-?%d") then return "number" end
  if not api.classes[part] then return "any" end -- A generic.
  local subjects = require "subjects"
  return (subjects.has(part) or subjects.is_base(part)) and "object" or "table"
end

local function sorts_of(value)
  local sorts = { ["nil"] = value.optional or nil }
  for _, part in ipairs(types.alternatives(value.type)) do
    sorts[sort_of(part)] = part
  end
  return sorts
end

function types.takes_nil(value) return sorts_of(value)["nil"] or sorts_of(value).any end

-- It takes the whole scene along, so that nothing piles up.
function types.destroyed_entity()
  local entity = Entity.Spawn({})
  Scene.Load({ Entities = {} })
  Test.Step()
  return entity
end

local SAMPLES = {
  number = function() return 1 end,
  string = function() return "a" end,
  boolean = function() return true end,
  vector = function(part) return part == "Vec3" and Vec3(3, 4, 5) or Vec2(30, 40) end,
  color = function() return Color(1, 0, 0) end,
  choice = function(part) return part:sub(2, -2) end,
  table = function() return {} end,
  any = function() return 1 end,
  ["nil"] = function() return nil end,
  object = function(part) return require("subjects").make(part) end,
  ["function"] = function()
    return function() return false end
  end,
}

function types.sample(value)
  local part = types.alternatives(value.type)[1]
  return SAMPLES[sort_of(part)](part)
end

-- The fields of a class, its bases' too.
function types.fields(name, list)
  list = list or {}
  local class = api.classes[name] or { fields = {}, bases = {} }
  for _, field in ipairs(class.fields) do
    if not field.name:find("^%[") then list[#list + 1] = field end
  end
  for _, base in ipairs(class.bases) do
    types.fields(base, list)
  end
  return list
end

local function with(record, key, value)
  local copy = {}
  for name, item in pairs(type(record) == "table" and record or {}) do
    copy[name] = item
  end
  copy[key] = value
  return copy
end

-- What a parameter or a property must refuse, as { label, value }. `good` is something that it takes.
function types.wrong(value, good, destroyed, is_nested)
  local sorts, list = sorts_of(value), {}
  if sorts.any then return list end
  local function add(label, wrong, ...)
    for _, sort in ipairs({ ... }) do
      if sorts[sort] then return end
    end
    list[#list + 1] = { label, wrong }
  end
  if not is_nested then add("nil", nil, "nil") end
  add("true", true, "boolean")
  add("a number", 7, "number")
  add("NaN", NAN)
  add("a string", "junk", "string")
  add("a table", { "junk" }, "table")
  add("a function", print, "function")
  add("a userdata", newproxy())
  add("a coroutine", coroutine.create(function() end))
  add("a vector", Vec2(1, 2), "vector", "table")
  if sorts.vector then add("a vector with NaN", { NAN, 1, sorts.vector == "Vec3" and 1 or nil }) end
  if sorts.object == "Entity" then add("a destroyed entity", destroyed) end
  if sorts.number == "integer" then add("a fraction", 1.5) end

  local element = sorts.table and sorts.table:match("^(.*)%[%]$")
  local parts = is_nested and {} or element and { { name = 1, type = element } } or types.fields(sorts.table)
  for _, part in ipairs(parts) do
    for _, wrong in ipairs(types.wrong(part, nil, destroyed, true)) do
      list[#list + 1] = { ("{ [%s] = %s }"):format(part.name, wrong[1]), with(good, part.name, wrong[2]) }
    end
  end
  return list
end

-- Values of the right type that are hard to bear. They may be refused, and must do no harm.
function types.extreme(value)
  local sorts, list = sorts_of(value), {}
  for _, number in ipairs({ 0, -1, 1e-300, 2 ^ 31, 1e300, -1e300, math.huge }) do
    if sorts.number then list[#list + 1] = number end
    if sorts.vector == "Vec2" then list[#list + 1] = { number, number } end
  end
  for _, text in ipairs(sorts.string and { "", "%s%n", "\0\255\254", "../outside", ("long"):rep(2000) } or {}) do
    list[#list + 1] = text
  end
  return list
end

return types
