local C = require "neap.c"
local canvas = require "neap.render.canvas"
local kinds = require "neap.kinds"
local renderer = require "neap.render.renderer"
local vec = require "neap.vec"

local ROWS = { [""] = 0.5, top = 0, middle = 0.5, center = 0.5, centre = 0.5, bottom = 1 }
local COLUMNS = { [""] = 0.5, left = 0, middle = 0.5, center = 0.5, centre = 0.5, right = 1 }

local named = {} ---@type table<string, Vec2>
for row, y in next, ROWS do
  for column, x in next, COLUMNS do
    named[row .. column] = vec.new2(x, y)
  end
end
named[""] = nil

---@param value any A share of the view's size, or a place such as "top", "bottom right" or "TopLeft".
---@return Vec2? anchor
---@return string? why
local function to_anchor(value)
  if type(value) ~= "string" then return kinds.vec2.convert(value) end
  local anchor = named[value:lower():gsub("[ _-]", "")]
  if anchor then return anchor end
  return kinds.refuse('a vector, or a place such as "top left", "bottom" or "center"', value)
end

---@param state table
local function update(state)
  local edited = C.neap_canvas_edit(renderer, state.canvas)
  edited.order, edited.anchor_x, edited.anchor_y = state.Order, state.Anchor.X, state.Anchor.Y
end

return {
  properties = {
    { "Order", kinds.float, default = 0, set = update },
    { "Anchor", { name = "vec2", convert = to_anchor }, default = vec.new2(0, 0), set = update },
  },
  create = function(state)
    state.canvas = C.neap_canvas_new(renderer, state.id)
    canvas.components[state.canvas] = state.component
    update(state)
  end,
  running = function(state, on) C.neap_canvas_edit(renderer, state.canvas).shown = on end,
  free = function(state)
    canvas.components[state.canvas] = nil
    C.neap_canvas_free(renderer, state.canvas)
  end,
}
