-- Where things were last drawn in the window: a point shows at `point * scale + (x, y)`.
local canvas = require "neap.render.canvas"
local view = require "neap.render.view"

local projection = {}

---@return number x
---@return number y
---@return number scale
function projection.of_world()
  local x, y = view.to_window(0, 0)
  return x, y, view.to_window(1, 0) - x
end

---@param entity Entity
---@return number? x Nil unless it is on a Canvas.
---@return number? y
---@return number? scale
function projection.of_canvas(entity)
  local left, top = canvas.origin(entity)
  if not (left and top) then return nil end
  local x, y = view.to_window(view.to_world(left, top, view.alpha))
  return x, y, view.to_window(view.to_world(left + 1, top, view.alpha)) - x
end

return projection
