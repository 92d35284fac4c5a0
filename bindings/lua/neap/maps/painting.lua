-- Draws a Tilemap, layer by layer.
local ffi = require "ffi"
local C = require "neap.c"
local context = require "neap.context"
local drawables = require "neap.render.drawables"
local images = require "neap.render.images"
local properties = require "neap.render.properties"
local renderer = require "neap.render.renderer"

local painting = {}

local look = ffi.new("neap_map_look") --[[@as any]]

---Reads the map's images now, so that a missing one is reported in a headless run too.
---@param state neap.Tilemap
function painting.load_images(state)
  local data = state.map.data
  state.images = ffi.new("uint32_t[?]", data.image_count)
  for i = 0, data.image_count - 1 do
    state.images[i] = images.load(ffi.string(data.images[i].path), data.images[i].key)
  end
end

---@param state neap.Tilemap
---@param layer neap.MapLayer?
---@return boolean
local function is_shown(state, layer) return not layer or state.visible[layer] and is_shown(state, layer.parent) end

---@param state neap.Tilemap
---@param sight any A neap_sight.
local function paint(state, sight)
  if not state.map then return end
  look.images, look.seconds = state.images, context.clock.now
  properties.write_color(look.color, state.Color)
  for _, layer in ipairs(state.map.layers) do
    local order = state.Order + (layer.settings.Order or 0)
    if layer.kind ~= "group" and is_shown(state, layer) and drawables.aim(state, order) then
      C.neap_tilemap_paint(state.tilemap, layer.index, look, renderer, sight)
    end
  end
end

---@param state neap.Tilemap
---@param on boolean
function painting.show(state, on) drawables.show(state, on and paint or nil) end

return painting
