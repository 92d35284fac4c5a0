local ffi = require "ffi"
local C = require "neap.c"
local blueprints = require "neap.maps.blueprints"
local edits = require "neap.maps.edits"
local frame = require "neap.frame"
local kinds = require "neap.kinds"
local library = require "neap.maps.library"
local log = require "neap.log"
local painting = require "neap.maps.painting"
local plans = require "neap.world.plans"
local population = require "neap.maps.population"
local properties = require "neap.render.properties"
local solids = require "neap.maps.solids"
local tile_sprites = require "neap.maps.tile_sprites"
local vec = require "neap.vec"

---@class neap.Tilemap The state of the component, with its properties.
---@field entity any
---@field map neap.Map?
---@field tilemap any A neap_tilemap.
---@field visible table<neap.MapLayer, boolean>
---@field blueprints neap.Blueprint[]
---@field animated neap.AnimatedTile[]
---@field solids neap.Solids
---@field [string] any

local all = {} ---@type neap.Tilemap[] In creation order.

---@param state neap.Tilemap
local function free_cells(state)
  if state.tilemap then C.neap_tilemap_free(ffi.gc(state.tilemap, nil)) end
  state.tilemap = nil
end

---@param state neap.Tilemap
---@param map neap.Map?
---@param changes neap.MapEdit[]
local function take_up(state, map, changes)
  free_cells(state)
  state.map, state.visible, state.blueprints = map, {}, {}
  if map then
    state.tilemap = ffi.gc(C.neap_tilemap_new(map.data), C.neap_tilemap_free)
    local list, _, warnings = blueprints.of(map, state.Order)
    state.blueprints = list
    for _, warning in ipairs(warnings) do
      log.warn_once(warning)
    end
    for _, blueprint in ipairs(state.blueprints) do
      C.neap_tilemap_take_object(state.tilemap, blueprint.object.index)
    end
    for _, layer in ipairs(map.layers) do
      state.visible[layer] = layer.visible
    end
    local dropped = edits.apply(state, changes)
    if dropped then log.warning(("%s: not every tile that scripts set still fits: %s"):format(map.path, dropped)) end
    painting.load_images(state)
  end
  solids.build(state)
end

---@param path string
---@param order number
---@return neap.Map? map If it can be read, and its objects can be spawned.
---@return string? why
local function load_whole(path, order)
  local map, why = library.load(path)
  if not map then return nil, why end
  local list, problems = blueprints.of(map, order)
  why = problems[1] or select(2, plans.list(blueprints.descriptions(map, list)))
  return not why and map or nil, why
end

---@param state neap.Tilemap
---@return string? why Nothing has changed then.
local function replace(state)
  local map, why
  if state.Map then
    map, why = load_whole(state.Map, state.Order)
  end
  if why or map == state.map then return why end
  local before, is_same_map = state.blueprints, state.map ~= nil and state.map.path == state.Map
  take_up(state, map, is_same_map and edits.list(state) or {})
  if state.entity.IsAlive then population.update(state, before, is_same_map) end
end

library.on_change(function(paths)
  local logged = {}
  for i = 1, #all do
    local state = all[i]
    local why = paths[state.Map] and state.component.IsAlive and replace(state)
    if why and not logged[why] then
      logged[why] = true
      log.error(why)
    end
  end
end)

frame.on("animate", function()
  for i = 1, #all do
    if all[i].is_running then tile_sprites.animate(all[i]) end
  end
end)

---@param width string A member of neap_tiled_map.
---@param height string
---@return fun(state: neap.Tilemap): Vec2
local function size_from(width, height)
  return function(state)
    local data = state.map and state.map.data
    return vec.new2(data and data[width] or 0, data and data[height] or 0)
  end
end

---@param state neap.Tilemap
---@param changes neap.MapEdit[]
local function set_edits(state, changes)
  state.Edits = nil
  take_up(state, state.map, changes)
end

return {
  properties = {
    { "Map", kinds.path("map"), set = replace },
    { "Color", kinds.color, default = properties.WHITE },
    properties.order,
    properties.shader,
    properties.uniforms,
    { "Layer", kinds.string, default = "default", set = solids.configure },
    { "Friction", kinds.non_negative, default = 0.5, set = solids.configure },
    { "Bounce", kinds.non_negative, default = 0, set = solids.configure },
    { "Edits", edits.KIND, default = {}, get = edits.list, set = set_edits },
    { "ObjectsSpawned", kinds.bool, default = false, get = function() return true end },
    { "Size", kinds.vec2, readonly = true, get = size_from("width", "height") },
    { "TileSize", kinds.vec2, readonly = true, get = size_from("tile_width", "tile_height") },
  },
  methods = require "neap.maps.methods",
  check = function(values)
    if not values.Map then return end
    local map, why = library.load(values.Map)
    return why or not values.ObjectsSpawned and select(2, blueprints.of(assert(map), values.Order))[1] or nil
  end,
  children = function(values)
    local map = values.Map and not values.ObjectsSpawned and library.load(values.Map)
    if map then return blueprints.descriptions(map, (blueprints.of(map, values.Order))) end
  end,
  create = function(state)
    local map, why
    if state.Map then
      map, why = library.load(state.Map)
    end
    if why then log.error(why) end -- The file was damaged after the description was checked.
    take_up(state, map, state.Edits)
    if not state.ObjectsSpawned then population.complete(state, state.blueprints) end
    state.Edits, state.animated, all[#all + 1] = nil, {}, state
  end,
  added = population.dress,
  running = function(state, on)
    painting.show(state, on)
    solids.tell(state, "set_running", on)
  end,
  reparented = function(state) solids.tell(state, "reparented") end,
  teleported = function(state) solids.tell(state, "teleported") end,
  free = function(state)
    take_up(state, nil, {})
    for i = #all, 1, -1 do
      if all[i] == state then return table.remove(all, i) end
    end
  end,
}
