-- The functions of the Physics global.
local ffi = require "ffi"
local C = require "neap.c"
local check = require "neap.check"
local kinds = require "neap.kinds"
local records = require "neap.physics.records"
local registry = require "neap.world.registry"
local system = require "neap.physics.system"
local values = require "neap.physics.values"
local vec = require "neap.vec"

local physics, entities, new2 = system.handle, registry.entities, vec.new2

local HIT = records.define("Hit", { "Entity", "Point", "Normal", "Distance" })
local OPTIONS = { Layers = true, Ignore = true, Triggers = true }
local ACROSS_THE_WORLD = 4 * C.NEAP_MAX_COORDINATE

local queries = {}

local filter = ffi.new("neap_query_filter") --[[@as any]]
local cast = ffi.new("neap_cast") --[[@as any]]
local layers, layer_room =
  ffi.new("uint32_t[?]", 8), --[[@as any]]
  8

---@param call string
---@param name string
---@param kind neap.Kind
---@param value any
---@return any
local function argument(call, name, kind, value)
  local converted, why = kind.convert(value)
  if why then check.fail("Physics.%s: %s: %s", call, name, why) end
  return converted
end

local layer_names = kinds.list(kinds.string)
local reach = kinds.where("float", "a number of 0 or more", function(n) return type(n) == "number" and n >= 0 end)
local ignored = kinds.where("entity", "an entity", kinds.is_entity)
local option_table = kinds.where("data", "a table", kinds.is_plain_table)

---@param names string[]
local function set_layers(names)
  if #names > layer_room then
    layers, layer_room = ffi.new("uint32_t[?]", #names), #names
  end
  for i = 1, #names do
    layers[i - 1] = system.find_layer(names[i])
  end
  filter.layers, filter.layer_count = layers, #names
end

---Gets physics ready for a query, and fills in `filter`.
---@param call string
---@param options any
local function prepare(call, options)
  system.catch_up()
  filter.layers, filter.layer_count, filter.ignore, filter.triggers = nil, 0, 0, false
  if options == nil then return end
  for key in next, argument(call, "options", option_table, options) do
    if not OPTIONS[key] then
      check.fail("Physics.%s: there is no option %s%s", call, check.describe(key), check.suggest(key, OPTIONS))
    end
  end
  if options.Layers ~= nil then set_layers(argument(call, "Layers", layer_names, options.Layers)) end
  if options.Triggers ~= nil then filter.triggers = argument(call, "Triggers", kinds.bool, options.Triggers) end
  -- A bullet may outlive the one who fired it.
  if options.Ignore ~= nil then filter.ignore = math.max(argument(call, "Ignore", ignored, options.Ignore)._slot, 0) end
end

---@param call string
---@param origin any
---@param radius number
---@param direction any
---@param distance any
---@param options any
---@param all boolean
---@return integer count
local function run_cast(call, origin, radius, direction, distance, options, all)
  origin, direction = argument(call, "origin", values.point, origin), argument(call, "direction", kinds.vec2, direction)
  distance = argument(call, "distance", reach, distance)
  prepare(call, options)
  -- Dividing by the longer side first keeps the square of a very long or short vector in range.
  local longer = math.max(math.abs(direction.X), math.abs(direction.Y))
  if longer == 0 then return 0 end
  local x, y = direction.X / longer, direction.Y / longer
  local length = math.sqrt(x * x + y * y)
  cast.x, cast.y, cast.direction_x, cast.direction_y = origin.X, origin.Y, x / length, y / length
  cast.distance, cast.radius, cast.all = math.min(distance, ACROSS_THE_WORLD), radius, all
  return C.neap_physics_cast(physics, cast, filter)
end

---@param index integer From 0.
---@return table
local function hit_at(index)
  local hit = C.neap_physics_hits(physics)[index]
  local point, normal = new2(hit.x, hit.y), new2(hit.normal_x + 0, hit.normal_y + 0) -- Adding 0 turns -0 into 0.
  return setmetatable({ Entity = entities[hit.entity], Point = point, Normal = normal, Distance = hit.distance }, HIT)
end

---@param count integer
---@return Entity[]
local function found_entities(count)
  local list, hits = {}, C.neap_physics_hits(physics)
  for i = 1, count do
    list[i] = entities[hits[i - 1].entity]
  end
  return list
end

---@param origin any
---@param direction any
---@param distance any
---@param options any
---@return table? hit
function queries.Raycast(origin, direction, distance, options)
  return run_cast("Raycast", origin, 0, direction, distance, options, false) > 0 and hit_at(0) or nil
end

---@param origin any
---@param direction any
---@param distance any
---@param options any
---@return table[] hits
function queries.RaycastAll(origin, direction, distance, options)
  local hits = {}
  for i = 1, run_cast("RaycastAll", origin, 0, direction, distance, options, true) do
    hits[i] = hit_at(i - 1)
  end
  return hits
end

---@param origin any
---@param radius any
---@param direction any
---@param distance any
---@param options any
---@return table? hit
function queries.CircleCast(origin, radius, direction, distance, options)
  radius = argument("CircleCast", "radius", values.distance, radius)
  return run_cast("CircleCast", origin, radius, direction, distance, options, false) > 0 and hit_at(0) or nil
end

---@param point any
---@param options any
---@return Entity[]
function queries.OverlapPoint(point, options)
  point = argument("OverlapPoint", "point", values.point, point)
  prepare("OverlapPoint", options)
  return found_entities(C.neap_physics_overlap_circle(physics, point.X, point.Y, 0, filter))
end

---@param centre any
---@param radius any
---@param options any
---@return Entity[]
function queries.OverlapCircle(centre, radius, options)
  centre = argument("OverlapCircle", "centre", values.point, centre)
  radius = argument("OverlapCircle", "radius", values.distance, radius)
  prepare("OverlapCircle", options)
  return found_entities(C.neap_physics_overlap_circle(physics, centre.X, centre.Y, radius, filter))
end

---@param centre any
---@param size any
---@param options any
---@return Entity[]
function queries.OverlapBox(centre, size, options)
  centre = argument("OverlapBox", "centre", values.point, centre)
  size = argument("OverlapBox", "size", values.extent, size)
  prepare("OverlapBox", options)
  return found_entities(C.neap_physics_overlap_box(physics, centre.X, centre.Y, size.X, size.Y, filter))
end

return queries
