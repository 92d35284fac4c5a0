-- What scripts have changed in a map, as plain data: for snapshots, and to carry it over when the file is saved.
local ffi = require "ffi"
local C = require "neap.c"
local check = require "neap.check"
local context = require "neap.context"
local kinds = require "neap.kinds"
local library = require "neap.maps.library"

local edits = {}

---@class neap.MapEdit Either `Visible`, or a row of `Tiles` that starts at `X` and `Y`.
---@field Layer string|integer
---@field Visible boolean?
---@field X integer?
---@field Y integer?
---@field Tiles integer[]? With their flips, as Tiled stores them.

local TILES = kinds.list(
  kinds.where(
    "int",
    "a tile's number",
    function(n) return type(n) == "number" and n % 1 == 0 and n >= 0 and n < 2 ^ 32 end
  )
)

---@type neap.Kind
edits.KIND = kinds.list({
  name = "data",
  convert = function(edit)
    if not kinds.is_plain_table(edit) then return kinds.refuse("a table", edit) end
    if type(edit.Layer) ~= "string" and not kinds.int.convert(edit.Layer) then
      return kinds.refuse("a layer's name or place as Layer", edit.Layer)
    end
    if type(edit.Visible) == "boolean" then return { Layer = edit.Layer, Visible = edit.Visible } end
    local tiles, why = TILES.convert(edit.Tiles)
    if why then return nil, "Tiles: " .. why end
    if not (kinds.int.convert(edit.X) and kinds.int.convert(edit.Y)) then
      return nil, "X and Y must be whole numbers"
    end
    return { Layer = edit.Layer, X = edit.X, Y = edit.Y, Tiles = tiles }
  end,
})

local changes = ffi.new("neap_bytes") --[[@as any]]

---@param state neap.Tilemap
---@param layer neap.MapLayer
---@param name string|integer
---@param list neap.MapEdit[]
local function list_rows(state, layer, name, list)
  C.neap_tilemap_changes(state.tilemap, layer.index, changes)
  local cells, row = ffi.cast("neap_map_cell *", changes.data), nil --[[@as any]]
  for i = 0, tonumber(changes.size) / ffi.sizeof("neap_map_cell") - 1 do
    local cell = cells[i]
    if not row or row.Y ~= cell.y or row.X + #row.Tiles ~= cell.x then
      row = { Layer = name, X = cell.x, Y = cell.y, Tiles = {} }
      list[#list + 1] = row
    end
    row.Tiles[#row.Tiles + 1] = cell.tile
  end
  C.neap_bytes_free(changes)
end

---@param state neap.Tilemap
---@return neap.MapEdit[]
function edits.list(state)
  local list = {}
  for place, layer in ipairs(state.map and state.map.layers or {}) do
    local name = state.map.layer_named[layer.name] == layer and layer.name or place
    if state.visible[layer] ~= layer.visible then list[#list + 1] = { Layer = name, Visible = state.visible[layer] } end
    if layer.kind == "tiles" then list_rows(state, layer, name, list) end
  end
  return list
end

---Leaves out whatever no longer fits the map, so that a save from before the map was edited still loads.
---@param state neap.Tilemap
---@param list neap.MapEdit[]
---@return string? dropped Why the first was left out.
function edits.apply(state, list)
  local dropped
  for _, edit in ipairs(list) do
    local layer = library.layer(state.map, edit.Layer)
    if not layer or edit.Tiles and layer.kind ~= "tiles" then
      dropped = dropped or ("there is no layer " .. check.describe(edit.Layer))
    elseif not edit.Tiles then
      state.visible[layer] = edit.Visible
    else
      for i, tile in ipairs(edit.Tiles) do
        local x = math.min(edit.X + i - 1, 2 ^ 31 - 1)
        if not C.neap_tilemap_set(state.tilemap, layer.index, x, edit.Y, tile, context.error) then
          dropped = dropped or context.message()
        end
      end
    end
  end
  return dropped
end

return edits
