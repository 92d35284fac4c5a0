-- Between the world, the view and the window.
local ffi = require "ffi"
local C = require "neap.c"
local cameras = require "neap.render.cameras"
local context = require "neap.context"
local settings = require "neap.settings"

---@class neap.View
---@field alpha number That of the picture being drawn, or last drawn.
local view = { alpha = 1 }

local pose = ffi.new("neap_pose") --[[@as any]]
local box = ffi.new("neap_letterbox") --[[@as any]]

---A point of the world shows at `point * zoom + (x, y)`.
---@param alpha number How far from the previous frame's state to this one's.
---@return number x
---@return number y
---@return number zoom
function view.lens(alpha)
  local camera = cameras.current()
  if not camera then return 0, 0, 1 end
  C.neap_world_drawn_pose(context.world, camera.slot, alpha, pose)
  local zoom, size = camera.Zoom, settings.Size
  local x, y = cameras.bound(camera, pose.x, pose.y)
  x, y = (x + camera.Offset.X) * zoom, (y + camera.Offset.Y) * zoom
  if not settings.PixelArt then return size[1] / 2 - x, size[2] / 2 - y, zoom end
  -- Rounded as sprites are, so that what the camera follows stands still on the screen.
  return math.ceil(size[1] / 2) - math.floor(x + 0.500001), math.ceil(size[2] / 2) - math.floor(y + 0.500001), zoom
end

---@param x number
---@param y number
---@param alpha number? 1 unless given, which is the same in every replay.
---@return number x
---@return number y
function view.to_world(x, y, alpha)
  local shift_x, shift_y, zoom = view.lens(alpha or 1)
  return (x - shift_x) / zoom, (y - shift_y) / zoom
end

---@param x number
---@param y number
---@param alpha number?
---@return number x
---@return number y
function view.to_view(x, y, alpha)
  local shift_x, shift_y, zoom = view.lens(alpha or 1)
  return x * zoom + shift_x, y * zoom + shift_y
end

---@return number x Where the view begins, in the window's units.
---@return number y
---@return number scale
local function letterbox()
  C.neap_display_letterbox(context.player.display, box)
  return box.x / box.density, box.y / box.density, box.width / box.density / settings.Size[1]
end

---@return number width In the window's units.
---@return number height
function view.window_size()
  letterbox()
  return math.floor(box.window_width / box.density + 0.5), math.floor(box.window_height / box.density + 0.5)
end

---From the world, as it was last drawn.
---@param x number
---@param y number
---@return number x
---@return number y
function view.to_window(x, y)
  local left, top, scale = letterbox()
  x, y = view.to_view(x, y, view.alpha)
  return left + x * scale, top + y * scale
end

return view
