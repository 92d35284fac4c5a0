local C = require "neap.c"
local canvas = require "neap.render.canvas"
local kinds = require "neap.kinds"
local renderer = require "neap.render.renderer"
local vec = require "neap.vec"

---@param state table
local function update(state)
  local edited = C.neap_canvas_edit(renderer, state.canvas)
  edited.order, edited.anchor_x, edited.anchor_y = state.Order, state.Anchor.X, state.Anchor.Y
end

return {
  properties = {
    { "Order", kinds.float, default = 0, set = update },
    { "Anchor", kinds.vec2, default = vec.new2(0, 0), set = update },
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
