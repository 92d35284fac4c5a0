-- Draws the world: for the window, with the tools over it, or to be read back.
local ffi = require "ffi"
local C = require "neap.c"
local cameras = require "neap.render.cameras"
local check = require "neap.check"
local color = require "neap.color"
local context = require "neap.context"
local drawables = require "neap.render.drawables"
local guard = require "neap.guard"
local kinds = require "neap.kinds"
local log = require "neap.log"
local painter = require "neap.render.painter"
local properties = require "neap.render.properties"
local random = require "neap.random"
local renderer = require "neap.render.renderer"
local settings = require "neap.settings"
local sprites = require "neap.render.sprites"
local ticks = require "neap.world.ticks"
local view = require "neap.render.view"

local picture = {}

local setup = ffi.new("neap_picture") --[[@as any]]
local clip = ffi.new("neap_box") --[[@as any]]
local overlays = {} ---@type { order: number, paint: function, remove: function }[]
local measure ---@type fun(seconds: number, draw_calls: integer)?
local last_failure ---@type string?

---@param hook string
---@param space integer
local function run_hooks(hook, space)
  painter.space = space
  ticks.run(hook)
  painter.space = false
end

---@param alpha number
---@param for_window boolean
---@return boolean ok Else `context.error` says why.
local function draw(alpha, for_window)
  local camera = cameras.current()
  view.alpha, setup.alpha, setup.for_window, setup.has_camera = alpha, alpha, for_window, camera ~= nil
  setup.x, setup.y, setup.zoom = view.lens(alpha)
  setup.seconds = context.clock.now - (1 - alpha) * context.clock.delta
  properties.write_color(setup.background, color.read(settings.Background))
  C.neap_renderer_begin(renderer, setup)
  random.drawing(true)
  C.neap_in_between_enter(renderer)
  run_hooks("OnDraw", C.NEAP_SPACE_WORLD)
  run_hooks("OnGUI", C.NEAP_SPACE_VIEW)
  C.neap_in_between_leave(renderer)
  random.drawing(false)
  drawables.paint()
  sprites.shade()
  local ok = C.neap_renderer_finish(renderer, camera and painter.material(camera) or 0, context.error)
  if ok then log.flush() end
  return ok
end

local function draw_overlays()
  local width, height = view.window_size()
  C.neap_renderer_begin_overlay(renderer)
  for _, overlay in ipairs({ unpack(overlays) }) do
    painter.space = C.NEAP_SPACE_VIEW
    -- One that fails would do so in every picture.
    if not guard.call("an overlay", overlay.paint, width, height) then overlay.remove() end
    painter.space = false
    C.neap_renderer_finish(renderer, 0, nil)
    C.neap_renderer_begin_overlay(renderer)
  end
end

---Draws into the window.
---@param alpha number How far from the previous frame's state to this one's.
function picture.draw(alpha)
  local began = measure and C.neap_realtime()
  local failure = not draw(alpha, true) and context.message() or nil
  if failure and failure ~= last_failure then log.error(failure) end
  last_failure = failure
  if measure and began then measure(C.neap_realtime() - began, C.neap_renderer_draw_calls(renderer)) end
  if overlays[1] then draw_overlays() end
end

---@param name string
---@param value any
---@param size integer
---@return integer
local function coordinate(name, value, size)
  local whole = math.floor(check.value("Test.Pixel: " .. name, kinds.float, value))
  if whole < 0 or whole >= size then
    check.fail("Test.Pixel: %s is %.14g, outside the view, which goes from 0 to %d", name, value, size - 1)
  end
  return whole
end

---@param x number
---@param y number
---@return integer red
---@return integer green
---@return integer blue
function picture.pixel(x, y)
  x, y = coordinate("x", x, settings.Size[1]), coordinate("y", y, settings.Size[2])
  if not draw(1, false) then check.fail("Test.Pixel: %s", context.message()) end
  local rgb = C.neap_renderer_pixel(renderer, x, y)
  return bit.rshift(rgb, 16), bit.band(bit.rshift(rgb, 8), 255), bit.band(rgb, 255)
end

---Saves the present state at the view's own size.
---@param path string On the disk.
---@return boolean? ok
---@return string? why
function picture.screenshot(path)
  if draw(1, false) and C.neap_renderer_save(renderer, path, context.error) then return true end
  return nil, context.message()
end

---@param order number Higher is on top.
---@param paint fun(width: number, height: number) Uses Draw, over the whole window and in its units.
---@return fun() remove
function picture.overlay(order, paint)
  local overlay, place = { order = order, paint = paint }, #overlays + 1
  while place > 1 and overlays[place - 1].order > order do
    place = place - 1
  end
  table.insert(overlays, place, overlay)
  function overlay.remove()
    for i = #overlays, 1, -1 do
      if overlays[i] == overlay then table.remove(overlays, i) end
    end
  end
  return overlay.remove
end

---Keeps what an overlay draws next inside a rectangle, or with no arguments frees it.
---@param x number?
---@param y number?
---@param width number?
---@param height number?
function picture.clip(x, y, width, height)
  if x then
    clip.left, clip.top, clip.right, clip.bottom = x, y, x + width, y + height
  end
  C.neap_brush_clip(renderer, x and clip)
end

---@param fn fun(seconds: number, draw_calls: integer)? Hears what the game's part of each picture in the window took.
function picture.measure(fn) measure = fn end

return picture
